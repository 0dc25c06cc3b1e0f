//! One item of a page, or other lines, and how it compares with a memory.

use mem_core::{Kind, Memory};

use super::conditions::Conditions;
use super::escape;
use super::page::ItemMark;

/// A list item, or any other run of lines.
#[derive(Debug, Clone, Default)]
pub(super) struct PageBlock {
    /// As it was typed.
    pub(super) source: String,
    /// Its lines joined, without the bullet and the mark.
    pub(super) words: String,
    pub(super) is_item: bool,
    /// Whether it is commented out, and so is not the memory that its mark names.
    pub(super) is_hidden: bool,
    pub(super) mark: Option<ItemMark>,
    /// The inside of the comment that holds the mark.
    pub(super) comment: String,
    /// That of its section.
    pub(super) kind: Option<Kind>,
    pub(super) text: String,
    pub(super) reason: Option<String>,
    pub(super) conditions: Conditions,
    /// Whether it has a line break that mem would not write.
    pub(super) is_wrapped: bool,
}

impl PageBlock {
    pub(super) fn has_text(&self, text: &str) -> bool {
        self.is_same(&self.text, text)
    }

    /// Whether it has the text and the reason of `memory`.
    pub(super) fn says(&self, memory: &Memory) -> bool {
        self.has_text(&memory.text) && self.has_reason(memory.reason.as_deref())
    }

    /// Whether it has its hints and its forbidden calls too, and an end date if that has one.
    pub(super) fn says_all_of(&self, memory: &Memory) -> bool {
        let (own, stored) = (&self.conditions, Conditions::of(memory));
        self.says(memory)
            && self.has_list(&stored, |of| &of.when)
            && self.has_list(&stored, |of| &of.forbids)
            && own.until.is_empty() == stored.until.is_empty()
    }

    pub(super) fn has_reason(&self, reason: Option<&str>) -> bool {
        self.is_same(self.reason.as_deref().unwrap_or_default(), reason.unwrap_or_default())
    }

    /// Whether it has the same entries as `other` in one of its lists.
    pub(super) fn has_list(
        &self,
        other: &Conditions,
        list: fn(&Conditions) -> &Vec<String>,
    ) -> bool {
        self.is_same(&list(&self.conditions).join("|"), &list(other).join("|"))
    }

    pub(super) fn is_as_written(&self) -> bool {
        self.mark.as_ref().is_some_and(|mark| mark.fits(self))
    }

    /// Reads the text and the labels in `words`. An older mem wrote labels as they stood in a text,
    /// and its mark shows that they are no more than that.
    pub(super) fn with_words(self, words: &str) -> Self {
        let ((text, reason), conditions) = (escape::decode(words), Conditions::default());
        let whole = Self { words: words.to_owned(), text, reason, conditions, ..self };
        if !words.contains("**") || whole.is_as_written() {
            return whole;
        }
        let (words, conditions) = Conditions::split_off(words);
        let (text, reason) = escape::decode(&words);
        Self { text, reason, conditions, ..whole }
    }

    /// Wrapping may add and drop spaces anywhere, most of all in Chinese.
    fn is_same(&self, one: &str, other: &str) -> bool {
        let letters = |text: &str| text.split_whitespace().collect::<String>();
        one == other || (self.is_wrapped && letters(one) == letters(other))
    }
}
