//! Ways to cut and compare text that work for English and Chinese alike.

mod glossary;
mod keywords;
mod passages;
mod query;
mod terms;

use unicode_normalization::UnicodeNormalization;

pub(crate) use keywords::Keywords;
pub(crate) use passages::{clip, passages, sentences};
pub(crate) use query::{is_typed, query_parts};
pub use terms::{Term, Terms};

/// Whether `c` is from a script that is indexed by characters rather than by words.
pub(crate) fn is_cjk(c: char) -> bool {
    matches!(c,
        '\u{3040}'..='\u{30FA}' | '\u{30FC}'..='\u{30FF}' | '\u{3400}'..='\u{4DBF}' | '\u{4E00}'..='\u{9FFF}'
        | '\u{AC00}'..='\u{D7AF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{323AF}')
}

/// `text` without the differences that never change its meaning.
pub(crate) fn canonical(text: &str) -> String {
    let folded: String = text.nfkc().flat_map(char::to_lowercase).collect();
    let words: Vec<&str> = folded.split_whitespace().collect();
    words.join(" ").trim_end_matches(['.', '。', '!', ' ']).to_owned()
}

/// `text` without what could drive a terminal or hide from a reader. Line feeds and tabs stay.
///
/// ```
/// assert_eq!(mem_core::printable("\x1b[1;32mUse pnpm\x1b[0m\r\n\x07"), "Use pnpm\n");
/// ```
pub fn printable(text: &str) -> String {
    let hides = |c| matches!(c, '\u{200B}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}' | '\u{E0000}'..='\u{E007F}');
    without_colours(text)
        .replace("\r\n", "\n")
        .replace(['\r', '\u{85}', '\u{2028}', '\u{2029}'], "\n")
        .chars()
        .filter(|&c| matches!(c, '\n' | '\t') || !(c.is_control() || hides(c)))
        .collect()
}

/// Text copied from a terminal has colour codes, whose digits would outlast their escape character.
fn without_colours(text: &str) -> String {
    let mut pieces = text.split("\x1b[");
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |plain, piece| {
        match piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').strip_prefix('m') {
            Some(rest) => plain + rest,
            None => plain + "[" + piece,
        }
    })
}

/// Printable `text` on one line.
pub fn one_line(text: &str) -> String {
    printable(text).split_whitespace().collect::<Vec<_>>().join(" ")
}
