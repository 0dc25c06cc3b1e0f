//! Finds the key in the path of a webhook or a push address, where knowing it is the right to post.

use super::runs;
use super::surroundings::Surroundings;
use super::token::{is_token_char, names_record, split_prefix};
use crate::language::words::shapes::{HOOK_STEPS, HOOK_TOPICS, PAGE_STEPS, RECORDS};
use crate::redact::Span;
use crate::redact::noise::{has_both_cases, has_digit, has_letter, is_hex, is_noise, is_uuid};

/// The fewest characters of a key that the address announces, and of one that only the talk does.
const MIN_ANNOUNCED: usize = 7;
const MIN_TOLD: usize = 16;

pub(in crate::redact) fn find(text: &str) -> Vec<Span> {
    if !text.contains("://") {
        return Vec::new();
    }
    let addresses = runs(text, |c| is_token_char(c) || "./:@%~".contains(c));
    addresses.flat_map(|address| keys(text, &address)).collect()
}

fn keys(text: &str, address: &Span) -> Vec<Span> {
    let Some((_, rest)) = text[address.clone()].split_once("://") else { return Vec::new() };
    let (start, path) = (address.end - rest.len(), rest.find('/').unwrap_or(rest.len()));
    if !runs(&rest[path..], is_token_char).any(|step| step.len() >= MIN_ANNOUNCED) {
        return Vec::new();
    }
    let is_told = Surroundings::of(text, address).mention(HOOK_TOPICS);
    // The nearest step that names something decides, as in `/hooks/7/events/X`.
    let mut min_len = is_told.then_some(MIN_TOLD);
    let mut spans = Vec::new();
    let mut previous = "";
    for step in runs(rest, is_token_char) {
        let (prefix, tail) = split_prefix(&rest[step.clone()]);
        let is_generated = step.start > path && is_generated(tail);
        for word in if is_generated { prefix } else { &rest[step.clone()] }.split(['-', '_']) {
            let singular = word.strip_suffix('s').unwrap_or(word);
            if HOOK_STEPS.has(singular) {
                min_len = Some(MIN_ANNOUNCED);
            } else if PAGE_STEPS.has(singular)
                || (step.start > path && RECORDS.has(singular))
                || (is_generated && names_record(word))
            {
                min_len = None;
            }
        }
        let is_file = rest[step.end..]
            .strip_prefix('.')
            .is_some_and(|extension| !extension.is_empty() && !HOOK_STEPS.opens(extension));
        // An API puts the name of a collection before an id, so noise at its root is a key.
        let is_at_root = matches!(previous.as_bytes(), [b'v', b'0'..=b'9'])
            || (step.start == path + 1 && rest.starts_with("api."));
        let least =
            min_len.or((is_at_root && prefix.is_empty() && !is_uuid(tail)).then_some(MIN_TOLD));
        if is_generated && !is_file && least.is_some_and(|min| tail.len() >= min) {
            spans.push(start + step.start..start + step.end);
        }
        previous = &rest[step];
    }
    spans
}

fn is_generated(step: &str) -> bool {
    if is_hex(step) {
        return step.len() >= MIN_TOLD && has_letter(step) && has_digit(step);
    }
    // The slug of an article has dashes and one case.
    !step.starts_with("0x")
        && is_noise(step)
        && (has_both_cases(step) || (has_digit(step) && !step.contains('-')))
}
