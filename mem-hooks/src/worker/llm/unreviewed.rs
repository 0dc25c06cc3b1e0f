//! Catching up on earlier sessions: what it would cost, and putting them in line.

use std::collections::BTreeSet;
use std::path::PathBuf;

use jiff::Timestamp;
use mem_core::Project;
use mem_store::{Home, Place};

use super::consent::may_send;
use super::conversation::Conversation;
use super::hints::HintBatch;
use super::schedule::{ReviewState, follow_moves};
use super::usage::Usage;
use super::{context, review_request};
use crate::clients;
use crate::host::Host;
use crate::worker::Error;
use crate::worker::forks::Forks;

/// The sessions on disk that no model has reviewed.
#[derive(Debug)]
pub struct UnreviewedSessions {
    transcripts: Vec<PathBuf>,
    /// About what their reviews cost, with the hints that memories lack now.
    pub cost: Usage,
    /// The clients that have sessions there too, which `summary.clients` does not name.
    pub withheld: BTreeSet<&'static str>,
}

impl UnreviewedSessions {
    /// Those of the project at `place`, or of every project.
    pub fn find(
        home: &mut Home,
        host: &Host,
        place: Option<&Place>,
        now: Timestamp,
    ) -> Result<Self, Error> {
        let (mut transcripts, mut calls, mut forks) = (Vec::new(), Vec::new(), Forks::default());
        let mut withheld = BTreeSet::new();
        follow_moves(&home.state)?;
        for path in clients::transcripts(&host.places) {
            let Some(start) = clients::session_folder(&path) else { continue };
            if let Some(place) = place
                && home.locate(&start)?.project.id != place.project.id
            {
                continue;
            }
            if !may_send(&home.config.summary, &path) {
                withheld.insert(clients::owner_of(&path).name);
                continue;
            }
            let through = ReviewState::load(&home.state, &path)?.through;
            if let Some(session) = Conversation::read(home, &path, through, &mut forks)? {
                calls.extend(review_request::parts(&session).iter().map(review_request::cost));
                transcripts.push(path);
            }
        }
        let projects: Vec<Project> = match place {
            Some(place) => vec![place.project.clone()],
            None => home.engine.projects()?.into_iter().map(|known| known.project).collect(),
        };
        for project in &projects {
            let batches = HintBatch::all(home, &context(home, project, now))?;
            calls.extend(batches.iter().map(|batch| 2 * batch.request(home).tokens()));
        }
        let cost = Usage { calls: calls.len() as u64, tokens: calls.iter().sum::<usize>() as u64 };
        Ok(Self { transcripts, cost, withheld })
    }

    /// How many they are.
    pub fn sessions(&self) -> usize {
        self.transcripts.len()
    }

    /// Leaves them for the next scan, and for the worker on later days.
    pub fn queue(self, home: &Home) -> Result<(), Error> {
        self.transcripts.iter().try_for_each(|path| super::note_closing(home, path))
    }
}
