//! One program with its arguments, in the one spelling by which calls and rules are compared.

use super::command::is_setting;
use super::script::UNKNOWN;
use crate::language::words::commands::{
    BUILT_IN, HOOKS_OFF, ONE_DASH, SCRIPT_RUNNERS, VALUE_FLAGS,
};

/// Programs, their subcommands (any, if none is given), a word, and its usual spelling.
const SPELLINGS: &[(&[&str], &[&str], &str, &str)] = &[
    (&["git", "rm", "mv", "cp", "ln", "npm", "pnpm", "yarn", "bun"], &[], "-f", "--force"),
    (
        &["docker", "podman"],
        &["rm", "rmi", "system", "image", "volume", "container"],
        "-f",
        "--force",
    ),
    (&["docker", "podman", "docker-compose"], &["compose", "down", "rm"], "-v", "--volumes"),
    (&["rm", "cp", "chmod", "chown"], &[], "-r", "--recursive"),
    (&["rm", "cp", "chmod", "chown"], &[], "-R", "--recursive"),
    (&["npm", "pnpm", "yarn", "bun"], &[], "-g", "--global"),
    (&["npm", "pnpm", "yarn", "bun"], &[], "i", "install"),
    (&["npm"], &[], "add", "install"),
    (&["npm"], &[], "run-script", "run"),
    (&["git"], &["add"], "-A", "--all"),
    (&["git"], &["commit"], "-a", "--all"),
    (&["git"], &["commit"], "-n", "--no-verify"),
    (&["git"], &["push", "clean"], "-n", "--dry-run"),
    (&["git"], &["push", "branch", "tag"], "-d", "--delete"),
];

/// The most short flags that are written as one word, as in `-rf`.
const LONGEST_CLUSTER: usize = 5;

/// A word that is not a flag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Argument {
    pub(super) text: String,
    /// Whether it belongs to the flag before it.
    pub(super) is_value: bool,
}

/// One simple command.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Invocation {
    pub(super) program: String,
    /// As they were written.
    pub(super) arguments: Vec<String>,
    /// Flags and `NAME=value` settings, with `-rf` and `--flag=value` taken apart.
    pub(super) flags: Vec<String>,
    pub(super) words: Vec<Argument>,
    /// The packages that it installs.
    pub(super) packages: Vec<String>,
    pub(super) folder: Option<String>,
    /// The git branch that is checked out there, if that is known.
    pub(super) branch: Option<String>,
}

impl Invocation {
    pub(super) fn new(settings: &[String], program: &str, arguments: &[String]) -> Self {
        let mut new =
            Self { program: program.to_owned(), arguments: arguments.to_vec(), ..Self::default() };
        new.flags.extend(settings.iter().filter(|word| is_setting(word)).cloned());
        new.sort_arguments(arguments);
        new.respell();
        if program == "git" {
            new.respell_git();
        } else if SCRIPT_RUNNERS.has(program)
            && new.subcommand().is_some_and(|first| !BUILT_IN.has(first))
        {
            new.words.insert(0, Argument::operand("run"));
        }
        new
    }

    /// Where it runs, if that is known.
    pub(crate) fn folder(&self) -> Option<&str> {
        self.folder.as_deref()
    }

    pub(super) fn operands(&self) -> impl Iterator<Item = &str> {
        self.words.iter().filter(|word| !word.is_value).map(|word| word.text.as_str())
    }

    pub(super) fn subcommand(&self) -> Option<&str> {
        self.operands().next()
    }

    pub(super) fn has_flag(&self, flag: &str) -> bool {
        self.flags.iter().any(|own| own == flag)
    }

    /// The script or the project's tool that a package manager is told to run, with its arguments.
    pub(super) fn script(&self) -> Option<&[String]> {
        let mut operands = self.operands();
        let runs = SCRIPT_RUNNERS.has(&self.program) && operands.next() == Some("run");
        let name = operands.next().filter(|_| runs)?;
        Some(&self.arguments[self.arguments.iter().position(|word| word == name)?..])
    }

    /// The branch that a `git` command leaves checked out, if it changes it: `Some(None)` if to an
    /// unknown one.
    pub(super) fn switches_to(&self) -> Option<Option<&str>> {
        let switches = self.program == "git"
            && matches!(self.subcommand(), Some("checkout" | "switch"))
            && !self.has_flag("--");
        switches.then(|| self.operands().nth(1))
    }

