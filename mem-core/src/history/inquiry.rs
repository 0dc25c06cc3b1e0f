//! What a prompt wants of the history, if anything.

use std::cmp::Reverse;
use std::ops::Range;

use jiff::Timestamp;

use super::fix::shown;
use super::{Passage, PassageKind};
use crate::Context;
use crate::rank::{asks_for_record, names_subject, query_parts};
use crate::summary::outcome;

/// A prompt's question about earlier sessions. It has a subject, a period or both.
#[derive(Debug, PartialEq, Eq)]
pub struct Inquiry {
    /// What to search for. Without it, all the work of the period is meant.
    pub subject: Option<String>,
    /// When it happened.
    pub period: Option<Range<Timestamp>>,
}

impl Inquiry {
    /// `None` for a prompt about the present, as nearly all are.
    pub fn of(cx: &Context, prompt: &str) -> Option<Self> {
        let typed = query_parts(prompt).join("\n");
        if !asks_for_record(&typed, cx.date(cx.now)) {
            return None;
        }
        let (period, rest) = cx.split_period(&typed).unzip();
        let subject = Some(rest.unwrap_or(typed)).filter(|rest| names_subject(rest));
        (subject.is_some() || period.is_some()).then_some(Self { subject, period })
    }
}

/// What was asked in the `most` turns of `passages` that took the most work, in order, each with
/// how it ended.
pub fn main_tasks(passages: &[Passage], most: usize) -> Vec<Passage> {
    let mut turns = Vec::from_iter(passages.chunk_by(|one, next| one.turn == next.turn));
    let edits = |turn: &[Passage]| turn.iter().filter(|it| it.kind == PassageKind::File).count();
    turns.sort_by_key(|turn| Reverse((edits(turn), turn.len())));
    let mut tasks = Vec::from_iter(turns.into_iter().filter_map(task).take(most));
    tasks.sort_by_key(|task| task[0].turn);
    tasks.concat()
}

fn task(turn: &[Passage]) -> Option<Vec<Passage>> {
    let asked = turn.iter().find(|it| matches!(it.kind, PassageKind::Typed | PassageKind::Plan))?;
    let replies = || turn.iter().filter(|it| it.kind == PassageKind::Reply);
    let closing = replies().next_back().and_then(|last| replies().find(|it| it.at == last.at));
    let ended = closing.and_then(|reply| Some(shown(reply, &outcome(&reply.text)?)));
    Some([shown(asked, &asked.text)].into_iter().chain(ended).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_has_a_subject_a_period_or_both() {
        let cx = Context::new(None, "2026-04-15T12:00:00Z".parse().unwrap());
        let parts =
            |prompt| Inquiry::of(&cx, prompt).map(|it| (it.subject.is_some(), it.period.is_some()));
        for prompt in
            ["What did we do on Tuesday?", "what did I work on yesterday?", "周二我们做了什么？"]
        {
            assert_eq!(parts(prompt), Some((false, true)), "{prompt}");
        }
        assert_eq!(parts("how did we fix the upload last week?"), Some((true, true)));
        assert_eq!(parts("what was the command for the integration tests?"), Some((true, false)));
        assert_eq!(parts("what did we do?"), None);
        assert_eq!(parts("fix the upload by Tuesday"), None);
    }
}
