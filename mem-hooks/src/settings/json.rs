//! Editing JSON, keeping its comments and layout, so that a removal undoes an insertion.

use jsonc_parser::common::Ranged;
use jsonc_parser::cst::{CstInputValue, CstNode, CstRootNode};
use jsonc_parser::errors::ParseError;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use serde_json::{Value, json};

use super::file::{END, Fault, Syntax};
use crate::json::mend;

/// The most that any client accepts.
const LENIENT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_loose_object_property_names: false,
    allow_trailing_commas: true,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub(super) fn parse(text: &str, syntax: Syntax) -> Result<Value, Fault> {
    let text = mend(text.as_bytes());
    let options = ParseOptions {
        allow_comments: syntax != Syntax::Json,
        allow_trailing_commas: syntax == Syntax::JsonWithTrailingCommas,
        ..LENIENT
    };
    match jsonc_parser::parse_to_ast(&text, &CollectOptions::default(), &options)?.value {
        None => Ok(json!({})),
        Some(root @ ast::Value::Object(_)) => Ok(root.into()),
        Some(root) => {
            Err(Fault { offset: root.start(), cause: "the file should hold an object".into() })
        }
    }
}

pub(super) fn set(text: &str, keys: &[&str], value: Value) -> Result<String, Fault> {
    let root = syntax_tree(text)?;
    let mut node = CstNode::from(root.object_value_or_set());
    for (depth, &key) in keys.iter().enumerate() {
        if let Some((_, inner)) = member(&node, key) {
            node = inner;
            continue;
        }
        let nest =
            |inner, &key: &&str| if key == END { json!([inner]) } else { json!({key: inner}) };
        let value = keys[depth + 1..].iter().rfold(value, nest);
        return append(&root, &node, key, &value).ok_or_else(|| {
            let shape = if key == END { "a list" } else { "an object" };
            let cause = format!("`{}` should be {shape}", keys[..depth].join("."));
            Fault { offset: offset(&node), cause }
        });
    }
    Ok(replace(&root, &node, &value.to_string()))
}

pub(super) fn remove(text: &str, keys: &[&str]) -> Result<String, Fault> {
    let root = syntax_tree(text)?;
    // The cut goes in the innermost container that holds something else, be it only a comment.
    let (mut node, mut cut) = (CstNode::from(root.object_value_or_set()), None);
    for key in keys {
        let Some((member, inner)) = member(&node, key) else { return Ok(text.into()) };
        if cut.is_none() || split(&node.to_string())[1].trim_end_matches(',') != member.to_string()
        {
            cut = Some((node, member));
        }
        node = inner;
    }
    let Some((container, member)) = cut else { return Ok(text.into()) };
    let before = container.to_string();
    member.remove();
    let after = container.to_string();
    let ([open, _, close], [_, members, new_close]) = (split(&before), split(&after));
    // A line break that the library has kept may be what ends a comment.
    if members.is_empty() || (new_close.contains('\n') && !close.contains('\n')) {
        return Ok(root.to_string());
    }
    Ok(replace(&root, &container, &[open, members, close].concat()))
}

/// The text with a last member added to `container`, or `None` if that is of the wrong kind.
///
/// The library spreads a one-line object over lines, and drops blank lines next to the brackets.
/// No removal could bring those back, so here they stay as they are.
fn append(root: &CstRootNode, container: &CstNode, key: &str, value: &Value) -> Option<String> {
    let before = container.to_string();
    let is_empty = container.children_exclude_trivia_and_tokens().is_empty();
    let (member, label) = match key {
        END => (container.as_array()?.append(input(value)), String::new()),
        _ => (container.as_object()?.append(key, input(value)).into(), format!("{}: ", json!(key))),
    };
    spread_lists(&member);
    let (after, [open, members, close]) = (container.to_string(), split(&before));
    let members = match (is_empty, close.contains('\n')) {
        (true, false) => return Some(root.to_string()),
        (false, false) if members.ends_with(',') => &format!("{members} {label}{value},"),
        (false, false) => &format!("{members}, {label}{value}"),
        (_, true) => split(&after)[1],
    };
    Some(replace(root, container, &[open, members, close].concat()))
}

/// The member under `key`, and its value. Of two with one name, the last counts.
fn member(container: &CstNode, key: &str) -> Option<(CstNode, CstNode)> {
    if let Some(list) = container.as_array() {
        let item = list.elements().into_iter().nth(key.parse().ok()?)?;
        return Some((item.clone(), item));
    }
    let mut properties = container.as_object()?.properties().into_iter();
    let property = properties.rfind(|property| property.decoded_name().as_deref() == Some(key))?;
    Some((property.clone().into(), property.value()?))
}

