//! Telling whether a summary repeats a memory's words, and taking them out.

use super::SessionSummary;
use crate::language::{canonical, letters, sentences};

/// A shorter run of letters, in bytes, turns up in unrelated words by chance.
const MIN_WHOLE: usize = 4;
/// A shorter piece of a text does not give that text away.
const MIN_PIECE: usize = 12;

/// A text without the case, spacing and punctuation that a summary may change.
#[derive(Debug)]
pub(crate) struct QuotedText(String);

impl QuotedText {
    pub(crate) fn of(text: &str) -> Self {
        Self(letters(&canonical(text)))
    }

    /// Whether `text` holds all of these words, or one of its sentences is a piece of them.
    pub(crate) fn is_in(&self, text: &str) -> bool {
        Self::any_in(&[self], text)
    }

    /// The same for any of `quotes`. They may be many, so `text` is prepared once.
    fn any_in(quotes: &[&Self], text: &str) -> bool {
        let whole = Self::of(text);
        let pieces = sentences(text).map(|sentence| Self::of(sentence).0);
        let pieces = Vec::from_iter(pieces.filter(|piece| piece.len() >= MIN_PIECE));
        quotes.iter().any(|quote| {
            quote.is_part_of(&whole)
                || pieces.iter().any(|piece| quote.0.contains(piece))
                || quote.is_cut_off_in(text, &whole.0)
        })
    }

    /// Whether `whole` holds all of these words.
    pub(crate) fn is_part_of(&self, whole: &Self) -> bool {
        (whole.0 == self.0 && !whole.0.is_empty())
            || (self.0.len() >= MIN_WHOLE && whole.0.contains(&self.0))
    }

    /// Whether `text` was clipped in the middle of these words.
    fn is_cut_off_in(&self, text: &str, whole: &str) -> bool {
        let mut tails = whole.char_indices().map(|(at, _)| &whole[at..]);
        text.ends_with('…') && tails.any(|tail| tail.len() >= MIN_PIECE && self.0.starts_with(tail))
    }
}

/// The text of a summary without the items that repeat any of `quotes`; `None` if none does.
/// A roll-up, or a summary that someone else wrote, loses whole lines.
pub(crate) fn unquote(text: &str, quotes: &[&QuotedText]) -> Option<String> {
    let is_clean = |item: &str| !QuotedText::any_in(quotes, item);
    let Some(before) = SessionSummary::parse(text) else {
        let clean: Vec<&str> = text.lines().filter(|line| is_clean(line)).collect();
        return (clean.len() < text.lines().count()).then(|| clean.join("\n"));
    };
    let mut after = before.clone();
    after.retain_work(is_clean);
    after.decided.retain(|item| is_clean(item));
    // A memory that names a file does not make the file's name its own.
    after.changed.retain(|file| {
        let name = QuotedText::of(file).0;
        quotes.iter().all(|quote| quote.0 != name)
    });
    (after != before).then(|| after.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quote_is_found_whole_tidied_or_cut() {
        let quote = QuotedText::of("We bill through Paddle; never through Stripe.");
        assert!(quote.is_in("we bill through Paddle, never through Stripe"));
        assert!(quote.is_in("Note that we bill through Paddle, never through Stripe, and fix it"));
        assert!(quote.is_in("Fix the invoice, as we bill through Paddle…"));
        assert!(!quote.is_in("Add a Paddle webhook"));
        assert!(!QuotedText::of("Go").is_in("Fix the logo"));
    }
}
