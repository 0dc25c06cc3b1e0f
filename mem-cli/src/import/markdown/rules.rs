//! Cutting sections into rules, only where the author's own layout shows that they stand apart.

use mem_core::language::ends_in_colon;
use mem_core::language::words::documents::{REFERS_BACK, SEQUENCES};

use super::outline::{Block, Item, Section};
use super::tidy::numbering;
use super::wording::{is_phrase, is_title, labelled, lead_in, prescribes};
use crate::import::fit;

/// Up to this many bytes, a section's prose stays with its lists and examples.
const WHOLE_SECTION: usize = 900;
/// Up to this many, steps or a list with its lead-in are one memory. It still fits an injection.
const WHOLE_PASSAGE: usize = 3_000;
/// A longer paragraph or block of code leaves no room in a memory for its headings.
const MAX_PIECE_CHARS: usize = 5_500;
const HEADING_ALONE: &str = "headings with nothing under them";

/// What becomes one memory.
pub(super) struct Rule {
    pub(super) headings: Vec<String>,
    pub(super) text: String,
    /// For a passage that had to be cut: which part this is, and of how many.
    pub(super) part: Option<(usize, usize)>,
}

pub(super) fn of(sections: &[Section], skip: &mut dyn FnMut(&'static str)) -> Vec<Rule> {
    let mut cutter = Cutter { rules: Vec::new(), skip };
    for (at, Section { headings, blocks }) in sections.iter().enumerate() {
        let is_inner = |other: &Section| other.headings.starts_with(headings);
        // After a closing tag, the section around it goes on.
        let is_used = sections.get(at + 1).is_some_and(is_inner)
            || sections[..at].last().is_some_and(is_inner);
        if !blocks.is_empty() || !is_used {
            cutter.section(headings, blocks, !headings.is_empty() || sections.len() > 1);
        }
    }
    cutter.rules
}

/// What tells the levels of labels apart.
#[derive(PartialEq)]
enum LabelSort {
    Numbered(String),
    Outer,
    Plain,
}

struct Cutter<'a> {
    rules: Vec<Rule>,
    skip: &'a mut dyn FnMut(&'static str),
}

impl Cutter<'_> {
    /// Only in a file with no headings is each paragraph taken to have a subject of its own.
    fn section(&mut self, headings: &[String], blocks: &[Block], has_subject: bool) {
        let has_prose = blocks.iter().any(|it| !matches!(it, Block::Label(_) | Block::List(_)));
        let size: usize = blocks.iter().map(|block| block.to_string().len()).sum();
        if blocks.is_empty() {
            return (self.skip)(HEADING_ALONE);
        }
        if has_subject && has_prose && size <= WHOLE_SECTION {
            return self.passage(headings, blocks);
        }
        let is_heading =
            |at: usize| matches!(blocks[at], Block::Label(_)) && !captions(&blocks[at..]);
        let mut labels = Vec::<(LabelSort, String)>::new();
        let mut runs = split_before(blocks, is_heading).peekable();
        while let Some(blocks) = runs.next() {
            let [Block::Label(label), rest @ ..] = blocks else {
                let starts = |at| starts_passage(blocks, at, has_subject);
                split_before(blocks, starts).for_each(|blocks| self.passage(headings, blocks));
                continue;
            };
            // A label ends the last one of its sort. One with only labels under it is above them.
            let is_outer = rest.is_empty() && runs.peek().is_some();
            let sort = match numbering(label) {
                marks if !marks.is_empty() => LabelSort::Numbered(marks),
                _ if is_outer => LabelSort::Outer,
                _ => LabelSort::Plain,
            };
            let ended =
                labels.iter().position(|(own, _)| [&sort, &LabelSort::Plain].contains(&own));
            labels.truncate(ended.unwrap_or(labels.len()));
            labels.push((sort, label.clone()));
            if !is_outer {
                let inner = labels.iter().map(|(_, label)| label.clone());
                self.section(&Vec::from_iter(headings.iter().cloned().chain(inner)), rest, true);
            }
        }
    }

    fn passage(&mut self, headings: &[String], blocks: &[Block]) {
        match blocks {
            [Block::Paragraph(text)] if is_bare_heading(headings, text) => {
                (self.skip)(HEADING_ALONE)
            }
            [Block::List(items)] if stand_apart(headings, items) => {
                for run in items.chunk_by(|_, next| REFERS_BACK.after(&next.text).is_some()) {
                    let [Item { text, under, .. }] = run else {
                        let pieces = Block::List(run.to_vec()).pieces();
                        self.pack(headings, pieces.into_iter().map(|piece| (String::new(), piece)));
                        continue;
                    };
                    let under = under.iter().map(|lines| (text.clone(), textwrap::dedent(lines)));
                    self.pack(headings, [(String::new(), text.clone())].into_iter().chain(under));
                }
            }
            _ => {
                let runs =
                    split_before(blocks, |at| is_prose(&blocks[at]) && !is_prose(&blocks[at - 1]));
                let pieces = runs.flat_map(|run| {
                    let (prose, rest) =
                        run.split_at(run.iter().take_while(|it| is_prose(it)).count());
                    let prose = Vec::from_iter(prose.iter().map(Block::to_string));
                    let lead = prose.join("\n");
                    let led =
                        rest.iter().flat_map(Block::pieces).map(move |piece| (lead.clone(), piece));
                    prose.into_iter().map(|piece| (String::new(), piece)).chain(led)
                });
                self.pack(headings, pieces);
            }
        }
    }

    /// One rule of all the `pieces`, or as few as hold them. Each comes with its lead-in, which is
    /// repeated if a part starts there.
    fn pack(&mut self, headings: &[String], pieces: impl Iterator<Item = (String, String)>) {
        let mut texts = Vec::<String>::new();
        for (lead, piece) in pieces {
            let lead = lead_in(&lead);
            let cut = fit::parts(&piece, MAX_PIECE_CHARS);
            for piece in if cut.len() > 1 { cut } else { vec![&*piece] } {
                match texts.last_mut() {
                    None => texts.push(piece.to_owned()),
                    Some(text) if text.len() + piece.len() <= WHOLE_PASSAGE || text == lead => {
                        *text += &format!("\n{piece}");
                    }
                    Some(_) => texts.push(format!("{lead}\n{piece}").trim().to_owned()),
                }
            }
        }
        let total = texts.len();
        self.rules.extend((1..).zip(texts).map(|(number, text)| Rule {
            headings: headings.to_vec(),
            text,
            part: (total > 1).then_some((number, total)),
        }));
    }
}

