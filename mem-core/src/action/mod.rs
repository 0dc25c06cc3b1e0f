//! What a tool call does: the programs that it runs, the packages that it adds and the files that
//! it writes.
//!
//! The guard pauses calls on these findings, so whatever cannot be read has no effects.

mod command;
mod installs;
mod manifest;
mod option;
mod shell;
#[cfg(test)]
mod tests;
mod writes;

use std::collections::HashSet;

/// A tool call. Paths have `/` between their steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action<'a> {
    /// Runs a shell command line.
    Run {
        /// The command line, in Bash syntax.
        command: &'a str,
    },
    /// Reads a file.
    Read {
        /// The file.
        path: &'a str,
    },
    /// Changes a file, or a passage of it.
    Edit {
        /// The file.
        path: &'a str,
        /// The text that is replaced: for a write, the file's present content.
        before: &'a str,
        /// The text that replaces it.
        after: &'a str,
    },
}

/// What an [`Action`] does.
///
/// Paths and folders are relative to where the command starts, and absolute where the command
/// gives them so. Those that depend on a variable are left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Effects {
    /// Each program with its arguments, wrappers included.
    invocations: Vec<Vec<String>>,
    packages: Vec<String>,
    programs: Vec<String>,
    written: Vec<String>,
    folders: Vec<String>,
}

/// Works out what `action` does, without running it.
pub(crate) fn effects(action: &Action) -> Effects {
    let mut effects = Effects::default();
    match *action {
        Action::Run { command } => shell::read(command, Some(String::new()), 0, &mut effects),
        Action::Read { .. } => {}
        Action::Edit { path, before, after } => {
            effects.packages = manifest::added(path, before, after);
            effects.written.push(path.to_owned());
        }
    }
    for list in [&mut effects.programs, &mut effects.written, &mut effects.folders] {
        let mut seen = HashSet::new();
        list.retain(|item| seen.insert(item.clone()));
    }
    effects
}

impl Effects {
    /// Whether the call runs or installs `option`, or adds it to a manifest.
    ///
    /// The option is a tool, a package, or a command such as `git push --force`.
    pub(crate) fn uses(&self, option: &str) -> bool {
        self.invocations.iter().any(|words| option::is_run_by(option, words))
            || self.packages.iter().any(|package| option::is_package(option, package))
    }

    /// The programs, flags and packages that a rejected option could name.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let programs = self.invocations.iter().filter_map(|words| words.first());
        let flags = self.invocations.iter().flatten().filter(|word| word.starts_with("--"));
        programs.chain(flags).chain(&self.packages).map(String::as_str)
    }

    /// The programs that it runs, without their folders and without wrappers such as `sudo`, each
    /// beside its name with its subcommand: `git` and `git push`.
    pub(crate) fn commands(&self) -> impl Iterator<Item = (&str, String)> {
        self.programs.iter().map(|program| {
            let words = self.invocations.iter().find(|words| words.first() == Some(program));
            let subcommand = words
                .and_then(|words| words.get(1))
                .filter(|word| word.bytes().all(|byte| byte.is_ascii_lowercase()));
            (
                program.as_str(),
                subcommand.map_or_else(|| program.clone(), |word| format!("{program} {word}")),
            )
        })
    }

    /// The paths that it edits, creates, moves or removes.
    pub(crate) fn written(&self) -> &[String] {
        &self.written
    }

    /// Where its programs run after any `cd`; `""` is the starting folder.
    pub(crate) fn folders(&self) -> &[String] {
        &self.folders
    }
}
