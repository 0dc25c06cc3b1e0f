//! What the wording of a line says about its part in a document, in English and in Chinese.

use mem_core::Kind;
use mem_core::capture::kind_of;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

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
/// Under a heading with one of these, an item means the opposite of what it says.
const PROHIBITIONS: &str = "don't|don'ts|don’t|don’ts|donts|not|never|avoid|forbidden|prohibited|banned|\
    disallowed|deprecated|bad|wrong|mistakes|anti-patterns|antipatterns|禁止|严禁|不要|不得|不能|不允许|不推荐|避免|禁用|禁忌|反例|❌|🚫";
/// What is listed under one of these makes sense only together, and in its order.
const SEQUENCES: &str = "steps|in order|this order|procedure|步骤|顺序|依次";
/// A label that ends in one of these names rules, and is none itself.
const NAMES_FOR_RULES: [&str; 6] = ["convention", "conventions", "规范", "约定", "习惯", "偏好"];

/// `text` after `lead` and a colon.
pub(super) fn led(lead: &str, text: &str) -> String {
    let lead = lead.trim_end_matches(COLONS).trim_end_matches(STOPS).trim_end();
    match () {
        () if lead.is_empty() => text.to_owned(),
        () if lead.ends_with(is_wide) => format!("{lead}：{text}"),
        () if text.starts_with('\n') => format!("{lead}:{text}"),
        () => format!("{lead}: {text}"),
    }
}

/// Joins `more` to `text`, with a space unless both sides are Chinese.
pub(super) fn append(text: &mut String, more: &str) {
    let is_tight = text.ends_with(is_wide) && more.starts_with(is_wide);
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

pub(super) fn leads_in(text: &str) -> bool {
    text.ends_with(COLONS)
}

/// Whether it is a name, a label or bare code, which says nothing by itself.
pub(super) fn is_fragment(text: &str) -> bool {
    let is_code = text.starts_with("\n```")
        || (text.starts_with('`') && text.matches('`').count() == 2 && text.ends_with('`'));
    is_code || (is_short(text) && !ends_sentence(text) && !prescribes(text))
}

pub(super) fn prescribes(text: &str) -> bool {
    let lower = text.trim_end_matches(COLONS).to_lowercase();
    let names_rules = is_short(text) && NAMES_FOR_RULES.iter().any(|name| lower.ends_with(name));
    !names_rules && kind_of(text) != Kind::Fact
}

/// Whether what stands under a heading would be misread without it.
pub(super) fn governs(heading: &str) -> bool {
    // "Dos and don'ts" has both sorts under it, and each says which it is.
    let prohibits = has_any(heading, PROHIBITIONS) && !has_any(heading, "dos|do's|do’s");
    prohibits || heading.width() > MAX_TOPIC_COLUMNS || (!is_short(heading) && prescribes(heading))
}

pub(super) fn is_sequence(lead: &str) -> bool {
    has_any(lead, SEQUENCES) && !has_any(lead, "in order to")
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
    let body = text.trim_end_matches(STOPS);
    let ends = [". ", "。"].iter().filter_map(|stop| Some(body.rfind(stop)? + stop.len()));
    let is_abbreviation =
        |end: &usize| ["e.g. ", "i.e. ", "etc. "].iter().any(|short| body[..*end].ends_with(short));
    let earliest = text.char_indices().nth_back(MAX_LEAD_CHARS).map(|(at, _)| at);
    &text[ends.filter(|end| !is_abbreviation(end)).chain(earliest).max().unwrap_or(0)..]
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

/// Two Chinese characters count as a word.
fn is_short(text: &str) -> bool {
    let limit = 2 * FRAGMENT_WORDS;
    let words =
        text.split(|c: char| c.is_whitespace() || is_wide(c)).filter(|word| !word.is_empty());
    text.chars().nth(MAX_TOPIC_COLUMNS).is_none()
        && 2 * words.count() + text.matches(is_wide).count() <= limit
}

fn is_wide(c: char) -> bool {
    c.width() == Some(2)
}

/// Whether `text` has one of the phrases, and not as a part of an English word.
fn has_any(text: &str, phrases: &str) -> bool {
    let text = text.to_lowercase();
    let is_letter = |c: char| c.is_ascii_alphabetic();
    phrases.split('|').any(|phrase| {
        text.match_indices(phrase).any(|(at, _)| {
            !phrase.starts_with(is_letter)
                || !(text[..at].ends_with(is_letter)
                    || text[at + phrase.len()..].starts_with(is_letter))
        })
    })
}
