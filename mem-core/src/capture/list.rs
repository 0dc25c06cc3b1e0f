//! The list, lines or code block that a request such as "Remember these ports:" stands above.
//!
//! The person asked for them, so they count even where they look like code or output.

use super::trigger::is_clause;
use crate::language::words::requests::SEQUENCES;
use crate::language::{
    append, ends_in_colon, fence, is_blank, is_han, is_heading, is_stop, list_item, trim,
    word_count,
};

/// An item this short with no verb is a name or a value.
const MAX_VALUE_WORDS: usize = 4;

/// The statements at the start of `lines`, which are about `subject` if that is not empty, and how
/// many lines they take.
pub(super) fn list_statements(subject: &str, lines: &[&str]) -> (Vec<String>, usize) {
    let start = lines.iter().take_while(|line| is_blank(line)).count();
    let lines = &lines[start..];
    if let Some(end) = lines.first().and_then(|first| fence(first)) {
        let body =
            Vec::from_iter(lines[1..].iter().copied().take_while(|line| !line.contains(end)));
        return (vec![under(subject, body.join("\n").trim())], start + body.len() + 2);
    }
    let (mut statements, mut taken) = (Vec::new(), 0);
    loop {
        let rest = &lines[taken..];
        let (heading, skipped) = match subheading(rest) {
            Some((heading, skipped)) => (under(subject, heading), skipped),
            None if taken == 0 => (subject.to_owned(), 0),
            None => return (statements, start + taken),
        };
        let (items, count) = items(&rest[skipped..]);
        if count == 0 {
            return (statements, start + taken);
        }
        statements.extend(gather(&heading, items));
        taken += skipped + count;
    }
}

/// The statements of a list that is numbered within one line: "1) use tabs 2) run make".
pub(super) fn inline_list(text: &str) -> Option<Vec<String>> {
    let mark = text.strip_prefix('1')?.chars().next()?;
    let (mut rest, mut items) = (list_item(text)?, Vec::new());
    for number in 2.. {
        let marker = format!("{number}{mark}");
        let next = rest.match_indices(&marker).find_map(|(at, _)| {
            let is_apart = !rest[..at].ends_with(|c: char| c.is_ascii_alphanumeric());
            Some((at, list_item(&rest[at..]).filter(|item| is_apart && !item.is_empty())?))
        });
        let Some((at, next)) = next else { break };
        items.push(trim(&rest[..at]).to_owned());
        rest = next;
    }
    items.push(trim(rest).to_owned());
    (items.len() > 1).then(|| gather("", items))
}

/// The heading of a part of the list, and how many lines come before its first item.
fn subheading<'a>(lines: &[&'a str]) -> Option<(&'a str, usize)> {
    let mut written = lines.iter().enumerate().filter(|(_, line)| !is_blank(line));
    let ((_, line), (first, item)) = (written.next()?, written.next()?);
    let heads = (is_heading(line) || (ends_in_colon(line) && word_count(line) <= MAX_VALUE_WORDS))
        && list_item(line.trim()).is_none()
        && list_item(item.trim()).is_some();
    heads.then(|| (trim(line.trim_start_matches('#')), first))
}

/// The items of the list or paragraph that `lines` start with, and how many lines they take.
fn items(lines: &[&str]) -> (Vec<String>, usize) {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let Some(first) = lines.first() else { return (Vec::new(), 0) };
    let is_list = list_item(first.trim()).is_some();
    let (mut items, mut taken) = (Vec::<String>::new(), 0);
    for (at, raw) in lines.iter().enumerate().filter(|(_, line)| !is_blank(line)) {
        let (item, is_adjacent) = (list_item(raw.trim()), at == taken);
        match (items.last_mut(), item) {
            (Some(parent), _) if is_adjacent && indent(raw) > indent(first) => {
                if item.is_some() && !parent.ends_with(|c: char| is_stop(c) || c == ':') {
                    parent.push(';');
                }
                append(parent, item.unwrap_or(raw.trim()));
            }
            (_, Some(item)) if is_list || is_adjacent => items.push(item.to_owned()),
            (_, None) if !is_list && is_adjacent => items.push(raw.trim().to_owned()),
            _ => break,
        }
        taken = at + 1;
    }
    (items, taken)
}

/// One statement for each item, or one for them all if they are steps or bare values.
fn gather(subject: &str, items: Vec<String>) -> Vec<String> {
    let is_value = |item: &String| {
        word_count(item) <= MAX_VALUE_WORDS && !is_clause(&item.replace([':', '：'], " "))
    };
    let are_values = items.iter().all(is_value)
        && (!subject.is_empty() || items.iter().any(|item| word_count(item) < 2));
    if !are_values && !SEQUENCES.found_in(subject) {
        return items.iter().map(|item| under(subject, item)).collect();
    }
    let items = Vec::from_iter(items.iter().map(|item| trim(item)));
    vec![under(subject, &items.join(if subject.contains(is_han) { "；" } else { "; " }))]
}

fn under(subject: &str, text: &str) -> String {
    match subject {
        "" => text.to_owned(),
        _ if subject.ends_with(is_han) => format!("{subject}：{text}"),
        _ => format!("{subject}: {text}"),
    }
}
