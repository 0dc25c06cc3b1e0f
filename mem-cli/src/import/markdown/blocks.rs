//! A document as a flat run of blocks, each with its text as one would say it.

use std::mem::take;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::wording::{is_line_for_each, unwrap};

/// Lists nested deeper count as this deep, which bounds the recursion over them.
const MAX_DEPTH: usize = 8;

pub(super) struct MarkdownBlock {
    pub(super) kind: BlockKind,
    /// How many lists are around it.
    pub(super) depth: usize,
    pub(super) text: String,
}

#[derive(PartialEq)]
pub(super) enum BlockKind {
    Heading(usize),
    /// The first paragraph of a list item.
    Item,
    Paragraph,
    /// With its language.
    Code(String),
    /// A row of a table, each cell after the name of its column.
    Row,
}

pub(super) fn of(source: &str) -> Vec<MarkdownBlock> {
    let mut reader = BlockReader::default();
    for (event, span) in Parser::new_ext(source, Options::ENABLE_TABLES).into_offset_iter() {
        match event {
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => {
                reader.text += literal_marks(source, span, 1);
            }
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => {
                reader.text += literal_marks(source, span, 2);
            }
            Event::Start(tag) => reader.start(tag),
            Event::End(tag) => reader.end(tag),
            Event::Code(code) => reader.text += &format!("`{code}`"),
            Event::InlineHtml(html) if html.starts_with("<!--") => {}
            // Text that was copied from a web page has no-break spaces.
            Event::Text(text) => reader.text += &text.replace('\u{a0}', " "),
            Event::Html(text) | Event::InlineHtml(text) => reader.text += &text,
            Event::SoftBreak | Event::HardBreak => reader.text.push('\n'),
            _ => {}
        }
    }
    reader.blocks
}

/// The marks of an emphasis that was not meant as one: `__init__`, `src/**/a/**`, `a*b*c`.
fn literal_marks(source: &str, span: Range<usize>, count: usize) -> &str {
    let (marks, inside) = source[span.clone()].split_at_checked(count).unwrap_or_default();
    let is_literal = marks.starts_with('_')
        || inside.starts_with(['/', '.'])
        || source[..span.start].ends_with(|c: char| c == '/' || c.is_ascii_alphanumeric());
    if is_literal { marks } else { "" }
}

#[derive(Default)]
struct BlockReader {
    blocks: Vec<MarkdownBlock>,
    text: String,
    depth: usize,
    opens_item: bool,
    language: String,
    /// Where the text of each open link starts, and its target.
    links: Vec<(usize, String)>,
    columns: Vec<String>,
    cells: Vec<String>,
}

impl BlockReader {
    fn start(&mut self, tag: Tag<'_>) {
        if let Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } = tag {
            return self.links.push((self.text.len(), dest_url.into_string()));
        }
        // In a tight list, no event ends an item's text.
        self.end_paragraph();
        match tag {
            Tag::List(_) => self.depth += 1,
            Tag::Item => self.opens_item = true,
            Tag::CodeBlock(CodeBlockKind::Fenced(language)) => {
                self.language = language.into_string()
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Link | TagEnd::Image => {
                let (start, target) = self.links.pop().unwrap_or_default();
                if self.text.get(start..) != Some(&target) {
                    self.text.insert(start, '[');
                    self.text += &format!("]({target})");
                }
            }
            TagEnd::Heading(level) => {
                let text = unwrap(&take(&mut self.text));
                self.push(BlockKind::Heading(level as usize), text);
            }
            TagEnd::CodeBlock => {
                let (language, code) = (take(&mut self.language), take(&mut self.text));
                let lines: Vec<_> = code.lines().filter(|line| !line.trim().is_empty()).collect();
                self.push(BlockKind::Code(language), lines.join("\n"));
            }
            TagEnd::HtmlBlock => {
                if self.text.trim_start().starts_with("<!--") {
                    self.text = self.text.split_once("-->").unwrap_or_default().1.to_owned();
                }
                self.end_paragraph();
            }
            TagEnd::TableCell => self.cells.push(take(&mut self.text).trim().to_owned()),
            TagEnd::TableHead => self.columns = take(&mut self.cells),
            TagEnd::TableRow => {
                let cells = self.columns.iter().zip(take(&mut self.cells));
                let cells = cells.filter(|(_, cell)| !cell.is_empty());
                let named: Vec<_> =
                    cells.map(|(name, cell)| super::wording::led(name, &cell)).collect();
                self.push(BlockKind::Row, named.join("; "));
            }
            TagEnd::List(_) => self.depth -= 1,
            _ => self.end_paragraph(),
        }
    }

    fn end_paragraph(&mut self) {
        let text = take(&mut self.text);
        if self.depth == 0 && is_line_for_each(&text) {
            text.lines().for_each(|line| self.push(BlockKind::Paragraph, line.trim().to_owned()));
        } else if !text.trim().is_empty() {
            let opens_item = take(&mut self.opens_item) && self.depth > 0;
            self.push(
                if opens_item { BlockKind::Item } else { BlockKind::Paragraph },
                unwrap(&text),
            );
        }
    }

    fn push(&mut self, kind: BlockKind, text: String) {
        if !text.is_empty() {
            self.blocks.push(MarkdownBlock { kind, depth: self.depth.min(MAX_DEPTH), text });
        }
    }
}
