//! Extracting from one session's new entries: statements, the files behind decisions, and its summary.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::civil::Date;
use mem_core::capture::{Statement, pointing};
use mem_core::{Context, Draft, Kind, Memory, MemoryId, Origin, Recap, SessionSummary, Trust};
use mem_store::{Home, Place};

use super::checkpoint::Checkpoint;
use super::outbox::Unannounced;
use super::redaction::redacted;
use super::requests::{OpenRequest, Wish};
use super::{Error, Report, unless_refused};
use crate::request::{not_saved_together, requests};
use crate::transcript::{Activity, Privacy, TurnEntry};

/// More files than a decision is bound to.
const MAX_TURN_FILES: usize = 16;

pub(super) struct Extractor<'a> {
    home: &'a mut Home,
    /// Where the session started, which is the project of its summary.
    place: &'a Place,
    start: &'a Path,
    checkpoint: &'a Checkpoint,
    report: &'a mut Report,
    /// The project of each folder that the session moved to.
    places: HashMap<PathBuf, Place>,
    session: Option<SessionState>,
    turn: OpenTurn,
    workday: Option<Date>,
    privacy: Privacy,
}

/// What is known once the first new entry has named the session.
struct SessionState {
    /// The session's project, at the time and on the branch of the last entry in `recap`.
    cx: Context,
    is_excluded: bool,
    /// `None` until an entry counts for the summary.
    recap: Option<Recap>,
    stored: Option<SessionSummary>,
    /// When the checkpoint was lost: the time up to which the stored summary covers the session.
    /// Going over that part again could bring back words that were erased from it.
    covered: Option<Timestamp>,
}

/// What is kept of the turn under way, until the next one begins.
#[derive(Default)]
struct OpenTurn {
    decisions: Vec<MemoryId>,
    files: Vec<String>,
    /// The last reply, as it was written.
    reply: Option<String>,
    /// Whether the summary has yet to hear of that reply.
    is_reply_new: bool,
}

impl<'a> Extractor<'a> {
    pub(super) fn new(
        home: &'a mut Home,
        place: &'a Place,
        start: &'a Path,
        checkpoint: &'a Checkpoint,
        report: &'a mut Report,
        privacy: Privacy,
    ) -> Self {
        let turn = OpenTurn { decisions: checkpoint.decisions.clone(), ..OpenTurn::default() };
        let places = HashMap::from([(start.to_owned(), place.clone())]);
        Self {
            home,
            place,
            start,
            checkpoint,
            report,
            places,
            session: None,
            turn,
            workday: None,
            privacy,
        }
    }

    /// Takes in an entry that was dealt with before, for what the next message may refer to.
    pub(super) fn replay(&mut self, entry: TurnEntry) {
        let Some(entry) = self.privacy.screen(entry) else { return };
        match entry.activity {
            Activity::Reply(reply) => self.turn.reply = Some(reply),
            Activity::Typed(_) => self.turn.reply = None,
            _ => {}
        }
    }

    pub(super) fn learn(&mut self, entry: TurnEntry) -> Result<(), Error> {
        let Some(entry) = self.privacy.screen(entry) else { return Ok(()) };
        let mut session = self.session.take().map_or_else(|| self.load_session(&entry), Ok)?;
        if !session.is_excluded {
            self.learn_in(&mut session, entry)?;
        }
        self.session = Some(session);
        Ok(())
    }

    /// Saves the summary, and notes in `next` what the next scan needs. Returns whether the
    /// session is too trivial for a summary so far.
    pub(super) fn finish(mut self, next: &mut Checkpoint) -> Result<bool, Error> {
        next.hides_words = self.privacy.hides_words();
        let Some(mut session) = self.session.take() else { return Ok(false) };
        next.decisions.clone_from(&self.turn.decisions);
        self.end_turn(&mut session)?;
        let Some(recap) = &session.recap else { return Ok(false) };
        next.recap = recap.state();
        let saved = self.home.engine.summarize_recap(&session.cx, recap)?;
        self.report.summaries += usize::from(saved == Some(true));
        Ok(saved.is_none())
    }

