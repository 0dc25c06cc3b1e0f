//! Whether a decision still holds, and which records take each other's place.

use mem_core::language::words::decisions::{
    ACCEPTED, DECLINED, PARTLY, SUPERSEDED, SUPERSEDES, UNDECIDED,
};
use mem_core::language::{clip, word_count};
use mem_core::{Status, one_line};

use super::super::DocumentFile;
use super::fields::{Field, Fields};
use crate::import::dates::year_first;

const WORDING_SIZE: usize = 160;
/// A longer remark, such as "replaces the caching rules of ADR-2", is about less than a whole record.
const MAX_LINK_WORDS: usize = 6;

#[derive(PartialEq)]
pub(super) enum Standing {
    Holds,
    Undecided,
    Superseded,
    Declined,
}

/// A record's number in its folder, and those of the records before and after it.
#[derive(Default, Clone)]
pub(in crate::import) struct Links {
    pub(super) number: Option<u64>,
    supersedes: Vec<u64>,
    superseded_by: Vec<u64>,
}

pub(super) fn of(fields: &Fields) -> (Standing, Links) {
    let status = lines(fields);
    let (mut links, mut is_superseded) = (Links::default(), false);
    // A form has "Superseded by:" whether or not it is filled in.
    let remarks = fields.remarks.iter().filter(|remark| numbers(remark).next().is_some());
    let says_status =
        |line: &&String| !line.contains([':', '：']) || numbers(line).next().is_some();
    for line in status.iter().filter(says_status).chain(remarks) {
        for clause in line.split([';', '；', '。']).filter(|clause| !PARTLY.found_in(clause)) {
            let words = without_links(clause, false);
            let is_plain =
                word_count(words.split(['(', '（']).next().unwrap_or(&words)) <= MAX_LINK_WORDS;
            if SUPERSEDED.found_in(&words) && (is_plain || status.first() == Some(line)) {
                is_superseded = true;
                links.superseded_by.extend(numbers(clause));
            } else if SUPERSEDES.found_in(&words) && word_count(&words) <= MAX_LINK_WORDS {
                links.supersedes.extend(numbers(clause));
            }
        }
    }
    let first = status
        .first()
        .map_or("", |line| line.split(['.', ',', '(', '。', '，', '（']).next().unwrap_or(line));
    let standing = match () {
        () if is_superseded => Standing::Superseded,
        () if DECLINED.found_in(first) && !PARTLY.found_in(first) => Standing::Declined,
        () if UNDECIDED.found_in(first) && !ACCEPTED.found_in(first) => Standing::Undecided,
        () => Standing::Holds,
    };
    if matches!(standing, Standing::Undecided | Standing::Declined) {
        links.supersedes.clear();
    }
    (standing, links)
}

/// The status in the author's words.
pub(super) fn wording(fields: &Fields) -> Option<String> {
    let text = without_links(&lines(fields).join("; "), true);
    Some(clip(text.trim_end_matches(['.', '。']), WORDING_SIZE)).filter(|text| !text.is_empty())
}

/// Retires each record that another in its folder supersedes, and has that one replace it.
pub(in crate::import) fn link(files: &mut [DocumentFile]) {
    let each = files.iter().enumerate().flat_map(|(file, DocumentFile { path, decisions, .. })| {
        let folder = path.parent().map(ToOwned::to_owned);
        decisions
            .iter()
            .enumerate()
            .map(move |(item, links)| (file, item, folder.clone(), links.clone()))
    });
    let records = Vec::from_iter(each);
    for (file, item, folder, later) in &records {
        let is_earlier = |earlier: &Links| {
            earlier.number != later.number
                && (earlier.number.is_some_and(|number| later.supersedes.contains(&number))
                    || later.number.is_some_and(|number| earlier.superseded_by.contains(&number)))
        };
        for (old_file, old_item, ..) in
            records.iter().filter(|it| it.2 == *folder && is_earlier(&it.3))
        {
            let old = &mut files[*old_file].document.items[*old_item].record;
            old.status = Some(Status::Superseded);
            let id = old.id.clone();
            files[*file].document.items[*item].record.replaces.get_or_insert_default().extend(id);
        }
    }
}

/// The numbers of the records that `text` names. In `[2. Use Java 8](0002-java-8.md)` that is 2.
pub(super) fn numbers(text: &str) -> impl Iterator<Item = u64> {
    let names = text.split(['[', '(', '（', ',', '，', '、']).flat_map(|part| part.split(" and "));
    let first = |name: &str| {
        let name = name.rsplit('/').next().unwrap_or(name);
        let digits = name.trim_start_matches(|c: char| !c.is_ascii_digit());
        let is_date =
            digits.get(4..5) == Some("-") && digits.get(..10).and_then(year_first).is_some();
        digits.split(|c: char| !c.is_ascii_digit()).next().filter(|_| !is_date)?.parse().ok()
    };
    names.filter_map(first)
}

fn lines(fields: &Fields) -> Vec<String> {
    let pieces = fields.pieces(Field::Status);
    pieces.iter().map(|piece| one_line(piece.strip_prefix("- ").unwrap_or(piece))).collect()
}

/// `text` without the targets of its links, and perhaps without their words.
pub(super) fn without_links(text: &str, keeps_words: bool) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some((before, words, after)) = rest.split_once("](").and_then(|(start, end)| {
        let (before, words) = start.rsplit_once('[')?;
        Some((before, words, end.split_once(')')?.1))
    }) {
        plain = plain + before + if keeps_words { words } else { "" };
        rest = after;
    }
    plain + rest
}
