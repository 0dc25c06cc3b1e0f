//! What erased memories leave in others: the copies that mem made go, and the rest can be named.

use std::collections::BTreeMap;

use super::{Engine, WritePlan};
use crate::store::{Filter, Page, Put};
use crate::sync::{Lineage, quotes_any, remove_traces, wordings};
use crate::{Error, Memory, MemoryId};

impl Engine {
    /// The memories that still hold words of the `erased`, now or in their history: one that says
    /// or quotes the same, and an heir that has its files, hints, rejected options or forbidden calls.
    #[doc(hidden)]
    pub fn echoes(&self, erased: &[Memory]) -> Result<Vec<MemoryId>, Error> {
        let quotes = Vec::from_iter(wordings(erased));
        let labels = |memory: &'_ Memory| {
            [&memory.files[..], &memory.rejects, &memory.when, &memory.forbids].concat()
        };
        let echoes = |version: &Memory| {
            let mut prose = version.reason.iter().chain(&version.quote).chain([&version.text]);
            let replaced = erased.iter().filter(|old| version.replaces.contains(&old.id));
            let is_taken =
                |label: String| labels(version).contains(&label) && !version.text.contains(&label);
            prose.any(|text| quotes_any(text, &quotes)) || replaced.flat_map(labels).any(is_taken)
        };
        let mut lineages = self.lineages()?;
        lineages.retain(|_, lineage| lineage.versions().any(echoes));
        Ok(lineages.into_keys().collect())
    }

    /// The `memories` with their earlier versions.
    pub(super) fn versions_of(&self, memories: &[Memory]) -> Result<Vec<Memory>, Error> {
        let mut versions = memories.to_vec();
        for memory in memories {
            versions.extend(self.store.history(&memory.id)?.into_iter().map(|past| past.memory));
        }
        Ok(versions)
    }

    /// Plans what [`remove_traces`] does to the stored memories that `plan` has left alone.
    pub(super) fn plan_trace_removal(
        &self,
        plan: &mut WritePlan,
        erased: &[Memory],
        is_erased: impl Fn(&Memory) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        let mut lineages = self.lineages()?;
        let touched = plan.touched();
        lineages.retain(|id, _| !touched.contains(id));
        let mut revisions: BTreeMap<_, _> =
            lineages.iter().map(|(id, it)| (id.clone(), it.memory.revision.clone())).collect();
        for id in remove_traces(&mut lineages, erased, is_erased)? {
            let (Lineage { memory, history }, expected) =
                (lineages[&id].clone(), revisions.remove(&id));
            let is_renewed = expected.as_ref() != Some(&memory.revision);
            let vectors = is_renewed.then(|| self.vectorizer.vectors(&memory)).flatten();
            let put = Put::synced(expected, self.validate(memory)?, history);
            plan.batch.puts.push(put.with_vectors(vectors));
            plan.batch.erase_history.push(id);
        }
        Ok(())
    }

    fn lineages(&self) -> Result<BTreeMap<MemoryId, Lineage>, Error> {
        let mut lineages = BTreeMap::new();
        for memory in self.store.list(&Filter::with_retired(self.store.own_scopes()?), Page::ALL)? {
            let is_first = memory.parents.is_empty();
            let history = if is_first { Vec::new() } else { self.store.history(&memory.id)? };
            lineages.insert(memory.id.clone(), Lineage::new(memory, history));
        }
        Ok(lineages)
    }
}
