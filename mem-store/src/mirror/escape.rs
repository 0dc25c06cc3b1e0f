//! A memory's words inside a list item, and back. Whatever they hold stays text.
//!
//! A line break is `<br>`, so that an editor may wrap lines freely. Escapes are character
//! references and not backslashes, so that paths and patterns can be typed as they are.

use std::fmt::Write;

pub(super) const BREAK: &str = "<br>";
/// Stands between a text and its reason. Each label has the form that people type in Chinese too.
pub(super) const WHY: [&str; 2] = ["**Why:**", "**原因：**"];
pub(super) const WHEN: [&str; 2] = ["**When:**", "**适用于：**"];
pub(super) const FORBIDS: [&str; 2] = ["**Forbids:**", "**禁止：**"];
pub(super) const UNTIL: [&str; 2] = ["**Until:**", "**有效至：**"];
const OURS: [[&str; 2]; 5] = [["<!--", BREAK], WHY, WHEN, FORBIDS, UNTIL];
/// What opens a heading, a quotation or a link's definition at the start of a line.
const OPENERS: [char; 3] = ['#', '>', '['];
pub(super) const FENCES: [&str; 2] = ["```", "~~~"];

/// A text and its reason as they stand in an item, after the bullet.
pub(super) fn encode(text: &str, reason: Option<&str>) -> String {
    let has_spans = std::iter::once(text).chain(reason).all(has_plain_spans);
    let lines = |text: &str| {
        let lines: Vec<_> = text.split('\n').map(|line| encode_line(line, has_spans)).collect();
        lines.join(&format!("{BREAK}\n  "))
    };
    match reason {
        Some(reason) => format!("{} {} {}", lines(text), WHY[0], lines(reason)),
        None => lines(text),
    }
}

/// The text and the reason in an item whose lines have been joined.
pub(super) fn decode(item: &str) -> (String, Option<String>) {
    let lines = |item: &str| {
        let lines: Vec<_> = item.split(BREAK).map(|line| unescape(line.trim())).collect();
        lines.join("\n").trim().to_owned()
    };
    let (text, reason) = WHY.iter().find_map(|label| item.split_once(label)).unwrap_or((item, ""));
    (lines(text), Some(lines(reason)).filter(|reason| !reason.is_empty()))
}

/// `text` in quotation marks on one line, unable to open or close a comment.
pub(super) fn in_comment(text: &str) -> String {
    format!("\"{}\"", encode_line(&mem_core::one_line(text), false).replace("->", "-&#62;"))
}

/// Whether each backtick surely opens or closes a code span, in which tags need no escape.
pub(super) fn has_plain_spans(text: &str) -> bool {
    let is_paired = |line: &str| line.matches('`').count().is_multiple_of(2);
    !["``", "\\`", "]("].iter().any(|odd| text.contains(odd)) && text.lines().all(is_paired)
}

fn encode_line(line: &str, has_spans: bool) -> String {
    let (mut encoded, mut in_span) = (String::new(), false);
    for (at, c) in line.char_indices() {
        if c.is_alphanumeric() {
            encoded.push(c);
            continue;
        }
        let (rest, after) = (&line[at..], &line[at + c.len_utf8()..]);
        in_span ^= has_spans && c == '`';
        let is_ours = OURS.as_flattened().iter().any(|ours| rest.starts_with(ours));
        let is_tag =
            c == '<' && after.starts_with(|c: char| c.is_alphabetic() || "/!?".contains(c));
        // A linter takes `f(x)[0]` for a link that was written backwards, and turns it round.
        let is_link = rest.starts_with("![") || (c == '[' && line[..at].ends_with(')'));
        let is_markup = !in_span && (is_tag || is_link);
        let is_underline = at == 0 && "=-".contains(c) && line.chars().all(|other| other == c);
        let opens = OPENERS.contains(&c)
            || is_underline
            || FENCES.iter().any(|fence| rest.starts_with(fence));
        let is_margin = c.is_whitespace() && (at == 0 || after.is_empty());
        match c {
            '&' if reference(rest).is_some() || (!in_span && is_entity(after)) => {
                encoded += "&amp;"
            }
            '<' if is_ours || is_markup => encoded += "&lt;",
            _ if is_ours || is_markup || is_margin || (at == 0 && opens) => {
                let _ = write!(encoded, "&#{};", u32::from(c));
            }
            _ => encoded.push(c),
        }
    }
    encoded
}

/// Whether `text`, after an `&`, may be the name of a character, which a formatter would put there.
fn is_entity(text: &str) -> bool {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#');
    rest.len() < text.len() && rest.starts_with(';')
}

fn unescape(mut rest: &str) -> String {
    let mut text = String::new();
    while let Some(first) = rest.chars().next() {
        let (c, length) = reference(rest).unwrap_or((first, first.len_utf8()));
        text.push(c);
        rest = &rest[length..];
    }
    text
}

/// The character for which the start of `text` stands, and the length of that reference.
pub(super) fn reference(text: &str) -> Option<(char, usize)> {
    const LONGEST: usize = "#1114111;".len();
    let rest = text.strip_prefix('&')?;
    let name = &rest[..rest.bytes().take(LONGEST).position(|byte| byte == b';')?];
    let c = match name {
        "lt" => '<',
        "amp" => '&',
        _ => char::from_u32(name.strip_prefix('#')?.parse().ok()?)?,
    };
    Some((c, name.len() + "&;".len()))
}
