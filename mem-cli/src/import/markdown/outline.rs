//! A document as sections, each with all the headings above it.

use mem_core::language::ends_in_colon;

use super::blocks::{BlockKind, MarkdownBlock};
use super::implied;
use super::wording::{append, continues, is_phrase, leading, why_no_rule};

/// Tags that only lay a page out.
const LAYOUT_TAGS: [&str; 14] = [
    "a", "br", "center", "details", "div", "hr", "img", "p", "picture", "source", "span", "table",
    "td", "tr",
];
/// A tag or a lead-in nests no deeper than this.
const MAX_HEADINGS: usize = 8;

/// What stands between one heading and the next.
#[derive(Default)]
pub(super) struct Section {
    /// Outermost first.
    pub(super) headings: Vec<String>,
    pub(super) blocks: Vec<Block>,
}

#[derive(Clone)]
pub(super) enum Block {
    Paragraph(String),
    /// A line that does the work of a heading, and is not marked as one.
    Label(String),
    Code(String),
    List(Vec<Item>),
    /// Its rows of cells, the head first.
    Table(Vec<Vec<String>>),
}

/// An outermost item of a list.
#[derive(Clone)]
pub(super) struct Item {
    pub(super) number: Option<u32>,
    pub(super) text: String,
    /// Each thing that stands under it, as indented lines.
    pub(super) under: Vec<String>,
}

/// What closes a heading: another of its level, or its closing tag.
#[derive(PartialEq)]
enum Until {
    Level(usize),
    Tag(String),
}

pub(super) fn of(blocks: Vec<MarkdownBlock>, skip: &mut dyn FnMut(&'static str)) -> Vec<Section> {
    let (mut sections, mut open) = (vec![Section::default()], Vec::new());
    for block in blocks {
        match (&block.kind, sections.last_mut()) {
            (BlockKind::Heading(level), _) => {
                if follow_heading(&mut open, *level, block.text) {
                    let headings = open.iter().map(|(_, name)| name.clone()).collect();
                    sections.push(Section { headings, blocks: Vec::new() });
                }
            }
            (BlockKind::Comment, _) => skip("comments"),
            (BlockKind::Code | BlockKind::Table(_), Some(section)) => {
                add(&mut section.blocks, block)
            }
            (_, Some(section)) => match why_no_rule(&block.text) {
                Some(reason) => skip(reason),
                None => add(&mut section.blocks, block),
            },
            (_, None) => {}
        }
    }
    implied::mark(&mut sections);
    sections.retain(|section| !section.headings.is_empty() || !section.blocks.is_empty());
    sections
}

/// Updates the `open` headings, and returns whether a section starts.
fn follow_heading(open: &mut Vec<(Until, String)>, level: usize, text: String) -> bool {
    let Some(tag) = text.strip_prefix('<').and_then(|tag| tag.strip_suffix('>')) else {
        while open
            .pop_if(|(until, _)| matches!(until, Until::Level(own) if *own >= level))
            .is_some()
        {}
        open.push((Until::Level(level), text));
        return true;
    };
    let name = Until::Tag(tag.trim_matches('/').split(' ').next().unwrap_or(tag).to_lowercase());
    if tag.starts_with('/') {
        let at = open.iter().rposition(|(until, _)| *until == name);
        return at.inspect(|&at| open.truncate(at)).is_some();
    }
    let is_layout =
        LAYOUT_TAGS.iter().any(|layout| matches!(&name, Until::Tag(it) if it == layout));
    let (summary, is_layout) = tag
        .strip_prefix("details ")
        .filter(|&it| it != "open")
        .map_or((tag, is_layout), |it| (it, false));
    let opens = !is_layout && !tag.ends_with('/') && open.len() < MAX_HEADINGS;
    open.extend(opens.then(|| (name, summary.to_owned())));
    opens
}

fn add(blocks: &mut Vec<Block>, MarkdownBlock { kind, depth, text }: MarkdownBlock) {
    if let (Some(Block::List(items)), 1..) = (blocks.last_mut(), depth) {
        let new = Item::new(&text);
        let is_item = kind == BlockKind::Item;
        // People leave out the indentation of the bullets under a numbered item.
        let is_under = |last: &&mut Item| {
            !is_item || depth > 1 || (last.number.is_some() && new.number.is_none())
        };
        let Some(last) = items.last_mut().filter(is_under) else { return items.push(new) };
        let (indent, lines) = match kind {
            BlockKind::Item => (depth.max(2) - 1, new.first_line()),
            BlockKind::Table(rows) => (depth, Block::Table(rows).to_string()),
            _ => (depth, text),
        };
        let lines = textwrap::indent(&lines, &"  ".repeat(indent));
        return match last.under.last_mut().filter(|_| indent > 1) {
            Some(outer) => *outer += &format!("\n{lines}"),
            None => last.under.push(lines),
        };
    }
    let block = match (kind, blocks.last_mut()) {
        (BlockKind::Item, _) => Block::List(vec![Item::new(&text)]),
        (BlockKind::Code, _) => Block::Code(text),
        (BlockKind::Table(rows), _) => Block::Table(rows),
        (BlockKind::Bold, _) if is_phrase(&text) && !ends_in_colon(&text) => Block::Label(text),
        (_, Some(Block::Paragraph(last))) if !ends_in_colon(last) && continues(last, &text) => {
            return append(last, &text);
        }
        _ => Block::Paragraph(text),
    };
    blocks.push(block);
}

impl Item {
    /// `tidy` has left an item's number at the start of its text.
    fn new(text: &str) -> Self {
        let numbered = text.split_once(". ").and_then(|(it, rest)| Some((it.parse().ok()?, rest)));
        let (number, rest) = numbered.unzip();
        Self { number, text: rest.unwrap_or(text).to_owned(), under: Vec::new() }
    }

    pub(super) fn put_under(&mut self, block: &Block) {
        self.under.extend(block.pieces().iter().map(|piece| textwrap::indent(piece, "  ")));
    }

    pub(super) fn first_line(&self) -> String {
        let Self { number, text, .. } = self;
        number.map_or_else(|| format!("- {text}"), |number| format!("{number}. {text}"))
    }
}

impl Block {
    /// Its text, in the pieces between which it may be cut.
    pub(super) fn pieces(&self) -> Vec<String> {
        match self {
            Self::Paragraph(text) | Self::Label(text) | Self::Code(text) => vec![text.clone()],
            Self::List(items) => {
                let whole =
                    |item: &Item| [&[item.first_line()], &item.under[..]].concat().join("\n");
                items.iter().map(whole).collect()
            }
            Self::Table(rows) => {
                let [head, rows @ ..] = &rows[..] else { return Vec::new() };
                let named = |row: &Vec<String>| {
                    let cells = head.iter().zip(row).filter(|(_, cell)| !cell.is_empty());
                    let cells = cells.map(|(name, cell)| leading(name, cell) + cell);
                    format!("- {}", Vec::from_iter(cells).join("; "))
                };
                if rows.is_empty() {
                    vec![head.join("; ")]
                } else {
                    rows.iter().map(named).collect()
                }
            }
        }
    }
}

impl std::fmt::Display for Block {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.pieces().join("\n"))
    }
}
