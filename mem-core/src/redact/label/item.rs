//! Decides which words in an item of a list are the secrets that its lead announced.

use super::phrase::{MIN_PASSPHRASE, passphrase};
use super::table::SecretKind;
use crate::language::words::secrets::{
    ATTRIBUTES, CHINESE_ATTRIBUTES, DESCRIPTIVE_ENDINGS, PUBLIC_DATA,
};
use crate::language::words::shapes::{ACCOUNTS, NAMED_THINGS, RECORDS};
use crate::redact::Span;
use crate::redact::noise::{has_both_cases, has_digit, has_letter, is_hex, is_noise, is_uuid};
use crate::redact::number::{is_amount, is_date};
use crate::redact::reference::is_placeholder;
use crate::redact::shape::likeness::{Likeness, is_joined_phrase};
use crate::redact::shape::password;
use crate::redact::shape::surroundings::Surroundings;
use crate::redact::value::{Secrecy, ValueText, is_random, prefix_while, words_of};

/// The fewest characters of a PIN, of a password or code with no other sign of being one, and of a key.
pub(super) const MIN_PIN: usize = 4;
const MIN_PLAIN: usize = 6;
const MIN_KEY: usize = 12;

/// Under a lead that `is_firm`, a value needs no shape of its own.
pub(super) fn secrets(text: &str, item: Span, kind: SecretKind, is_firm: bool) -> Vec<Span> {
    let line = &text[item.clone()];
    let found = password::words(line).filter(|word| {
        let (value, around) = (&line[word.clone()], Surroundings::of(line, word));
        value.len() >= MIN_PIN && fits(value, around, kind, is_firm) && !is_other(around, is_firm)
    });
    let found = found.chain(is_firm.then(|| last_value(line, kind)).flatten());
    found.map(|word| item.start + word.start..item.start + word.end).collect()
}

/// The value that ends an item, if it would pass for a secret beside one.
pub(super) fn sibling(text: &str, item: &Span, kind: SecretKind) -> Option<Span> {
    let line = &text[item.clone()];
    let word = password::words(line).filter(|word| !word.is_empty()).last()?;
    let (value, around) = (&line[word.clone()], Surroundings::of(line, &word));
    let is_alone = !around.before.contains(char::is_alphabetic);
    let is_like = match kind {
        SecretKind::Recovery => is_alone && value.len() > MIN_PLAIN && !is_date(value),
        SecretKind::Password => {
            (has_letter(value) && value.len() > MIN_PLAIN && Secrecy::of(value) >= Secrecy::Mixed)
                || is_joined_phrase(value, MIN_PASSPHRASE)
        }
        SecretKind::Login => {
            around.before.trim_end().ends_with([':', '：'])
                && Likeness::of(value) > Some(Likeness::Faint)
        }
        _ => false,
    };
    (is_like && !around.after.contains(char::is_alphanumeric) && !is_other(around, true))
        .then_some(item.start + word.start..item.start + word.end)
}

/// The value in `name: value`, if it has brackets, slashes or spaces that part it into several words.
fn last_value(line: &str, kind: SecretKind) -> Option<Span> {
    let (name, rest) = line.split_once('：').or_else(|| line.split_once(": "))?;
    let value = ValueText::at(line, line.len() - rest.trim_start().len())?;
    let span = match kind {
        SecretKind::Password
            if is_mixed(value.text) && Secrecy::of(value.text) >= Secrecy::Mixed =>
        {
            value.span()
        }
        SecretKind::Password => passphrase(line, value, MIN_PASSPHRASE + 1)?,
        SecretKind::Key if Secrecy::of(value.text) == Secrecy::Random => value.span(),
        _ => return None,
    };
    let around = Surroundings::of(line, &span);
    let is_last = !around.after.contains(char::is_alphanumeric);
    (is_last && !names_attribute(name) && !is_other(around, true)).then_some(span)
}

fn fits(value: &str, around: Surroundings, kind: SecretKind, is_firm: bool) -> bool {
    let is_stated = || is_firm && is_whole_value(value, around);
    match kind {
        SecretKind::Recovery => {
            is_recovery_code(value, around) && !RECORDS.closes(around.before.trim_end())
        }
        SecretKind::Code(_) => Secrecy::of(value) == Secrecy::Number && is_stated(),
        // The first word is the user.
        SecretKind::Login if !is_paired(around) => {
            around.before.contains(char::is_alphabetic)
                && (Likeness::of(value) >= Some(Likeness::Possible)
                    || (is_mixed(value) && is_stated()))
        }
        SecretKind::Password | SecretKind::Login => {
            Likeness::of(value) >= Some(if is_firm { Likeness::Joined } else { Likeness::Possible })
                || (is_key(value, kind) && !is_hex(value))
                || is_stated()
        }
        _ => is_key(value, kind) && (is_firm || !is_uuid(value)),
    }
}

