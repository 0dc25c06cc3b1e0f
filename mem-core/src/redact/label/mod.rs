//! Finds secrets by the label that announces them, in prose and in settings.

mod judge;
mod link;
mod phrase;
mod table;

use super::Span;
use super::value::{Look, Value, head, is_value_char, run, tail};
use super::vocabulary::{ATTRIBUTES, KEY_QUALIFIERS, QUALIFIERS, ends_with_word, lists};
use link::{Link, candidates};
use table::{Class, LABELS};

/// How much text after a label is read: enough for a recovery phrase of 24 words.
const WINDOW_BYTES: usize = 320;
/// How much text before a label is read.
const LOOK_BACK_BYTES: usize = 64;
/// A label shorter than this also occurs inside other words, as "pin" does in "spin".
const MIN_DISTINCT: usize = 5;
/// The longest ending of a name after its label.
const MAX_SUFFIX_BYTES: usize = 32;
/// Endings that leave a setting's name about the secret itself.
const OWN_SUFFIXES: &str = "prod production staging stage dev test qa uat local live old new \
    value base admin root db primary secondary no number code";
/// Settings that take their value after a space, as options do.
const DIRECTIVES: &str = "requirepass masterauth";
/// What stands between a value and a label that follows it: "use X as the password".
const BACK_CONNECTORS: [&str; 7] = [" is the ", " is my ", " is our ", " as ", "作为", "当", "是"];

/// What the name that holds a label is the name of.
#[derive(PartialEq)]
enum Name {
    /// `password`, `DB_PASSWORD_PROD`.
    Secret,
    /// `DB_PASSWORD_REPLICA` or `PASSWORD_ITERATIONS`: the value must tell.
    Unclear,
}

pub(super) fn find(text: &str) -> Vec<Span> {
    let lower = text.to_ascii_lowercase();
    let mut spans = Vec::new();
    for label in LABELS {
        for name in label.names.split('|').filter(|name| lower.contains(name)) {
            let mut done = 0;
            for (at, _) in lower.match_indices(name) {
                if at >= done {
                    // A sign in the table is a condition, and is read again as the value's link.
                    let place = at..at + name.trim_end_matches('=').len();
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
    let Some((name, end)) = name_around(window, &label) else { return Vec::new() };
    if is_qualified(before, class) {
        return Vec::new();
    }
    let name_start = before.trim_end_matches(is_name_char).len();
    let is_option =
        before[name_start..].starts_with('-') || lists(DIRECTIVES, &text[label.clone()]);
    let unsigned = if is_option { Link::Assigned } else { Link::Adjacent };

    let mut values = match class {
        Class::User => {
            Value::at(window, label.start).map(|user| (unsigned, user)).into_iter().collect()
        }
        _ => candidates(window, end, unsigned),
    };
    if name == Name::Unclear {
        values.truncate(1);
        values.retain(|(_, value)| Look::of(value.text) >= Look::Mixed);
        values.iter_mut().for_each(|(link, _)| *link = Link::Adjacent);
    }
    let mut spans = judge::secrets(class, window, &values);
    // A secret that reaches the end of the window may go on beyond it.
    let is_cut = |span: &&mut Span| {
        window.len() < text.len() && window[span.end..].chars().all(|c| c.is_ascii_punctuation())
    };
    if let Some(cut) = spans.last_mut().filter(is_cut) {
        cut.end = Value::at(text, cut.start).map_or(cut.end, |whole| whole.end().max(cut.end));
    }
    if spans.is_empty() && matches!(class, Class::Password | Class::Key) {
        let offset = label.start - before.len();
        spans.extend(preceding(before, class).map(|span| offset + span.start..offset + span.end));
    }
    spans
}

/// The name that holds the label and where it ends, unless it plainly names something else, as
/// `PASSWORD_FILE`, `tokens`, `spin`, `${PASSWORD}` and `user:password@host` do.
fn name_around(text: &str, label: &Span) -> Option<(Name, usize)> {
    let (before, word, after) = (&text[..label.start], &text[label.clone()], &text[label.end..]);
    if !word.is_ascii() {
        return Some((Name::Secret, label.end));
    }
    let is_short = word.len() < MIN_DISTINCT;
    if is_one_word(word, after) || (is_short && is_one_word(before, word)) {
        return None;
    }
    let suffix = run(head(after, MAX_SUFFIX_BYTES), is_name_char);
    let rest = &after[suffix.len()..];
    let parts = || suffix.split(['-', '_']).filter(|part| !part.is_empty());
    if rest.starts_with(['@', '}'])
        || rest.starts_with("::")
        || parts().any(|part| lists(ATTRIBUTES, part))
    {
        return None;
    }
    let is_setting = rest.trim_start_matches(['"', '\'', ' ']).starts_with(['=', ':']);
    let is_own = parts().all(|part| lists(OWN_SUFFIXES, part));
    let closing_quote = usize::from(rest.starts_with(['"', '\'', '`']));
    let name = if is_own { Name::Secret } else { Name::Unclear };
    (is_own || is_setting).then_some((name, label.end + suffix.len() + closing_quote))
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_'
}

/// Whether letters run on from left to right with no camel-case hump between.
fn is_one_word(left: &str, right: &str) -> bool {
    let is_letter = |c: char| c.is_ascii_alphabetic();
    let is_hump = left.ends_with(char::is_lowercase) && right.starts_with(char::is_uppercase);
    left.ends_with(is_letter) && right.starts_with(is_letter) && !is_hump
}

fn is_qualified(before: &str, class: Class) -> bool {
    let before = before.trim_end_matches([' ', '-', '_', '的']);
    match class {
        Class::Ambiguous => {
            ends_with_word(before, QUALIFIERS) || ends_with_word(before, KEY_QUALIFIERS)
        }
        Class::Key => ends_with_word(before, QUALIFIERS),
        _ => false,
    }
}

/// The value in "X is the staging password" or "用 X 作为密码", given the text before the label.
fn preceding(before: &str, class: Class) -> Option<Span> {
    BACK_CONNECTORS.iter().find_map(|connector| {
        let (left, between) = before.rsplit_once(connector)?;
        let is_close = between.split_whitespace().count() <= 3
            && between.chars().all(|c| c.is_alphanumeric() || c == ' ');
        let left = left.trim_end_matches([' ', '"', '\'', '`', '”']);
        let word = &left[left.trim_end_matches(is_value_char).len()..];
        let value = word.trim_start_matches(['"', '\'', '`']);
        let is_secret = is_close && judge::fits(class, Link::Adjacent, value);
        is_secret.then_some(left.len() - value.len()..left.len())
    })
}
