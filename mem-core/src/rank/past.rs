//! Whether a prompt asks what was done before.

use jiff::civil::Date;

use crate::language::words::dates::{EVENTS, PAST_TENSE};
use crate::language::words::recall::{
    ASKS, ASKS_ABOUT_PAST, ASKS_WHAT, AT_HAND, BACK_THEN, EARLIER,
};
use crate::language::{
    Keywords, Period, Tense, ends_in_question_mark, fold, is_prose, sentences, word_count,
};

/// A longer prompt is a task or a report, in which a question in the past tense is about what it reports.
const MAX_QUESTION_WORDS: usize = 40;
/// "Why did it fail?" is about what has just happened.
const MIN_QUESTION_WORDS: usize = 5;

/// Whether a typed sentence of `prompt` looks back, or is a question that names a time gone by.
pub(crate) fn asks_about_past(prompt: &str, today: Date) -> bool {
    sentences(prompt).filter(|sentence| is_prose(sentence)).any(|sentence| {
        let is_question = ends_in_question_mark(sentence) || ASKS.found_in(sentence);
        ASKS_ABOUT_PAST.found_in(sentence)
            || (is_question && (EARLIER.found_in(sentence) || names_past(sentence, today)))
    })
}

/// The same, or the whole prompt is one open question in the past tense, about nothing that is at hand.
/// That is too little to bring a summary, but enough to look for a passage that answers.
pub(crate) fn asks_for_record(prompt: &str, today: Date) -> bool {
    let is_open_question = || {
        (MIN_QUESTION_WORDS..=MAX_QUESTION_WORDS).contains(&word_count(prompt))
            && sentences(prompt).count() == 1
            && (ASKS_WHAT.found_in(prompt) || ASKS.found_in(prompt))
            && (ends_in_question_mark(prompt) || ASKS_WHAT.opens(prompt) || ASKS.found_in(prompt))
            && (PAST_TENSE.found_in(prompt) || BACK_THEN.found_in(prompt))
            && !AT_HAND.found_in(prompt)
    };
    asks_about_past(prompt, today) || is_open_question()
}

/// Whether what a query has beside its period asks for more than "what happened" and the `given` words.
pub(crate) fn names_subject(rest: &str, given: &[&str]) -> bool {
    // Left in, a Chinese word would make new pairs with its neighbours.
    let chinese = given.iter().filter(|word| !word.is_ascii());
    let rest = chinese.fold(fold(rest), |rest, word| rest.replace(word, " "));
    let known = [&Vec::from_iter(EVENTS.iter()), given].concat().join(" ");
    Keywords::of(&rest).has_subject_beyond(&Keywords::of(&known))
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
    fn an_open_question_in_the_past_tense_asks_for_the_record_unless_its_matter_is_at_hand() {
        let asks = |prompt| asks_for_record(prompt, jiff::civil::date(2026, 4, 15));
        for prompt in [
            "what was the command for the integration tests?",
            "why were the invoices rounded twice",
            "发票重复取整的问题是怎么解决的？",
            "登录超时后来改成了多少？",
        ] {
            assert!(asks(prompt), "{prompt}");
        }
        for prompt in [
            "why did it fail?",
            "why did you remove the retry loop?",
            "what is the command for the integration tests?",
            "update the changelog with what was done",
            "你刚才为什么改了哪个配置？",
        ] {
            assert!(!asks(prompt), "{prompt}");
        }
    }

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