    fn load_session(&self, entry: &TurnEntry) -> Result<SessionState, Error> {
        let stored = self.home.engine.summary_of(&entry.session_id)?;
        let is_from_start = self.checkpoint.position.end.offset == 0;
        Ok(SessionState {
            cx: self.context(self.place, entry),
            is_excluded: self.home.engine.is_excluded(&entry.session_id)?,
            recap: None,
            covered: stored.as_ref().filter(|_| is_from_start).map(|stored| stored.updated_at),
            stored: stored.and_then(|stored| SessionSummary::parse(&stored.text)),
        })
    }

    fn learn_in(&mut self, session: &mut SessionState, entry: TurnEntry) -> Result<(), Error> {
        let place = self.locate(&entry.cwd)?;
        if place.ignored {
            return self.end_turn(session).map(drop);
        }
        let settings = &self.home.config.capture;
        let is_scripted = entry.headless && !settings.headless;
        let is_auto = settings.auto && !is_scripted;
        let counts = is_auto && session.covered.is_none_or(|covered| entry.at > covered);
        let cx = self.context(&place, &entry);
        let previous_reply = match entry.activity {
            Activity::Typed(_) => self.end_turn(session)?,
            _ => None,
        };
        let mut recap = counts.then(|| session.recap_at(&entry, self.checkpoint));
        if let Some(recap) = recap.as_mut().filter(|_| self.privacy.has_confided()) {
            recap.confided();
        }
        match entry.activity {
            Activity::Typed(typed) => {
                self.mark_workday(&place, cx.date(cx.now))?;
                let asked = requests(&typed, self.home.engine.redactor(), is_scripted);
                let new = not_saved_together(&self.home.engine, &cx, &typed, &asked)?;
                self.serve(&cx, &typed, new)?;
                if is_auto {
                    self.learn_unasked(&cx, &typed, previous_reply.as_deref(), asked, recap)?;
                }
            }
            Activity::Reply(reply) => {
                (self.turn.reply, self.turn.is_reply_new) = (Some(reply), counts)
            }
            Activity::FileChanged(path) => {
                // The work went on after the last reply, so that one did not close the turn.
                self.turn.is_reply_new = false;
                let path = entry.cwd.join(path);
                // A worktree of the project has a root of its own.
                let checkout =
                    if place.project == self.place.project { &place } else { self.place };
                let file = checkout.relative(&path).filter(|_| !self.home.ignores(&path));
                if let (Some(recap), Some(file)) = (recap, file) {
                    let file = redacted(self.home, &file);
                    recap.changed(&file);
                    if self.turn.files.len() < MAX_TURN_FILES && !self.turn.files.contains(&file) {
                        self.turn.files.push(file);
                    }
                }
            }
            Activity::Todos(open) => {
                if let Some(recap) = recap {
                    recap.listed(open.iter().map(|item| redacted(self.home, item)).collect());
                }
            }
            Activity::Planned(_)
            | Activity::Reported(_)
            | Activity::Responded(_)
            | Activity::Ran(_)
            | Activity::Scheduled(_) => {}
        }
        Ok(())
    }

    /// Saves what lasts in a message, beside the requests that were `kept` of it, and tells the summary.
    fn learn_unasked(
        &mut self,
        cx: &Context,
        typed: &str,
        previous_reply: Option<&str>,
        mut kept: Vec<Statement>,
        recap: Option<&mut Recap>,
    ) -> Result<(), Error> {
        let message = redacted(self.home, typed);
        let mut lasting = self.home.engine.lasting(&message, previous_reply)?;
        lasting.extend(self.home.engine.changes_of_mind(cx, &message)?);
        // What is kept of the reply before "remember that" is the outcome of that request.
        let request =
            pointing(typed).map(|_| OpenRequest::unserved(&self.home.state, cx, Wish::Save));
        self.capture(cx, &lasting, request.transpose()?.flatten())?;
        kept.extend(lasting);
        let mut saved = self.memories_of(cx.session.as_deref().unwrap_or_default(), &kept)?;
        // A doubtful capture is often the complaint that the session is about.
        for doubtful in saved.iter().filter(|memory| memory.trust == Trust::Doubtful) {
            kept.retain(|statement| statement.text != doubtful.text);
        }
        if let Some(recap) = recap {
            recap.typed(&message, &kept);
        }
        saved.retain(|memory| memory.scope.project_id() == Some(&self.place.project.id));
        let decisions = saved.into_iter().filter(|memory| memory.kind == Kind::Decision);
        self.turn.decisions = decisions.map(|memory| memory.id).collect();
        Ok(())
    }

