//! Keeping what was imported from a document equal to what the document says.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use super::record::derived_id;
use super::{AGAIN, Accepted, ImportOptions, Imported, Record, guess, milliseconds_ago};
use crate::engine::undo::UNDONE;
use crate::engine::{BATCH, Engine, WritePlan};
use crate::language::Wording;
use crate::language::words::documents::EXAMPLES;
use crate::memory::files::matches_all;
use crate::memory::id::digest;
use crate::memory::write_gate::{Validated, extend};
use crate::stance::same_option;
use crate::store::{Act, Filter, Page};
use crate::{Change, Context, Error, Kind, Memory, MemoryId, Scope, Scopes, Status};

/// The reasons in a memory's history by which an import's changes are told from the person's.
const CHANGED: &str = "the file that it came from changed";
const GONE: &str = "it is no longer in the file that it came from";
const REREAD: &str = "the file that it came from was imported again, with its headings";
/// So many characters at the end of an id are those of its document.
const MARK_LEN: usize = 3;

/// A file that somebody keeps up, and that may be imported again.
#[derive(Debug, Clone)]
pub struct Document {
    /// What its memories call it. Without one, as on standard input, it retires nothing.
    pub source: Option<String>,
    /// Tells it from other files with the same `source`.
    pub path: String,
    /// Where its memories hold.
    pub scope: Scope,
    /// The whole of it.
    pub text: String,
    /// What it says, from the top. A file that is gone says nothing.
    pub items: Vec<DocumentItem>,
}

/// One thing that a document says.
#[derive(Debug, Clone, Default)]
pub struct DocumentItem {
    /// The headings above it, as the memory's text starts with them.
    pub headings: String,
    /// The rest of that text, with all else that is known.
    pub record: Record,
}

impl Document {
    /// The id of an item that keeps its `name` when its text changes, as a decision record does.
    pub fn id_of(&self, name: &str) -> MemoryId {
        let id = digest(&["document", self.scope.digest_part(), &self.path, name]);
        MemoryId::new(format!("{}{}", &id[MARK_LEN..], self.mark()))
    }

    fn mark(&self) -> String {
        digest(&[&self.path])[..MARK_LEN].to_owned()
    }

    /// Whether `memory` was imported from it.
    pub fn is_source_of(&self, memory: &Memory) -> bool {
        self.source.is_some()
            && memory.source == self.source
            && memory.id.as_str().ends_with(&self.mark())
    }
}

/// What an import has decided, and not yet written.
#[derive(Default)]
struct Changes {
    new: Vec<Validated>,
    /// Each stored memory with what it becomes, and why.
    revised: Vec<(Memory, Memory, &'static str)>,
    retired: HashSet<MemoryId>,
    report: Imported,
}

impl Engine {
    /// Adds what `documents` say, and updates or retires what came from them before. What the
    /// person has changed, archived or erased stays so.
    #[doc(hidden)]
    pub fn import_documents(
        &mut self,
        cx: &Context,
        documents: &[Document],
        options: ImportOptions,
        progress: impl FnMut(usize),
    ) -> Result<Imported, Error> {
        let (mut changes, mut in_scope, mut position) = (Changes::default(), HashMap::new(), 0);
        for document in documents {
            let imported = match in_scope.entry(document.scope.project_id()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(self.imported_in(&document.scope)?),
            };
            let said = self.read_items(cx, document, options, position)?;
            position += said.len();
            self.compare(document, said, imported, &mut changes)?;
        }

        let Changes { new, revised, retired, report } = changes;
        for chunk in revised.chunks(BATCH).filter(|_| !options.dry_run) {
            self.commit(cx.now, |engine, plan| {
                plan.batch.act = Act::import(cx);
                engine.plan_revisions(plan, chunk)
            })?;
        }
        let retired_count = retired.len();
        let accepted = Accepted { retired, ..Accepted::default() };
        let added = self.add_imported(cx, &new, options, accepted, progress)?;
        Ok(Imported {
            repeated: added.repeated + report.repeated,
            erased: added.erased + report.erased,
            updated: report.updated,
            retired: retired_count,
            kept: report.kept,
            ..added
        })
    }

