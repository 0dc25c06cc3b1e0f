//! The home as one request sees it. The server lives long, and much changes between requests.

use std::path::Path;
use std::time::SystemTime;

use mem_core::{Context, Injection, Project, Timestamp};
use mem_store::{Environment, Home, Place};

use crate::client::Client;
use crate::error::Failure;

/// The most hand edits indexed, and memories embedded, before an answer. The worker does the rest.
const MAX_EDITS: usize = 1_024;
const MAX_EMBEDDED: usize = 16;

/// An open home, and where and when a request is made of it.
pub(crate) struct Visit<'a> {
    pub(crate) home: &'a mut Home,
    pub(crate) client: Client<'a>,
    pub(crate) place: Option<Place>,
    pub(crate) cx: Context,
}

impl<'a> Visit<'a> {
    /// The folder is looked at afresh, as its branch or its remote may have changed.
    pub(crate) fn new(home: &'a mut Home, client: Client<'a>) -> Result<Self, Failure> {
        let place = client.folder.map(|folder| home.locate(folder)).transpose()?;
        if place.as_ref().is_some_and(|place| place.ignored) {
            return Err(Failure::Ignored);
        }
        let cx = home.context(place.as_ref(), Timestamp::now());
        // A mirror that fails stops no request, and `mem status` names the cause.
        let _ = home.read_mirror(&cx);
        Ok(Self { home, client, place, cx })
    }

    /// Brings the project with this name or id into sight, for a client with no folder.
    pub(crate) fn enter(&mut self, name: &str) -> Result<(), Failure> {
        let mut found = self.projects()?;
        found.retain(|project| project.name == name || project.id.as_str() == name);
        if found.len() != 1 {
            return Err(Failure::UnknownProject { name: name.to_owned(), count: found.len() });
        }
        self.cx.project = found.pop();
        let _ = self.home.read_mirror(&self.cx);
        Ok(())
    }

    /// The projects that `capture.ignore` does not cover.
    pub(crate) fn projects(&self) -> Result<Vec<Project>, Failure> {
        let mut known = self.home.engine.projects()?;
        known.retain(|known| !known.paths().any(|path| self.home.ignores(Path::new(path))));
        Ok(known.into_iter().map(|known| known.project).collect())
    }

    pub(crate) fn briefing(&self) -> Result<Injection, Failure> {
        let engine = &self.home.engine;
        Ok(if self.client.has_hooks {
            engine.brief(&self.cx)?
        } else {
            engine.brief_with_unconfirmed(&self.cx)?
        })
    }

    /// `file` as memories name it. One outside the project stays as it is, for the engine to refuse.
    pub(crate) fn relative(&self, file: &str) -> String {
        let place = self.place.as_ref().filter(|_| Path::new(file).is_absolute());
        place
            .and_then(|place| place.relative(Path::new(file)))
            .unwrap_or_else(|| file.replace('\\', "/").trim_start_matches("./").to_owned())
    }
}

/// A home that stays open between requests, so that its model is warm.
pub(crate) struct WarmHome {
    home: Home,
    settings: Option<Stamp>,
    database: Option<Stamp>,
}

impl WarmHome {
    /// `kept` if it is still what the files say, or else the home opened again.
    pub(crate) fn renew(kept: Option<Self>, environment: &Environment) -> Result<Self, Failure> {
        let settings = stamp(&environment.config_file());
        let current = kept.filter(|kept| {
            kept.settings == settings
                && kept.database == stamp(&kept.home.database())
                && kept.home.model_problem().is_none()
        });
        if let Some(current) = current {
            return Ok(current);
        }
        let home = Home::open(environment)?;
        Ok(Self { settings, database: stamp(&home.database()), home })
    }

    /// Writes what a request changed to the mirror, as no worker follows a client without hooks.
    pub(crate) fn update_mirror(&mut self) {
        let _ = self.home.update_mirror(Timestamp::now());
    }

    pub(crate) fn visit<'a>(&'a mut self, client: Client<'a>) -> Result<Visit<'a>, Failure> {
        let visit = Visit::new(&mut self.home, client)?;
        // A store that cannot be written now can still be read.
        let engine = &mut visit.home.engine;
        let _ = engine
            .absorb_edits(&visit.cx, MAX_EDITS)
            .and_then(|_| engine.embed_missing(&visit.cx, MAX_EMBEDDED));
        Ok(visit)
    }
}

/// Changes when a file is edited or replaced.
type Stamp = (SystemTime, u64);

fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
