//! The text that is put before the model: fenced, in whole memories, and within the budget.

mod line;
mod rivals;
mod token_count;

pub(crate) use line::defuse;
pub(crate) use rivals::Rivals;
pub use token_count::count_tokens;

use crate::{Context, Kind, Memory, MemoryId, Timestamp};

/// The name of the tag around injected text.
pub(crate) const FENCE: &str = "mem-notes";
/// Nothing is counted while a hook runs. mem's own English has over three bytes to a token.
const BYTES_PER_TOKEN: usize = 3;
const HOW_TO_REPLACE: &str =
    "If the user changes a rule, call remember with its id in replaces and their words in quote.\n";
const HOW_TO_SETTLE: &str =
    "Where notes may conflict, ask the user which holds before you rely on either.\n";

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
    /// The kind and the text of each of those memories, for telling the person without another read.
    #[doc(hidden)]
    pub notes: Vec<(Kind, String)>,
}

impl Injection {
    /// Adds what `more` has, inside the same fence.
    #[doc(hidden)]
    pub fn append(&mut self, more: Self) {
        let open = self.text.strip_suffix(&format!("</{FENCE}>"));
        self.text = match open.zip(more.text.strip_prefix(&format!("<{FENCE}>"))) {
            Some((first, second)) => format!("{first}{second}"),
            None => format!("{}{}", self.text, more.text),
        };
        self.ids.extend(more.ids);
        self.notes.extend(more.notes);
        self.tokens += more.tokens;
    }
}

/// What a memory's line costs.
pub(crate) fn cost(memory: &Memory) -> u32 {
    // Every date costs the same.
    count_tokens(&line::unasked(memory, &Context::new(None, Timestamp::UNIX_EPOCH), "")) as u32
}

/// A size in both of the measures that limit an injection.
#[derive(Clone, Copy, Default)]
struct Size {
    tokens: usize,
    units: usize,
}

impl Size {
    fn of(cx: &Context, text: &str, tokens: usize) -> Self {
        Self { tokens, units: cx.length_of(text) }
    }

    /// Of mem's own English.
    fn of_words(words: &str) -> Self {
        Self { tokens: words.len().div_ceil(BYTES_PER_TOKEN), units: words.len() }
    }

    fn plus(self, other: Self) -> Self {
        Self { tokens: self.tokens + other.tokens, units: self.units + other.units }
    }

    /// Takes `cost` off if there is that much, and returns whether there was.
    fn spend(&mut self, cost: Self) -> bool {
        let Some(left) = self.minus(cost) else { return false };
        *self = left;
        true
    }

    fn minus(self, other: Self) -> Option<Self> {
        Some(Self {
            tokens: self.tokens.checked_sub(other.tokens)?,
            units: self.units.checked_sub(other.units)?,
        })
    }
}

/// Fills an injection until its budget is spent.
pub(crate) struct InjectionBuilder<'a> {
    cx: &'a Context,
    opening: String,
    /// Each with the place by which it is sorted.
    lines: Vec<(usize, String)>,
    ids: Vec<MemoryId>,
    notes: Vec<(Kind, String)>,
    rivals: Rivals,
    max_tokens: usize,
    /// The room beside the frame, and what is left of it.
    room: Size,
    left: Size,
}

impl<'a> InjectionBuilder<'a> {
    /// `heading` is mem's own English, and says what the memories are.
    /// None of them is shown without its `rivals`.
    pub(crate) fn new(cx: &'a Context, heading: &str, max_tokens: usize, rivals: Rivals) -> Self {
        let opening = format!("<{FENCE}>\n{heading}\n");
        let frame = format!("{opening}</{FENCE}>");
        let budget = Size { tokens: max_tokens, units: cx.max_length };
        let room = budget.minus(Size::of_words(&frame)).unwrap_or_default();
        let (lines, ids, notes) = Default::default();
        Self { cx, opening, lines, ids, notes, rivals, max_tokens, room, left: room }
    }

    /// Adds `memory` at the end, if it fits.
    pub(crate) fn add(&mut self, memory: &Memory) -> bool {
        self.add_to(0, memory)
    }

    /// Adds `memory` with its rivals at the end of a section, if all fit, and returns whether it is
    /// in. What could never fit is cut to first sentences.
    pub(crate) fn add_to(&mut self, section: usize, memory: &Memory) -> bool {
        let mut sides = self.rivals.sides(memory);
        let advice = Some(HOW_TO_SETTLE)
            .filter(|advice| self.rivals.is_disputed(memory) && !self.opening.contains(advice))
            .unwrap_or_default();
        sides.retain(|(side, _)| !self.ids.contains(&side.id));
        let render = |is_whole: bool| {
            let (mut text, mut size) = (String::new(), Size::of_words(advice));
            for (side, mark) in &sides {
                let line = if is_whole { line::unasked } else { line::stub }(side, self.cx, mark);
                // No text has more tokens than bytes.
                let tokens = if is_whole { side.tokens as usize + mark.len() } else { line.len() };
                size = size.plus(Size::of(self.cx, &line, tokens));
                text += &line;
            }
            (text, size)
        };
        let (text, size) = Some(render(true))
            .filter(|&(_, size)| self.room.minus(size).is_some())
            .unwrap_or_else(|| render(false));
        if !self.left.spend(size) {
            return false;
        }
        let is_rule = |side: &Memory| matches!(side.kind, Kind::Preference | Kind::Decision);
        let may_change = sides.len() > 1 || sides.iter().any(|(side, _)| is_rule(side));
        self.opening += advice;
        self.lines.push((section, text));
        self.ids.extend(sides.iter().map(|(side, _)| side.id.clone()));
        self.notes.extend(sides.iter().map(|(side, _)| (side.kind, side.text.clone())));
        if may_change
            && !self.opening.contains(HOW_TO_REPLACE)
            && self.left.spend(Size::of_words(HOW_TO_REPLACE))
        {
            self.opening += HOW_TO_REPLACE;
        }
        true
    }

    /// The memories so far.
    pub(crate) fn ids(&self) -> &[MemoryId] {
        &self.ids
    }

    /// Adds a line of mem's own `words` followed by the person's `names`, if it fits.
    pub(crate) fn remark(&mut self, section: usize, words: &str, names: &str) -> bool {
        let text = format!("{words}{}\n", line::defuse(names));
        let tokens = words.len().div_ceil(BYTES_PER_TOKEN) + text.len() - words.len();
        let fits = self.left.spend(Size::of(self.cx, &text, tokens));
        self.lines.extend(fits.then_some((section, text)));
        fits
    }

    /// Puts one plain line before the fence, if it fits.
    pub(crate) fn open_with(&mut self, line: &str) {
        let line = format!("{}\n", line::defuse(line));
        if self.left.spend(Size::of(self.cx, &line, line.len())) {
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
        self.left.spend(held);
        self.room.spend(held);
        fill(self);
        self.room = room;
        self.left = self.left.plus(held);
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
            notes: self.notes,
            tokens: self.max_tokens - self.left.tokens,
        }
    }
}

impl Memory {
    /// This memory as one list item for a model, with its id, date, kind and origin.
    pub fn for_model(&self, cx: &Context) -> String {
        self.marked(cx, "")
    }

    pub(crate) fn marked(&self, cx: &Context, mark: &str) -> String {
        line::whole(self, cx, mark)
    }
}
