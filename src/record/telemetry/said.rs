//! Reads a log entry as an engineer does: its message, and the errors behind it, wherever the language puts them.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value};

/// A chain of causes is read this deep.
const MOST_ERRORS: usize = 6;

// The fields of a JSON entry, in lower case. The first that it has counts.
const MESSAGE: [&str; 5] = ["msg", "message", "event", "@message", "@m"];
pub(crate) const ERROR_FIELDS: [&str; 12] = [
    "err",
    "error",
    "exception",
    "exc_info",
    "@x",
    "error.message",
    "exception.message",
    "error.stack_trace",
    "stack_trace",
    "stacktrace",
    "stack",
    "attr",
];
const INNER: [&str; 4] = ["cause", "innerexception", "error", "errmsg"];
/// Those that say what was called. A proxy's own `host` and its client's address do not.
const CALLED: [&str; 9] = [
    "upstream_cluster",
    "upstream",
    "upstream_host",
    "upstream_addr",
    "serviceurl",
    "serviceaddr",
    "backend",
    "peer",
    "endpoint",
];
const ROUTE: [&str; 6] = ["route", "path", "uri", "url", "requestpath", "http.req.path"];
const REQUEST: [&str; 3] = ["req", "request", "http"];

/// The line of a trace that names an exception, in Python, Java, .NET, Node, Ruby, PHP, Go or Rust.
static THROWN: LazyLock<Regex> = LazyLock::new(|| {
    let named = r"[\w.$\\:]*(?:Error|Exception|Timeout|Refused|Denied|Failure|Exit)\w*(?:$|: | \[| \()";
    let of_a_module = r"[a-z_]\w*(?:\.\w+)*\.[A-Z]\w+: |[A-Z]\w+(?:::[A-Z]\w+)+(?:: | \()";
    let others = r"\S+\.rb:\d+:in .+ \([A-Z][\w:]+\)$|panic: |DETAIL: ";
    Regex::new(&format!("^(?:{named}|{of_a_module}|{others})").replace(r"\w", "[0-9A-Za-z_]")).expect("valid regex")
});
/// What leads from an exception to its cause.
static LEAD_IN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:Caused by:|--->|\[cause\]:|cause:|Unhandled exception\.|Exception:|nested exception is) +")
        .expect("valid regex")
});
/// A pointer to a manual, whose address is nobody that was called.
static SEE_ALSO: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[ .,]*\(?\b(?:Background on|For more|More info|[Ss]ee|[Vv]isit)\b[^\n]{0,60}?https?://.*")
        .expect("valid regex")
});

/// What one entry says. Each text is one unbroken piece of the entry or, in JSON, of one of its values.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Said {
    /// Its first line or, in JSON, its message.
    pub(crate) message: String,
    /// The exceptions or wrapped errors that it holds, the innermost first.
    pub(crate) errors: Vec<String>,
    /// In JSON, the address or the upstream that was called.
    pub(crate) called: Option<String>,
    /// In JSON, the path of the request that was being served.
    pub(crate) route: Option<String>,
    pub(crate) is_json: bool,
}

impl Said {
    pub(crate) fn in_entry(entry: &str) -> Self {
        let (first, rest) = entry.split_once('\n').unwrap_or((entry, ""));
        let mut said = match json_in(first) {
            Some(fields) => Self::in_fields(&fields),
            None => Self { message: without_see_also(first), ..Self::default() },
        };
        said.errors.splice(..0, thrown_in(rest));
        said.errors.dedup();
        said.errors.truncate(MOST_ERRORS);
        said
    }

    fn in_fields(fields: &Map<String, Value>) -> Self {
        let message = text_of(fields, &MESSAGE).unwrap_or_default();
        let (message, trace) = message.split_once('\n').unwrap_or((message, ""));
        let mut said =
            Self { message: without_see_also(message), errors: thrown_in(trace), is_json: true, ..Self::default() };
        said.called = text_of(fields, &CALLED).map(str::to_owned);
        for error in ERROR_FIELDS.iter().filter_map(|name| field(fields, name)) {
            said.add_error(error);
        }
        let requests = REQUEST.iter().filter_map(|name| field(fields, name)?.as_object());
        let addresses =
            requests.chain([fields]).flat_map(|of| ROUTE.iter().filter_map(|name| field(of, name)?.as_str()));
        for address in addresses {
            let place = if address.starts_with('/') { &mut said.route } else { &mut said.called };
            place.get_or_insert_with(|| address.to_owned());
        }
        said
    }

    fn add_error(&mut self, error: &Value) {
        match error {
            Value::String(text) => {
                let (first, rest) = text.trim().split_once('\n').unwrap_or((text, ""));
                let own = (!first.starts_with("Traceback") && !first.is_empty()).then(|| without_see_also(first));
                let is_new = |error: &String| !self.errors.iter().any(|known| error.ends_with(known.as_str()));
                let new: Vec<String> = thrown_in(rest).into_iter().chain(own).filter(is_new).collect();
                self.errors.extend(new);
            }
            Value::Object(fields) => {
                for name in INNER.iter().chain(&["message", "stack", "stack_trace"]) {
                    if let Some(part) = field(fields, name) {
                        self.add_error(part);
                    }
                }
                let config = field(fields, "config").and_then(Value::as_object).unwrap_or(fields);
                self.called = text_of(config, &["url"]).map(str::to_owned).or(self.called.take());
            }
            _ => {}
        }
    }

    /// The innermost error first, and the message last.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &str> {
        self.errors.iter().chain([&self.message]).map(String::as_str)
    }

    /// All of it on one line, as a wrapped error reads: the innermost last.
    pub(crate) fn whole(&self) -> String {
        let parts = [&self.message].into_iter().chain(&self.called).chain(self.errors.iter().rev());
        Vec::from_iter(parts.map(String::as_str)).join(" ")
    }
}

