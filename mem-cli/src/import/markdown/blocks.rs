//! A document as a flat run of blocks, each with its text as one would say it.

use std::mem::take;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::wording::{is_line_for_each, unwrap};

/// Lists nested deeper count as this deep, which bounds their indentation.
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
    /// A paragraph that is all in bold.
    Bold,
    Comment,
    Code,
    /// Its rows of cells, the head first.
    Table(Vec<Vec<String>>),
}

pub(super) fn of(source: &str) -> Vec<MarkdownBlock> {
    let mut reader = BlockReader::default();
    for (event, span) in Parser::new_ext(source, Options::ENABLE_TABLES).into_offset_iter() {
        match event {
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => {
                reader.text += literal_marks(source, span, 1);
            }
            Event::Start(Tag::Strong) => reader.text += literal_marks(source, span, 2),
            Event::End(TagEnd::Strong) => {
                let line_start = reader.text.rfind('\n').map_or(0, |at| at + 1);
                if source[..span.start].is_empty() || source[..span.start].ends_with('\n') {
                    reader.bold = reader.text[line_start..].to_owned();
                }
                reader.text += literal_marks(source, span, 2);
            }
            Event::Start(tag) => reader.start(tag),
            Event::End(tag) => reader.end(tag),
            Event::Code(code) => reader.text += &format!("`{code}`"),
            Event::InlineHtml(html) if html.starts_with("<!--") => reader.comment(),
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
    /// The last words in bold that opened a line.
    bold: String,
    rows: Vec<Vec<String>>,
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
                match &lines[..] {
                    [] => {}
                    [line] if !line.contains('`') => {
                        self.push(BlockKind::Code, format!("`{}`", line.trim()))
                    }
                    _ => self
                        .push(BlockKind::Code, format!("```{language}\n{}\n```", lines.join("\n"))),
                }
            }
            TagEnd::HtmlBlock => {
                if self.text.trim_start().starts_with("<!--") {
                    self.text = self.text.split_once("-->").unwrap_or_default().1.to_owned();
                    self.comment();
                }
                self.end_paragraph();
            }
            TagEnd::TableCell => self.cells.push(take(&mut self.text).trim().to_owned()),
            TagEnd::TableHead | TagEnd::TableRow => self.rows.push(take(&mut self.cells)),
            TagEnd::Table => {
                let kind = BlockKind::Table(take(&mut self.rows));
                self.blocks.push(MarkdownBlock {
                    kind,
                    depth: self.depth.min(MAX_DEPTH),
                    text: String::new(),
                });
            }
            TagEnd::List(_) => self.depth -= 1,
            _ => self.end_paragraph(),
        }
    }

    fn end_paragraph(&mut self) {
        let text = take(&mut self.text);
        if self.depth == 0 && is_line_for_each(&text) {
            for line in text.lines().map(str::trim) {
                let kind = if line == self.bold { BlockKind::Bold } else { BlockKind::Paragraph };
                self.push(kind, line.to_owned());
            }
        } else if !text.trim().is_empty() {
            let opens_item = take(&mut self.opens_item) && self.depth > 0;
            self.push(
                if opens_item { BlockKind::Item } else { BlockKind::Paragraph },
                unwrap(&text),
            );
        }
    }

    fn comment(&mut self) {
        self.blocks.push(MarkdownBlock { kind: BlockKind::Comment, depth: 0, text: String::new() });
    }

    fn push(&mut self, kind: BlockKind, text: String) {
        if !text.is_empty() {
            self.blocks.push(MarkdownBlock { kind, depth: self.depth.min(MAX_DEPTH), text });
        }
    }
}
