//! Which of mem's projects a row belongs to, as claude-mem knows projects by name alone.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use mem_core::{Record, is_absolute};
use mem_store::Place;

use super::database::{ClaudeMemDb, LenientRow};
use crate::import::Destination;

#[derive(Default)]
pub(super) struct ProjectMap {
    /// By claude-mem's id: the client's id for the session, and where its transcript says it ran.
    sessions: HashMap<String, (String, Option<Place>)>,
    /// Where the sessions under a name ran; `None` if they ran in several projects.
    names: HashMap<String, Option<Place>>,
}

impl ProjectMap {
    pub(super) fn find(database: &ClaudeMemDb, to: &mut Destination<'_>) -> Result<Self> {
        let transcripts = to.host.transcripts();
        let mut projects = Self::default();
        database.each_row("sdk_sessions", |row| {
            let session = row.either(["content_session_id", "claude_session_id"]);
            let place = transcripts.get(&*session).map_or(Ok(None), |path| to.place_of(path))?;
            if let Some(place) = &place {
                let known =
                    projects.names.entry(row.text("project")).or_insert(Some(place.clone()));
                known.take_if(|known| known.project.id != place.project.id);
            }
            if !row.session().is_empty() {
                projects.sessions.insert(row.session(), (session, place));
            }
            Ok(())
        })?;
        Ok(projects)
    }

    /// Gives `record` its project and its session, and makes its files relative where it can.
    /// Returns false if nothing may be recorded about the project.
    pub(super) fn assign(&self, row: &LenientRow<'_>, record: &mut Record) -> bool {
        let name = row.either(["merged_into_project", "project"]);
        let session = self.sessions.get(&row.session());
        let own = session.and_then(|(_, place)| place.as_ref());
        let place =
            own.filter(|_| name == row.text("project")).or_else(|| self.names.get(&name)?.as_ref());
        let is_real = |id: &&String| !id.starts_with("manual-");
        record.session_id = session.map(|(id, _)| id).filter(is_real).cloned();
        for file in record.files.iter_mut().flatten().filter(|file| is_absolute(file)) {
            let relative = match own.or(place) {
                Some(place) => place.relative(Path::new(file)),
                // The name is that of the project's folder.
                None => file
                    .replace('\\', "/")
                    .split_once(&format!("/{name}/"))
                    .map(|(_, inside)| inside.to_owned()),
            };
            if let Some(relative) = relative {
                *file = relative;
            }
        }
        record.project_id = place.map(|place| place.project.id.clone());
        record.project = Some(place.map_or(name, |place| place.project.name.clone()));
        !own.into_iter().chain(place).any(|place| place.ignored)
    }
}
