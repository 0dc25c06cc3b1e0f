//! What a hook answers. It cannot change a tool's input or grant a permission.

use std::fmt::Display;

use mem_core::history::Session;
use mem_core::{Injection, printable};

#[derive(Debug, Default, Clone)]
pub(crate) struct Answer {
    /// Memories for the model.
    pub(crate) context: Injection,
    /// Whether those are the briefing.
    pub(crate) is_briefing: bool,
    /// The past sessions that the context quotes.
    pub(crate) quoted: Vec<Session>,
    /// mem's own words to the model, which stand outside the fence.
    pub(crate) advice: String,
    /// The briefing, if it goes with a prompt's context because the session's start could not take it.
    pub(crate) late_briefing: Injection,
    /// What becomes of a tool call, with the context as the reason.
    pub(crate) objection: Option<Objection>,
    /// Lines for the person alone.
    pub(crate) messages: Vec<String>,
    /// The keys of the notes in the state that those lines tell of, and that go once they are printed.
    pub(crate) settled: Vec<String>,
    /// The first thing that went wrong without stopping the answer, for the log.
    pub(crate) failure: Option<String>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Objection {
    /// The call does not run, and the model may make it again.
    Pause,
    /// It does not run however often it is made, as the person would have to be asked and cannot be.
    Refuse,
    /// The person decides.
    Ask,
}

impl Answer {
    /// Adds the message for the person if there is one, or notes why it could not be made.
    pub(crate) fn tell(&mut self, message: Result<Option<String>, impl Display>) {
        let message = self.note_failure(message).flatten();
        self.messages.extend(message);
    }

    pub(crate) fn note_failure<T>(&mut self, result: Result<T, impl Display>) -> Option<T> {
        result.map_err(|cause| self.failure.get_or_insert_with(|| cause.to_string())).ok()
    }

    /// The same with nothing in its lines that could drive a terminal. A path or a cause may hold anything.
    pub(crate) fn printable(&self) -> Self {
        let messages = self.messages.iter().map(|line| printable(line).replace('\t', " "));
        Self { messages: messages.collect(), ..self.clone() }
    }

    /// All that the model is to read, unless that is nothing.
    pub(crate) fn for_model(&self) -> Option<String> {
        let text = format!("{}\n{}\n{}", self.late_briefing.text, self.context.text, self.advice);
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    /// The same for a person who is asked about a call, and in whose way the fence would be.
    pub(crate) fn without_fence(&self) -> Option<String> {
        let is_fence = |line: &&str| matches!(*line, "<mem-notes>" | "</mem-notes>");
        Some(Vec::from_iter(self.for_model()?.lines().filter(|line| !is_fence(line))).join("\n"))
    }

    /// For the log.
    pub(crate) fn outcome(&self) -> String {
        let verb = if self.objection.is_some() { "paused for" } else { "gave" };
        let ids = self.late_briefing.ids.iter().chain(&self.context.ids);
        match &Vec::from_iter(ids.map(|id| id.as_str()))[..] {
            [] if !self.context.text.is_empty() => "gave from the history".to_owned(),
            [] => "gave nothing".to_owned(),
            ids => format!("{verb} {}", ids.join(" ")),
        }
    }
}
