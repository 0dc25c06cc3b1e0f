//! Session summaries: one for each session, kept in step with the memories that it quotes.

use jiff::SignedDuration;

use super::{Engine, WritePlan};
use crate::memory::id::digest;
use crate::store::{Filter, Key, Page, Put};
use crate::summary::{QuotedText, SessionSummary, resumes, roll_up, unquote};
use crate::{
    Context, Error, Kind, Memory, MemoryId, Origin, Recap, Scope, Scopes, Summary, Timestamp,
    Trust, printable,
};

/// How many recent summaries are searched for one from the current branch.
const RECENT_SESSIONS: usize = 16;
/// Work starts on these branches and ends on others, so their own last session is soon out of date.
const TRUNKS: [&str; 2] = ["main", "master"];
const TRUNK_LAG: SignedDuration = SignedDuration::from_hours(24);

impl Engine {
    /// The stored summary of a client session, of any status.
    pub fn summary_of(&self, session: &str) -> Result<Option<Memory>, Error> {
        Ok(self.store.get(&summary_id(session))?)
    }

    /// The built-in summary of `cx.session`: `recap` with what the person settled in the session.
    /// `None` if the session is trivial so far.
    pub fn recap(&self, cx: &Context, recap: &Recap) -> Result<Option<Summary>, Error> {
        Ok(self.built_in(cx, recap)?.map(Summary::from))
    }

    /// Saves the built-in summary with all its tasks, as [`Engine::summarize`] does. `None` if the
    /// session is trivial so far.
    #[doc(hidden)]
    pub fn summarize_recap(&mut self, cx: &Context, recap: &Recap) -> Result<Option<bool>, Error> {
        let summary = self.built_in(cx, recap)?;
        summary.map(|summary| self.save_summary(cx, |_| summary.clone())).transpose()
    }

    fn built_in(&self, cx: &Context, recap: &Recap) -> Result<Option<SessionSummary>, Error> {
        let scope = cx.project_scope()?;
        let mut settled = self.from_session(cx.session.as_deref().unwrap_or_default())?;
        settled.retain(|memory| {
            matches!(memory.kind, Kind::Decision | Kind::Preference)
                && memory.is_active()
                && memory.has_authority()
                && memory.scope.project_id() == scope.project_id()
        });
        settled.sort_by_key(|memory| (memory.kind != Kind::Decision, memory.created_at));
        Ok(recap.finish(settled.into_iter().map(|memory| memory.text).collect()))
    }

    /// Saves `summary` as that of `cx.session` up to `cx.now`, in place of the one before, and
    /// returns whether it did. One that was erased, archived or edited stays as it is.
    pub fn summarize(&mut self, cx: &Context, summary: &Summary) -> Result<bool, Error> {
        self.save_summary(cx, |_| summary.clone().into())
    }

    /// Saves a model's `review` of `cx.session` up to `cx.now` as [`Engine::summarize`] does. The
    /// stored decisions and files stay, and so do the stored tasks if the review has none.
    #[doc(hidden)]
    pub fn summarize_reviewed(
        &mut self,
        cx: &Context,
        review: &SessionSummary,
    ) -> Result<bool, Error> {
        if review.is_empty() {
            return Ok(false);
        }
        // A summary is cut to size before it meets the write gate, which would miss half a secret.
        let mut review = review.clone();
        let tasks = review.tasks.iter_mut().flat_map(|task| [&mut task.asked, &mut task.outcome]);
        for text in tasks.chain(&mut review.left) {
            *text = self.redactor.redact(&printable(text)).into_owned();
        }
        self.save_summary(cx, |stored| {
            let stored = SessionSummary::parse(stored).unwrap_or_default();
            let tasks = if review.tasks.is_empty() { &stored.tasks } else { &review.tasks };
            SessionSummary { tasks: tasks.clone(), left: review.left.clone(), ..stored }
        })
    }

