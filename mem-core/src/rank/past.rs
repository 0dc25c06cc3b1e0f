//! Whether a prompt asks what was done before.

use jiff::civil::Date;

use super::Period;
use crate::stance::mentions;
use crate::text::{is_typed, sentences};

/// These ask about the past by themselves.
const LOOKS_BACK: &str = "did we|did i|were we|have we|do you remember|remind me|last session|\
    previous session|earlier session|还记得|上次会话|上个会话";
/// These only point at it, as any task may: "it worked last time".
const EARLIER: &str = "last time|the other day|previously|上次|上回|前几天|以前|当时";
/// Chinese often asks with no question mark.
const ASKS: &str = "什么|哪|怎么|吗|来着";

/// Whether a typed sentence of `prompt` looks back, or is a question that names a time gone by.
pub(crate) fn asks_about_past(prompt: &str, today: Date) -> bool {
    sentences(prompt).filter(|sentence| is_typed(sentence)).any(|sentence| {
        let has = |cues: &str| cues.split('|').any(|cue| mentions(sentence, cue));
        let is_question = sentence.trim_end().ends_with(['?', '？']) || has(ASKS);
        let names_past = || Period::named_in(sentence, today).is_some_and(|it| it.is_before(today));
        has(LOOKS_BACK) || (is_question && (has(EARLIER) || names_past()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_about_earlier_work_is_told_from_a_task_that_mentions_it() {
        let asks = |prompt| asks_about_past(prompt, jiff::civil::date(2026, 4, 15));
        for prompt in [
            "How did we fix the flaky upload test?",
            "what changed in the cart last week?",
            "Thanks. Remind me why the queue moved.",
            "上次那个超时是怎么解决的",
            "昨天改了哪些文件",
        ] {
            assert!(asks(prompt), "{prompt}");
        }
        for prompt in [
            "fix the flaky upload test",
            "It worked last time, so fix it.",
            "can you ship this today?",
            "Yesterday's build is broken. Can you fix the upload?",
            "提交之前先跑测试",
        ] {
            assert!(!asks(prompt), "{prompt}");
        }
    }
}
