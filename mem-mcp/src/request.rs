//! The home as one request sees it.

use std::path::Path;

use mem_core::{Context, Injection, Project, Timestamp};
use mem_store::{Home, Place};

use crate::caller::Caller;
use crate::error::RequestError;

/// An open home, and where and when a request is made of it.
pub(crate) struct McpRequest<'a> {
    pub(crate) home: &'a mut Home,
    pub(crate) caller: Caller<'a>,
    pub(crate) place: Option<Place>,
    pub(crate) cx: Context,
    /// The session that asks, where that is certain.
    pub(crate) session: Option<String>,
    /// Whether mem's hooks brief the caller, and check what its model saves.
    pub(crate) has_hooks: bool,
}

impl<'a> McpRequest<'a> {
    /// The folder is looked at afresh, as its branch or its remote may have changed.
    pub(crate) fn new(home: &'a mut Home, caller: Caller<'a>) -> Result<Self, RequestError> {
        let place = caller.folder.map(|folder| home.locate(folder)).transpose()?;
        if place.as_ref().is_some_and(|place| place.ignored) {
            return Err(RequestError::Ignored);
        }
        // A state that cannot be read stops no request.
        let heard = caller.hooked_as.zip(place.as_ref()).and_then(|(client, place)| {
            home.state.heard_since(client, &place.project.id, caller.start.at).ok()?
        });
        let has_hooks = caller.always_has_hooks() || heard.is_some();
        // Where the client does not say which session asks, it is likely the last that ran a hook.
        let session = caller.session(&home.state, place.as_ref().map(|place| &place.project.id));
        let likely = session.as_ref().or(heard.as_ref());
        if likely.map_or(Ok(false), |session| home.engine.is_switched_off(session))? {
            return Err(RequestError::SwitchedOff);
        }
        let cx = home.context(place.as_ref(), Timestamp::now());
        // A mirror that fails stops no request, and `mem status` names the cause.
        let _ = home.read_mirror(&cx);
        Ok(Self { home, caller, place, cx, session, has_hooks })
    }

    /// Brings the project with this name or id into sight, for a client with no folder.
    pub(crate) fn enter(&mut self, name: &str) -> Result<(), RequestError> {
        let mut found = self.projects()?;
        found.retain(|project| project.name == name || project.id.as_str() == name);
        if found.len() != 1 {
            return Err(RequestError::UnknownProject { name: name.to_owned(), count: found.len() });
        }
        self.cx.project = found.pop();
        let _ = self.home.read_mirror(&self.cx);
        Ok(())
    }

    /// The projects that `capture.ignore` does not cover.
    pub(crate) fn projects(&self) -> Result<Vec<Project>, RequestError> {
        let mut known = self.home.engine.projects()?;
        known.retain(|known| !known.paths().any(|path| self.home.ignores(Path::new(path))));
        Ok(known.into_iter().map(|known| known.project).collect())
    }

    pub(crate) fn briefing(&self) -> Result<Injection, RequestError> {
        let engine = &self.home.engine;
        Ok(if self.has_hooks {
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
