//! The saves and imports made on this machine, as ids and revisions, for `mem undo`.

use mem_core::ProjectId;
use mem_core::store::{Batch, Step};
use rusqlite::params;
use serde_json::json;

use super::State;
use crate::Error;

/// A row for each batch. It is made on first use, as a new version of the file would cost a rescan.
const TABLE: &str = "CREATE TABLE IF NOT EXISTS journal (number INTEGER PRIMARY KEY, project_id, act, is_import, steps)";
/// How many acts are kept in each project.
const MAX_ACTS: i64 = 200;

/// A save or an import that has not been taken back.
#[derive(Debug)]
pub struct JournalEntry {
    act: String,
    /// Whether it is an import.
    pub is_import: bool,
    /// What it did, in order.
    pub steps: Vec<Step>,
}

impl State {
    /// The latest act in any of `projects`.
    pub(crate) fn latest_act(&self, projects: &[ProjectId]) -> Result<Option<JournalEntry>, Error> {
        self.execute(TABLE, [])?;
        let sql = "SELECT act, is_import, steps FROM journal WHERE act = (
            SELECT act FROM journal WHERE project_id IN (SELECT value FROM json_each(?)) ORDER BY number DESC
        ) ORDER BY number";
        let batches = self.query(sql, [json!(projects).to_string()], |row| {
            let (act, is_import, steps): (_, _, String) = row.try_into()?;
            let steps = serde_json::from_str(&steps).unwrap_or_default();
            Ok(JournalEntry { act, is_import, steps })
        })?;
        Ok(batches.into_iter().reduce(|mut whole, batch| {
            whole.steps.extend(batch.steps);
            whole
        }))
    }

    /// The projects that have acts.
    pub(crate) fn projects_with_acts(&self) -> Result<Vec<ProjectId>, Error> {
        self.execute(TABLE, [])?;
        let sql = "SELECT DISTINCT project_id FROM journal";
        self.query(sql, [], |row| row.get::<_, String>(0).map(ProjectId::new))
    }

    /// Notes that it has been taken back.
    #[doc(hidden)]
    pub fn remove_act(&self, entry: &JournalEntry) -> Result<(), Error> {
        self.execute("DELETE FROM journal WHERE act = ?", [&entry.act])
    }

    /// Notes `batch` if it is part of an act.
    pub(crate) fn record_act(&self, batch: &Batch) -> Result<(), Error> {
        let steps = batch.steps();
        let Some(act) = batch.act.as_ref().filter(|_| !steps.is_empty()) else { return Ok(()) };
        let project = act.project.as_str();
        let name = format!("{project} {} {}", act.at, act.is_import);
        self.execute(TABLE, [])?;
        for id in &act.completes {
            let sql = "UPDATE journal SET act = ? WHERE act = (
                SELECT act FROM journal WHERE project_id = ? AND NOT is_import AND instr(steps, ?) ORDER BY number DESC
            )";
            self.execute(sql, params![name, project, json!(id).to_string()])?;
        }
        let values = params![project, name, act.is_import, json!(steps).to_string()];
        self.execute("INSERT INTO journal VALUES (NULL, ?, ?, ?, ?)", values)
    }

    pub(crate) fn prune_acts(&self) -> Result<(), Error> {
        self.execute(TABLE, [])?;
        let sql = "DELETE FROM journal WHERE act IN (SELECT act FROM (
            SELECT act, row_number() OVER (PARTITION BY project_id ORDER BY max(number) DESC) AS age
            FROM journal GROUP BY project_id, act
        ) WHERE age > ?)";
        self.execute(sql, [MAX_ACTS])
    }
}

#[cfg(test)]
mod tests {
    use jiff::{Timestamp, ToSpan};
    use mem_core::store::InMemoryStore;
    use mem_core::{Context, Engine, ImportOptions, Project, Record};

    use super::*;
    use crate::pace::Pace;

    #[test]
    fn a_busy_project_loses_its_oldest_acts_and_no_other_projects() {
        let folder = tempfile::tempdir().unwrap();
        let open = || State::open(&folder.path().join("state.db"), Pace::Patient).unwrap();
        let (state, writer) = (open(), open());
        let mut engine = Engine::new(InMemoryStore::default())
            .with_observer(move |batch| writer.record_act(batch).unwrap());
        for (name, imports) in [("quiet", 1), ("busy", MAX_ACTS + 2)] {
            for number in 0..imports {
                let now = Timestamp::UNIX_EPOCH + number.seconds();
                let cx = Context::new(Some(Project::named(name)), now);
                let records = vec![Record::new(format!("Task {number}"))];
                engine.import(&cx, records, ImportOptions::default(), |_| ()).unwrap();
            }
        }
        state.prune_acts().unwrap();
        let sql = "SELECT count(*), min(number) FROM journal GROUP BY project_id ORDER BY 1";
        let kept = state.query(sql, [], |row| <(i64, i64)>::try_from(row)).unwrap();
        assert_eq!(kept, [(1, 1), (MAX_ACTS, 4)]);
    }
}
