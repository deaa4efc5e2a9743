//! Finds the JSON object in a reply, whatever stands around it.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{config::Redactor, record::clip};

/// A reply with more false starts than this holds no answer.
const MAX_TRIES: usize = 200;

/// The last object that is an `R`. Reasoning comes before the answer, and may hold drafts of it.
pub(super) fn object<R: DeserializeOwned>(reply: &str, redactor: &Redactor) -> Result<R, String> {
    let mut rest = match reply.trim_start().strip_prefix("<think>") {
        Some(thoughts) => thoughts.split_once("</think>").map_or("", |(_, after)| after),
        None => reply,
    };
    let mut found = Err("it holds no complete JSON object".to_owned());
    for _ in 0..MAX_TRIES {
        let Some(start) = rest.find('{') else { break };
        let mut values = serde_json::Deserializer::from_str(&rest[start..]).into_iter::<Value>();
        rest = match values.next() {
            Some(Ok(mut value)) => {
                mask(&mut value, redactor);
                match serde_json::from_value(value) {
                    Ok(value) => found = Ok(value),
                    Err(error) => {
                        found =
                            found.map_err(|_| format!("it does not fit the schema: {}", clip(&error.to_string(), 300)))
                    }
                }
                &rest[start + values.byte_offset()..]
            }
            // What lies inside an object that was cut off is no answer.
            Some(Err(error)) if error.is_eof() => break,
            _ => &rest[start + 1..],
        };
    }
    found
}

/// A model's words reach reports, so they are masked like any text from outside.
fn mask(value: &mut Value, redactor: &Redactor) {
    match value {
        Value::String(text) => redactor.mask_in_place(text),
        Value::Array(items) => items.iter_mut().for_each(|item| mask(item, redactor)),
        Value::Object(fields) => fields.values_mut().for_each(|field| mask(field, redactor)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(serde::Deserialize)]
    struct Reply {
        quote: String,
    }

    fn quote(reply: &str) -> Option<String> {
        object::<Reply>(reply, &Redactor::default()).ok().map(|reply| reply.quote)
    }

    #[test]
    fn an_object_is_found_in_fences_and_after_reasoning_with_its_strings_untouched() {
        let object = r#"{"quote": "a ```{b}``` </think>"}"#;
        let wrappings = [
            "@",
            "```json\n@\n```",
            "```\nThe set {a, b} moved.\n```\n```json\n@\n```\n```json\n{\"note\": 1}\n```",
            "<think>Perhaps {\"quote\": \"draft\"}, or {\"quo</think>@",
            "First {\"quote\": \"draft\"}. On reflection: @ Hope that helps!",
        ];
        for wrapping in wrappings {
            assert_eq!(quote(&wrapping.replace('@', object)).as_deref(), Some("a ```{b}``` </think>"), "{wrapping}");
        }
    }

    #[test]
    fn a_bad_reply_is_an_error_and_never_an_empty_finding() {
        for reply in [
            "```json\n```",
            "{\"quote\": \"cut",
            "{\"all\": [{\"quote\": \"inner\"}, ",
            "{}",
            "<think>{\"quote\": \"draft\"}",
        ] {
            assert_eq!(quote(reply), None, "{reply}");
        }
    }
}
