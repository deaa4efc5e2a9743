//! Finds the JSON object in a reply, whatever stands around it.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::schema;
use crate::{config::Redactor, text::clip};

/// A reply with more false starts than this holds no answer.
const MAX_TRIES: usize = 200;

/// The last object that is an `R`. Reasoning comes before the answer, and may hold drafts of it.
pub(super) fn object<R: DeserializeOwned>(reply: &str, schema: &Value, redactor: &Redactor) -> Result<R, String> {
    let mut found = Err("it holds no complete JSON object".to_owned());
    for mut object in objects_in(without_thoughts(reply)) {
        schema::respell(&mut object, schema);
        mask(&mut object, redactor);
        match serde_json::from_value(object) {
            Ok(value) => found = Ok(value),
            Err(error) if found.is_err() => {
                found = Err(format!("it does not fit the schema: {}", clip(&error.to_string(), 300)))
            }
            Err(_) => {}
        }
    }
    found
}

fn without_thoughts(reply: &str) -> &str {
    let Some(thoughts) = reply.trim_start().strip_prefix("<think>") else { return reply };
    thoughts.split_once("</think>").map_or("", |(_, after)| after)
}

/// The outermost JSON objects in a text, in their order.
fn objects_in(mut text: &str) -> Vec<Value> {
    let mut objects = Vec::new();
    for _ in 0..MAX_TRIES {
        let Some(start) = text.find('{') else { break };
        let mut values = serde_json::Deserializer::from_str(&text[start..]).into_iter::<Value>();
        match values.next() {
            Some(Ok(object)) => {
                objects.push(object);
                text = &text[start + values.byte_offset()..];
            }
            // What lies inside an object that was cut off is no answer.
            Some(Err(error)) if error.is_eof() => break,
            _ => text = &text[start + 1..],
        }
    }
    objects
}

/// A model's words reach reports, so they are masked like any text from outside.
fn mask(value: &mut Value, redactor: &Redactor) {
    match value {
        Value::String(text) => redactor.mask_in_place(text),
        Value::Array(items) => {
            for item in items {
                mask(item, redactor);
            }
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                mask(field, redactor);
            }
        }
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
        object::<Reply>(reply, &Value::Null, &Redactor::default()).ok().map(|reply| reply.quote)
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
