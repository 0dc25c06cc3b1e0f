//! Reading claude-mem's file without changing it, whichever of its migrations have run.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use mem_store::platform::SQLITE_WITHOUT_LOCKS;
use rusqlite::config::DbConfig;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags};

pub(super) struct ClaudeMemDb {
    connection: Connection,
    path: PathBuf,
    tables: Vec<String>,
}

/// A row in which a column that is missing reads as empty.
pub(super) struct LenientRow<'a>(&'a rusqlite::Row<'a>);

impl ClaudeMemDb {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let connection = connect(&path.canonicalize()?)?;
        let tables = connection
            .prepare("SELECT name FROM sqlite_master WHERE type = 'table'")?
            .query_map([], |row| row.get(0))?
            .collect::<Result<_, _>>()?;
        Ok(Self { connection, path: path.to_owned(), tables })
    }

    pub(super) fn has(&self, table: &str) -> bool {
        self.tables.iter().any(|name| name == table)
    }

    /// Reads the rows one at a time. A table that is missing has none.
    pub(super) fn each_row(
        &self,
        table: &str,
        mut each: impl FnMut(&LenientRow<'_>) -> Result<()>,
    ) -> Result<()> {
        if !self.has(table) {
            return Ok(());
        }
        let unreadable = || format!("cannot read the table {table} of {}", self.path.display());
        let sql = format!("SELECT * FROM {table}");
        let mut statement = self.connection.prepare(&sql).with_context(unreadable)?;
        let mut rows = statement.query([]).with_context(unreadable)?;
        while let Some(row) = rows.next().with_context(unreadable)? {
            each(&LenientRow(row))?;
        }
        Ok(())
    }
}

/// Even a read-only connection creates whichever of the log and its index is missing, so each
/// case is opened in the way that needs no new file.
fn connect(path: &Path) -> rusqlite::Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let has = |suffix: &str| {
        let mut beside = path.as_os_str().to_owned();
        beside.push(suffix);
        Path::new(&beside).exists()
    };
    match (has("-wal"), has("-shm")) {
        // The worker may be running, and its newest rows are in the log.
        (true, true) => Connection::open_with_flags(path, flags),
        // A copy with its log. In exclusive mode the index is built in memory.
        (true, false) => {
            let connection =
                Connection::open_with_flags_and_vfs(path, flags, SQLITE_WITHOUT_LOCKS)?;
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
            connection.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
            Ok(connection)
        }
        (false, _) => {
            let bytes = path.as_os_str().as_encoded_bytes();
            let escaped: String = bytes.iter().map(|byte| format!("%{byte:02X}")).collect();
            Connection::open_with_flags(format!("file:{escaped}?immutable=1"), flags)
        }
    }
}

impl LenientRow<'_> {
    pub(super) fn text(&self, column: &str) -> String {
        match self.0.get_ref(column) {
            Ok(ValueRef::Text(bytes) | ValueRef::Blob(bytes)) => {
                String::from_utf8_lossy(bytes).trim().to_owned()
            }
            Ok(ValueRef::Integer(number)) => number.to_string(),
            _ => String::new(),
        }
    }

    /// A JSON array of strings, or one bare string.
    pub(super) fn list(&self, column: &str) -> Vec<String> {
        let text = self.text(column);
        match mem_hooks::json::from_slice::<Option<Vec<String>>>(text.as_bytes()) {
            Ok(list) => list.unwrap_or_default(),
            Err(_) => Vec::from_iter((!text.is_empty()).then_some(text)),
        }
    }

    /// The first of these columns that holds something.
    pub(super) fn either(&self, columns: [&str; 2]) -> String {
        let mut texts = columns.iter().map(|column| self.text(column));
        texts.find(|text| !text.is_empty()).unwrap_or_default()
    }

    /// claude-mem's own id for the session, under its new name or its old one.
    pub(super) fn session(&self) -> String {
        self.either(["memory_session_id", "sdk_session_id"])
    }
}
