//! Derives a reply's JSON schema, in the strict form that servers can enforce.

use schemars::{JsonSchema, generate::SchemaSettings};
use serde_json::{Value, json};

/// For a property's name, the only values that it may take in this request.
pub(super) type Choices = Vec<(&'static str, Vec<Value>)>;

/// Lists and strings are bounded so that a reply fits `max_tokens`, since a reply that is cut off is lost whole.
pub(super) fn of<R: JsonSchema>(max_tokens: u64, choices: &Choices) -> Value {
    let mut settings = SchemaSettings::draft2020_12();
    (settings.inline_subschemas, settings.meta_schema) = (true, None);
    let derived = settings.into_generator().into_root_schema_for::<R>().to_value();
    Strict { items: (max_tokens / 500).clamp(1, 12), length: (max_tokens / 5).clamp(40, 700), choices }
        .form("", &derived)
}

struct Strict<'a> {
    items: u64,
    length: u64,
    choices: &'a Choices,
}

impl Strict<'_> {
    fn form(&self, name: &str, schema: &Value) -> Value {
        let chosen = self.choices.iter().find(|(property, values)| *property == name && !values.is_empty());
        let values = chosen.map_or_else(|| constants(schema), |(_, values)| values.clone());
        let is = |kind: &str| {
            schema["type"] == kind || schema["type"].as_array().is_some_and(|kinds| kinds.contains(&kind.into()))
        };
        if !values.is_empty() {
            let (nulls, names): (Vec<Value>, Vec<Value>) = values.into_iter().partition(Value::is_null);
            let named = json!({ "type": "string", "enum": names });
            return match (names.is_empty(), nulls.is_empty()) {
                (true, _) => json!({ "type": "null" }),
                (_, true) => named,
                _ => json!({ "anyOf": [named, { "type": "null" }] }),
            };
        }
        if let Some(properties) = schema["properties"].as_object() {
            let strict: serde_json::Map<_, _> =
                properties.iter().map(|(name, schema)| (name.clone(), self.form(name, schema))).collect();
            return json!({ "type": "object", "required": strict.keys().collect::<Vec<_>>(), "properties": strict, "additionalProperties": false });
        }
        if is("array") {
            // A subtask depends on others only, and a list of signals or hypotheses is short in any case.
            let (fewest, most) = match name {
                "depends_on" => (0, self.items - 1),
                "probes" | "evidence" => (1, self.items.min(4)),
                "hypotheses" => (1, self.items.max(4)),
                _ => (0, self.items),
            };
            return json!({ "type": "array", "items": self.form("", &schema["items"]), "minItems": fewest, "maxItems": most });
        }
        match (is("string"), is("integer")) {
            (true, _) => json!({ "type": schema["type"], "maxLength": self.length }),
            (_, true) => json!({ "type": "integer", "minimum": 1, "maximum": 999 }),
            _ => json!({ "type": schema["type"] }),
        }
    }
}

/// The values of an enum, however its documentation and its `Option` have nested them.
fn constants(schema: &Value) -> Vec<Value> {
    let nested = ["oneOf", "anyOf"].into_iter().filter_map(|key| schema[key].as_array()).flatten().flat_map(constants);
    let null = (schema["type"] == "null").then_some(Value::Null);
    schema["enum"]
        .as_array()
        .into_iter()
        .flatten()
        .chain(schema.get("const"))
        .cloned()
        .chain(nested)
        .chain(null)
        .collect()
}

/// The schema without the keywords that a server refuses.
pub(super) fn without(schema: &Value, keywords: &[&str]) -> Value {
    match schema {
        Value::Object(map) => map
            .iter()
            .filter(|(key, _)| !keywords.contains(&key.as_str()))
            .map(|(key, value)| (key.clone(), without(value, keywords)))
            .collect(),
        Value::Array(items) => items.iter().map(|item| without(item, keywords)).collect(),
        other => other.clone(),
    }
}

/// The schema as a short example, for the prompt: a server that enforces a schema does not show it to the model.
pub(super) fn sketch(schema: &Value) -> String {
    let each = |key: &str, part: &dyn Fn(&Value) -> String| {
        schema[key].as_array().map(|all| all.iter().map(part).collect::<Vec<_>>().join("|"))
    };
    if let Some(properties) = schema["properties"].as_object() {
        let fields: Vec<String> =
            properties.iter().map(|(name, schema)| format!("\"{name}\": {}", sketch(schema))).collect();
        return format!("{{{}}}", fields.join(", "));
    }
    if schema["type"] == "array" {
        return format!("[{}]", sketch(&schema["items"]));
    }
    let word = |kind: &Value| kind.as_str().unwrap_or_default().to_owned();
    each("enum", &Value::to_string)
        .or_else(|| each("anyOf", &sketch))
        .or_else(|| each("type", &word))
        .unwrap_or_else(|| word(&schema["type"]))
}

#[cfg(test)]
mod tests {
    use super::{super::reply::*, *};

    fn assert_strict(schema: &Value) {
        if let Some(properties) = schema["properties"].as_object() {
            assert_eq!(
                (&schema["additionalProperties"], &schema["required"]),
                (&json!(false), &json!(properties.keys().collect::<Vec<_>>()))
            );
            properties.values().for_each(assert_strict);
        }
        schema.get("items").into_iter().for_each(assert_strict);
        assert!(schema.get("type").or(schema.get("anyOf")).is_some_and(|kind| !kind.is_null()), "{schema}");
    }

    #[test]
    fn every_schema_is_strict() {
        let none = Choices::new();
        let synthesis = of::<SynthesisReply>(8192, &none);
        [
            &of::<PlanReply>(8192, &none),
            &of::<FindingReply>(8192, &none),
            &of::<HypothesesReply>(8192, &none),
            &synthesis,
        ]
        .into_iter()
        .for_each(assert_strict);
        assert_eq!(sketch(&synthesis["properties"]["confidence"]), r#""LOW"|"MEDIUM"|"HIGH"|null"#);
        assert!(
            sketch(&synthesis).starts_with(
                r#"{"statements": [{"evidence": [{"source_id": string, "quote": string}], "text": string}]"#
            )
        );
    }
}
