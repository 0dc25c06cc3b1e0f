//! `mem delete`.

use anyhow::{Result, bail, ensure};
use clap::Args;
use mem_core::Status;
use mem_core::history::Erasures;

use super::matches::Treatment;
use super::options::FilterArgs;
use crate::app::{App, ids};
use crate::{erasure, view};

/// A shorter start of a session's id is more likely a slip.
const MIN_PREFIX: usize = 6;

const ERASING: Treatment = Treatment {
    erases: true,
    question: "Erase all that match for good? No import brings them back.",
    participle: "erased",
};

/// Erase memories for good; no scan, import or sync brings them back
#[derive(Debug, Args)]
pub(super) struct DeleteArgs {
    /// Their ids, or the starts of them
    #[arg(required_unless_present_any = ["session", "FilterArgs"], conflicts_with_all = ["session", "FilterArgs"], value_name = "ID")]
    ids: Vec<String>,
    /// All that came from this client session, with its history; it is never read again
    #[arg(long, value_name = "ID", conflicts_with = "FilterArgs")]
    session: Option<String>,
    /// Do not ask first; filters need it where there is no terminal
    #[arg(long, short)]
    yes: bool,
    #[command(
        flatten,
        next_help_heading = "Filters, which cover this project unless they name a scope"
    )]
    filters: FilterArgs,
}

impl DeleteArgs {
    pub(super) fn run(mut self, mut app: App) -> Result<()> {
        self.session = self.session.map(|given| known_session(&app, given)).transpose()?;
        let is_filtered = self.ids.is_empty() && self.session.is_none();
        let targets = match &self.session {
            Some(session) => app.home.engine.from_session(session)?,
            None if is_filtered => ERASING.agreed(&mut app, &self.filters, self.yes)?,
            None => app.find_all(&self.ids)?,
        };
        if is_filtered && targets.is_empty() {
            return view::line("Nothing was erased.");
        }
        let erasures = match &self.session {
            Some(session) => Erasures::of_session(session),
            None => app.home.engine.erasures_for(&targets)?,
        };
        let turns = erasure::name_turns(erasure::turns(&app.home, &erasures));
        let memories = (!targets.is_empty()).then(|| view::count(targets.len(), "memory"));
        let doomed = Vec::from_iter(memories.into_iter().chain(turns.clone())).join(" and ");
        if !self.yes && !is_filtered && !doomed.is_empty() && view::is_interactive() {
            view::memory::list(&app.cx, &targets)?;
            let question = format!("Erase {doomed} for good?");
            ensure!(
                view::confirm(&question)?,
                "nothing was erased; `mem archive` retires a memory and can be undone"
            );
        }
        let erased = match &self.session {
            Some(session) => app.home.engine.erase_session(&app.cx, session)?,
            None => app.home.engine.erase(&app.cx, &ids(&targets))?,
        };
        if is_filtered {
            view::line(format!("Erased {}.", view::count(erased.len(), "memory")))?;
        } else {
            erased.iter().try_for_each(|memory| view::line(format!("Erased {}.", memory.id)))?;
        }
        turns.iter().try_for_each(|turns| view::line(format!("Erased {turns}.")))?;
        let replaced =
            erased.iter().filter(|memory| memory.is_active()).flat_map(|it| &it.replaces);
        for old in replaced.filter_map(|id| app.home.engine.get(id).ok()) {
            if old.status == Status::Superseded {
                view::notice(format!(
                    "It had replaced {0}: {1}\n  To bring that back: mem restore {0}",
                    old.id, old.text
                ));
            }
        }
        if self.session.is_some() {
            view::line("Nothing more will be learned from that session.")?;
        }
        if !erased.is_empty() && app.home.server().is_some() {
            view::notice(
                "The server's backups, logs and free pages may still hold it; ask its administrator.",
            );
        }
        for backup in erasure::backups(&app.home, &erased, turns.is_some()) {
            view::notice(format!("This backup may still hold it: {}", backup.display()));
        }
        erasure::advice_on_history(&app.home, &erasures).iter().for_each(view::notice);
        erasure::advice_on_echoes(&app.home, &erased).iter().for_each(view::notice);
        erasure::advice_on_remotes(&app.home, &erased).iter().for_each(view::notice);
        Ok(())
    }
}

/// The session that has this id, or the only one in the history whose id starts so.
fn known_session(app: &App, given: String) -> Result<String> {
    let engine = &app.home.engine;
    if !engine.from_session(&given)?.is_empty()
        || app.host.transcripts().contains_key(&given)
        || engine.is_excluded(&given)?
    {
        return Ok(given);
    }
    let history = app.home.stored_history()?;
    let named = history.map(|history| history.sessions_named(&given, 2)).transpose()?;
    match &named.unwrap_or_default()[..] {
        [first, ..] if first.id == given => Ok(given),
        [only] if given.len() >= MIN_PREFIX => Ok(only.id.clone()),
        [] => bail!(
            "no memory or transcript is from the session {given:?}; `mem show ID` gives a memory's session"
        ),
        [first, ..] => {
            bail!("{given:?} is only the start of an id such as {:?}; give more of it", first.id)
        }
    }
}
