//! The memories on which `delete` and `archive` act when they are given filters.

use anyhow::{Result, ensure};
use mem_core::store::{Filter, Page};
use mem_core::{Memory, Scopes};

use super::options::FilterArgs;
use crate::app::App;
use crate::{erasure, view};

/// The most matches that are shown before the question.
const SHOWN: usize = 10;

/// What a command does to its matches.
pub(super) struct Treatment {
    /// Whether it erases, and so reaches retired memories and the history too.
    pub(super) erases: bool,
    pub(super) question: &'static str,
    pub(super) participle: &'static str,
}

impl Treatment {
    /// The memories that match, once the person has seen how many they are and agreed. Global ones
    /// and other projects' are among them only if a flag names their scope.
    pub(super) fn agreed(
        &self,
        app: &mut App,
        args: &FilterArgs,
        yes: bool,
    ) -> Result<Vec<Memory>> {
        let mut filter = args.to_filter(app, self.erases)?;
        ensure!(
            filter.is_narrow() || filter.scopes != Scopes::All,
            "--all-projects alone would cover every memory; add a filter such as --origin or --before"
        );
        let mut global = 0;
        if !args.names_scope() {
            let mut globally = filter.clone();
            globally.scopes = Scopes::Only(vec![None]);
            global = app.home.engine.count(&globally)?;
            filter.scopes = Scopes::Only(vec![Some(app.place.project.id.clone())]);
        }
        let matches = app.home.engine.list(&filter, Page::ALL)?;
        view::memory::list(&app.cx, &matches[..matches.len().min(SHOWN)])?;
        view::line(tally(app, &filter, &matches)?)?;
        if self.erases {
            let turns = erasure::turns(&app.home, &app.home.engine.erasures_for(&matches)?);
            if let Some(turns) = erasure::name_turns(turns) {
                view::line(format!("They came from {turns}, which would go with them."))?;
            }
        }
        if global > 0 {
            let global = view::count(global, "global memory");
            view::notice(format!("Left out: {global}. --global covers those."));
        }
        if !yes && !matches.is_empty() {
            let Self { question, participle, .. } = self;
            ensure!(
                view::is_interactive(),
                "nothing was {participle}, as there is no terminal to ask on; add --yes"
            );
            ensure!(view::confirm(question)?, "nothing was {participle}");
        }
        Ok(matches)
    }
}

/// `Matching in shop: 12 memories, of which 2 retired.`
fn tally(app: &App, filter: &Filter, matches: &[Memory]) -> Result<String> {
    let place = match &filter.scopes {
        Scopes::Only(only) => match only.first().and_then(Option::as_ref) {
            Some(id) => {
                let project = app.home.engine.project_by_id(id)?;
                project.map_or_else(|| app.place.project.name.clone(), |project| project.name)
            }
            None => "the global scope".to_owned(),
        },
        _ => "all projects".to_owned(),
    };
    let is_mixed = filter.scopes == Scopes::All;
    let count = |is_one: &dyn Fn(&Memory) -> bool| matches.iter().filter(|one| is_one(one)).count();
    let notable = [
        (count(&|one| is_mixed && one.scope.is_global()), "global"),
        (count(&|one| one.pinned), "pinned"),
        (count(&|one| one.author.is_some()), "by teammates"),
        (count(&|one| !one.is_active()), "retired"),
    ];
    let notable = notable.iter().filter(|(number, _)| *number > 0);
    let notable = Vec::from_iter(notable.map(|(number, what)| format!("{number} {what}")));
    let among =
        if notable.is_empty() { String::new() } else { format!(" ({})", notable.join(", ")) };
    let place = mem_core::printable(&place);
    Ok(format!("Matching in {place}: {}{among}.", view::count(matches.len(), "memory")))
}
