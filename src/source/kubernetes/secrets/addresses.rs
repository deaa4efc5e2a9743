//! Cuts a setting's value down to the hosts and ports in it.

use crate::config::MASK;

/// The addresses of a list such as `a:9092,b:9092`, with a mask for whatever lies between them.
pub(super) fn only(value: &str) -> String {
    let items = value.split(|c: char| c == ',' || c == ';' || c.is_whitespace()).filter(|item| !item.is_empty());
    let mut kept: Vec<String> =
        items.map(|item| url(item).or_else(|| host_and_port(item)).unwrap_or(MASK.into())).collect();
    kept.dedup();
    kept.join(",")
}

/// A user, a path or a query may each be a token.
fn url(item: &str) -> Option<String> {
    let (front, rest) = item.split_once("://")?;
    let scheme = front.rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '+' && c != ':').next()?;
    // As in gRPC's `dns:///cart:80`.
    let (slashes, rest) = rest.strip_prefix('/').map_or(("//", rest), |rest| ("///", rest));
    let (authority, path) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    let (user, server) =
        authority.rsplit_once('@').map_or((String::new(), authority), |(_, own)| (format!("{MASK}@"), own));
    let path = if path.len() > 1 { format!("/{MASK}") } else { path.to_owned() };
    (is_host(server) || has_port(server)).then(|| format!("{scheme}:{slashes}{user}{server}{path}"))
}

/// It may be the value of an option, and have a path.
fn host_and_port(item: &str) -> Option<String> {
    let address = item.rsplit('=').next()?.split('/').next()?;
    has_port(address).then(|| address.to_owned())
}

fn has_port(address: &str) -> bool {
    address.rsplit_once(':').is_some_and(|(host, port)| (host.is_empty() || is_host(host)) && is_port(port))
}

pub(super) fn is_port(text: &str) -> bool {
    text.parse::<u16>().is_ok()
}

pub(super) fn is_host(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '_'))
}
