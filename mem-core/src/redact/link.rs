//! Lists the values in the sentence after a label, each with how firmly the label points at it.

use super::value::{Value, is_value_char, run};
use super::vocabulary::{ATTRIBUTES, CHINESE_ATTRIBUTES, PUBLIC_DATA, lists, mentions};

/// Words that introduce the value: "the password for staging *is now* …".
const CONNECTORS: &str = "is was are be to now still just becomes became remains 's";
/// What a Chinese connector ends with, as in 是, 改为, 换成了 and 统一用.
const CHINESE_CONNECTORS: [char; 7] = ['是', '为', '為', '成', '了', '用', '填'];
/// Words after a label that keep it the subject of the sentence.
const PREPOSITIONS: &str = "for of on in at from has have should will must got changed set";
const SENTENCE_ENDS: [char; 6] = ['\n', '。', '；', '！', '？', ';'];
/// A label says nothing about a value further away than this.
const MAX_WORDS: usize = 10;

/// How firmly a label points at a value, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Link {
    /// Later in the same sentence.
    Near,
    /// `password X`.
    Adjacent,
    /// `the password for staging is X`, `password: X`, `密码改成了X`.
    Stated,
    /// `PASSWORD=X`, `--password X`, `<password>X`.
    Assigned,
}

/// The candidates after the label that ends at `from`, nearest first.
pub(super) fn candidates(text: &str, from: usize, is_option: bool) -> Vec<(Link, Value<'_>)> {
    let (mut link, mut at) = match operator(&text[from..]) {
        Some((link, len)) => (link, from + len),
        None if is_option => (Link::Assigned, from),
        None => (Link::Adjacent, from),
    };
    // In "the password reset link is X", the label is no longer what the sentence is about.
    let mut is_subject = true;
    let mut found = Vec::new();
    while found.len() < MAX_WORDS {
        let gap = run(&text[at..], |c| !is_value_char(c) && !"“‘「『".contains(c));
        if gap.contains(SENTENCE_ENDS) || mentions(gap, CHINESE_ATTRIBUTES) {
            break;
        }
        at += gap.len();
        if !gap.trim().is_empty() {
            let is_connector = gap.trim_end().ends_with(CHINESE_CONNECTORS)
                || gap.trim_end().ends_with(['：', '→']);
            is_subject &= !gap.contains('，') || found.is_empty();
            link = if is_connector && is_subject && !gap.contains('不') {
                Link::Stated
            } else {
                Link::Near
            };
        }
        let Some(value) = Value::at(text, at) else {
            let Some(mark) = text[at..].chars().next().filter(|&c| c != '.' && c != ';') else {
                break;
            };
            at += mark.len_utf8();
            link = if mark == ':' && is_subject { Link::Stated } else { link.min(Link::Adjacent) };
            continue;
        };
        let closer = text[value.end()..].chars().next().filter(|_| value.is_quoted);
        at = value.end() + closer.map_or(0, char::len_utf8);
        let is_connector = lists(CONNECTORS, value.text) || lists("= - -> =>", value.text);
        if !is_connector {
            let is_first = found.is_empty() && link == Link::Adjacent;
            if (is_first && lists(ATTRIBUTES, value.text)) || lists(PUBLIC_DATA, value.text) {
                break;
            }
            is_subject &= link != Link::Stated
                && (!is_first || lists(PREPOSITIONS, value.text) || value.text.starts_with('('));
            found.push((link, value));
        }
        link = if is_connector && is_subject { Link::Stated } else { Link::Near };
    }
    found
}

/// The sign that directly follows a label, with its length up to the value.
fn operator(text: &str) -> Option<(Link, usize)> {
    let rest = text.trim_start_matches(['"', '\'', '`', '\\', '*', ']', ' ', '\t']);
    let (sign, link) = [
        ("=>", Link::Assigned),
        (":=", Link::Assigned),
        ("=", Link::Assigned),
        ("＝", Link::Assigned),
        (">", Link::Assigned),
        (":", Link::Stated),
        ("：", Link::Stated),
    ]
    .into_iter()
    .find(|(sign, _)| rest.starts_with(sign))?;
    let rest = &rest[sign.len()..];
    let rest = rest.strip_prefix("** ").unwrap_or(rest).trim_start_matches([' ', '\t']);
    // A value may stand alone on the next line, but there may as well be the next setting.
    let next_line = rest.trim_start();
    let word = run(next_line, is_value_char);
    let stands_alone = !word.contains([':', '=']) && !next_line[word.len()..].starts_with(' ');
    Some((link, text.len() - if stands_alone { next_line } else { rest }.len()))
}
