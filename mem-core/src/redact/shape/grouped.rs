//! Finds seeds, app passwords and licence keys that are written in groups: `JBSW Y3DP EHPK 3PXP`.

use std::collections::BTreeSet;

use super::runs;
use super::surroundings::Surroundings;
use crate::language::words::secrets::FUNCTION_WORDS;
use crate::language::words::shapes::{KEY_TOPICS, SEED_TOPICS};
use crate::redact::Span;
use crate::redact::noise::{has_digit, is_base32, is_hex, is_noise};

const GROUP_LEN: std::ops::RangeInclusive<usize> = 4..=6;
/// The fewest characters in all groups.
const MIN_LEN: usize = 16;
const MIN_CODES: usize = 3;

pub(in crate::redact) fn find(text: &str) -> Vec<Span> {
    let (mut spans, mut row) = (Vec::new(), Vec::<Span>::new());
    for word in runs(text, |c| c.is_ascii_alphanumeric()) {
        if !goes_on(text, &row, &word) {
            spans.extend(secret(text, &row));
            // The last word of "with abcd-efgh-…" was taken for a group of a spaced row.
            let first = row.pop().filter(|last| goes_on(text, std::slice::from_ref(last), &word));
            row.clear();
            row.extend(first);
        }
        row.extend(GROUP_LEN.contains(&word.len()).then_some(word));
    }
    spans.extend(secret(text, &row));
    spans.extend(recovery_codes(text));
    spans
}

/// Several codes such as `8f3k2-x91mq`, one after the other.
fn recovery_codes(text: &str) -> Vec<Span> {
    let is_code = |word: &Span| {
        text[word.clone()].split_once('-').is_some_and(|(left, right)| {
            GROUP_LEN.contains(&left.len()) && left.len() == right.len() && !right.contains('-')
        })
    };
    let codes =
        Vec::from_iter(runs(text, |c| c.is_ascii_alphanumeric() || c == '-').filter(is_code));
    let is_sheet = |codes: &&[Span]| {
        let all = &text[codes[0].start..codes[codes.len() - 1].end];
        codes.len() >= MIN_CODES
            && !all.contains(char::is_uppercase)
            && has_digit(all)
            && is_noise(all)
            && !Surroundings::of(text, &codes[0]).explain()
    };
    let sheets = codes.chunk_by(|a, b| !text[a.end..b.start].contains(char::is_alphabetic));
    sheets.filter(is_sheet).flatten().cloned().collect()
}

/// Whether `word` is as long as the groups of `row`, and parted from them as they are.
fn goes_on(text: &str, row: &[Span], word: &Span) -> bool {
    let (Some(first), Some(last)) = (row.first(), row.last()) else { return false };
    let gap = &text[last.end..word.start];
    word.len() == first.len() && (gap == " " || gap == "-") && text[first.end..].starts_with(gap)
}

fn secret(text: &str, row: &[Span]) -> Option<Span> {
    if row.len() < 3 || row.len() * row[0].len() < MIN_LEN {
        return None;
    }
    // Words of the sentence may have the groups' length too.
    let is_upper = !text[row[1].start..row[row.len() - 2].end].contains(char::is_lowercase);
    let is_group = |group: &Span| {
        let group = &text[group.clone()];
        let is_other_case = is_upper && group.chars().skip(1).all(char::is_lowercase);
        !is_other_case && !FUNCTION_WORDS.has(group)
    };
    let row = &row[row.iter().position(is_group)?..=row.iter().rposition(is_group)?];
    let span = row.first()?.start..row.last()?.end;
    let written = &text[span.clone()];
    let joined = written.replace([' ', '-'], "");
    // Names such as `h264 h265 x264 x265` repeat themselves.
    let is_varied = BTreeSet::from_iter(joined.bytes()).len() >= MIN_LEN / 2;
    let is_seed = is_upper && is_base32(&joined) && has_digit(&joined);
    if joined.len() < MIN_LEN || !is_varied || !(is_seed || is_noise(written)) {
        return None;
    }
    let around = Surroundings::of(text, &span);
    let is_whole = !around.before.ends_with(['-', '_']) && !around.after.starts_with(['-', '_']);
    let is_plain = has_digit(&joined)
        && !is_hex(&joined)
        && (is_base32(&joined) && row.len() >= 4 || is_upper && written.contains('-'));
    let is_secret = is_plain || around.mention(SEED_TOPICS) || around.mention(KEY_TOPICS);
    (is_whole && is_secret && !around.embed() && !around.explain()).then_some(span)
}
