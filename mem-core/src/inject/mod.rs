//! The text that is put before the model: fenced, in whole memories, and within the budget.

mod line;
mod tokens;

use jiff::civil::date;

use crate::{Context, Memory, MemoryId};

/// The name of the tag around injected text.
const FENCE: &str = "mem-notes";
/// Claude Code replaces a hook's context with a short preview past 10,000 UTF-16 units.
const MAX_UNITS: usize = 9_900;
/// Nothing is counted while a hook runs. mem's own English has over three bytes to a token.
const BYTES_PER_TOKEN: usize = 3;

/// Text for the model's context.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Injection {
    /// Empty when there is nothing to say.
    pub text: String,
    /// The memories in it.
    pub ids: Vec<MemoryId>,
    /// At least as many tokens as it has.
    pub tokens: usize,
}

/// What a memory's line costs.
pub(crate) fn count_tokens(memory: &Memory) -> u32 {
    // Every date costs the same.
    tokens::count(&line::whole(memory, date(2000, 1, 1))) as u32
}

/// A size in both of the measures that limit an injection.
#[derive(Clone, Copy)]
struct Size {
    tokens: usize,
    units: usize,
}

impl Size {
    fn of(text: &str, tokens: usize) -> Self {
        Self { tokens, units: text.encode_utf16().count() }
    }

    fn minus(self, other: Self) -> Option<Self> {
        Some(Self {
            tokens: self.tokens.checked_sub(other.tokens)?,
            units: self.units.checked_sub(other.units)?,
        })
    }
}

/// Fills an injection until its budget is spent.
pub(crate) struct Builder<'a> {
    cx: &'a Context,
    opening: String,
    /// Each with the place by which it is sorted.
    lines: Vec<(usize, String)>,
    ids: Vec<MemoryId>,
    max_tokens: usize,
    /// The room beside the frame, and what is left of it.
    room: Size,
    left: Size,
}

impl<'a> Builder<'a> {
    /// `heading` is mem's own English, and says what the memories are.
    pub(crate) fn new(cx: &'a Context, heading: &'static str, max_tokens: usize) -> Self {
        let opening = format!("<{FENCE}>\n{heading}\n");
        let frame = format!("{opening}</{FENCE}>");
        let budget = Size { tokens: max_tokens, units: MAX_UNITS };
        let room = budget
            .minus(Size::of(&frame, frame.len().div_ceil(BYTES_PER_TOKEN)))
            .unwrap_or(Size { tokens: 0, units: 0 });
        Self { cx, opening, lines: Vec::new(), ids: Vec::new(), max_tokens, room, left: room }
    }

    /// Adds `memory` at the end, if it fits.
    pub(crate) fn add(&mut self, memory: &Memory) -> bool {
        self.add_to(0, memory)
    }

    /// Adds `memory` at the end of a section, if it fits. One that could never fit is cut to its first sentence.
    pub(crate) fn add_to(&mut self, section: usize, memory: &Memory) -> bool {
        let date = self.cx.date(memory.created_at);
        let mut text = line::whole(memory, date);
        let mut size = Size::of(&text, memory.tokens as usize);
        if self.room.minus(size).is_none() {
            text = line::stub(memory, date);
            // No text has more tokens than bytes.
            size = Size::of(&text, text.len());
        }
        let fits = self.push(section, text, size);
        self.ids.extend(fits.then(|| memory.id.clone()));
        fits
    }

    /// Adds a line of mem's own `words` followed by the person's `names`, if it fits.
    pub(crate) fn remark(&mut self, section: usize, words: &str, names: &str) -> bool {
        let text = format!("{words}{}\n", line::defuse(names));
        let size =
            Size::of(&text, words.len().div_ceil(BYTES_PER_TOKEN) + text.len() - words.len());
        self.push(section, text, size)
    }

    /// Puts one plain line before the fence, if it fits.
    pub(crate) fn open_with(&mut self, line: &str) {
        let line = format!("{}\n", line::defuse(line));
        if let Some(left) = self.left.minus(Size::of(&line, line.len())) {
            self.left = left;
            self.opening.insert_str(0, &line);
        }
    }

    /// Runs `fill` with `tokens` of the budget held back, for a remark on what did not fit.
    pub(crate) fn holding_back(&mut self, tokens: usize, fill: impl FnOnce(&mut Self)) {
        let held = Size {
            tokens: tokens.min(self.left.tokens / 4),
            units: (tokens * BYTES_PER_TOKEN).min(self.left.units / 4),
        };
        let room = self.room;
        self.left = self.left.minus(held).unwrap_or(self.left);
        self.room = room.minus(held).unwrap_or(room);
        fill(self);
        self.room = room;
        self.left =
            Size { tokens: self.left.tokens + held.tokens, units: self.left.units + held.units };
    }

    fn push(&mut self, section: usize, text: String, size: Size) -> bool {
        let Some(left) = self.left.minus(size) else { return false };
        self.left = left;
        self.lines.push((section, text));
        true
    }

    pub(crate) fn finish(mut self) -> Injection {
        if self.lines.is_empty() {
            return Injection::default();
        }
        self.lines.sort_by_key(|(section, _)| *section);
        let lines: String = self.lines.into_iter().map(|(_, line)| line).collect();
        Injection {
            text: format!("{}{lines}</{FENCE}>", self.opening),
            ids: self.ids,
            tokens: self.max_tokens - self.left.tokens,
        }
    }
}

impl Memory {
    /// This memory as one list item for a model, with its id, date, kind and origin.
    pub fn for_model(&self, cx: &Context) -> String {
        line::whole(self, cx.date(self.created_at))
    }
}