/// A container's text as its opening bracket, its members and its closing bracket. Each bracket
/// has the white space beside it.
fn split(container: &str) -> [&str; 3] {
    let (rest, close) = container.split_at(container[..container.len() - 1].trim_end().len());
    let (open, members) = rest.split_at(rest.len() - rest[1..].trim_start().len());
    [open, members, close]
}

/// The whole text, with `text` in the place of `node`.
fn replace(root: &CstRootNode, node: &CstNode, text: &str) -> String {
    let (mut whole, start) = (root.to_string(), offset(node));
    whole.replace_range(start..start + node.to_string().len(), text);
    whole
}

fn offset(node: &CstNode) -> usize {
    let within: usize = node.previous_siblings().map(|earlier| earlier.to_string().len()).sum();
    within + node.parent().map_or(0, |parent| offset(&parent.into()))
}

/// Gives each item a line, as the clients do when they write the file.
fn spread_lists(node: &CstNode) {
    node.as_array().inspect(|list| list.ensure_multiline());
    node.children().iter().for_each(spread_lists);
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => text.as_str().into(),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => {
            Vec::from_iter(fields.iter().map(|(key, field)| (key.clone(), input(field)))).into()
        }
    }
}

/// The library refuses half a surrogate pair, so it parses the mended text, which is as long.
fn syntax_tree(mut text: &str) -> Result<CstRootNode, Fault> {
    fn restore(node: &CstNode, rest: &mut &str) {
        if let CstNode::Container(container) = node {
            return container.children().iter().for_each(|child| restore(child, rest));
        }
        let original;
        (original, *rest) = rest.split_at(node.to_string().len());
        node.as_string_lit().inspect(|string| string.set_raw_value(original.into()));
        node.as_comment().inspect(|comment| comment.set_raw_value(original.into()));
    }
    let root = CstRootNode::parse(&mend(text.as_bytes()), &LENIENT)?;
    restore(&root.clone().into(), &mut text);
    Ok(root)
}

impl From<ParseError> for Fault {
    fn from(error: ParseError) -> Self {
        Self { offset: error.range().start, cause: format!("invalid JSON ({})", error.kind()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_insertion_follows_the_layout_and_a_removal_undoes_it() {
        let cases = [
            ("{}", "{\n  \"a\": [\n    1\n  ]\n}"),
            (r#"{"z": 1.50}"#, r#"{"z": 1.50, "a": [1]}"#),
            (
                "{\r\n\t\"z\": 1e3\r\n}\r\n",
                "{\r\n\t\"z\": 1e3,\r\n\t\"a\": [\r\n\t\t1\r\n\t]\r\n}\r\n",
            ),
            ("{\n \"z\": 0 // a, b\n}", "{\n \"z\": 0, // a, b\n \"a\": [\n  1\n ]\n}"),
            ("{\n  // none\n}", "{\n  // none\n  \"a\": [\n    1\n  ]\n}"),
            ("{\n\n  \"z\": 0 \n\n}", "{\n\n  \"z\": 0,\n  \"a\": [\n    1\n  ] \n\n}"),
            ("{ \"y\": 0,\n  \"z\": 0 }", "{ \"y\": 0,\n  \"z\": 0, \"a\": [1] }"),
            (r#"{"z": 0,}"#, r#"{"z": 0, "a": [1],}"#),
            ("{\n  \"z\": 0,\n}", "{\n  \"z\": 0,\n  \"a\": [\n    1\n  ],\n}"),
            (r#"{"z": "http://\ud83d"}"#, r#"{"z": "http://\ud83d", "a": [1]}"#),
        ];
        for (before, after) in cases {
            assert_eq!(set(before, &["a", END], json!(1)).unwrap(), after);
            assert_eq!(remove(after, &["a", "0"]).unwrap(), before);
        }
    }

    #[test]
    fn a_removal_keeps_neighbours_and_comments() {
        let cases = [
            (r#"{"a": 1, "z": 2}"#, r#"{"z": 2}"#),
            (r#"{"y": 0, "a": 1, "z": 2}"#, r#"{"y": 0, "z": 2}"#),
            ("{\n  \"a\": 1,\n  // z, really\n  \"z\": 2\n}", "{\n  // z, really\n  \"z\": 2\n}"),
            ("{\"z\": 2, // z\n\"a\": 1}", "{\"z\": 2 // z\n}"),
            (r#"{"z": 2}"#, r#"{"z": 2}"#),
        ];
        for (before, after) in cases {
            assert_eq!(remove(before, &["a"]).unwrap(), after);
        }
    }
}
