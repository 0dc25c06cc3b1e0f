//! Reads one simple command, looking through the programs that start another.

use super::invocation::Invocation;
use super::script::{self, Dialect, UNKNOWN};
use super::writes::{resolve, targets};
use super::{Effects, installs};
use crate::language::words::commands::{ASKS_VERSION, NUMBERED_PROGRAMS, SHELLS, VALUE_FLAGS};

/// How many programs deep a command is followed, as in `sudo env bash -c "npx …"`.
pub(super) const DEEPEST: usize = 32;

const WINDOWS_ENDINGS: [&str; 4] = [".exe", ".cmd", ".bat", ".ps1"];

/// Programs that only change how another runs: name, flags that take a value, own operands.
const WRAPPERS: &[(&[&str], &[&str], usize)] = &[
    (&["sudo", "doas"], &["-u", "-g", "-p", "--user", "--group"], 0),
    (&["env"], &["-u", "--unset"], 0),
    (
        &[
            "time",
            "nohup",
            "exec",
            "command",
            "setsid",
            "stdbuf",
            "caffeinate",
            "cross-env",
            "corepack",
        ],
        &[],
        0,
    ),
    (&["nice", "watch"], &["-n"], 0),
    (&["timeout"], &["-s", "-k", "--signal", "--kill-after"], 1),
    (&["xargs"], &["-I", "-n", "-P", "-L", "-d", "-a"], 0),
];

/// Tools that run another: name, and the subcommands that do so, if one is needed.
const RUNNERS: &[(&[&str], &[&str])] = &[
    (&["npx", "pnpx", "bunx", "uvx"], &[]),
    (&["npm", "pnpm", "yarn", "bun"], &["exec", "dlx", "x"]),
    (&["uv", "poetry", "pipenv", "pdm", "hatch", "pipx", "conda", "rye"], &["run"]),
    (&["bundle", "mise"], &["exec"]),
];

/// Adds the effects of the command `words`, run in `folder` with the variables of `settings`.
pub(super) fn read(
    settings: &[String],
    words: &[String],
    folder: Option<&str>,
    depth: usize,
    effects: &mut Effects,
) {
    let Some((first, arguments)) = words.split_first().filter(|_| depth < DEEPEST) else { return };
    let program = program_name(first);
    if program.is_empty() || program.contains(UNKNOWN) {
        return;
    }
    let wrapper = WRAPPERS.iter().find(|(names, ..)| names.contains(&program));
    let inner = match wrapper {
        // `command -v npm` only looks the program up.
        Some(_) if arguments.first().is_some_and(|flag| flag.eq_ignore_ascii_case("-v")) => return,
        Some((_, value_flags, own)) => {
            after_flags(arguments, |flag| value_flags.contains(&flag)).get(*own..)
        }
        None => started_by(program, arguments),
    };
    let inner = inner.unwrap_or_default();
    let own = &arguments[..arguments.len() - inner.len()];
    effects.programs.extend(wrapper.is_none().then(|| program.to_owned()));
    effects.folders.extend(folder.map(str::to_owned));
    let mut call = Invocation::new(settings, program, arguments);
    call.folder = folder.map(str::to_owned);
    if only_asks(own)
        || (program == "git" && (call.has_flag("--dry-run") || call.has_flag("--abort")))
    {
        return;
    }
    call.packages.extend(installs::packages(program, own).map(str::to_owned));
    // `pnpm prisma generate` runs prisma, and `bash deploy.sh` runs deploy.sh.
    let script = match call.script().or_else(|| script_file(program, own)) {
        Some([name, rest @ ..]) if !name.contains(':') && !only_asks(rest) => Some(Invocation {
            folder: call.folder.clone(),
            ..Invocation::new(settings, program_name(name), rest)
        }),
        _ => None,
    };
    effects.invocations.extend([call].into_iter().chain(script));
    effects.written.extend(targets(program, own).iter().filter_map(|to| resolve(folder, to)));
    if let Some((inline, dialect)) = inline_script(program, own) {
        script::read(&inline, dialect, folder, depth + 1, effects);
    }
    read(&[settings, own].concat(), inner, folder, depth + 1, effects);
}

/// The arguments that are neither flags nor the values of well-known flags.
pub(super) fn operands(mut arguments: &[String]) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (operand, rest) = after_known_flags(arguments).split_first()?;
        arguments = rest;
        Some(operand.as_str())
    })
}

