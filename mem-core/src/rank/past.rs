//! Whether a prompt asks what was done before.

use jiff::civil::Date;

use crate::language::words::dates::PAST_TENSE;
use crate::language::words::recall::{ASKS, ASKS_ABOUT_PAST, EARLIER};
use crate::language::{Period, Tense, ends_in_question_mark, is_prose, sentences};

/// Whether a typed sentence of `prompt` looks back, or is a question that names a time gone by.
pub(crate) fn asks_about_past(prompt: &str, today: Date) -> bool {
    sentences(prompt).filter(|sentence| is_prose(sentence)).any(|sentence| {
        let is_question = ends_in_question_mark(sentence) || ASKS.found_in(sentence);
        ASKS_ABOUT_PAST.found_in(sentence)
            || (is_question && (EARLIER.found_in(sentence) || names_past(sentence, today)))
    })
}

/// "On Friday" may as well lie ahead, so there the verb decides.
fn names_past(sentence: &str, today: Date) -> bool {
    Period::split_from(sentence, today, Tense::Past).is_some_and(|(period, rest)| {
        let is_past = |word: &str| word.ends_with("ed") && !word.ends_with("eed");
        let looks_back = PAST_TENSE.found_in(&rest)
            || rest.contains(['了', '过'])
            || rest.split(|c: char| !c.is_ascii_alphabetic()).any(is_past);
        period.first < today && (looks_back || !period.recurs())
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
            "what shipped on Monday?",
            "周二改了什么",
        ] {
            assert!(asks(prompt), "{prompt}");
        }
        for prompt in [
            "fix the flaky upload test",
            "It worked last time, so fix it.",
            "can you ship this today?",
            "Yesterday's build is broken. Can you fix the upload?",
            "do we need to ship on Friday?",
            "周五能发布吗",
            "提交之前先跑测试",
        ] {
            assert!(!asks(prompt), "{prompt}");
        }
    }
}
