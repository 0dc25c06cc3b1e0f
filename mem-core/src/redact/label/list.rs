//! Finds the secrets in the lines under a label, and in a row after a plural one.

use super::Mention;
use super::item::{secrets, sibling};
use super::table::SecretKind;
use crate::language::words::secrets::{ATTRIBUTES, CHINESE_ATTRIBUTES};
use crate::language::words::shapes::AFTER_LEAD;
use crate::language::{fence, is_heading, list_item};
use crate::redact::Span;
use crate::redact::value::{first_bytes, prefix_while};

/// A longer line is a paragraph, which leads no list and is no item.
const MAX_LINE_BYTES: usize = 400;
/// A line with no bullet is an item if it has at most this many words.
const MAX_ITEM_WORDS: usize = 8;
/// Room for the Chinese noun that a label may be the start of.
const NOUN_BYTES: usize = 15;
/// The labels that lead lists. Of several in a line, the earliest here says most about the values.
const KINDS: [SecretKind; 6] = [
    SecretKind::Recovery,
    SecretKind::Password,
    SecretKind::Login,
    SecretKind::Key,
    SecretKind::Ambiguous,
    SecretKind::Code(4),
];

/// A line that announces secrets.
struct Lead {
    /// Its place in `KINDS`.
    rank: usize,
    /// Whether it says nothing else, so that even a plain word under it is a secret.
    is_firm: bool,
    /// The secrets that may be on the line itself: "Passwords: db X, admin Y".
    row: Span,
    /// Whether the secrets are still to come.
    is_open: bool,
    /// The least indentation of its items.
    indent: usize,
    is_heading: bool,
    has_items: bool,
    has_secret: bool,
    /// Values that are secrets if another item is one.
    doubtful: Vec<Span>,
}

pub(super) fn find(text: &str, mentions: &[Mention]) -> Vec<Span> {
    let (mut spans, mut open, mut after_blank) = (Vec::new(), None::<Lead>, false);
    for (span, mentions) in super::lines(text, mentions) {
        let line = &text[span.clone()];
        if line.trim().is_empty() || fence(line).is_some() {
            after_blank = true;
            continue;
        }
        open = open.filter(|lead| lead.covers(line, after_blank));
        after_blank = false;
        if let Some(lead) = &mut open {
            let found = secrets(text, span.clone(), KINDS[lead.rank], lead.is_firm);
            // An item with a label of its own says nothing of its neighbours.
            lead.has_secret |=
                !found.is_empty() && !mentions.iter().any(|it| KINDS.contains(&it.kind));
            lead.has_items = true;
            if found.is_empty() {
                lead.doubtful.extend(sibling(text, &span, KINDS[lead.rank]));
            }
            spans.extend(found);
            if lead.has_secret {
                spans.append(&mut lead.doubtful);
            }
        }
        let leads = mentions.iter().filter_map(|mention| Lead::of(text, &span, mention));
        let Some(lead) = leads.min_by_key(|lead| lead.rank) else { continue };
        spans.extend(secrets(text, lead.row.clone(), KINDS[lead.rank], false));
        match &mut open {
            None => open = lead.is_open.then_some(lead),
            // An item such as "admin login:" leaves a list of passwords as it is.
            Some(outer) if lead.is_open && (lead.is_firm || lead.rank < outer.rank) => {
                *outer = Lead { indent: outer.indent, ..lead };
            }
            Some(_) => {}
        }
    }
    spans
}

impl Lead {
    fn of(text: &str, span: &Span, mention: &Mention) -> Option<Self> {
        let rank = KINDS.iter().position(|kind| *kind == mention.kind)?;
        let line = &text[span.clone()];
        let is_many = mention.is_plural || !text[mention.place.clone()].is_ascii();
        let is_clear =
            matches!(mention.kind, SecretKind::Recovery | SecretKind::Password | SecretKind::Key);
        if line.len() > MAX_LINE_BYTES || line.starts_with('|') || !(is_many || is_clear) {
            return None;
        }
        let rest = text.get(mention.place.end..span.end)?;
        let said = prefix_while(rest, |c| !":：=(（".contains(c))
            .trim_matches(|c: char| !c.is_alphanumeric());
        // Codes have a shape of their own, so whatever else the line says, they may follow.
        let is_codes = mention.kind == SecretKind::Recovery;
        if ATTRIBUTES.has(prefix_while(said, |c| c.is_ascii_alphabetic()))
            || CHINESE_ATTRIBUTES.opens(said)
            || (!is_codes && CHINESE_ATTRIBUTES.found_in(first_bytes(said, NOUN_BYTES)))
        {
            return None;
        }
        let is_subject = said.is_empty() || AFTER_LEAD.opens(said);
        let announces = line.trim_end_matches(['*', ' ']).ends_with([':', '：', '{', '[']);
        let row = match rest.find([':', '：', '=']) {
            _ if is_codes => 0,
            Some(sign) if is_many && is_subject => sign,
            _ => rest.len(),
        };
        let is_nested =
            line.starts_with([' ', '\t']) || (list_item(line).is_some() && !line.starts_with("**"));
        Some(Self {
            rank,
            is_firm: is_many && is_subject,
            row: mention.place.end + row..span.end,
            is_open: is_codes
                || (announces && (is_clear || is_subject))
                || (is_subject && !line.contains([':', '：', '='])),
            indent: if is_nested { indentation(line) + 1 } else { 0 },
            is_heading: is_heading(line),
            has_items: false,
            has_secret: false,
            doubtful: Vec::new(),
        })
    }

    fn covers(&self, line: &str, after_blank: bool) -> bool {
        let is_listed =
            list_item(line.trim_start()).is_some() || line.starts_with(['|', ' ', '\t']);
        let is_short = line.split_whitespace().count() <= MAX_ITEM_WORDS && !line.ends_with('。');
        let is_parted = after_blank && self.has_items && !self.is_heading;
        line.len() <= MAX_LINE_BYTES
            && !is_heading(line)
            && indentation(line) >= self.indent
            && (is_listed || (is_short && !is_parted))
    }
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}
