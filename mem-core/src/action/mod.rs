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
mod shell;
#[cfg(test)]
mod tests;
mod writes;

use std::collections::HashSet;

use invocation::Invocation;
pub(crate) use pattern::Pattern;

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
    invocations: Vec<Invocation>,
    /// Those that it installs, adds to a manifest or starts to import.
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

impl Effects {
    /// Tells each command which branch it runs on. The call starts on `start`, and that holds in
    /// the folders that are `is_here`.
    pub(crate) fn follow_branch(&mut self, start: Option<&str>, is_here: impl Fn(&str) -> bool) {
        let mut branch = start.map(str::to_owned);
        let git = self.invocations.iter_mut().filter(|call| call.program == "git");
        for call in
            git.filter(|call| call.folder.as_deref().is_some_and(|at| at.is_empty() || is_here(at)))
        {
            if let Some(next) = call.switches_to() {
                branch = next.map(str::to_owned);
            } else if let Some(branch) = &branch {
                call.run_on(branch);
            }
        }
    }

    /// The command that runs `option`, or the package by which the call installs, declares or imports it.
    ///
    /// The option is a tool, a package, or a command such as `git push --force`.
    pub(crate) fn use_of(&self, option: &str) -> Option<String> {
        // `gorilla/mux` is a package, and no program `mux`.
        let is_path = option
            .split(' ')
            .next()
            .is_some_and(|first| first.contains('/') && !first.starts_with('@'));
        let pattern = Pattern::spelled(option).filter(|_| !is_path);
        let command =
            pattern.and_then(|pattern| self.invocations.iter().find(|call| pattern.starts(call)));
        let package = || self.packages.iter().find(|name| package::is_named(name, option)).cloned();
        command.map(ToString::to_string).or_else(package)
    }

    /// Each command, wrappers included.
    pub(crate) fn invocations(&self) -> &[Invocation] {
        &self.invocations
    }

    /// The programs, long flags and packages that a ban could name, each once.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let programs = self.invocations.iter().map(|call| &call.program);
        let flags = self.invocations.iter().flat_map(|call| &call.flags);
        let names =
            programs.chain(flags.filter(|flag| flag.starts_with("--"))).chain(&self.packages);
        let mut seen = HashSet::new();
        names.map(String::as_str).filter(move |name| seen.insert(*name))
    }

    /// The programs that it runs, without their folders and without wrappers such as `sudo`, each
    /// beside its name with its subcommand: `git` and `git push`.
    pub(crate) fn commands(&self) -> impl Iterator<Item = (&str, String)> {
        self.programs.iter().map(|program| {
            let call = self.invocations.iter().find(|call| call.program == *program);
            let subcommand = call
                .and_then(|call| call.arguments.first())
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