    /// Closes the turn, and returns its last reply, redacted.
    fn end_turn(&mut self, session: &mut SessionState) -> Result<Option<String>, Error> {
        let turn = std::mem::take(&mut self.turn);
        if !turn.decisions.is_empty() && !turn.files.is_empty() {
            unless_refused(self.home.engine.bind(&session.cx, &turn.decisions, &turn.files))?;
        }
        let reply = turn.reply.map(|reply| redacted(self.home, &reply));
        if let (Some(recap), Some(reply), true) = (&mut session.recap, &reply, turn.is_reply_new) {
            recap.replied(reply);
        }
        Ok(reply)
    }

    /// Saves the `statements` that `typed` asks for, where the prompt hook has not.
    fn serve(
        &mut self,
        cx: &Context,
        typed: &str,
        statements: Vec<Statement>,
    ) -> Result<(), Error> {
        for statement in statements {
            let draft = Draft::from_statement(statement, Origin::Direct);
            let (captured, state) = (self.home.engine.capture(cx, &draft), &self.home.state);
            let request = || OpenRequest::of(state, cx, Wish::Stated, typed);
            match captured {
                Ok(None) => {}
                Ok(Some(saved)) => {
                    request()?.add_late(state, &saved)?;
                    self.report.learned.extend((!saved.repeated).then_some(saved.memory));
                }
                Err(mem_core::Error::Invalid(_)) => request()?.refuse(state)?,
                Err(cause) => return Err(cause.into()),
            }
        }
        Ok(())
    }

    fn capture(
        &mut self,
        cx: &Context,
        statements: &[Statement],
        mut request: Option<OpenRequest>,
    ) -> Result<(), Error> {
        for statement in statements {
            let draft = Draft::from_statement(statement.clone(), Origin::Auto);
            let saved = unless_refused(self.home.engine.capture(cx, &draft))?;
            if let Some(saved) = saved.filter(|saved| !saved.repeated) {
                let (home, id) = (&*self.home, &saved.memory.id);
                match &mut request {
                    Some(request) => request.add(&home.state, id)?,
                    None => Unannounced::Learned.add(home, &self.place.project.id, id)?,
                }
                self.report.learned.push(saved.memory);
            }
        }
        Ok(())
    }

    /// The session's memories of `statements`. The prompt hook may have saved some of them.
    fn memories_of(&self, session: &str, statements: &[Statement]) -> Result<Vec<Memory>, Error> {
        if statements.is_empty() {
            return Ok(Vec::new());
        }
        let mut saved = self.home.engine.from_session(session)?;
        saved.retain(|memory| statements.iter().any(|statement| statement.text == memory.text));
        Ok(saved)
    }

    fn locate(&mut self, folder: &Path) -> Result<Place, Error> {
        if let Some(place) = self.places.get(folder) {
            return Ok(place.clone());
        }
        let place = self.home.locate_session(folder, self.start)?;
        self.places.insert(folder.to_owned(), place.clone());
        Ok(place)
    }

    fn context(&self, place: &Place, entry: &TurnEntry) -> Context {
        let mut cx = self.home.context(Some(place), entry.at);
        cx.session = Some(entry.session_id.clone());
        cx.turn = entry.turn;
        cx.branch.clone_from(&entry.branch);
        cx
    }

    fn mark_workday(&mut self, place: &Place, day: Date) -> Result<(), Error> {
        if self.workday.replace(day) != Some(day) {
            self.home.state.mark_workday(&place.project.id, day)?;
        }
        Ok(())
    }
}

impl SessionState {
    /// The recap, which from now on reaches as far as `entry`.
    fn recap_at(&mut self, entry: &TurnEntry, checkpoint: &Checkpoint) -> &mut Recap {
        self.cx.now = self.cx.now.max(entry.at);
        self.cx.branch = entry.branch.clone().or(self.cx.branch.take());
        self.recap.get_or_insert_with(|| Recap::resuming(self.stored.take(), checkpoint.recap))
    }
}
