//! Taking what is left of erased memories out of the versions of others.
//!
//! An earlier version keeps its revision and its parents, so that machines still agree on what came first.

use std::collections::{BTreeMap, BTreeSet};

use super::Lineage;
use crate::stance::mentions;
use crate::store::revision_of;
use crate::summary::QuotedText;
use crate::{Change, Kind, Memory, MemoryId, Past};

/// Stands in a history for a wording that was erased.
const BLANK: &str = "[erased]";
const DISINHERITED: &str = "what it had replaced was erased";

impl Memory {
    /// Whether it is an earlier version whose wording was erased.
    pub(crate) fn is_blank(&self) -> bool {
        self.text == BLANK
    }
}

/// Takes out of `lineages` the earlier wordings that `is_erased`, the options that they reject only
/// as heirs of the `erased` versions, and the causes that quote either. Returns which ones changed.
pub(crate) fn remove_traces<E>(
    lineages: &mut BTreeMap<MemoryId, Lineage>,
    erased: &[Memory],
    is_erased: impl Fn(&Memory) -> Result<bool, E>,
) -> Result<BTreeSet<MemoryId>, E> {
    let mut changed = disinherit(lineages, erased);
    let quotes = Vec::from_iter(wordings(erased.iter().filter(|it| it.author.is_none())));
    // A summary is rewritten item by item, and is never the source of another memory.
    for (id, lineage) in lineages.iter_mut().filter(|(_, it)| it.memory.kind != Kind::Summary) {
        if lineage.blank(&is_erased)? | lineage.drop_causes(|why| quotes_any(why, &quotes)) {
            changed.insert(id.clone());
        }
    }
    Ok(changed)
}

/// The texts and the reasons of `versions`.
pub(crate) fn wordings<'a>(
    versions: impl IntoIterator<Item = &'a Memory>,
) -> impl Iterator<Item = QuotedText> {
    let worded = versions.into_iter().filter(|version| !version.is_blank());
    worded.flat_map(|it| it.reason.iter().chain([&it.text])).map(|text| QuotedText::of(text))
}

pub(crate) fn quotes_any(text: &str, quotes: &[QuotedText]) -> bool {
    let text = QuotedText::of(text);
    quotes.iter().any(|quote| quote.is_part_of(&text))
}

/// Follows each rejected option of the `erased` down the chain of their heirs.
fn disinherit(lineages: &mut BTreeMap<MemoryId, Lineage>, erased: &[Memory]) -> BTreeSet<MemoryId> {
    let mut heirs: BTreeMap<MemoryId, BTreeSet<MemoryId>> = BTreeMap::new();
    for version in lineages.values().flat_map(Lineage::versions) {
        for old in &version.replaces {
            heirs.entry(old.clone()).or_default().insert(version.id.clone());
        }
    }
    let mut open = Vec::new();
    for version in erased {
        let options = version.rejects.iter();
        open.extend(options.map(|it| (version.id.clone(), it, version.author.is_some())));
    }
    let (mut changed, mut renewed) = (BTreeSet::new(), BTreeSet::new());
    while let Some((old, option, is_teammates)) = open.pop() {
        let linked = heirs.get(&old).into_iter().flatten().map(|id| &lineages[id]);
        // An heir that is erased too may have left the other memory of a clash.
        let versions = Vec::from_iter(linked.flat_map(Lineage::versions).chain(erased));
        let said = BTreeSet::from_iter(inheriting(&versions, option, &old).map(|it| it.created_at));
        if said.is_empty() {
            continue;
        }
        // The two memories of a clash were said at one time, and only one of them has the history.
        for (id, heir) in lineages.iter_mut().filter(|(_, it)| said.contains(&it.memory.created_at))
        {
            // Otherwise a teammate could lift a rejection of the person's own.
            let is_in_reach = !is_teammates || heir.memory.author.is_some();
            let is_heir = heir.inherited(option, &old) || heir.began_by_rejecting(option);
            let rejected = heir.memory.rejects.len();
            if is_in_reach && is_heir && heir.drop_rejection(option) {
                renewed.extend((heir.memory.rejects.len() < rejected).then(|| id.clone()));
                changed.insert(id.clone());
                open.push((id.clone(), option, is_teammates));
            }
        }
    }
    lineages.iter_mut().filter(|(id, _)| renewed.contains(*id)).for_each(|(_, heir)| heir.renew());
    changed
}

/// Those of `versions` that came to reject `option` in the very change by which they replaced `old`.
fn inheriting<'a>(
    versions: &'a [&Memory],
    option: &'a String,
    old: &'a MemoryId,
) -> impl Iterator<Item = &'a Memory> {
    versions.iter().copied().filter(move |heir| {
        let mut parents = versions.iter().filter(|it| heir.parents.contains(&it.revision));
        heir.replaces.contains(old)
            && heir.rejects.contains(option)
            && !parents.any(|it| it.replaces.contains(old) || it.rejects.contains(option))
    })
}

impl Lineage {
    fn inherited(&self, option: &String, old: &MemoryId) -> bool {
        inheriting(&Vec::from_iter(self.versions()), option, old).next().is_some()
    }

    fn began_by_rejecting(&self, option: &String) -> bool {
        self.versions().any(|it| it.parents.is_empty() && it.rejects.contains(option))
    }

    /// A version that names the option in its own words keeps it. Returns whether any lost it.
    fn drop_rejection(&mut self, option: &String) -> bool {
        let mut is_changed = false;
        for version in self.versions_mut() {
            if version.rejects.contains(option) && !mentions(&version.body(), option) {
                version.rejects.retain(|own| own != option);
                is_changed = true;
            }
        }
        if is_changed {
            self.drop_causes(|why| mentions(why, option));
        }
        is_changed
    }

    /// A new version carries the change to a team, and to an older mem. Every machine makes the same.
    fn renew(&mut self) {
        let Self { memory, history } = self;
        let (why, at) = (Some(DISINHERITED.to_owned()), memory.updated_at);
        history.push(Past { change: Change::Edited, why, at, memory: memory.clone() });
        memory.parents = vec![memory.revision.clone()];
        memory.revision = revision_of(memory);
    }

    fn drop_causes(&mut self, is_tainted: impl Fn(&str) -> bool) -> bool {
        let causes = self.history.iter_mut().map(|past| &mut past.why);
        causes.filter_map(|why| why.take_if(|why| is_tainted(why))).count() > 0
    }

    /// Blanks the erased wordings in its history, in whichever scope it had them. What it still
    /// says is its own.
    fn blank<E>(&mut self, is_erased: impl Fn(&Memory) -> Result<bool, E>) -> Result<bool, E> {
        let Self { memory: present, history } = self;
        let mut erased = BTreeSet::new();
        for version in history.iter().map(|past| &past.memory) {
            if version.text != present.text && !version.is_blank() && is_erased(version)? {
                erased.insert(version.text.clone());
            }
        }
        for version in history.iter_mut().map(|past| &mut past.memory) {
            if erased.contains(&version.text) {
                let text = std::mem::replace(&mut version.text, BLANK.to_owned());
                version.rejects.retain(|it| present.rejects.contains(it) || !mentions(&text, it));
                version.files.retain(|it| present.files.contains(it) || !text.contains(it));
                version.reason.take_if(|reason| present.reason.as_ref() != Some(reason));
                version.quote = None;
            }
        }
        Ok(!erased.is_empty())
    }
}
