//! The database files that a home used before `storage.path` or `storage.url` was changed.

use std::path::{Path, PathBuf};

use mem_core::{Engine, MemoryId, one_line};
use rusqlite::{Connection, OpenFlags};

use crate::config::Config;
use crate::{Environment, Error, State, platform};

/// Every file or server that was used, the current one last.
const NOTE: &str = "stores";

/// Records the store that the settings name, and returns whether the last one was another.
pub(crate) fn note_store(
    state: &State,
    config: &Config,
    environment: &Environment,
) -> Result<bool, Error> {
    let file = || config.database(environment).to_string_lossy().into_owned();
    let store = config.server(environment).unwrap_or_else(file);
    let mut stores: Vec<String> = state.note(NOTE)?.unwrap_or_default();
    if stores.last() == Some(&store) {
        return Ok(false);
    }
    stores.retain(|known| *known != store);
    stores.push(store);
    state.set_note(NOTE, &stores).map(|()| true)
}

/// Those that are still there, open for reading, the last used first.
pub(crate) struct FormerDatabases(Vec<(PathBuf, Connection)>);

impl FormerDatabases {
    pub(crate) fn open(
        state: &State,
        config: &Config,
        environment: &Environment,
    ) -> Result<Self, Error> {
        let current = config
            .storage
            .url
            .is_none()
            .then(|| platform::real_path(&config.database(environment)));
        let noted: Vec<PathBuf> = state.note(NOTE)?.unwrap_or_default();
        // The usual place needs no note, which may be lost, or younger than the change.
        let usual = Config::default().database(environment);
        let files = noted.iter().rev().filter(|file| **file != usual).chain([&usual]);
        let files = files.filter(|file| file.is_file()).map(|file| platform::real_path(file));
        let open = |file: PathBuf| {
            let db = Connection::open_with_flags(&file, OpenFlags::SQLITE_OPEN_READ_ONLY).ok()?;
            Some((file, db))
        };
        Ok(Self(files.filter(|file| Some(file) != current.as_ref()).filter_map(open).collect()))
    }

    /// Whether one of them has this memory. One that cannot be read has none.
    pub(crate) fn hold(&self, id: &MemoryId) -> bool {
        let sql = "SELECT 1 FROM memories WHERE id = ?";
        self.0.iter().any(|(_, db)| db.query_row(sql, [id.as_str()], |_| Ok(())).is_ok())
    }

    /// Names one whose memories were not brought over, and after a semicolon, the way to do it.
    pub(crate) fn left_behind(&self, engine: &Engine) -> Result<Option<String>, Error> {
        let sql = "SELECT id FROM memories WHERE status = 'active' ORDER BY rowid DESC LIMIT 1";
        for (file, db) in &self.0 {
            let Ok(last) = db.query_row(sql, [], |row| row.get::<_, String>(0)) else { continue };
            let last = MemoryId::new(last);
            match engine.get(&last) {
                Err(mem_core::Error::UnknownId(_)) if !engine.is_erased_id(&last)? => {
                    return Ok(Some(advice(file)));
                }
                Ok(_) | Err(mem_core::Error::UnknownId(_)) => {}
                Err(cause) => return Err(cause.into()),
            }
        }
        Ok(None)
    }
}

fn advice(file: &Path) -> String {
    one_line(&format!(
        "the storage settings have changed, and the memories in {} stayed behind; to bring them \
         over, undo the change, run `mem export --all-projects > memories.jsonl`, make it again \
         and run `mem import --mine memories.jsonl`, or else delete that file",
        file.display()
    ))
}
