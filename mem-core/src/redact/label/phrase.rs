//! Tells a secret made of several words from the sentence around it.

use crate::language::is_han;
use crate::language::words::secrets::{
    DESCRIPTIONS, DESCRIPTIVE_ENDINGS, FUNCTION_WORDS, OPENS_SAYING, STAND_INS,
};
use crate::redact::Span;
use crate::redact::value::{ValueText, prefix_while};

/// The fewest words of a passphrase, and of a wallet's recovery phrase.
pub(super) const MIN_PASSPHRASE: usize = 3;
const MIN_RECOVERY_PHRASE: usize = 12;

/// A wallet's words, parted by spaces or commas.
pub(super) fn recovery_phrase(text: &str, first: ValueText) -> Option<Span> {
    let is_separator = |c| " ,，、".contains(c);
    let row = prefix_while(&text[first.start..], |c| c.is_ascii_lowercase() || is_separator(c))
        .trim_end_matches(is_separator);
    let words = || row.split(is_separator).filter(|word| !word.is_empty());
    // Wallets draw on a few function words too, but a sentence has far more of them.
    let functions = words().filter(|word| FUNCTION_WORDS.has(word)).count();
    let is_phrase = words().count() >= MIN_RECOVERY_PHRASE.max(functions * 6)
        && !FUNCTION_WORDS.has(first.text);
    is_phrase.then_some(first.start..first.start + row.len())
}

/// A row of plain words that does not read as a remark about the password.
pub(super) fn passphrase(text: &str, first: ValueText, min_words: usize) -> Option<Span> {
    let row = plain_words(text, first);
    let words: Vec<&str> = row.split(' ').collect();
    let leading = words.iter().take_while(|word| !FUNCTION_WORDS.has(word)).count();
    let is_remark = DESCRIPTIVE_ENDINGS.is_suffix_of(words[0])
        || words[0].contains(char::is_numeric)
        || (DESCRIPTIONS.has(words[0]) && leading < words.len());
    let len = words[..leading].join(" ").len();
    (leading >= min_words && !is_remark).then_some(first.start..first.end().max(first.start + len))
}

/// A passphrase that is a sentence: "the cat sat on my purple mat".
pub(super) fn saying(text: &str, first: ValueText) -> Option<Span> {
    let row = plain_words(text, first);
    let functions = row.split(' ').filter(|word| FUNCTION_WORDS.has(word)).count();
    let is_saying = (OPENS_SAYING.has(first.text) || !FUNCTION_WORDS.has(first.text))
        && row.split(' ').count() - functions > functions.max(MIN_PASSPHRASE)
        && !row.split(' ').any(|word| DESCRIPTIONS.has(word) || word.ends_with("ed"));
    is_saying.then_some(first.start..first.start + row.len())
}

/// Whether a string is what a form says of a password: "Forgot your password?", "请输入密码".
pub(super) fn is_caption(string: &str) -> bool {
    let is_sentence = string.starts_with(char::is_uppercase)
        && (!string.contains(char::is_numeric) || FUNCTION_WORDS.opens(string))
        && !OPENS_SAYING.opens(string)
        && string.split(' ').any(|word| FUNCTION_WORDS.has(word));
    let is_text = string.contains(|c| c == ' ' || is_han(c)) && !string.ends_with(char::is_numeric);
    STAND_INS.has(string) || (is_text && (is_sentence || STAND_INS.found_in(string)))
}

fn plain_words<'a>(text: &'a str, first: ValueText) -> &'a str {
    prefix_while(&text[first.start..], |c| c.is_ascii_alphanumeric() || c == ' ').trim_end()
}
