//! Text without what hides in it, and without the differences that do not count.

use unicode_normalization::UnicodeNormalization;

/// `text` without the differences that never change its meaning.
pub(crate) fn canonical(text: &str) -> String {
    let folded: String = text.nfkc().flat_map(char::to_lowercase).collect();
    let words: Vec<&str> = folded.split_whitespace().collect();
    words.join(" ").trim_end_matches(['.', '。', '!', ' ']).to_owned()
}

/// Only the letters and digits of `text`, in lower case: what is left of it when someone copies it.
pub(crate) fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// `text` without what could drive a terminal or hide from a reader. Line feeds and tabs stay.
///
/// ```
/// assert_eq!(mem_core::printable("\x1b[1;32mUse pnpm\x1b[0m\r\n\x07"), "Use pnpm\n");
/// ```
pub fn printable(text: &str) -> String {
    let hides = |c| matches!(c, '\u{200B}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}' | '\u{E0000}'..='\u{E007F}');
    // The digits of a colour code would outlast its escape character.
    console::strip_ansi_codes(text)
        .replace("\r\n", "\n")
        .replace(['\r', '\u{85}', '\u{2028}', '\u{2029}'], "\n")
        .chars()
        .filter(|&c| matches!(c, '\n' | '\t') || !(c.is_control() || hides(c)))
        .collect()
}

/// Printable `text` on one line.
pub fn one_line(text: &str) -> String {
    printable(text).split_whitespace().collect::<Vec<_>>().join(" ")
}
