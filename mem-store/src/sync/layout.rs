//! Where each thing is in a repository, and how it is written there.

use mem_core::store::KnownProject;
use mem_core::{MemoryId, Project, ProjectId};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::git::FileError;

/// Rises when an older mem would misread a repository, or lose part of it in writing.
pub(super) const FORMAT: u64 = 2;
pub(super) const IS_JSON: &str = "the types that are synced serialise to JSON with string keys";

/// What a file is to mem. Any other is left alone.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum FileKind {
    Tombstones,
    Reviews,
    Project(ProjectId),
    Removed(ProjectId),
    Memory(Option<ProjectId>, MemoryId),
}

impl FileKind {
    pub(super) fn of(path: &str) -> Option<Self> {
        let plain = |name: &str| {
            let is_plain =
                name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
            (is_plain && !name.is_empty()).then(|| name.to_owned())
        };
        let project = |id| plain(id).map(ProjectId::new);
        let memory = |name: &str| plain(name.strip_suffix(".json")?).map(MemoryId::new);
        Some(match path.split('/').collect::<Vec<_>>()[..] {
            ["tombstones.jsonl"] => Self::Tombstones,
            ["reviews.jsonl"] => Self::Reviews,
            ["global", name] => Self::Memory(None, memory(name)?),
            ["projects", id, "project.json"] => Self::Project(project(id)?),
            ["projects", id, "removed.json"] => Self::Removed(project(id)?),
            ["projects", id, "memories", name] => Self::Memory(Some(project(id)?), memory(name)?),
            _ => return None,
        })
    }

    pub(super) fn path(&self) -> String {
        match self {
            Self::Tombstones => "tombstones.jsonl".to_owned(),
            Self::Reviews => "reviews.jsonl".to_owned(),
            Self::Memory(None, id) => format!("global/{id}.json"),
            Self::Project(project) => format!("projects/{project}/project.json"),
            Self::Removed(project) => format!("projects/{project}/removed.json"),
            Self::Memory(Some(project), id) => format!("projects/{project}/memories/{id}.json"),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct ProjectFile {
    name: String,
    aliases: Vec<String>,
}

pub(super) fn read_project(id: &ProjectId, text: &str) -> Result<KnownProject, FileError> {
    let ProjectFile { name, aliases } = serde_json::from_str(text)?;
    Ok(KnownProject::new(Project::new(id.clone(), name), aliases).portable())
}

pub(super) fn write_project(known: &KnownProject) -> String {
    pretty(&ProjectFile { name: known.project.name.clone(), aliases: known.aliases.clone() })
}

/// A field to a line, so that a change reads well in a diff.
pub(super) fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect(IS_JSON) + "\n"
}

/// Adds each line of `text` that can be read, and fails for the first that cannot.
pub(super) fn read_lines<T: DeserializeOwned>(
    text: &str,
    list: &mut Vec<T>,
) -> Result<(), FileError> {
    let mut damaged = None;
    for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
        match serde_json::from_str(line) {
            Ok(entry) => list.push(entry),
            Err(_) => damaged = damaged.or(Some(index + 1)),
        }
    }
    let Some(line) = damaged else { return Ok(()) };
    Err(format!("line {line} is damaged; the others were read").into())
}

pub(super) fn write_lines(list: &[impl Serialize]) -> String {
    list.iter().map(|entry| serde_json::to_string(entry).expect(IS_JSON) + "\n").collect()
}
