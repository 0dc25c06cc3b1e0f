//! Sessions in which hooks should have fired.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use crate::Host;
use crate::install::{Client, inspect};
use crate::transcript::{self, Entry, Position, Reader};

/// The transcripts of the sessions that a person began after `since` in a project that was wired
/// to run mem. If no hook has run since then, something keeps the client from running them.
pub fn unheard_sessions(host: &Host, since: Timestamp) -> Vec<PathBuf> {
    let mut wired_at = HashMap::new();
    let mut transcripts = transcript::find(&host.places.claude_dir());
    transcripts.retain(|path| {
        // A script can start the client with no settings at all.
        let first = first_entry_after(path, since).filter(|first| !first.headless);
        first.is_some_and(|first| {
            let wired =
                wired_at.entry(mem_store::main_folder(&first.cwd)).or_insert_with_key(|root| {
                    let wiring = inspect(Client::ClaudeCode, &host.places, root);
                    wiring.changed.filter(|_| wiring.installed && wiring.problems.is_empty())
                });
            wired.is_some_and(|wired| first.at > wired)
        })
    });
    transcripts
}

fn first_entry_after(transcript: &Path, since: Timestamp) -> Option<Entry> {
    let modified = Timestamp::try_from(transcript.metadata().ok()?.modified().ok()?).ok()?;
    if modified < since {
        return None;
    }
    let first = Reader::open(transcript, &Position::default()).ok()?.next()?.ok()?;
    (first.at > since).then_some(first)
}
