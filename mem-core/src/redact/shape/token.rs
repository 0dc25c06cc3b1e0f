//! Finds the keys of any vendor: noise, alone or with a prefix or a suffix.

use super::runs;
use super::surroundings::Surroundings;
use crate::language::Phrases;
use crate::language::words::secrets::{KEY_QUALIFIERS, QUALIFIERS};
use crate::language::words::shapes::{
    ACCESS_TOPICS, KEY_PREFIXES, KEY_TOPICS, PUBLIC_STARTS, PUBLISHED, RECORD_PREFIXES, RECORDS,
    SEED_TOPICS,
};
use crate::redact::noise::{
    has_both_cases, has_digit, has_letter, is_base32, is_hex, is_noise, is_uuid,
};
use crate::redact::value::prefix_while;
use crate::redact::{Span, pem};

/// The fewest generated characters of a key.
const MIN_TAIL: usize = 16;
/// Shorter hexadecimal is an abbreviated hash.
const MIN_HEX: usize = 24;
/// Noise this long is a key unless something says otherwise. Shorter noise is as often an id.
const MIN_ALONE: usize = 32;
/// The tails of ids in the style of Stripe's.
const ID_LENS: [usize; 3] = [14, 24, 26];
const COMMIT_LEN: usize = 40;
/// How many more parts a key may have on either side.
const MAX_PARTS: usize = 3;
const UUID_LEN: usize = 36;
const MAX_PREFIX_WORDS: usize = 4;
const MAX_PREFIX_WORD: usize = 12;

pub(in crate::redact) fn find(text: &str) -> Vec<Span> {
    let is_long = |word: &Span| word.len() >= MIN_TAIL;
    let words = runs(text, is_token_char).filter(is_long).filter_map(|word| key(text, word));
    let base64 = runs(text, |c| is_token_char(c) || c == '+' || c == '/').filter(is_long);
    let keys = words.chain(base64.filter(|word| is_base64_key(text, word)));
    let public = pem::public_blocks(text);
    let is_public = |key: &Span| {
        public
            .get(public.partition_point(|it| it.end <= key.start))
            .is_some_and(|it| it.contains(&key.start))
    };
    keys.filter(|key| !is_public(key)).map(|key| whole(text, key)).collect()
}

pub(super) fn is_token_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_'
}

fn key(text: &str, span: Span) -> Option<Span> {
    let (word, around) = (&text[span.clone()], Surroundings::of(text, &span));
    if let Some(suffix) = hex_suffix(word, around.after) {
        return (!around.embed() && !around.explain()).then_some(span.start..span.end + suffix);
    }
    let (prefix, tail) = split_prefix(word);
    let is_key = if prefix.is_empty() {
        is_bare_key(word, around)
    } else {
        is_prefixed_key(prefix, tail, around)
    };
    is_key.then_some(span)
}

/// `acme_live_` and the rest.
pub(super) fn split_prefix(word: &str) -> (&str, &str) {
    let mut len = 0;
    for part in word.split_inclusive(['-', '_']).take(MAX_PREFIX_WORDS) {
        let is_name = part.len() <= MAX_PREFIX_WORD + 1
            && part.ends_with(['-', '_'])
            && (len > 0 || has_letter(part))
            && (part.len() <= 5 || !((has_digit(part) || has_both_cases(part)) && is_noise(part)));
        if !is_name || starts_with_uuid(&word[len..]) {
            break;
        }
        len += part.len();
    }
    word.split_at(len)
}

fn is_prefixed_key(prefix: &str, tail: &str, around: Surroundings) -> bool {
    let longest = tail.split(['-', '_']).map(str::len).max().unwrap_or(0);
    let words = || prefix.split(['-', '_']).map(|word| word.trim_end_matches(char::is_numeric));
    let names_key = words().any(|word| KEY_PREFIXES.has(word)) && !words().any(|word| word == "pk");
    let is_generated = if is_hex(tail) {
        starts_with_uuid(tail) || (longest >= MIN_HEX && has_letter(tail) && has_digit(tail))
    } else {
        // A pod's name or a model's has several short parts, and one case.
        let is_unbroken =
            longest >= MIN_TAIL || (has_both_cases(tail) && (names_key || tail.len() >= MIN_HEX));
        is_unbroken
            && is_noise(tail)
            && (has_digit(tail) || has_both_cases(tail) || longest >= MIN_HEX)
    };
    if !is_generated || is_ulid(tail) {
        return false;
    }
    if names_key {
        return !(is_hex(tail) && around.explain());
    }
    // Two letters could stand for anything, so there the tail must be like an id's too.
    let is_like_id = is_hex(tail) || (prefix.ends_with('_') && ID_LENS.contains(&tail.len()));
    let abbreviates =
        |word: &str| RECORD_PREFIXES.has(word) && (word.len() > 2 || word == "pk" || is_like_id);
    let is_record = words().any(|word| abbreviates(word) || RECORDS.has(word));
    !is_record && !around.embed() && !around.explain()
}

fn is_bare_key(word: &str, around: Surroundings) -> bool {
    let is_key = if is_hex(word) {
        // Hashes and ids look the same, so only the talk can tell, or a first half of noise.
        let first_half = dotted_before(around.before);
        let is_second_half = first_half.len() >= MIN_TAIL && has_both_cases(first_half);
        let is_presented =
            || word.len() != COMMIT_LEN && around.introduce() && around.mention(KEY_TOPICS);
        word.len() >= MIN_ALONE
            && has_letter(word)
            && (is_second_half || around.lead_with(Phrases::new("login")) || is_presented())
    } else {
        let is_joined_name = word.contains(['-', '_']) && !has_both_cases(word);
        !is_joined_name
            && (is_seed(word) || is_noise(word))
            && !is_public(word)
            && is_telling(word, around)
    };
    is_key && !around.embed() && !around.explain() && !is_published(around)
}

