//! Finds the string that code types into a password field, or passes to a login.

use super::phrase::is_caption;
use super::table::SecretKind;
use crate::language::words::secrets::{FILLS, LOGIN_CALLS};
use crate::redact::Span;
use crate::redact::shape::likeness::Likeness;
use crate::redact::value::{Secrecy, ValueText, first_bytes, last_bytes, prefix_while};

/// Room for the rest of a selector and the name of a method.
const REACH_BYTES: usize = 40;
const QUOTES: [char; 2] = ['"', '\''];

pub(super) fn argument(text: &str, label: &Span, kind: SecretKind) -> Option<Span> {
    let value = if kind == SecretKind::Password {
        filled(text, label)
            .filter(|it| Secrecy::of(it.text) > Secrecy::Reference && !is_caption(it.text))
    } else {
        after_user(text, label.end).filter(|it| {
            LOGIN_CALLS.has(&text[label.clone()])
                && (Likeness::of(it.text) > Some(Likeness::Faint)
                    || Secrecy::of(it.text) >= Secrecy::Strong)
        })
    };
    value.map(|it| it.span())
}

/// `field("Password").fill("X")` or `fill("#password", "X")`.
fn filled<'a>(text: &'a str, label: &Span) -> Option<ValueText<'a>> {
    let rest = prefix_while(first_bytes(&text[label.end..], REACH_BYTES), |c| !";\n".contains(c));
    let chained = rest.match_indices(QUOTES).find(|&(at, _)| ends_in_fill(&rest[..at]));
    if let Some((at, _)) = chained {
        // With a second argument, the first one selects another field.
        return string(text, label.end + at).filter(|it| next_string(text, it.end()).is_none());
    }
    let (call, _) = last_bytes(&text[..label.start], REACH_BYTES).rsplit_once('(')?;
    let mut closes = rest.match_indices(QUOTES).take(2).filter(|_| FILLS.is_suffix_of(call));
    closes.find_map(|(at, _)| next_string(text, label.end + at))
}

fn ends_in_fill(code: &str) -> bool {
    let method = code.strip_suffix('(').or_else(|| code.strip_suffix(" = "));
    method.and_then(|it| it.rsplit_once('.')).is_some_and(|(_, name)| FILLS.has_exactly(name))
}

/// `login("ann", "X")`.
fn after_user(text: &str, name_end: usize) -> Option<ValueText<'_>> {
    let user = text[name_end..].starts_with('(').then(|| string(text, name_end + 1))??;
    next_string(text, user.end())
}

/// The argument after the string whose closing quote is at `close`.
fn next_string(text: &str, close: usize) -> Option<ValueText<'_>> {
    let rest = text[close..].strip_prefix(QUOTES)?.strip_prefix(',')?.trim_start_matches(' ');
    string(text, text.len() - rest.len())
}

fn string(text: &str, at: usize) -> Option<ValueText<'_>> {
    text[at..].starts_with(QUOTES).then(|| ValueText::at(text, at))?.filter(|it| it.is_quoted)
}
