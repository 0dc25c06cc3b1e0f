//! Finds secrets by the label that announces them, in prose and in settings.

mod bystander;
mod call;
mod column;
mod cookie;
mod item;
mod judge;
mod link;
mod list;
mod login;
mod phrase;
mod table;

use std::collections::HashMap;
use std::sync::LazyLock;

use super::Span;
use super::needles::Needles;
use super::value::{
    Secrecy, ValueText, first_bytes, is_value_char, last_bytes, prefix_while, words_of,
};
use crate::language::words::secrets::{
    ATTRIBUTES, BACK_CONNECTORS, DIRECTIVES, KEY_QUALIFIERS, OWN_SUFFIXES, QUALIFIERS,
};
use link::{Link, candidates};
use table::{LABELS, SecretKind};

/// How much text after a label is read: enough for a recovery phrase of 24 words.
const WINDOW_BYTES: usize = 320;
/// How much text before a label is read.
const LOOK_BACK_BYTES: usize = 64;
/// A label shorter than this also occurs inside other words, as "pin" does in "spin".
const MIN_DISTINCT: usize = 5;
/// The longest ending of a name after its label.
const MAX_SUFFIX_BYTES: usize = 32;
const MAX_QUALIFIER_BYTES: usize = 16;

/// What the name that holds a label is the name of.
#[derive(PartialEq)]
enum NameKind {
    /// `password`, `DB_PASSWORD_PROD`.
    Secret,
    /// `DB_PASSWORD_REPLICA` or `PASSWORD_ITERATIONS`: the value must tell.
    Unclear,
}

/// A label that stands for secrets, which may be in the lines below it.
struct Mention {
    place: Span,
    kind: SecretKind,
    is_plural: bool,
}

static NAMES: LazyLock<Needles<SecretKind>> = LazyLock::new(|| {
    Needles::new(LABELS.iter().flat_map(|&(labels, kind)| labels.iter().map(move |it| (it, kind))))
});

pub(super) fn find(text: &str) -> Vec<Span> {
    let (mut spans, mut mentions) = (Vec::new(), Vec::new());
    // How far the secrets of each label reach, so that one inside a secret is not read again.
    let mut done = HashMap::new();
    for (at, name, kind) in NAMES.find(&text.to_ascii_lowercase()) {
        // A sign in the table is a condition, and is read again as the value's link.
        let place = at..at + name.trim_end_matches('=').len();
        mentions.extend(Mention::at(text, place.clone(), kind));
        if done.get(&(name, kind)).is_none_or(|&end| at >= end) {
            let found = announced(text, place, kind);
            done.extend(found.last().map(|span| ((name, kind), span.end)));
            spans.extend(found);
        }
    }
    if !mentions.is_empty() {
        spans.extend(list::find(text, &mentions));
        spans.extend(column::find(text, &mentions));
    }
    spans
}

impl Mention {
    fn at(text: &str, mut place: Span, kind: SecretKind) -> Option<Self> {
        place.end += usize::from(text[place.end..].starts_with(['s', 'S']));
        let is_plural =
            text[place.clone()].ends_with(['s', 'S']) && !text[place.clone()].ends_with("ss");
        let (name, end) = name_around(text, &place)?;
        let before = last_bytes(&text[..place.start], LOOK_BACK_BYTES);
        let place = place.start..end;
        (name == NameKind::Secret && !is_in_path(text, &place, kind) && !is_qualified(before, kind))
            .then_some(Self { place, kind, is_plural })
    }
}

/// Where each line is, without its break, and the `mentions` in it.
fn lines<'a>(
    text: &'a str,
    mut mentions: &'a [Mention],
) -> impl Iterator<Item = (Span, &'a [Mention])> {
    let mut at = 0;
    text.split('\n').map(move |line| {
        let (start, here);
        (start, at) = (at, at + line.len() + 1);
        (here, mentions) = mentions.split_at(mentions.partition_point(|it| it.place.start < at));
        (start..start + line.trim_end_matches('\r').len(), here)
    })
}

