//! The options that several commands share.

use std::error::Error;
use std::path::Path;
use std::str::FromStr;

use anyhow::Result;
use clap::Args;
use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser, TypedValueParser};
use mem_core::store::Filter;
use mem_core::{Kind, Origin, Scopes};

use super::project;
use crate::app::App;
use crate::view;

// Which memories a command covers.
#[derive(Debug, Args)]
pub(super) struct FilterArgs {
    /// Only this kind
    #[arg(long, value_parser = one_of(Kind::ALL))]
    kind: Option<Kind>,
    /// Only this topic
    #[arg(long)]
    topic: Option<String>,
    /// Only those bound to this file, or to something in this folder
    #[arg(long, value_name = "PATH")]
    file: Option<String>,
    /// Only this origin
    #[arg(long, value_parser = one_of(Origin::ALL))]
    origin: Option<Origin>,
    /// Only those said since then: 7d, 2w, 2026-03-01, yesterday, tuesday, "last week"
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    /// Only those said before then, which is written as for --since
    #[arg(long, value_name = "WHEN")]
    before: Option<String>,
    /// Only those imported from this file, or from one in this folder
    #[arg(long, value_name = "PATH", value_parser = NonEmptyStringValueParser::new())]
    source: Option<String>,
    /// Only one project's own: this one's, or that with this name, id or folder
    #[arg(
        long,
        value_name = "PROJECT",
        value_parser = NonEmptyStringValueParser::new(),
        conflicts_with_all = ["global", "all_projects"]
    )]
    project: Option<Option<String>>,
    /// Only the global scope
    #[arg(long, conflicts_with = "all_projects")]
    global: bool,
    /// Every project, and the global scope
    #[arg(long)]
    all_projects: bool,
}

/// Parses the name of one of `all`, and lists them in the help.
pub(super) fn one_of<T>(all: &[T]) -> impl TypedValueParser<Value = T> + use<T>
where
    T: ToString + FromStr<Err: Into<Box<dyn Error + Send + Sync>>> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(all.iter().map(T::to_string)).try_map(|name| name.parse::<T>())
}

impl FilterArgs {
    /// Over the active memories, or with `retired` over all.
    pub(super) fn to_filter(&self, app: &mut App, retired: bool) -> Result<Filter> {
        let mut filter = Filter::new(match &self.project {
            Some(Some(name)) => Scopes::Only(vec![Some(project::find(app, name)?.id)]),
            Some(None) => Scopes::Only(vec![Some(app.place.project.id.clone())]),
            None if self.global => Scopes::Only(vec![None]),
            None if self.all_projects => Scopes::All,
            None => app.cx.scopes(),
        });
        filter.retired = retired;
        filter.kind = self.kind;
        filter.origin = self.origin;
        filter.topic.clone_from(&self.topic);
        filter.file = self.file.as_deref().map(|file| app.project_file(file)).transpose()?;
        filter.since = self.since.as_deref().map(|since| app.cx.parse_since(since)).transpose()?;
        filter.before = self.before.as_deref().map(|end| app.cx.parse_since(end)).transpose()?;
        filter.source = self.source.as_deref().map(|path| source(app, path));
        Ok(filter)
    }

    /// Whether a flag says which projects are meant.
    pub(super) fn names_scope(&self) -> bool {
        self.project.is_some() || self.global || self.all_projects
    }
}

/// A path as a memory's `source` has it, which for one outside the project is its name.
fn source(app: &App, path: &str) -> String {
    let name = || Path::new(path).file_name().map(|name| name.to_string_lossy().into_owned());
    app.project_file(path).ok().or_else(name).unwrap_or_else(|| path.to_owned())
}

/// Says why nothing is shown although `filter` was searched, and where there is more.
pub(super) fn explain_nothing(app: &App, filter: &Filter) -> Result<()> {
    let count = |filter: &Filter| app.home.engine.count(filter);
    let in_sight = count(&Filter::new(filter.scopes.clone()))?;
    let retired = count(&Filter::with_retired(filter.scopes.clone()))? - in_sight;
    // On a large server this is the slow count.
    let elsewhere = if in_sight == 0 { count(&Filter::new(Scopes::All))? } else { 0 };
    let memories = |number| view::count(number, "memory");
    view::notice(match () {
        () if count(filter)? > 0 => format!("Nothing matches among {}.", memories(count(filter)?)),
        () if in_sight > 0 => format!("The filters hide all {}.", memories(in_sight)),
        () if retired > 0 && !filter.retired => format!("No active memories here; --all shows {retired} retired."),
        () if elsewhere > 0 => format!("No memories for {} yet; --all-projects covers {elsewhere} elsewhere.", app.place.project.name),
        () => "No memories yet. Save one with `mem add \"…\"`, or tell your agent to remember something.".to_owned(),
    });
    Ok(())
}
