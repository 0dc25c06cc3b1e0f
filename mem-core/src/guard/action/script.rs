//! Follows a script from step to step, and through each `cd`.

use super::writes::resolve;
use super::{Effects, command, powershell, scanner, shell};

/// Stands for the unknown value of a variable or a substitution.
pub(super) const UNKNOWN: char = '$';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    Bash,
    PowerShell,
}

/// One thing that a script does. Words are as the program receives them.
#[derive(Debug)]
pub(super) enum Step {
    /// A command, after its `NAME=value` words.
    Run {
        settings: Vec<String>,
        words: Vec<String>,
    },
    /// A redirection into this file.
    Write(String),
    /// A script that a shell is given on its standard input.
    Feed(String),
    EnterSubshell,
    /// A subshell ends, and its `cd` with it.
    LeaveSubshell,
}

/// Adds the effects of `script`, which starts in `start` if that is known.
pub(super) fn read(
    script: &str,
    dialect: Dialect,
    start: Option<&str>,
    depth: usize,
    effects: &mut Effects,
) {
    if depth >= command::DEEPEST {
        return;
    }
    let steps = match dialect {
        Dialect::Bash => shell::steps(script).unwrap_or_else(|| scanner::steps(script, dialect)),
        Dialect::PowerShell => powershell::steps(script),
    };
    let (mut folder, mut outer, mut pushed) = (start.map(str::to_owned), Vec::new(), Vec::new());
    for step in steps {
        match step {
            Step::Run { settings, words } => match words.split_first() {
                Some((program, rest)) if program == "cd" || program == "pushd" => {
                    pushed.extend((program == "pushd").then(|| folder.clone()));
                    let target = rest.iter().find(|word| !word.starts_with('-'));
                    folder = target.and_then(|target| resolve(folder.as_deref(), target));
                }
                Some((program, _)) if program == "popd" => folder = pushed.pop().flatten(),
                _ => command::read(&settings, &words, folder.as_deref(), depth, effects),
            },
            Step::Write(path) if path.starts_with("/dev/") => {}
            Step::Write(path) => effects.written.extend(resolve(folder.as_deref(), &path)),
            Step::Feed(inner) => read(&inner, Dialect::Bash, folder.as_deref(), depth + 1, effects),
            Step::EnterSubshell => outer.push(folder.clone()),
            Step::LeaveSubshell => folder = outer.pop().flatten(),
        }
    }
}
