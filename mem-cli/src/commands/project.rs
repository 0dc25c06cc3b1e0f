//! `mem project`.

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};
use console::Style;
use mem_core::store::{Filter, KnownProject};
use mem_core::{ProjectId, Scopes};
use serde::Serialize;

use crate::app::App;
use crate::view::{self, Table};

/// Tell which project this folder is, list all of them, or join two
#[derive(Debug, Args)]
pub(crate) struct Project {
    #[command(subcommand)]
    action: Option<Action>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Debug, Subcommand)]
enum Action {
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
struct Described {
    id: ProjectId,
    name: String,
    paths: Vec<String>,
    remotes: Vec<String>,
    memories: usize,
    current: bool,
}

impl Project {
    pub(crate) fn run(self, mut app: App) -> Result<()> {
        match &self.action {
            None => self.current(&app),
            Some(Action::List) => self.list(&app),
            Some(Action::Merge { from, into }) => {
                let from = find(&mut app, from)?;
                let into = into
                    .as_ref()
                    .map_or(Ok(app.place.project.clone()), |into| find(&mut app, into))?;
                ensure!(
                    from.id != into.id,
                    "both are the project {} ({}); `mem project list` shows the others",
                    into.name,
                    into.id
                );
                let moved =
                    view::count(app.home.engine.merge_projects(&app.cx, &from, &into)?, "memory");
                Ok(view::line(format!(
                    "Moved {moved} from {} ({}) into {} ({}).",
                    from.name, from.id, into.name, into.id
                ))?)
            }
        }
    }

    fn current(&self, app: &App) -> Result<()> {
        let known = app
            .home
            .engine
            .projects()?
            .into_iter()
            .find(|known| known.project.id == app.place.project.id);
        let project = describe(
            app,
            &known.unwrap_or_else(|| KnownProject::new(app.place.project.clone(), Vec::new())),
        )?;
        if self.json {
            return view::json(&project);
        }
        let mut table = Table::of_fields();
        table.row(["Project", &project.name]);
        table.row(["Id", project.id.as_str()]);
        table.row(["Folder", &app.place.root.to_string_lossy()]);
        project.remotes.iter().for_each(|remote| table.row(["Remote", remote]));
        app.place.branch.iter().for_each(|branch| table.row(["Branch", branch]));
        table.row(["Memories", &project.memories.to_string()]);
        if app.place.ignored {
            table.row(["Ignored", "yes, by capture.ignore"]);
        }
        Ok(table.print()?)
    }

    fn list(&self, app: &App) -> Result<()> {
        let mut projects = Vec::new();
        for known in app.home.engine.projects()? {
            let project = describe(app, &known)?;
            if project.current
                || app.home.engine.count(&Filter::with_retired(only(&project.id)))? > 0
            {
                projects.push(project);
            }
        }
        projects.sort_by(|a, b| a.name.cmp(&b.name));
        if self.json {
            return view::json(&projects);
        }
        let mut table = Table::new(vec![
            Style::new(),
            Style::new().cyan(),
            Style::new(),
            Style::new(),
            Style::new().dim(),
        ]);
        for project in &projects {
            let place = project
                .paths
                .iter()
                .find(|path| std::path::Path::new(path).exists())
                .or(project.remotes.first())
                .or(project.paths.first());
            let (mark, memories) =
                (if project.current { "*" } else { "" }, view::count(project.memories, "memory"));
            table.row([
                mark,
                project.id.as_str(),
                &project.name,
                &memories,
                place.map_or("", String::as_str),
            ]);
        }
        Ok(table.print()?)
    }
}

fn describe(app: &App, known: &KnownProject) -> Result<Described> {
    let mem_core::Project { id, name, .. } = known.project.clone();
    Ok(Described {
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

fn find(app: &mut App, name: &str) -> Result<mem_core::Project> {
    let folder = app.folder.join(name);
    match app.home.engine.find_project(name) {
        Err(mem_core::Error::UnknownProject { count: 0, .. }) if folder.is_dir() => {
            Ok(app.home.locate(&folder)?.project)
        }
        found => Ok(found?),
    }
}