/// Whether the item makes the value a user, a host, a file or the like.
fn is_other(around: Surroundings, is_firm: bool) -> bool {
    let is_called = if is_firm {
        // Under "Passwords:", a name such as "deploy user" says whose password it is.
        let subject = around.subject();
        let name = subject.trim_start_matches(|c: char| !c.is_alphabetic());
        ACCOUNTS.has(name) || NAMED_THINGS.closes(name) || PUBLIC_DATA.closes(name)
    } else {
        password::is_called(around)
    };
    is_called || password::is_name(around) || (around.embed() && !is_paired(around))
}

fn is_mixed(value: &str) -> bool {
    has_both_cases(value) && has_digit(value)
}

/// `user / X`.
fn is_paired(around: Surroundings) -> bool {
    let before = around.before.trim_end_matches([' ', '`']);
    let is_spaced = before.len() < around.before.len();
    before
        .strip_suffix(['/', '／'])
        .is_some_and(|user| is_spaced || !(user.contains('/') || user.ends_with([' ', '.'])))
}

/// Whether `value` could be the key that a label of this kind announces.
pub(super) fn is_key(value: &str, kind: SecretKind) -> bool {
    let is_generated = |part: &str| {
        part.len() >= MIN_KEY
            && (is_noise(part) || (is_hex(part) && has_letter(part) && has_digit(part)))
    };
    // A list of secrets often gives only their names.
    let least = if is_noise(value) { Likeness::Likely } else { Likeness::Chosen };
    value.split(['-', '_', '.']).any(is_generated)
        || (has_both_cases(value) && value.len() >= 2 * MIN_KEY && is_noise(value))
        || (kind == SecretKind::Key && (is_uuid(value) || Likeness::of(value) >= Some(least)))
}

/// Whether letters alone could be a password, and are no remark such as "Required" or "encrypted".
pub(super) fn is_plain_password(word: &str) -> bool {
    let is_several_words =
        has_both_cases(word) && words_of(word).split(' ').count() >= MIN_PASSPHRASE;
    word.len() >= MIN_PLAIN
        && !has_digit(word)
        && (!word.starts_with(char::is_uppercase) || word.ends_with('!') || is_several_words)
        && !DESCRIPTIVE_ENDINGS.is_suffix_of(word)
}

/// Whether the item is `name: value` or just the value, and the name is no attribute such as "length".
fn is_whole_value(value: &str, around: Surroundings) -> bool {
    let before = around.before.trim_end_matches([' ', '\t', '`', '"', '\'', '*']);
    let after = around.after.trim_start_matches([' ', '`', '"', '\'', '*', ',', '|']);
    let is_named = before.ends_with([':', '：', '=', '/', '→', '>', '—', '–', '|'])
        || (before.ends_with(" -") && has_letter(before));
    let is_value = match Secrecy::of(value) {
        Secrecy::Reference => false,
        Secrecy::Name | Secrecy::Word => is_named && is_plain_password(value),
        _ => {
            (has_letter(value) || !is_date(value))
                && (is_named || before.split_whitespace().count() <= 3)
        }
    };
    is_value
        && (after.is_empty() || after.starts_with(['(', '（', '#', '，', '；']))
        && !names_attribute(before)
}

/// Whether `name` speaks of something about a secret, such as its length.
pub(super) fn names_attribute(name: &str) -> bool {
    words_of(name).split(|c: char| !c.is_alphanumeric()).any(|word| ATTRIBUTES.has(word))
        || CHINESE_ATTRIBUTES.found_in(name)
}

/// `8f3k2-x91mq`, `48210937`, or half of `4821 0937`.
fn is_recovery_code(value: &str, around: Surroundings) -> bool {
    let is_other = |c: char| !c.is_ascii_alphanumeric();
    let previous = around.before.strip_suffix(' ').and_then(|rest| rest.rsplit(is_other).next());
    let next = around.after.strip_prefix(' ').and_then(|rest| rest.split(is_other).next());
    let is_half = |half: &str| half.len() == value.len() && has_digit(half) && has_digit(value);
    let group = prefix_while(value, |c| c != '-');
    let is_code = if group == value {
        value.len() >= MIN_PLAIN && (is_hex(value) || is_noise(value) || is_random(value))
    } else {
        let is_words = !has_digit(value) && value.contains(char::is_lowercase) && !is_noise(value);
        group.len() >= MIN_PIN && value.split('-').all(|it| it.len() == group.len()) && !is_words
    };
    (is_code || previous.into_iter().chain(next).any(is_half))
        && !value.contains(|c| is_other(c) && c != '-')
        && !is_date(value)
        && !is_placeholder(value)
        && !is_amount(around.after)
}
