//! The host for which an alias stands in `~/.ssh/config`. Asking `ssh -G` would run the commands
//! of its `Match exec` lines.

use std::fs;
use std::path::{Path, PathBuf};

use globset::Glob;

/// Deeper than people nest them, and an end to a file that includes itself.
const MAX_INCLUDES: usize = 3;

pub(super) fn config_file(user_home: &Path) -> PathBuf {
    user_home.join(".ssh/config")
}

/// The first `HostName` that applies to `alias`, which is in lower case.
pub(super) fn host_name(user_home: &Path, alias: &str) -> Option<String> {
    let name = search(&config_file(user_home), user_home, alias, MAX_INCLUDES)?;
    Some(name.replace("%h", alias).to_lowercase())
}

fn search(file: &Path, user_home: &Path, alias: &str, includes: usize) -> Option<String> {
    let mut applies = true;
    fs::File::open(file).and_then(crate::text::read_lossy).ok()?.lines().find_map(|line| {
        let words = line.split([' ', '\t', '=']).map(|word| word.trim_matches('"'));
        let mut words = words.filter(|it| !it.is_empty()).take_while(|it| !it.starts_with('#'));
        match &*words.next()?.to_lowercase() {
            "host" => applies = is_named(alias, words),
            "match" => applies = false,
            "hostname" if applies => return words.next().map(str::to_owned),
            "include" if applies && includes > 0 => {
                let mut files = words.flat_map(|pattern| included(pattern, user_home));
                return files.find_map(|file| search(&file, user_home, alias, includes - 1));
            }
            _ => {}
        }
        None
    })
}

fn is_named<'a>(alias: &str, patterns: impl Iterator<Item = &'a str>) -> bool {
    let fitting = patterns.filter(|it| fits(&it.trim_start_matches('!').to_lowercase(), alias));
    fitting.map(|pattern| !pattern.starts_with('!')).min().unwrap_or(false)
}

fn included(pattern: &str, user_home: &Path) -> Vec<PathBuf> {
    let pattern = match pattern.strip_prefix("~/") {
        Some(rest) => user_home.join(rest),
        None => config_file(user_home).with_file_name(pattern),
    };
    let (Some(folder), Some(name)) = (pattern.parent(), pattern.file_name()) else {
        return Vec::new();
    };
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let fitting = entries.filter(|entry| fits(&name.to_string_lossy(), entry.file_name()));
    let mut files = Vec::from_iter(fitting.map(|entry| entry.path()));
    files.sort();
    files
}

fn fits(pattern: &str, name: impl AsRef<Path>) -> bool {
    let name = name.as_ref();
    // Most patterns are plain names, for which compiling a glob is wasted time.
    if !pattern.contains(['*', '?']) {
        return name == Path::new(pattern);
    }
    Glob::new(pattern).is_ok_and(|glob| glob.compile_matcher().is_match(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_host_name_that_applies_counts() {
        let home = tempfile::tempdir().unwrap();
        fs::create_dir_all(home.path().join(".ssh/conf.d")).unwrap();
        fs::write(home.path().join(".ssh/conf.d/a.conf"), "host=job\nhostname = \"Job.example\"")
            .unwrap();
        let config = "Include conf.d/*.conf ~/.ssh/config\n# Host play\n\
                      Host work other # play\n  User git\n  HostName one.example\n\
                      Match exec true\n  HostName never.example\n\
                      Host w* !web\r\n\tHostName %h.two.example\r\n";
        fs::write(config_file(home.path()), config).unwrap();
        for (alias, host) in [
            ("job", Some("job.example")),
            ("work", Some("one.example")),
            ("other", Some("one.example")),
            ("wiki", Some("wiki.two.example")),
            ("web", None),
            ("play", None),
        ] {
            assert_eq!(host_name(home.path(), alias).as_deref(), host, "{alias}");
        }
    }
}