    /// Saves what `rewrite` makes of the stored text, which is empty if there is none.
    fn save_summary(
        &mut self,
        cx: &Context,
        rewrite: impl Fn(&str) -> SessionSummary,
    ) -> Result<bool, Error> {
        let Some(session) = cx.session.as_deref() else { return Ok(false) };
        let (id, scope) = (summary_id(session), cx.project_scope()?);
        self.commit(cx.now, |engine, plan| {
            let stored = engine.store.get(&id)?;
            let mut memory = stored.clone().unwrap_or_else(|| Memory {
                session_id: cx.session.clone(),
                ..new_summary(id.clone(), &scope, String::new(), cx.now)
            });
            memory.text = engine.without_erased(cx, &memory, rewrite(&memory.text))?.to_string();
            memory.branch = cx.branch.clone().or(memory.branch);
            if memory.text.is_empty()
                || !is_ours(&memory)
                || engine.is_excluded(session)?
                || engine.is_erased_id(&id)?
            {
                return Ok(false);
            }
            let mut memory = engine.validate(memory)?;
            memory.touch(plan.now);
            if stored.as_ref() == Some(&*memory) {
                return Ok(false);
            }
            let is_reworded = stored.as_ref().is_none_or(|stored| stored.text != memory.text);
            let vectors = is_reworded.then(|| engine.vectorizer.vectors(&memory)).flatten();
            let put = match &stored {
                Some(stored) => Put::update(&stored.revision, memory, None),
                None => Put::create(memory),
            };
            plan.batch.puts.push(put.with_vectors(vectors));
            Ok(true)
        })
    }

    /// Rolls the project's oldest summaries up, `batch_size` into one, and archives them. The
    /// latest always stays. Returns how many were archived.
    pub fn roll_up(&mut self, cx: &Context, batch_size: usize) -> Result<usize, Error> {
        let scope = cx.project_scope()?;
        let filter = Filter { kind: Some(Kind::Summary), ..Filter::new(Scopes::of(&scope)) };
        self.commit(cx.now, |engine, plan| {
            let mut summaries = engine.store.list(&filter, Page::ALL)?;
            summaries.retain(|memory| is_ours(memory) && !is_roll_up(memory));
            summaries.sort_by_key(|memory| memory.updated_at);
            summaries.pop();
            let mut archived = 0;
            for batch in summaries.chunks_exact(batch_size.max(2)) {
                let (first, last) = (&batch[0], &batch[batch.len() - 1]);
                let text = roll_up(batch, cx.date(first.created_at), cx.date(last.updated_at));
                let mut whole = new_summary(MemoryId::default(), &scope, text, last.updated_at);
                // Two batches of one day can read the same.
                let twin = engine.twins(&whole, 1)?.pop();
                whole.id = match &twin {
                    Some(twin) => twin.id.clone(),
                    None => engine.unused_id(&whole)?,
                };
                let why = format!("rolled up into {}", whole.id);
                batch.iter().for_each(|summary| plan.archive(summary, Some(&why)));
                archived += batch.len();
                if twin.is_none() {
                    let vectors = engine.vectorizer.vectors(&whole);
                    plan.create(whole, vectors);
                }
            }
            Ok(archived)
        })
    }

    /// The summary of the session before this one, if `message` asks to go on from there.
    pub(super) fn resumed(&self, cx: &Context, message: &str) -> Result<Option<Memory>, Error> {
        if !resumes(message) {
            return Ok(None);
        }
        self.latest_summary(cx, |summary| !is_own_summary(cx, summary) && !summary.is_unbacked())
    }

    /// The latest summary of a session in this project, from the current branch if it has one.
    pub(super) fn latest_summary(
        &self,
        cx: &Context,
        counts: impl Fn(&Memory) -> bool,
    ) -> Result<Option<Memory>, Error> {
        let mut recent =
            self.store.lookup(&cx.scopes(), &[Key::briefed(Kind::Summary)], RECENT_SESSIONS)?;
        recent.retain(|summary| !is_roll_up(summary) && counts(summary));
        let is_trunk = cx.branch.as_deref().is_some_and(|branch| TRUNKS.contains(&branch));
        let same_branch = recent.iter().position(|summary| {
            let lag = recent[0].updated_at.duration_since(summary.updated_at);
            cx.branch.is_some() && summary.branch == cx.branch && !(is_trunk && lag > TRUNK_LAG)
        });
        Ok(recent.into_iter().nth(same_branch.unwrap_or(0)))
    }

    /// `summary` without the items that the person erased as memories.
    fn without_erased(
        &self,
        cx: &Context,
        like: &Memory,
        mut summary: SessionSummary,
    ) -> Result<SessionSummary, Error> {
        let mut erased = Vec::new();
        let tasks = summary.tasks.iter().flat_map(|task| [&task.asked, &task.outcome]);
        for item in tasks.chain(&summary.left).filter(|item| !item.is_empty()) {
            let statement = Memory { kind: Kind::Fact, text: item.clone(), ..like.clone() };
            if self.erased_at(&MemoryId::default(), &statement, cx.project.as_ref())?.is_some() {
                erased.push(statement.text);
            }
        }
        summary.retain_work(|item| !erased.iter().any(|text| text == item));
        Ok(summary)
    }

