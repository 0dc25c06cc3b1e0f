//! Finds passwords that are told in passing: "root is on tiger556677".

use super::runs;
use super::surroundings::Surroundings;
use crate::language::words::secrets::TECHNICAL_NAMES;
use crate::language::words::shapes::{
    ACCESS_TOPICS, ACCOUNTS, BEFORE_NAME, EASY_DIGITS, ENTERING, INTRODUCERS, LOCKED_THINGS,
    NAMED_THINGS, NUMBERED_NAMES, RECORDS, USES,
};
use crate::redact::Span;
use crate::redact::noise::{has_both_cases, has_digit, has_letter, is_hex, is_noise};
use crate::redact::number::{is_amount, is_date};
use crate::redact::value::{Secrecy, prefix_while};

const LEN: std::ops::RangeInclusive<usize> = 6..=32;
/// The length that most password rules ask for.
const MIN_STRONG: usize = 8;
/// Longer words with an underscore are names in code.
const MAX_JOINED: usize = 12;
/// Two digits up to this are more often a version, as in `angular17`.
const LATEST_VERSION: &str = "30";
const SYMBOLS: [char; 8] = ['!', '@', '#', '$', '%', '^', '&', '*'];

/// How much a word looks like something that a person chose to log in with, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::redact) enum Likeness {
    /// `88888888`, `angular17`, `v2.1-rc1`: far more often something else.
    Faint,
    /// `blue-fox-42`, which could as well name a host.
    Joined,
    /// `tiger123`.
    Possible,
    /// `Winter2024`, `Xk4vQ9rTm`.
    Likely,
    /// `tiger556677`, `qwe#123`, `Winter24!`: little else is written so.
    Chosen,
    /// `Tr0ub4dor&3`.
    Certain,
}

pub(in crate::redact) fn find(text: &str) -> Vec<Span> {
    let told = words(text).filter(|word| {
        Likeness::of(&text[word.clone()]).is_some_and(|likeness| is_told(text, word, likeness))
    });
    told.collect()
}

/// The words that could be a password, without the sentence's punctuation and emphasis.
pub(in crate::redact) fn words(text: &str) -> impl Iterator<Item = Span> {
    let is_part = |c: char| {
        c.is_ascii_alphanumeric()
            || SYMBOLS.contains(&c)
            || matches!(c, '?' | '_' | '-' | '.' | '+' | '~')
    };
    runs(text, is_part).map(|run| {
        let word = text[run.clone()].trim_end_matches(['.', '?']);
        let bare = word.trim_start_matches('*');
        let start = run.start + word.len() - bare.len();
        let bare =
            if bare == word { word.trim_end_matches("**") } else { bare.trim_end_matches('*') };
        start..start + bare.len()
    })
}

impl Likeness {
    pub(in crate::redact) fn of(word: &str) -> Option<Self> {
        if !LEN.contains(&word.len()) || word.starts_with(['-', '.', '~', '+']) {
            return None;
        }
        if !has_digit(word) {
            let is_scrambled = word.bytes().skip(1).filter(u8::is_ascii_uppercase).count() > 1
                && word.bytes().all(|b| b.is_ascii_alphabetic())
                && word.len() >= MIN_STRONG
                && has_both_cases(word);
            return (is_scrambled && is_noise(word)).then_some(Self::Possible);
        }
        if !has_letter(word) {
            return word.bytes().all(|b| b.is_ascii_digit()).then_some(Self::Faint);
        }
        let bare = word.trim_end_matches('!');
        if word.starts_with("0x") || is_notation(bare) || Secrecy::of(word) < Secrecy::Mixed {
            return None;
        }
        Some(match (bare.contains(SYMBOLS), word.len() >= MIN_STRONG) {
            (true, true) if has_both_cases(word) => Self::Certain,
            (true, _) => Self::Chosen,
            (false, _) => Self::of_plain(bare, bare != word),
        })
    }

