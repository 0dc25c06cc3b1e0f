//! Whether a decision still holds, and which records take each other's place.

use mem_core::language::words::decisions::{
    ACCEPTED, DECLINED, PARTLY, SUPERSEDED, SUPERSEDES, UNDECIDED,
};
use mem_core::language::{clip, sentences, word_count};
use mem_core::{Status, one_line};

use super::super::DocumentFile;
use super::fields::{Field, Fields};
use crate::import::dates::year_first;

const WORDING_SIZE: usize = 160;
/// A longer line under the first is a comment, and no later status.
const MAX_STATUS_WORDS: usize = 4;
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

/// `marks` are what its title and its folder may say of it, as "[Superseded]" does.
pub(super) fn of(fields: &Fields, marks: &[&str]) -> (Standing, Links) {
    let (status, mut links) = (lines(fields), Links::default());
    let outcome = fields.pieces(Field::Outcome);
    let in_outcome = outcome.iter().flat_map(|piece| sentences(piece));
    let in_outcome = in_outcome.filter(|it| it.contains("](") || it.to_lowercase().contains("adr"));
    let said = status.iter().chain(&fields.remarks).map(String::as_str).chain(in_outcome);
    said.flat_map(|line| line.split([';', '；', '。'])).for_each(|clause| links.read(clause));

    // A status may list what it has been, and then the last counts.
    let words = status.iter().enumerate().filter_map(|(at, line)| {
        let clause = line.split(['.', ',', ';', '(', '。', '，', '；', '（']).next()?;
        Some(without_links(clause, false))
            .filter(|it| at == 0 || word_count(it) <= MAX_STATUS_WORDS)
    });
    let stated = words.filter_map(|words| Standing::said_by(&words)).next_back();
    let marked = marks.iter().find_map(|mark| Standing::said_by(mark).filter(Standing::is_retired));
    let standing = match marked.or(stated) {
        _ if !links.superseded_by.is_empty() => Standing::Superseded,
        Some(standing) => standing,
        None if status
            .iter()
            .all(|line| numbers(line).next().is_some() && SUPERSEDES.found_in(line)) =>
        {
            Standing::Holds
        }
        None => Standing::Undecided,
    };
    if matches!(standing, Standing::Undecided | Standing::Declined) {
        links.supersedes.clear();
    }
    (standing, links)
}

impl Standing {
    fn said_by(words: &str) -> Option<Self> {
        match () {
            () if PARTLY.found_in(words) => Some(Self::Holds),
            () if SUPERSEDED.found_in(words) => Some(Self::Superseded),
            () if DECLINED.found_in(words) => Some(Self::Declined),
            () if UNDECIDED.found_in(words) => Some(Self::Undecided),
            () => ACCEPTED.found_in(words).then_some(Self::Holds),
        }
    }

    fn is_retired(&self) -> bool {
        matches!(self, Self::Superseded | Self::Declined)
    }
}

impl Links {
    fn read(&mut self, clause: &str) {
        let words = without_links(clause, false);
        let count = word_count(words.split(['(', '（']).next().unwrap_or(&words));
        // In "ADR-2 is superseded by this one" the number comes first, and is the subject.
        let before = clause.split(|c: char| c.is_ascii_digit()).next().unwrap_or(clause);
        let is_passive = SUPERSEDED.found_in(before)
            || (before.contains(['被', '由']) && SUPERSEDED.found_in(clause));
        match () {
            () if PARTLY.found_in(&words) => {}
            () if is_passive && count <= 2 * MAX_LINK_WORDS => {
                self.superseded_by.extend(numbers(clause))
            }
            () if SUPERSEDES.found_in(before) && count <= MAX_LINK_WORDS => {
                self.supersedes.extend(numbers(clause))
            }
            () => {}
        }
    }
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
    let lines = pieces.iter().map(|piece| piece.strip_prefix("- ").unwrap_or(piece));
    // A form lists every status, with a box to tick, and "Superseded by:" to fill in.
    let is_blank = |line: &&str| {
        line.starts_with("[ ]")
            || (line.contains([':', '：'])
                && SUPERSEDED.found_in(line)
                && numbers(line).next().is_none())
    };
    lines
        .filter(|line| !is_blank(line))
        .map(|line| one_line(line.trim_start_matches("[x]")))
        .collect()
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
