//! The project's languages and its top-level folders.

use std::collections::VecDeque;

use mem_core::FileFact;

use super::instructions::Instructions;
use super::tree::Tree;

const LANGUAGES: &[(&str, &[&str])] = &[
    ("TypeScript", &["ts", "tsx", "mts"]),
    ("JavaScript", &["js", "jsx", "mjs", "cjs"]),
    ("Vue", &["vue"]),
    ("Svelte", &["svelte"]),
    ("Rust", &["rs"]),
    ("Python", &["py"]),
    ("Go", &["go"]),
    ("Java", &["java"]),
    ("Kotlin", &["kt"]),
    ("Scala", &["scala"]),
    ("Ruby", &["rb"]),
    ("PHP", &["php"]),
    ("C#", &["cs"]),
    ("F#", &["fs"]),
    ("C", &["c"]),
    ("C++", &["cc", "cpp", "cxx", "hpp"]),
    ("Swift", &["swift"]),
    ("Dart", &["dart"]),
    ("Elixir", &["ex"]),
    ("Haskell", &["hs"]),
    ("Zig", &["zig"]),
    ("Lua", &["lua"]),
    ("Shell", &["sh"]),
    ("Terraform", &["tf"]),
];
/// A language counts if it has at least one in this many source files.
const SHARE: usize = 8;
/// The count of source files stops at either bound.
const MAX_VISITED: usize = 300;
const MAX_COUNTED: usize = 5_000;
const MAX_FOLDERS: usize = 10;
/// Without a manifest, fewer source files than this at the top make no project.
const MIN_LOOSE_FILES: usize = 2;

/// The lists keep a fixed order, so that everyday work does not reword the fact.
pub(super) fn fact(
    tree: &Tree<'_>,
    told: &Instructions,
    manifests: Vec<String>,
) -> Option<FileFact> {
    let top = tree.list("");
    let loose = top.files.iter().filter_map(|file| language(file)).count();
    if manifests.is_empty() && loose < MIN_LOOSE_FILES && !tree.is_repository() {
        return None;
    }
    let (languages, mut folders) = (languages(tree), top.folders);
    let mut parts = Vec::new();
    if !languages.iter().all(|name| told.names(name)) {
        parts.push(format!("The code is in {}.", languages.join(", ")));
    }
    if !folders.iter().all(|folder| told.says(folder)) {
        if folders.len() > MAX_FOLDERS {
            folders.splice(MAX_FOLDERS.., ["…".to_owned()]);
        }
        parts.push(format!("Top-level folders: {}", folders.join(", ")));
    }
    (!parts.is_empty()).then(|| FileFact::new("layout", parts.join(" "), manifests))
}

fn languages(tree: &Tree<'_>) -> Vec<&'static str> {
    let (mut queue, mut sources, mut seen) = (VecDeque::from([String::new()]), Vec::new(), 0);
    for _ in 0..MAX_VISITED {
        let Some(folder) = queue.pop_front().filter(|_| seen < MAX_COUNTED) else { break };
        let contents = tree.list(&folder);
        seen += contents.files.len() + contents.folders.len();
        sources.extend(contents.files.iter().filter_map(|file| language(file)));
        queue.extend(contents.folders.iter().map(|inner| format!("{folder}{inner}")));
    }
    let is_common = |name: &&str| {
        let count = sources.iter().filter(|source| *source == name).count();
        count > 0 && count * SHARE >= sources.len()
    };
    LANGUAGES.iter().map(|(name, _)| *name).filter(is_common).collect()
}

/// A tool's settings, as in `vite.config.js`, say nothing about the project's language.
fn language(file: &str) -> Option<&'static str> {
    let (_, extension) = file.rsplit_once('.').filter(|(stem, _)| !stem.ends_with(".config"))?;
    LANGUAGES.iter().find(|(_, extensions)| extensions.contains(&extension)).map(|(name, _)| *name)
}
