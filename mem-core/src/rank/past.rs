//! Whether a prompt asks what was done before.

use jiff::civil::Date;

use crate::language::words::recall::{ASKS, ASKS_ABOUT_PAST, EARLIER};
use crate::language::{Period, ends_in_question_mark, is_prose, sentences};

/// Whether a typed sentence of `prompt` looks back, or is a question that names a time gone by.
pub(crate) fn asks_about_past(prompt: &str, today: Date) -> bool {
    sentences(prompt).filter(|sentence| is_prose(sentence)).any(|sentence| {
        let is_question = ends_in_question_mark(sentence) || ASKS.found_in(sentence);
        let names_past = || Period::named_in(sentence, today).is_some_and(|it| it.is_before(today));
        ASKS_ABOUT_PAST.found_in(sentence)
            || (is_question && (EARLIER.found_in(sentence) || names_past()))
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
