//! Reads what a log line says of a call: that it failed, how, and to which address. `directory` finds who that is.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::config::Pattern;

/// Nothing answered at all.
pub(crate) static UNREACHABLE: LazyLock<Regex> = LazyLock::new(|| {
    Pattern::built_in(concat!(
        r"connection refused|econnrefused|no route to host|unreachable|(failed|unable) to connect|(could not|cannot|can't) connect|",
        r"no (healthy |live |available )?(servers?|instances?|endpoints?|upstreams?|hosts?)\b|link failure|code = unavailable"
    ))
});
/// The answer was late, broken off or an error.
pub(crate) static CALL_FAILED: LazyLock<Regex> = LazyLock::new(|| {
    Pattern::built_in(concat!(
        r"timed? ?out|deadline ?_?exceeded|connection (reset|closed|error)|econnreset|broken pipe|unavailable|bad gateway|",
        r"rpc ?error|upstream|\bdial\b|circuit.?breaker|(call|request) to \S+ failed|(error|failed|failure) (while |when )?calling|",
        r"failed to (call|reach|fetch)|http(server|client)error|(returned|responded( with)?|answered) (status |http )*5\d\d"
    ))
});
/// The resolver works, and does not know the name.
pub(crate) static NO_SUCH_NAME: LazyLock<Regex> = LazyLock::new(|| {
    Pattern::built_in(
        r"no such host|unknownhost|nxdomain|enotfound|name or service not known|domain name not found|could not resolve host",
    )
});
/// The resolver itself does not work.
pub(crate) static LOOKUP_FAILED: LazyLock<Regex> = LazyLock::new(|| {
    Pattern::built_in(
        r"lookup \S+.*(timeout|misbehaving|refused)|temporary failure in name resolution|eai_again|servfail|dns.{0,30}time",
    )
});
/// `host:port`, the host of a URL, or a host and a port as drivers spell them out.
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    Pattern::built_in(
        r#"\b(\d{1,3}(?:\.\d{1,3}){3}|[a-z][a-z0-9.-]{1,80}):(\d{2,5})\b|://([a-z0-9][a-z0-9.-]{1,80})(?::(\d{2,5}))?|(?:host=|server at )['"]([a-z0-9.-]{1,80})['"](?: \(\S+\))?, port[= ](\d{2,5})"#,
    )
});
static LISTENING: LazyLock<Regex> = LazyLock::new(|| {
    Pattern::built_in(
        r"\b(?:listen|listening|started|starting|serving|running)\b.{0,40}?\b(?:port(?:\(s\))?\W{1,3}|(?:on|at) (?:tcp:? )?(?:\S*:)?)(\d{2,5})(?:[^.:\d-]|\.\D|\.?$)",
    )
});

/// The port in a line that a server writes as it starts.
pub(crate) fn listening_port(line: &str) -> Option<u16> {
    LISTENING.captures(line)?[1].parse().ok()
}

pub(crate) fn tells_of_failed_call(entry: &str) -> bool {
    [&UNREACHABLE, &CALL_FAILED, &NO_SUCH_NAME, &LOOKUP_FAILED].iter().any(|pattern| pattern.is_match(entry))
}

/// The route of the request that was being served says nothing of the call that failed.
pub(crate) fn without_routes(text: &str) -> String {
    text.split([' ', '"']).filter(|word| !word.starts_with('/')).collect::<Vec<_>>().join(" ")
}

/// The address of whoever made the request is no callee.
pub(crate) fn without_clients(text: &str) -> String {
    static CLIENT: LazyLock<Regex> = LazyLock::new(|| {
        Pattern::built_in(
            r#"\b(?:client|remote(?:_?addr(?:ess)?)?|referr?er|host:|serving|from)[:=]? ?"?(?:https?://\S+|\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?)|(?:read|write) tcp \S+->"#,
        )
    });
    CLIENT
        .replace_all(text, |found: &Captures<'_>| {
            // "An error from http://…" names a callee.
            if found[0].starts_with("from http") { found[0].to_owned() } else { String::new() }
        })
        .into_owned()
}

/// The upstream in a line of Envoy's or Traefik's access log, where it stands among other addresses.
pub(crate) fn upstream_in(text: &str) -> Option<&str> {
    static UPSTREAM: LazyLock<Regex> =
        LazyLock::new(|| Pattern::built_in(r#"\boutbound\|\d+\|[\w.-]*\|([\w.-]+)|@\w+" "\w+://([\w.:-]+)""#));
    Some(UPSTREAM.captures(text)?.extract::<1>().1[0])
}

#[derive(Clone, Copy)]
pub(crate) struct Address<'a> {
    pub(crate) host: &'a str,
    pub(crate) port: Option<u16>,
}

impl Address<'_> {
    pub(crate) fn with_port(self) -> Option<String> {
        Some(format!("{}:{}", self.host, self.port?))
    }

    /// `host:port`, and the other way to write that where the host is this machine.
    pub(crate) fn spellings(self) -> impl Iterator<Item = String> {
        let own = ["localhost", "127.0.0.1"];
        let others = own.into_iter().filter(move |_| own.contains(&self.host));
        [self.host].into_iter().chain(others).filter_map(move |host| Address { host, ..self }.with_port())
    }
}

/// The address that a text names last.
pub(crate) fn last_address(text: &str) -> Option<Address<'_>> {
    ADDRESS.captures_iter(text).filter_map(|found| address_in(text, &found)).last()
}

/// `None` for what only looks like an address: a place in the code such as `main.go:53`, a field, or a time.
fn address_in<'a>(text: &'a str, found: &Captures<'a>) -> Option<Address<'a>> {
    const CODE: [&str; 12] = ["go", "py", "java", "js", "ts", "rs", "rb", "cs", "cc", "cpp", "c", "php"];
    let host_of_url = found.get(3).or(found.get(5));
    let host = found.get(1).or(host_of_url)?;
    let port = found.get(2).or(found.get(4)).or(found.get(6)).and_then(|port| port.as_str().parse().ok());
    let before = &text[..host.start()];
    let after = &text[found.get(0)?.end()..];

    // `status:14` is a field. A host follows a word such as "to", or has a dot or a dash.
    let is_introduced = ["to ", "tcp ", "at ", "for ", "@"].iter().any(|word| before.ends_with(word));
    let is_host =
        host_of_url.is_some() || host.as_str().contains(['.', '-']) || host.as_str() == "localhost" || is_introduced;
    let is_code = host.as_str().rsplit_once('.').is_some_and(|(_, ending)| CODE.contains(&ending));
    let is_time = after.strip_prefix(':').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    (is_host && !is_code && !is_time && host.as_str() != "unix")
        .then_some(Address { host: host.as_str().trim_end_matches('.'), port })
}
