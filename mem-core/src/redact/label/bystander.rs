//! Tells when a word after a label belongs to the code or the sentence around it.

use super::link::Link;
use super::phrase::is_caption;
use crate::language::words::secrets::{CHINESE_ATTRIBUTES, STAND_INS, VARIABLE_ENDINGS};
use crate::redact::noise::{has_both_cases, has_digit, has_letter, is_noise};
use crate::redact::shape::likeness::Likeness;
use crate::redact::value::{Secrecy, ValueText, words_of};

pub(super) fn is_bystander(text: &str, link: Link, value: ValueText) -> bool {
    let (before, after) = (&text[..value.start], &text[value.end()..]);
    (link < Link::Stated && is_other_setting(value.text))
        || is_variable(value, after)
        || is_named_thing(before, value.text, after)
}

/// The argument in `connect(password=db_password, …)`.
fn is_variable(value: ValueText, after: &str) -> bool {
    let words = words_of(value.text);
    !value.is_quoted
        && after.starts_with([',', ')'])
        && value.text.chars().all(|c| c.is_ascii_alphabetic() || c == '_')
        && VARIABLE_ENDINGS.closes(&words)
}

/// "Changed by user4471" or "用 el-input2 组件", where the value is little like a password anyway.
fn is_named_thing(before: &str, value: &str, after: &str) -> bool {
    let is_agent = before.ends_with("ed by ") && !has_both_cases(value);
    (is_agent || CHINESE_ATTRIBUTES.opens(after.trim_start()))
        && has_letter(value)
        && Secrecy::of(value) == Secrecy::Mixed
        && Likeness::of(value) == Some(Likeness::Faint)
}

/// `id="pw2"` or `--since=2031`, which is no value of the label before it.
fn is_other_setting(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, value)| {
        name.len() > 1
            && name != "value"
            && !value.trim_matches('=').is_empty()
            && name.chars().all(|c| c.is_ascii_alphabetic() || "-_:.@".contains(c))
            && !is_noise(name)
    })
}

/// "The password is machine-specific".
pub(super) fn is_compound(before: &str, value: ValueText) -> bool {
    value.text.contains('-') && (before.ends_with(" is ") || before.ends_with(" are "))
}

/// Whether the value of `password` is the text of a form, in any language.
pub(super) fn is_wording(text: &str, value: ValueText) -> bool {
    let is_translation =
        text[..value.start].ends_with("\": \"") && !value.text.is_ascii() && !has_digit(value.text);
    // Unquoted, "Mot de passe" is read a word at a time.
    let is_label =
        value.text.chars().all(char::is_alphabetic) && STAND_INS.opens(&text[value.start..]);
    is_translation || is_label || is_caption(value.text)
}

/// The value of `"token_expired"`, which has words as no key has.
pub(super) fn is_message(value: &str) -> bool {
    value.contains(|c: char| c == ' ' || !c.is_ascii())
        && !has_digit(value)
        && !value.starts_with(|c: char| c.is_ascii_lowercase())
}
