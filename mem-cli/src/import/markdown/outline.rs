//! Blocks nested under what introduces them: a heading, a lead-in line, an outer bullet.

use mem_core::language::ends_in_colon;

use super::blocks::{BlockKind, MarkdownBlock};
use super::commands;
use super::wording::{append, continues, is_fragment};

/// What stands between one heading and the next.
#[derive(Default)]
pub(super) struct OutlineSection {
    /// The headings above it with their levels, outermost first.
    pub(super) headings: Vec<(usize, String)>,
    pub(super) points: Vec<Point>,
}

/// One thing said, and what is listed under it.
pub(super) struct Point {
    pub(super) text: String,
    pub(super) under: Vec<Point>,
}

pub(super) fn of(blocks: Vec<MarkdownBlock>) -> Vec<OutlineSection> {
    let mut sections = Vec::new();
    let mut section = OutlineSection::default();
    // Whether a paragraph introduces what follows, which puts that one level down.
    let mut is_led = false;
    let (mut after_paragraph, mut after_table) = (false, false);
    for MarkdownBlock { kind, depth, text } in blocks {
        let points = &mut section.points;
        // A lead-in covers one list or one table.
        let is_table = kind == BlockKind::Row && depth == 0;
        is_led &= after_paragraph || is_table == after_table;
        let level = usize::from(is_led) + depth;
        let is_paragraph = kind == BlockKind::Paragraph && depth == 0;
        match kind {
            BlockKind::Heading(level) => {
                let outer = section.headings.iter().filter(|(outer, _)| *outer < level).cloned();
                let headings = outer.chain([(level, text)]).collect();
                sections.push(std::mem::replace(
                    &mut section,
                    OutlineSection { headings, points: vec![] },
                ));
                is_led = false;
            }
            BlockKind::Paragraph if is_paragraph => {
                match points
                    .last_mut()
                    .filter(|last| after_paragraph && continues(&last.text, &text))
                {
                    Some(last) => append(&mut last.text, &text),
                    None => add(points, 0, text),
                }
                is_led = points
                    .last()
                    .is_some_and(|last| ends_in_colon(&last.text) || is_fragment(&last.text));
            }
            BlockKind::Paragraph => match at(points, level - 1).last_mut() {
                Some(item) if item.under.is_empty() => append(&mut item.text, &text),
                _ => add(points, level, text),
            },
            BlockKind::Item => add(points, level - 1, text),
            BlockKind::Row => add(points, level, text),
            BlockKind::Code(language) => {
                match (commands::explained(&language, &text), last(points)) {
                    (Some(commands), _) => {
                        let level = if depth > 0 || after_paragraph { level } else { 0 };
                        commands.into_iter().for_each(|one| add(points, level, one));
                        is_led &= depth > 0;
                    }
                    (None, Some(last))
                        if depth > 0 || after_paragraph || ends_in_colon(&last.text) =>
                    {
                        append(&mut last.text, &commands::quoted(&text));
                        is_led &= !after_paragraph;
                    }
                    (None, _) => {
                        add(points, 0, commands::quoted(&text));
                        is_led = false;
                    }
                }
            }
        }
        (after_paragraph, after_table) = (is_paragraph, is_table);
    }
    sections.push(section);
    sections
}

fn add(points: &mut Vec<Point>, level: usize, text: String) {
    at(points, level).push(Point { text, under: Vec::new() });
}

/// The latest list at `level`, or the deepest that there is.
fn at(points: &mut Vec<Point>, level: usize) -> &mut Vec<Point> {
    match points.len().checked_sub(1).filter(|_| level > 0) {
        Some(last) => at(&mut points[last].under, level - 1),
        None => points,
    }
}

/// The point that was added last.
fn last(points: &mut [Point]) -> Option<&mut Point> {
    let point = points.last_mut()?;
    if point.under.is_empty() { Some(point) } else { last(&mut point.under) }
}
