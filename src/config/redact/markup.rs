//! Values that stand apart from their names: in XML elements, in the parts of a form, and in a field called `value`.

use std::ops::Range;

use super::{
    pairs::{Name, is_secret, link_after},
    text::{ahead, behind, ends_with_one_of, is_one_of, next_name},
    values::{Value, skip_quote},
};

/// How far a name and its value may lie apart.
const REACH: usize = 120;

/// Where the value starts, in `{"name": "DB_PASS", "value": …}`, `<add key="Password" value=…>` and their like.
pub(super) fn value_field(text: &str, name: &Name<'_>) -> Option<usize> {
    let label = label_before(text, name)?;
    let rest = ahead(text, name.range.end, REACH);
    if let Some(field) = next_name(rest, 0)
        && is_value_label(&rest[field.clone()])
        && !rest[..field.start].contains('}')
    {
        return link_after(text, name.range.end + field.end).map(|(_, start)| start);
    }
    earlier_value_field(text, label)
}

/// Where `name` or `key` stands, if the name is the value of such a field.
fn label_before(text: &str, name: &Name<'_>) -> Option<usize> {
    let before = behind(text, name.range.start, REACH);
    let label = before.trim_end_matches(['"', '\'', '\\', ' ', ':', '=', '>']);
    let is_linked = before[label.len()..].contains([':', '=', '>']);
    let is_label = ends_with_one_of(label, &["name", "key"]);
    (is_linked && is_label).then_some(name.range.start - before.len() + label.len())
}

fn is_value_label(label: &str) -> bool {
    is_one_of(label, &["value", "val", "values", "ParameterValue", "stringValue"])
}

/// In an object that gives the value first.
fn earlier_value_field(text: &str, label: usize) -> Option<usize> {
    let before = behind(text, label, REACH);
    let opening = before.rfind(['{', '}', '<']).filter(|at| before[*at..].starts_with('{'))?;
    let field = next_name(before, opening).filter(|field| is_value_label(&before[field.clone()]))?;
    link_after(text, label - before.len() + field.end).map(|(_, start)| start)
}

/// In `<password>…<`, `<entry key="password">…<` or `<name>password</name><value>…<`.
pub(super) fn element_content(text: &str, name: &Name<'_>) -> Option<Range<usize>> {
    let rest = ahead(text, name.range.end, REACH);
    let tag_length = if let Some(after_name) = rest.strip_prefix("</name>") {
        rest.len() - after_name.trim_start().strip_prefix("<value>")?.len()
    } else if opens_element(text, name) {
        rest.find(['>', '<']).filter(|at| rest[*at..].starts_with('>') && !rest[..*at].ends_with('/'))? + 1
    } else {
        return None;
    };
    let mut start = name.range.end + tag_length;
    let mut closing = "<";
    if text[start..].starts_with("<![CDATA[") {
        start += "<![CDATA[".len();
        closing = "]]>";
    }
    let content = text[start..].split(closing).next()?;
    // With no closing tag it is a placeholder, as in `AUTH <password> called without…`, unless it was cut off.
    let is_closed = ["</", "]]>"].iter().any(|end| text[start + content.len()..].starts_with(end));
    let is_cut_off = content.starts_with(char::is_alphanumeric) && !content.contains(' ');
    ((is_closed || is_cut_off) && is_secret(name, content.trim())).then_some(start..start + content.len())
}

/// What follows `name="password"` and an empty line, in a multipart form.
pub(super) fn form_part(text: &str, name: &Name<'_>) -> Option<Range<usize>> {
    label_before(text, name)?;
    let end = skip_quote(text, name.range.end);
    let empty_line = ["\r\n\r\n", "\n\n"].into_iter().find(|breaks| text[end..].starts_with(breaks))?;
    let value = Value::at(text, end + empty_line.len());
    is_secret(name, value.text(text)).then_some(value.range)
}

fn opens_element(text: &str, name: &Name<'_>) -> bool {
    let before = behind(text, name.range.start, REACH);
    let before_namespace = before.strip_suffix(':').map(|front| front.trim_end_matches(char::is_alphanumeric));
    let is_attribute = label_before(text, name).is_some() && text[skip_quote(text, name.range.end)..].starts_with('>');
    is_attribute || before_namespace.unwrap_or(before).ends_with('<')
}
