//! Whether a document says something, however either of them is laid out.

/// The letters of a document.
#[derive(Debug, Default)]
pub struct Wording(String);

impl Wording {
    /// Of the document with this text.
    pub fn of(text: &str) -> Self {
        Self(text.chars().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect())
    }

    /// Whether each heading, line and table cell of `text` stands somewhere in the document.
    pub fn has(&self, text: &str) -> bool {
        let mut pieces = text.split(['\n', '>', ':', '：', ';', ',']).map(Self::of);
        !self.0.is_empty() && pieces.all(|piece| self.0.contains(&piece.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layout_makes_no_difference_and_words_do() {
        let document = Wording::of(
            "# Tests\n\nIntro.\n\n* **Never** sleep\n  in a test\n\n## 数据库\n1、金额用分",
        );
        assert!(
            document.has("Tests: Never sleep in a test.")
                && document.has("Tests > 数据库：金额用分")
        );
        assert!(!document.has("Tests: Never test in a sleep") && !Wording::default().has("1"));
    }
}