    /// Plans the rewriting of every summary that quotes any version of the `erased` memories.
    pub(super) fn unquote_erased(
        &self,
        plan: &mut WritePlan,
        erased: &[Memory],
    ) -> Result<(), Error> {
        let versions = self.versions_of(erased)?;
        // Another session may have had the same goal, so only a roll-up can be quoting a summary.
        let quotes: Vec<(&Memory, QuotedText)> = versions
            .iter()
            .flat_map(|memory| {
                let goal = Summary::parse(&memory.text).map(|summary| summary.goal);
                let texts =
                    [Some(goal.unwrap_or_else(|| memory.text.clone())), memory.reason.clone()];
                texts.into_iter().flatten().map(move |text| (memory, QuotedText::of(&text)))
            })
            .filter(|(memory, _)| !is_roll_up(memory) && !memory.is_blank())
            .collect();
        let filter = Filter { kind: Some(Kind::Summary), ..Filter::with_retired(Scopes::All) };
        for summary in self.store.list(&filter, Page::ALL)? {
            let reaches = |memory: &Memory| {
                (memory.scope.is_global()
                    || memory.scope.project_id() == summary.scope.project_id())
                    && (memory.kind != Kind::Summary || is_roll_up(&summary))
            };
            let reaching = quotes.iter().filter(|(memory, _)| reaches(memory));
            let quotes = Vec::from_iter(reaching.map(|(_, quote)| quote));
            if quotes.is_empty() || plan.batch.erase.contains(&summary.id) {
                continue;
            }
            let history = self.store.history(&summary.id)?;
            if history.iter().any(|past| unquote(&past.memory.text, &quotes).is_some()) {
                plan.batch.erase_history.push(summary.id.clone());
            }
            if let Some(text) = unquote(&summary.text, &quotes) {
                self.reword(plan, summary, text)?;
            }
        }
        Ok(())
    }

    /// Plans that the summaries of their sessions no longer give the `outdated` memories as decided.
    pub(super) fn unquote_outdated(
        &self,
        plan: &mut WritePlan,
        outdated: &[Memory],
    ) -> Result<(), Error> {
        let quotes: Vec<QuotedText> =
            outdated.iter().map(|memory| QuotedText::of(&memory.text)).collect();
        for session in outdated.iter().filter_map(|memory| memory.session_id.as_deref()) {
            let is_free = |stored: &Memory| {
                is_ours(stored) && !plan.batch.puts.iter().any(|put| put.memory().id == stored.id)
            };
            let Some(stored) = self.summary_of(session)?.filter(is_free) else { continue };
            let Some(mut summary) = SessionSummary::parse(&stored.text) else { continue };
            summary.decided.retain(|item| !quotes.iter().any(|quote| quote.is_in(item)));
            let text = summary.to_string();
            if text != stored.text {
                self.reword(plan, stored, text)?;
            }
        }
        Ok(())
    }

    /// The time of the summary stays, since it says which session was the last.
    fn reword(&self, plan: &mut WritePlan, stored: Memory, text: String) -> Result<(), Error> {
        if text.trim().is_empty() {
            return self.plan_erasure(plan, &stored.id, None);
        }
        let before = stored.revision.clone();
        let memory = self.validate(Memory { text, ..stored })?;
        let vectors = self.vectorizer.vectors(&memory);
        plan.batch.puts.push(Put::update(&before, memory, None).with_vectors(vectors));
        Ok(())
    }
}

/// Whether `memory` sums up the very session that is asking, which knows it all.
pub(super) fn is_own_summary(cx: &Context, memory: &Memory) -> bool {
    memory.kind == Kind::Summary && cx.session.is_some() && memory.session_id == cx.session
}

fn new_summary(id: MemoryId, scope: &Scope, text: String, at: Timestamp) -> Memory {
    Memory::new(id, scope.clone(), Kind::Summary, Origin::Auto, text, at)
}

fn summary_id(session: &str) -> MemoryId {
    MemoryId::new(digest(&["summary", session]))
}

/// Whether mem wrote this summary, and the person has not taken it in hand.
fn is_ours(summary: &Memory) -> bool {
    summary.origin == Origin::Auto && summary.is_active() && summary.trust != Trust::Confirmed
}

fn is_roll_up(memory: &Memory) -> bool {
    memory.kind == Kind::Summary && memory.origin == Origin::Auto && memory.session_id.is_none()
}
