//! Whether the person trusts a folder. The client runs no hook and no server in any other.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use crate::clients::Places;
use crate::settings::{Diagnosis, SettingsFile, Syntax};

pub(super) fn check(places: &Places, diagnosis: &mut Diagnosis<'_>) {
    let (root, rules) = (diagnosis.root, object(places, "trustedFolders.json", &[]));
    let remedy = match verdict(&rules, root) {
        _ if places.gemini_trusts_all => return,
        Some(true) => return,
        Some(false) => "type `/permissions trust` in Gemini CLI there, if you do trust it",
        // Someone who knows the step is asked by the client when they first use it here.
        None if !rules.is_empty() && !was_opened(places, root) => return,
        None => "start `gemini` there, and choose \"Trust folder\"",
    };
    let cause =
        format!("{} is not trusted in Gemini CLI, so mem does not run there", root.display());
    diagnosis.needs(cause, remedy);
}

/// What the longest rule that covers `root` says.
fn verdict(rules: &Map<String, Value>, root: &Path) -> Option<bool> {
    let covers = |(path, level): &(&String, &Value)| {
        let folder = Path::new(path).ancestors().nth(usize::from(*level == "TRUST_PARENT"));
        folder.is_some_and(|folder| real(root).starts_with(real(folder)))
    };
    let (_, level) = rules.iter().filter(covers).max_by_key(|(path, _)| path.len())?;
    Some(level != "DO_NOT_TRUST")
}

fn was_opened(places: &Places, root: &Path) -> bool {
    let projects = object(places, "projects.json", &["projects"]);
    projects.keys().any(|path| real(Path::new(path)) == real(root))
}

/// The object at `keys` in one of the client's own files, or an empty one.
fn object(places: &Places, name: &str, keys: &[&str]) -> Map<String, Value> {
    let file = SettingsFile::read(places.gemini_dir().join(name), Syntax::JsonWithComments).ok();
    file.and_then(|file| file.get(keys)?.as_object().cloned()).unwrap_or_default()
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
