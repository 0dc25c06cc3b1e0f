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

impl Notes {
    /// The first of `memories`, however long, and those of the others that fit.
    pub(crate) fn new(heading: &str, memories: &[Memory], cx: &Context) -> Self {
        let first = memories.first().map_or(0, |memory| memory.for_model(cx).len());
        Self::within(MAX_BYTES.max(frame(heading) + first), heading, memories, cx)
    }

    /// Those of `memories` that fit in `bytes`.
    pub(crate) fn within(bytes: usize, heading: &str, memories: &[Memory], cx: &Context) -> Self {
        let (mut lines, mut ids) = (String::new(), Vec::new());
        for memory in memories {
            let line = memory.for_model(cx);
            if frame(heading) + lines.len() + line.len() <= bytes {
                lines += &line;
                ids.push(memory.id.clone());
            }
        }
        if ids.is_empty() {
            return Self::default();
        }
        Self { text: format!("{OPEN}{heading}\n{lines}{CLOSE}"), ids }
    }
}

fn frame(heading: &str) -> usize {
    OPEN.len() + heading.len() + "\n".len() + CLOSE.len()
}
