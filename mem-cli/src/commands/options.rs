//! The options that several commands share.

use std::error::Error;
use std::str::FromStr;

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use mem_core::store::Filter;
use mem_core::{Kind, Origin, Scopes};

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
    /// Only those said since then: 7d, 2w, 2026-03-01
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    /// Every project, not only this one and the global scope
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
    pub(super) fn to_filter(&self, app: &App, retired: bool) -> Result<Filter> {
        let mut filter = Filter::new(if self.all_projects { Scopes::All } else { app.cx.scopes() });
        filter.retired = retired;
        filter.kind = self.kind;
        filter.origin = self.origin;
        filter.topic.clone_from(&self.topic);
        filter.file = self.file.as_deref().map(|file| app.project_file(file)).transpose()?;
        filter.since = self.since.as_deref().map(|since| app.cx.parse_since(since)).transpose()?;
        Ok(filter)
    }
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
        () => "No memories yet. Save one with `mem add \"…\"`, or tell Claude Code to remember something.".to_owned(),
    });
    Ok(())
}
