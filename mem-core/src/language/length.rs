//! Measuring and cutting text, so that English and Chinese of one meaning have one size.

use super::{is_cjk, is_han, is_pause};

/// The length of `text` in words, where two Chinese characters make one.
pub fn word_count(text: &str) -> usize {
    let words = text.split(|c: char| c.is_whitespace() || is_han(c) || is_pause(c));
    words.filter(|word| word.contains(char::is_alphanumeric)).count()
        + text.matches(is_han).count().div_ceil(2)
}

/// A Chinese character says about as much as three Latin letters.
fn weight(c: char) -> usize {
    if is_cjk(c) { 3 } else { 1 }
}

/// The longest start of `text` whose size is within `limit`.
pub(crate) fn head(text: &str, limit: usize) -> &str {
    let mut used = 0;
    let past = text.char_indices().find(|&(_, c)| {
        used += weight(c);
        used > limit
    });
    past.map_or(text, |(at, _)| &text[..at])
}

/// The longest end of `text` whose size is within `limit`.
pub(crate) fn tail(text: &str, limit: usize) -> &str {
    let mut used = 0;
    let past = text.char_indices().rfind(|&(_, c)| {
        used += weight(c);
        used > limit
    });
    past.map_or(text, |(at, c)| &text[at + c.len_utf8()..])
}

/// `text` within a size of `limit` Latin letters, cut between words and marked with `…` if it was longer.
pub fn clip(text: &str, limit: usize) -> String {
    cut_after(text, head(text, limit).len())
}

/// The same within a number of characters, the mark included.
pub fn clip_chars(text: &str, limit: usize) -> String {
    let last = text.char_indices().nth(limit - 1).filter(|_| text.chars().nth(limit).is_some());
    cut_after(text, last.map_or(text.len(), |(at, _)| at))
}

fn cut_after(text: &str, length: usize) -> String {
    let (start, rest) = text.split_at(length);
    if rest.is_empty() {
        return text.to_owned();
    }
    let in_word = |c: char| c.is_alphanumeric() && !is_cjk(c);
    let whole_words = Some(start.trim_end_matches(in_word))
        .filter(|shorter| rest.starts_with(in_word) && shorter.len() > start.len() / 2);
    let is_loose = |c: char| c.is_whitespace() || matches!(c, ',' | '，' | '、');
    format!("{}…", whole_words.unwrap_or(start).trim_end_matches(is_loose))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clipping_keeps_words_and_characters_whole() {
        assert_eq!(clip("deploy the service", 14), "deploy the…");
        assert_eq!(clip("部署之前先跑迁移", 10), "部署之…");
        assert_eq!(clip_chars("部署之前，先跑迁移", 6), "部署之前…");
        assert_eq!(clip_chars("部署之前", 4), "部署之前");
        assert_eq!(clip("short", 10), "short");
    }
}
