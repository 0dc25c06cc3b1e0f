//! A model's answer about a session, and what of it is kept.

use mem_core::{Draft, Memory, Origin, SessionSummary, check_forbids};
use mem_store::Home;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::conversation::Conversation;
use super::corrections;
use crate::transcript::Turn;
use crate::worker::outbox::Unannounced;
use crate::worker::{Error, Report, unless_refused};

/// More than this from one call is a model that keeps everything.
const MAX_MEMORIES: usize = 12;
const MAX_HINTS: usize = 6;
const MAX_HINT_CHARS: usize = 120;

#[derive(Deserialize)]
pub(super) struct ReviewOutput {
    /// The one field that must be there, so that any other object counts as a failure.
    memories: Vec<ProposedMemory>,
    #[serde(default)]
    corrected: Vec<u32>,
    #[serde(flatten)]
    account: SessionSummary,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ProposedMemory {
    text: String,
    kind: String,
    quote: String,
    until: String,
    #[serde(deserialize_with = "list")]
    replaces: Vec<String>,
    #[serde(flatten)]
    labels: Labels,
}

/// When a memory applies, and what it forbids.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Labels {
    #[serde(deserialize_with = "list")]
    when: Vec<String>,
    #[serde(deserialize_with = "list")]
    forbids: Vec<String>,
}

/// Models give a list of one as a plain string.
fn list<'de, D: Deserializer<'de>>(field: D) -> Result<Vec<String>, D::Error> {
    match Value::deserialize(field)? {
        Value::String(one) => Ok(vec![one]),
        many => serde_json::from_value(many).map_err(D::Error::custom),
    }
}

impl ReviewOutput {
    /// Saves the memories and the summary of these `turns` of `session`.
    pub(super) fn keep(
        self,
        home: &mut Home,
        session: &Conversation,
        turns: &[Turn],
        report: &mut Report,
    ) -> Result<(), Error> {
        for proposed in self.memories.into_iter().take(MAX_MEMORIES) {
            if let Some(memory) = proposed.keep(home, session, turns)? {
                if let Some(project) = &session.cx.project {
                    Unannounced::Learned.add(home, &project.id, &memory.id)?;
                }
                report.learned.push(memory);
            }
        }
        let shown = turns.iter().map(|turn| turn.number);
        corrections::note(home, session, shown.filter(|turn| self.corrected.contains(turn)))?;
        let mut cx = session.cx.clone();
        cx.now = turns.last().map_or(cx.now, |turn| turn.ended);
        unless_refused(home.engine.summarize_reviewed(&cx, &self.account))?;
        Ok(())
    }
}

impl ProposedMemory {
    /// Returns the memory, if it is a new one.
    fn keep(
        self,
        home: &mut Home,
        session: &Conversation,
        turns: &[Turn],
    ) -> Result<Option<Memory>, Error> {
        let said: Vec<_> = turns.iter().flat_map(Turn::said).collect();
        let has_end = session.cx.parse_until(&self.until).is_ok();
        let grounds = home.engine.grounds(&self.text, has_end, &self.quote, &said).ok();
        let quoted = grounds.as_ref().map(|grounds| grounds.turn);
        let turn = turns.iter().find(|turn| Some(turn.number) == quoted);
        let Some(latest) = turn.or(turns.last()) else { return Ok(None) };
        let mut cx = session.cx.clone();
        (cx.now, cx.branch, cx.turn) =
            (latest.ended, latest.branch.clone(), turn.map(|turn| turn.number));

        let mut draft = Draft::new(self.text, Origin::Agent);
        draft.kind = self.kind.parse().ok().filter(|kind| *kind != mem_core::Kind::Summary);
        draft.global = grounds.as_ref().is_some_and(|grounds| grounds.hold_everywhere());
        (draft.when, draft.forbids) = self.labels.usable();
        draft.expires_at = cx.parse_until(&self.until).ok();
        // Earlier sessions are reviewed newest first, and what was said later stands.
        let is_earlier =
            |old: Memory| old.created_at <= cx.now && cx.scopes().contains(old.scope.project_id());
        draft.replaces = self.replaces;
        draft.replaces.retain(|id| home.engine.find(id).is_ok_and(is_earlier));

        let Some(saved) = unless_refused(home.engine.capture(&cx, &draft))? else {
            return Ok(None);
        };
        let (memory, _) = home.engine.back(&cx, &saved.memory.id, grounds.as_ref())?;
        Ok((!saved.repeated).then_some(memory))
    }
}

impl Labels {
    /// The hints and the patterns that mem can use, so that a bad one does not cost the memory.
    pub(super) fn usable(mut self) -> (Vec<String>, Vec<String>) {
        self.forbids.retain(|pattern| check_forbids(pattern).is_ok());
        for list in [&mut self.when, &mut self.forbids] {
            list.retain(|entry| entry.chars().count() <= MAX_HINT_CHARS);
            list.truncate(MAX_HINTS);
        }
        (self.when, self.forbids)
    }
}
