//! Grades how much a word looks like a password that a person chose.

use crate::language::Phrases;
use crate::language::words::secrets::{ATTRIBUTES, DESCRIPTIONS, FUNCTION_WORDS, TECHNICAL_NAMES};
use crate::language::words::shapes::{
    EASY_DIGITS, LOCKED_THINGS, NUMBERED_NAMES, RECORD_PREFIXES, RECORDS,
};
use crate::redact::noise::{has_both_cases, has_digit, has_letter, is_hex, is_noise};
use crate::redact::number::is_date;
use crate::redact::value::{Secrecy, prefix_while};

pub(super) const LEN: std::ops::RangeInclusive<usize> = 6..=32;
/// The length that most password rules ask for.
const MIN_STRONG: usize = 8;
/// Longer words with an underscore are names in code.
const MAX_JOINED: usize = 12;
/// Two digits up to this are more often a version, as in `angular17`.
const LATEST_VERSION: &str = "30";
pub(super) const SYMBOLS: [char; 8] = ['!', '@', '#', '$', '%', '^', '&', '*'];

/// How much a word looks like something that a person chose to log in with, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::redact) enum Likeness {
    /// `88888888`, `ubuntu2204`, `v2.1-rc1`: far more often something else.
    Faint,
    /// `blue-fox-42`, `snowball12`, `invoice7741`: as often a host, a release or a record.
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
            let has_symbol = word.trim_end_matches('!').contains(['!', '@']) && !is_notation(word);
            let is_chosen =
                has_symbol && has_both_cases(word) && Secrecy::of(word) >= Secrecy::Mixed;
            return (is_chosen || (is_scrambled && is_noise(word))).then_some(Self::Possible);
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
        let rest = &word[letters.len()..];
        let digits = prefix_while(rest, |c| c.is_ascii_digit());
        let is_product =
            (digits.len() <= 5 && !rest.starts_with('_') && NUMBERED_NAMES.has(letters))
                || (letters.len() > 2 && TECHNICAL_NAMES.has(letters));
        let is_commit = is_hex(word) && !has_both_cases(word) && !EASY_DIGITS.is_part_of(word);
        let is_code = is_commit || digits.starts_with("00") || !word.contains(char::is_lowercase);
        if is_code
            || (is_product && !(is_exclaimed && digits.len() > 3))
            || word.contains(['.', '+', '~'])
        {
            return Self::Faint;
        }
        if word.contains(['-', '_']) {
            return Self::of_joined(word);
        }
        let (is_long, is_mixed) = (word.len() >= MIN_STRONG, has_both_cases(word));
        let is_version = digits <= LATEST_VERSION || digits == "32" || digits == "64";
        let is_simple = rest.len() - digits.len() <= 4;
        let is_scrambled =
            (is_mixed || rest != digits) && (is_noise(word) || has_digit_for_vowel(word));
        let by_case = if is_mixed { Self::Likely } else { Self::Possible };
        match digits.len() {
            _ if RECORDS.has(letters) => Self::Joined,
            2.. if is_long && is_exclaimed && is_simple => Self::Chosen,
            5.. if is_simple && (letters.len() > 2 || is_mixed) && !is_date(digits) => Self::Chosen,
            4 if is_simple && letters.len() > 3 && !is_year_or_size(digits) => Self::Chosen,
            _ if is_long && is_scrambled => by_case,
            // `gravel9Tulip`. In names, 2 and 4 stand for "to" and "for".
            1 if is_long && is_mixed && letters.len() > 3 && digits != "2" && digits != "4" => {
                Self::Joined
            }
            _ if !is_simple => Self::Faint,
            5.. => Self::Likely,

            3.. if is_long => by_case,
            3.. if !letters.is_empty() => Self::Possible,
            2 if is_long && !is_version => by_case,
            2 if is_long => Self::Joined,
            _ => Self::Faint,
        }
    }

    /// For words with dashes or underscores between them.
    fn of_joined(word: &str) -> Self {
        let stem = word.trim_end_matches(|c: char| c.is_ascii_digit());
        let (digits, is_mixed) = (word.len() - stem.len(), has_both_cases(word));
        // The `T480` of a model's name has a letter of its own.
        let is_model = stem.rsplit(['-', '_']).next().is_some_and(|last| last.len() == 1);
        let is_numbered = digits >= 2 && !has_digit(stem) && !is_model;
        let is_scrambled = has_digit_for_vowel(word) || (is_mixed && !is_model && is_noise(word));
        // `Thr0stle-nest`, but not `Log4j-core`.
        let first = prefix_while(word, |c| c.is_ascii_alphanumeric());
        let is_disguised = has_digit_for_vowel(first)
            && first
                .rsplit(char::is_numeric)
                .next()
                .is_some_and(|end| end.len() > 2 && !has_both_cases(end));
        match word.len() {
            _ if is_mixed && (is_numbered || is_disguised) => Self::Likely,
            _ if is_mixed && has_inner_number(word) => Self::Possible,
            ..=MAX_JOINED if !word.contains('-') && (is_mixed || digits > 2) => Self::Possible,
            _ if is_numbered
                || is_scrambled
                || (is_mixed && digits == 1 && word.contains('_') && !is_model) =>
            {
                Self::Joined
            }
            _ => Self::Faint,
        }
    }
}

