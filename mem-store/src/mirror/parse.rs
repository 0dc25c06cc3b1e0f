//! Reading a page as a person saved it. Each line ends up in the title, a section's heading, the
//! edition or a block, so that nothing is dropped unseen.
//!
//! A Markdown parser would not do: an item's words are to be kept as typed, not as rendered.

use std::ops::Range;

use mem_core::language::is_unspaced;
use mem_core::{Kind, Memory, MemoryId, printable};

use super::conditions::Conditions;
use super::escape::{self, BREAK, FENCES};
use super::page::{Edition, ItemMark, is_section, kind_under};

#[derive(Debug, Default)]
pub(super) struct ParsedPage {
    pub(super) title: Option<String>,
    pub(super) edition: Option<Edition>,
    pub(super) blocks: Vec<PageBlock>,
}

impl ParsedPage {
    /// The memories that its items name, in their order.
    pub(super) fn ids(&self) -> impl Iterator<Item = &MemoryId> {
        self.blocks.iter().filter_map(|block| Some(&block.mark.as_ref()?.id))
    }
}

/// A list item, or any other run of lines.
#[derive(Debug, Clone)]
pub(super) struct PageBlock {
    /// As it was typed.
    pub(super) source: String,
    pub(super) is_item: bool,
    pub(super) mark: Option<ItemMark>,
    /// The inside of the comment that holds the mark.
    pub(super) comment: String,
    /// That of its section.
    pub(super) kind: Option<Kind>,
    pub(super) text: String,
    pub(super) reason: Option<String>,
    pub(super) conditions: Conditions,
    /// Whether it has a line break that mem would not write.
    is_wrapped: bool,
}

impl PageBlock {
    pub(super) fn has_text(&self, text: &str) -> bool {
        self.is_same(&self.text, text)
    }

    /// Whether it has the text and the reason of `memory`.
    pub(super) fn says(&self, memory: &Memory) -> bool {
        self.has_text(&memory.text) && self.has_reason(memory.reason.as_deref())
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

    /// Reads the labels in `words`. An older mem wrote them as they stood in a text, and its mark
    /// shows that they are no more than that.
    fn with_conditions(self, words: &str) -> Self {
        if !words.contains("**") || self.is_as_written() {
            return self;
        }
        let (words, conditions) = Conditions::split_off(words);
        let (text, reason) = escape::decode(&words);
        Self { text, reason, conditions, ..self }
    }

    /// Wrapping may add and drop spaces anywhere, most of all in Chinese.
    fn is_same(&self, one: &str, other: &str) -> bool {
        let letters = |text: &str| text.split_whitespace().collect::<String>();
        one == other || (self.is_wrapped && letters(one) == letters(other))
    }
}

pub(super) fn parse(text: &str) -> ParsedPage {
    let text = printable(text);
    let (mut parser, mut start) = (PageParser::default(), 0);
    for (range, edition) in comments(&text, Edition::parse) {
        text[start..range.start].lines().for_each(|line| parser.read(line));
        parser.close();
        parser.page.edition.get_or_insert(edition);
        // A line that is appended to the file is not meant for the last section.
        parser.kind = None;
        start = range.end;
    }
    text[start..].lines().for_each(|line| parser.read(line));
    parser.close();
    parser.page
}

/// The blocks of a file that may be in another encoding, or an editor's swap file.
pub(super) fn parse_lossy(bytes: &[u8]) -> Vec<PageBlock> {
    parse(&crate::text::read_lossy(bytes).unwrap_or_default().replace('\0', "\n")).blocks
}

#[derive(Default)]
struct PageParser {
    page: ParsedPage,
    kind: Option<Kind>,
    open: Option<OpenBlock>,
}

/// The block that is being read.
#[derive(Default)]
struct OpenBlock {
    source: String,
    /// Its lines joined, without the bullet.
    words: String,
    indent: usize,
    is_item: bool,
    is_wrapped: bool,
    in_fence: bool,
    private_depth: usize,
    blank_lines: usize,
}

impl PageParser {
    fn read(&mut self, line: &str) {
        let content = line.trim();
        if content.is_empty() {
            self.open.iter_mut().for_each(|open| open.blank_lines += 1);
            return;
        }
        let is_rule = content.len() >= 3 && content.chars().all(|c| "-=*_ ".contains(c));
        let underlined = |open: &mut OpenBlock| {
            is_rule && !open.is_item && open.blank_lines == 0 && !open.source.contains('\n')
        };
        if let Some(open) = self.open.take_if(|open| underlined(open) && !open.in_fence) {
            let level = if content.starts_with('=') { "#" } else { "##" };
            return self.read(&format!("{level} {}", open.source));
        }
        if let Some(open) = self.open.as_mut().filter(|open| open.goes_on_with(line)) {
            return open.push(line);
        }
        self.close();
        if let Some((level, name)) = heading(content) {
            if level == 1 && self.page.title.is_none() {
                self.page.title = Some(name.to_owned());
                return;
            }
            self.kind = kind_under(name);
            if is_section(name) {
                return;
            }
        }
        let item = after_bullet(content).filter(|_| !is_rule);
        let mut open =
            OpenBlock { indent: indent(line), is_item: item.is_some(), ..OpenBlock::default() };
        open.source += content;
        open.add(item.unwrap_or(content));
        self.open = Some(open);
    }

