//! What a model server's response means: the reply's text, or why there is none.

use reqwest::{StatusCode, header::HeaderMap};
use serde_json::Value;

use super::{
    exchange::{Reply, Request},
    provider::is_hosted_at,
};
use crate::{
    config::{ModelConfig, Provider},
    http,
    reasoner::ReasonerError,
    text::clip,
};

/// The parts of a 200, which each provider has in other places.
struct Completion<'a> {
    text: String,
    stop_reason: &'a str,
    has_refusal: bool,
    tokens_in: Option<u64>,
    tokens_out: Option<u64>,
}

impl<'a> Completion<'a> {
    fn of_openai(body: &'a Value) -> Self {
        let choice = &body["choices"][0];
        Self {
            text: text_of(&choice["message"]["content"]),
            stop_reason: choice["finish_reason"].as_str().unwrap_or_default(),
            has_refusal: choice["message"]["refusal"].as_str().is_some_and(|text| !text.is_empty()),
            tokens_in: body["usage"]["prompt_tokens"].as_u64(),
            tokens_out: body["usage"]["completion_tokens"].as_u64(),
        }
    }

    fn of_anthropic(body: &'a Value) -> Self {
        Self {
            text: text_of(&body["content"]),
            stop_reason: body["stop_reason"].as_str().unwrap_or_default(),
            has_refusal: false,
            tokens_in: body["usage"]["input_tokens"].as_u64(),
            tokens_out: body["usage"]["output_tokens"].as_u64(),
        }
    }

    fn into_text(self, request: &Request) -> Result<String, ReasonerError> {
        match self.stop_reason {
            "length" | "max_tokens" | "model_context_window_exceeded" => Err(ReasonerError::permanent(format!(
                "the model's reply was truncated, with a limit of {} tokens. Raise agent_max_tokens, the budget or \
                 the server's context size",
                request.max_tokens
            ))),
            reason if self.has_refusal || matches!(reason, "refusal" | "content_filter") => {
                Err(ReasonerError::permanent("the model refused to answer"))
            }
            // The reply may be empty or cut, and Anthropic says to send the same request again.
            "schema_enforcement_failed" => {
                Err(ReasonerError::transient("the model's server could not enforce the schema"))
            }
            _ if self.text.trim().is_empty() => Err(ReasonerError::permanent("the model's reply was empty")),
            _ => Ok(self.text),
        }
    }
}

/// A message's content is a string, or a list of blocks of which some are text.
fn text_of(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        Value::Array(blocks) => {
            blocks.iter().filter(|block| block["type"] == "text").filter_map(|block| block["text"].as_str()).collect()
        }
        _ => String::new(),
    }
}

/// A gateway that has begun its reply can no longer change the status, so it puts its error into a 200.
pub(super) fn true_status(status: StatusCode, body: &[u8]) -> StatusCode {
    let body: Value = serde_json::from_slice(body).unwrap_or_default();
    let error = error_in(&body);
    let has_failed = !error.is_null() || body["choices"][0]["finish_reason"] == "error";
    if !status.is_success() || !has_failed {
        return status;
    }
    let stated = [&error["code"], &error["status"], &error["type"]].into_iter().find_map(status_named);
    stated.and_then(|code| StatusCode::from_u16(code).ok()).unwrap_or(StatusCode::BAD_GATEWAY)
}

fn error_in(body: &Value) -> &Value {
    let is_given = |error: &&Value| error.is_object() || error.as_str().is_some_and(|text| !text.is_empty());
    [&body["error"], &body["choices"][0]["error"]].into_iter().find(is_given).unwrap_or(&Value::Null)
}

fn status_named(code: &Value) -> Option<u16> {
    match code.to_string().trim_matches('"') {
        "invalid_request_error" => Some(400),
        "authentication_error" | "invalid_api_key" | "permission_error" => Some(401),
        "insufficient_quota" | "billing_error" => Some(402),
        number => number.parse().ok().filter(|code| (400..600).contains(code)),
    }
}

/// Reads a 200. A server that reports no usage is charged an estimate, so that budgets still hold.
pub(super) fn reply(provider: Provider, body: &Value, request: &Request) -> Reply {
    let completion = match provider {
        Provider::OpenAi => Completion::of_openai(body),
        Provider::Anthropic => Completion::of_anthropic(body),
    };
    Reply {
        tokens_in: completion.tokens_in.unwrap_or(request.tokens()),
        tokens_out: completion.tokens_out.unwrap_or(completion.text.len() as u64 / 3),
        text: completion.into_text(request),
    }
}

/// Reads any other status. `complaint` is the body, with secrets masked.
pub(super) fn failure(model: &ModelConfig, status: StatusCode, headers: &HeaderMap, complaint: &str) -> ReasonerError {
    let body: Value = serde_json::from_str(complaint).unwrap_or_default();
    let error = error_in(&body);
    let said = clip(error["message"].as_str().or(error.as_str()).unwrap_or(complaint).trim(), 300);
    let wait = http::retry_after(headers);
    // No status tells a spent quota from a rate limit. OpenAI names it in the body. Anthropic shows it by giving no time
    // to wait, which proves nothing from a gateway in front of it, since that may never give one.
    let may_be_quota = complaint.contains("insufficient_quota") || is_hosted_at(model, &["api.anthropic.com"]);
    let out_of_quota = may_be_quota && wait.is_none();
    let variable =
        Some(model.key_variable()).filter(|name| !name.is_empty()).unwrap_or("a variable, and name it in api_key_env");
    match status.as_u16() {
        // A server may echo part of the key that it refuses, which no pattern would catch.
        401 | 403 => ReasonerError::permanent(format!(
            "the model server refused the key ({status}). Put a valid one in {variable}"
        )),
        402 | 429 if out_of_quota || status == StatusCode::PAYMENT_REQUIRED => ReasonerError::permanent(format!(
            "the model's quota is spent. Check the account's billing. The server said: {said}"
        )),
        408 | 409 | 429 | 500.. => {
            let error = ReasonerError::transient(format!("the model server answered {status}: {said}"));
            match wait {
                Some(wait) => error.retry_after(wait),
                None => error,
            }
        }
        300..=399 | 404 | 405 => ReasonerError::permanent(format!(
            "the model server answered {status}. Check `base_url` and `name`. It said: {said}"
        )),
        _ => ReasonerError::permanent(format!("the model server answered {status}: {said}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn model(table: &str) -> ModelConfig {
        toml::from_str(table).unwrap()
    }

    #[test]
    fn a_429_with_no_time_to_wait_is_a_spent_cap_only_from_anthropic_itself() {
        let is_retried = |table| {
            failure(&model(table), StatusCode::TOO_MANY_REQUESTS, &HeaderMap::new(), "slow down").is_transient()
        };
        assert!(
            !is_retried("provider = 'anthropic'")
                && is_retried("provider = 'anthropic'\nbase_url = 'http://gateway.test'")
        );
    }
}
