//! What a remote has yet to get, told without contacting it and without trusting a clock.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use mem_core::{Engine, Kind, Memory, MemoryId, ProjectId};
use serde::{Deserialize, Serialize};

use super::remote::RemoteRecord;
use super::{Error, Remote, remote_list};
use crate::Environment;

/// What has changed here since the last sync with a remote that sent everything.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unsent {
    /// How many memories are new or changed, summaries aside.
    pub memories: usize,
    /// How many summaries are.
    pub summaries: usize,
    /// How many were erased, or are no longer for a team.
    pub removals: usize,
}

/// The version of each memory that a remote has from here. It holds no text.
#[derive(Serialize, Deserialize)]
pub(super) struct Sent {
    url: String,
    versions: BTreeMap<MemoryId, String>,
}

impl Unsent {
    /// `None` if no sync has left a record, as those of an older mem do not.
    pub(crate) fn of(
        environment: &Environment,
        engine: &Engine,
        Remote { record, .. }: &Remote,
    ) -> Result<Option<Self>, Error> {
        let mut sent = match Sent::load(environment, record) {
            Some(sent) => sent.versions,
            None if record.synced_at.is_none() => BTreeMap::new(),
            None => return Ok(None),
        };
        let mut unsent = Self::default();
        for (memory, version) in outgoing(engine, record)? {
            let count = match memory.kind {
                Kind::Summary => &mut unsent.summaries,
                _ => &mut unsent.memories,
            };
            *count += usize::from(sent.remove(&memory.id) != Some(version));
        }
        Ok(Some(Self { removals: sent.len(), ..unsent }))
    }
}

impl Sent {
    /// All that the remote of `record` is to have.
    pub(super) fn everything(engine: &Engine, record: &RemoteRecord) -> Result<Self, Error> {
        let versions = outgoing(engine, record)?.into_iter().map(|(it, version)| (it.id, version));
        Ok(Self { url: record.url.to_string(), versions: versions.collect() })
    }

    /// What it had before, for a sync that sends nothing.
    pub(super) fn so_far(environment: &Environment, record: &RemoteRecord) -> Self {
        let nothing = || Self { url: record.url.to_string(), versions: BTreeMap::new() };
        Self::load(environment, record).unwrap_or_else(nothing)
    }

    pub(super) fn save(&self, environment: &Environment, to: &RemoteRecord) -> Result<(), Error> {
        remote_list::replace(environment, &path(environment, to), self)
    }

    /// A damaged file is as good as none, and the next sync writes it again.
    fn load(environment: &Environment, record: &RemoteRecord) -> Option<Self> {
        let sent: Self = serde_json::from_slice(&fs::read(path(environment, record)).ok()?).ok()?;
        (sent.url == record.url.to_string()).then_some(sent)
    }
}

fn outgoing(engine: &Engine, record: &RemoteRecord) -> Result<Vec<(Memory, String)>, Error> {
    Ok(match record.project(engine) {
        Some(project) => engine.outgoing_to_team(&project)?,
        None => engine.outgoing()?,
    })
}

fn path(environment: &Environment, record: &RemoteRecord) -> PathBuf {
    let whose = record.first_project().map_or("personal", ProjectId::as_str);
    remote_list::folder(environment).join(format!("sent-{whose}.json"))
}
