//! Requests that point at something outside the message, which only the session's model can see.

use super::intent::is_question;
use super::request::requests;
use super::sentence::own_sentences;
use super::trigger::{Trigger, may_occur_in, points};
use crate::language::words::intent::FILLERS;
use crate::language::words::requests::{
    AFTER_TOPIC, BEFORE_TOPIC, FILES, FILES_UNDER, FILING_STEMS, FORGETS, FORGOTTEN, LEAD_INS,
    MANNERS, MEMORIES, POLITE, REMOVES, SAVES,
};
use crate::language::{Phrases, clause_starts, is_pause, trim, word_count};

const MAX_TOPIC_WORDS: usize = 4;

/// A request to act on memory whose object is somewhere in the conversation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct IndirectRequest<'a> {
    /// What is to be done.
    pub act: RequestKind<'a>,
    /// The sentence that asks for it.
    pub sentence: &'a str,
}

/// What the person wants done with the thing that they point at.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RequestKind<'a> {
    /// "Save that."
    Save,
    /// "Forget that."
    Forget,
    /// "File this under deploy", with the topic.
    File(&'a str),
}

/// The first such request in `message`.
pub fn pointing(message: &str) -> Option<IndirectRequest<'_>> {
    if !may_occur_in(message) && !FILING_STEMS.is_part_of(message) {
        return None;
    }
    let sentences = own_sentences(message);
    let requests = requests(message, &sentences);
    sentences.iter().enumerate().find_map(|(at, sentence)| {
        let is_served = requests.iter().any(|request| request.sentences.contains(&at));
        let act = clause_starts(sentence.text).into_iter().find_map(|start| {
            let (before, clause) = sentence.text.split_at(start);
            act_of(before, clause).filter(|act| !is_served || *act != RequestKind::Save)
        })?;
        Some(IndirectRequest { act, sentence: sentence.text })
    })
}

fn act_of<'a>(before: &str, clause: &'a str) -> Option<RequestKind<'a>> {
    let opening = FILLERS.skip(clause);
    let asked = POLITE.after(opening);
    let order = trim(LEAD_INS.skip(asked.unwrap_or(opening)).split(is_pause).next()?);
    let act = if let Some(topic) = topic(order) {
        RequestKind::File(topic)
    } else if forgets(order) {
        RequestKind::Forget
    } else {
        // In "load the file and save that" it is the file.
        let is_alone = !Phrases::new("and").opens(clause) || before.trim_end().ends_with(is_pause);
        let saves = SAVES.after(order).is_some_and(|rest| MANNERS.skip(rest).is_empty());
        let points = || Trigger::naming(clause).is_some_and(|trigger| trigger.points());
        ((saves && is_alone) || points()).then_some(RequestKind::Save)?
    };
    (asked.is_some() || !is_question(clause)).then_some(act)
}

/// The topic in "file this under deploy" or "把这个归到部署下".
fn topic(order: &str) -> Option<&str> {
    let english = || FILES.after(order)?.split_once(" under ");
    let chinese = || FILES_UNDER.iter().find_map(|verb| order.split_once(verb));
    let (object, topic) = english().or_else(chinese)?;
    let object = object.trim_start_matches('把');
    let topic = BEFORE_TOPIC.skip(topic.trim());
    let topic = AFTER_TOPIC.trim_end(topic);
    let topic = topic.trim_matches(['"', '\'', '`', '“', '”', '「', '」']);
    // A slash or a dot makes it a place on disk.
    let is_topic =
        (1..=MAX_TOPIC_WORDS).contains(&word_count(topic)) && !topic.contains(['/', '.']);
    (is_topic && (object.is_empty() || object == "it" || points(object))).then_some(topic)
}

fn forgets(order: &str) -> bool {
    let bare = order.trim_end_matches(['吧', '了']).trim_start_matches('把');
    let fronted = || FORGETS.before(bare).or_else(|| bare.strip_suffix('忘'));
    match FORGETS.after(order).or_else(fronted) {
        // "Forget it" and "forget about the tests" drop a task.
        Some(object) => points(object) || FORGOTTEN.opens(object),
        None => {
            (REMOVES.opens(order) || REMOVES.closes(bare))
                && MEMORIES.found_in(order)
                && (!order.is_ascii() || Phrases::new("memory").closes(order))
        }
    }
}
