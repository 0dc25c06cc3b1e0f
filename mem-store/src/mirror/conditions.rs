//! A memory's hints, forbidden calls and end date, as they follow its words in an item.
//!
//! They share the item's line, so that removing the line leaves none of them to the item above.

use mem_core::{Context, Memory, Timestamp};

use super::escape::{self, FORBIDS, UNTIL, WHEN, WHY};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Conditions {
    pub(super) when: Vec<String>,
    pub(super) forbids: Vec<String>,
    /// At most one, as it was typed.
    pub(super) until: Vec<String>,
}

impl Conditions {
    pub(super) fn of(memory: &Memory) -> Self {
        let until = Vec::from_iter(memory.expires_at.map(|end| end.to_string()));
        Self { when: memory.when.clone(), forbids: memory.forbids.clone(), until }
    }

    /// Takes them out of an item whose lines have been joined, and returns the rest of it too.
    pub(super) fn split_off(item: &str) -> (String, Self) {
        let labels = [WHY, WHEN, FORBIDS, UNTIL].into_iter().flatten();
        let mut starts = Vec::from_iter(labels.flat_map(|label| item.match_indices(label)));
        starts.sort_unstable();
        let ends = starts.iter().map(|&(at, _)| at).chain([item.len()]);
        let (mut words, mut conditions, mut start) = (String::new(), Self::default(), 0);
        for end in ends {
            let part = &item[std::mem::replace(&mut start, end)..end];
            let Self { when, forbids, until } = &mut conditions;
            let lists = [(WHEN, when), (FORBIDS, forbids), (UNTIL, until)];
            let labelled = lists.into_iter().find_map(|(labels, list)| {
                Some((labels.iter().find_map(|label| part.strip_prefix(label))?, list))
            });
            match labelled.filter(|_| !words.trim().is_empty()) {
                Some((entries, list)) => {
                    let entries = entries.split('|').map(|entry| escape::decode(entry).0);
                    list.extend(entries.filter(|entry| !entry.is_empty()));
                }
                None => words += part,
            }
        }
        (words, conditions)
    }

    /// With a space before each label, and empty if there are none.
    pub(super) fn encode(&self) -> String {
        let lists = [(WHEN, &self.when), (FORBIDS, &self.forbids), (UNTIL, &self.until)];
        let encode = |([label, _], list): ([&str; 2], &Vec<String>)| {
            let entries =
                list.iter().map(|entry| escape::encode(entry, None).replace('|', "&#124;"));
            format!(" {label} {}", Vec::from_iter(entries).join(" | "))
        };
        lists.into_iter().filter(|(_, list)| !list.is_empty()).map(encode).collect()
    }

    pub(super) fn end(&self, cx: &Context) -> Result<Option<Timestamp>, mem_core::Error> {
        (!self.until.is_empty()).then(|| cx.parse_until(&self.until.join(" | "))).transpose()
    }
}
