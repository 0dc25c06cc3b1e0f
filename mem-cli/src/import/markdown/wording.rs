//! What the wording of a line says about its part in a document, in English and in Chinese.

use mem_core::Kind;
use mem_core::capture::kind_of;
use mem_core::language::words::documents::NAMES_FOR_RULES;
use mem_core::language::{is_unspaced, sentences, word_count};
use unicode_width::UnicodeWidthStr;

use super::tidy;

const COLONS: [char; 2] = [':', '：'];
const STOPS: [char; 8] = ['.', '!', '?', ';', '。', '！', '？', '；'];
/// A name or a label has at most this many words.
const FRAGMENT_WORDS: usize = 3;
const PHRASE_WORDS: usize = 6;
/// Nobody wraps lines narrower than this.
const WRAP_COLUMNS: usize = 50;
const MAX_TOPIC_COLUMNS: usize = 60;
/// Bounds what is repeated before each part of a list.
const MAX_LEAD_CHARS: usize = 300;

/// `lead` with what joins it to `text`: a colon, and a new line before a list or a block of code.
pub(super) fn leading(lead: &str, text: &str) -> String {
    let lead = lead.trim_end_matches(COLONS).trim_end_matches(['.', '。']).trim_end();
    let is_block = text.starts_with("```") || (text.contains('\n') && tidy::item(text).is_some());
    match (lead.ends_with(is_unspaced), is_block) {
        _ if lead.is_empty() => String::new(),
        (true, true) => format!("{lead}：\n"),
        (true, false) => format!("{lead}："),
        (false, true) => format!("{lead}:\n"),
        (false, false) => format!("{lead}: "),
    }
}

/// The two sides of the first colon.
pub(super) fn labelled(text: &str) -> Option<(&str, &str)> {
    text.split_once(COLONS).map(|(label, value)| (label.trim(), value.trim()))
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

/// Whether it is a few words that neither make a sentence nor lay down a rule.
pub(super) fn is_phrase(text: &str) -> bool {
    is_brief(text) && !prescribes(text)
}

/// Whether it is a few words with no full stop.
pub(super) fn is_brief(text: &str) -> bool {
    word_count(text) <= PHRASE_WORDS && !ends_sentence(text)
}

/// Whether a line with no markup looks like a heading: "Error Handling", or "命名规范".
pub(super) fn is_title(text: &str) -> bool {
    let is_minor = |word: &str| word.len() <= 4 && word.chars().all(|c| !c.is_uppercase());
    let words = Vec::from_iter(text.split_whitespace());
    let is_capitalised = |word: &&str| word.starts_with(char::is_uppercase);
    let has_title_case = words.first().is_some_and(is_capitalised)
        && words.last().is_some_and(is_capitalised)
        && words.iter().all(|word| is_capitalised(word) || is_minor(word));
    let is_chinese_name = text.ends_with(is_unspaced) && word_count(text) <= 2;
    is_phrase(text) && (has_title_case || is_chinese_name || NAMES_FOR_RULES.closes(text))
}

pub(super) fn prescribes(text: &str) -> bool {
    let names_rules = is_short(text) && NAMES_FOR_RULES.closes(text.trim_end_matches(COLONS));
    !names_rules && kind_of(text) != Kind::Fact
}

/// A heading without its number and its ornaments, unless it is a sentence or the file's name.
pub(super) fn topic(heading: &str) -> Option<String> {
    let is_number =
        |word: &str| word.contains('.') && word.chars().all(|c| c.is_ascii_digit() || c == '.');
    let dotted =
        heading.split_once(' ').filter(|(first, _)| is_number(first)).map(|(_, rest)| rest);
    let item = tidy::item(heading);
    let name = dotted.or(item.as_deref()).or(tidy::section(heading)).unwrap_or(heading);
    let name = name.trim_start_matches(|c: char| !c.is_alphanumeric() && !c.is_ascii_graphic());
    let name = name.trim_end_matches(COLONS).replace('`', "");
    (!name.is_empty() && name.width() <= MAX_TOPIC_COLUMNS && !name.ends_with(".md"))
        .then_some(name)
}

/// `text`, or if that is long, the end of it that introduces a list.
pub(super) fn lead_in(text: &str) -> &str {
    let last = sentences(text).last().filter(|_| text.len() > MAX_LEAD_CHARS).unwrap_or(text);
    &last[last.char_indices().nth_back(MAX_LEAD_CHARS).map_or(0, |(at, _)| at)..]
}

/// Why a line is not worth a memory, if it is not.
pub(super) fn why_no_rule(text: &str) -> Option<&'static str> {
    let text = text.trim_start_matches(|c: char| c.is_ascii_digit() || ". ".contains(c));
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

pub(super) fn ends_sentence(text: &str) -> bool {
    text.ends_with(STOPS)
}

fn is_short(text: &str) -> bool {
    text.chars().nth(MAX_TOPIC_COLUMNS).is_none() && word_count(text) <= FRAGMENT_WORDS
}
