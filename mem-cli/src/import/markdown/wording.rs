//! What the wording of a line says about its part in a document, in English and in Chinese.

use mem_core::Kind;
use mem_core::capture::kind_of;
use mem_core::language::words::documents::{
    DOS, NAMES_FOR_RULES, PROHIBITIONS, PURPOSE, SEQUENCES,
};
use mem_core::language::{is_unspaced, sentences, word_count};
use unicode_width::UnicodeWidthStr;

use super::tidy;

const COLONS: [char; 2] = [':', '：'];
const STOPS: [char; 8] = ['.', '!', '?', ';', '。', '！', '？', '；'];
/// A name or a label has at most this many words.
const FRAGMENT_WORDS: usize = 3;
/// Nobody wraps lines narrower than this.
const WRAP_COLUMNS: usize = 50;
const MAX_TOPIC_COLUMNS: usize = 60;
/// Bounds what is repeated before each item of a list.
const MAX_LEAD_CHARS: usize = 300;

/// `text` after `lead` and a colon.
pub(super) fn led(lead: &str, text: &str) -> String {
    let lead = lead.trim_end_matches(COLONS).trim_end_matches(STOPS).trim_end();
    match () {
        () if lead.is_empty() => text.to_owned(),
        () if lead.ends_with(is_unspaced) => format!("{lead}：{text}"),
        () if text.starts_with('\n') => format!("{lead}:{text}"),
        () => format!("{lead}: {text}"),
    }
}

/// Joins `more` to `text`, with a space unless both sides are Chinese.
pub(super) fn append(text: &mut String, more: &str) {
    let is_tight = text.ends_with(is_unspaced) && more.starts_with(is_unspaced);
    if !(text.is_empty() || is_tight || more.starts_with('\n')) {
        text.push(' ');
    }
    text.push_str(more);
}

/// Wrapped lines as one.
pub(super) fn unwrap(text: &str) -> String {
    let mut joined = String::new();
    text.trim().lines().for_each(|line| append(&mut joined, line.trim()));
    joined
}

/// Whether a paragraph is really a list without bullets: no line of it runs on into the next.
pub(super) fn is_line_for_each(text: &str) -> bool {
    !text.lines().zip(text.lines().skip(1)).any(|(line, next)| {
        continues(line, next) || (line.width() >= WRAP_COLUMNS && !ends_sentence(line))
    })
}

/// Whether `next` is plainly the rest of a sentence.
pub(super) fn continues(line: &str, next: &str) -> bool {
    line.ends_with([',', '，', '、'])
        || line.ends_with(COLONS)
        || (!ends_sentence(line) && next.starts_with(char::is_lowercase))
}

/// Whether it is a name, a label or bare code, which says nothing by itself.
pub(super) fn is_fragment(text: &str) -> bool {
    let is_code = text.starts_with("\n```")
        || (text.starts_with('`') && text.matches('`').count() == 2 && text.ends_with('`'));
    is_code || (is_short(text) && !ends_sentence(text) && !prescribes(text))
}

pub(super) fn prescribes(text: &str) -> bool {
    let names_rules = is_short(text) && NAMES_FOR_RULES.closes(text.trim_end_matches(COLONS));
    !names_rules && kind_of(text) != Kind::Fact
}

/// Whether what stands under a heading would be misread without it.
pub(super) fn governs(heading: &str) -> bool {
    // "Dos and don'ts" has both sorts under it, and each says which it is.
    let prohibits = PROHIBITIONS.found_in(heading) && !DOS.found_in(heading);
    prohibits || heading.width() > MAX_TOPIC_COLUMNS || (!is_short(heading) && prescribes(heading))
}

pub(super) fn is_sequence(lead: &str) -> bool {
    SEQUENCES.found_in(lead) && !PURPOSE.found_in(lead)
}

/// A heading without its number and its ornaments, unless it is a sentence or the file's name.
pub(super) fn topic(heading: &str) -> Option<String> {
    let is_number =
        |word: &str| word.contains('.') && word.chars().all(|c| c.is_ascii_digit() || c == '.');
    let dotted =
        heading.split_once(' ').filter(|(first, _)| is_number(first)).map(|(_, rest)| rest);
    let name = dotted.or(tidy::item(heading)).or(tidy::section(heading)).unwrap_or(heading);
    let name = name.trim_start_matches(|c: char| !c.is_alphanumeric() && !c.is_ascii_graphic());
    let name = name.trim_end_matches(COLONS).replace('`', "");
    (!name.is_empty() && name.width() <= MAX_TOPIC_COLUMNS && !name.ends_with(".md"))
        .then_some(name)
}

/// The end of `text` that introduces a list.
pub(super) fn last_sentence(text: &str) -> &str {
    let last = sentences(text).last().unwrap_or(text);
    &last[last.char_indices().nth_back(MAX_LEAD_CHARS).map_or(0, |(at, _)| at)..]
}

/// Why a line is not worth a memory, if it is not.
pub(super) fn why_no_rule(text: &str) -> Option<&'static str> {
    let is_contents = text.starts_with('[')
        && text.lines().all(|line| line.contains("](#") && line.ends_with(')'));
    let reasons = [
        (is_contents || text.starts_with("[[") && text.contains(")]("), "contents or badges"),
        (
            text.starts_with('@') && text.ends_with(".md") && !text.contains(' '),
            "naming another file, which needs its own import",
        ),
        (text.starts_with("~~") && text.ends_with("~~"), "struck out"),
        (text.starts_with("This file provides guidance to"), "about the file itself"),
        (!text.contains(char::is_alphanumeric), "without words"),
    ];
    reasons.into_iter().find_map(|(applies, reason)| applies.then_some(reason))
}

fn ends_sentence(text: &str) -> bool {
    text.ends_with(STOPS)
}

fn is_short(text: &str) -> bool {
    text.chars().nth(MAX_TOPIC_COLUMNS).is_none() && word_count(text) <= FRAGMENT_WORDS
}
