//! The dependencies that an edit adds to a manifest.
//!
//! An edit is usually a few lines from the middle of a file, which no JSON, TOML or XML parser
//! accepts, so each format is read by the shape of its lines.

use std::collections::HashSet;

use super::installs::without_version;
use crate::language::words::commands::{NOT_DEPENDENCIES, VERSION_TAGS};

type ManifestReader = fn(&str) -> Vec<&str>;

/// The packages that `after` declares and `before` does not, if `path` is a manifest.
pub(super) fn added(path: &str, before: &str, after: &str) -> Vec<String> {
    let Some(read) = reader(path) else { return Vec::new() };
    let had: HashSet<_> = read(before).into_iter().map(str::to_lowercase).collect();
    let declared = read(after).into_iter().map(str::to_lowercase);
    declared.filter(|name| !name.is_empty() && !had.contains(name)).collect()
}

fn reader(path: &str) -> Option<ManifestReader> {
    let (folder, file) = path.rsplit_once(['/', '\\']).unwrap_or(("", path));
    let is_requirements = file.contains("requirements") || folder.ends_with("requirements");
    Some(match (file, file.rsplit('.').next()?) {
        ("package.json" | "composer.json", _) => json,
        ("Cargo.toml" | "pyproject.toml" | "Pipfile", _) => toml,
        (_, "txt" | "in") if is_requirements => |text| lines(text).map(without_version).collect(),
        ("environment.yml" | "environment.yaml" | "pubspec.yaml", _) => yaml,
        ("go.mod", _) => go,
        ("Gemfile" | "Podfile", _) | (_, "gemspec") => ruby,
        ("pom.xml", _) | (_, "csproj") => xml,
        ("build.gradle" | "build.gradle.kts", _) => gradle,
        _ => return None,
    })
}

/// The trimmed lines, without comments.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    let code = text.lines().filter_map(|line| line.split('#').next());
    code.map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//"))
}

fn quoted(line: &str) -> impl Iterator<Item = &str> {
    line.split(['"', '\'']).skip(1).step_by(2)
}

fn is_version(value: &str) -> bool {
    value.starts_with(|c: char| c.is_ascii_digit() || "^~<>=".contains(c))
        || VERSION_TAGS.has(value.split(':').next().unwrap_or(value))
}

fn is_dependency_section(name: &str) -> bool {
    name.contains("ependenc") || name.contains("require") || name.ends_with("packages")
}

fn json(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut sections = Vec::new();
    // Strings and what lies between them alternate.
    let parts: Vec<_> = text.split('"').collect();
    for at in (1..parts.len()).step_by(2) {
        let (key, between) = (parts[at], parts.get(at + 1).map_or("", |between| between.trim()));
        let is_dependency = match sections.last() {
            Some(&section) => is_dependency_section(section),
            None => {
                parts.get(at + 2).is_some_and(|value| is_version(value))
                    && !NOT_DEPENDENCIES.has(key)
            }
        };
        if between == ":" && is_dependency {
            found.push(key);
        }
        for sign in between.chars() {
            match sign {
                '{' => sections.push(key),
                '}' => drop(sections.pop()),
                _ => {}
            }
        }
    }
    found
}

fn toml(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    // Whether the table and the array in hand list dependencies; unknown at the start of a passage.
    let (mut in_table, mut in_array) = (None, true);
    for line in lines(text) {
        if line.starts_with('[') {
            let header = line.trim_matches(['[', ']']);
            let (parent, last) = header.rsplit_once('.').unwrap_or(("", header));
            found.extend(parent.ends_with("dependencies").then_some(last));
            in_table = Some(is_dependency_section(last));
            continue;
        }
        let mut items = line;
        if let Some((key, value)) = line.split_once('=').filter(|_| !line.starts_with(['"', '\'']))
        {
            let name = key.trim().trim_end_matches(".workspace");
            items = value.trim();
            let is_listing = in_table.unwrap_or_else(|| {
                let is_versioned = items.starts_with('{') || quoted(items).any(is_version);
                (is_versioned || key.contains(".workspace")) && !NOT_DEPENDENCIES.has(name)
            });
            let is_array = items.starts_with('[');
            in_array = is_array && (is_listing || name.ends_with("dependencies"));
            found.extend((is_listing && !is_array).then_some(name));
        }
        found.extend(quoted(items).filter(|_| in_array).map(without_version));
    }
    found
}

fn yaml(text: &str) -> Vec<&str> {
    let entries = lines(text).filter_map(|line| match line.split_once(": ") {
        Some((name, value)) => is_version(value).then_some(name),
        None => line.strip_prefix("- ").map(without_version),
    });
    entries.filter(|name| !NOT_DEPENDENCIES.has(name)).collect()
}

fn go(text: &str) -> Vec<&str> {
    let direct = lines(text).filter(|line| !line.ends_with("// indirect"));
    let entries = direct.filter_map(|line| line.trim_start_matches("require ").split_once(' '));
    entries.filter(|(_, version)| version.starts_with('v')).map(|(module, _)| module).collect()
}

fn ruby(text: &str) -> Vec<&str> {
    let declares = |line: &&str| {
        line.starts_with("gem ") || line.starts_with("pod ") || line.contains("_dependency")
    };
    lines(text).filter(declares).filter_map(|line| quoted(line).next()).collect()
}

fn xml(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let (mut commented, mut excluded) = (false, false);
    for tag in text.split('<') {
        commented |= tag.starts_with("!--");
        excluded = (excluded || tag.starts_with("exclusion>")) && !tag.starts_with("/exclusion>");
        if !commented && !excluded {
            found.extend(tag.strip_prefix("artifactId>").map(str::trim));
            found.extend(
                tag.strip_prefix("PackageReference Include").and_then(|t| quoted(t).next()),
            );
        }
        commented &= !tag.contains("-->");
    }
    found
}

fn gradle(text: &str) -> Vec<&str> {
    let coordinates = lines(text).filter(|line| !line.contains("exclude")).flat_map(quoted);
    coordinates.filter_map(|coordinate| coordinate.split(':').nth(1)).collect()
}
