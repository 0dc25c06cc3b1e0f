//! The opt-in model: it reviews each session, and gives memories their hints.
//!
//! It runs after the built-in extraction, and moves past a turn only once its answer is saved. So a
//! failure costs nothing but a call.

mod consent;
mod conversation;
mod corrections;
mod excerpt;
mod fixes;
mod hints;
mod review_output;
mod review_request;
mod schedule;
mod unreviewed;
mod usage;

use std::path::Path;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use mem_core::{Context, Project};
use mem_store::config::{Provider, Summary as Settings};
use mem_store::{Home, Log, Place};

pub use self::consent::{provider_of, withheld_clients};
use self::conversation::Conversation;
use self::hints::HintBatch;
use self::review_output::ReviewOutput;
use self::schedule::{Retry, ReviewState};
pub use self::unreviewed::UnreviewedSessions;
pub use self::usage::{Usage, usage};
use super::forks::Forks;
use super::{Clock, Error, QueuedSession, Report, ScanMode};
use crate::chat::{Chat, ChatBackend, endpoint};
use crate::clients::written_at;
use crate::host::Host;

const TASK: &str = "llm";
const HINTS_NOTE: &str = "llm-hints";
/// Marks a project whose imported memories wait for their hints.
const IMPORTED_NOTE: &str = "llm-imported:";
/// A session that has been silent for this long counts as over, as a killed one never says so.
const SILENCE: SignedDuration = SignedDuration::from_mins(30);
/// An older session is reviewed only if the person asks, having seen the cost.
const RECENT: SignedDuration = SignedDuration::from_hours(7 * 24);
/// In the background, hints take at most this many calls at a time, so that reviews have the rest.
const HINT_CALLS: usize = 2;

/// Whether a model reviews sessions in this home.
pub fn is_on(home: &Home) -> bool {
    // The provider's own session has `MEM_OFF` set, so it can never ask the provider in turn.
    home.config.summary.provider != Provider::Builtin
        && home.config.capture.auto
        && !home.environment.off
}

fn is_reviewed(home: &Home, transcript: &Path) -> bool {
    is_on(home) && consent::may_send(&home.config.summary, transcript)
}

/// How many sessions wait for their review.
pub fn waiting(home: &Home) -> Result<usize, Error> {
    Ok(schedule::behind(home)?.len())
}

/// Has the worker ask the model for the hints of what was just imported at `place`.
pub fn hint_imported(home: &Home, host: &Host, place: &Place) -> Result<(), Error> {
    home.state.set_note(&format!("{IMPORTED_NOTE}{}", place.project.id), &true)?;
    QueuedSession::errand(place.root.clone()).wake_worker(host)
}

/// Notes that a scan has found new turns in `transcript`.
pub(super) fn note_read(home: &Home, transcript: &Path, now: Timestamp) -> Result<(), Error> {
    let is_recent = |at| now.duration_since(at) < RECENT;
    if is_reviewed(home, transcript) && written_at(transcript).is_some_and(is_recent) {
        let state = ReviewState::load(&home.state, transcript)?;
        ReviewState { is_behind: true, ..state }.save(&home.state, transcript)?;
    }
    Ok(())
}

/// Notes that the session of `transcript` has ended, or is about to be compacted.
pub(super) fn note_closing(home: &Home, transcript: &Path) -> Result<(), Error> {
    if is_reviewed(home, transcript) {
        let state = ReviewState::load(&home.state, transcript)?;
        ReviewState { is_behind: true, is_ready: true, ..state }.save(&home.state, transcript)?;
    }
    Ok(())
}

/// Reviews the sessions that are due, and then hints the memories of `projects`. It stops at the
/// daily limit or at a failed call, and the rest waits.
pub(super) fn run<'a>(
    home: &mut Home,
    host: &Host,
    projects: impl Iterator<Item = &'a Project>,
    mode: ScanMode,
    clock: Clock,
    report: &mut Report,
) -> Result<(), Error> {
    let settings = home.config.summary.clone();
    let Some(chat) = chat(&settings, host).filter(|_| is_on(home)) else { return Ok(()) };
    let is_asked = mode == ScanMode::Requested;
    let mut reviewer = Reviewer { home, chat: &chat, is_asked, clock, report, calls: 0 };
    let outcome = reviewer
        .review_all()
        .and_then(|()| projects.into_iter().try_for_each(|project| reviewer.hint(project)));
    let (calls, log) = (reviewer.calls, Log::new(&home.environment));
    match outcome {
        Ok(()) if calls > 0 => log.record(clock(), TASK, Ok(&format!("answered {calls}"))),
        Err(Error::Model(cause)) => {
            log.record(clock(), TASK, Err(&format!("the review is tried again later: {cause}")));
            report.unreviewed = Some(cause.to_string());
        }
        outcome => outcome?,
    }
    Ok(())
}

