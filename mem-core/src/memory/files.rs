//! Which paths a memory's `files` cover.

use globset::GlobBuilder;

use crate::stance::paths::{is_file_name, is_named_in_passing};
use crate::{Invalid, Memory};

/// `file` in the one spelling that is stored: relative, with `/`, and with no `.` steps.
pub(crate) fn normalise(file: &str) -> Result<String, Invalid> {
    let path = file.replace('\\', "/");
    let steps: Vec<&str> = path.split('/').filter(|step| !matches!(*step, "" | ".")).collect();
    if is_absolute(file) || steps.contains(&"..") {
        return Err(Invalid::FileOutside(file.to_owned()));
    }
    let folder_mark = if path.ends_with('/') && !steps.is_empty() { "/" } else { "" };
    Ok(steps.join("/") + folder_mark)
}

/// Whether `path` starts at a root, a drive or the home folder. `Path` knows only this system's
/// spelling, and a transcript or an import may come from another.
pub fn is_absolute(path: &str) -> bool {
    !root(path).is_empty() || path.starts_with("~/") || path.starts_with(r"~\")
}

/// The `/` or `C:/` that `path` starts with, if any.
pub(crate) fn root(path: &str) -> &str {
    match path.as_bytes() {
        [b'/' | b'\\', ..] => &path[..1],
        [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic() => &path[..3],
        _ => "",
    }
}

/// Brackets alone make no glob: `app/[id]/page.tsx` is a file in many web projects.
pub(crate) fn is_glob(binding: &str) -> bool {
    binding.contains(['*', '?', '{'])
}

/// Whether `binding` matches every file, and so says nothing about where a memory holds.
pub(crate) fn matches_all(binding: &str) -> bool {
    binding.split('/').all(|step| matches!(step, "" | "." | "*" | "**" | "*.*" | "**.*"))
}

/// The part of `binding` before its first wildcard step: all of a plain path, and nothing of `*.sql`.
pub(crate) fn fixed_part(binding: &str) -> &str {
    let length: usize =
        binding.split_inclusive('/').take_while(|step| !is_glob(step)).map(str::len).sum();
    binding[..length].trim_end_matches('/')
}

/// `a/b/c`, then `a/b`, `a` and the root, which is empty.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path.trim_end_matches('/')), |path| {
        (!path.is_empty()).then(|| path.rsplit_once('/').map_or("", |(parent, _)| parent))
    })
}

/// The last step of `path`.
pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Whether `path` is `binding`, lies inside it, or matches it. As in `.gitignore`, a binding with no
/// `/` matches a file of that name in any folder.
pub(crate) fn covers(binding: &str, path: &str) -> bool {
    covering(binding)(path)
}

/// [`covers`] for many paths, with a glob compiled once.
pub(crate) fn covering(binding: &str) -> impl Fn(&str) -> bool {
    let pattern = binding.trim_end_matches('/');
    let build = || GlobBuilder::new(pattern).literal_separator(true).build();
    let glob = is_glob(pattern).then(|| build().map(|glob| glob.compile_matcher()));
    move |path| {
        let mut names = ancestors(path).chain((!binding.contains('/')).then(|| file_name(path)));
        match &glob {
            None => names.any(|name| name == pattern),
            Some(glob) => glob.as_ref().is_ok_and(|glob| names.any(|name| glob.is_match(name))),
        }
    }
}

/// Whether `path` is `folder` or lies inside it.
pub(crate) fn is_inside(path: &str, folder: &str) -> bool {
    ancestors(path).any(|ancestor| ancestor == folder.trim_end_matches('/'))
}

/// The parts of a monorepo to which a rule is confined; none if it holds in the whole project.
/// A single file among its bindings marks what a decision touched, not where it ends.
pub(crate) fn confining_folders(memory: &Memory) -> Vec<&str> {
    let is_folder = |binding: &str| is_glob(binding) || !is_file_name(file_name(binding));
    if !memory.files.iter().all(|binding| is_folder(binding) && !fixed_part(binding).is_empty()) {
        return Vec::new();
    }
    let confining = memory.files.iter().filter(|folder| !is_named_in_passing(&memory.text, folder));
    confining.map(|folder| fixed_part(folder)).collect()
}

/// Whether `part` is confined to some folders while `whole` is not.
pub(crate) fn is_narrower(part: &Memory, whole: &Memory) -> bool {
    confining_folders(whole).is_empty() && !confining_folders(part).is_empty()
}

/// The bindings that a memory's text does not name.
pub(crate) fn bound_apart(memory: &Memory) -> impl Iterator<Item = &String> {
    memory.files.iter().filter(|file| !memory.text.contains(file.trim_end_matches('/')))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_binding_covers_itself_its_contents_and_its_matches() {
        for (binding, path, covered) in [
            ("src/pay", "src/pay/auth.rs", true),
            ("src/pay/", "src/pay", true),
            ("src/pay", "src/payroll.rs", false),
            ("auth.rs", "src/pay/auth.rs", true),
            ("*.sql", "db/migrations/1.sql", true),
            ("db/*.sql", "db/migrations/1.sql", false),
            ("db/**/*.sql", "db/migrations/1.sql", true),
            ("app/[id]/page.tsx", "app/[id]/page.tsx", true),
            ("支付/", "支付/鉴权.py", true),
        ] {
            assert_eq!(covers(binding, path), covered, "{binding} and {path}");
        }
    }

    #[test]
    fn paths_have_one_spelling_and_stay_inside() {
        assert_eq!(normalise(r".\src//pay\").as_deref(), Ok("src/pay/"));
        for outside in ["../x", "a/../../x", "/etc/passwd", r"C:\x", "C:/x", r"\\host\x", "~/x"] {
            assert_eq!(normalise(outside), Err(Invalid::FileOutside(outside.into())));
        }
    }
}
