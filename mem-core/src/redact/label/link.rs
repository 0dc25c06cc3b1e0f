//! Lists the values in the sentence after a label, each with how firmly the label points at it.

use crate::redact::value::{Value, is_value_char, run, tail};
use crate::redact::vocabulary::{
    ATTRIBUTES, CHINESE_ATTRIBUTES, PUBLIC_DATA, ends_with_word, lists, mentions,
};

/// Words that introduce the value: "the password for staging *is now* …".
const CONNECTORS: &str = "is was are be now still just becomes became remains s it's = - -> =>";
/// "To" introduces a value only after one of these: compare "the password to the database".
const CHANGES: &str = "set reset change changed update updated rotate rotated switched defaults";
/// What a Chinese connector ends with, as in 是, 改为, 换成了 and 统一用.
const CHINESE_CONNECTORS: &str = "是为為成了用填认：→—【";
/// What follows a Chinese label that is the subject, unlike the 重置 of 密码重置邮件.
const CHINESE_PREDICATES: &str = "是为為就还改换设统默初现已也都暂目我从变更用填如被先仍一号的";
/// What makes a Chinese label the start of another noun even so, as in 密码库 and 令牌桶.
const CHINESE_COMPOUNDS: [char; 4] = ['库', '桶', '学', '框'];
/// Chinese text up to this long after a label has room for a verb, but not for a noun as well.
const MAX_VERB_CHARS: usize = 4;
/// Words after a label that keep it the subject of the sentence.
const PREPOSITIONS: &str = "for of on in at to from has have should will must got changed set \
    i we you they that which used number numbers no code";
const SENTENCE_ENDS: [char; 5] = ['\n', '。', '；', '！', '？'];
const SIGNS: [(&str, Link); 11] = [
    (": &str =", Link::Assigned),
    (": str =", Link::Assigned),
    (": string =", Link::Assigned),
    ("value:", Link::Stated),
    ("=>", Link::Assigned),
    (":=", Link::Assigned),
    ("=", Link::Assigned),
    ("＝", Link::Assigned),
    (">", Link::Assigned),
    (":", Link::Stated),
    ("：", Link::Stated),
];
/// A label says nothing about a value further away than this.
const MAX_WORDS: usize = 12;
/// How far back from a label the verb of "set the admin password to" may stand.
const VERB_BYTES: usize = 64;

/// How firmly a label points at a value, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Link {
    /// In a sentence that has turned to something else: `token refresh landed in X`.
    Aside,
    /// In a sentence that is still about the label.
    Near,
    /// `password X`.
    Adjacent,
    /// `the password for staging is X`, `password: X`, `密码改成了X`.
    Stated,
    /// `PASSWORD=X`, `--password X`, `<password>X`.
    Assigned,
}

/// The values after the label that ends at `from`, nearest first. With no sign between them,
/// the first one has the link `unsigned`.
pub(super) fn candidates(text: &str, from: usize, unsigned: Link) -> Vec<(Link, Value<'_>)> {
    let (mut link, sign_len) = sign(&text[from..]).unwrap_or((unsigned, 0));
    let mut at = from + sign_len;
    let mut is_subject = !starts_compound(&text[from..]);
    let link_after = |is_connector, is_subject| match (is_connector, is_subject) {
        (true, true) => Link::Stated,
        (false, true) => Link::Near,
        (_, false) => Link::Aside,
    };
    let mut found = Vec::new();
    while found.len() < MAX_WORDS {
        let gap = run(&text[at..], |c| !is_value_char(c) && !"“‘「『".contains(c));
        if gap.contains(SENTENCE_ENDS) {
            break;
        }
        at += gap.len();
        if !gap.trim().is_empty() {
            is_subject &= !mentions(gap, CHINESE_ATTRIBUTES) && !gap.contains("的，");
            let is_connector =
                gap.trim_end().ends_with(|c| CHINESE_CONNECTORS.contains(c)) && !gap.contains('不');
            link = link_after(is_connector, is_subject);
        }
        let Some(value) = Value::at(text, at) else {
            match text[at..].chars().next() {
                Some('.') if ends_with_word(&text[from..at], "no") => at += 1,
                None | Some('.' | ';') => break,
                Some(mark) => {
                    at += mark.len_utf8();
                    link = link_after(mark == ':', is_subject);
                }
            }
            continue;
        };
        at = value.end() + value.closing_quote(text).map_or(0, char::len_utf8);
        let is_change = value.text == "to" && mentions(tail(&text[..at], VERB_BYTES), CHANGES);
        let is_connector = is_change || lists(CONNECTORS, value.text);
        if !is_connector {
            if lists(PUBLIC_DATA, value.text) {
                break;
            }
            let is_next = found.is_empty() && link == Link::Adjacent;
            let is_compound =
                is_next && !lists(PREPOSITIONS, value.text) && !value.text.starts_with('(');
            is_subject &= !is_compound && (link < Link::Stated || lists(CHANGES, value.text));
            found.push((link, value));
            if is_next && lists(ATTRIBUTES, value.text) {
                break;
            }
        }
        link = link_after(is_connector, is_subject);
    }
    found
}

/// Whether the Chinese text right after a label makes it part of a longer noun.
fn starts_compound(after: &str) -> bool {
    let words = run(after.trim_start(), |c| c.is_alphabetic() && !is_value_char(c));
    let is_predicate = words.starts_with(|c| CHINESE_PREDICATES.contains(c));
    words.starts_with(CHINESE_COMPOUNDS)
        || (!is_predicate && words.chars().count() > MAX_VERB_CHARS)
}

/// The sign that directly follows a label, with its length up to the value.
fn sign(text: &str) -> Option<(Link, usize)> {
    let rest = text.trim_start_matches(['"', '\'', '`', '\\', '*', ']', ' ', '\t']);
    // Kubernetes puts `value:` on the line after the name.
    let rest = Some(rest.trim_start()).filter(|next| next.starts_with("value:")).unwrap_or(rest);
    let (link, rest) =
        SIGNS.iter().find_map(|&(sign, link)| Some((link, rest.strip_prefix(sign)?)))?;
    let rest = rest.strip_prefix("** ").unwrap_or(rest).trim_start_matches([' ', '\t']);
    // A value may stand alone on the next line, but there may as well be the next setting.
    let next_line = rest.trim_start();
    let word = run(next_line, is_value_char);
    let stands_alone = !word.contains([':', '='])
        && (word.ends_with(['.', ',']) || !next_line[word.len()..].starts_with(' '));
    Some((link, text.len() - if stands_alone { next_line } else { rest }.len()))
}
