//! What one line of a message is: prose, an item of a list, a heading, or the edge of a code block.

use super::is_cjk;
use super::words::syntax::BULLETS;

/// Whether a line reads as prose: not indented or fenced, and with few digits and symbols.
pub(crate) fn is_prose(line: &str) -> bool {
    let is_plain = |c: char| c.is_alphabetic() || !c.is_ascii() || " ,'?\r\n".contains(c);
    let weight = |c: char| match (is_plain(c), is_cjk(c)) {
        (true, true) => 3,
        (true, false) => 1,
        (false, _) => -6,
    };
    !line.starts_with([' ', '\t', '`']) && line.chars().map(weight).sum::<i32>() >= 0
}

/// The text of a bulleted or numbered line.
pub(crate) fn list_item(line: &str) -> Option<&str> {
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let item = match line.len() - unnumbered.len() {
        0 => BULLETS.after(line)?,
        1 | 2 => unnumbered.strip_prefix(['.', ')', '、', '）'])?,
        _ => return None,
    };
    let is_decimal = unnumbered.starts_with('.') && item.starts_with(|c: char| c.is_ascii_digit());
    (!is_decimal).then(|| item.trim_start())
}

pub(crate) fn is_blank(line: &str) -> bool {
    line.trim_start().is_empty()
}

/// Whether `text` announces what follows it.
pub fn ends_in_colon(text: &str) -> bool {
    text.trim_end().ends_with([':', '：'])
}

/// The marker of the block that `line` opens or closes.
pub(crate) fn fence(line: &str) -> Option<&'static str> {
    ["```", "~~~", "\"\"\""].into_iter().find(|fence| line.matches(fence).count() % 2 == 1)
}

/// Whether `line` is a Markdown heading.
pub(crate) fn is_heading(line: &str) -> bool {
    line.starts_with('#') && line.trim_start_matches('#').starts_with(' ')
}
