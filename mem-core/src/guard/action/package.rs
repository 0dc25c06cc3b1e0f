//! Whether a package is a rejected option, as a person wrote it.

use crate::language::words::commands::MAIN_PACKAGES;
use crate::stance::names::canonical_name;

/// Whether the bare name `package` is `option`.
pub(super) fn is_named(package: &str, option: &str) -> bool {
    let is = |name: &str| {
        canonical_name(name).replace(' ', "-") == canonical_name(option).replace(' ', "-")
    };
    if let Some((scope, name)) = package.strip_prefix('@').and_then(|rest| rest.split_once('/')) {
        return is(package) || (MAIN_PACKAGES.has(name) && is(scope));
    }
    // A Go module or a Composer package goes by the end of its path, without the major version.
    let is_major = |last: &str| last.strip_prefix('v').is_some_and(|n| n.parse::<u32>().is_ok());
    let path = package.rsplit_once('/').filter(|(_, last)| is_major(last)).map_or(package, |p| p.0);
    is(package) || is(path) || path.rmatch_indices('/').take(2).any(|(at, _)| is(&path[at + 1..]))
}
