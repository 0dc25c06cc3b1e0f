//! A user with a temporary home folder, and no model.

use std::fs;
use std::path::{Path, PathBuf};

use mem_core::{Context, Draft, Memory, Origin, Project, Search, Timestamp};
use mem_store::{Environment, Home};
use tempfile::TempDir;

pub(crate) struct User {
    pub(crate) environment: Environment,
    _folder: TempDir,
}

impl User {
    pub(crate) fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { environment: Environment::new(folder.path()), _folder: folder }
    }

    pub(crate) fn with_config(config: &str) -> Self {
        let user = Self::new();
        fs::create_dir(&user.environment.home).unwrap();
        fs::write(user.environment.config_file(), config).unwrap();
        user
    }

    pub(crate) fn open(&self) -> Home {
        Home::open(&self.environment).unwrap()
    }

    pub(crate) fn path(&self, relative: &str) -> PathBuf {
        self.environment.user_home.join(relative)
    }

    pub(crate) fn folder(&self, relative: &str) -> PathBuf {
        fs::create_dir_all(self.path(relative)).unwrap();
        self.path(relative)
    }

    /// The files of mem's home that have `text` in them.
    pub(crate) fn files_with(&self, text: &str) -> Vec<PathBuf> {
        let has_text = |file: &PathBuf| {
            fs::read(file)
                .is_ok_and(|bytes| bytes.windows(text.len()).any(|at| at == text.as_bytes()))
        };
        tree(&self.environment.home).into_iter().filter(has_text).collect()
    }
}

/// `path` and all that is inside it.
pub(crate) fn tree(path: &Path) -> Vec<PathBuf> {
    let inside =
        path.read_dir().into_iter().flatten().flat_map(|entry| tree(&entry.unwrap().path()));
    inside.chain([path.to_owned()]).collect()
}

pub(crate) fn shop() -> Context {
    Context::new(Some(Project::named("shop")), Timestamp::now())
}

pub(crate) fn say(home: &mut Home, text: &str) -> Memory {
    home.engine.remember(&shop(), &Draft::new(text, Origin::Direct)).unwrap().memory
}

pub(crate) fn search(home: &Home, query: &str) -> Vec<String> {
    let found = home.engine.recall(&shop(), &Search::new(&shop(), query)).unwrap();
    found.hits.into_iter().map(|hit| hit.memory.text).collect()
}
