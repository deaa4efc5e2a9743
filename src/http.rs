//! What every HTTP client here needs: a bounded body, and errors and URLs that show no secret.

use anyhow::{Result, anyhow, bail};
use reqwest::{Response, Url};

/// A URL without its credentials and query, where secrets travel.
pub(crate) fn shown(url: &str) -> String {
    let Ok(mut url) = Url::parse(url) else { return "a malformed URL".into() };
    let _ = (url.set_username(""), url.set_password(None));
    // A wiki names its page in the query, so two pages must still differ.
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
