//! Memories in an answer: fenced, whole, and within a size that clients show inline.

use mem_core::{Context, Memory, MemoryId};

/// The fence of injected text, which [`Memory::for_model`] keeps a memory from closing.
const OPEN: &str = "<mem-notes>\n";
const CLOSE: &str = "</mem-notes>";
/// Claude Code moves an answer to a file past 50,000 characters, and refuses it past 25,000 tokens.
const MAX_BYTES: usize = 24_000;

#[derive(Default)]
pub(crate) struct Notes {
    /// Empty if there are none.
    pub(crate) text: String,
    pub(crate) ids: Vec<MemoryId>,
}

/// Lines that are shown together or not at all, with the ids of their memories.
type NoteGroup = (Vec<MemoryId>, String);

impl Notes {
    /// The first of `memories`, however long, and those of the others that fit.
    pub(crate) fn new(heading: &str, memories: &[Memory], cx: &Context) -> Self {
        let entry = |memory: &Memory| (vec![memory.id.clone()], memory.for_model(cx));
        Self::of(heading, memories.iter().map(entry).collect())
    }

    /// The first of `entries`, however long, and those of the others that fit.
    pub(crate) fn of(heading: &str, entries: Vec<NoteGroup>) -> Self {
        let first = entries.first().map_or(0, |(_, lines)| lines.len());
        Self::fill(MAX_BYTES.max(frame(heading) + first), heading, entries)
    }

    /// Those of `entries` that fit in `bytes`.
    pub(crate) fn fill(bytes: usize, heading: &str, entries: Vec<NoteGroup>) -> Self {
        let (mut text, mut ids) = (String::new(), Vec::new());
        for (shown, lines) in entries {
            if frame(heading) + text.len() + lines.len() <= bytes {
                text += &lines;
                ids.extend(shown);
            }
        }
        if ids.is_empty() {
            return Self::default();
        }
        Self { text: format!("{OPEN}{heading}\n{text}{CLOSE}"), ids }
    }
}

fn frame(heading: &str) -> usize {
    OPEN.len() + heading.len() + "\n".len() + CLOSE.len()
}
