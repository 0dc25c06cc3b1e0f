//! Reading JSON that JavaScript wrote, whose strings may have been cut inside a character.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use serde::de::DeserializeOwned;

const HIGH_SURROGATES: RangeInclusive<u32> = 0xD800..=0xDBFF;
const LOW_SURROGATES: RangeInclusive<u32> = 0xDC00..=0xDFFF;
const REPLACEMENT: &str = r"\ufffd";
const ESCAPE_LEN: usize = REPLACEMENT.len();

/// Parses `bytes`, reading invalid UTF-8 and unpaired surrogate escapes as U+FFFD.
pub fn from_slice<T: DeserializeOwned>(bytes: &[u8]) -> serde_json::Result<T> {
    serde_json::from_str(&mend(bytes))
}

/// The text that [`from_slice`] parses, for callers that borrow from it.
///
/// Valid UTF-8 keeps its length, so offsets into the result hold for the original.
pub fn mend(bytes: &[u8]) -> Cow<'_, str> {
    let mut text = String::from_utf8_lossy(bytes);
    // Few lines have such an escape, and most have hundreds of others.
    if memchr::memmem::find(bytes, br"\u").is_none() {
        return text;
    }
    let mut at = 0;
    while let Some(skipped) = text.as_bytes().get(at..).and_then(|rest| memchr::memchr(b'\\', rest))
    {
        at += skipped;
        let is = |range: RangeInclusive<u32>, at| {
            escape(&text, at).is_some_and(|unit| range.contains(&unit))
        };
        if is(HIGH_SURROGATES, at) && is(LOW_SURROGATES, at + ESCAPE_LEN) {
            at += 2 * ESCAPE_LEN;
            continue;
        }
        if is(HIGH_SURROGATES, at) || is(LOW_SURROGATES, at) {
            text.to_mut().replace_range(at..at + ESCAPE_LEN, REPLACEMENT);
        }
        // The escaped character may be a backslash, which starts nothing.
        at += 2;
    }
    text
}

/// The UTF-16 unit of the `\uXXXX` escape at `at`.
fn escape(text: &str, at: usize) -> Option<u32> {
    let digits = text.as_bytes().get(at..at + ESCAPE_LEN)?.strip_prefix(br"\u")?;
    digits.iter().try_fold(0, |unit, &digit| Some(unit * 16 + char::from(digit).to_digit(16)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_broken_character_costs_only_itself() {
        let cases: &[(&[u8], &str)] = &[
            (br#""a\ud83db""#, "a\u{fffd}b"),
            (br#""\uDE00\uD83D""#, "\u{fffd}\u{fffd}"),
            (br#""\ud83d\ud83d\ude00\u4e2d""#, "\u{fffd}😀中"),
            (br#""\\ud83d""#, r"\ud83d"),
            (br#""\\\ud83d\n""#, "\\\u{fffd}\n"),
            (b"\"a\xe4\xb8b\xff\"", "a\u{fffd}b\u{fffd}"),
        ];
        for (json, expected) in cases {
            assert_eq!(from_slice::<String>(json).unwrap(), *expected);
        }
    }

    #[test]
    fn what_is_not_json_is_still_an_error() {
        for json in ["", "\"\\", r#""\ud8"#, r#""\中文""#, r#""\u中文""#] {
            assert!(from_slice::<String>(json.as_bytes()).is_err(), "{json}");
        }
    }
}
