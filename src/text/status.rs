//! Finds the HTTP status and the route among the words of a log line.

/// The parts of a route that tell one from another. Those further in are mostly ids.
const ROUTE_PARTS: usize = 3;

/// What the words so far say of a request.
#[derive(Default)]
pub(crate) struct Request<'a> {
    previous: &'a [u8],
    route: &'a [u8],
    status: Option<u16>,
}

impl<'a> Request<'a> {
    pub(crate) fn read(&mut self, word: &'a [u8]) {
        match word {
            // The bar of a table, or what is left of an escaped quote.
            [b'|' | b'\\'] => return,
            [b'/', ..] if self.route.is_empty() => self.route = word,
            [b'1'..=b'5', b'0'..=b'9', b'0'..=b'9'] if self.status.is_none() && self.expects_status() => {
                self.status = Some(word.iter().fold(0, |number, digit| 10 * number + u16::from(digit - b'0')));
            }
            _ => {}
        }
        self.previous = word;
    }

    fn expects_status(&self) -> bool {
        let word = self.previous.strip_suffix(b"\\").unwrap_or(self.previous);
        let ends_with = |name: &str| {
            word.len() >= name.len() && word[word.len() - name.len()..].eq_ignore_ascii_case(name.as_bytes())
        };
        let is_route = !self.route.is_empty() && self.previous == self.route;
        // HAProxy puts its five timers before the status.
        let is_timers =
            word.iter().filter(|byte| **byte == b'/').count() == 4 && !word.iter().any(u8::is_ascii_alphabetic);
        word.starts_with(b"HTTP/")
            || ["status", "statuscode", "status_code", "response_code", "http", "responded"].into_iter().any(ends_with)
            || is_route && !word.contains(&b'.')
            || is_timers
    }

    /// Gives the status if the request failed, and adds it and the route to the pattern's key.
    pub(crate) fn add_failure_to(&self, key: &mut Vec<u8>) -> Option<u16> {
        let status = self.status.filter(|status| *status >= 400)?;
        key.extend_from_slice(status.to_string().as_bytes());
        let path = self.route.split(|byte| *byte == b'?').next().unwrap_or_default();
        let is_name = |part: &&[u8]| part.iter().filter(|byte| byte.is_ascii_digit()).count() <= 1 && !part.is_empty();
        for part in path.split(|byte| *byte == b'/').filter(is_name).take(ROUTE_PARTS) {
            key.push(b'/');
            key.extend(part.iter().filter(|byte| !byte.is_ascii_digit()));
        }
        Some(status)
    }
}
