//! The options that a decision turned down. Where it is unclear which was chosen, there are none.

use std::collections::HashSet;

use mem_core::language::words::decisions::{CHOSEN, DECLINED, OPTION_LABELS};
use mem_core::language::{Term, Terms, word_count};
use mem_core::mentions;

use super::super::outline::Block;
use super::super::tidy;
use super::super::wording::leading;
use super::fields::{Field, Fields};
use super::status::without_links;

/// A longer entry is a sentence about an option, and not its name.
const MAX_NAME_WORDS: usize = 14;
/// The share of its own words that the decision has, from which an option may be the chosen one,
/// and up to which it surely is not.
const NAMED: f32 = 0.6;
const UNNAMED: f32 = 0.34;
/// What ends the name of an option.
const BREAKS: [&str; 9] = [": ", "：", " - ", " – ", " — ", "——", " (", "（", ". "];

struct Candidate {
    /// "Option B", or "方案二".
    label: Option<String>,
    name: String,
    /// What follows the name, such as "(chosen)".
    remark: String,
}

/// The options that a record lists.
pub(super) struct Options {
    all: Vec<Candidate>,
    /// Whether the chosen one is not expected among them.
    are_alternatives: bool,
}

impl Options {
    pub(super) fn of(fields: &Fields) -> Self {
        let all = candidates(fields, Field::Options);
        let are_alternatives = all.is_empty();
        let all = if are_alternatives { candidates(fields, Field::Alternatives) } else { all };
        Self { all, are_alternatives }
    }

    /// What the labels in `text` stand for, as "we take option B" means nothing without the list.
    pub(super) fn legend(&self, text: &str) -> Vec<String> {
        let unnamed = self
            .all
            .iter()
            .filter(|option| option.is_labelled_in(text) && !text.contains(&option.name));
        let line = |option: &Candidate| Some(leading(option.label.as_ref()?, "") + &option.name);
        unnamed.filter_map(line).collect()
    }

    /// `opening` is the start of what was decided.
    pub(super) fn rejected(&self, title: &str, opening: &str) -> Vec<String> {
        let options = &self.all;
        let terms =
            |text: &str| HashSet::<Term>::from_iter(Terms::of(text).iter().map(|(term, _)| term));
        let (decided, names) = (
            terms(&format!("{title}\n{opening}")),
            Vec::from_iter(options.iter().map(|it| terms(&it.name))),
        );
        // Only the words that tell an option from the others count.
        let share = |at: usize| {
            let is_own =
                |term: &&Term| names.iter().filter(|name| name.contains(term)).count() == 1;
            let own = Vec::from_iter(names[at].iter().filter(is_own));
            let found = own.iter().filter(|term| decided.contains(term)).count();
            if own.is_empty() { NAMED } else { found as f32 / own.len() as f32 }
        };
        let is_known = options.iter().any(|option| option.is_chosen(opening));
        let is_named = self.are_alternatives || (0..options.len()).any(|at| share(at) >= NAMED);
        let is_rejected = |&(at, option): &(usize, &Candidate)| match is_known {
            true => !option.is_chosen(opening),
            false => option.is_marked_declined() || (is_named && share(at) <= UNNAMED),
        };
        options
            .iter()
            .enumerate()
            .filter(is_rejected)
            .map(|(_, option)| option.name.clone())
            .collect()
    }
}

