//! Editing JSON by splicing its text, so that every other byte stays and a removal undoes an insertion exactly.

use std::ops::Range;

use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, ParseResult};
use serde_json::{Value, json};

use super::document::{END, Fault};
use crate::json::mend;

const DEFAULT_INDENT: &str = "  ";

pub(super) fn parse(text: &str, allow_comments: bool) -> Result<Value, Fault> {
    match syntax_tree(&mend(text.as_bytes()), allow_comments)?.value {
        None => Ok(json!({})),
        Some(root @ Node::Object(_)) => Ok(root.into()),
        Some(root) => {
            Err(Fault { offset: root.start(), cause: "the file should hold an object".into() })
        }
    }
}

pub(super) fn set(text: &str, keys: &[&str], value: Value) -> Result<String, Fault> {
    let mended = mend(text.as_bytes());
    let Some(root) = syntax_tree(&mended, true)?.value else {
        let newline = newline(text);
        let gap = if text.is_empty() || text.ends_with('\n') { "" } else { newline };
        return set(&format!("{text}{gap}{{}}{newline}"), keys, value);
    };
    let mut node = &root;
    for (depth, &key) in keys.iter().enumerate() {
        if let Some(member) = members(node).into_iter().rfind(|member| member.key == key) {
            node = member.value;
            continue;
        }
        let (fits, shape) = match key {
            END => (node.as_array().is_some(), "a list"),
            _ => (node.as_object().is_some(), "an object"),
        };
        if !fits {
            return Err(Fault {
                offset: node.start(),
                cause: format!("`{}` should be {shape}", keys[..depth].join(".")),
            });
        }
        let nest =
            |inner, &key: &&str| if key == END { json!([inner]) } else { json!({key: inner}) };
        return Ok(append(text, &root, node, key, &keys[depth + 1..].iter().rfold(value, nest)));
    }
    Ok(format!("{}{value}{}", &text[..node.start()], &text[node.end()..]))
}

pub(super) fn remove(text: &str, keys: &[&str]) -> Result<String, Fault> {
    let mended = mend(text.as_bytes());
    let ParseResult { value: Some(root), tokens: Some(tokens), .. } = syntax_tree(&mended, true)?
    else {
        return Ok(text.into());
    };
    // The cut goes in the innermost container that holds something else, be it only a comment.
    let mut cut = None;
    let mut node = &root;
    for &key in keys {
        let members = members(node);
        let Some(index) = members.iter().rposition(|member| member.key == key) else {
            return Ok(text.into());
        };
        let (inside, span) = (inside(node), members[index].span.clone());
        let alone = text[inside.clone()].trim() == &text[span.clone()];
        if !alone || cut.is_none() {
            cut = Some((inside, span, index, alone));
        }
        node = members[index].value;
    }
    let Some((inside, span, index, alone)) = cut else { return Ok(text.into()) };
    let mut commas =
        tokens.iter().filter(|token| token.token == Token::Comma).map(|token| token.range.start);
    let (before, after) = (&text[..span.start], &text[span.end..]);
    // The line break in front must stay if the member's line goes on, as it may be what ends a comment.
    let line_goes_on = after.lines().next().is_some_and(|rest| !matches!(rest.trim(), "" | ","));
    let lead =
        if starts_line(text, span.start) && line_goes_on { before } else { before.trim_end() };
    Ok(if alone {
        format!("{}{}", &text[..inside.start], &text[inside.end..])
    } else if let Some(comma) = commas.clone().rfind(|&comma| index > 0 && comma < span.start) {
        format!("{}{}{after}", &lead[..comma], &lead[comma + 1..])
    } else if let Some(comma) = commas.find(|comma| (span.end..inside.end).contains(comma)) {
        format!("{before}{}{}", text[span.end..comma].trim_start(), text[comma + 1..].trim_start())
    } else {
        format!("{lead}{after}")
    })
}

/// Adds a last member to `container`, laid out like its neighbours.
fn append(text: &str, root: &Node, container: &Node, key: &str, value: &Value) -> String {
    let (inside, newline, unit) = (inside(container), newline(text), indent_unit(text, root));
    let last = members(container).pop().map(|member| member.span);
    let label = if key == END { String::new() } else { format!("{}: ", json!(key)) };
    let end = inside.start + text[inside.clone()].trim_end().len();
    let head = match &last {
        Some(last) => format!("{},{}", &text[..last.end], &text[last.end..end]),
        None => text[..end].to_owned(),
    };
    let multi_line = text[end..inside.end].contains('\n');
    if last.is_some() && !multi_line {
        return format!("{head} {label}{value}{}", &text[end..]);
    }
    let outer = indent_at(text, container.start());
    let indent = match last.filter(|last| starts_line(text, last.start)) {
        Some(last) => indent_at(text, last.start).to_owned(),
        None => format!("{outer}{unit}"),
    };
    let mut member = String::new();
    for line in format!("{label}{value:#}").lines() {
        let depth = (line.len() - line.trim_start().len()) / DEFAULT_INDENT.len();
        member.extend([newline, &indent, &unit.repeat(depth), line.trim_start()]);
    }
    if multi_line {
        format!("{head}{member}{}", &text[end..])
    } else {
        format!("{head}{member}{newline}{outer}{}", &text[inside.end..])
    }
}

struct Member<'n, 't> {
    key: String,
    /// From the start of its name, if it has one, to the end of its value.
    span: Range<usize>,
    value: &'n Node<'t>,
}

fn members<'n, 't>(container: &'n Node<'t>) -> Vec<Member<'n, 't>> {
    match container {
        Node::Object(object) => (object.properties.iter())
            .map(|item| Member {
                key: item.name.as_str().into(),
                span: item.start()..item.end(),
                value: &item.value,
            })
            .collect(),
        Node::Array(array) => (array.elements.iter().enumerate())
            .map(|(index, value)| Member {
                key: index.to_string(),
                span: value.start()..value.end(),
                value,
            })
            .collect(),
        _ => Vec::new(),
    }
}

fn inside(container: &Node) -> Range<usize> {
    container.start() + 1..container.end() - 1
}

fn syntax_tree(text: &str, allow_comments: bool) -> Result<ParseResult<'_>, Fault> {
    let strict = ParseOptions {
        allow_comments,
        allow_loose_object_property_names: false,
        allow_trailing_commas: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    jsonc_parser::parse_to_ast(
        text,
        &CollectOptions { tokens: true, ..CollectOptions::default() },
        &strict,
    )
    .map_err(|error| Fault {
        offset: error.range().start,
        cause: format!("invalid JSON ({})", error.kind()),
    })
}

fn newline(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

fn indent_unit<'t>(text: &'t str, root: &Node) -> &'t str {
    let first = members(root).into_iter().find(|member| starts_line(text, member.span.start));
    first.map_or(DEFAULT_INDENT, |member| indent_at(text, member.span.start))
}

fn starts_line(text: &str, offset: usize) -> bool {
    text[..offset].trim_end_matches([' ', '\t']).ends_with('\n')
}

fn indent_at(text: &str, offset: usize) -> &str {
    let line = text[..offset].rsplit('\n').next().unwrap_or_default();
    &line[..line.len() - line.trim_start().len()]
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
