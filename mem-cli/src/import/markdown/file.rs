//! Which file a document is, and where its rules hold.

use std::path::{Path, PathBuf};

use mem_core::{Document, Scope};
use mem_store::platform::real_path;

use super::FrontMatter;
use super::decision::Links;
use crate::import::{Destination, Ingest, fit};

/// The keys by which Claude Code, Cursor, Copilot and Kiro confine a file of rules to some paths.
const PATH_KEYS: [&str; 4] = ["paths", "globs", "applyTo", "fileMatchPattern"];
/// Clients apply a file with one of these names to the folder that it is in.
const FOLDER_RULES: [&str; 5] =
    ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "AGENTS.override.md", "GEMINI.md"];

/// A document that has been read, and waits for the others of its import.
pub(in crate::import) struct DocumentFile {
    pub(super) path: PathBuf,
    pub(in crate::import) document: Document,
    /// One for each of its first items, which are its decision records.
    pub(super) decisions: Vec<Links>,
}

impl DocumentFile {
    /// The file at `path`, with nothing in it yet.
    pub(in crate::import) fn new(path: &Path, scope: Scope, to: &Destination<'_>) -> Self {
        // A file of the project is the same file in every clone and worktree.
        let is_here = scope.project_id() == Some(&to.place.project.id);
        let inside = to.place.relative(path).filter(|_| is_here);
        let document = Document {
            source: to.source_name(path),
            path: inside.unwrap_or_else(|| real_path(path).display().to_string()),
            scope,
            text: String::new(),
            items: Vec::new(),
        };
        Self { path: path.to_owned(), document, decisions: Vec::new() }
    }

    /// The folder or the globs to which its place and its front matter confine it.
    pub(super) fn bindings(&self, front: &FrontMatter<'_>, ingest: &mut Ingest<'_>) -> Vec<String> {
        let keys = PATH_KEYS.iter().filter(|_| !front.is_set("alwaysApply"));
        let given = Vec::from_iter(keys.flat_map(|key| front.list(key)));
        let mut globs = fit::files(&given, Some(ingest.to.place));
        globs.retain(|glob| !glob.starts_with('!'));
        ingest.report.files_dropped += given.len() - globs.len();

        let source = self.document.source.as_deref().filter(|&it| it == self.document.path);
        let folder = source.map(governed_folder).unwrap_or_default();
        let inside = |glob: &String| match glob.trim_start_matches("./") {
            glob if glob.starts_with(folder) => glob.to_owned(),
            "*" | "**" | "**/*" => folder.to_owned(),
            glob if glob.contains('/') => format!("{folder}{glob}"),
            name => format!("{folder}**/{name}"),
        };
        match globs.is_empty() {
            true => fit::labels([folder.to_owned()]),
            false => fit::labels(globs.iter().map(inside)),
        }
    }
}

/// Where the documents of this import hold.
pub(super) fn scope(ingest: &Ingest<'_>) -> Scope {
    if ingest.global { Scope::Global } else { Scope::Project(ingest.to.place.project.clone()) }
}

/// `web/` for `web/CLAUDE.md` and `web/.cursor/rules/a.mdc`, and nothing for `docs/style.md`.
fn governed_folder(source: &str) -> &str {
    let steps = source.split_inclusive('/');
    let before = steps.take_while(|step| !step.starts_with('.') && !FOLDER_RULES.contains(step));
    let length: usize = before.map(str::len).sum();
    if length == source.len() { "" } else { &source[..length] }
}
