//! What every HTTP client here needs: a bounded body, and errors and URLs that show no secret.
//!
//! It touches the network.

mod retry;
mod tunnel;

use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use reqwest::{Response, Url, header::HeaderMap};

pub(crate) use self::{
    retry::{Failure, Retries},
    tunnel::Tunnel,
};

/// A URL without its credentials and query, where secrets travel.
pub(crate) fn shown(url: &str) -> String {
    let Ok(mut url) = Url::parse(url) else { return "a malformed URL".into() };
    // These fail only for a URL that can have no credentials.
    let _ = url.set_username("");
    let _ = url.set_password(None);
    // A wiki names its page in the query, so a short hash of the query stays, and two pages still differ.
    let hidden = url.query().map(|query| format!("?{}", &crate::record::digest([query])[..6]));
    url.set_query(None);
    url.set_fragment(None);
    format!("{url}{}", hidden.unwrap_or_default())
}

/// The innermost cause, which is the one that says what happened.
pub(crate) fn failure(error: reqwest::Error) -> anyhow::Error {
    if error.is_timeout() {
        return anyhow!("the server did not answer in time");
    }
    anyhow!("{}", anyhow::Error::new(error.without_url()).root_cause())
}

/// The whole body, or an error as soon as it is known to be larger than `limit` bytes.
pub(crate) async fn body(mut response: Response, limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let announced = response.content_length().unwrap_or(0);
    while announced <= limit as u64 && bytes.len() <= limit {
        match response.chunk().await.map_err(failure)? {
            Some(chunk) => bytes.extend_from_slice(&chunk),
            None => return Ok(bytes),
        }
    }
    bail!("the reply is larger than {} MiB", limit >> 20)
}

/// How long a server asks to be left alone.
pub(crate) fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok().map(str::trim);
    if let Some(wait) = header("retry-after-ms").and_then(|text| wait_in_units(text, 1e-3)) {
        return Some(wait);
    }
    let text = header("retry-after")?;
    wait_in_units(text, 1.0).or_else(|| wait_until(text))
}

fn wait_in_units(number: &str, seconds_a_unit: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(number.parse::<f64>().ok()? * seconds_a_unit).ok()
}

/// A date in the past means no wait.
fn wait_until(date: &str) -> Option<Duration> {
    let date = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(date).ok()?;
    Some(Duration::try_from(date.duration_since(jiff::Timestamp::now())).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_read_in_milliseconds_seconds_or_as_a_date() {
        let wait = |pairs: &[(&'static str, &str)]| {
            retry_after(&pairs.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect())
        };
        assert_eq!(wait(&[("retry-after-ms", "250"), ("retry-after", "9")]), Some(Duration::from_millis(250)));
        assert_eq!(wait(&[("retry-after", "9")]), Some(Duration::from_secs(9)));
        assert_eq!(wait(&[("retry-after", "Wed, 21 Oct 2015 07:28:00 GMT")]), Some(Duration::ZERO));
        assert_eq!(wait(&[("retry-after", "-1")]), None);
    }
}