/// A runtime or a reader may have put a time and a level before the object.
fn json_in(line: &str) -> Option<Map<String, Value>> {
    let start = line.find('{').filter(|start| line.ends_with('}') && line[..*start].split(' ').count() <= 3)?;
    serde_json::from_str(&line[start..]).ok()
}

fn field<'a>(fields: &'a Map<String, Value>, name: &str) -> Option<&'a Value> {
    fields.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value)
}

fn text_of<'a>(fields: &'a Map<String, Value>, names: &[&str]) -> Option<&'a str> {
    names.iter().find_map(|name| field(fields, name)?.as_str().filter(|text| !["", "-"].contains(text)))
}

fn without_see_also(line: &str) -> String {
    let end = line.contains("://").then(|| SEE_ALSO.find(line)).flatten().map_or(line.len(), |found| found.start());
    line[..end].trim().to_owned()
}

/// The exceptions in a trace, the innermost first. Python prints that one first, and the others print it last.
fn thrown_in(trace: &str) -> Vec<String> {
    let mut thrown = Vec::new();
    for line in trace.lines().map(|line| line.trim_start_matches([' ', '\t', '|', '+'])) {
        let lead_in = LEAD_IN.find(line).map_or(0, |found| found.end());
        if lead_in > 0 || THROWN.is_match(line) {
            // .NET puts a whole chain on one line.
            thrown.extend(line[lead_in..].split(" ---> ").map(without_see_also));
        }
    }
    if !trace.contains("most recent call last") {
        thrown.reverse();
    }
    thrown
}

/// The time at the start of a line tells nothing in a sentence.
pub(crate) fn without_timestamp(line: &str) -> String {
    let is_date_or_time = |word: &str| {
        word.trim_start_matches('[').starts_with(|c: char| c.is_ascii_digit()) && word.contains([':', '-', '/'])
    };
    let words = line.split(' ').skip_while(|word| is_date_or_time(word) || ["UTC", "GMT"].contains(word));
    words.collect::<Vec<_>>().join(" ")
}

/// At most about `bytes` of a text, cut between words. Long ids go first, and then the middle, since a wrapped error has
/// its reason at the end.
pub(crate) fn shortened(text: &str, bytes: usize) -> String {
    static ID: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b[0-9a-f][0-9a-f-]{23,}\b").expect("valid regex"));
    if text.len() <= bytes {
        return text.to_owned();
    }
    let text = ID.replace_all(text, "…");
    if text.len() <= bytes {
        return text.into_owned();
    }
    // A cut through a figure would make a new one.
    let is_break = |c: char| c.is_whitespace() || "\"(,".contains(c);
    let head = &text[..text.floor_char_boundary(bytes / 3)];
    let tail = &text[text.ceil_char_boundary(text.len() - 2 * bytes / 3)..];
    let head = head.rsplit_once(is_break).map_or("", |(whole_words, _)| whole_words);
    let tail = tail.split_once(is_break).map_or("", |(_, whole_words)| whole_words);
    format!("{head} … {tail}").trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_innermost_error_is_found_in_each_language() {
        let cases = [
            (
                "ERROR failed\nTraceback (most recent call last):\n  File \"a.py\", line 1\n    x()\nKeyError: 'a'\n\
                 The above exception was the direct cause of the following exception:\napp.Wrapped: no",
                "KeyError: 'a'",
            ),
            (
                "ERROR x\njava.lang.RuntimeException: y\n\tat a.B(B.java:1)\nCaused by: java.io.IOException: z",
                "java.io.IOException: z",
            ),
            (
                "fail: x\nSystem.Exception: outer ---> System.IO.IOException: inner\n   at A.B()",
                "System.IO.IOException: inner",
            ),
            (
                "F, [10:00] FATAL -- :\nActiveRecord::ConnectionTimeoutError (no connection):\napp/a.rb:3",
                "ActiveRecord::ConnectionTimeoutError (no connection):",
            ),
            (r#"{"level":50,"err":{"message":"outer","cause":{"message":"inner"}},"msg":"failed"}"#, "inner"),
            (
                r#"2026-01-01T00:00:00Z {"level":"ERROR","msg":"failed","error":"get: dial: refused"}"#,
                "get: dial: refused",
            ),
            (
                r#"{"message":"x","exc_info":"Traceback (most recent call last):\n  File \"a\"\nOSError: full"}"#,
                "OSError: full",
            ),
            (
                "ERROR x\na.b.PoolError: empty (Background on this error at: https://example.org/e/1)",
                "a.b.PoolError: empty",
            ),
        ];
        for (entry, innermost) in cases {
            assert_eq!(Said::in_entry(entry).errors.first().map(String::as_str), Some(innermost), "{entry}");
        }
    }

    #[test]
    fn what_was_called_is_not_the_request_that_was_served() {
        let entry =
            r#"{"req":{"url":"/pay","headers":{"host":"shop:80"}},"err":{"message":"x","url":"http://bank/v1"}}"#;
        let said = Said::in_entry(entry);
        assert_eq!((said.route.as_deref(), said.called.as_deref()), (Some("/pay"), Some("http://bank/v1")));
    }

    #[test]
    fn a_long_error_loses_its_ids_and_its_middle_and_keeps_its_reason() {
        let long = format!("failed to set up {}: {}no address left", "ab12".repeat(16), "wrapped again: ".repeat(20));
        let short = shortened(&long, 90);
        assert!(
            short.starts_with("failed to set up …") && short.ends_with("no address left") && short.len() < 100,
            "{short}"
        );
    }
}
