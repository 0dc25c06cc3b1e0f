//! Takes secrets out of a note and keeps the rest.
//!
//! The `redact-secret` crate is not used because it is a beta that pins its Unicode dependency
//! exactly and knows no Chinese labels, and labelled prose is most of the work here.
//!
//! The built-in rules scan plainly, so a cold process has no pattern to compile.

mod api_key;
mod command;
mod label;
mod needles;
mod noise;
mod number;
mod pem;
mod private;
mod private_words;
mod reference;
#[cfg(test)]
mod sample;
mod shape;
mod url;
mod value;

use std::borrow::Cow;
use std::ops::Range;

use regex::Regex;

pub use private::private_depth;
pub use private_words::PrivateWords;

/// What stands where a secret was.
const MARKER: &str = "[redacted]";

/// Removing one secret can lay another bare, so passes repeat. The cap keeps the time linear.
const MAX_PASSES: usize = 8;

/// The bytes of one secret.
type Span = Range<usize>;

/// Lists the secrets of one kind, in any order.
type Finder = fn(&str) -> Vec<Span>;

const FINDERS: [Finder; 9] = [
    api_key::find,
    pem::find,
    url::find,
    command::find,
    label::find,
    number::find,
    shape::address::find,
    shape::token::find,
    shape::grouped::find,
];

/// Replaces keys, passwords and personal numbers with `[redacted]`, and removes
/// `<private>…</private>`.
///
/// ```
/// let redactor = mem_core::Redactor::default();
/// assert_eq!(redactor.redact("测试库密码是hunter2，别外传"), "测试库密码是[redacted]，别外传");
/// assert_eq!(redactor.redact("We use JWT tokens"), "We use JWT tokens");
/// ```
#[derive(Debug, Clone, Default)]
pub struct Redactor {
    patterns: Vec<Regex>,
}

/// One of the user's own patterns is not a usable regular expression.
#[derive(Debug, Clone, thiserror::Error)]
#[error("cannot use the redaction pattern `{pattern}`; correct or remove it: {cause}")]
pub struct BadPattern {
    pattern: String,
    cause: regex::Error,
}

impl Redactor {
    /// A redactor that also replaces whatever these regular expressions match.
    ///
    /// # Errors
    ///
    /// Names the first pattern that does not compile.
    pub fn with_patterns(patterns: &[String]) -> Result<Self, BadPattern> {
        let compile = |pattern: &String| {
            Regex::new(pattern).map_err(|cause| BadPattern { pattern: pattern.clone(), cause })
        };
        Ok(Self { patterns: patterns.iter().map(compile).collect::<Result<_, _>>()? })
    }

    /// The text without its secrets, borrowed exactly when nothing changed.
    ///
    /// Redacting the result again changes nothing. Text that is built to reveal a new secret on
    /// every pass becomes a single marker.
    pub fn redact<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut text = Cow::Borrowed(text);
        for _ in 0..MAX_PASSES {
            let changed = private::remove(&text)
                .or_else(|| mask(&text, self.secrets(&text)))
                // A guess comes last, as the other rules know better where a password ends.
                .or_else(|| mask(&text, shape::password::find(&text)));
            match changed {
                Some(changed) => text = Cow::Owned(changed),
                None => return text,
            }
        }
        Cow::Owned(MARKER.to_owned())
    }

    fn secrets(&self, text: &str) -> Vec<Span> {
        let built_in = FINDERS.iter().flat_map(|find| find(text));
        let own = self.patterns.iter().flat_map(|pattern| pattern.find_iter(text));
        built_in.chain(own.map(|found| found.range())).filter(|span| !span.is_empty()).collect()
    }
}

/// The text with a marker for each stretch of touching spans, or `None` if that is the same text.
fn mask(text: &str, mut spans: Vec<Span>) -> Option<String> {
    if spans.is_empty() {
        return None;
    }
    // Earlier markers absorb any match inside them, such as a user's pattern `red`.
    spans.extend(text.match_indices(MARKER).map(|(at, _)| at..at + MARKER.len()));
    spans.sort_unstable_by_key(|span| span.start);

    let mut masked = String::with_capacity(text.len());
    let mut done = 0;
    for span in spans {
        if span.start > done || masked.is_empty() {
            masked.push_str(&text[done..span.start]);
            masked.push_str(MARKER);
        }
        done = done.max(span.end);
    }
    masked.push_str(&text[done..]);
    (masked != text).then_some(masked)
}
