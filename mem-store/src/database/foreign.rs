//! Another program's SQLite file, read while that program may be writing it.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rusqlite::{Connection, OpenFlags, params_from_iter};

/// A read-only connection. Between queries it holds no snapshot, so it keeps no writer waiting.
#[derive(Clone, Debug)]
pub struct ForeignDatabase(Rc<Connection>);

/// A row in which a value of another type reads as none.
#[derive(Debug)]
pub struct ForeignRow<'a>(&'a rusqlite::Row<'a>);

impl ForeignDatabase {
    /// The last file stays open: a scan asks about every session in it, and opening costs more than an answer.
    pub fn open(file: &Path) -> io::Result<Self> {
        thread_local! {
            static LAST: RefCell<Option<(PathBuf, ForeignDatabase)>> = const { RefCell::new(None) };
        }
        // Opening a named pipe would wait for a writer for ever.
        if !file.metadata()?.is_file() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "not a regular file"));
        }
        LAST.with_borrow_mut(|last| {
            if let Some((_, database)) = last.as_ref().filter(|(path, _)| path == file) {
                return Ok(database.clone());
            }
            let opened = Connection::open_with_flags(file, OpenFlags::SQLITE_OPEN_READ_ONLY);
            let database = Self(Rc::new(opened.map_err(io::Error::other)?));
            *last = Some((file.to_owned(), database.clone()));
            Ok(database)
        })
    }

    /// What `read` makes of each row of a query.
    pub fn rows<T>(
        &self,
        sql: &str,
        parameters: &[&str],
        read: impl Fn(ForeignRow<'_>) -> T,
    ) -> io::Result<Vec<T>> {
        let mut statement = self.0.prepare_cached(sql).map_err(io::Error::other)?;
        let rows =
            statement.query_map(params_from_iter(parameters), |row| Ok(read(ForeignRow(row))));
        rows.and_then(Iterator::collect).map_err(io::Error::other)
    }
}

impl ForeignRow<'_> {
    /// A text or a blob, without a copy.
    pub fn bytes(&self, column: usize) -> &[u8] {
        self.0.get_ref(column).ok().and_then(|value| value.as_bytes().ok()).unwrap_or_default()
    }

    /// A text.
    pub fn text(&self, column: usize) -> String {
        String::from_utf8_lossy(self.bytes(column)).into_owned()
    }

    /// An integer.
    pub fn integer(&self, column: usize) -> i64 {
        self.0.get(column).unwrap_or_default()
    }
}
