//! Whether a rejected option, as a person wrote it, is a given command or package.

use super::command::{operands, program_name};
use crate::stance::names::canonical;
use crate::stance::phrases::listed;

/// Short forms of flags and subcommands.
const SHORT_FORMS: &[(&str, &str)] = &[
    ("-f", "--force"),
    ("-g", "--global"),
    ("-r", "--recursive"),
    ("-R", "--recursive"),
    ("-A", "--all"),
    ("i", "install"),
];

/// Programs to which a flag may be only text.
const TEXT_PROGRAMS: &str = "echo printf grep rg ag sed awk man";

/// The main packages of a scope: `@prisma/client` is Prisma, but `@vercel/og` is not Vercel.
const MAIN_PACKAGES: &str = "core client cli react material styled test toolkit node";

/// Whether the program and arguments in `words` are an instance of `option`.
pub(super) fn is_run_by(option: &str, words: &[String]) -> bool {
    let wanted: Vec<_> = option.split_whitespace().map(str::to_owned).collect();
    let (Some((first, rest)), Some((program, arguments))) =
        (wanted.split_first(), words.split_first())
    else {
        return false;
    };
    let has_flags = |wanted| flags(wanted).all(|flag| flags(arguments).any(|given| given == flag));
    if first.starts_with("--") {
        return !listed(TEXT_PROGRAMS, program) && has_flags(&wanted);
    }
    let name = if first.contains('/') { first } else { program_name(first) };
    let mut given = operands(arguments).map(long_form);
    canonical(name) == canonical(program)
        && operands(rest)
            .all(|word| given.next().is_some_and(|g| g.eq_ignore_ascii_case(long_form(word))))
        && has_flags(rest)
}

/// Whether the bare name `package` is `option`.
pub(super) fn is_package(option: &str, package: &str) -> bool {
    let is = |name: &str| canonical(name).replace(' ', "-") == canonical(option).replace(' ', "-");
    if let Some((scope, name)) = package.strip_prefix('@').and_then(|rest| rest.split_once('/')) {
        return is(package) || (listed(MAIN_PACKAGES, name) && is(scope));
    }
    // A Go module or a Composer package goes by the end of its path, without the major version.
    let is_major = |last: &str| last.strip_prefix('v').is_some_and(|n| n.parse::<u32>().is_ok());
    let path = package.rsplit_once('/').filter(|(_, last)| is_major(last)).map_or(package, |p| p.0);
    is(package) || is(path) || path.rmatch_indices('/').take(2).any(|(at, _)| is(&path[at + 1..]))
}

/// Each flag in its long form, with `-rf` taken apart and `--flag=value` cut short.
fn flags(arguments: &[String]) -> impl Iterator<Item = String> {
    arguments.iter().flat_map(|word| match word.strip_prefix('-') {
        Some(long) if long.starts_with('-') => word.split('=').take(1).map(str::to_owned).collect(),
        Some(short) => short.chars().map(|c| long_form(&format!("-{c}")).to_owned()).collect(),
        None => Vec::new(),
    })
}

fn long_form(word: &str) -> &str {
    SHORT_FORMS.iter().find(|(short, _)| *short == word).map_or(word, |(_, long)| long)
}
