//! The packages that an edit starts to import into a source file.
//!
//! As with a manifest, an edit is a few lines of a file, so each language is read by their shape.

use std::collections::HashSet;

use crate::language::words::commands::{FORGES, FORMATS};

type ImportReader = fn(&str) -> Vec<String>;

/// The packages that `after` imports and `before` does not, if `path` is in a known language.
pub(super) fn added(path: &str, before: &str, after: &str) -> Vec<String> {
    let Some(read) = reader(path) else { return Vec::new() };
    let imports = |text: &str| Vec::from_iter(text.lines().map(str::trim).flat_map(read));
    let mut had = HashSet::<String>::from_iter(imports(before));
    let mut added = imports(after);
    added.retain(|name| !name.is_empty() && !FORMATS.has(name) && had.insert(name.clone()));
    added
}

fn reader(path: &str) -> Option<ImportReader> {
    Some(match path.rsplit_once('.')?.1 {
        "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" | "vue" | "svelte"
        | "astro" => javascript,
        "py" | "ipynb" => python,
        "rs" => rust,
        "go" => go,
        "java" | "kt" | "scala" => java,
        "rb" => ruby,
        _ => return None,
    })
}

fn javascript(line: &str) -> Vec<String> {
    let is_statement = ["import", "export ", "}"].iter().any(|start| line.starts_with(start));
    let is_comment = line.starts_with(['/', '*']);
    let mut parts = line.split(['"', '\'']);
    let (code, module) = (parts.next().unwrap_or_default().trim_end(), parts.next());
    let imports = code == "import"
        || (is_statement && code.ends_with("from"))
        || (!is_comment && (code.ends_with("require(") || code.ends_with("import(")));
    let package = module.filter(|module| imports && !module.contains(':')).map(|module| {
        let steps = if module.starts_with('@') { 2 } else { 1 };
        Vec::from_iter(module.split('/').take(steps)).join("/")
    });
    Vec::from_iter(package.filter(|name| !name.starts_with('.') && !name.starts_with("@/")))
}

fn python(line: &str) -> Vec<String> {
    let from = line.strip_prefix("from ").and_then(|rest| rest.split_once(" import "));
    let modules = from.map(|(module, _)| module).or_else(|| line.strip_prefix("import "));
    let modules = modules.and_then(|modules| modules.split('#').next()).unwrap_or_default();
    modules.split(',').map(|module| first_name(module.trim())).collect()
}

fn rust(line: &str) -> Vec<String> {
    let line = line.strip_prefix("pub ").unwrap_or(line);
    let path = line.strip_prefix("use ").or_else(|| line.strip_prefix("extern crate "));
    Vec::from_iter(path.map(first_name))
}

/// Inside `import (…)`, a line is a quoted path with at most a name before it.
fn go(line: &str) -> Vec<String> {
    let line = line.strip_prefix("import ").unwrap_or(line);
    let module = line.strip_suffix('"').and_then(|line| line.split_once('"'));
    let module = module.filter(|(name, path)| {
        let has_host = path.split_once('/').is_some_and(|(host, _)| host.contains('.'));
        has_host && name.trim_end() == first_name(name) && name.trim_end() != "return"
    });
    // The module of `github.com/stretchr/testify/require` ends after its owner and name.
    let module = module.map(|(_, path)| {
        let has_owner = FORGES.has(path.split('/').next().unwrap_or(path));
        Vec::from_iter(path.split('/').take(if has_owner { 3 } else { 2 })).join("/")
    });
    Vec::from_iter(module)
}

/// `com.alibaba.fastjson.JSON` is `com/alibaba/fastjson`, which goes by its last steps.
fn java(line: &str) -> Vec<String> {
    let Some(path) = line.strip_prefix("import ") else { return Vec::new() };
    let steps = path.trim_start_matches("static ").split('.').take(3);
    let steps = steps.take_while(|step| step.starts_with(|c: char| c.is_ascii_lowercase()));
    vec![Vec::from_iter(steps).join("/")]
}

fn ruby(line: &str) -> Vec<String> {
    let path = line.strip_prefix("require ").and_then(|rest| rest.split(['"', '\'', '/']).nth(1));
    Vec::from_iter(path.map(str::to_owned))
}

fn first_name(path: &str) -> String {
    path.chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect()
}
