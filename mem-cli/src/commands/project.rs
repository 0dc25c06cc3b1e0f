//! `mem project`.

use std::path::Path;

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};
use mem_core::store::{Filter, KnownProject};
use mem_core::{Project, ProjectId, Scopes};
use serde::Serialize;

use crate::app::App;
use crate::view::{self, DIM, ID, PLAIN, TextTable};

/// Tell which project this folder is, list all of them, or join two
#[derive(Debug, Args)]
pub(super) struct ProjectArgs {
    #[command(subcommand)]
    verb: Option<ProjectVerb>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Debug, Subcommand)]
enum ProjectVerb {
    /// List the projects that have memories, and this one
    List,
    /// Move one project's memories into another, and treat them as one from now on
    Merge {
        /// The project that goes away: its name, its id or its folder
        from: String,
        /// The project that stays; by default, this one
        into: Option<String>,
    },
}

#[derive(Serialize)]
struct ProjectJson {
    id: ProjectId,
    name: String,
    paths: Vec<String>,
    remotes: Vec<String>,
    memories: usize,
    current: bool,
}

impl ProjectArgs {
    pub(super) fn run(self, mut app: App) -> Result<()> {
        match &self.verb {
            None => self.current(&app),
            Some(ProjectVerb::List) => self.list(&app),
            Some(ProjectVerb::Merge { from, into }) => merge(&mut app, from, into.as_deref()),
        }
    }

    fn current(&self, app: &App) -> Result<()> {
        let here = &app.place.project;
        let known = app.home.engine.projects()?.into_iter().find(|it| it.project.id == here.id);
        let project = describe(app, &known.unwrap_or(KnownProject::new(here.clone(), Vec::new())))?;
        if self.json {
            return view::json(&project);
        }
        let (folder, memories) = (app.place.root.to_string_lossy(), project.memories.to_string());
        let mut fields =
            vec![("Project", &*project.name), ("Id", project.id.as_str()), ("Folder", &folder)];
        fields.extend(project.remotes.iter().map(|remote| ("Remote", remote.as_str())));
        fields.extend(app.place.branch.as_deref().map(|branch| ("Branch", branch)));
        fields.push(("Memories", &memories));
        fields.extend(app.place.ignored.then_some(("Ignored", "yes, by capture.ignore")));
        view::print_fields(&fields)
    }

    fn list(&self, app: &App) -> Result<()> {
        let mut projects = Vec::new();
        for known in app.home.engine.projects()? {
            let project = describe(app, &known)?;
            let count = || app.home.engine.count(&Filter::with_retired(only(&project.id)));
            if project.current || count()? > 0 {
                projects.push(project);
            }
        }
        projects.sort_by(|a, b| a.name.cmp(&b.name));
        if self.json {
            return view::json(&projects);
        }
        let mut table = TextTable::new(&[PLAIN, ID, PLAIN, PLAIN, DIM]);
        for ProjectJson { id, name, paths, remotes, memories, current } in &projects {
            let here = paths.iter().find(|path| Path::new(path).exists());
            let place = here.or(remotes.first()).or(paths.first()).map_or("", String::as_str);
            let mark = if *current { "*" } else { "" };
            table.row([mark, id.as_str(), name, &view::count(*memories, "memory"), place]);
        }
        table.print()
    }
}

fn merge(app: &mut App, from: &str, into: Option<&str>) -> Result<()> {
    let from = find(app, from)?;
    let into = into.map_or(Ok(app.place.project.clone()), |into| find(app, into))?;
    let [source, target] = [&from, &into].map(view::project);
    ensure!(
        from.id != into.id,
        "both are the project {target}; `mem project list` shows the others"
    );
    let moved = view::count(app.home.engine.merge_projects(&app.cx, &from, &into)?, "memory");
    view::line(format!("Moved {moved} from {source} into {target}."))
}

fn describe(app: &App, known: &KnownProject) -> Result<ProjectJson> {
    let Project { id, name, .. } = known.project.clone();
    Ok(ProjectJson {
        paths: known.paths().map(str::to_owned).collect(),
        remotes: known.remotes().map(str::to_owned).collect(),
        memories: app.home.engine.count(&Filter::new(only(&id)))?,
        current: id == app.place.project.id,
        id,
        name,
    })
}

fn only(id: &ProjectId) -> Scopes {
    Scopes::Only(vec![Some(id.clone())])
}

pub(super) fn find(app: &mut App, name: &str) -> Result<Project> {
    let folder = app.folder.join(name);
    match app.home.engine.find_project(name) {
        Err(mem_core::Error::UnknownProject { count: 0, .. }) if folder.is_dir() => {
            Ok(app.home.locate(&folder)?.project)
        }
        found => Ok(found?),
    }
}