    /// For letters and digits with no symbol among them, though a `!` may have followed.
    fn of_plain(word: &str, is_exclaimed: bool) -> Self {
        let letters = prefix_while(word, |c| c.is_ascii_alphabetic());
        let rest = word[letters.len()..].trim_start_matches('_');
        let digits = prefix_while(rest, |c| c.is_ascii_digit());
        let is_numbered = digits.starts_with("00")
            || (digits.len() <= 4 && !word.contains('_') && NUMBERED_NAMES.has(letters))
            || (letters.len() > 2 && TECHNICAL_NAMES.has(letters))
            || RECORDS.has(letters);
        let is_commit = is_hex(word) && !has_both_cases(word) && !EASY_DIGITS.is_part_of(word);
        let is_code = is_commit || !word.contains(char::is_lowercase);
        if is_code || is_numbered || word.contains(['.', '+', '~']) {
            return Self::Faint;
        }
        let (is_long, is_mixed) = (word.len() >= MIN_STRONG, has_both_cases(word));
        let is_version = digits <= LATEST_VERSION || digits == "32" || digits == "64";
        let is_simple = rest.len() - digits.len() <= 4 && !rest.contains('_');
        let is_joined =
            word.bytes().rev().take(2).all(|b| b.is_ascii_digit()) || has_digit_for_vowel(word);
        match digits.len() {
            _ if word.contains('-') => {
                if is_joined {
                    Self::Joined
                } else {
                    Self::Faint
                }
            }
            3.. if word.contains('_') && is_simple => Self::Possible,
            _ if word.contains('_') && is_mixed && word.len() <= MAX_JOINED => Self::Possible,
            _ if word.contains('_') => {
                if is_joined {
                    Self::Joined
                } else {
                    Self::Faint
                }
            }
            2.. if is_long && is_exclaimed && is_simple => Self::Chosen,
            5.. if is_simple && letters.len() > 2 && !is_date(digits) => Self::Chosen,
            _ if is_long && (is_noise(word) || has_digit_for_vowel(word)) => {
                if is_mixed {
                    Self::Likely
                } else {
                    Self::Possible
                }
            }
            _ if !is_simple => Self::Faint,
            5.. => Self::Likely,
            3.. if is_long && is_mixed => Self::Likely,
            4 if letters.len() > 4 && !digits.starts_with("20") => Self::Likely,
            3.. if !letters.is_empty() => Self::Possible,
            2 if is_long && !is_version => {
                if is_mixed {
                    Self::Likely
                } else {
                    Self::Possible
                }
            }
            _ => Self::Faint,
        }
    }
}

/// `passw0rd`, `s3cret`.
fn has_digit_for_vowel(word: &str) -> bool {
    word.as_bytes().windows(3).any(|it| {
        it[0].is_ascii_alphabetic() && b"0134".contains(&it[1]) && it[2].is_ascii_lowercase()
    })
}

/// Whether a symbol has its usual meaning: `ann@web1`, `react@18`, `shop#412`, `a%20b`, `size*2`.
fn is_notation(word: &str) -> bool {
    let Some((left, right)) = word.split_once(SYMBOLS) else { return false };
    let is_number = !right.is_empty() && right.bytes().all(|b| b.is_ascii_digit());
    let follows_word = left.len() > 2 && !has_digit(left);
    let name = prefix_while(right, |c| c.is_ascii_alphabetic());
    let joins_names = follows_word && name.len() > 2 && !is_noise(name);
    let is_small = follows_word && right.len() <= 2 && is_number;
    match word.as_bytes()[left.len()] {
        b'@' | b'#' if left.is_empty() => is_hex(right) || right.contains('%') || !is_noise(right),
        _ if left.is_empty() => !has_both_cases(right),
        b'@' => {
            is_small
                || right.contains('.')
                || Secrecy::of(right) == Secrecy::Name
                || (is_hex(right) && has_letter(right) && right.len() >= 7)
                || (joins_names && !has_both_cases(left) && !right.contains(SYMBOLS))
        }
        b'#' => {
            let is_issue = is_number && (RECORDS.has(left) || left.contains('-'));
            is_issue || left.contains('.') || (joins_names && name.starts_with(char::is_lowercase))
        }
        b'%' => word.split('%').skip(1).all(|rest| rest.get(..2).is_some_and(is_hex)),
        b'$' => {
            is_small
                || (follows_word && left.len() > MIN_STRONG && right.starts_with('$'))
                || (joins_names && right.ends_with("$1"))
        }
        b'*' | b'^' => is_small || word.contains(['.', '+', '-']) || right.starts_with('*'),
        b'!' => right.len() <= 3 && right.starts_with(char::is_uppercase) && !is_noise(left),
        _ => false,
    }
}

