//! What was found about one link.

use std::fmt::Display;

use serde::Serialize;

use super::repair::Repair;

#[derive(Debug, Serialize)]
pub(super) struct Check {
    pub(super) name: String,
    pub(super) level: Level,
    /// How things are.
    pub(super) detail: String,
    /// What the person can do about it.
    pub(super) remedy: Option<String>,
    /// What `--fix` does about it.
    #[serde(skip)]
    pub(super) repair: Option<Repair>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Level {
    Ok,
    /// Worth knowing, but the person's choice or something that mends itself.
    Note,
    Broken,
}

impl Check {
    pub(super) fn ok(name: &str, detail: impl Display) -> Self {
        let (name, detail) = (name.to_owned(), detail.to_string());
        Self { name, level: Level::Ok, detail, remedy: None, repair: None }
    }

    pub(super) fn note(name: &str, detail: impl Display) -> Self {
        Self::ok(name, detail).at(Level::Note)
    }

    pub(super) fn broken(name: &str, detail: impl Display, remedy: impl Display) -> Self {
        Self::ok(name, detail).at(Level::Broken).remedy(remedy)
    }

    /// A note from a sentence that may end in a next step, after a semicolon.
    pub(super) fn advice(name: &str, text: &str) -> Self {
        match text.rsplit_once("; ") {
            Some((detail, remedy)) => Self::note(name, detail).remedy(remedy),
            None => Self::note(name, text),
        }
    }

    /// From one of mem's errors, which end in their next step.
    pub(super) fn failure(name: &str, error: impl Display) -> Self {
        let error = error.to_string();
        match error.rsplit_once("; ") {
            // An error of the database that has no better advice sends people here.
            Some((cause, "run `mem status`")) => {
                Self::broken(name, cause, "restore a backup, or move the file away to start afresh")
            }
            Some((cause, remedy)) => Self::broken(name, cause, remedy),
            None => Self::broken(name, error, "try again, and report it if it stays"),
        }
    }

    pub(super) fn at(self, level: Level) -> Self {
        Self { level, ..self }
    }

    pub(super) fn remedy(self, remedy: impl Display) -> Self {
        Self { remedy: Some(remedy.to_string()), ..self }
    }

    pub(super) fn repair(self, repair: impl Into<Option<Repair>>) -> Self {
        Self { repair: repair.into(), ..self }
    }
}
