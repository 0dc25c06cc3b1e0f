//! Reading a page as a person saved it. Each line ends up in the front matter, the title, the preface,
//! a section's heading, the edition or a block, so that nothing is dropped unseen.
//!
//! A Markdown parser would not do: an item's words are to be kept as typed, not as rendered.

use mem_core::{Kind, MemoryId, printable};

use super::aside::{self, Aside, HTML, is_fence};
use super::block::PageBlock;
use super::lines::{OpenBlock, after_bullet, comments, has_mark, heading};
use super::page::{Edition, ItemMark, is_section, kind_under};

#[derive(Debug, Default)]
pub(super) struct ParsedPage {
    pub(super) front_matter: String,
    pub(super) title: Option<String>,
    /// A table of contents, and the comments that hide no item. They stand under the title.
    pub(super) preface: String,
    pub(super) edition: Option<Edition>,
    pub(super) blocks: Vec<PageBlock>,
}

impl ParsedPage {
    /// The memories that its items name, in their order.
    pub(super) fn ids(&self) -> impl Iterator<Item = &MemoryId> {
        let shown = self.blocks.iter().filter(|block| !block.is_hidden);
        shown.filter_map(|block| Some(&block.mark.as_ref()?.id))
    }
}

pub(super) fn parse(text: &str) -> ParsedPage {
    let text = printable(text);
    let front_matter = aside::front_matter(&text, has_mark).unwrap_or_default();
    let (text, mut parser, mut start) = (&text[front_matter.len()..], PageParser::default(), 0);
    parser.page.front_matter = front_matter.trim().to_owned();
    for (range, edition) in comments(text, Edition::parse) {
        parser.read_all(&text[start..range.start]);
        parser.page.edition.get_or_insert(edition);
        // A line that is appended to the file is not meant for the last section.
        parser.kind = None;
        start = range.end;
    }
    parser.read_all(&text[start..]);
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
    /// Whether it reads the inside of a comment or a fenced block.
    is_nested: bool,
    /// Whether one of those was never closed. Looking for the end of each would take quadratic time.
    is_unclosed: bool,
    /// Whether the last line went into the preface.
    in_preface: bool,
}

impl PageParser {
    fn read_all(&mut self, mut text: &str) {
        while let Some(line) = text.split_inclusive('\n').next() {
            let is_free =
                !self.is_nested && !self.open.as_ref().is_some_and(|it| it.encloses(line));
            let sight = if self.is_unclosed { line } else { text };
            let length = is_free.then(|| self.read_aside(line, sight)).flatten();
            if length.is_none() {
                self.in_preface = false;
                self.read(line.trim_end());
            }
            text = &text[length.unwrap_or(line.len())..];
        }
        self.close();
    }

    /// Reads what `line` opens in `text` if that is no memory, and returns its length.
    fn read_aside(&mut self, line: &str, text: &str) -> Option<usize> {
        let content = line.trim();
        let is_in_item = self.open.as_ref().is_some_and(|it| it.is_item && it.goes_on_with(line));
        if after_bullet(content).is_some_and(aside::is_contents_entry) || content == "[TOC]" {
            self.add_to_preface(line);
            Some(line.len())
        } else if aside::opens_comment(content) {
            let comment = aside::comment(text);
            self.is_unclosed |= comment.is_none();
            let comment = comment.or_else(|| aside::half_comment(line));
            comment
                .filter(|it| ItemMark::parse(it.inside).is_none())
                .map(|it| self.read_comment(&it))
        } else if is_fence(content) && !is_in_item {
            let fence = aside::fence(text);
            self.is_unclosed |= fence.is_none();
            fence.map(|fence| self.read_fence(&fence))
        } else {
            None
        }
    }

    fn read_comment(&mut self, comment: &Aside<'_>) -> usize {
        let blocks = self.blocks_in(comment.inside);
        if blocks.iter().any(|block| block.is_item || block.mark.is_some()) {
            self.close();
            let hidden = blocks.into_iter().map(|block| PageBlock { is_hidden: true, ..block });
            self.page.blocks.extend(hidden);
        } else {
            self.add_to_preface(comment.source);
        }
        comment.source.len()
    }

    /// Two stray fences must not take away the memories between them.
    fn read_fence(&mut self, fence: &Aside<'_>) -> usize {
        let code = |source: &str| {
            PageBlock { source: source.trim().to_owned(), ..PageBlock::default() }
                .with_words(source)
        };
        self.close();
        if has_mark(fence.inside) {
            let blocks = self.blocks_in(fence.inside).into_iter().map(|block| match block.mark {
                Some(_) => block,
                None => code(&format!("~~~~\n{}\n~~~~", block.source)),
            });
            self.page.blocks.extend(blocks);
        } else {
            self.page.blocks.push(code(fence.source));
        }
        fence.source.len()
    }

    fn blocks_in(&self, inside: &str) -> Vec<PageBlock> {
        let mut parser = Self { kind: self.kind, is_nested: true, ..Self::default() };
        parser.read_all(inside);
        parser.page.blocks
    }

    /// A heading right above `lines` goes with them.
    fn add_to_preface(&mut self, lines: &str) {
        let above = self.open.take_if(|open| heading(&open.source).is_some());
        self.close();
        let preface = &mut self.page.preface;
        preface.extend(above.map(|heading| format!("\n{}\n", heading.source)));
        if !std::mem::replace(&mut self.in_preface, true) {
            preface.push('\n');
        }
        preface.extend([lines.trim_end(), "\n"]);
    }

    fn read(&mut self, line: &str) {
        let content = line.trim();
        if content.is_empty() {
            self.open.iter_mut().for_each(|open| open.blank_lines += 1);
            return;
        }
        let is_rule = content.len() >= 3 && content.chars().all(|c| "-=*_ ".contains(c));
        if let Some(open) = self.open.take_if(|open| is_rule && open.can_be_underlined()) {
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
        self.open = Some(OpenBlock::new(line, after_bullet(content).filter(|_| !is_rule)));
    }

    fn close(&mut self) {
        let Some(OpenBlock { source, words, is_item, is_wrapped, .. }) = self.open.take() else {
            return;
        };
        let kind = self.kind;
        let block = |source: &str, words: &str, mark, comment: &str, is_wrapped| {
            let hidden = words.trim().strip_prefix(HTML.0).and_then(|it| it.strip_suffix(HTML.1));
            let (source, comment) = (source.to_owned(), comment.to_owned());
            let (is_hidden, empty) = (hidden.is_some(), PageBlock::default());
            PageBlock { source, is_item, is_hidden, mark, comment, kind, is_wrapped, ..empty }
                .with_words(hidden.unwrap_or(words))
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
        // An editor starts the next item by itself, in a list of tasks with its box.
        if marks.is_empty() && !(is_item && ["", "[ ]"].contains(&&*words)) {
            self.page.blocks.push(block(&source, &words, None, "", is_wrapped));
        }
    }
}
