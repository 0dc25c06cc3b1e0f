//! Memories as documents for people: Markdown, and a web page.

pub(crate) mod html;
pub(crate) mod markdown;

use std::collections::HashMap;

use anyhow::Result;
use jiff::civil::Date;
use mem_core::store::Filter;
use mem_core::{Context, Engine, Kind, Memory, MemoryId, Scopes, Status};
use serde::Serialize;

use crate::view;

/// What every format shows.
#[derive(Serialize)]
pub(crate) struct ExportDocument {
    /// The project's name, unless it covers all of them.
    project: Option<String>,
    since: Option<Date>,
    until: Date,
    /// Whether only decisions were asked for.
    timeline: bool,
    /// Newest first.
    entries: Vec<ExportEntry>,
}

/// A memory with those on either side of it, which may lie outside the period.
#[derive(Serialize)]
struct ExportEntry {
    #[serde(flatten)]
    memory: Memory,
    date: Date,
    /// `expires_at`, in the person's zone.
    until: Option<String>,
    replaced: Vec<Mention>,
    replaced_by: Vec<Mention>,
}

#[derive(Serialize)]
struct Mention {
    date: Date,
    text: String,
}

impl ExportDocument {
    /// `memories` are those that `filter` matched, newest first.
    pub(crate) fn new(
        engine: &Engine,
        cx: &Context,
        filter: &Filter,
        memories: &[Memory],
    ) -> Result<Self> {
        let mention = |it: &Memory| Mention { date: cx.date(it.created_at), text: it.text.clone() };
        let mut successors: HashMap<&MemoryId, Vec<Mention>> = HashMap::new();
        for memory in memories {
            for id in &memory.replaces {
                successors.entry(id).or_default().push(mention(memory));
            }
        }
        let mut entries = Vec::new();
        for memory in memories {
            // An imported line can name any id, and another project's text must not come along.
            let is_in_sight = |other: &Memory| filter.scopes.contains(other.scope.project_id());
            let mut replaced = Vec::new();
            for id in memory.replaces.iter().chain(&memory.overrides) {
                match engine.get(id) {
                    Ok(old) if is_in_sight(&old) => replaced.push(mention(&old)),
                    Ok(_) | Err(mem_core::Error::UnknownId(_)) => {}
                    Err(error) => return Err(error.into()),
                }
            }
            let replaced_by = match successors.remove(&memory.id) {
                None if memory.status == Status::Superseded => {
                    let chain = engine.chain(memory)?;
                    let later = chain.iter().filter(|link| link.replaces.contains(&memory.id));
                    later.filter(|link| is_in_sight(link)).map(mention).collect()
                }
                listed => listed.unwrap_or_default(),
            };
            let date = cx.date(memory.created_at);
            let until = memory.expires_at.map(|end| view::memory::time(cx, end));
            // These documents are for others to read.
            let mut memory = memory.clone();
            memory.quote = None;
            entries.push(ExportEntry { memory, date, until, replaced, replaced_by });
        }
        let project = cx.project.as_ref().filter(|_| filter.scopes != Scopes::All);
        Ok(Self {
            project: project.map(|project| project.name.clone()),
            since: filter.since.map(|since| cx.date(since)),
            until: cx.date(cx.now),
            timeline: filter.kind == Some(Kind::Decision),
            entries,
        })
    }
}
