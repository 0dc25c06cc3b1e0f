//! Whether a question asks for an answer or for an account of the work, and about which days.

use std::ops::Range;

use jiff::Timestamp;

use super::HistoryFilter;
use crate::Context;
use crate::language::words::summaries::ACCOUNT;
use crate::rank::{asks_for_record, names_subject, query_parts};

/// A question, taken apart.
#[derive(Debug, Clone, PartialEq)]
pub struct Inquiry {
    /// All of it.
    pub text: String,
    /// The days that it names.
    pub period: Option<Range<Timestamp>>,
    /// The rest, unless that names nothing, as "what did we do" does not.
    pub subject: Option<String>,
}

impl Inquiry {
    /// Of a query that was put to the history. Naming the file of its `filter` adds no subject.
    pub fn new(cx: &Context, query: &str, filter: &HistoryFilter) -> Self {
        let query = query.trim();
        let mut inquiry = Self::split(cx, query, filter.file.as_deref());
        // With nothing else to go by, even everyday words are searched for.
        if inquiry.is_blank() && !filter.is_narrow() && !query.is_empty() {
            inquiry.subject = Some(query.to_owned());
        }
        inquiry
    }

    /// `None` for a prompt about the present, as nearly all are, and for one that names nothing.
    pub fn in_prompt(cx: &Context, prompt: &str) -> Option<Self> {
        let typed = query_parts(prompt).join("\n");
        let inquiry =
            asks_for_record(&typed, cx.date(cx.now)).then(|| Self::split(cx, &typed, None));
        inquiry.filter(|inquiry| !inquiry.is_blank())
    }

    /// Those turns of `filter` that lie in its period.
    pub fn narrow(&self, filter: &HistoryFilter) -> HistoryFilter {
        let Some(period) = &self.period else { return filter.clone() };
        let until = filter.until.map_or(period.end, |until| until.min(period.end));
        let since = filter.since.max(Some(period.start));
        HistoryFilter { since, until: Some(until), ..filter.clone() }
    }

    fn split(cx: &Context, text: &str, file: Option<&str>) -> Self {
        let (period, rest) = cx.split_period(text).unzip();
        let rest = rest.unwrap_or_else(|| text.to_owned());
        let path = Vec::from_iter(file.into_iter().flat_map(|file| file.split('/').chain([file])));
        let has_subject = names_subject(&rest, &[Vec::from_iter(ACCOUNT.iter()), path].concat());
        Self { text: text.to_owned(), period, subject: has_subject.then_some(rest) }
    }

    fn is_blank(&self) -> bool {
        self.period.is_none() && self.subject.is_none()
    }
}

impl HistoryFilter {
    /// Whether it names a file or a time, and so makes a question by itself.
    pub fn is_narrow(&self) -> bool {
        self.file.is_some() || self.since.is_some() || self.until.is_some()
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

    #[test]
    fn a_prompt_about_the_past_has_a_subject_a_period_or_both() {
        let cx = Context::new(None, "2026-04-15T12:00:00Z".parse().unwrap());
        let parts = |prompt| {
            Inquiry::in_prompt(&cx, prompt).map(|it| (it.subject.is_some(), it.period.is_some()))
        };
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
