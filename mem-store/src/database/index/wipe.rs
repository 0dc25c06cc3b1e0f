//! Wiping erased text from the file and its log, even if the process that erased it is killed.

use std::time::{Duration, Instant};

use rusqlite::{Connection, Result};

use super::meta;

/// Notes, in the transaction that erases something, that a wipe is pending.
pub(in crate::database) fn schedule(db: &Connection) -> Result<()> {
    db.execute("REPLACE INTO index_meta VALUES ('unwiped', random())", []).map(drop)
}

/// Rewrites the file and empties its log. `false` if another program kept the log in use for all of `patience`.
pub(in crate::database) fn run(db: &Connection, patience: Duration) -> Result<bool> {
    let pending: Option<i64> = meta(db, "unwiped")?;
    // `secure_delete` zeroes freed cells, but not the copies that splitting a page leaves behind.
    db.execute_batch("VACUUM")?;
    let started = Instant::now();
    // A checkpoint waits for readers and writers, but not for another checkpoint.
    while db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))? {
        if started.elapsed() >= patience {
            return Ok(false);
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    // What was erased meanwhile still needs its own wipe. If this fails, there is one too many.
    let _ = db.execute("DELETE FROM index_meta WHERE name = 'unwiped' AND value = ?", [pending]);
    Ok(true)
}

/// Tries a wipe that is pending, without waiting for anyone. If it fails, it stays pending.
pub(in crate::database) fn resume(db: &Connection, patience: Duration) -> Result<()> {
    if meta::<i64>(db, "unwiped")?.is_some() {
        db.busy_timeout(Duration::ZERO)?;
        let _ = run(db, Duration::ZERO);
        db.busy_timeout(patience)?;
    }
    Ok(())
}
