//! Decides which of the values after a label is the secret that it announces.

use super::bystander::{is_bystander, is_compound, is_message, is_wording};
use super::cookie;
use super::item::is_key;
use super::link::Link;
use super::login::{login, starts_login};
use super::phrase::{MIN_PASSPHRASE, passphrase, recovery_phrase, saying};
use super::table::SecretKind;
use crate::language::words::secrets::{
    AFTER_PASSWORD, ATTRIBUTES, CHINESE_AFTER_PASSWORD, DESCRIPTIVE_ENDINGS, PRESENTS_PASSWORD,
    SCHEMES,
};
use crate::redact::noise::{has_both_cases, is_hex, is_noise};
use crate::redact::number::{self, is_amount, is_date};
use crate::redact::shape::likeness::{Likeness, is_joined_phrase};
use crate::redact::value::{Secrecy, ValueText, is_random, last_bytes, prefix_while};
use crate::redact::{MARKER, Span};

/// A personal number with no connector stands at most this many words after its label.
const NUMBER_REACH: usize = 3;
const NETRC_BYTES: usize = 96;

pub(super) fn secrets(kind: SecretKind, text: &str, candidates: &[(Link, ValueText)]) -> Vec<Span> {
    let Some(&(first_link, first)) = candidates.first() else { return Vec::new() };
    match kind {
        SecretKind::Cookie => return cookie::secrets(text, candidates),
        SecretKind::Authorization => {
            let has_scheme = first_link >= Link::Stated && SCHEMES.has(first.text);
            let credentials = candidates.get(usize::from(has_scheme));
            return credentials.and_then(|&(_, value)| authorization(value)).into_iter().collect();
        }
        _ => {}
    }
    // Once the secret is a marker the label is spent, or each pass would take one more word.
    let open = candidates.iter().take_while(|(_, value)| !value.text.contains(MARKER));
    let mut secrets: Vec<Span> = Vec::new();
    for (index, &(link, value)) in open.enumerate() {
        let is_firm = link >= Link::Adjacent;
        let is_within = |words| link == Link::Near && index < words;
        let is_listed =
            secrets.last().is_some_and(|last| text.get(last.end..value.start) == Some(", "));
        secrets.extend(match kind {
            SecretKind::Code(min) if is_firm || is_within(1) || is_listed => code(text, value, min),
            SecretKind::Number(min) if is_firm || is_within(NUMBER_REACH) => {
                personal_number(text, value, min)
            }
            SecretKind::Code(_) | SecretKind::Number(_) | SecretKind::Recovery => None,
            SecretKind::Login => login(text, value, Secrecy::Word),
            SecretKind::User => login(text, value, Secrecy::Number),
            SecretKind::Password => password(text, link, value),
            SecretKind::Phrase => phrase(text, link, value),
            _ => single(kind, text, link, value),
        });
        // Passwords come in pairs, the old and the new, and backup codes in lists.
        if !secrets.is_empty() && !matches!(kind, SecretKind::Password | SecretKind::Code(_)) {
            break;
        }
    }
    secrets
}

fn password(text: &str, link: Link, value: ValueText) -> Option<Span> {
    if starts_login(text, value) {
        return login(text, value, Secrecy::Word);
    }
    if is_wording(text, value) {
        return None;
    }
    let min_words = MIN_PASSPHRASE + usize::from(link < Link::Stated || is_expression(text, value));
    if link >= Link::Near && is_joined_phrase(value.text, min_words) {
        return Some(value.span());
    }
    let ends_in_number = |words: &Span| text[words.clone()].ends_with(char::is_numeric);
    let numbered = || passphrase(text, value, MIN_PASSPHRASE).filter(ends_in_number);
    let words = passphrase(text, value, MIN_PASSPHRASE + 1).or_else(numbered);
    words
        .filter(|_| link >= Link::Stated)
        .or_else(|| single(SecretKind::Password, text, link, value))
}

