//! Whether the person writes Chinese, going by their own sentences and not by what they paste.

use super::own_sentences;
use crate::language::{head, is_chinese, is_han, without_quotations};

/// So much of a message is enough to tell.
const SAMPLE: usize = 400;
/// People of any language type "ok" and "git push".
const MIN_WORDS: usize = 3;
/// Chinese about code is full of English words, so one character outweighs this many.
const WORDS_TO_A_CHARACTER: usize = 3;

/// `None` if `message` says too little to tell.
pub fn is_written_in_chinese(message: &str) -> Option<bool> {
    let (mut characters, mut words) = (0, 0);
    for sentence in own_sentences(head(message, SAMPLE)) {
        let own = without_quotations(sentence.text);
        characters += if is_chinese(&own) { own.matches(is_han).count() } else { 0 };
        words += own.split_whitespace().filter(|word| word.contains(char::is_lowercase)).count();
    }
    let is_chinese = characters > 0 && characters * WORDS_TO_A_CHARACTER >= words;
    (is_chinese || words >= MIN_WORDS).then_some(is_chinese)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotations_pastes_and_short_answers_decide_nothing() {
        for (message, expected) in [
            ("Why does the build fail?", Some(false)),
            ("帮我 fix the failing test", Some(true)),
            ("继续", Some(true)),
            ("Change the label to \"确认订单\" please", Some(false)),
            (
                "看看这个\n```\nthe quick brown fox jumps over the lazy dog again and again and again\n```",
                Some(true),
            ),
            ("TypeError: cannot read properties of undefined", None),
            ("git push", None),
        ] {
            assert_eq!(is_written_in_chinese(message), expected, "{message}");
        }
    }
}
