//! Whether two texts have the same words.

use unicode_normalization::UnicodeNormalization;

use crate::language::is_cjk;

/// A longer word after a number is no symbol such as `MiB`.
const MAX_UNIT_LETTERS: usize = 4;

/// Whether the two differ only in case, width, spacing or the closing mark. Case counts in a unit
/// and in an option, as `Mb` is not `MB` and `-d` is not `-D`.
pub(crate) fn repeats(old: &str, new: &str) -> bool {
    words(old) == words(new)
}

fn words(text: &str) -> Vec<String> {
    // Chinese is written with or without spaces around Latin words and numbers.
    let spaced: String = text
        .nfkc()
        .flat_map(|c| if is_cjk(c) { [' ', c, ' '].to_vec() } else { [c].to_vec() })
        .collect();
    let mut follows_number = false;
    let fold = |word: &str| {
        let letters = word.chars().filter(|c| c.is_alphabetic()).count();
        let is_measure = follows_number || word.contains(char::is_numeric);
        let is_option = word.trim_start_matches('`').starts_with('-');
        follows_number = word.ends_with(char::is_numeric);
        let keeps_case = is_option || (is_measure && letters <= MAX_UNIT_LETTERS);
        if keeps_case { word.to_owned() } else { word.to_lowercase() }
    };
    spaced.trim_end_matches(['.', '。', '!', ' ', '\n']).split_whitespace().map(fold).collect()
}
