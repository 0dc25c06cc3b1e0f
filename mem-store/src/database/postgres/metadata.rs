//! Writing what is kept beside the memories, each for the team or for this role alone.

use mem_core::store::{Flag, Tombstone};
use mem_core::{Memory, Project, ProjectId};
use serde_json::json;

use super::sql::{IS_VISIBLE, Sql};
use super::{Connection, Result};
use crate::database::query::scope_key;

/// A tombstone is the team's only if it stands for one of `erased_for_all`.
pub(super) fn write_tombstones(
    db: &Connection,
    tombstones: &[Tombstone],
    erased_for_all: &[Memory],
) -> Result<()> {
    if tombstones.is_empty() {
        return Ok(());
    }
    let sql = "
        INSERT INTO mem.tombstones
        SELECT mark, project_id, CASE WHEN is_shared THEN '' ELSE current_user::text END, max(at)
        FROM jsonb_to_recordset($1::jsonb) AS given (mark text, project_id text, is_shared boolean, at timestamptz) GROUP BY 1, 2, 3
        ON CONFLICT (mark, project_id, private_to) DO UPDATE SET erased_at = excluded.erased_at";
    db.execute(Sql::new(sql).rows(tombstones.iter().map(|tombstone| {
        json!({
            "mark": tombstone.mark,
            "project_id": scope_key(tombstone.project.as_ref()),
            "is_shared": erased_for_all.iter().any(|memory| tombstone.stands_for(memory)),
            "at": tombstone.at,
        })
    })))
}

/// Each person has their own review.
pub(super) fn write_flags(db: &Connection, flags: &[Flag]) -> Result<()> {
    let sql = "INSERT INTO mem.flags (problem, ids, verdict) VALUES ($1, $2, $3)
        ON CONFLICT (private_to, problem, ids) DO UPDATE SET verdict = excluded.verdict";
    flags.iter().try_for_each(|flag| {
        db.execute(Sql::new(sql).text(flag.problem).texts(&flag.ids).optional(flag.verdict))
    })
}

/// When one person points a checkout at a fork, the others still find the project by its old remote.
pub(super) fn unlink(db: &Connection, aliases: &[(ProjectId, String)]) -> Result<()> {
    let sql = format!(
        "DELETE FROM mem.aliases WHERE project_id = $1 AND alias = $2 AND {IS_VISIBLE} AND NOT (
           $2 LIKE 'remote:%' AND EXISTS (SELECT FROM mem.memories WHERE project_id = $1 AND private_to = '' AND writer <> current_user)
         )"
    );
    aliases.iter().try_for_each(|(id, alias)| db.execute(Sql::new(&sql).text(id).text(alias)))
}

/// Paths and inodes say nothing on another person's machine.
pub(super) fn link(db: &Connection, aliases: &[(Project, String)]) -> Result<()> {
    let sql = "INSERT INTO mem.aliases
        VALUES ($1, $2, CASE WHEN $2 ~ '^(id|remote|root):' THEN '' ELSE current_user::text END, $3) ON CONFLICT DO NOTHING";
    aliases.iter().try_for_each(|(project, alias)| {
        db.execute(Sql::new(sql).text(&project.id).text(alias).text(&project.name))
    })
}
