//! Finds secrets by the label that announces them, in prose and in settings.

mod judge;
mod table;

use super::Span;
use super::link::{Link, candidates};
use super::value::{Look, head, is_value_char, run, tail};
use super::vocabulary::{ATTRIBUTES, QUALIFIERS, lists};
use table::{Class, LABELS};

/// How much text after a label is read: enough for a recovery phrase of 24 words.
const WINDOW_BYTES: usize = 320;
/// How much text before a label is read.
const LOOK_BACK_BYTES: usize = 64;
/// A label shorter than this also occurs inside other words, as "pin" does in "spin".
const MIN_DISTINCT: usize = 5;
/// What stands between a value and a label that follows it: "use X as the password".
const BACK_CONNECTORS: [&str; 8] =
    [" is the", " is my", " is our", " as the", " as", "作为", "当", "是"];

pub(super) fn find(text: &str) -> Vec<Span> {
    let lower = text.to_ascii_lowercase();
    let mut spans = Vec::new();
    for label in LABELS {
        for name in label.names.split('|') {
            let mut done = 0;
            for (at, _) in lower.match_indices(name) {
                // A sign in the table is a condition, and is read again as the link to the value.
                let place = at..at + name.trim_end_matches(['=', ':']).len();
                if at >= done {
                    let found = announced(text, place, label.class);
                    done = found.last().map_or(done, |span| span.end);
                    spans.extend(found);
                }
            }
        }
    }
    spans
}

/// The secrets that the label at this place announces.
fn announced(text: &str, label: Span, class: Class) -> Vec<Span> {
    let window = head(text, label.end + WINDOW_BYTES);
    let before = tail(&text[..label.start], LOOK_BACK_BYTES);
    let Some(end) = name_end(window, &label) else { return Vec::new() };
    if is_qualified(before) {
        return Vec::new();
    }
    let name_start =
        before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "-_".contains(c));
    let is_option = before[name_start.len()..].starts_with('-')
        || lists("requirepass masterauth", &text[label.clone()]);

    let mut spans = judge::secrets(class, window, &candidates(window, end, is_option));
    if let Some(last) = spans.last_mut().filter(|span| span.end == window.len()) {
        last.end += run(&text[last.end..], is_value_char).len();
    }
    if spans.is_empty() && matches!(class, Class::Password | Class::Key) {
        let offset = label.start - before.len();
        spans.extend(preceding(before).map(|span| offset + span.start..offset + span.end));
    }
    spans
}

/// Where the name that holds the label ends, unless the name is about something else.
/// `DB_PASSWORD_PROD` holds a password; `PASSWORD_FILE`, `tokens` and `spin` hold nothing.
fn name_end(text: &str, label: &Span) -> Option<usize> {
    let (before, name, after) = (&text[..label.start], &text[label.clone()], &text[label.end..]);
    if !name.is_ascii() {
        return Some(label.end);
    }
    let continues = |left: &str, right: &str| {
        let is_hump = left.ends_with(char::is_lowercase) && right.starts_with(char::is_uppercase);
        let is_letter = |c: char| c.is_ascii_alphabetic();
        left.ends_with(is_letter) && right.starts_with(is_letter) && !is_hump
    };
    let is_short = name.len() < MIN_DISTINCT;
    if continues(name, after) || (is_short && continues(before, name)) {
        return None;
    }
    let suffix = run(after, |c| c.is_ascii_alphanumeric() || "-_".contains(c));
    let is_setting =
        after[suffix.len()..].trim_start_matches(['"', '\'', ' ']).starts_with(['=', ':']);
    let is_attribute = suffix.split(['-', '_']).any(|part| lists(ATTRIBUTES, part));
    let is_own = suffix
        .split(['-', '_'])
        .all(|part| part.chars().all(|c| c.is_ascii_digit()) || lists(OWN_SUFFIXES, part));
    if suffix.starts_with(|c: char| c.is_ascii_digit()) && !is_setting {
        return None;
    }
    (is_own && !is_attribute).then_some(label.end + suffix.len())
}

/// Endings that leave a setting's name about the secret itself.
const OWN_SUFFIXES: &str = "prod production staging stage dev test qa uat local live old new \
    value base admin root db primary secondary no number code";

fn is_qualified(before: &str) -> bool {
    let before = before.trim_end_matches([' ', '-', '_', '的']).to_ascii_lowercase();
    QUALIFIERS.split(' ').any(|word| {
        before
            .strip_suffix(word)
            .is_some_and(|rest| !rest.ends_with(|c: char| c.is_ascii_alphabetic()))
    })
}

/// The value in "X is the staging password" or "用 X 作为密码", given the text before the label.
fn preceding(before: &str) -> Option<Span> {
    BACK_CONNECTORS.iter().find_map(|connector| {
        let (left, between) = before.rsplit_once(connector)?;
        let is_close = between.split_whitespace().count() <= 2
            && between.chars().all(|c| c.is_alphanumeric() || c == ' ');
        let left = left.trim_end_matches([' ', '"', '\'', '`', '”']);
        let value =
            left[left.trim_end_matches(is_value_char).len()..].trim_start_matches(['"', '\'', '`']);
        let is_secret = judge::fits(Class::Password, Link::Adjacent, Look::of(value), value);
        (is_close && is_secret).then_some(left.len() - value.len()..left.len())
    })
}
