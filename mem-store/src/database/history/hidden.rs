//! The sessions that were read before `capture.ignore` came to cover them.
//!
//! They are hidden and not erased, as a mistyped pattern must not cost what no transcript holds any more.

use std::path::Path;

use mem_core::{Engine, ProjectId};

use super::History;
use crate::Error;
use crate::config::Ignore;
use crate::database::index::cached;

/// The numbers of the sessions that this connection does not find.
pub(super) const TABLE: &str = "CREATE TEMP TABLE hidden (number INTEGER PRIMARY KEY)";

impl History {
    /// Hides each session that started in an ignored folder, or whose project is nowhere else.
    pub(crate) fn hide(&self, engine: &Engine, ignore: &Ignore) -> Result<(), Error> {
        let covers = |folder: &str| ignore.covers(Path::new(folder));
        let mut ignored = engine.projects()?;
        ignored.retain(|known| known.paths().next().is_some() && known.paths().all(covers));
        let sql = "SELECT DISTINCT folder, project, projects.id FROM sessions JOIN projects ON projects.number = project";
        let starts: Vec<(String, i64, String)> =
            self.read(|db| cached::all(db, sql, [], |row| row.try_into()))?;
        for (folder, number, id) in starts {
            let is_of_ignored = || {
                let now = engine.project_by_id(&ProjectId::new(id))?;
                let is_it =
                    |now: mem_core::Project| ignored.iter().any(|it| it.project.id == now.id);
                Ok::<_, Error>(now.is_some_and(is_it))
            };
            if covers(&folder) || (!ignored.is_empty() && is_of_ignored()?) {
                let sql = "INSERT INTO hidden SELECT number FROM sessions WHERE folder = ? AND project = ?";
                self.read(|db| cached::execute(db, sql, (&folder, number)))?;
            }
        }
        Ok(())
    }
}
