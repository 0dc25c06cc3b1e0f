//! What a tool call does: the programs that it runs, the packages that it adds and the files that
//! it writes.
//!
//! The guard pauses calls on these findings, so whatever cannot be read has no effects.

mod command;
mod imports;
mod installs;
mod invocation;
mod manifest;
mod package;
mod pattern;
mod powershell;
mod scanner;
mod script;
mod shell;
#[cfg(test)]
mod tests;
mod writes;

use std::collections::HashSet;

pub(crate) use invocation::Invocation;
pub(crate) use pattern::Pattern;
use script::{Dialect, Step};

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
    /// Runs a PowerShell command line.
    RunPowerShell {
        /// The command line.
        command: &'a str,
    },
}

/// What an [`Action`] does.
///
/// Paths and folders are relative to where the command starts, and absolute where the command
/// gives them so. Those that depend on a variable are left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Effects {
    /// Each program with its arguments, wrappers included.
    pub(super) invocations: Vec<Invocation>,
    /// Those that an edit adds to a manifest or starts to import.
    packages: Vec<String>,
    programs: Vec<String>,
    /// The paths that it edits, creates, moves or removes.
    pub(super) written: Vec<String>,
    /// Where its programs run after any `cd`; `""` is the starting folder.
    pub(super) folders: Vec<String>,
}

/// Works out what `action` does, without running it.
pub(crate) fn effects(action: &Action) -> Effects {
    let mut effects = Effects::default();
    match *action {
        Action::Run { command } => script::read(command, Dialect::Bash, Some(""), 0, &mut effects),
        Action::RunPowerShell { command } => {
            script::read(command, Dialect::PowerShell, Some(""), 0, &mut effects);
        }
        Action::Read { .. } => {}
        Action::Edit { path, before, after } => {
            effects.packages = manifest::added(path, before, after);
            effects.packages.extend(imports::added(path, before, after));
            effects.written.push(path.to_owned());
        }
    }
    for list in [&mut effects.programs, &mut effects.written, &mut effects.folders] {
        let mut seen = HashSet::new();
        list.retain(|item| seen.insert(item.clone()));
    }
    effects
}

/// The program and arguments of each command in a Bash `line`, behind any wrapper or runner, and the
/// paths that it writes. It goes without the grammar, as its caller reads hundreds of lines.
pub(crate) fn outline(line: &str) -> (Vec<(String, Vec<String>)>, Vec<String>) {
    let (mut calls, mut written) = (Vec::new(), Vec::new());
    for step in scanner::steps(line, Dialect::Bash) {
        match step {
            Step::Run { settings, words } => {
                let mut effects = Effects::default();
                command::read(&settings, &words, Some(""), 0, &mut effects);
                let is_innermost =
                    |call: &Invocation| effects.programs.last() == Some(&call.program);
                let call = effects.invocations.into_iter().rfind(is_innermost);
                calls.extend(call.map(|call| (call.program, call.arguments)));
                written.extend(effects.written);
            }
            Step::Write(path) => written.push(path),
            _ => {}
        }
    }
    (calls, written)
}

/// Tells whether a command runs or installs `option`: a tool, a package, or a command such as
/// `git push --force`.
pub(crate) fn use_of(option: &str) -> impl Fn(&Invocation) -> bool {
    // `gorilla/mux` is a package, and no program `mux`.
    let first = option.split(' ').next().unwrap_or(option);
    let pattern =
        Pattern::spelled(option).filter(|_| !first.contains('/') || first.starts_with('@'));
    move |call| {
        pattern.as_ref().is_some_and(|pattern| pattern.starts(call))
            || call.packages.iter().any(|name| package::is_named(name, option))
    }
}

impl<'a> Action<'a> {
    /// Its command line, if it runs one.
    pub(crate) fn command(&self) -> Option<&'a str> {
        match *self {
            Self::Run { command } | Self::RunPowerShell { command } => Some(command),
            Self::Read { .. } | Self::Edit { .. } => None,
        }
    }
}

impl Effects {
    /// Tells each command which branch it runs on. The call starts on `start`, and that holds in
    /// the folders that are `is_here`.
    pub(crate) fn follow_branch(&mut self, start: Option<&str>, is_here: impl Fn(&str) -> bool) {
        let mut branch = start.map(str::to_owned);
        let git = self.invocations.iter_mut().filter(|call| call.program == "git");
        for call in git.filter(|call| call.folder().is_some_and(&is_here)) {
            if let Some(next) = call.switches_to() {
                branch = next.map(str::to_owned);
            } else if let Some(branch) = &branch {
                call.run_on(branch);
            }
        }
    }

    /// The package by which an edit declares or imports `option`.
    pub(crate) fn added(&self, option: &str) -> Option<&str> {
        self.packages.iter().map(String::as_str).find(|name| package::is_named(name, option))
    }

    /// The programs, long flags and packages that a ban could name, each once.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let programs = self.invocations.iter().map(|call| &call.program);
        let flags = self.invocations.iter().flat_map(|call| &call.flags);
        let installed = self.invocations.iter().flat_map(|call| &call.packages);
        let long_flags = flags.filter(|flag| flag.starts_with("--"));
        let names = programs.chain(long_flags).chain(installed).chain(&self.packages);
        let mut seen = HashSet::new();
        names.map(String::as_str).filter(move |name| seen.insert(*name))
    }

    /// The programs that it runs, without their folders and without wrappers such as `sudo`, each
    /// beside its name with its subcommand: `git` and `git push`.
    pub(crate) fn commands(&self) -> impl Iterator<Item = (&str, String)> {
        self.programs.iter().map(|program| {
            let call = self.invocations.iter().find(|call| call.program == *program);
            let first = call.and_then(|call| call.arguments.first());
            match first.filter(|word| word.bytes().all(|byte| byte.is_ascii_lowercase())) {
                Some(subcommand) => (program.as_str(), format!("{program} {subcommand}")),
                None => (program.as_str(), program.clone()),
            }
        })
    }
}
