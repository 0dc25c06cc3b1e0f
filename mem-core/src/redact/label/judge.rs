//! Decides which of the values after a label is the secret that it announces.

use super::table::Class;
use crate::redact::link::Link;
use crate::redact::value::{Look, Value, is_value_char, run};
use crate::redact::vocabulary::{FUNCTION_WORDS, USERS, lists};
use crate::redact::{MARKER, Span, number};

const SCHEMES: &str = "basic bearer token bot apikey key negotiate ntlm digest";
const COOKIE_ATTRIBUTES: &str = "path domain expires max-age samesite";
/// After these a number is an amount, not a code.
const AMOUNTS: &str = "characters chars digits bytes bits seconds ms iterations rounds times";
/// The fewest words of a passphrase, and of a wallet's recovery phrase.
const MIN_PASSPHRASE: usize = 3;
const MIN_RECOVERY_PHRASE: usize = 12;

pub(super) fn secrets(class: Class, text: &str, candidates: &[(Link, Value)]) -> Vec<Span> {
    // Once the secret is a marker the label is spent, or each pass would take one more word.
    let open = candidates.iter().take_while(|(_, value)| !value.text.starts_with(MARKER));
    if class == Class::Cookie {
        return candidates.first().map(|(_, value)| cookies(text, value.start)).unwrap_or_default();
    }
    let mut found = open.enumerate().filter_map(|(index, &(link, value))| match class {
        Class::Phrase => phrase(text, link, value, MIN_PASSPHRASE),
        Class::Password => phrase(text, link, value, MIN_PASSPHRASE + 1)
            .or_else(|| single(class, text, link, value)),
        Class::Login => login(text, value),
        Class::Authorization => {
            let (scheme_link, scheme) = candidates[0];
            authorization(value).filter(|_| {
                index == 0
                    || (index == 1 && scheme_link >= Link::Stated && lists(SCHEMES, scheme.text))
            })
        }
        Class::Code(min) => {
            (link >= Link::Adjacent || index == 0).then(|| code(text, value, min)).flatten()
        }
        Class::Number(min) => {
            (link > Link::Near || index < 3).then(|| personal_number(text, value, min)).flatten()
        }
        _ => single(class, text, link, value),
    });
    found.next().into_iter().collect()
}

/// Whether a value of this look, linked this firmly, is a secret whatever follows it.
pub(super) fn fits(class: Class, link: Link, look: Look, value: &str) -> bool {
    let (least, min_len) = match (class, link) {
        (Class::Password, Link::Assigned) => (Look::Word, 3),
        (Class::Password, Link::Stated) => (Look::Number, 4),
        (Class::Password, Link::Adjacent) => (Look::Number, 6),
        (Class::Password, Link::Near) => (Look::Strong, 8),
        (Class::Key, Link::Assigned) => (Look::Word, 8),
        (Class::Key, Link::Stated) => (Look::Number, 8),
        (Class::Key, Link::Adjacent) => (Look::Strong, 8),
        (Class::Ambiguous, Link::Near) => return false,
        _ => (Look::Random, 0),
    };
    look >= least && value.len() >= min_len
}

fn single(class: Class, text: &str, link: Link, value: Value) -> Option<Span> {
    let (look, after) = (Look::of(value.text), &text[value.end()..]);
    if look == Look::Reference || (look == Look::Number && is_amount(after)) {
        return None;
    }
    let is_setting =
        link == Link::Assigned && (value.is_quoted || !text[..value.start].ends_with("= "));
    let is_literal = value.is_quoted && !after.starts_with('`');
    let is_last = value.is_quoted || ends_clause(after);
    let is_plain_password = class == Class::Password
        && link >= Link::Stated
        && is_last
        && !value.text.contains(char::is_numeric)
        && !is_participle(value.text);
    let is_secret = fits(class, link, look, value.text)
        || (is_plain_password && value.text.len() >= 4)
        || (class == Class::Password && (is_setting || (is_literal && link >= Link::Adjacent)))
        || (class == Class::Key
            && (is_setting || (is_literal && link >= Link::Stated))
            && value.text.len() >= 12);
    is_secret.then(|| value.span())
}

fn ends_clause(after: &str) -> bool {
    let after = after.trim_start_matches(' ');
    let next = run(after, |c| c.is_ascii_alphabetic());
    lists("and for on but", next) || !after.starts_with(char::is_alphanumeric)
}

/// "Hashed", "missing" and "configurable" describe a password, and seldom are one.
fn is_participle(word: &str) -> bool {
    ["ed", "ing", "ly", "able", "ible"].iter().any(|ending| word.ends_with(ending))
}

fn is_amount(after: &str) -> bool {
    let after = after.trim_start();
    lists(AMOUNTS, run(after, |c| c.is_ascii_alphabetic()))
        || after.starts_with(['位', '个', '次', '秒', '天'])
}