/// The secrets that the label at this place announces.
fn announced(text: &str, label: Span, kind: SecretKind) -> Vec<Span> {
    let window = first_bytes(text, label.end + WINDOW_BYTES);
    let before = last_bytes(&text[..label.start], LOOK_BACK_BYTES);
    if let Some(argument) = call::argument(window, &label, kind) {
        return vec![argument];
    }
    let Some((name, end)) = name_around(window, &label) else { return Vec::new() };
    if is_in_path(text, &(label.start..end), kind) || is_qualified(before, kind) {
        return Vec::new();
    }
    let name_start = before.trim_end_matches(is_name_char).len();
    let is_option = before[name_start..].starts_with('-') || DIRECTIVES.has(&text[label.clone()]);
    let is_setter = before.ends_with("set") && window[end..].starts_with("(\"");
    let end = end + usize::from(is_setter);
    let unsigned = if is_option || is_setter { Link::Assigned } else { Link::Adjacent };

    let mut values = match kind {
        SecretKind::User => {
            ValueText::at(window, label.start).map(|user| (unsigned, user)).into_iter().collect()
        }
        _ => candidates(window, end, unsigned),
    };
    if name == NameKind::Unclear {
        values.truncate(1);
        values.retain(|(_, value)| Secrecy::of(value.text) >= Secrecy::Mixed);
        values.iter_mut().for_each(|(link, _)| *link = Link::Adjacent);
    }
    let mut spans = judge::secrets(kind, window, &values);
    // A secret that reaches the end of the window may go on beyond it.
    let is_cut = |span: &&mut Span| {
        window.len() < text.len() && window[span.end..].chars().all(|c| c.is_ascii_punctuation())
    };
    if let Some(cut) = spans.last_mut().filter(is_cut) {
        cut.end = ValueText::at(text, cut.start).map_or(cut.end, |whole| whole.end().max(cut.end));
    }
    if spans.is_empty() && matches!(kind, SecretKind::Password | SecretKind::Key) {
        let offset = label.start - before.len();
        spans.extend(preceding(before, kind).map(|span| offset + span.start..offset + span.end));
    }
    spans
}

/// The name that holds the label and where it ends, unless it plainly names something else, as
/// `PASSWORD_FILE`, `tokens`, `spin`, `${PASSWORD}` and `user:password@host` do.
fn name_around(text: &str, label: &Span) -> Option<(NameKind, usize)> {
    let (before, word, after) = (&text[..label.start], &text[label.clone()], &text[label.end..]);
    if !word.is_ascii() {
        return Some((NameKind::Secret, label.end));
    }
    let is_short = word.len() < MIN_DISTINCT;
    if is_one_word(word, after) || (is_short && is_one_word(before, word)) {
        return None;
    }
    let near = first_bytes(after, MAX_SUFFIX_BYTES);
    // Dots part the name of a setting, as in `password.encoder=`, but also end sentences.
    let dotted = prefix_while(near, |c| is_name_char(c) || c == '.');
    let suffix = if near[dotted.len()..].starts_with('=') {
        dotted
    } else {
        prefix_while(near, is_name_char)
    };
    let rest = &after[suffix.len()..];
    let parts = || suffix.split(['-', '_', '.']).filter(|part| !part.is_empty());
    if rest.starts_with(['@', '}'])
        || rest.starts_with("::")
        || parts().any(|part| ATTRIBUTES.has(part))
    {
        return None;
    }
    let is_setting = rest.trim_start_matches(['"', '\'', ' ']).starts_with(['=', ':']);
    let is_own = parts().all(|part| OWN_SUFFIXES.has(part));
    let closing_quote = usize::from(rest.starts_with(['"', '\'', '`']));
    let name = if is_own { NameKind::Secret } else { NameKind::Unclear };
    (is_own || is_setting).then_some((name, label.end + suffix.len() + closing_quote))
}

/// `/reset-password/…`, `/etc/passwd` or `REPO_ROOT / …`, but not `admin/password`.
fn is_in_path(text: &str, name: &Span, kind: SecretKind) -> bool {
    let before = &text[..name.start];
    match kind {
        SecretKind::User => {
            before.ends_with(|c: char| c.is_ascii_alphanumeric() || "/_".contains(c))
        }
        _ => {
            before.ends_with("/etc/")
                || (text[name.clone()].is_ascii() && text[name.end..].starts_with('/'))
        }
    }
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

fn is_qualified(before: &str, kind: SecretKind) -> bool {
    let qualifier = || {
        words_of(last_bytes(before.trim_end_matches([' ', '-', '_', '的']), MAX_QUALIFIER_BYTES))
    };
    match kind {
        SecretKind::Ambiguous => {
            [QUALIFIERS, KEY_QUALIFIERS].iter().any(|it| it.closes(&qualifier()))
        }
        SecretKind::Key => QUALIFIERS.closes(&qualifier()),
        // A line of a test report.
        SecretKind::Abbreviation => before.ends_with("--- "),
        _ => false,
    }
}

/// The value in "X is the staging password" or "用 X 作为密码", given the text before the label.
fn preceding(before: &str, kind: SecretKind) -> Option<Span> {
    BACK_CONNECTORS.iter().find_map(|connector| {
        let (left, between) = before.rsplit_once(connector)?;
        let is_close = between.split_whitespace().count() <= 3
            && between.chars().all(|c| c.is_alphanumeric() || c == ' ');
        let left = left.trim_end_matches([' ', '"', '\'', '`', '”']);
        let word = &left[left.trim_end_matches(is_value_char).len()..];
        let value = word.trim_start_matches(['"', '\'', '`']);
        let is_secret = is_close && judge::fits(kind, Link::Adjacent, value);
        is_secret.then_some(left.len() - value.len()..left.len())
    })
}