    /// The active memories that may be from a document.
    fn imported_in(&self, scope: &Scope) -> Result<Vec<Memory>, Error> {
        let mut active = self.store.list(&Filter::new(Scopes::of(scope)), Page::ALL)?;
        active.retain(|memory| memory.source.is_some() || memory.id == derived_id(memory));
        Ok(active)
    }

    /// Each item as a memory, and as the one that it would be without its headings.
    fn read_items(
        &self,
        cx: &Context,
        document: &Document,
        options: ImportOptions,
        position: usize,
    ) -> Result<Vec<(Validated, Memory)>, Error> {
        let stance = |DocumentItem { headings, record }: &DocumentItem| {
            // A decision record's title names its subject, and sets no condition.
            let is_record = record.kind == Some(Kind::Decision);
            guess::outright(if is_record { "" } else { headings }, &record.text)
        };
        let stances = Vec::from_iter(document.items.iter().map(stance));
        // What "Frontend" rejects, "Backend" may choose.
        let chosen = HashSet::<_>::from_iter(stances.iter().flat_map(|stance| &stance.chosen));
        let mut cx = cx.clone();
        cx.project = document.scope.project().cloned();
        let read =
            (position..).zip(&document.items).zip(&stances).map(|((index, item), stance)| {
                let mut record = item.record.clone();
                record.text.insert_str(0, &item.headings);
                record.scope = document.scope.is_global().then(|| "global".to_owned());
                record.source.clone_from(&document.source);
                let mut rejects = stance.rejected.clone();
                rejects.retain(|option| !chosen.iter().any(|chosen| same_option(chosen, option)));
                record.rejects =
                    Some(fitted(&[record.rejects.unwrap_or_default(), rejects].concat()));
                record.files = Some(fitted(&bindings(item)));
                // Of two memories the newer comes first, in the briefing as in a list.
                let undated = milliseconds_ago(&cx, index);
                let memory = self.read_record(&cx, record, options.mine, undated);
                let mut memory = memory.map_err(|error| error.in_record(index))?;
                if item.record.id.is_none() {
                    memory.rename(document.id_of(&memory.fingerprint()));
                }
                let mut bare = Memory { text: item.record.text.clone(), ..Memory::clone(&memory) };
                bare.id = derived_id(&bare);
                Ok((memory, bare))
            });
        read.collect()
    }

    fn compare(
        &self,
        document: &Document,
        said: Vec<(Validated, Memory)>,
        imported: &[Memory],
        changes: &mut Changes,
    ) -> Result<(), Error> {
        let mut ids = HashSet::new();
        for (memory, bare) in said {
            let (stored, report) = (self.store.get(&memory.id)?, &mut changes.report);
            let is_first = ids.insert(memory.id.clone());
            match stored {
                _ if !is_first => report.repeated += 1,
                Some(stored) if self.is_undone(&stored)? => changes.new.push(memory),
                Some(stored)
                    if says_the_same(&stored, &memory) && counts_as_much(&stored, &memory) =>
                {
                    report.repeated += 1
                }
                Some(stored) if self.is_the_persons(&stored)? => report.kept += 1,
                // The record that superseded this one may be in a file that was not given.
                Some(stored) if memory.is_active() && !self.successors(&stored)?.is_empty() => {
                    report.repeated += 1;
                }
                Some(stored) => {
                    if stored.is_active() && !memory.is_active() {
                        changes.retired.insert(stored.id.clone());
                    } else {
                        report.updated += 1;
                    }
                    changes.revised.push((stored, memory.into_memory(), CHANGED));
                }
                None if self.erased_at(&bare.id, &bare, None)?.is_some() => report.erased += 1,
                None => match self.store.get(&bare.id)? {
                    Some(early) if self.is_the_persons(&early)? => report.kept += 1,
                    _ => changes.new.push(memory),
                },
            }
        }

        let wording = Wording::of(&document.text);
        // Format 1 kept neither headings nor sources, so only its words show where a rule is from.
        let is_early = |memory: &Memory| {
            document.source.is_some() && memory.source.is_none() && wording.has(&memory.text)
        };
        for stored in imported.iter().filter(|it| !ids.contains(&it.id)) {
            let why = match () {
                () if document.is_source_of(stored) => GONE,
                () if is_early(stored) => REREAD,
                () => continue,
            };
            if self.is_the_persons(stored)? {
                changes.report.kept += usize::from(why == GONE);
            } else if changes.retired.insert(stored.id.clone()) {
                let archived = Memory { status: Status::Archived, ..stored.clone() };
                changes.revised.push((stored.clone(), archived, why));
            }
        }
        Ok(())
    }