/// Whether bare noise is too long for an id, is a seed, or stands in talk of keys.
fn is_telling(noise: &str, around: Surroundings) -> bool {
    let is_long = has_both_cases(noise) && noise.len() >= MIN_HEX;
    let is_about_keys =
        || [KEY_TOPICS, SEED_TOPICS, ACCESS_TOPICS].into_iter().any(|it| around.mention(it));
    let is_lookup_key = || {
        let subject = around.subject();
        let qualifier = Phrases::new("key\ntoken").before(&subject);
        qualifier.is_some_and(|it| {
            QUALIFIERS.closes(it) || (KEY_QUALIFIERS.closes(it) && !subject.ends_with("token"))
        })
    };
    is_seed(noise)
        || ((noise.len() >= MIN_ALONE || (is_long && !around.say(RECORDS)) || is_about_keys())
            && !is_lookup_key())
}

/// Base32 as authenticators show it. A name in capitals seldom has more than one digit.
fn is_seed(word: &str) -> bool {
    let digits = word.matches(char::is_numeric).count();
    is_base32(word)
        && !word.contains(char::is_lowercase)
        && (digits > 1 || (digits == 1 && is_noise(word)))
}

fn is_public(noise: &str) -> bool {
    is_ulid(noise) || PUBLIC_STARTS.iter().any(|start| noise.starts_with(start))
}

pub(in crate::redact) fn names_record(word: &str) -> bool {
    RECORD_PREFIXES.has(word) || RECORDS.has(word)
}

/// Whether the line speaks of a public key, and of no secret beside it.
fn is_published(around: Surroundings) -> bool {
    around.mention(PUBLISHED) && !around.mention(KEY_TOPICS)
}

fn starts_with_uuid(word: &str) -> bool {
    word.get(..UUID_LEN).is_some_and(is_uuid)
}

/// The time at the start of a sortable id begins with `01` for centuries.
fn is_ulid(word: &str) -> bool {
    word.len() == 26 && word.starts_with("01") && !has_both_cases(word)
}

/// If `word` is hexadecimal or a UUID with a suffix, how much of the suffix comes `after` it.
fn hex_suffix(word: &str, after: &str) -> Option<usize> {
    let head = if starts_with_uuid(word) {
        &word[..UUID_LEN]
    } else {
        prefix_while(word, |c| c.is_ascii_hexdigit())
    };
    if head.len() < MIN_HEX || !has_letter(head) || !has_digit(head) {
        return None;
    }
    let (suffix, beyond) = if head.len() < word.len() {
        (word[head.len()..].strip_prefix(['-', '_'])?, 0)
    } else {
        let suffix = prefix_while(after.strip_prefix([':', '.'])?, |c| c.is_ascii_alphanumeric());
        (suffix, suffix.len() + 1)
    };
    let name = suffix.trim_end_matches(char::is_numeric);
    let is_generated =
        suffix.split('-').all(|part| part.len() >= 8) && (is_hex(suffix) || is_noise(suffix));
    // A dot leads to a file's extension, and a commit has suffixes such as `-slim`.
    let is_variant =
        (beyond > 0 && after.starts_with('.')) || (head.len() == COMMIT_LEN && name == suffix);
    let is_region = (1..=4).contains(&name.len()) && !is_variant && !names_record(name);
    (is_generated || is_region || KEY_PREFIXES.has(name)).then_some(beyond)
}

/// Noise with slashes or plus signs, such as an AWS secret key.
fn is_base64_key(text: &str, span: &Span) -> bool {
    let word = &text[span.clone()];
    if word.len() < MIN_ALONE || !word.contains(['+', '/']) || !is_noise(word) {
        return false;
    }
    let count = |case: fn(char) -> bool| word.matches(case).count();
    let around = Surroundings::of(text, span);
    let is_folder = |part: &&str| part.len() > 2 && part.bytes().all(|b| b.is_ascii_lowercase());
    let is_path = word.split('/').filter(is_folder).count() > 1
        || (word.contains('/') && around.before.ends_with(['.', ':', ',']));
    count(char::is_uppercase).min(count(char::is_lowercase)) >= word.len() / 6
        && !is_path
        && !is_public(word)
        && !word.starts_with("sha")
        && !around.explain()
        && !is_published(around)
}

/// `key` with its padding, and with the other parts that a dot or a tilde joins to it.
fn whole(text: &str, mut key: Span) -> Span {
    let is_part =
        |part: &str| part.len() > 3 && (has_digit(part) || part[1..].contains(char::is_uppercase));
    for _ in 0..MAX_PARTS {
        let Surroundings { before, after } = Surroundings::of(text, &key);
        let left = dotted_before(before);
        let right =
            after.strip_prefix(['.', '~']).map_or("", |rest| prefix_while(rest, is_token_char));
        key.start -= if is_part(left) { left.len() + 1 } else { 0 };
        key.end += if is_part(right) { right.len() + 1 } else { 0 };
    }
    key.start..key.end + prefix_while(&text[key.end..], |c| c == '=').len()
}

/// The word before the dot or the tilde that `before` ends with.
fn dotted_before(before: &str) -> &str {
    let rest = before.strip_suffix(['.', '~']).unwrap_or_default();
    &rest[rest.trim_end_matches(is_token_char).len()..]
}
