//! `overview`: the briefing, and for a client with no folder the projects that it can name.

use std::collections::HashMap;

use mem_core::Project;

use super::arguments::Arguments;
use crate::error::Failure;
use crate::visit::Visit;

const MAX_PROJECTS: usize = 100;

pub(super) fn call(visit: &mut Visit<'_>, arguments: Arguments) -> Result<String, Failure> {
    arguments.finish()?;
    overview(visit)
}

pub(crate) fn overview(visit: &Visit<'_>) -> Result<String, Failure> {
    let mut text = visit.briefing()?.text;
    if text.is_empty() {
        text += "Nothing is in the briefing yet.";
    }
    if visit.client.folder.is_none() {
        text += &names(&visit.projects()?);
    }
    Ok(text)
}

/// Quoted, since a folder can be called anything, and with the id where two share a name.
fn names(projects: &[Project]) -> String {
    let mut bearers = HashMap::<&str, usize>::new();
    for project in projects {
        *bearers.entry(&project.name).or_default() += 1;
    }
    let name = |Project { name, id, .. }: &Project| match bearers[name.as_str()] {
        1 => format!("{name:?}"),
        _ => format!("{name:?} (id {id})"),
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
