//! What the words around a value say that it is.

use crate::language::words::secrets::{CHANGES, PUBLIC_DATA, USERS};
use crate::language::words::shapes::{INTRODUCERS, KEY_TOPICS, NAMES_VALUE, RECORDS, USES};
use crate::language::{Phrases, ends_in_colon};
use crate::redact::value::{first_bytes, last_bytes, words_of};
use crate::redact::{MARKER, Span};

/// How far away a word still says what the talk is about.
const TOPIC_BYTES: usize = 120;
/// How far away a word such as "sha512" or "public" explains a value.
const CLAUSE_BYTES: usize = 48;
const CLAUSE_ENDS: [&str; 8] = ["\n", "。", "，", "；", ". ", ", ", "; ", MARKER];
const SIGNS: [char; 15] =
    [':', '：', '/', ',', '，', '=', '→', '—', '>', '（', '"', '\'', '“', '‘', '「'];

/// The text on either side of a value.
#[derive(Clone, Copy)]
pub(in crate::redact) struct Surroundings<'a> {
    pub(in crate::redact) before: &'a str,
    pub(in crate::redact) after: &'a str,
}

impl<'a> Surroundings<'a> {
    pub(in crate::redact) fn of(text: &'a str, value: &Span) -> Self {
        let before = last_bytes(&text[..value.start], TOPIC_BYTES);
        Self { before, after: first_bytes(&text[value.end..], TOPIC_BYTES) }
    }

    /// Whether one of `topics` is on the value's line, or on a line that leads up to it.
    pub(in crate::redact) fn mention(self, topics: Phrases) -> bool {
        let (earlier, line) = self.before.rsplit_once('\n').unwrap_or(("", self.before));
        let earlier = earlier.trim_end();
        let leads_up = self.fill_line() || ends_in_colon(earlier) || earlier.ends_with(['?', '？']);
        let lead = earlier.rsplit('\n').next().filter(|_| leads_up).unwrap_or_default();
        let rest = self.after.split('\n').next().unwrap_or_default();
        let talk = [lead, line, rest].join("\n");
        topics.found_in(&format!("{talk}\n{}", words_of(&talk)))
    }

    /// Whether the value is all that its line says.
    fn fill_line(self) -> bool {
        let sides = [self.before.rsplit('\n').next(), self.after.split('\n').next()];
        !sides.into_iter().flatten().any(|side| side.contains(char::is_alphanumeric))
    }

    /// What the value is said of: "the admin port" in "the admin port is now X".
    pub(in crate::redact) fn subject(self) -> String {
        let clause = words_of(last_bytes(self.before, CLAUSE_BYTES));
        let mut subject = clause.trim_end_matches(is_mark);
        while let Some(shorter) = INTRODUCERS.before(subject) {
            subject = shorter.trim_end_matches(is_mark);
        }
        subject.to_owned()
    }

    /// Whether the value comes right after one of `words`.
    pub(super) fn lead_with(self, words: Phrases) -> bool {
        words.closes(self.before.trim_end_matches([' ', '"', '\'', '`', '*', '“', '‘', '「']))
    }

    /// Whether a word or a sign beside the value presents it.
    pub(super) fn introduce(self) -> bool {
        let before = self.before.trim_end_matches([' ', '`', '*']);
        before.ends_with(SIGNS)
            || self.fill_line()
            || self.lead_with(INTRODUCERS)
            || self.lead_with(Phrases::new("and\n和"))
            || self.is_new_value()
            || !self.predicate().is_empty()
    }

    /// "I changed it to X".
    pub(super) fn is_new_value(self) -> bool {
        self.lead_with(Phrases::new("to")) && self.mention(CHANGES)
    }

    /// What the value is said to be: "request id" in "X is the request id".
    fn predicate(self) -> &'a str {
        let after = first_bytes(self.after, CLAUSE_BYTES).trim_start_matches([' ', '`', '"']);
        let said = NAMES_VALUE.after(after).unwrap_or_default();
        CLAUSE_ENDS.iter().fold(said, |rest, end| rest.split(end).next().unwrap_or(rest))
    }

    /// Whether one of `words` is in the value's own clause.
    pub(super) fn say(self, words: Phrases) -> bool {
        // A value on a line of its own belongs to the line above.
        let before = last_bytes(self.before, CLAUSE_BYTES)
            .trim_end_matches(|c: char| c.is_whitespace() || "-*`\"[".contains(c));
        let clause =
            CLAUSE_ENDS.iter().fold(before, |rest, end| rest.rsplit(end).next().unwrap_or(rest));
        words.found_in(&words_of(&[clause, self.predicate()].join("\n")))
    }

    /// Whether the value is called a digest, a public key or the name of a record.
    pub(super) fn explain(self) -> bool {
        let subject = self.subject();
        let follows_user = self.before.strip_suffix(':').is_some_and(|name| USERS.closes(name));
        if self.lead_with(USES) || follows_user || KEY_TOPICS.closes(&subject) {
            return false;
        }
        RECORDS.closes(&subject) || self.say(PUBLIC_DATA)
    }

    /// Whether the value is part of a path, a file name, an address or a call.
    pub(in crate::redact) fn embed(self) -> bool {
        let has_extension = self.after.strip_prefix('.').is_some_and(|rest| {
            (1..=6).contains(&rest.bytes().take_while(u8::is_ascii_alphanumeric).count())
        });
        let is_attached = self.before.strip_suffix(['\\', '@', '#', '+', '%']);
        has_extension
            || is_attached.is_some_and(|rest| rest.ends_with(|c: char| c.is_ascii_graphic()))
            || self.before.ends_with('/')
            || self.after.starts_with(['/', '(', '@', '+'])
    }
}

/// Punctuation that parts no clauses.
fn is_mark(c: char) -> bool {
    !c.is_alphanumeric() && !"\n。，；,;".contains(c)
}
