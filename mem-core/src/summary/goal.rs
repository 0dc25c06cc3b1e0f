//! What a message sets out to do, and whether it asks to pick up earlier work.

use super::QuotedText;
use crate::capture::{Statement, is_off_the_record, is_question, is_task, own_sentences, requests};
use crate::language::words::intent::FILLERS;
use crate::language::words::recall::{ASKS_WHERE_WE_WERE, GOES_ON, TOGETHER_OR_EARLIER};
use crate::language::words::summaries::{EMPTY, RULES, THANKS};
use crate::language::{append, clause_starts, is_pause, sentences, trim, word_count};

/// A goal has at least this many words after its empty opening ones.
const MIN_WORDS: usize = 2;
/// A request to go on is short. In a longer message the same words are about something else.
const MAX_RESUMING_BYTES: usize = 240;
/// The goal is near the start of a message.
const MAX_SENTENCES: usize = 12;
/// A sentence shorter than this says too little without the one after or before it.
const FULL_WORDS: usize = 8;

/// Whether `message` asks to go on with earlier work, or where that stopped.
pub(crate) fn resumes(message: &str) -> bool {
    if message.len() > MAX_RESUMING_BYTES {
        return false;
    }
    ASKS_WHERE_WE_WERE.found_in(message)
        || (GOES_ON.found_in(message)
            && TOGETHER_OR_EARLIER.found_in(message)
            && EMPTY.skip(message.trim()).is_empty())
}

/// Whether `message` asks to go on with something, which it may name: "back to the export".
pub(crate) fn goes_on(message: &str) -> bool {
    message.len() <= MAX_RESUMING_BYTES && GOES_ON.found_in(message)
}

/// Whether it asks that first. In "push it, then continue" the words are about the work in hand.
pub(crate) fn first_goes_on(message: &str) -> bool {
    let first = || FILLERS.skip(sentences(message.trim()).next().unwrap_or_default());
    goes_on(message) && GOES_ON.found_in(first().split(is_pause).next().unwrap_or_default())
}

/// What `message` asks for or about, leaving out the statements that were `kept` from it.
pub(crate) fn goal(message: &str, kept: &[Statement]) -> Option<String> {
    if is_off_the_record(message) {
        return None;
    }
    let sentences = own_sentences(message);
    let sentences = &sentences[..sentences.len().min(MAX_SENTENCES)];
    let requests = requests(message, sentences);
    let kept: Vec<QuotedText> = kept
        .iter()
        .flat_map(|statement| std::iter::once(&statement.text).chain(&statement.reason))
        .map(|text| QuotedText::of(text))
        .collect();
    let is_kept = |text: &str| kept.iter().any(|quote| quote.is_in(text));

    let mut free = Vec::new();
    for (at, sentence) in sentences.iter().enumerate() {
        let is_request = requests.iter().any(|request| request.sentences.contains(&at));
        let text = if is_request || is_kept(sentence.text) {
            clauses(sentence.text).find(|clause| is_task(clause) && !is_kept(clause))
        } else {
            Some(sentence.text).filter(|text| !is_rule(text))
        };
        free.extend(
            text.map(|text| FILLERS.skip(text))
                .filter(|text| word_count(EMPTY.skip(text)) >= MIN_WORDS),
        );
    }
    // "Fix the rounding" needs the complaint before it, and "The cart is wrong" the order after it.
    let main = free.iter().position(|text| is_task(text)).unwrap_or(0);
    let start = main.saturating_sub(usize::from(word_count(free.get(main)?) < FULL_WORDS));
    let mut goal = free[start].to_owned();
    if let Some(next) =
        free.get(start + 1).filter(|_| start < main || word_count(&goal) < FULL_WORDS)
    {
        append(&mut goal, next);
    }
    Some(goal)
}

/// Whether `goal` is too few words to say what work is meant, as "commit this" and "still there?" are.
pub(crate) fn is_brief(goal: &str) -> bool {
    const MAX_WORDS: usize = 4;
    word_count(goal) <= MAX_WORDS
}

/// Whether `message` orders a piece of work.
pub(super) fn has_task(message: &str) -> bool {
    own_sentences(message).iter().any(|sentence| is_task(sentence.text))
}

/// Whether `message` only asks or thanks, so that the work stays where it was.
pub(crate) fn is_aside(message: &str) -> bool {
    !has_task(message)
        && (own_sentences(message).iter().any(|sentence| is_question(sentence.text))
            || THANKS.found_in(message))
}

/// A rule that capture passed over is still no goal.
fn is_rule(sentence: &str) -> bool {
    RULES.found_in(FILLERS.skip(sentence))
}

fn clauses(sentence: &str) -> impl Iterator<Item = &str> {
    let mut bounds = clause_starts(sentence);
    bounds.push(sentence.len());
    (1..bounds.len()).map(move |at| trim(&sentence[bounds[at - 1]..bounds[at]]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::capture::requested;

    #[test]
    fn a_goal_is_a_task_and_not_a_pleasantry_or_a_rule() {
        for (message, expected) in [
            (
                "Hi! Please add a discount field to the cart.",
                Some("add a discount field to the cart."),
            ),
            (
                "The total is off by a cent. Fix the rounding.",
                Some("The total is off by a cent. Fix the rounding."),
            ),
            (
                "Add a discount field. Remember: store money as cents.",
                Some("Add a discount field."),
            ),
            ("记住：金额用分存储，帮我给购物车加折扣", Some("帮我给购物车加折扣")),
            ("登录页在 Safari 上白屏", Some("登录页在 Safari 上白屏")),
            ("Remember that we deploy on Tuesdays", None),
            ("From now on write comments in French", None),
            ("Off the record: draft my resignation letter", None),
            ("let's go on", None),
            ("Sounds good, go ahead.", None),
            ("好，就按这个来", None),
            ("继续我们之前讨论的方案", None),
            ("```\nfix the build\n```", None),
        ] {
            assert_eq!(goal(message, &requested(message)).as_deref(), expected, "{message}");
        }
    }

    #[test]
    fn going_on_is_told_from_work_that_uses_the_same_words() {
        for message in [
            "let's go on",
            "Where were we?",
            "ok, pick up where we left off with the cart",
            "Shall we continue?",
            "继续我们之前讨论的方案",
            "上次做到哪了？",
            "咱们接着干吧",
        ] {
            assert!(resumes(message), "{message}");
        }
        for message in [
            "make the loop continue on errors",
            "add a resume upload",
            "失败后继续重试三次",
            "Keep going.",
            "好，继续",
            "thanks",
            "",
        ] {
            assert!(!resumes(message), "{message}");
        }
    }
}
