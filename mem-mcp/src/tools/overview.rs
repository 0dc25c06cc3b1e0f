//! `overview`: the briefing, and for a client with no folder the projects that it can name.

use mem_core::Project;

use super::arguments::ToolArguments;
use crate::error::Reply;
use crate::request::McpRequest;

const MAX_PROJECTS: usize = 100;

pub(super) fn call(request: &mut McpRequest<'_>, arguments: ToolArguments) -> Reply {
    arguments.finish()?;
    overview(request)
}

pub(crate) fn overview(request: &McpRequest<'_>) -> Reply {
    let mut text = request.briefing()?.text;
    if text.is_empty() {
        text += "Nothing is in the briefing yet.";
    }
    if request.caller.folder.is_none() {
        text += &names(&request.projects()?);
    }
    Ok(text)
}

/// Quoted, since a folder can be called anything, and with the id where two share a name.
fn names(projects: &[Project]) -> String {
    let name = |Project { name, id, .. }: &Project| {
        let is_shared = projects.iter().any(|other| other.name == *name && other.id != *id);
        if is_shared { format!("{name:?} (id {id})") } else { format!("{name:?}") }
    };
    let mut names: Vec<_> = projects.iter().take(MAX_PROJECTS).map(name).collect();
    if projects.len() > MAX_PROJECTS {
        names.push(format!("and {} more", projects.len() - MAX_PROJECTS));
    }
    if names.is_empty() {
        return String::new();
    }
    format!("\nProjects, for the `project` argument: {}", names.join(", "))
}
