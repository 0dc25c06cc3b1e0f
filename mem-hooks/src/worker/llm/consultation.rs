//! One call about one session: what may be sent, and what of the answer is kept.

use std::path::Path;

use mem_core::capture::{Statement, is_off_the_record, quoted, requested};
use mem_core::{Context, Draft, Origin, SummarizeError, Summarizer, Summary, Trust};
use mem_store::Home;

use super::excerpt::{Excerpt, Turn};
use crate::transcript::{Event, Position, Reader};
use crate::worker::forks::Forks;
use crate::worker::lesson::unless_refused;
use crate::worker::pass::Report;
use crate::worker::reading::first_entry;
use crate::worker::{Error, news};

pub(super) struct Consultation {
    /// The session and its project, at the time of its summary.
    cx: Context,
    built_in: Summary,
    excerpt: Excerpt,
    end: Position,
}

impl Consultation {
    /// `None` if the session has no summary of mem's to improve, or no new turn that may be sent.
    pub(super) fn prepare(
        home: &mut Home,
        transcript: &Path,
        from: &Position,
        forks: &mut Forks,
    ) -> Result<Option<Self>, Error> {
        let Some(first) = first_entry(transcript)? else { return Ok(None) };
        let place = home.locate(&first.cwd)?;
        let stored = home.engine.summary_of(&first.session_id)?;
        let stored = stored.filter(|stored| stored.is_active() && stored.trust != Trust::Confirmed);
        let Some((built_in, at)) =
            stored.and_then(|stored| Some((Summary::parse(&stored.text)?, stored.updated_at)))
        else {
            return Ok(None);
        };
        if place.ignored || home.engine.is_excluded(&first.session_id)? {
            return Ok(None);
        }

        let mut reader = Reader::open(transcript, from)?;
        let copied = if reader.offset() == 0 { forks.copied(transcript, &first)? } else { 0 };
        let (mut excerpt, mut folder, mut is_here) = (Excerpt::default(), first.cwd.clone(), true);
        while let Some(entry) = reader.next().transpose()? {
            if entry.cwd != folder {
                let there = home.locate_session(&entry.cwd, &first.cwd)?;
                (folder, is_here) = (entry.cwd, !there.ignored && there.project == place.project);
            }
            let is_scripted = entry.headless && !home.config.capture.headless;
            match entry.event {
                _ if !is_here || is_scripted || reader.offset() <= copied => {}
                Event::Typed(typed) => excerpt.typed(typed, entry.at, entry.branch),
                Event::Reply(reply) => excerpt.replied(reply),
                _ => {}
            }
        }
        let mut cx = home.context(Some(&place), at);
        (cx.session, cx.branch) = (Some(first.session_id), None);
        let consultation = Self { cx, built_in, excerpt, end: reader.position() };
        Ok((consultation.turns() > 0).then_some(consultation))
    }

    pub(super) fn turns(&self) -> usize {
        self.excerpt.turns.len()
    }

    /// Where the next one starts.
    pub(super) fn end(&self) -> Position {
        self.end.clone()
    }

    /// Asks, saves the answer, and returns how many new memories it gave. The inner error is the provider's.
    pub(super) fn hold(
        mut self,
        home: &mut Home,
        summarizer: &dyn Summarizer,
        report: &mut Report,
    ) -> Result<Result<usize, SummarizeError>, Error> {
        self.excerpt.redact(home.engine.redactor());
        self.withhold(home)?;
        // The person may have added a pattern since the summary was saved.
        let built_in = redacted(self.built_in.clone(), home);
        let answer = match summarizer.summarize(&self.excerpt.text(), &built_in) {
            Ok(answer) => answer,
            Err(cause) => return Ok(Err(cause)),
        };
        let known = report.learned.len();
        for turn in &self.excerpt.turns {
            for statement in answer.statements.iter().filter_map(|claim| quoted(&turn.typed, claim))
            {
                self.capture(home, turn, statement, report)?;
            }
        }
        let summary = redacted(answer.summary, home);
        unless_refused(home.engine.summarize(&self.cx, &summary))?;
        Ok(Ok(report.learned.len() - known))
    }

    /// Drops the turns that the person erased or put off the record, which a model would paraphrase.
    fn withhold(&mut self, home: &Home) -> Result<(), Error> {
        for turn in std::mem::take(&mut self.excerpt.turns) {
            let mut is_unwanted = is_off_the_record(&turn.typed);
            for said in [requested(&turn.typed), home.engine.lasting(&turn.typed, None)?].concat() {
                is_unwanted |= home.engine.is_erased(&self.cx, &said.text)?;
            }
            self.excerpt.turns.extend((!is_unwanted).then_some(turn));
        }
        Ok(())
    }

    fn capture(
        &self,
        home: &mut Home,
        turn: &Turn,
        statement: Statement,
        report: &mut Report,
    ) -> Result<(), Error> {
        let mut cx = self.cx.clone();
        (cx.now, cx.branch) = (turn.at, turn.branch.clone());
        let draft = Draft::from_statement(statement, Origin::Auto);
        let saved = unless_refused(home.engine.capture(&cx, &draft))?;
        if let (Some(saved), Some(project)) = (saved.filter(|saved| !saved.repeated), &cx.project) {
            news::note_learned(&home.state, &project.id, &saved.memory.id)?;
            report.learned.push(saved.memory);
        }
        Ok(())
    }
}

/// A summary is cut to size before it meets the write gate, which would miss half a secret.
fn redacted(mut summary: Summary, home: &Home) -> Summary {
    let Summary { goal, decided, changed, left } = &mut summary;
    for text in std::iter::once(goal).chain(decided).chain(changed).chain(left) {
        *text = home.engine.redactor().redact(&mem_core::printable(text)).into_owned();
    }
    summary
}
