//! Decision records, in Nygard's layout or MADR's. Each is one memory.

mod date;
mod fields;
mod options;
mod status;

use std::ops::Range;
use std::path::Path;

use mem_core::language::words::decisions::OUTCOME;
use mem_core::language::{clip, ends_in_colon, word_count};
use mem_core::{DocumentItem, Kind, Record, Status};

use self::fields::{Field, Fields};
use self::options::Options;
use self::status::Standing;
pub(super) use self::status::{Links, link};
use super::outline::{Block, Section};
use super::wording::{labelled, leading};
use super::{DocumentFile, FrontMatter};
use crate::import::Ingest;
use crate::import::ingest::background;

/// The sizes to which the parts of a record are cut, so that a few records fit in one injection.
const OUTCOME_SIZE: usize = 2_000;
const REASON_SIZE: usize = 600;
const TITLE_SIZE: usize = 300;
/// A shorter reason, such as "it comes out best", needs the context too.
const MIN_REASON_SIZE: usize = 60;

/// Moves the records among `sections` into `file`.
pub(super) fn take(
    sections: &mut Vec<Section>,
    front: &FrontMatter<'_>,
    file: &mut DocumentFile,
    ingest: &mut Ingest<'_>,
) {
    let name = file.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let folder = file
        .path
        .parent()
        .and_then(Path::file_name)
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    let found = find(sections, front, &name);
    let is_alone = matches!(&found[..], [(range, _)] if range.len() == sections.len());
    for (_, fields) in &found {
        let title = fields.title.clone().or(front.get("title")).unwrap_or_else(|| name.clone());
        let bracketed =
            title.split(['[', ']', '(', ')', '【', '】', '（', '）']).skip(1).step_by(2);
        let marks =
            Vec::from_iter(bracketed.chain([&*folder]).filter(|mark| word_count(mark) <= 2));
        let (standing, mut links) = status::of(fields, &marks);
        let number = status::numbers(&title).next();
        links.number = if is_alone { status::numbers(&name).next().or(number) } else { number };
        let mut record = record(fields, &title, ingest);
        let mut lead = clip(&title, TITLE_SIZE);
        lead.extend(status::wording(fields).map(|status| format!(" ({status})")));
        record.id = Some(file.document.id_of(if is_alone { "" } else { &title }));
        let day = date::of(fields, if is_alone { &name } else { &title }, ingest);
        record.created_at = day.and_then(|day| ingest.to.cx.zone.to_timestamp(day.into()).ok());
        match standing {
            Standing::Holds => {}
            Standing::Undecided => record = background(record),
            Standing::Superseded => record.status = Some(Status::Superseded),
            Standing::Declined => record.status = Some(Status::Archived),
        }
        file.document.items.push(DocumentItem { headings: leading(&lead, &record.text), record });
        file.decisions.push(links);
    }
    for (range, _) in found.into_iter().rev() {
        sections.drain(range);
    }
}

/// The whole file as a record, or else each heading that has one under it.
fn find(sections: &[Section], front: &FrontMatter<'_>, name: &str) -> Vec<(Range<usize>, Fields)> {
    let is_numbered = name.starts_with(char::is_numeric) || name.to_lowercase().starts_with("adr");
    let first = sections.iter().find_map(|section| section.headings.first());
    let has_title =
        sections.iter().all(|it| it.headings.is_empty() || it.headings.first() == first);
    let whole = Fields::read(sections, usize::from(has_title && first.is_some()), front.lines());
    if whole.is_record(if is_numbered { 1 } else { 2 }) {
        return vec![(0..sections.len(), whole)];
    }
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(Section { headings, .. }) = sections.get(at) {
        let under = sections[at..].iter().take_while(|it| it.headings.starts_with(headings));
        let range = at..at + if headings.is_empty() { 1 } else { under.count() };
        let fields = Fields::read(&sections[range.clone()], headings.len(), []);
        let is_record = !headings.is_empty() && fields.is_record(2);
        at = if is_record { range.end } else { at + 1 };
        found.extend(is_record.then_some((range, fields)));
    }
    found
}

fn record(fields: &Fields, title: &str, ingest: &mut Ingest<'_>) -> Record {
    let mut outcome = fields.pieces(Field::Outcome);
    let mut reason = take_because(&mut outcome);
    let opening = outcome
        .iter()
        .position(|piece| !ends_in_colon(piece) && !piece.starts_with(['(', '（']))
        .map_or(0, |at| at + 1);
    let (options, opening) = (Options::of(fields), outcome[..opening].join("\n"));
    reason.extend(fields.pieces(Field::Rationale));
    let mut left_out = fields.others + usize::from(fields.has(Field::Consequences));
    if reason.concat().len() < MIN_REASON_SIZE {
        reason.extend(fields.pieces(Field::Context));
    } else {
        left_out += usize::from(fields.has(Field::Context));
    }
    (0..left_out).for_each(|_| {
        ingest.skip("sections of decision records beside the decision and its reason")
    });

    let outcome = shortened(&outcome, OUTCOME_SIZE, ingest);
    let outcome = [vec![outcome.clone()], options.legend(&outcome)].concat().join("\n");
    let mut record = Record::new(outcome);
    record.reason = Some(shortened(&reason, REASON_SIZE, ingest));
    (record.kind, record.rejects) = (Some(Kind::Decision), Some(options.rejected(title, &opening)));
    record
}

/// Takes the reason out of MADR's "Chosen option: X, because Y".
fn take_because(outcome: &mut Vec<String>) -> Vec<String> {
    let is_choice =
        |piece: &&String| labelled(piece).is_some_and(|(label, _)| OUTCOME.closes(label));
    let split = |first: &String| {
        let (choice, reason) = first.split_once(" because").or(first.split_once("因为"))?;
        let reason = reason.trim_start_matches([' ', ':', '：']);
        Some((choice.trim_end_matches([',', '，', ' ']).to_owned(), reason.to_owned()))
    };
    let Some((choice, reason)) = outcome.first().filter(is_choice).and_then(split) else {
        return Vec::new();
    };
    outcome[0] = choice;
    let is_listed = reason.is_empty() || ends_in_colon(&reason);
    let listed =
        outcome[1..].iter().take_while(|piece| is_listed && piece.starts_with("- ")).count();
    [reason].into_iter().chain(outcome.drain(1..=listed)).filter(|it| !it.is_empty()).collect()
}

/// The first of `pieces` that fit in `size`, and a mark if there are more.
fn shortened(pieces: &[String], size: usize, ingest: &mut Ingest<'_>) -> String {
    let whole = pieces.join("\n");
    if whole.len() <= size {
        return whole;
    }
    ingest.skip("the ends of long decisions and reasons, marked with …");
    let mut used = 0;
    let fitting = pieces.iter().take_while(|piece| {
        used += piece.len() + 1;
        used <= size
    });
    let kept = &pieces[..fitting.count()];
    match kept.iter().rposition(|piece| !ends_in_colon(piece)) {
        Some(last) if kept.concat().len() >= size / 4 => kept[..=last].join("\n") + "\n…",
        _ => clip(&whole, size),
    }
}

fn text_of(blocks: &[Block]) -> impl Iterator<Item = String> {
    blocks.iter().flat_map(Block::pieces)
}
