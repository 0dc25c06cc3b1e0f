//! Requests that point at something outside the message, which only the session's model can see.

use super::cues::{Cues, Folded, is_pause, word_count};
use super::intent::{FILLERS, is_question};
use super::prose::{self, clause_starts, trim};
use super::request::requests;
use super::request_words::{LEAD_INS, MANNERS, POLITE, Wording, may_occur_in, points};

/// Every request to forget or to file holds one of these, or a stem of a request to remember.
const STEMS: [&str; 4] = ["under", "topic", "归", "歸"];
const MAX_TOPIC_WORDS: usize = 4;

const SAVES: Cues = Cues("save this|save that|note this|note that");
const FORGETS: Cues = Cues("forget|忘掉|忘了|忘记");
const REMOVES: Cues = Cues("delete|remove|drop|erase|删掉|删除|删了|去掉");
/// Shows that what is to be removed is a memory, and no part of the code.
const MEMORIES: Cues = Cues("this memory|that memory|from your memory|条记忆|个记忆|的记忆|从记忆");
const FILES: Cues = Cues("file|save|remember");
const FILES_UNDER: [&str; 6] = ["归档到", "归类到", "归到", "归入", "歸到", "歸入"];

/// A request to act on memory whose object is somewhere in the conversation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pointing<'a> {
    /// What is to be done.
    pub act: Act<'a>,
    /// The sentence that asks for it.
    pub sentence: &'a str,
}

/// What the person wants done with the thing that they point at.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Act<'a> {
    /// "Save that."
    Save,
    /// "Forget that."
    Forget,
    /// "File this under deploy", with the topic.
    File(&'a str),
}

/// The first such request in `message`.
pub fn pointing(message: &str) -> Option<Pointing<'_>> {
    if !may_occur_in(message) && !STEMS.iter().any(|stem| message.contains(stem)) {
        return None;
    }
    let sentences = prose::sentences(message);
    let requests = requests(message, &sentences);
    sentences.iter().enumerate().find_map(|(at, sentence)| {
        let is_served = requests.iter().any(|request| request.sentences.contains(&at));
        let act = clause_starts(sentence.text).into_iter().find_map(|start| {
            let (before, clause) = sentence.text.split_at(start);
            act_of(before, clause).filter(|act| !is_served || *act != Act::Save)
        })?;
        Some(Pointing { act, sentence: sentence.text })
    })
}

fn act_of<'a>(before: &str, clause: &'a str) -> Option<Act<'a>> {
    let opening = FILLERS.skip(clause);
    let asked = POLITE.after(opening);
    let order = trim(LEAD_INS.skip(asked.unwrap_or(opening)).split(is_pause).next()?);
    let act = if let Some(topic) = topic(order) {
        Act::File(topic)
    } else if forgets(order) {
        Act::Forget
    } else {
        // In "load the file and save that" it is the file.
        let is_alone = !Cues("and").opens(clause) || before.trim_end().ends_with(is_pause);
        let saves = SAVES.after(order).is_some_and(|rest| MANNERS.skip(rest).is_empty());
        let points = || Wording::naming(clause).is_some_and(|wording| wording.points());
        ((saves && is_alone) || points()).then_some(Act::Save)?
    };
    (asked.is_some() || !is_question(clause)).then_some(act)
}

/// The topic in "file this under deploy" or "把这个归到部署下".
fn topic(order: &str) -> Option<&str> {
    let english = || FILES.after(order)?.split_once(" under ");
    let chinese = || FILES_UNDER.iter().find_map(|verb| order.split_once(verb));
    let (object, topic) = english().or_else(chinese)?;
    let object = object.trim_start_matches('把');
    let topic = Cues("the|topic").skip(topic.trim());
    let ends = Cues("please|topic|下|下面|里|里面|中|吧|主题|这个主题|分类");
    let topic = std::iter::successors(Some(topic), |topic| ends.before(topic)).last()?;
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
        Some(object) => points(object) || Cues("that|the rule|the memory").opens(object),
        None => {
            (REMOVES.opens(order) || REMOVES.closes(bare))
                && MEMORIES.found_in(&Folded::new(order))
                && (!order.is_ascii() || Cues("memory").closes(order))
        }
    }
}