/// From the first of these that the field has: labelled options, sub-headings, labels, a list, a table.
fn candidates(fields: &Fields, field: Field) -> Vec<Candidate> {
    let mut sorts: [Vec<&str>; 5] = Default::default();
    for part in fields.of(field) {
        if let [name] = &part.sub_headings[..] {
            sorts[0].push(name);
        }
        for block in part.blocks.iter().filter(|_| part.sub_headings.is_empty()) {
            match block {
                Block::Label(name) => sorts[1].push(name),
                Block::List(items) => sorts[2].extend(items.iter().map(|item| &*item.text)),
                Block::Table(rows) => sorts[3]
                    .extend(rows.iter().skip(1).filter_map(|row| row.first().map(|it| &**it))),
                Block::Paragraph(text) => sorts[4].push(text),
                Block::Code(_) => {}
            }
        }
    }
    let [headings, labels, items, rows, paragraphs] =
        sorts.map(|entries| Vec::from_iter(entries.into_iter().filter_map(Candidate::of)));
    let has_prose = !paragraphs.is_empty();
    let mut sorts = [headings, labels, paragraphs, items, rows];
    if let Some(labelled) = sorts.iter_mut().find(|all| all.iter().any(|it| it.label.is_some())) {
        return labelled.extract_if(.., |option| option.label.is_some()).collect();
    }
    let [headings, labels, _, items, rows] = sorts;
    // After prose, a list or a table may as well be about one option, or about what counts.
    let is_plain = !has_prose || items.len() > 1;
    let mut sorts =
        [headings, labels].into_iter().chain([items, rows].into_iter().filter(|_| is_plain));
    sorts.find(|all| !all.is_empty()).unwrap_or_default()
}

impl Candidate {
    fn of(entry: &str) -> Option<Self> {
        let entry = without_links(&tidy::item(entry).unwrap_or_else(|| entry.to_owned()), true);
        let mark = OPTION_LABELS.after(&entry).map(|rest| {
            let is_mark = |c: char| c.is_ascii_alphanumeric() || "一二三四五六七八九".contains(c);
            (rest.len() - rest.trim_start_matches(is_mark).len(), rest)
        });
        let after_label = mark
            .filter(|(length, _)| (1..=3).contains(length))
            .map(|(length, rest)| &rest[length..]);
        let lettered = entry.strip_prefix(|c: char| c.is_ascii_uppercase());
        let after_label = after_label.or(lettered.filter(|rest| {
            rest.starts_with(['、', '：', '）'])
                || [". ", ") ", ": "].iter().any(|it| rest.starts_with(it))
        }));
        let label = after_label.map(|rest| entry[..entry.len() - rest.len()].to_owned());
        let rest = after_label.unwrap_or(&entry);
        // "Option B (chosen): Redis"
        let bracketed =
            rest.trim_start().strip_prefix(['(', '（']).and_then(|it| it.split_once([')', '）']));
        let (aside, rest) = bracketed.unwrap_or(("", rest));
        let is_edge = |c: char| !c.is_alphanumeric() && !"`\"+#".contains(c);
        let trimmed = rest.trim_start_matches(is_edge);
        let end =
            BREAKS.iter().filter_map(|mark| trimmed.find(mark)).min().unwrap_or(trimmed.len());
        let name = trimmed[..end].trim_end_matches(is_edge);
        let remark = format!("{aside} {}", rest.replacen(name, "", 1));
        (1..=MAX_NAME_WORDS).contains(&word_count(name)).then(|| Self {
            label,
            name: name.to_owned(),
            remark,
        })
    }

    /// Whether the list marks it, or the decision gives its label or quotes its name.
    fn is_chosen(&self, opening: &str) -> bool {
        let is_marked = word_count(&self.remark) <= 2
            && CHOSEN.found_in(&self.remark)
            && !self.is_marked_declined();
        let mut quoted = opening.split(['"', '“', '”', '「', '」']).skip(1).step_by(2);
        is_marked
            || self.is_labelled_in(opening)
            || quoted.any(|name| {
                Self::of(name).is_some_and(|it| squeezed(&it.name) == squeezed(&self.name))
            })
    }

    fn is_labelled_in(&self, text: &str) -> bool {
        self.label.as_ref().is_some_and(|label| match label.len() {
            // "A" may open any sentence.
            1 => text.split(|c: char| !c.is_ascii_alphanumeric()).skip(1).any(|word| word == label),
            _ => {
                mentions(text, label)
                    || (!label.is_ascii() && squeezed(text).contains(&squeezed(label)))
            }
        })
    }

    fn is_marked_declined(&self) -> bool {
        word_count(&self.remark) <= 2 && DECLINED.found_in(&self.remark)
    }
}

fn squeezed(text: &str) -> String {
    text.replace(' ', "").to_lowercase()
}