fn phrase(text: &str, link: Link, first: ValueText) -> Option<Span> {
    recovery_phrase(text, first).or_else(|| {
        let words = passphrase(text, first, MIN_PASSPHRASE).or_else(|| saying(text, first));
        words.filter(|_| link >= Link::Stated)
    })
}

/// Whether `value`, linked this firmly, is a secret whatever follows it.
pub(super) fn fits(kind: SecretKind, link: Link, value: &str) -> bool {
    let is_hex = is_hex(value);
    let is_uuid = is_hex && value.contains('-');
    let (least, min_len) = match (kind, link) {
        // Without a firm link these are commits and identifiers.
        (_, Link::Aside) if is_hex => return false,
        (_, Link::Near) if is_uuid => return false,
        (SecretKind::Ambiguous, _) if value.starts_with("pk_") => return false,
        (SecretKind::Password, Link::Assigned) => (Secrecy::Word, 3),
        (SecretKind::Password, Link::Stated) => (Secrecy::Number, 4),
        (SecretKind::Password, Link::Adjacent) => (Secrecy::Number, 6),
        (SecretKind::Password, Link::Near)
            if has_both_cases(value) && value.contains(['-', '_']) =>
        {
            (Secrecy::Mixed, 10)
        }
        (SecretKind::Password, Link::Near)
            if is_word_and_digits(value, 2) && !has_both_cases(value) =>
        {
            (Secrecy::Mixed, 8)
        }
        (SecretKind::Password, Link::Near | Link::Aside) if is_word_and_digits(value, 3) => {
            (Secrecy::Mixed, 7)
        }
        (SecretKind::Password, Link::Near)
            if is_noise(value) && Likeness::of(value) >= Some(Likeness::Possible) =>
        {
            (Secrecy::Name, 8)
        }
        (SecretKind::Password, Link::Near | Link::Aside) => (Secrecy::Strong, 8),
        (SecretKind::Key, Link::Assigned) => (Secrecy::Word, 8),
        (SecretKind::Key, Link::Stated) if value.len() >= 12 && is_noise(value) => {
            (Secrecy::Name, 12)
        }
        (SecretKind::Key, Link::Stated) if value.len() >= 16 => (Secrecy::Word, 16),
        (SecretKind::Key, Link::Stated) => (Secrecy::Number, 8),
        (SecretKind::Key, Link::Adjacent) if !value.contains(['-', '_']) => (Secrecy::Mixed, 8),
        (SecretKind::Key, Link::Adjacent) => (Secrecy::Strong, 8),
        (SecretKind::Key, Link::Near | Link::Aside) if is_key(value, kind) => (Secrecy::Random, 0),
        (SecretKind::Abbreviation, _) if value.contains(' ') => return false,
        (SecretKind::Abbreviation, Link::Stated | Link::Assigned) => (Secrecy::Mixed, 6),
        (SecretKind::Abbreviation, Link::Adjacent) => (Secrecy::Strong, 8),
        (SecretKind::Ambiguous, Link::Assigned) if is_random(value) => (Secrecy::Mixed, 10),
        (_, Link::Near | Link::Aside) => return false,
        _ => (Secrecy::Random, 0),
    };
    value.len() >= min_len && Secrecy::of(value) >= least
}

/// `tiger123`. Products and hosts are numbered with fewer digits, or after a dash.
fn is_word_and_digits(value: &str, min_digits: usize) -> bool {
    let digits = value.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    digits.len() >= min_digits && digits.chars().all(|c| c.is_ascii_digit())
}

fn single(kind: SecretKind, text: &str, link: Link, value: ValueText) -> Option<Span> {
    let (secrecy, after) = (Secrecy::of(value.text), &text[value.end()..]);
    if secrecy == Secrecy::Reference
        || is_bystander(text, link, value)
        || (kind == SecretKind::Key && is_message(value.text))
        || (!value.text.contains(char::is_alphabetic) && is_amount(after))
    {
        return None;
    }
    let is_setting = link == Link::Assigned && !is_expression(text, value);
    // Backticks hold the name of something as often as a value.
    let is_literal = value.closing_quote(text).is_some_and(|quote| quote != '`');
    let is_secret = fits(kind, link, value.text)
        || match kind {
            SecretKind::Password => {
                (is_setting && value.text.len() > 1)
                    || (is_literal && link >= Link::Adjacent)
                    || (is_introduced(&text[..value.start], link)
                        && !is_compound(&text[..value.start], value)
                        && is_plain_password(value, after))
            }
            SecretKind::Key => {
                (is_setting || (is_literal && link >= Link::Stated)) && value.text.len() >= 12
            }
            _ => false,
        };
    is_secret.then(|| value.span())
}

