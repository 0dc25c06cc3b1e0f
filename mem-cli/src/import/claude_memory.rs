//! Claude Code's own memory folder: an index, and a file for each note. Claude Code goes on
//! loading it, so all of it comes in as background.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use mem_core::{DocumentItem, Kind, Project, Record, Scope, Status};

use super::ingest::background;
use super::input::{Input, children};
use super::markdown::{self, DocumentFile, FrontMatter};
use super::{Destination, Ingest, dates, fit};

const FOLDER: &str = "memory";
const INDEX: &str = "MEMORY.md";
/// Up to this size a note is one memory, as its rule, its reason and its use belong together.
const WHOLE_NOTE_CHARS: usize = 1_000;

/// The memory folder that `path` is, holds, or is the index of.
pub(super) fn find(path: &Path) -> Option<PathBuf> {
    let is_index = path.ends_with(Path::new(FOLDER).join(INDEX));
    let folder = if is_index { path.parent()? } else { path };
    let is_memory = |folder: &PathBuf| {
        folder.join(INDEX).is_file() || (folder.ends_with(FOLDER) && !notes(folder).is_empty())
    };
    [folder.to_owned(), folder.join(FOLDER)].into_iter().find(is_memory)
}

pub(super) fn read(folder: &Path, ingest: &mut Ingest<'_>) -> Result<()> {
    let project = if ingest.global { None } else { Some(project_of(folder, &mut ingest.to)?) };
    let scope = project.clone().map_or(Scope::Global, Scope::Project);
    for path in notes(folder) {
        if ingest.to.home.ignores(&path) {
            ingest.skip("covered by capture.ignore");
            continue;
        }
        let mut text = ingest.redact(&Input::open(&path)?.document()?);
        if path.ends_with(INDEX) {
            let (links, facts): (Vec<_>, Vec<_>) =
                text.lines().partition(|line| points_to_note(line, folder));
            links.iter().for_each(|_| ingest.skip("index lines, whose notes are read instead"));
            text = facts.join("\n");
        }
        let mut file = DocumentFile::new(&path, scope.clone(), &ingest.to);
        (file.document.items, file.document.text) = (items(&text, ingest), text);
        ingest.add_document(file);
    }
    markdown::add_gone(folder, &scope, ingest)?;
    let scope = project.map_or("every project".to_owned(), |project| project.name);
    ingest.note(format!(
        "These are background for {scope}: they can be found, but stay out of the briefing, as \
         Claude Code loads this folder itself."
    ));
    Ok(())
}

/// The Markdown files in the folder and in those just below it, such as `team`.
fn notes(folder: &Path) -> Vec<PathBuf> {
    let paths =
        children(folder).into_iter().flat_map(|path| [children(&path), vec![path]].concat());
    paths.filter(|path| path.is_file() && path.extension().is_some_and(|end| end == "md")).collect()
}

/// The folder's name cannot be turned back into a path, but the transcripts beside it have one.
fn project_of(folder: &Path, to: &mut Destination<'_>) -> Result<Project> {
    let mut places = Vec::new();
    for path in children(&folder.join("..")) {
        if path.extension().is_some_and(|ending| ending == "jsonl") {
            places.extend(to.place_of(&path)?);
        }
    }
    places.sort_by(|a, b| a.project.id.cmp(&b.project.id));
    places.dedup_by(|a, b| a.project.id == b.project.id);
    if places.is_empty() || places.iter().any(|place| place.project.id == to.place.project.id) {
        return Ok(to.place.project.clone());
    }
    let [place] = &places[..] else {
        let roots: Vec<_> = places.iter().map(|place| place.root.display().to_string()).collect();
        let roots = roots.join(" and ");
        bail!("{} is shared by {roots}; import it from the one you mean", folder.display());
    };
    ensure!(
        !place.ignored,
        "{} belongs to {}, which capture.ignore covers, so mem records nothing about it",
        folder.display(),
        place.root.display()
    );
    Ok(place.project.clone())
}

/// Whether a line of the index opens with a link to a note, and so holds no fact of its own.
fn points_to_note(line: &str, folder: &Path) -> bool {
    let target = || {
        let (before, link) = line.split_once('[')?;
        let (target, _) = link.split_once("](")?.1.split_once(')')?;
        (!before.contains(char::is_alphabetic)).then_some(target)
    };
    target().is_some_and(|target| folder.join(target).is_file())
}

fn items(text: &str, ingest: &mut Ingest<'_>) -> Vec<DocumentItem> {
    let (front, body) = FrontMatter::split(text);
    let mut items = markdown::items(body, ingest);
    let whole = |text: String| DocumentItem { headings: String::new(), record: Record::new(text) };
    let is_note = front.get("type").or(front.get("name")).is_some();
    if is_note && body.chars().count() <= WHOLE_NOTE_CHARS && !items.is_empty() {
        let lines = items.iter().map(|item| format!("{}{}", item.headings, item.record.text));
        items = vec![whole(Vec::from_iter(lines).join("\n"))];
    } else {
        items.extend(front.get("description").map(whole));
    }
    for DocumentItem { record, .. } in &mut items {
        let name = front.get("name");
        record.topics =
            Some(fit::labels(name.into_iter().chain(record.topics.take().into_iter().flatten())));
        record.kind =
            (front.get("type").as_deref() == Some("feedback")).then_some(Kind::Preference);
        record.status = front.is_set("archived").then_some(Status::Archived);
        record.session_id = front.get("originSessionId");
        record.created_at = front.get("modified").and_then(|time| dates::time(ingest.to.cx, &time));
        *record = background(std::mem::take(record));
    }
    items
}
