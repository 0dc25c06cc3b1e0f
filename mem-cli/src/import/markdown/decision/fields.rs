//! The fields of a decision record, whether they are headings, labelled lines or a table.

use mem_core::language::word_count;
use mem_core::language::words::decisions::{
    ALTERNATIVES, CONSEQUENCES, CONTEXT, DATE, OPTIONS, OUTCOME, RATIONALE, STATUS,
};

use super::super::outline::{Block, Section};
use super::super::wording::{labelled, topic};
use super::text_of;

/// A longer heading is about something, and names no field.
const MAX_NAME_WORDS: usize = 6;
/// What stands between several fields on one line.
const SEPARATORS: [char; 4] = ['|', '｜', '·', '•'];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Field {
    Status,
    Date,
    Context,
    Outcome,
    Rationale,
    Options,
    Alternatives,
    Consequences,
}

/// What stands under one name of a field, or under one of its sub-headings.
pub(super) struct Part {
    pub(super) field: Field,
    pub(super) sub_headings: Vec<String>,
    pub(super) blocks: Vec<Block>,
}

#[derive(Default)]
pub(super) struct Fields {
    pub(super) title: Option<String>,
    pub(super) parts: Vec<Part>,
    /// The lines that belong to no field, such as "Superseded by ADR-7".
    pub(super) remarks: Vec<String>,
    /// How many headings name no field.
    pub(super) others: usize,
}

impl Field {
    /// A name may be in two languages, as "状态 (Status)" is.
    fn named(name: &str) -> Option<Self> {
        let name = topic(name)?;
        let mut spellings = name.split(['(', ')', '（', '）', '/', '|']).map(str::trim);
        spellings.find_map(|name| match () {
            () if word_count(name) > MAX_NAME_WORDS => None,
            () if OPTIONS.has(name) => Some(Self::Options),
            () if ALTERNATIVES.has(name) => Some(Self::Alternatives),
            () => {
                let lists = [
                    (OUTCOME, Self::Outcome),
                    (STATUS, Self::Status),
                    (DATE, Self::Date),
                    (CONTEXT, Self::Context),
                    (RATIONALE, Self::Rationale),
                    (CONSEQUENCES, Self::Consequences),
                ];
                lists.into_iter().find_map(|(names, field)| names.closes(name).then_some(field))
            }
        })
    }

    /// The field that a line opens, and what follows its name.
    fn opened_by(line: &str) -> Option<(Self, &str)> {
        let (name, value) = labelled(line).unwrap_or((line, ""));
        let field = Self::named(name)?;
        // "Decision (tentative)" says something, and "决策 (Decision)" does not.
        let aside = name.find(['(', '（']).map(|at| &name[at..]);
        let aside = aside.filter(|aside| value.is_empty() && Self::named(aside).is_none());
        Some((field, aside.filter(|_| !field.is_one_line()).unwrap_or(value)))
    }

    fn is_one_line(self) -> bool {
        matches!(self, Self::Status | Self::Date)
    }

    /// Whether a sub-heading of this field can open `inner`. Otherwise it is the field's own.
    fn may_hold(self, inner: Self) -> bool {
        match self {
            Self::Outcome => !matches!(inner, Self::Status | Self::Date | Self::Context),
            Self::Options | Self::Alternatives => false,
            _ => matches!(inner, Self::Options | Self::Alternatives),
        }
    }
}

impl Fields {
    /// Reads `sections`, of whose headings the first `depth` are the record's own or above it.
    pub(super) fn read(
        sections: &[Section],
        depth: usize,
        front_matter: impl IntoIterator<Item = String>,
    ) -> Self {
        let mut fields = Self::default();
        let mut names =
            sections.iter().filter_map(|section| Field::named(section.headings.get(depth)?));
        let has_headings = names.any(|field| field == Field::Outcome);
        front_matter.into_iter().for_each(|line| fields.read_line(&line));
        for (at, Section { headings, blocks }) in sections.iter().enumerate() {
            let own = headings.get(depth..).unwrap_or_default();
            match (own, own.first().and_then(|name| Field::opened_by(name))) {
                ([_, inner @ ..], Some((field, value))) => {
                    let held = inner.first().and_then(|name| Field::named(name));
                    let (field, sub_headings) = match held.filter(|&it| field.may_hold(it)) {
                        Some(held) => (held, inner[1..].to_vec()),
                        None => (field, inner.to_vec()),
                    };
                    let value = Some(value).filter(|it| !it.is_empty() && inner.is_empty());
                    let value = value.map(|value| Block::Paragraph(value.to_owned()));
                    let blocks = value.into_iter().chain(blocks.iter().cloned()).collect();
                    fields.parts.push(Part { field, sub_headings, blocks });
                }
                // The title may be of the same level as the fields.
                ([], _) | ([_], None) if own.is_empty() || at == 0 => {
                    fields.title = fields.title.or(headings.last().cloned());
                    fields.read_top(blocks, has_headings);
                }
                _ => {
                    fields.others += usize::from(own.len() == 1);
                    fields.remarks.extend(text_of(blocks));
                }
            }
        }
        fields
    }