/// Code writes `token = other_name`; a file of settings leaves the spaces out.
fn is_expression(text: &str, value: ValueText) -> bool {
    text[..value.start].ends_with("= ")
}

/// Whether what stands before a plain word presents it as the password. 用 names tools as often.
fn is_introduced(before: &str, link: Link) -> bool {
    let before = before.trim_end();
    match link {
        // An entry of `.netrc` starts with "machine".
        Link::Adjacent => {
            PRESENTS_PASSWORD.is_suffix_of(before)
                || last_bytes(before, NETRC_BYTES).lines().any(|line| line.starts_with("machine "))
        }
        _ => link >= Link::Stated && !before.ends_with('用'),
    }
}

/// "The password is swordfish.", but not "The password is shared with staging".
fn is_plain_password(value: ValueText, after: &str) -> bool {
    value.text.len() >= 4
        && !value.text.contains(char::is_numeric)
        && !DESCRIPTIVE_ENDINGS.is_suffix_of(value.text)
        && !ATTRIBUTES.has(value.text)
        && (value.is_quoted || ends_clause(after))
}

fn ends_clause(after: &str) -> bool {
    let after = after.trim_start_matches(' ');
    let next = prefix_while(after, char::is_alphanumeric);
    next.is_empty() || AFTER_PASSWORD.has(next) || CHINESE_AFTER_PASSWORD.opens(next)
}

fn authorization(value: ValueText) -> Option<Span> {
    let scheme = value.text.split_once(' ').filter(|(scheme, _)| SCHEMES.has(scheme));
    let credentials = scheme.map_or(value.text, |(_, rest)| rest);
    let capitals = credentials.matches(char::is_uppercase).count();
    // Short base64 may have no digit, but it has more capitals than a name does.
    let is_base64 = credentials.len().is_multiple_of(4)
        && (credentials.len().div_ceil(3)..credentials.len()).contains(&capitals);
    let is_secret = match Secrecy::of(credentials) {
        Secrecy::Name => is_base64,
        secrecy => secrecy >= Secrecy::Mixed,
    };
    is_secret.then(|| value.end() - credentials.len()..value.end())
}

fn code(text: &str, value: ValueText, min_digits: usize) -> Option<Span> {
    let number = number::leading(&text[value.start..]);
    let end = value.start + number.len();
    if end < value.start + value.text.trim_end_matches('#').len() {
        // Backup codes are groups of letters and digits.
        let is_grouped = value.text.contains('-') && is_random(value.text);
        return is_grouped.then(|| value.span());
    }
    let is_code = number::digits(number).len() >= min_digits && !is_amount(&text[end..]);
    is_code.then_some(value.start..end)
}

/// Digits in groups, after the few capitals that a passport or an IBAN starts with.
fn personal_number(text: &str, value: ValueText, min_digits: usize) -> Option<Span> {
    let letters = prefix_while(value.text, |c| c.is_ascii_uppercase() || c == '#').len();
    let number = number::leading(&text[value.start + letters..]);
    let word = prefix_while(value.text, |c| c.is_ascii_uppercase() || c.is_ascii_digit());
    let end = value.start + word.len().max(letters + number.len());
    let is_whole = !text[end..].starts_with(|c: char| c.is_ascii_alphanumeric());
    let is_number = letters <= 3
        && !number.starts_with([' ', '-'])
        && number::digits(&text[value.start..end]).len() >= min_digits;
    (is_whole && is_number && !is_date(number) && !is_amount(&text[end..]))
        .then_some(value.start..end)
}
