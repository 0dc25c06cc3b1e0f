//! Sessions in which hooks should have fired.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use mem_store::LogLine;

use crate::clients::{self, Client};
use crate::host::Host;
use crate::install::inspect;
use crate::transcript::TurnEntry;

/// The transcripts of the sessions that a person began after `since` in a project that was set up
/// to run mem. If no hook has run since then, something keeps the client from running them.
pub fn unheard_sessions(host: &Host, since: Timestamp) -> Vec<PathBuf> {
    Client::EVERY.iter().flat_map(|&client| unheard_sessions_of(client, host, since)).collect()
}

/// The same for one client.
pub fn unheard_sessions_of(client: Client, host: &Host, since: Timestamp) -> Vec<PathBuf> {
    let Some(format) = client.descriptor().transcripts else { return Vec::new() };
    let installed_at = |root: &PathBuf| {
        let found = inspect(client, &host.places, root);
        found.changed.filter(|_| found.has_hooks && found.problems.is_empty())
    };
    let (mut transcripts, mut by_root) = (format.find(&host.places), HashMap::new());
    transcripts.retain(|path| {
        // A script can start the client with no settings at all.
        first_entry_after(path, since).filter(|first| !first.headless).is_some_and(|first| {
            let installed = by_root.entry(mem_store::main_folder(&first.cwd));
            installed.or_insert_with_key(installed_at).is_some_and(|at| first.at > at)
        })
    });
    transcripts
}

/// The client whose hook wrote this line of the log, if the line names one.
pub fn logged_client(line: &LogLine) -> Option<Client> {
    line.detail.strip_suffix(')')?.rsplit_once(" ms (")?.1.parse().ok()
}

fn first_entry_after(path: &Path, since: Timestamp) -> Option<TurnEntry> {
    clients::written_at(path).filter(|&modified| modified >= since)?;
    clients::first_entry(path).ok()?.filter(|first| first.at > since)
}
