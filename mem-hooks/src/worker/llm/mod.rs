//! The opt-in model: it reviews each session, and gives memories their hints.
//!
//! It runs after the built-in reading, and moves past a turn only once its answer is saved. So a
//! failure costs nothing but a call.

mod chat;
mod claude;
mod corrections;
mod due;
mod endpoint;
mod excerpt;
mod findings;
mod fixes;
mod hints;
mod ledger;
mod past;
mod review;
mod session;

use std::path::Path;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use mem_core::{Context, Project};
use mem_store::config::{Provider, Summary as Settings};
use mem_store::{Home, Log};

use self::chat::Chat;
use self::claude::Claude;
use self::due::{Progress, Retry};
use self::endpoint::Endpoint;
use self::findings::Findings;
use self::hints::Batch;
pub use self::ledger::{Usage, usage};
pub use self::past::Past;
use self::session::Session;
use super::forks::Forks;
use super::pass::{Report, Thoroughness};
use super::{Clock, Error};
use crate::Host;

const TASK: &str = "llm";
const HINTS_NOTE: &str = "llm-hints";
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

/// How many sessions wait for their review.
pub fn waiting(home: &Home) -> Result<usize, Error> {
    Ok(due::behind(&home.state)?.len())
}

/// Notes that the built-in reading has found new turns in `transcript`.
pub(super) fn note_read(home: &Home, transcript: &Path, now: Timestamp) -> Result<(), Error> {
    if is_on(home) && due::modified(transcript).is_some_and(|at| now.duration_since(at) < RECENT) {
        let progress = Progress::load(&home.state, transcript)?;
        Progress { is_behind: true, ..progress }.save(&home.state, transcript)?;
    }
    Ok(())
}

/// Notes that the session of `transcript` has ended, or is about to be compacted.
pub(super) fn note_closing(home: &Home, transcript: &Path) -> Result<(), Error> {
    if is_on(home) {
        let progress = Progress::load(&home.state, transcript)?;
        Progress { is_behind: true, is_ready: true, ..progress }.save(&home.state, transcript)?;
    }
    Ok(())
}

/// Reviews the sessions that are due, and then hints the memories of `projects`. It stops at the
/// daily limit or at a failed call, and the rest waits.
pub(super) fn consult<'a>(
    home: &mut Home,
    host: &Host,
    projects: impl Iterator<Item = &'a Project>,
    thoroughness: Thoroughness,
    clock: Clock,
    report: &mut Report,
) -> Result<(), Error> {
    let settings = home.config.summary.clone();
    let Some(chat) = chat(&settings, host).filter(|_| is_on(home)) else { return Ok(()) };
    let is_asked = thoroughness == Thoroughness::Full;
    let mut consultant = Consultant { home, chat: &*chat, is_asked, clock, report, calls: 0 };
    let outcome = consultant
        .review_all()
        .and_then(|()| projects.into_iter().try_for_each(|project| consultant.hint(project)));
    let (calls, log) = (consultant.calls, Log::new(&home.environment));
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

struct Consultant<'a> {
    home: &'a mut Home,
    chat: &'a dyn Chat,
    /// Whether the person started the scan, so that nothing waits for its time.
    is_asked: bool,
    clock: Clock,
    report: &'a mut Report,
    calls: usize,
}

impl Consultant<'_> {
    fn review_all(&mut self) -> Result<(), Error> {
        let mut forks = Forks::default();
        for (path, modified, progress) in due::behind(&self.home.state)? {
            let now = (self.clock)();
            let is_over = progress.is_ready || now.duration_since(modified) > SILENCE;
            let is_due = self.is_asked || (is_over && progress.retry.has_waited(now));
            if is_due && !ledger::is_spent(self.home, now)? {
                self.review(&path, progress, &mut forks)?;
            }
        }
        Ok(())
    }

    fn review(
        &mut self,
        path: &Path,
        mut progress: Progress,
        forks: &mut Forks,
    ) -> Result<(), Error> {
        progress.retry.begin((self.clock)());
        progress.save(&self.home.state, path)?;
        if let Some(session) = Session::read(self.home, path, progress.through, forks)? {
            for part in review::parts(&session) {
                if ledger::is_spent(self.home, (self.clock)())? {
                    return Progress { retry: Retry::default(), ..progress }
                        .save(&self.home.state, path);
                }
                let question = review::question(self.home, &session, &part, progress.through)?;
                let findings: Findings =
                    ledger::ask(self.home, self.chat, &question, (self.clock)())?;
                let turns = &session.turns[part.turns];
                findings.keep(self.home, &session, turns, self.report)?;
                progress.through =
                    turns.iter().map(|turn| turn.ended).fold(progress.through, Ord::max);
                progress.save(&self.home.state, path)?;
                self.calls += 1;
            }
            self.report.reviewed += 1;
        }
        Progress { through: progress.through, ..Progress::default() }.save(&self.home.state, path)
    }

    /// In the background this only follows a review, so that it is not a call at every turn.
    fn hint(&mut self, project: &Project) -> Result<(), Error> {
        let cx = context(self.home, project, (self.clock)());
        let mut retry: Retry = self.home.state.note(HINTS_NOTE)?.unwrap_or_default();
        if !self.is_asked && (self.report.reviewed == 0 || !retry.has_waited(cx.now)) {
            return Ok(());
        }
        let most = if self.is_asked { usize::MAX } else { HINT_CALLS };
        for batch in Batch::all(self.home, &cx)?.into_iter().take(most) {
            if ledger::is_spent(self.home, cx.now)? {
                break;
            }
            retry.begin(cx.now);
            self.home.state.set_note(HINTS_NOTE, &std::mem::take(&mut retry))?;
            let hints = ledger::ask(self.home, self.chat, &batch.question(self.home), cx.now)?;
            batch.keep(self.home, &cx, hints)?;
            self.home.state.remove_note(HINTS_NOTE)?;
            self.calls += 1;
        }
        Ok(())
    }
}

fn context(home: &Home, project: &Project, now: Timestamp) -> Context {
    let mut cx = home.context(None, now);
    cx.project = Some(project.clone());
    cx
}

fn chat<'a>(settings: &'a Settings, host: &'a Host) -> Option<Box<dyn Chat + 'a>> {
    let (model, timeout) =
        (settings.model.as_deref(), Duration::from_secs(settings.timeout.into()));
    match settings.provider {
        Provider::Claude => {
            let (path, folder) = (&*host.search_path, &*host.environment.home);
            Some(Box::new(Claude { path, folder, model, timeout }))
        }
        Provider::Endpoint => {
            let key = host.summary_key.as_ref().map(|key| key.0.as_str());
            Some(Box::new(Endpoint { url: settings.endpoint.as_deref()?, key, model, timeout }))
        }
        _ => None,
    }
}
