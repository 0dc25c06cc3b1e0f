//! Whether a question asks for an answer or for an account of the work, and about which days.

use std::ops::Range;

use jiff::Timestamp;

use super::HistoryFilter;
use crate::Context;
use crate::language::words::summaries::ACCOUNT;
use crate::language::{Keywords, fold};

/// A question, taken apart.
#[derive(Debug, Clone, PartialEq)]
pub struct Inquiry {
    /// The days that it names.
    pub period: Option<Range<Timestamp>>,
    /// The rest, unless that names nothing, as "what did we do" does not.
    pub subject: Option<String>,
}

impl Inquiry {
    /// Naming the file of its `filter` adds no subject.
    pub fn new(cx: &Context, query: &str, filter: &HistoryFilter) -> Self {
        let (period, rest) = cx.split_period(query).unzip();
        let rest = rest.unwrap_or_else(|| query.trim().to_owned());
        // With nothing else to go by, even everyday words are searched for.
        let is_only_clue = period.is_none() && !filter.is_narrow() && !rest.is_empty();
        let subject = (is_only_clue || has_subject(&rest, filter.file.as_deref())).then_some(rest);
        Self { period, subject }
    }
}

fn has_subject(text: &str, file: Option<&str>) -> bool {
    let (english, chinese): (Vec<_>, Vec<_>) = ACCOUNT.iter().partition(|word| word.is_ascii());
    // Left in, a Chinese word would make new pairs with its neighbours.
    let text = chinese.iter().fold(fold(text), |text, word| text.replace(word, " "));
    let path = file.unwrap_or_default();
    let given = format!("{} {path} {}", english.join(" "), path.replace('/', " "));
    Keywords::of(&text).has_subject_beyond(&Keywords::of(&given))
}

impl HistoryFilter {
    /// Whether it names a file or a time, and so makes a question by itself.
    pub fn is_narrow(&self) -> bool {
        self.file.is_some() || self.since.is_some() || self.until.is_some()
    }

    /// Those of its turns that lie in `period`.
    pub fn during(&self, period: &Range<Timestamp>) -> Self {
        let until = self.until.map_or(period.end, |until| until.min(period.end));
        Self { since: self.since.max(Some(period.start)), until: Some(until), ..self.clone() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(query: &str, file: Option<&str>) -> (bool, Option<String>) {
        let cx = Context::new(None, "2026-03-12T09:00:00Z".parse().unwrap());
        let filter =
            HistoryFilter { file: file.map(str::to_owned), ..HistoryFilter::new(cx.scopes()) };
        let inquiry = Inquiry::new(&cx, query, &filter);
        (inquiry.period.is_some(), inquiry.subject)
    }

    #[test]
    fn a_period_with_no_subject_asks_for_an_account() {
        for query in [
            "yesterday",
            "what did we do on Tuesday?",
            "what was I working on last week",
            "give me a summary of this week",
            "上周二",
            "我们周二做了什么？",
            "昨天干了哪些工作",
            "总结一下上周",
            "昨天改了哪些文件",
        ] {
            assert_eq!(read(query, None), (true, None), "{query}");
        }
    }

    #[test]
    fn a_subject_is_searched_for_without_its_period() {
        assert_eq!(read("the outage yesterday", None), (true, Some("the outage".into())));
        assert_eq!(read("昨天的部署", None), (true, Some("部署".into())));
        assert_eq!(read("the summary", None), (false, Some("the summary".into())));
    }

    #[test]
    fn a_file_is_no_subject_of_a_question_about_itself() {
        for query in [
            "",
            "why is this file like this?",
            "why is cart.js like this",
            "这个文件为什么是这样的",
        ] {
            assert_eq!(read(query, Some("src/cart.js")), (false, None), "{query}");
        }
        assert!(read("why the rounding?", Some("src/cart.js")).1.is_some());
    }
}
