//! Cutting long text into pieces that one vector can stand for.

use super::{head, sentences};

/// The size of a passage, about 80 tokens. One vector for much more blurs what each sentence says.
pub(crate) const PASSAGE: usize = 360;

/// A memory's text in passages of whole sentences, so that its last part is found like its first.
pub(crate) fn passages(text: &str) -> Vec<&str> {
    let mut passages = Vec::new();
    let mut rest = text.trim();
    while head(rest, PASSAGE).len() < rest.len() {
        let window = head(rest, PASSAGE);
        let unfinished = sentences(window).last().filter(|last| last.len() < window.len());
        let (passage, next) = rest.split_at(window.len() - unfinished.map_or(0, str::len));
        passages.push(passage.trim_end());
        rest = next.trim_start();
    }
    passages.push(rest);
    // A last sentence often holds the point, and shares a vector with whatever precedes it.
    let last = sentences(rest).last().filter(|last| passages.len() > 1 && last.len() < rest.len());
    passages.extend(last.map(str::trim));
    passages
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fits(passage: &str) -> bool {
        head(passage, PASSAGE) == passage
    }

    #[test]
    fn a_short_text_is_one_passage() {
        assert_eq!(passages(" Use pnpm. Never npm. "), ["Use pnpm. Never npm."]);
    }

    #[test]
    fn passages_cover_a_long_text_in_whole_sentences() {
        let text = "部署之前先跑迁移。".repeat(40) + "Roll back with the previous tag.";
        let passages = passages(&text);
        assert!(passages.iter().all(|passage| fits(passage) && passage.ends_with(['。', '.'])));
        assert_eq!(passages[..passages.len() - 1].concat(), text);
        assert_eq!(passages.last(), Some(&"Roll back with the previous tag."));
    }

    #[test]
    fn a_text_with_no_sentence_end_is_still_cut() {
        let text = "a字".repeat(1_000);
        assert!(passages(&text).iter().all(|passage| fits(passage)));
        assert_eq!(passages(&text).concat(), text);
    }
}