    /// Whether there is one decision, and `least` other fields.
    pub(super) fn is_record(&self, least: usize) -> bool {
        let count = |field| self.of(field).filter(|part| part.sub_headings.is_empty()).count();
        let mut others = Vec::from_iter(self.parts.iter().map(|part| part.field as u8));
        others.sort_unstable();
        others.dedup();
        // Several of each are several records.
        let is_one =
            count(Field::Outcome) <= 2 && count(Field::Outcome).min(count(Field::Status)) <= 1;
        is_one && others.len() > least && !self.pieces(Field::Outcome).is_empty()
    }

    pub(super) fn has(&self, field: Field) -> bool {
        self.of(field).next().is_some()
    }

    pub(super) fn of(&self, field: Field) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(move |part| part.field == field)
    }

    /// The text of a field, in the pieces between which it may be cut.
    pub(super) fn pieces(&self, field: Field) -> Vec<String> {
        let pieces = self.of(field).flat_map(|Part { sub_headings, blocks, .. }| {
            let name = sub_headings.last().map(|name| name.trim_end_matches([':', '：']));
            name.map(|name| format!("{name}:")).into_iter().chain(text_of(blocks))
        });
        pieces.collect()
    }

    /// What stands before the first field's heading. Where the decision has one, labels there
    /// give only the status and the date.
    fn read_top(&mut self, blocks: &[Block], has_headings: bool) {
        let mut is_open = false;
        for block in blocks {
            if let Block::Paragraph(line) = block
                && line.contains(SEPARATORS)
                && Field::opened_by(line).is_some_and(|(field, _)| field.is_one_line())
            {
                line.split(SEPARATORS).for_each(|field| self.read_line(field));
                continue;
            }
            let opened = match block {
                Block::Paragraph(line) if labelled(line).is_none() => None,
                Block::Paragraph(line) | Block::Label(line) => Field::opened_by(line),
                _ => None,
            };
            let opened = opened.filter(|(field, _)| !has_headings || field.is_one_line());
            match (opened, self.parts.last_mut().filter(|_| is_open), block) {
                (Some((field, value)), ..) => {
                    self.open(field, value);
                    is_open = value.is_empty() || !field.is_one_line();
                }
                (None, Some(part), _) => part.blocks.push(block.clone()),
                (None, None, Block::List(items)) => {
                    for item in items {
                        self.read_line(
                            &[std::slice::from_ref(&item.text), &item.under].concat().join("\n"),
                        );
                    }
                }
                (None, None, Block::Table(rows)) => self.read_table(rows),
                (None, None, _) => self.remarks.push(block.to_string()),
            }
        }
    }

    /// The names may run across the table or down it.
    fn read_table(&mut self, rows: &[Vec<String>]) {
        let mut read = |name: &String, value: &String| self.read_line(&format!("{name}: {value}"));
        match rows {
            [names, values] if names.iter().skip(1).any(|name| Field::named(name).is_some()) => {
                names.iter().zip(values).for_each(|(name, value)| read(name, value));
            }
            _ => rows.iter().filter(|row| row.len() > 1).for_each(|row| read(&row[0], &row[1])),
        }
    }

    fn read_line(&mut self, line: &str) {
        match Field::opened_by(line) {
            Some((field, value)) => self.open(field, value),
            None => self.remarks.push(line.to_owned()),
        }
    }

    fn open(&mut self, field: Field, value: &str) {
        let blocks = (!value.is_empty()).then(|| Block::Paragraph(value.to_owned()));
        self.parts.push(Part { field, sub_headings: Vec::new(), blocks: Vec::from_iter(blocks) });
    }
}