    /// Notes that it runs on `branch`, which is what a `git push` that names none pushes.
    pub(super) fn run_on(&mut self, branch: &str) {
        if self.program != "git" || self.has_flag("-C") {
            return;
        }
        self.branch = Some(branch.to_owned());
        let operands: Vec<&str> = self.operands().collect();
        let implied = match operands[..] {
            _ if self.has_flag("--tags") => &[][..],
            ["push"] => &["origin", branch],
            ["push", _] | ["push", _, "HEAD"] => &[branch],
            _ => &[],
        };
        self.words.extend(implied.iter().map(|text| Argument::operand(text)));
    }

    /// Whether it is `git commit`, on `branch`.
    pub(crate) fn commits_on(&self, branch: &str) -> bool {
        self.subcommand() == Some("commit") && self.branch.as_deref() == Some(branch)
    }

    fn sort_arguments(&mut self, arguments: &[String]) {
        let mut is_value = false;
        for word in arguments {
            if std::mem::take(&mut is_value) {
                self.words.push(Argument::value(word));
            } else if let Some(name) = word.strip_prefix('-').filter(|name| !name.is_empty()) {
                let is_cluster = name.len() <= LONGEST_CLUSTER
                    && name.bytes().all(|byte| byte.is_ascii_alphabetic())
                    && !ONE_DASH.has(&self.program);
                if let Some((flag, value)) = word.split_once('=') {
                    self.flags.push(flag.to_owned());
                    self.words.push(Argument::value(value));
                    continue;
                } else if is_cluster {
                    self.flags.extend(name.chars().map(|letter| format!("-{letter}")));
                } else {
                    self.flags.push(word.clone());
                }
                is_value = self.flags.last().is_some_and(|flag| self.takes_value(flag));
            } else if is_setting(word) {
                self.flags.push(word.clone());
            } else {
                // In `cargo +nightly add` the subcommand is `add`.
                let is_toolchain = self.program == "cargo" && word.starts_with('+');
                self.words.push(Argument { is_value: is_toolchain, ..Argument::operand(word) });
            }
        }
    }

    fn takes_value(&self, flag: &str) -> bool {
        match (self.program.as_str(), self.subcommand()) {
            ("git", None) => matches!(flag, "-C" | "-c"),
            ("git", Some(_)) => matches!(flag, "-m" | "--message" | "--grep"),
            ("pnpm", _) if flag == "-F" => true,
            _ => VALUE_FLAGS.has_exactly(flag),
        }
    }

    fn respell(&mut self) {
        let program = self.program.to_ascii_lowercase();
        let subcommand = self.subcommand().unwrap_or_default().to_ascii_lowercase();
        for &(programs, subcommands, short, usual) in SPELLINGS {
            if programs.contains(&program.as_str())
                && (subcommands.is_empty() || subcommands.contains(&subcommand.as_str()))
            {
                let first = self.words.iter_mut().find(|word| !word.is_value);
                let words = self.flags.iter_mut().chain(first.map(|word| &mut word.text));
                words.filter(|word| *word == short).for_each(|word| usual.clone_into(word));
            }
        }
    }

    fn respell_git(&mut self) {
        let values = self.words.iter().filter(|word| word.is_value).map(|word| &word.text);
        if self.flags.iter().chain(values).any(|word| HOOKS_OFF.has(word))
            && matches!(self.subcommand(), Some("commit" | "push" | "merge"))
        {
            self.flags.push("--no-verify".to_owned());
        }
        if self.subcommand() == Some("push") {
            // Of `+HEAD:refs/heads/main`, what counts is the force and where it lands.
            for Argument { text, .. } in self.words.iter_mut().filter(|word| !word.is_value).skip(2)
            {
                self.flags.extend(text.starts_with('+').then(|| "--force".to_owned()));
                let target = text.rsplit([':', '+']).next().unwrap_or_default();
                *text = target.trim_start_matches("refs/heads/").to_owned();
            }
        }
    }
}

impl std::fmt::Display for Invocation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.program)?;
        self.arguments.iter().try_for_each(|word| write!(f, " {}", word.replace(UNKNOWN, "…")))
    }
}

impl Argument {
    /// `./dist/` and `dist` are one operand.
    fn operand(text: &str) -> Self {
        let bare = text.strip_prefix("./").unwrap_or(text).trim_end_matches('/');
        let bare = if bare.is_empty() { text.get(..1).unwrap_or_default() } else { bare };
        Self { text: bare.to_owned(), is_value: false }
    }

    fn value(text: &str) -> Self {
        Self { is_value: true, ..Self::operand(text) }
    }
}
