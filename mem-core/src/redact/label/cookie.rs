//! Finds the values of cookies and sessions.

use super::item::is_key;
use super::link::Link;
use super::table::SecretKind;
use crate::language::words::secrets::COOKIE_ATTRIBUTES;
use crate::redact::noise::{is_hex, is_uuid};
use crate::redact::value::{Secrecy, ValueText, is_value_char, prefix_while};
use crate::redact::{MARKER, Span};

/// The fewest characters of a session that has no cookie's name before it.
const MIN_SESSION: usize = 20;
/// A SHA-1 and anything shorter in hexadecimal is a commit, once the sentence has moved on.
const COMMIT_LEN: usize = 40;

pub(super) fn secrets(text: &str, candidates: &[(Link, ValueText)]) -> Vec<Span> {
    let is_session = |link, value: &str| {
        let is_commit = link == Link::Aside && is_hex(value) && value.len() <= COMMIT_LEN;
        value.len() >= MIN_SESSION
            && !is_commit
            && !is_uuid(value)
            && Secrecy::of(value) >= Secrecy::Mixed
            && is_key(value, SecretKind::Cookie)
    };
    for (index, &(link, value)) in candidates.iter().enumerate() {
        match value.text.trim_end_matches('=').split_once('=') {
            Some((_, rest)) if index == 0 || is_session(Link::Near, rest) => {
                return pairs(text, value.start);
            }
            None if is_session(link, value.text) => return vec![value.span()],
            _ if value.text.contains(MARKER) || link == Link::Assigned => break,
            _ => {}
        }
    }
    Vec::new()
}

/// The values in `name=value; name=value`.
fn pairs(text: &str, mut at: usize) -> Vec<Span> {
    let mut spans = Vec::new();
    loop {
        let pair = prefix_while(&text[at..], |c| is_value_char(c) && !";\"'`,".contains(c));
        let Some((name, value)) = pair.trim_end_matches('.').split_once('=') else { return spans };
        let start = at + name.len() + 1;
        if !COOKIE_ATTRIBUTES.has(name) && value.len() >= 6 && Secrecy::of(value) >= Secrecy::Number
        {
            spans.push(start..start + value.len());
        }
        at += pair.len();
        at += prefix_while(&text[at..], |c| c == ';' || c == ' ').len();
    }
}