    /// Leaves out a memory that someone has changed since it was compared.
    fn plan_revisions(
        &self,
        plan: &mut WritePlan,
        revisions: &[(Memory, Memory, &str)],
    ) -> Result<(), Error> {
        for (stored, next, why) in revisions {
            if self.store.get(&stored.id)?.is_none_or(|now| now.revision != stored.revision) {
                continue;
            }
            let change = Change::between(stored.status, next.status);
            let memory = plan.change(stored, change, Some(why));
            if memory.text != next.text {
                memory.when.clear();
            }
            let Memory { text, reason, kind, topics, files, rejects, status, .. } = next.clone();
            (memory.text, memory.reason, memory.kind, memory.status) = (text, reason, kind, status);
            (memory.topics, memory.files, memory.rejects) = (topics, files, rejects);
            (memory.origin, memory.trust) = (next.origin, next.trust);
            let earlier = next.replaces.iter().filter(|id| !stored.replaces.contains(id));
            memory.replaces.extend(earlier.cloned());
        }
        Ok(())
    }

    /// Whether the person has pinned or repeated `stored`, or anything but an import has changed it.
    fn is_the_persons(&self, stored: &Memory) -> Result<bool, Error> {
        let history = self.store.history(&stored.id)?;
        let next_versions = history.iter().skip(1).map(|past| &past.memory).chain([stored]);
        let is_changed = history.iter().zip(next_versions).any(|(past, next)| {
            !matches!(past.why.as_deref(), Some(CHANGED | GONE | REREAD | AGAIN | UNDONE))
                && !says_the_same(&past.memory, next)
        });
        Ok(is_changed || stored.pinned || stored.repeats > 0 || stored.author.is_some())
    }
}

/// Whether two memories agree in all that a document decides.
fn says_the_same(one: &Memory, other: &Memory) -> bool {
    (&one.text, &one.reason, one.kind, one.status)
        == (&other.text, &other.reason, other.kind, other.status)
        && (&one.topics, &one.files, &one.rejects) == (&other.topics, &other.files, &other.rejects)
        && one.scope.project_id() == other.scope.project_id()
}

/// Whether `stored` has the standing that importing it as `new` would give it, or a better one.
fn counts_as_much(stored: &Memory, new: &Memory) -> bool {
    stored.is_background() == new.is_background() && stored.trust <= new.trust
}

/// Where an item holds, by its file or else by its headings; failing both, the paths that it names.
fn bindings(item: &DocumentItem) -> Vec<String> {
    let given = item.record.files.clone().filter(|files| !files.iter().any(|it| matches_all(it)));
    let [mut headed, mut named] = [&item.headings, &item.record.text].map(|it| guess::files(it));
    // A bare name is a title in "AGENTS.md for Shop", and in a long text it is mostly an example.
    headed.retain(|path| path.contains('/'));
    named.retain(|path| path.contains('/') || item.record.text.len() <= Memory::ADVISED_CHARS);
    headed.retain(|_| !guess::has_exception(&item.headings));
    named.retain(|path| !(path.ends_with('/') && guess::has_exception(&item.record.text)));
    named.retain(|_| !EXAMPLES.found_in(&item.record.text));
    let mut choices = given.into_iter().chain([headed, named]);
    choices.find(|files| !files.is_empty()).unwrap_or_default()
}

/// As many of `entries` as a memory's list can hold.
fn fitted(entries: &[String]) -> Vec<String> {
    let mut list = Vec::new();
    extend(&mut list, entries);
    list
}
