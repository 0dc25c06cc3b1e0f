//! Collecting what is wrong with a client's settings, each thing with its remedy.

use std::path::Path;

use serde_json::Value;

use super::{Error, SettingsFile};

/// One thing that keeps mem from working.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// What is wrong, and where.
    pub cause: String,
    /// What the person can do about it.
    pub remedy: String,
    /// Whether installing again, in each scope that has mem, is that remedy.
    pub install_mends: bool,
}

/// The files that can hold hooks. Each list is in order of precedence, highest first.
#[derive(Default)]
pub(crate) struct Layers<File = SettingsFile> {
    /// An administrator's, which override the rest.
    pub(crate) managed: Vec<File>,
    pub(crate) unmanaged: Vec<File>,
}

/// The check of one client in the project at `root`.
pub(crate) struct Diagnosis<'a> {
    pub(crate) root: &'a Path,
    pub(crate) layers: &'a Layers,
    /// How the person installs mem again.
    pub(crate) install_remedy: String,
    pub(crate) problems: &'a mut Vec<Problem>,
}

impl Layers {
    pub(crate) fn all(&self) -> impl Iterator<Item = &SettingsFile> {
        self.managed.iter().chain(&self.unmanaged)
    }
}

impl Diagnosis<'_> {
    /// Reports the list of servers at `keys`, if mem is on it.
    pub(crate) fn check_deny_list(
        &mut self,
        file: &SettingsFile,
        keys: &[&str],
        is_mem: impl Fn(&Value) -> bool,
    ) {
        if file.list(keys).iter().any(is_mem) {
            self.blocked_by(file, keys, "take `mem` off that list");
        }
    }

    /// Reports the list of servers at `keys`, if there is one and mem is not on it.
    pub(crate) fn check_allow_list(
        &mut self,
        file: &SettingsFile,
        keys: &[&str],
        is_mem: impl Fn(&Value) -> bool,
    ) {
        if file.get(keys).is_some_and(Value::is_array) && !file.list(keys).iter().any(is_mem) {
            self.blocked_by(file, keys, "add `mem` to that list");
        }
    }

    pub(crate) fn needs(&mut self, cause: String, remedy: &str) {
        self.problems.push(Problem { cause, remedy: remedy.into(), install_mends: false });
    }

    pub(crate) fn needs_install(&mut self, cause: String) {
        let remedy = self.install_remedy.clone();
        self.problems.push(Problem { cause, remedy, install_mends: true });
    }

    pub(crate) fn needs_administrator(&mut self, cause: String) {
        self.needs(cause, "ask your administrator to allow mem");
    }

    /// `remedy` holds only if `file` is the person's to edit.
    pub(crate) fn needs_edit(&mut self, file: &SettingsFile, cause: String, remedy: &str) {
        let is_managed = self.layers.managed.iter().any(|managed| managed.path == file.path);
        if is_managed { self.needs_administrator(cause) } else { self.needs(cause, remedy) }
    }

    fn blocked_by(&mut self, file: &SettingsFile, keys: &[&str], remedy: &str) {
        let (list, path) = (keys[keys.len() - 1], file.path.display());
        self.needs_edit(file, format!("`{list}` in {path} switches the MCP server off"), remedy);
    }
}

impl Problem {
    pub(crate) fn unreadable(error: Error) -> Self {
        let (cause, remedy) = match error {
            Error::Malformed { path, line, cause } => {
                (format!("{}, line {line}: {cause}", path.display()), "mend that line")
            }
            Error::Read { path, cause } => {
                let cause = format!("cannot read {}: {cause}", path.display());
                (cause, "make it a file that you may read")
            }
        };
        Self { cause, remedy: remedy.into(), install_mends: false }
    }
}