/// Whether `word` is a passphrase of at least `min` words, such as `maple-orbit-candle`. The names
/// in code and the compounds of prose are told by a word of the trade or of grammar among theirs.
pub(in crate::redact) fn is_joined_phrase(word: &str, min: usize) -> bool {
    const TRADE: [Phrases; 7] = [
        ATTRIBUTES,
        DESCRIPTIONS,
        FUNCTION_WORDS,
        LOCKED_THINGS,
        RECORDS,
        RECORD_PREFIXES,
        TECHNICAL_NAMES,
    ];
    let Some(joint) = word.chars().find(|c| "-_.+".contains(*c)) else { return false };
    let parts = || word.split(joint);
    let is_word = |part: &&str| {
        part.len() >= 3
            && part.starts_with(|c: char| c.is_ascii_alphabetic())
            && part.bytes().skip(1).all(|b| b.is_ascii_lowercase())
    };
    let count = parts().count();
    let is_trade = |part: &&str| TRADE.iter().any(|words| words.has(part));
    count >= min
        && parts().filter(is_word).count() >= 3
        && parts().all(|part| is_word(&part) || part.parse::<u8>().is_ok())
        && !word.ends_with("ed")
        // One word in four may be of the trade by chance, or one in five with the joints of code.
        && parts().filter(is_trade).count() * if joint == '-' { 4 } else { 5 } <= count
}

fn is_year_or_size(digits: &str) -> bool {
    digits
        .parse::<u16>()
        .is_ok_and(|number| (1_900..2_100).contains(&number) || number.is_power_of_two())
}

/// `driftwood-88-Amber` or `Bramble_60fox`, but not `Falcon-40b`.
fn has_inner_number(word: &str) -> bool {
    let pieces = Vec::from_iter(word.split(char::is_numeric));
    matches!(pieces[..], [left, "", right] if left.ends_with(['-', '_']) && left.len() > 4 && right.len() > 2)
}

/// `passw0rd`, `gr33n`.
fn has_digit_for_vowel(word: &str) -> bool {
    let pieces =
        Vec::from_iter(word.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()));
    pieces.windows(3).any(|it| {
        it[0].last().is_some_and(u8::is_ascii_alphabetic)
            && matches!(it[1], b"0" | b"1" | b"3" | b"4" | b"00" | b"33")
            && it[2][0].is_ascii_lowercase()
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
        // A handle, as in a changelog's thanks.
        b'@' if left.is_empty() && right.bytes().all(|b| b.is_ascii_alphanumeric()) => true,
        b'@' | b'#' if left.is_empty() => is_hex(right) || right.contains('%') || !is_noise(right),
        _ if left.is_empty() => !has_both_cases(right),
        b'@' => {
            is_small
                || right.contains('.')
                || (right.len() > 3 && RECORD_PREFIXES.has(right))
                || Secrecy::of(right) == Secrecy::Name
                || (is_hex(right) && has_letter(right) && right.len() >= 7)
                || (joins_names && !has_both_cases(left) && !right.contains(SYMBOLS))
        }
        b'#' => {
            let is_issue = is_number && (RECORDS.has(left) || left.contains('-'));
            let is_method = joins_names
                && name.starts_with(char::is_lowercase)
                && (right.len() < name.len() + 2
                    || !has_both_cases(left)
                    || right.contains(['-', '_']));
            is_issue || left.contains('.') || is_method
        }
        b'%' => word.split('%').skip(1).all(|rest| rest.get(..2).is_some_and(is_hex)),
        b'$' => {
            is_small
                || (follows_word && left.len() > MIN_STRONG && right.starts_with('$'))
                || (joins_names && right.ends_with("$1"))
        }
        b'*' | b'^' => is_small || word.contains(['.', '+', '-']) || right.starts_with('*'),
        b'!' => {
            right.len() <= 3
                && right.starts_with(char::is_uppercase)
                && has_digit(right)
                && !is_noise(left)
        }
        _ => false,
    }
}