/// `./node_modules/.bin/jest`, `jest@29`, `npm.cmd` and `pip3.12` without what varies.
pub(super) fn program_name(word: &str) -> &str {
    let name = word.rsplit('/').next().filter(|_| !word.starts_with('@')).unwrap_or(word);
    let name = installs::without_version(name);
    let name = WINDOWS_ENDINGS.iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name);
    let unnumbered = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    if NUMBERED_PROGRAMS.has(unnumbered) { unnumbered } else { name }
}

/// Whether `words` start a shell that takes its script from standard input.
pub(super) fn runs_its_input(words: &[String]) -> bool {
    let is_filler =
        |word: &&String| word.starts_with('-') || *word == "sudo" || *word == "pipefail";
    let mut named = words.iter().take(DEEPEST).filter(|word| !is_filler(word));
    named.next().is_some_and(|first| SHELLS.has(program_name(first))) && named.next().is_none()
}

/// Whether `word` is `NAME=value`.
pub(super) fn is_setting(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, value)| {
        !value.starts_with('=') && name.chars().all(|c| c.is_ascii_uppercase() || c == '_')
    })
}

/// Skips flags and `NAME=value` settings.
fn after_flags(mut arguments: &[String], takes_value: impl Fn(&str) -> bool) -> &[String] {
    while let Some(word) = arguments.first().filter(|w| w.starts_with(['-', '+']) || is_setting(w))
    {
        arguments = arguments.get(1 + usize::from(takes_value(word))..).unwrap_or_default();
    }
    arguments
}

fn after_known_flags(arguments: &[String]) -> &[String] {
    after_flags(arguments, |flag| VALUE_FLAGS.has_exactly(flag))
}

/// The command that `program` starts in turn.
fn started_by<'a>(program: &str, arguments: &'a [String]) -> Option<&'a [String]> {
    let from = |flag: &str| Some(&arguments[arguments.iter().position(|word| word == flag)? + 1..]);
    match program {
        "python" | "py" => {
            let mut own_flags = arguments.iter().take_while(|word| word.starts_with('-'));
            own_flags.any(|flag| flag == "-m").then(|| from("-m"))?
        }
        "find" => from("-exec"),
        _ => {
            let (_, subcommands) = RUNNERS.iter().find(|(names, _)| names.contains(&program))?;
            let rest = after_known_flags(arguments);
            if subcommands.is_empty() {
                return Some(rest);
            }
            let (subcommand, rest) = rest.split_first()?;
            subcommands.contains(&subcommand.as_str()).then(|| after_known_flags(rest))
        }
    }
}

/// The file that a shell is told to run, with its arguments.
fn script_file<'a>(program: &str, arguments: &'a [String]) -> Option<&'a [String]> {
    // `-c` gives the script itself, and `-n` only checks it.
    let runs = arguments.first().is_none_or(|flag| flag != "-n")
        && inline_script(program, arguments).is_none();
    (SHELLS.has(program) && runs).then(|| after_flags(arguments, |_| false))
}

/// The script that stands in the arguments of a shell.
fn inline_script(program: &str, arguments: &[String]) -> Option<(String, Dialect)> {
    let after = |flags: &[&str]| {
        let is_flag = |word: &String| flags.iter().any(|flag| word.eq_ignore_ascii_case(flag));
        Some(arguments[arguments.iter().position(is_flag)? + 1..].join(" "))
    };
    match program {
        "eval" => Some((arguments.join(" "), Dialect::Bash)),
        "pwsh" | "powershell" => Some((after(&["-c", "-command"])?, Dialect::PowerShell)),
        // Its paths and its commands for files are PowerShell's too. Git Bash doubles the slash.
        "cmd" => Some((after(&["/c", "//c"])?, Dialect::PowerShell)),
        _ if SHELLS.has(program) => {
            let is_short = |flag: &str| flag.starts_with('-') && !flag.starts_with("--");
            // `-o` takes the name of an option, as in `-euo pipefail`.
            let rest = after_flags(arguments, |flag| is_short(flag) && flag.ends_with('o'));
            let flags = &arguments[..arguments.len() - rest.len()];
            let is_inline = flags.iter().any(|flag| is_short(flag) && flag.contains('c'));
            Some((rest.first().filter(|_| is_inline)?.clone(), Dialect::Bash))
        }
        _ => None,
    }
}

/// Whether the program is only asked for its version or help, or to rehearse.
fn only_asks(arguments: &[String]) -> bool {
    match arguments {
        [only] if ASKS_VERSION.has(only) => true,
        [first, ..] if first == "help" || first == "--version" => true,
        _ => arguments.iter().any(|word| word == "--help" || word == "--dry-run"),
    }
}
