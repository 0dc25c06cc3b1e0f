//! Catching up on earlier sessions: what it would cost, and putting them in line.

use std::path::PathBuf;

use jiff::Timestamp;
use mem_core::Project;
use mem_store::{Home, Place};

use super::due::Progress;
use super::hints::Batch;
use super::ledger::Usage;
use super::session::Session;
use super::{context, review};
use crate::worker::Error;
use crate::worker::forks::Forks;
use crate::worker::reading::first_entry;
use crate::{Host, transcript};

/// The sessions on disk that no model has reviewed.
#[derive(Debug)]
pub struct Past {
    transcripts: Vec<PathBuf>,
    /// About what their reviews cost, with the hints that memories lack now.
    pub cost: Usage,
}

impl Past {
    /// Those of the project at `place`, or of every project.
    pub fn find(
        home: &mut Home,
        host: &Host,
        place: Option<&Place>,
        now: Timestamp,
    ) -> Result<Self, Error> {
        let (mut transcripts, mut calls, mut forks) = (Vec::new(), Vec::new(), Forks::default());
        for path in transcript::find(&host.places.claude_dir()) {
            let Ok(Some(first)) = first_entry(&path) else { continue };
            if let Some(place) = place
                && home.locate(&first.cwd)?.project.id != place.project.id
            {
                continue;
            }
            let through = Progress::load(&home.state, &path)?.through;
            if let Some(session) = Session::read(home, &path, through, &mut forks)? {
                calls.extend(review::parts(&session).iter().map(review::cost));
                transcripts.push(path);
            }
        }
        let projects: Vec<Project> = match place {
            Some(place) => vec![place.project.clone()],
            None => home.engine.projects()?.into_iter().map(|known| known.project).collect(),
        };
        for project in &projects {
            let batches = Batch::all(home, &context(home, project, now))?;
            calls.extend(batches.iter().map(|batch| 2 * batch.question(home).tokens()));
        }
        let cost = calls.into_iter().map(|tokens| Usage { calls: 1, tokens: tokens as u64 }).sum();
        Ok(Self { transcripts, cost })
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