/// A row of plain words that is no sentence.
fn phrase(text: &str, link: Link, first: Value, min_words: usize) -> Option<Span> {
    let row = run(&text[first.start..], |c| c.is_ascii_alphabetic() || c == ' ').trim_end();
    let words: Vec<&str> = row.split(' ').collect();
    let is_function = |word: &&&str| lists(FUNCTION_WORDS, word);
    // Wallets draw on a few function words too, but a sentence has far more of them.
    let is_recovery = words.len() >= MIN_RECOVERY_PHRASE
        && words.iter().filter(is_function).count() * 6 <= words.len();
    let plain = words.iter().take_while(|word| !is_function(word)).count();
    let len = if is_recovery && plain > 0 && link >= Link::Adjacent {
        row.len()
    } else if link >= Link::Stated
        && plain >= min_words
        && !is_participle(words[0])
        && (plain > MIN_PASSPHRASE || Look::of(words[0]) > Look::Reference)
    {
        words[..plain].join(" ").len()
    } else {
        return None;
    };
    let end = first.start + len;
    let rest_of_word = run(&text[end..], |c| c.is_ascii_alphanumeric());
    Some(first.start..first.end().max(end + rest_of_word.len()))
}

/// The second half of `admin / X`, `admin/X` or `admin:X`.
fn login(text: &str, first: Value) -> Option<Span> {
    let user = run(&text[first.start..], |c| c.is_ascii_alphanumeric() || "._-@".contains(c));
    let after = &text[first.start + user.len()..];
    let is_spaced = after.starts_with(" / ");
    let rest = after
        .trim_start_matches([' ', '`'])
        .strip_prefix(['/', '／'])
        .or_else(|| after.strip_prefix(':'))?;
    if user.is_empty() || (rest.starts_with(' ') && after.starts_with(':')) {
        return None;
    }
    let password = Value::at(text, text.len() - rest.trim_start_matches(' ').len())?;
    let least = match (lists(USERS, user), is_spaced) {
        (true, _) => Look::Word,
        (false, true) => Look::Number,
        (false, false) => Look::Strong,
    };
    let is_role = lists(USERS, password.text) && password.text != user;
    let is_address = password.text.contains('@') && password.text.contains('.');
    (Look::of(password.text) >= least && password.text.len() >= 4 && !is_role && !is_address)
        .then(|| password.span())
}

fn authorization(value: Value) -> Option<Span> {
    let scheme = value.text.split_once(' ').filter(|(scheme, _)| lists(SCHEMES, scheme));
    let credentials = scheme.map_or(value.text, |(_, rest)| rest);
    let is_secret = match Look::of(credentials) {
        Look::Name => {
            credentials.contains(char::is_lowercase)
                && credentials.len().is_multiple_of(4)
                && credentials.chars().filter(char::is_ascii_uppercase).count() * 3
                    >= credentials.len()
        }
        look => look >= Look::Mixed,
    };
    is_secret.then(|| value.end() - credentials.len()..value.end())
}

fn cookies(text: &str, mut at: usize) -> Vec<Span> {
    let mut spans = Vec::new();
    loop {
        let pair = run(&text[at..], |c| is_value_char(c) && !";\"'`,".contains(c));
        let Some((name, value)) = pair.trim_end_matches('.').split_once('=') else { return spans };
        let start = at + name.len() + 1;
        if !lists(COOKIE_ATTRIBUTES, name) && value.len() >= 6 && Look::of(value) >= Look::Number {
            spans.push(start..start + value.len());
        }
        at += pair.len();
        at += run(&text[at..], |c| c == ';' || c == ' ').len();
    }
}

fn code(text: &str, value: Value, min_digits: usize) -> Option<Span> {
    let number = number::leading(&text[value.start..]);
    let is_code = number.len() >= value.text.len()
        && number::digits(number).len() >= min_digits
        && !is_date(number);
    let end = value.start + number.len();
    if is_code && !is_amount(&text[end..]) {
        Some(value.start..end)
    } else {
        (Look::of(value.text) >= Look::Strong && value.text.contains('-')).then(|| value.span())
    }
}

/// Digits in groups, after the few capitals that a passport or an IBAN starts with.
fn personal_number(text: &str, value: Value, min_digits: usize) -> Option<Span> {
    let letters = run(value.text, |c| c.is_ascii_uppercase() || c == '#').len();
    let number = number::leading(&text[value.start + letters..]);
    let end = (value.start + letters + number.len())
        .max(value.start + run(value.text, |c| c.is_ascii_uppercase() || c.is_ascii_digit()).len());
    let is_whole = !text[end..].starts_with(|c: char| c.is_ascii_alphanumeric());
    let is_number = letters <= 3
        && !number.starts_with([' ', '-'])
        && number::digits(&text[value.start..end]).len() >= min_digits;
    (is_whole && is_number && !is_date(number) && !is_amount(&text[end..]))
        .then_some(value.start..end)
}

/// `2024-05-11` or `20240511`.
fn is_date(number: &str) -> bool {
    let first = run(number, |c| c != ' ');
    matches!(number::digits(first)[..], [2, 0, _, _, 0 | 1, _, 0..=3, _])
}