fn is_told(text: &str, word: &Span, likeness: Likeness) -> bool {
    let (value, around) = (&text[word.clone()], Surroundings::of(text, word));
    let is_paired = follows_user(around.before) && !value.contains('#');
    if likeness == Likeness::Faint && has_letter(value)
        || is_name(around)
        || (around.embed() && !is_paired && likeness < Likeness::Certain)
    {
        return false;
    }
    let is_told = match likeness {
        Likeness::Certain if stands_alone(around) => return true,
        Likeness::Chosen
            if (is_used(around)
                || around.lead_with(INTRODUCERS)
                || around.mention(LOCKED_THINGS))
                && stands_alone(around) =>
        {
            true
        }
        Likeness::Certain | Likeness::Chosen | Likeness::Likely => {
            around.mention(ACCESS_TOPICS) || (around.introduce() && around.mention(LOCKED_THINGS))
        }
        Likeness::Possible if is_used(around) && around.mention(LOCKED_THINGS) => true,
        Likeness::Possible => {
            (around.introduce() || follows_access(around)) && around.mention(ACCESS_TOPICS)
        }
        Likeness::Joined => around.introduce() && around.mention(ENTERING),
        Likeness::Faint => {
            ACCESS_TOPICS.closes(&around.subject())
                && around.introduce()
                && !is_amount(around.after)
        }
    };
    is_told && !is_called(around)
}

/// "It uses X", or "I changed it to X".
fn is_used(around: Surroundings) -> bool {
    around.lead_with(USES) || around.is_new_value()
}

/// `AUTH X`, or `htpasswd -nb ann X`.
fn follows_access(around: Surroundings) -> bool {
    let subject = around.subject();
    let shorter =
        std::iter::successors(Some(subject.as_str()), |it| Some(it.rsplit_once(' ')?.0.trim_end()));
    shorter.take(3).any(|words| ACCESS_TOPICS.closes(words))
}

/// Whether the value is the first half of `name=…`, `name: …` or `name / …`.
pub(in crate::redact) fn is_name(around: Surroundings) -> bool {
    let after = around.after.trim_start_matches(['`', '"']);
    after.starts_with(['=', ':', '：', '[', '/', '／']) || after.starts_with(" / ")
}

/// Whether the sentence says that the value is a user, a host, a version or the like.
pub(in crate::redact) fn is_called(around: Surroundings) -> bool {
    let subject = around.subject();
    if ACCOUNTS.closes(&subject) {
        // An account that "uses" a word has it for a password; one that "is" a word has it for a name.
        return !is_used(around);
    }
    NAMED_THINGS.closes(&subject)
        || (around.lead_with(BEFORE_NAME) && !around.is_new_value())
        || around.explain()
}

/// Whether `before` ends like `ann/`, and is no longer path.
fn follows_user(before: &str) -> bool {
    let name = before.strip_suffix('/').unwrap_or_default();
    let rest = name.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_@.".contains(c));
    (1..*LEN.end()).contains(&(name.len() - rest.len())) && !rest.ends_with(['/', '-', '~', '+'])
}

/// Whether the value is a word of a sentence or a whole string, and not a scrap of code or data.
fn stands_alone(around: Surroundings) -> bool {
    let is_edge = |c: char| !c.is_ascii() || c.is_whitespace() || "\"'`,:/*|".contains(c);
    around.before.chars().next_back().is_none_or(|c| is_edge(c) || c == '=' || c == '(')
        && around.after.chars().next().is_none_or(|c| is_edge(c) || ".?;)".contains(c))
}