/// `blocks` in runs, each from a place at which `starts` holds.
fn split_before(
    blocks: &[Block],
    starts: impl Fn(usize) -> bool,
) -> impl Iterator<Item = &[Block]> {
    let mut rest = 0;
    let ends = (1..=blocks.len()).filter(move |&at| at == blocks.len() || starts(at));
    ends.map(move |end| &blocks[std::mem::replace(&mut rest, end)..end])
}

/// A passage is some prose, and the lists, tables and code that it introduces.
fn starts_passage(blocks: &[Block], at: usize, has_subject: bool) -> bool {
    let (before, rest) = blocks.split_at(at);
    let Block::Paragraph(text) = &rest[0] else { return false };
    let leans_back =
        captions(rest) || (ends_in_colon(text) && !text.contains(' ') && text.len() < 12);
    if before.last().is_some_and(is_prose) {
        // "Never do these:" may have plain lines under it.
        let mut lines = before.iter().rev().take_while(|block| is_prose(block)).take(MAX_LINES);
        return !has_subject && !leans_back && !lines.any(|line| ends_in_colon(&line.to_string()));
    }
    match rest.iter().take(MAX_LINES).find(|block| !is_prose(block)) {
        Some(Block::List(items)) if items[0].number.is_some_and(|number| number > 1) => false,
        Some(_) => !captions(rest),
        None => !has_subject,
    }
}

/// How far a lead-in is looked for, and what it leads into.
const MAX_LINES: usize = 40;

/// Whether the first of `blocks` only names the example after it: "Bad", or "For example:".
fn captions(blocks: &[Block]) -> bool {
    match blocks {
        [Block::Label(text) | Block::Paragraph(text), Block::Code(_), ..] => {
            mem_core::language::word_count(text) <= 2
        }
        _ => false,
    }
}

/// Whether each item means the same without the others.
fn stand_apart(headings: &[String], items: &[Item]) -> bool {
    let is_name = |Item { text, under, .. }: &&Item| {
        let is_folder =
            text.split(' ').next().is_some_and(|it| it.trim_end_matches([':', '`']).ends_with('/'));
        let value = labelled(text).map_or(&**text, |(_, value)| value);
        is_folder
            || (under.is_empty() && !headings.is_empty() && is_phrase(value) && !prescribes(text))
    };
    let leans_on_others = |item: &Item| {
        let is_step = item.number.is_some() && !prescribes(&item.text);
        // "Example:" with nothing but code under it illustrates the item before.
        let is_empty = item.under.iter().all(|lines| lines.trim_start().starts_with('`'));
        is_step || item.text.contains(['?', '？']) || (ends_in_colon(&item.text) && is_empty)
    };
    items.len() == 1
        || !(headings.last().is_some_and(|heading| SEQUENCES.found_in(heading))
            || items.iter().any(leans_on_others)
            || 2 * items.iter().filter(is_name).count() > items.len())
}

/// Under a heading, a name is that heading's value: "Database", and then "PostgreSQL".
fn is_bare_heading(headings: &[String], text: &str) -> bool {
    (headings.is_empty() && is_title(text)) || (ends_in_colon(text) && is_phrase(text))
}

fn is_prose(block: &Block) -> bool {
    matches!(block, Block::Paragraph(_) | Block::Label(_))
}
