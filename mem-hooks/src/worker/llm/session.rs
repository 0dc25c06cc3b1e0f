//! The turns of a session that a model may be shown, free of secrets.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use mem_core::capture::{is_off_the_record, requested};
use mem_core::{Context, printable};
use mem_store::Home;

use super::fixes::{Attempts, Fix};
use crate::transcript::{Answer, Event, Position, Reader};
use crate::worker::Error;
use crate::worker::forks::Forks;
use crate::worker::lesson::confides;
use crate::worker::reading::first_entry;

/// Shorter messages are greetings and heartbeats. A session of nothing else is worth no call.
const MIN_BYTES: usize = 12;
const MAX_FIXES: usize = 3;

pub(super) struct Session {
    pub(super) transcript: PathBuf,
    /// Its id and its project.
    pub(super) cx: Context,
    pub(super) turns: Vec<Turn>,
}

/// One message of the person's, and what followed it.
pub(super) struct Turn {
    /// 0 for work that came before any message, as from an approved plan.
    pub(super) number: u32,
    pub(super) began: Timestamp,
    pub(super) ended: Timestamp,
    pub(super) branch: Option<String>,
    pub(super) typed: String,
    pub(super) answers: Vec<Answer>,
    pub(super) fixes: Vec<Fix>,
    /// The closing reply.
    pub(super) reply: String,
}

impl Session {
    /// The turns that went on after `through`. `None` if none of them may be sent, or is worth it.
    pub(super) fn read(
        home: &mut Home,
        transcript: &Path,
        through: Timestamp,
        forks: &mut Forks,
    ) -> Result<Option<Self>, Error> {
        let Some(first) = first_entry(transcript)? else { return Ok(None) };
        let place = home.locate(&first.cwd)?;
        if place.ignored || home.engine.is_excluded(&first.session_id)? {
            return Ok(None);
        }
        let copied = forks.copied(transcript, &first)?;
        let mut reader = Reader::open(transcript, &Position::default())?;
        let (mut turns, mut attempts) = (Vec::<Turn>::new(), Attempts::default());
        let (mut folder, mut is_here, mut withheld) = (first.cwd.clone(), true, None);
        // From then on, the agent may repeat the private words in any reply or command.
        let mut has_confided = false;
        while let Some(entry) = reader.next().transpose()? {
            has_confided |= matches!(&entry.event, Event::Typed(typed) if confides(typed));
            if entry.cwd != folder {
                let there = home.locate_session(&entry.cwd, &first.cwd)?;
                (folder, is_here) = (entry.cwd, !there.ignored && there.project == place.project);
            }
            let is_scripted = entry.headless && !home.config.capture.headless;
            if !is_here || is_scripted || reader.offset() <= copied {
                // The reply to a message can give it away.
                withheld =
                    entry.turn.filter(|_| matches!(entry.event, Event::Typed(_))).or(withheld);
                continue;
            }
            let number = entry.turn.unwrap_or_default();
            if withheld == Some(number) {
                continue;
            }
            let mut turn = turns
                .pop_if(|turn| turn.number == number)
                .unwrap_or_else(|| Turn::new(number, entry.at, entry.branch));
            turn.ended = turn.ended.max(entry.at);
            match entry.event {
                Event::Typed(typed) => turn.typed = typed,
                Event::Reply(_) | Event::Ran { .. } if has_confided => {}
                Event::Reply(reply) => turn.reply = reply,
                Event::Answered(answers) => turn.answers.extend(answers),
                Event::Ran { command, failure }
                    if home.config.summary.tool_output == Some(true) =>
                {
                    let fix = attempts.ran(command, failure);
                    let may_be_sent = |fix: &Fix| !names_ignored_file(home, &folder, fix);
                    turn.fixes
                        .extend(fix.filter(may_be_sent).filter(|_| turn.fixes.len() < MAX_FIXES));
                }
                _ => {}
            }
            turns.push(turn);
        }
        let mut cx = home.context(Some(&place), first.at);
        (cx.session, cx.branch) = (Some(first.session_id), None);
        let mut session = Self { transcript: transcript.to_owned(), cx, turns: Vec::new() };
        for mut turn in turns.into_iter().filter(|turn| turn.ended > through) {
            turn.texts().for_each(|text| *text = redacted(home, text));
            if !is_withheld(home, &session.cx, turn.number, &turn.typed)? {
                session.turns.push(turn);
            }
        }
        Ok(session.turns.iter().any(Turn::has_substance).then_some(session))
    }
}

impl Turn {
    fn new(number: u32, at: Timestamp, branch: Option<String>) -> Self {
        let (typed, answers, fixes, reply) = Default::default();
        Self { number, began: at, ended: at, branch, typed, answers, fixes, reply }
    }

    /// The person's own words in it, each with its number.
    pub(super) fn said(&self) -> impl Iterator<Item = (u32, String)> {
        let answers = self.answers.iter().map(|answer| &answer.words);
        std::iter::once(&self.typed).chain(answers).map(|words| (self.number, words.clone()))
    }

    fn has_substance(&self) -> bool {
        self.said().any(|(_, words)| words.len() >= MIN_BYTES) || !self.fixes.is_empty()
    }

    fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        let answers = self
            .answers
            .iter_mut()
            .flat_map(|Answer { question, words }| question.iter_mut().chain([words]));
        let fixes = self
            .fixes
            .iter_mut()
            .flat_map(|Fix { failed, output, worked }| [failed, output, worked]);
        [&mut self.typed, &mut self.reply].into_iter().chain(answers).chain(fixes)
    }
}

pub(super) fn redacted(home: &Home, text: &str) -> String {
    home.engine.redactor().redact(&printable(text)).into_owned()
}

/// Whether the person put this turn off the record, or erased a memory of it, which a model would paraphrase.
pub(super) fn is_withheld(
    home: &Home,
    cx: &Context,
    turn: u32,
    typed: &str,
) -> Result<bool, Error> {
    let session = cx.session.as_deref().unwrap_or_default();
    let mut is_withheld = is_off_the_record(typed) || home.engine.is_erased_turn(session, turn)?;
    for said in [requested(typed), home.engine.lasting(typed, None)?].concat() {
        is_withheld |= home.engine.is_erased(cx, &said.text)?;
    }
    Ok(is_withheld)
}

fn names_ignored_file(home: &Home, folder: &Path, fix: &Fix) -> bool {
    let is_separator = |c: char| c.is_whitespace() || "\"'<>=;|&()".contains(c);
    let mut words =
        [&fix.failed, &fix.worked].into_iter().flat_map(|command| command.split(is_separator));
    words.any(|word| home.ignores(&folder.join(word)))
}