/// The calls of one scan.
struct Reviewer<'a> {
    home: &'a mut Home,
    chat: &'a Chat<'a>,
    /// Whether the person started the scan, so that nothing waits for its time.
    is_asked: bool,
    clock: Clock,
    report: &'a mut Report,
    calls: usize,
}

impl Reviewer<'_> {
    fn review_all(&mut self) -> Result<(), Error> {
        let mut forks = Forks::default();
        for (path, written, state) in schedule::behind(self.home)? {
            let now = (self.clock)();
            let is_over = state.is_ready || now.duration_since(written) > SILENCE;
            let is_due = self.is_asked || (is_over && state.retry.has_waited(now));
            if is_due && !usage::is_spent(self.home, now)? {
                self.review(&path, state, &mut forks)?;
            }
        }
        Ok(())
    }

    fn review(
        &mut self,
        path: &Path,
        mut state: ReviewState,
        forks: &mut Forks,
    ) -> Result<(), Error> {
        state.retry.begin((self.clock)());
        state.save(&self.home.state, path)?;
        if let Some(session) = Conversation::read(self.home, path, state.through, forks)? {
            for part in review_request::parts(&session) {
                if usage::is_spent(self.home, (self.clock)())? {
                    state.retry = Retry::default();
                    return state.save(&self.home.state, path);
                }
                let request = review_request::request(self.home, &session, &part, state.through)?;
                let output: ReviewOutput =
                    usage::ask(self.home, self.chat, &request, (self.clock)())?;
                let turns = &session.turns[part.turns];
                output.keep(self.home, &session, turns, self.report)?;
                state.through = turns.iter().map(|turn| turn.ended).fold(state.through, Ord::max);
                state.save(&self.home.state, path)?;
                self.calls += 1;
            }
            self.report.reviewed += 1;
        }
        ReviewState { through: state.through, ..ReviewState::default() }
            .save(&self.home.state, path)
    }

    /// In the background this only follows a review or an import, so that it is not a call at every turn.
    fn hint(&mut self, project: &Project) -> Result<(), Error> {
        let cx = context(self.home, project, (self.clock)());
        let mut retry: Retry = self.home.state.note(HINTS_NOTE)?.unwrap_or_default();
        let imported = format!("{IMPORTED_NOTE}{}", project.id);
        let has_news = self.report.reviewed > 0 || self.home.state.note(&imported)? == Some(true);
        if !(self.is_asked || (has_news && retry.has_waited(cx.now))) {
            return Ok(());
        }
        let most = if self.is_asked { usize::MAX } else { HINT_CALLS };
        for (done, batch) in HintBatch::all(self.home, &cx)?.into_iter().enumerate() {
            if done == most || usage::is_spent(self.home, cx.now)? {
                return Ok(());
            }
            retry.begin(cx.now);
            self.home.state.set_note(HINTS_NOTE, &std::mem::take(&mut retry))?;
            let hints = usage::ask(self.home, self.chat, &batch.request(self.home), cx.now)?;
            batch.keep(self.home, &cx, hints)?;
            self.home.state.remove_note(HINTS_NOTE)?;
            self.calls += 1;
        }
        Ok(self.home.state.remove_note(&imported)?)
    }
}

fn context(home: &Home, project: &Project, now: Timestamp) -> Context {
    let mut cx = home.context(None, now);
    cx.project = Some(project.clone());
    cx
}

fn chat<'a>(settings: &'a Settings, host: &'a Host) -> Option<Chat<'a>> {
    let client = consent::own_client(settings.provider).descriptor();
    let (backend, url): (ChatBackend, _) = match settings.provider {
        Provider::Endpoint => (endpoint::complete, settings.endpoint.as_deref()?),
        provider => (client.reviewer.filter(|&(name, _)| name == provider)?.1, ""),
    };
    Some(Chat {
        backend,
        model: settings.model.as_deref(),
        timeout: Duration::from_secs(settings.timeout.into()),
        url,
        key: host.summary_key.as_ref().map(|key| key.0.as_str()),
        search_path: &host.search_path,
        folder: &host.environment.home,
        client_settings: (client.user_file)(&host.places),
    })
}
