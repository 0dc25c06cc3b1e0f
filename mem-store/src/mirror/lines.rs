//! What a line of a page is, and which lines make one block.

use std::ops::Range;

use mem_core::language::is_unspaced;

use super::aside::is_fence;
use super::escape::{BREAK, FENCES};
use super::page::ItemMark;

/// The block that is being read.
#[derive(Default)]
pub(super) struct OpenBlock {
    pub(super) source: String,
    /// Its lines joined, without the bullet.
    pub(super) words: String,
    indent: usize,
    pub(super) is_item: bool,
    pub(super) is_wrapped: bool,
    in_fence: bool,
    private_depth: usize,
    pub(super) blank_lines: usize,
}

impl OpenBlock {
    /// `item` is what follows the bullet of `line`, if it is an item.
    pub(super) fn new(line: &str, item: Option<&str>) -> Self {
        let (source, is_item) = (line.trim().to_owned(), item.is_some());
        let mut open = Self { source, indent: indent(line), is_item, ..Self::default() };
        open.add(item.unwrap_or(line.trim()));
        open
    }

    /// Whether a rule under it makes it a heading.
    pub(super) fn can_be_underlined(&self) -> bool {
        !(self.is_item || self.in_fence || self.blank_lines > 0 || self.source.contains('\n'))
    }

    /// Whether `line` is part of it, whatever that starts with.
    pub(super) fn encloses(&self, line: &str) -> bool {
        let is_inside = self.is_item && indent(line) > self.indent && !self.ends_with_mark();
        is_inside || self.in_fence || self.private_depth > 0
    }

    pub(super) fn goes_on_with(&self, line: &str) -> bool {
        let (content, is_deeper) = (line.trim(), indent(line) > self.indent);
        let is_item = after_bullet(content).is_some();
        if self.ends_with_mark() {
            is_deeper && !is_item
        } else if self.in_fence || self.private_depth > 0 {
            // One that is never closed must not swallow the memories after it.
            is_deeper || !has_mark(content)
        } else if self.is_item && is_deeper {
            true
        } else {
            let is_heading = heading(content).is_some() || heading(&self.source).is_some();
            self.blank_lines == 0 && !is_item && !is_heading
        }
    }

    fn ends_with_mark(&self) -> bool {
        let last = self.words.ends_with("-->").then(|| self.words.rsplit_once("<!--")).flatten();
        last.is_some_and(|(_, comment)| ItemMark::parse(comment).is_some())
    }

    pub(super) fn push(&mut self, line: &str) {
        let mut content = line.trim();
        let breaks = "\n".repeat(1 + std::mem::take(&mut self.blank_lines));
        self.source += &breaks;
        self.source += line.trim_end();
        if !self.words.ends_with(BREAK) {
            self.is_wrapped |= !content.starts_with("<!--");
            let stands_apart =
                breaks.len() > 1 || is_fence(content) || after_bullet(content).is_some();
            if self.in_fence {
                let margin = line.bytes().take(self.indent + 2).take_while(|&c| c == b' ').count();
                content = line[margin..].trim_end();
            }
            if self.in_fence || stands_apart || FENCES.iter().any(|end| self.words.ends_with(end)) {
                self.words += &breaks;
            } else if !(self.words.ends_with(is_unspaced) && content.starts_with(is_unspaced)) {
                self.words.push(' ');
            }
        }
        self.add(content);
    }

    fn add(&mut self, content: &str) {
        self.words += content;
        self.in_fence ^= is_fence(content.trim_start());
        self.private_depth = mem_core::private_depth(self.private_depth, content);
    }
}

/// The comments that `parse` understands, with their places.
pub(super) fn comments<'a, T: 'a>(
    text: &'a str,
    parse: fn(&str) -> Option<T>,
) -> impl Iterator<Item = (Range<usize>, T)> + 'a {
    let mut done = 0;
    text.match_indices("-->").filter_map(move |(end, close)| {
        let from = std::mem::replace(&mut done, end + close.len());
        let (before, inside) = text[from..end].rsplit_once("<!--")?;
        Some((from + before.len()..done, parse(inside)?))
    })
}

pub(super) fn has_mark(text: &str) -> bool {
    comments(text, ItemMark::parse).next().is_some()
}

fn indent(line: &str) -> usize {
    line.chars().take_while(|c| c.is_whitespace()).map(|c| if c == '\t' { 4 } else { 1 }).sum()
}

pub(super) fn heading(content: &str) -> Option<(usize, &str)> {
    let name = content.trim_start_matches('#');
    let level = content.len() - name.len();
    (level > 0 && name.starts_with(char::is_whitespace)).then(|| (level, name.trim()))
}

/// What follows `-`, `*`, `+`, `•`, `1.`, `1)` or `1、`.
pub(super) fn after_bullet(content: &str) -> Option<&str> {
    let unnumbered = content.trim_start_matches(|c: char| c.is_ascii_digit());
    let bullets: &[char] = match content.len() - unnumbered.len() {
        0 => &['-', '*', '+', '•', '–', '－'],
        _ => &['.', ')', '、'],
    };
    let rest = unnumbered.strip_prefix(bullets)?;
    // Chinese is typed with no space after the bullet.
    let is_apart = rest.chars().next().is_none_or(|c| c.is_whitespace() || c >= '\u{2E80}');
    is_apart.then(|| rest.trim_start())
}
