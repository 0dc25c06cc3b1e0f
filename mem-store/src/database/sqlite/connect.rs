//! Opening the file: its settings, its format version and its migrations.

use std::path::Path;

use mem_core::store::Entry;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};
use rusqlite_migration::{M, Migrations};

use super::entries;
use crate::database::index::{meta, wipe};
use crate::pace::Pace;
use crate::{Error, platform};

/// Migrations only append. The format version is their number.
pub(super) const MIGRATIONS: &[&str] =
    &[include_str!("migrations/1.sql"), include_str!("migrations/2.sql")];

pub(super) fn open(path: &Path, pace: Pace, migrations: &[&str]) -> Result<Connection, Error> {
    let failed = |cause| Error::database(path, cause);
    let db = open_migrated(path, pace, migrations)?;
    if meta(&db, "version").map_err(failed)? != Some(Entry::VERSION) {
        entries::mark_all_stale(&db).map_err(failed)?;
    }
    if pace == Pace::Patient {
        wipe::resume(&db, pace.lock_timeout()).map_err(failed)?;
    }
    Ok(db)
}

/// Opens a file of stored data, and brings it to the last of its `migrations`.
pub(in crate::database) fn open_migrated(
    path: &Path,
    pace: Pace,
    migrations: &[&str],
) -> Result<Connection, Error> {
    let failed = |cause| Error::database(path, cause);
    let mut db = open_private(path, pace)?;
    // Until the file is known to be ours to change, closing must not write to it.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).map_err(failed)?;
    if version(&db, path, migrations)? < migrations.len() {
        migrate(&mut db, path, migrations)?;
    }
    configure(&db, pace).map_err(failed)?;
    Ok(db)
}

/// Opens any SQLite file, creating it for its owner alone. SQLite gives its side files the same mode.
pub(crate) fn open_private(path: &Path, pace: Pace) -> Result<Connection, Error> {
    platform::touch_private(path).map_err(Error::io("create", path))?;
    let open = || {
        let db = Connection::open(path)?;
        db.busy_timeout(pace.lock_timeout())?;
        // On macOS a plain sync leaves the data in the drive's cache. Other systems ignore these.
        db.execute_batch("PRAGMA fullfsync = ON; PRAGMA checkpoint_fullfsync = ON")?;
        Ok(db)
    };
    open().map_err(|cause| Error::database(path, cause))
}

/// Opens any SQLite file that is there, and can change nothing in it.
pub(crate) fn open_to_read(path: &Path) -> Result<Connection, Error> {
    let db = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY);
    db.and_then(|db| db.busy_timeout(Pace::Hurried.lock_timeout()).map(|()| db))
        .map_err(|cause| Error::database(path, cause))
}

fn configure(db: &Connection, pace: Pace) -> rusqlite::Result<()> {
    // A checkpoint on close would cost a hook 30 ms, so it is left to the other processes.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, pace == Pace::Hurried)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false)?;
    db.set_prepared_statement_cache_capacity(64);
    db.execute_batch(
        "PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 4194304",
    )
}

pub(super) fn version(db: &Connection, path: &Path, migrations: &[&str]) -> Result<usize, Error> {
    let found: u32 = db
        .pragma_query_value(None, "user_version", |row| row.get(0))
        .map_err(|cause| Error::database(path, cause))?;
    match found as usize {
        found if found > migrations.len() => {
            Err(Error::NewerFormat { path: path.to_owned(), found, supported: migrations.len() })
        }
        found => Ok(found),
    }
}

fn migrate(db: &mut Connection, path: &Path, migrations: &[&str]) -> Result<(), Error> {
    let failed = |cause| Error::database(path, cause);
    // Switching to WAL does not wait for other processes as a write does, so they take turns here.
    let lock_path = path.with_extension("lock");
    let lock = platform::append_private(&lock_path).map_err(Error::io("create", &lock_path))?;
    lock.lock().map_err(Error::io("lock", &lock_path))?;
    let found = version(db, path, migrations)?;
    if found == migrations.len() {
        return Ok(());
    }
    if found > 0 {
        let name = path.file_stem().unwrap_or_default().display();
        let backup = path.with_file_name("backups").join(format!("{name}-format-{found}.db"));
        super::health::copy(db, path, &backup)?;
    }
    db.pragma_update(None, "journal_mode", "WAL").map_err(failed)?;
    Migrations::from_iter(migrations.iter().map(|sql| M::up(sql))).to_latest(db).map_err(|cause| {
        match cause {
            rusqlite_migration::Error::RusqliteError { err, .. } => failed(err),
            other => failed(rusqlite::Error::ToSqlConversionFailure(Box::new(other))),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(db: &Connection) -> i64 {
        db.query_row("SELECT count(*) FROM memories", [], |row| row.get(0)).unwrap()
    }

    #[test]
    fn a_commit_and_a_checkpoint_ask_for_the_fullest_sync() {
        let folder = tempfile::tempdir().unwrap();
        for pace in [Pace::Patient, Pace::Hurried] {
            let db = open(&folder.path().join("memories.db"), pace, MIGRATIONS).unwrap();
            let value =
                |name| db.pragma_query_value(None, name, |row| row.get::<_, i64>(0)).unwrap();
            assert_eq!(["synchronous", "fullfsync", "checkpoint_fullfsync"].map(value), [2, 1, 1]);
        }
    }

    #[test]
    fn an_upgrade_is_backed_up_and_all_or_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("memories.db");
        open(&path, Pace::Patient, MIGRATIONS)
            .unwrap()
            .execute("INSERT INTO memories (text) VALUES ('kept')", [])
            .unwrap();

        let broken = [MIGRATIONS, &["DELETE FROM memories; not sql"]].concat();
        assert!(open(&path, Pace::Patient, &broken).is_err());
        assert_eq!(count(&open(&path, Pace::Patient, MIGRATIONS).unwrap()), 1);

        let next = [MIGRATIONS, &["CREATE TABLE later (x)"]].concat();
        assert_eq!(count(&open(&path, Pace::Patient, &next).unwrap()), 1);
        let backup = folder.path().join(format!("backups/memories-format-{}.db", MIGRATIONS.len()));
        assert_eq!(count(&open(&backup, Pace::Patient, MIGRATIONS).unwrap()), 1);

        let before = std::fs::read(&path).unwrap();
        let refusal = open(&path, Pace::Patient, MIGRATIONS).unwrap_err();
        assert!(
            matches!(refusal, Error::NewerFormat { found, supported, .. } if found == supported + 1)
        );
        assert_eq!(std::fs::read(&path).unwrap(), before);
    }
}
