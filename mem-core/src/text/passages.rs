//! Cutting long text into pieces that one vector can stand for.

use super::is_cjk;

/// The size of a passage, about 80 tokens. One vector for much more blurs what each sentence says.
pub(super) const PASSAGE: usize = 360;

/// A Chinese character says about as much as three Latin letters.
fn weight(c: char) -> usize {
    if is_cjk(c) { 3 } else { 1 }
}

/// The longest start of `text` whose size is within `limit`.
pub(super) fn head(text: &str, limit: usize) -> &str {
    let mut used = 0;
    let past = text.char_indices().find(|&(_, c)| {
        used += weight(c);
        used > limit
    });
    past.map_or(text, |(at, _)| &text[..at])
}

/// The longest end of `text` whose size is within `limit`.
pub(super) fn tail(text: &str, limit: usize) -> &str {
    let mut used = 0;
    let past = text.char_indices().rfind(|&(_, c)| {
        used += weight(c);
        used > limit
    });
    past.map_or(text, |(at, c)| &text[at + c.len_utf8()..])
}

/// `text` within a size of `limit` Latin letters, cut between words and marked with `…` if it was longer.
pub(crate) fn clip(text: &str, limit: usize) -> String {
    let start = head(text, limit);
    if start.len() == text.len() {
        return text.to_owned();
    }
    let in_word = |c: char| c.is_alphanumeric() && !is_cjk(c);
    let whole_words = Some(start.trim_end_matches(in_word)).filter(|shorter| {
        text[start.len()..].starts_with(in_word) && shorter.len() > start.len() / 2
    });
    format!("{}…", whole_words.unwrap_or(start).trim_end())
}

/// Sentences and lines, which joined together give `text` back.
pub(crate) fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut previous = ' ';
    text.split_inclusive(move |c: char| {
        let ends = matches!(c, '\n' | '。' | '！' | '？')
            || (c == ' ' && matches!(previous, '.' | '!' | '?'));
        previous = c;
        ends
    })
}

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

    fn size(text: &str) -> usize {
        text.chars().map(weight).sum()
    }

    #[test]
    fn a_short_text_is_one_passage() {
        assert_eq!(passages(" Use pnpm. Never npm. "), ["Use pnpm. Never npm."]);
    }

    #[test]
    fn passages_cover_a_long_text_in_whole_sentences() {
        let text = "部署之前先跑迁移。".repeat(40) + "Roll back with the previous tag.";
        let passages = passages(&text);
        assert!(
            passages
                .iter()
                .all(|passage| size(passage) <= PASSAGE && passage.ends_with(['。', '.']))
        );
        assert_eq!(passages[..passages.len() - 1].concat(), text);
        assert_eq!(passages.last(), Some(&"Roll back with the previous tag."));
    }

    #[test]
    fn a_text_with_no_sentence_end_is_still_cut() {
        let text = "a字".repeat(1_000);
        assert!(passages(&text).iter().all(|passage| size(passage) <= PASSAGE));
        assert_eq!(passages(&text).concat(), text);
    }

    #[test]
    fn clipping_keeps_words_and_characters_whole() {
        assert_eq!(clip("deploy the service", 14), "deploy the…");
        assert_eq!(clip("部署之前先跑迁移", 10), "部署之…");
        assert_eq!(clip("short", 10), "short");
    }
}
