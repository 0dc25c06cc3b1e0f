//! What a message sets out to do, and whether it asks to pick up earlier work.

use super::cues::{Cues, Folded, word_count};
use super::intent::{FILLERS, is_question, is_task};
use super::prose::{self, clause_starts, trim};
use super::quotation::is_off_the_record;
use super::request::requests;
use super::statement::Statement;
use crate::summary::Quote;

/// A goal has at least this many words after its empty opening ones.
const MIN_WORDS: usize = 2;
/// A request to go on is short. In a longer message the same words are about something else.
const MAX_RESUMING_BYTES: usize = 240;
/// The goal is near the start of a message.
const MAX_SENTENCES: usize = 12;
/// A sentence shorter than this says too little without the one after or before it.
const FULL_WORDS: usize = 8;

/// Says nothing about the work: greetings, assent, pointing back, and the words that join those.
const EMPTY: Cues = Cues(
    "hi|hello|let me think|我再想想|再想想|hey|there|claude|good|morning|afternoon|evening|how are you|thanks|thank you|thx|a lot|great|nice|perfect|cool|\
     ok|okay|yes|yeah|yep|sure|no|fine|right|alright|sounds|looks|lgtm|agreed|please|so|and|now|then|just|again|today|bye|\
     done|all|that's|let's|lets|let us|can you|can we|could you|shall we|we|you|i|it|that|this|the|our|with|from|for|to|on|up|\
     at|do|go|ahead|going|keep|carry|continue|resume|proceed|pick|back|get|where|what|were|was|are|did|left off|leave off|\
     stopped|stop|doing|working|work|task|plan|discussed|discussion|earlier|before|previous|last|time|session|yesterday|\
     yesterday's|你好|您好|在吗|早上好|下午好|晚上好|谢谢|多谢|辛苦|好的|好|行|可以|没问题|不错|嗯|对|是的|同意|再见|请|那|就|按|照|\
     这个|这样|这么|你说的|来|办|做|干|吧|啊|呀|了|的|呢|吗|一下|我们|咱们|我|你|继续|接着|往下|上次|上回|之前|昨天|刚才|今天|讨论|聊|\
     说|没做完|未完成|到哪里|到哪儿|到哪|方案|工作|任务|话题|进度|,|，|.|。|!|！|?|？|、|~|—|- ",
);
/// Asks to go on, if nothing but empty words come with it.
const GOES_ON: Cues = Cues(
    "continue|go on|carry on|keep going|resume|pick up|pick it up|pick*back up|back to|last time|last session|继续|接着|上次|上回",
);
/// Without one of these, "continue" is a nudge to a model that has stopped in the middle of this session's work.
const TOGETHER_OR_EARLIER: Cues =
    Cues("let's|lets|let us|we|resume|pick|back|last|earlier|yesterday|我们|咱们|上次|上回");
/// Asks about earlier work, whatever comes with it.
const LOOKS_BACK: Cues = Cues(
    "where were we|where was i|where we were|we left off|i left off|you left off|we leave off|i leave off|where did we stop|\
     where we stopped|what were we doing|what were we working|what was i working|what was i doing|what did we*last time|\
     what did we*yesterday|last session|previous session|continue*we discussed|continue*from yesterday|continue*last time|\
     catch me up|继续*之前|继续*上次|继续*昨天|接着*之前|接着*上次|接着*昨天|上次*到哪|上回*到哪|之前*到哪|昨天*到哪|我们*到哪|\
     上次*做了什么|上次*进度|上次*没做完|上次会话|上个会话|上一个会话",
);

/// Whether `message` asks to go on with earlier work, or where that stopped.
pub(crate) fn resumes(message: &str) -> bool {
    if message.len() > MAX_RESUMING_BYTES {
        return false;
    }
    let folded = Folded::new(message);
    LOOKS_BACK.found_in(&folded)
        || (GOES_ON.found_in(&folded)
            && TOGETHER_OR_EARLIER.found_in(&folded)
            && EMPTY.skip(message.trim()).is_empty())
}

/// Whether `message` asks to go on with something, which it may name: "back to the export".
pub(crate) fn goes_on(message: &str) -> bool {
    message.len() <= MAX_RESUMING_BYTES && GOES_ON.found_in(&Folded::new(message))
}

/// What `message` asks for or about, leaving out the statements that were `kept` from it.
pub(crate) fn goal(message: &str, kept: &[Statement]) -> Option<String> {
    if is_off_the_record(message) {
        return None;
    }
    let sentences = prose::sentences(message);
    let sentences = &sentences[..sentences.len().min(MAX_SENTENCES)];
    let requests = requests(message, sentences);
    let kept: Vec<Quote> = kept
        .iter()
        .flat_map(|statement| std::iter::once(&statement.text).chain(&statement.reason))
        .map(|text| Quote::of(text))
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
        prose::append(&mut goal, next);
    }
    Some(goal)
}

/// Whether `goal` is too few words to say what work is meant, as "commit this" and "still there?" are.
pub(crate) fn is_brief(goal: &str) -> bool {
    const MAX_WORDS: usize = 4;
    word_count(goal) <= MAX_WORDS
}

/// Whether `message` orders a piece of work.
pub(crate) fn has_task(message: &str) -> bool {
    prose::sentences(message).iter().any(|sentence| is_task(sentence.text))
}

/// Whether `message` only asks or thanks, so that the work stays where it was.
pub(crate) fn is_aside(message: &str) -> bool {
    const THANKS: Cues =
        Cues("thanks|thank you|thx|bye|that's all|tomorrow|谢谢|多谢|辛苦|再见|明天|先到这");
    !has_task(message)
        && (prose::sentences(message).iter().any(|sentence| is_question(sentence.text))
            || THANKS.found_in(&Folded::new(message)))
}

/// A rule that capture passed over is still no goal.
fn is_rule(sentence: &str) -> bool {
    const RULES: Cues = Cues("^always|^never|from now on|going forward|^以后|^今后|一律");
    RULES.found_in(&Folded::new(FILLERS.skip(sentence)))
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
