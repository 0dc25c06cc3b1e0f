//! Small numbers that are written as words.

const ENGLISH: [&str; 11] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
const CHINESE: [&str; 11] = ["零", "一", "二", "三", "四", "五", "六", "七", "八", "九", "十"];

/// The value of a lower-case word or a Chinese character, from zero to ten.
pub(crate) fn numeral(word: &str) -> Option<u8> {
    let word = if word == "两" { "二" } else { word };
    (0..)
        .zip(ENGLISH)
        .chain((0..).zip(CHINESE))
        .find_map(|(value, name)| (name == word).then_some(value))
}
