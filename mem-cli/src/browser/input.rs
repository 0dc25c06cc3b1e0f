//! One line of text that is being typed. The cursor moves by what a reader sees as one character.

use mem_core::printable;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use unicode_segmentation::UnicodeSegmentation;

#[derive(Default)]
pub(super) struct Input {
    text: String,
    /// In bytes.
    cursor: usize,
}

impl Input {
    pub(super) fn new(text: &str) -> Self {
        let mut input = Self::default();
        input.insert(text);
        input
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    /// The text before the cursor, and the rest.
    pub(super) fn halves(&self) -> (&str, &str) {
        self.text.split_at(self.cursor)
    }

    pub(super) fn insert(&mut self, text: &str) {
        let text = printable(text).replace(['\n', '\t'], " ");
        self.text.insert_str(self.cursor, &text);
        self.cursor += text.len();
    }

    /// The keys are those of a shell's command line.
    pub(super) fn press(&mut self, key: KeyEvent) {
        use KeyCode::{Backspace, Char, Delete, End, Home, Left, Right};
        let (before, after) = self.halves();
        let previous = before.grapheme_indices(true).next_back().map_or(0, |(at, _)| at);
        let next = self.cursor + after.graphemes(true).next().map_or(0, str::len);
        let word_start = before.unicode_word_indices().next_back().map_or(0, |(at, _)| at);
        let word_end = after.unicode_word_indices().next().map(|(at, word)| at + word.len());
        let word_end = self.cursor + word_end.unwrap_or(after.len());
        let has = |modifier| key.modifiers.contains(modifier);
        let (control, alt) = (has(KeyModifiers::CONTROL), has(KeyModifiers::ALT));
        match (key.code, control, alt) {
            // Windows reports AltGr as both.
            (Char(typed), ..) if control == alt => self.insert(&typed.to_string()),
            (Left, false, false) | (Char('b'), true, _) => self.cursor = previous,
            (Right, false, false) | (Char('f'), true, _) => self.cursor = next,
            (Left | Char('b'), ..) => self.cursor = word_start,
            (Right | Char('f'), ..) => self.cursor = word_end,
            (Home, ..) | (Char('a'), true, _) => self.cursor = 0,
            (End, ..) | (Char('e'), true, _) => self.cursor = self.text.len(),
            (Backspace, _, false) | (Char('h'), true, _) => self.delete_to(previous),
            (Backspace, ..) | (Char('w'), true, _) => self.delete_to(word_start),
            (Delete, ..) | (Char('d'), true, _) => self.delete_to(next),
            (Char('u'), true, _) => self.delete_to(0),
            (Char('k'), true, _) => self.delete_to(self.text.len()),
            _ => {}
        }
    }

    fn delete_to(&mut self, other: usize) {
        let (start, end) = (self.cursor.min(other), self.cursor.max(other));
        self.text.replace_range(start..end, "");
        self.cursor = start;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cursor_never_splits_what_looks_like_one_character() {
        let mut input = Input::new("部署e\u{301}👩‍💻好");
        input.press(KeyCode::Left.into());
        input.press(KeyCode::Left.into());
        assert_eq!(input.halves(), ("部署e\u{301}", "👩‍💻好"));
        input.press(KeyCode::Backspace.into());
        input.press(KeyCode::Delete.into());
        assert_eq!(input.halves(), ("部署", "好"));
    }

    #[test]
    fn a_paste_becomes_one_printable_line_and_words_are_deleted_whole() {
        let mut input = Input::new("use\r\npnpm\u{7}\talways ");
        assert_eq!(input.text(), "use pnpm always ");
        input.press(KeyEvent::new(KeyCode::Char('w'), KeyModifiers::CONTROL));
        assert_eq!(input.halves(), ("use pnpm ", ""));
    }
}
