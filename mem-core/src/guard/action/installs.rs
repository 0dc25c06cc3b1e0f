//! The packages that a package manager's command installs.

use super::command::operands;
use crate::language::words::commands::GROUPS;
use crate::memory::files::is_absolute;

/// Package managers, and their subcommands that install.
const INSTALLERS: &[(&[&str], &[&str])] = &[
    (&["npm", "pnpm", "yarn", "bun", "cnpm", "deno", "expo"], &["install", "i", "add"]),
    (
        &["pip", "pipx", "uv", "poetry", "pipenv", "pdm", "rye", "conda", "mamba", "micromamba"],
        &["install", "add"],
    ),
    (&["cargo"], &["add", "install", "binstall"]),
    (&["go"], &["get", "install"]),
    (&["gem", "bundle", "composer"], &["install", "add", "require"]),
    (
        &["brew", "apt", "apt-get", "yum", "dnf", "apk", "snap", "choco", "winget"],
        &["install", "add"],
    ),
    (&["dotnet", "flutter", "dart"], &["add"]),
];

/// The names of the packages that `program` installs when given `arguments`.
pub(super) fn packages<'a>(
    program: &str,
    arguments: &'a [String],
) -> impl Iterator<Item = &'a str> {
    let mut operands = operands(arguments).skip_while(|word| GROUPS.has(word));
    let installer = INSTALLERS.iter().find(|(names, _)| names.contains(&program));
    let installs = installer.zip(operands.next()).is_some_and(|((_, verbs), v)| verbs.contains(&v));
    let is_local = |word: &str| word.starts_with(['.', '~']) || is_absolute(word);
    operands.filter(move |word| installs && !is_local(word)).map(without_version)
}

/// `moment@2`, `@scope/name@next`, `requests[socks]>=2` and `vendor/name:^1` as bare names.
pub(super) fn without_version(requirement: &str) -> &str {
    let ends_name = |&(at, c): &(usize, char)| at > 0 && "@[<>=!~;:( ".contains(c);
    requirement.char_indices().find(ends_name).map_or(requirement, |(at, _)| &requirement[..at])
}
