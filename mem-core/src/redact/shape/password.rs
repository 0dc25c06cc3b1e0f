//! Finds passwords that are told in passing: "ssh in with maple2031", "root 用的是 panda334455".

use super::likeness::{LEN, Likeness, SYMBOLS, is_joined_phrase};
use super::runs;
use super::surroundings::Surroundings;
use crate::language::Phrases;
use crate::language::words::shapes::{
    ACCESS_TOPICS, ACCOUNTS, BEFORE_NAME, ENTERING, FOLDERS, INTRODUCERS, LOCKED_THINGS,
    NAMED_THINGS, UNLOCKS, USES,
};
use crate::redact::Span;
use crate::redact::noise::has_letter;
use crate::redact::number::is_amount;

/// Without a label, fewer joined words are as often a name.
const MIN_PHRASE_WORDS: usize = 4;

pub(in crate::redact) fn find(text: &str) -> Vec<Span> {
    let told = words(text).filter(|word| {
        let value = &text[word.clone()];
        let phrase = || is_joined_phrase(value, MIN_PHRASE_WORDS).then_some(Likeness::Joined);
        Likeness::of(value).or_else(phrase).is_some_and(|likeness| is_told(text, word, likeness))
    });
    told.collect()
}

/// The words that could be a password, without the sentence's punctuation and emphasis.
pub(in crate::redact) fn words(text: &str) -> impl Iterator<Item = Span> {
    let is_part = |c: char| {
        c.is_ascii_alphanumeric()
            || SYMBOLS.contains(&c)
            || matches!(c, '?' | '_' | '-' | '.' | '+' | '~')
    };
    runs(text, is_part).map(|run| {
        let word = text[run.clone()].trim_end_matches(['.', '?']);
        let bare = word.trim_start_matches('*');
        let start = run.start + word.len() - bare.len();
        let bare =
            if bare == word { word.trim_end_matches("**") } else { bare.trim_end_matches('*') };
        start..start + bare.len()
    })
}

fn is_told(text: &str, word: &Span, likeness: Likeness) -> bool {
    let (value, around) = (&text[word.clone()], Surroundings::of(text, word));
    let is_paired = follows_user(around.before) && !value.contains('#');
    if (likeness == Likeness::Faint && has_letter(value))
        || is_name(around)
        || (around.embed() && !is_paired && likeness < Likeness::Certain)
    {
        return false;
    }
    let is_told = match likeness {
        Likeness::Certain if stands_alone(around) => return true,
        _ if likeness > Likeness::Faint && unlocks(around) => true,
        Likeness::Chosen if stands_alone(around) && (is_used(around) || is_stated(around)) => true,
        Likeness::Certain | Likeness::Chosen | Likeness::Likely => {
            around.mention(ACCESS_TOPICS) || (around.introduce() && around.mention(LOCKED_THINGS))
        }
        Likeness::Possible if is_used(around) && around.mention(LOCKED_THINGS) => true,
        Likeness::Possible => {
            (around.introduce() || follows_access(around)) && around.mention(ACCESS_TOPICS)
        }
        Likeness::Joined => {
            (around.introduce() && around.mention(ENTERING))
                || (value.contains(['-', '_']) && is_used(around) && around.mention(ACCESS_TOPICS))
        }
        Likeness::Faint => {
            ACCESS_TOPICS.closes(&around.subject())
                && around.introduce()
                && !is_amount(around.after)
        }
    };
    // No name has symbols like these, and none follows a user.
    let is_no_name = value.contains(['!', '&', '^']) || around.before.ends_with(" / ");
    // In "unlock the disk with X", X is no disk.
    let is_entered = around.lead_with(Phrases::new("with")) && around.mention(ENTERING);
    is_told
        && (is_entered
            || !is_called(around)
            || (is_no_name && !NAMED_THINGS.closes(&around.subject())))
}

/// "It is X", `name: X` or `user/X`, but no assignment or string in code.
fn is_stated(around: Surroundings) -> bool {
    around.lead_with(INTRODUCERS) || around.before.trim_end().ends_with([':', '：', '/', '，'])
}

/// "It uses X", or "I changed it to X".
fn is_used(around: Surroundings) -> bool {
    around.lead_with(USES) || around.is_new_value()
}

/// "The zip is locked, and X opens it".
fn unlocks(around: Surroundings) -> bool {
    UNLOCKS.opens(around.after.trim_start_matches([' ', '`', '"', '\'']))
        && (around.mention(ACCESS_TOPICS) || around.mention(LOCKED_THINGS))
}

/// `AUTH X`, or `htpasswd -nb ann X`.
fn follows_access(around: Surroundings) -> bool {
    let subject = around.subject();
    let shorter =
        std::iter::successors(Some(subject.as_str()), |it| Some(it.rsplit_once(' ')?.0.trim_end()));
    shorter.take(3).any(|words| ACCESS_TOPICS.closes(words))
}

/// Whether the value is the first half of `name=…`, `name: …` or `name / …`.
pub(in crate::redact) fn is_name(around: Surroundings) -> bool {
    let after = around.after.trim_start_matches(['`', '"']);
    after.starts_with(['=', ':', '：', '[', '/', '／']) || after.starts_with(" / ")
}

/// Whether the sentence says that the value is a user, a host, a version or the like.
pub(in crate::redact) fn is_called(around: Surroundings) -> bool {
    let subject = around.subject();
    if ACCOUNTS.closes(&subject) {
        // An account that "uses" a word has it for a password; one that "is" a word has it for a name.
        return !is_used(around);
    }
    NAMED_THINGS.closes(&subject)
        || NAMED_THINGS.opens(around.after.trim_start())
        || (around.lead_with(BEFORE_NAME) && !around.is_new_value())
        || around.explain()
}

/// Whether `before` ends like `ann/`, and is no longer path.
fn follows_user(before: &str) -> bool {
    let name = before.strip_suffix('/').unwrap_or_default();
    let rest = name.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_@.".contains(c));
    (1..*LEN.end()).contains(&(name.len() - rest.len()))
        && !rest.ends_with(['/', '-', '~', '+'])
        && !FOLDERS.has(&name[rest.len()..])
}

/// Whether the value is a word of a sentence or a whole string, and not a scrap of code or data.
fn stands_alone(around: Surroundings) -> bool {
    let is_edge = |c: char| !c.is_ascii() || c.is_whitespace() || "\"'`,:/*|".contains(c);
    around.before.chars().next_back().is_none_or(|c| is_edge(c) || c == '=' || c == '(')
        && around.after.chars().next().is_none_or(|c| is_edge(c) || ".?;)".contains(c))
}
