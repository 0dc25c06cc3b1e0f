//! Documents in Markdown: `CLAUDE.md`, a folder of rules, decision records.
//!
//! `tidy` respells a file as CommonMark, `blocks` parses it, and `outline` puts the blocks under
//! their headings, with those that `implied` finds. `decision` takes out the decision records, and `rules` cuts up the rest.

mod blocks;
mod decision;
mod file;
mod folder;
mod front_matter;
mod implied;
mod outline;
mod rules;
#[cfg(test)]
mod tests;
mod tidy;
mod wording;

use std::path::Path;

use anyhow::Result;
use mem_core::language::clip;
use mem_core::{DocumentItem, Record, printable};

pub(super) use self::file::DocumentFile;
pub(super) use self::folder::{add_gone, find_folder, read_folder, together};
pub(super) use self::front_matter::FrontMatter;
use self::outline::Section;
use self::rules::Rule;
use super::{Ingest, Input, fit};

const ENDINGS: [&str; 6] =
    [".md", ".markdown", ".mdc", ".cursorrules", ".windsurfrules", ".clinerules"];
/// Bounds what stands before each rule.
const MAX_HEADING_SIZE: usize = 300;
const MAX_HEADINGS_SIZE: usize = 1_500;

/// By its name, or else by a list that with its headings makes up a third of the lines.
pub(super) fn recognises(path: &Path, start: &str) -> bool {
    let start = printable(start);
    let lines: Vec<_> = start.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let items = lines.iter().filter(|line| tidy::item(line).is_some()).count();
    let headings = lines.iter().filter(|line| line.starts_with('#')).count();
    has_ending(path) || lines.is_empty() || (items > 0 && 3 * (items + headings) >= lines.len())
}

fn has_ending(path: &Path) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    ENDINGS.iter().any(|ending| name.ends_with(ending))
}

pub(super) fn read(input: &Input, ingest: &mut Ingest<'_>) -> Result<()> {
    // A private passage or a key can span several rules.
    let text = ingest.redact(&input.document()?);
    let (front, body) = FrontMatter::split(tidy::unfenced(&text));
    let mut file = DocumentFile::new(&input.path, file::scope(ingest), &ingest.to);
    let mut sections = sections(body, ingest);
    decision::take(&mut sections, &front, &mut file, ingest);

    let files = file.bindings(&front, ingest);
    if let Some(description) = front.get("description").filter(|_| file.decisions.is_empty()) {
        describe(
            &mut sections,
            description,
            front.is_set("alwaysApply") || !files.is_empty(),
            ingest,
        );
    }
    file.document.items.extend(cut(&sections, ingest));
    for DocumentItem { record, .. } in &mut file.document.items {
        record.files = Some(files.clone());
    }
    if input.path.ends_with("CLAUDE.md") {
        ingest.note(
            "Claude Code loads CLAUDE.md itself, so its briefing leaves out what stays in it.",
        );
    }
    file.document.text = text;
    ingest.add_document(file);
    Ok(())
}

/// An item for each rule of a document that has no front matter.
pub(super) fn items(body: &str, ingest: &mut Ingest<'_>) -> Vec<DocumentItem> {
    cut(&sections(body, ingest), ingest)
}

fn sections(body: &str, ingest: &mut Ingest<'_>) -> Vec<Section> {
    outline::of(blocks::of(&tidy::tidy(body)), &mut |reason| ingest.skip(reason))
}

/// Where nothing else says when the rules of a file apply, Cursor goes by its `description`.
fn describe(
    sections: &mut Vec<Section>,
    description: String,
    is_placed: bool,
    ingest: &mut Ingest<'_>,
) {
    if sections.iter().all(|section| section.blocks.is_empty()) {
        let blocks = vec![outline::Block::Paragraph(description)];
        sections.push(Section { headings: Vec::new(), blocks });
    } else if is_placed {
        ingest.skip("descriptions of a file, in its front matter");
    } else {
        let is_new = |section: &&mut Section| section.headings.first() != Some(&description);
        sections
            .iter_mut()
            .filter(is_new)
            .for_each(|it| it.headings.insert(0, description.clone()));
    }
}

fn cut(sections: &[Section], ingest: &mut Ingest<'_>) -> Vec<DocumentItem> {
    let rules = rules::of(sections, &mut |reason| ingest.skip(reason));
    ingest.report.split += rules.iter().filter(|rule| matches!(rule.part, Some((1, _)))).count();
    let first = sections.first().and_then(|section| section.headings.first());
    let title = first.filter(|_| sections.iter().all(|section| section.headings.first() == first));
    rules.into_iter().map(|rule| item(rule, title)).collect()
}

fn item(Rule { headings, text, part }: Rule, title: Option<&String>) -> DocumentItem {
    // The memory's source says as much as a title that is the file's name.
    let is_file_name = |heading: &String| {
        headings.first() == Some(heading)
            && !heading.contains([' ', '/'])
            && has_ending(heading.as_ref())
    };
    let names = headings.iter().filter(|heading| !is_file_name(heading));
    let names = names.map(|name| clip(name.trim_end_matches([':', '：']), MAX_HEADING_SIZE));
    let mut lead = clip(&Vec::from_iter(names).join(" > "), MAX_HEADINGS_SIZE);
    lead.extend(part.map(|(number, total)| format!(" ({number}/{total})")));
    // The title of the whole document is no topic for what has a heading of its own.
    let topics = headings.iter().skip(usize::from(title.is_some() && headings.len() > 1));
    let mut record = Record::new(text);
    record.topics = Some(fit::labels(topics.filter_map(|heading| wording::topic(heading))));
    DocumentItem { headings: wording::leading(lead.trim_start(), &record.text), record }
}
