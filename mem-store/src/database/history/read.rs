//! Reading sessions and their turns.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use mem_core::history::{HistoryFilter, Passage, PassageKind, Session};
use mem_core::{Engine, Project, ProjectId};
use rusqlite::{Connection, Result, Row, params};

use super::{History, time};
use crate::Error;
use crate::database::index::{Slot, cached};

/// A session with what follows from its segments. One whose turns were all erased has no row here.
pub(super) const SESSIONS: &str = "
    SELECT sessions.id, client, projects.id, name, branch, folder, min(began), max(ended), max(turn)
    FROM sessions JOIN projects ON projects.number = project JOIN segments ON session = sessions.number";

/// What [`passage`] reads, and then its slot.
pub(super) const PASSAGES: &str = "
    SELECT turn, kind, at, exit, text, passages.slot
    FROM segments JOIN passages ON passages.slot >= segments.slot AND passages.slot < segments.slot + count";

/// A row of `segments`.
pub(super) struct StoredSegment {
    pub(super) first: Slot,
    pub(super) count: usize,
    pub(super) session: i64,
    pub(super) turn: u32,
    pub(super) length: u32,
    /// Whether its turn meets the filter.
    pub(super) is_allowed: bool,
}

impl History {
    /// The sessions that have turns which meet `filter`, the latest first, each with the numbers of those turns.
    pub fn sessions(
        &self,
        engine: &Engine,
        filter: &HistoryFilter,
    ) -> Result<Vec<(Session, Vec<u32>)>, Error> {
        let projects = self.projects_in(engine, filter)?;
        let mut sessions = self.snapshot(|db| {
            let segments = segments(db, &projects, filter)?.into_iter().filter(|it| it.is_allowed);
            let mut turns = Vec::from_iter(segments.map(|segment| (segment.session, segment.turn)));
            turns.sort_unstable();
            turns.dedup();
            let of_session = |turns: &[(i64, u32)]| {
                Ok((numbered(db, turns[0].0)?, turns.iter().map(|it| it.1).collect()))
            };
            turns.chunk_by(|one, next| one.0 == next.0).map(of_session).collect::<Result<Vec<_>>>()
        })?;
        sessions.sort_by_key(|(session, _)| std::cmp::Reverse(session.ended_at));
        Ok(sessions)
    }

    /// The passages of some turns of a session, in order.
    pub fn passages(
        &self,
        session: &str,
        turns: RangeInclusive<u32>,
    ) -> Result<Vec<Passage>, Error> {
        let sql = "SELECT number FROM sessions WHERE id = ? AND number NOT IN hidden";
        self.snapshot(|db| {
            let number = cached::first(db, sql, [session], |row| row.get(0))?;
            let found = number.map(|number| passages(db, number, turns)).transpose()?;
            Ok(found.into_iter().flatten().map(|(_, passage)| passage).collect())
        })
    }

    /// The numbers of the projects that `filter` covers, with those that were merged into them.
    pub(super) fn projects_in(
        &self,
        engine: &Engine,
        filter: &HistoryFilter,
    ) -> Result<Vec<i64>, Error> {
        let sql = "SELECT number, id FROM projects ORDER BY number";
        let all: Vec<(i64, String)> =
            self.read(|db| cached::all(db, sql, [], |row| row.try_into()))?;
        let mut numbers = Vec::new();
        for (number, id) in all {
            let id = ProjectId::new(id);
            let is_merged_in = || {
                engine
                    .project_by_id(&id)
                    .map(|now| now.is_some_and(|now| filter.scopes.contains(Some(&now.id))))
            };
            if filter.scopes.contains(Some(&id)) || is_merged_in()? {
                numbers.push(number);
            }
        }
        Ok(numbers)
    }
}

/// Every segment of `projects`, in order of slot.
pub(super) fn segments(
    db: &Connection,
    projects: &[i64],
    filter: &HistoryFilter,
) -> Result<Vec<StoredSegment>> {
    let mut barred =
        HashSet::<i64>::from_iter(cached::all(db, "SELECT number FROM hidden", [], |row| {
            row.get(0)
        })?);
    if filter.except.is_some() || filter.client.is_some() {
        let sql = "SELECT number FROM sessions WHERE id = ?1 OR client <> ?2";
        barred.extend(cached::all::<i64>(db, sql, (&filter.except, &filter.client), |row| {
            row.get(0)
        })?);
    }
    // The project's root has no name, and holds every file.
    let file = filter.file.as_deref().filter(|file| !matches!(*file, "" | "."));
    let changing = file.map(|file| turns_changing(db, file)).transpose()?;
    let read = |row: &Row<'_>| {
        let (first, count, session, turn, began, ended, length): (_, u32, _, _, _, _, _) =
            row.try_into()?;
        let is_allowed = !barred.contains(&session)
            && filter.since.is_none_or(|since| time(ended) >= since)
            && filter.until.is_none_or(|until| time(began) < until)
            && changing.as_ref().is_none_or(|turns| turns.contains(&(session, turn)));
        Ok(StoredSegment {
            first: Slot(first),
            count: count as usize,
            session,
            turn,
            length,
            is_allowed,
        })
    };
    let sql = "SELECT slot, count, session, turn, began, ended, length FROM segments WHERE slot >= ? AND slot < ?";
    let mut all = Vec::new();
    for slots in projects.iter().map(|&project| Slot::all_in(project)) {
        all.extend(cached::all(db, sql, [slots.start, slots.end], read)?);
    }
    Ok(all)
}

/// The turns that changed the file at `path`, or one in that folder. A bare name is in any folder.
fn turns_changing(db: &Connection, path: &str) -> Result<HashSet<(i64, u32)>> {
    let sql = "SELECT session, turn FROM segments WHERE slot IN (
                 SELECT (SELECT max(slot) FROM segments WHERE slot <= passages.slot) FROM passages
                 WHERE kind = 6 AND (text = ?1 OR instr(text, ?1 || '/') = 1
                   OR (instr(?1, '/') = 0 AND substr(text, -length(?1) - 1) = '/' || ?1)))";
    Ok(cached::all(db, sql, [path.trim_end_matches('/')], |row| row.try_into())?
        .into_iter()
        .collect())
}

pub(super) fn numbered(db: &Connection, number: i64) -> Result<Session> {
    db.prepare_cached(&format!("{SESSIONS} WHERE sessions.number = ?"))?
        .query_row([number], session)
}

pub(super) fn passages(
    db: &Connection,
    session: i64,
    turns: RangeInclusive<u32>,
) -> Result<Vec<(Slot, Passage)>> {
    let sql = format!(
        "{PASSAGES} WHERE session = ? AND turn BETWEEN ? AND ? ORDER BY turn, segments.slot, passages.slot"
    );
    cached::all(db, &sql, params![session, turns.start(), turns.end()], |row| {
        Ok((Slot(row.get(5)?), passage(row)?))
    })
}

pub(super) fn passage(row: &Row<'_>) -> Result<Passage> {
    let (turn, kind, at, exit, text) = row.try_into()?;
    Ok(Passage { turn, kind: PassageKind::from_number(kind), text, at: time(at), exit })
}

pub(super) fn session(row: &Row<'_>) -> Result<Session> {
    let (id, client, project, name, branch, folder, began, ended, turns): (
        _,
        _,
        String,
        String,
        _,
        _,
        _,
        _,
        _,
    ) = row.try_into()?;
    let project = Project::new(ProjectId::new(project), name);
    Ok(Session {
        id,
        client,
        project,
        branch,
        folder,
        started_at: time(began),
        ended_at: time(ended),
        turns,
    })
}