    fn close(&mut self) {
        let Some(OpenBlock { source, words, is_item, is_wrapped, .. }) = self.open.take() else {
            return;
        };
        let kind = self.kind;
        let block = |source: &str, words: &str, mark, comment: &str, is_wrapped| {
            let (text, reason) = escape::decode(words);
            let (source, comment) = (source.to_owned(), comment.to_owned());
            let conditions = Conditions::default();
            PageBlock { source, is_item, mark, comment, kind, text, reason, conditions, is_wrapped }
                .with_conditions(words)
        };
        let marks: Vec<_> = comments(&words, ItemMark::parse).collect();
        // Filling a paragraph can run several items together, and then each ends with its mark.
        let mut start = 0;
        for (at, (range, mark)) in marks.iter().enumerate() {
            let before = words[start..range.start].trim();
            let before = after_bullet(before).filter(|_| at > 0).unwrap_or(before);
            let after = if at + 1 == marks.len() { &words[range.end..] } else { "" };
            let (own, is_wrapped) = (format!("{before}{after}"), is_wrapped || marks.len() > 1);
            let comment = words[range.clone()].trim_matches(['<', '!', '-', '>']).trim();
            self.page.blocks.push(block(&own, &own, Some(mark.clone()), comment, is_wrapped));
            start = range.end;
        }
        if marks.is_empty() && !(is_item && words.is_empty()) {
            self.page.blocks.push(block(&source, &words, None, "", is_wrapped));
        }
    }
}

impl OpenBlock {
    fn goes_on_with(&self, line: &str) -> bool {
        let (content, is_deeper) = (line.trim(), indent(line) > self.indent);
        let is_item = after_bullet(content).is_some();
        if self.ends_with_mark() {
            is_deeper && !is_item
        } else if self.in_fence || self.private_depth > 0 {
            // One that is never closed must not swallow the memories after it.
            is_deeper || comments(content, ItemMark::parse).next().is_none()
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

    fn push(&mut self, line: &str) {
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
fn comments<'a, T: 'a>(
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

fn indent(line: &str) -> usize {
    line.chars().take_while(|c| c.is_whitespace()).map(|c| if c == '\t' { 4 } else { 1 }).sum()
}

fn is_fence(content: &str) -> bool {
    FENCES.iter().any(|fence| content.strip_prefix(fence).is_some_and(|rest| !rest.contains(fence)))
}

fn heading(content: &str) -> Option<(usize, &str)> {
    let name = content.trim_start_matches('#');
    let level = content.len() - name.len();
    (level > 0 && name.starts_with(char::is_whitespace)).then(|| (level, name.trim()))
}

/// What follows `-`, `*`, `+`, `•`, `1.`, `1)` or `1、`.
fn after_bullet(content: &str) -> Option<&str> {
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
