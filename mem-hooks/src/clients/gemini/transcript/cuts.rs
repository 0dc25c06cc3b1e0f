//! When the client took what a hook had added out of the model's context again: in a compression, a
//! rewind, or after a request that failed or was cancelled. No event tells of that.

use std::path::Path;

use jiff::Timestamp;
use memchr::memmem::find;
use serde_json::Value;

use crate::json;
use crate::transcript::ends;

/// How much of a transcript's end is searched, at each prompt.
const TAIL_BYTES: u64 = 256 << 10;
const REMOVALS: [&[u8]; 2] = [br#""$rewindTo":"#, br#""removeIds":"#];

/// About when that last happened, if it has lately.
pub(in crate::clients::gemini) fn last_cut(transcript: &Path) -> Option<Timestamp> {
    let tail = transcript.is_file().then(|| ends::tail(transcript, TAIL_BYTES))?.ok()?;
    let is_removal = |bytes: &[u8]| REMOVALS.iter().any(|mark| find(bytes, mark).is_some());
    if !is_removal(&tail) {
        return None;
    }
    let (mut messages, mut now, mut cut, mut is_undated) = (Vec::new(), None, None, false);
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', &tail) {
        let line = &tail[std::mem::replace(&mut start, end + 1)..end];
        if let Some(id) = text_after(line, r#"{"id":""#) {
            messages.push((id, find(line, b"<hook_context>").is_some()));
        } else if let Some(time) = text_after(line, r#"{"$set":{"lastUpdated":""#) {
            now = time.parse().ok();
            cut = if std::mem::take(&mut is_undated) { now } else { cut };
        } else if is_removal(line) && takes_context(line, &messages) {
            // A cut has no time of its own, and the one after it may be that of the next prompt.
            (cut, is_undated) = (now, now.is_none());
        }
    }
    cut
}

/// Whether a `removal` covers one of `messages` that has a hook's context, or an older one that may have.
fn takes_context(removal: &[u8], messages: &[(&str, bool)]) -> bool {
    let position = |id: &Value| messages.iter().position(|(known, _)| id == known);
    // The start of a long list may lie before the tail.
    let Ok(removal) = json::from_slice::<Value>(removal) else { return true };
    match removal["$patch"]["removeIds"].as_array() {
        Some(ids) => ids.iter().any(|id| position(id).is_none_or(|at| messages[at].1)),
        None => position(&removal["$rewindTo"])
            .is_none_or(|at| messages[at..].iter().any(|&(_, has_context)| has_context)),
    }
}

/// The string whose opening quote ends `start`.
fn text_after<'a>(line: &'a [u8], start: &str) -> Option<&'a str> {
    str::from_utf8(line.strip_prefix(start.as_bytes())?.split(|&byte| byte == b'"').next()?).ok()
}
