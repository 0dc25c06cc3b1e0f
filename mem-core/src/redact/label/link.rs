//! Lists the values in the sentence after a label, each with how firmly the label points at it.

use crate::language::Phrases;
use crate::language::words::secrets::{
    ATTRIBUTES, CHANGES, CHINESE_ATTRIBUTES, CHINESE_COMPOUNDS, CHINESE_CONNECTORS,
    CHINESE_PREDICATES, CONNECTORS, PREPOSITIONS, PUBLIC_DATA,
};
use crate::redact::value::{ValueText, is_value_char, last_bytes, prefix_while, words_of};

/// Chinese text up to this long after a label has room for a verb, but not for a noun as well.
const MAX_VERB_CHARS: usize = 4;
const SENTENCE_ENDS: [char; 5] = ['\n', '。', '；', '！', '？'];
const SIGNS: [(&str, Link); 13] = [
    ("><![CDATA[", Link::Assigned),
    (": &str =", Link::Assigned),
    (": str =", Link::Assigned),
    (": string =", Link::Assigned),
    ("value:", Link::Stated),
    ("value=", Link::Assigned),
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
pub(super) fn candidates(text: &str, from: usize, unsigned: Link) -> Vec<(Link, ValueText<'_>)> {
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
        let gap = prefix_while(&text[at..], |c| !is_value_char(c) && !"“‘「『".contains(c));
        if gap.contains(SENTENCE_ENDS) {
            break;
        }
        at += gap.len();
        if !gap.trim().is_empty() {
            is_subject &= !CHINESE_ATTRIBUTES.found_in(gap) && !gap.contains("的，");
            let is_connector = CHINESE_CONNECTORS.closes(gap.trim_end()) && !gap.contains('不');
            link = link_after(is_connector, is_subject);
        }
        let Some(value) = ValueText::at(text, at) else {
            match text[at..].chars().next() {
                Some('.') if Phrases::new("no").closes(&text[from..at]) => at += 1,
                None | Some('.' | ';') => break,
                Some(mark) => {
                    at += mark.len_utf8();
                    link = link_after(mark == ':', is_subject);
                }
            }
            continue;
        };
        at = value.end() + value.closing_quote(text).map_or(0, char::len_utf8);
        // The next field of an object has a name of its own.
        let follows_comma =
            || text[..value.start].trim_end_matches(['"', '\'', ' ']).ends_with(',');
        if value.is_quoted
            && text[at..].starts_with(':')
            && follows_comma()
            && value.text != "value"
        {
            break;
        }
        let is_change =
            value.text == "to" && CHANGES.found_in(&words_of(last_bytes(&text[..at], VERB_BYTES)));
        let is_connector = is_change || CONNECTORS.has(value.text);
        if !is_connector {
            if PUBLIC_DATA.has(value.text) {
                break;
            }
            let is_next = found.is_empty() && link == Link::Adjacent;
            let is_compound =
                is_next && !PREPOSITIONS.has(value.text) && !value.text.starts_with('(');
            is_subject &= !is_compound && (link < Link::Stated || CHANGES.has(value.text));
            found.push((link, value));
            if is_next && ATTRIBUTES.has(value.text) {
                break;
            }
        }
        link = link_after(is_connector, is_subject);
    }
    found
}

/// Whether the Chinese text right after a label makes it part of a longer noun.
fn starts_compound(after: &str) -> bool {
    let words = prefix_while(after.trim_start(), |c| c.is_alphabetic() && !is_value_char(c));
    let is_predicate = CHINESE_PREDICATES.opens(words);
    CHINESE_COMPOUNDS.opens(words) || (!is_predicate && words.chars().count() > MAX_VERB_CHARS)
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
    let word = prefix_while(next_line, is_value_char);
    let stands_alone = !word.contains([':', '='])
        && (word.ends_with(['.', ','])
            || !next_line[word.len()..]
                .starts_with(|c: char| c == ' ' || c == '：' || c.is_alphabetic()));
    Some((link, text.len() - if stands_alone { next_line } else { rest }.len()))
}
