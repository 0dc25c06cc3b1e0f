//! Fitting text into calls: a session's turns into as few as will hold them, and lists into a share.

use std::ops::Range;

use mem_core::count_tokens;
use serde_json::{Map, Value, json};

use super::conversation::Conversation;
use super::fixes::Fix;
use crate::transcript::Turn;

/// The bytes that are kept of a message and of a reply, from the most generous cut to the tightest.
/// The person's words give way last, as most of what lasts is in them.
const CUTS: [(usize, usize); 5] =
    [(2_400, 2_400), (1_600, 1_400), (1_200, 900), (900, 600), (800, 400)];
const COMMAND_BYTES: usize = 200;
const MAX_ANSWERS: usize = 6;

/// Some consecutive turns, in JSON lines, so that no reply can pass for the person.
pub(super) struct Excerpt {
    pub(super) turns: Range<usize>,
    pub(super) text: String,
    pub(super) tokens: usize,
}

/// The fewest excerpts of at most `tokens` that hold all of `session`, cut no more than that takes.
pub(super) fn excerpts(session: &Conversation, tokens: usize) -> Vec<Excerpt> {
    let mut best: Vec<Excerpt> = Vec::new();
    for cut in CUTS {
        let lines =
            session.turns.iter().map(|turn| line(turn, session.fixes_in(turn), cut, tokens));
        let packed = pack(lines, tokens);
        if best.is_empty() || packed.len() < best.len() {
            best = packed;
        }
        if best.len() == 1 {
            break;
        }
    }
    best
}

fn pack(lines: impl Iterator<Item = (String, usize)>, limit: usize) -> Vec<Excerpt> {
    let mut packed: Vec<Excerpt> = Vec::new();
    for (at, (text, tokens)) in lines.enumerate() {
        match packed.last_mut().filter(|last| last.tokens + tokens <= limit) {
            Some(last) => {
                (last.turns.end, last.tokens) = (at + 1, last.tokens + tokens);
                last.text += &text;
            }
            None => packed.push(Excerpt { turns: at..at + 1, text, tokens }),
        }
    }
    packed
}

/// The turn's line and its tokens, cut further if it would not fit in a call by itself.
fn line(
    turn: &Turn,
    fixes: &[Fix],
    (typed, reply): (usize, usize),
    limit: usize,
) -> (String, usize) {
    let answers = turn.responses.iter().take(MAX_ANSWERS).map(|answer| {
        let question = answer.question.as_deref().unwrap_or("(refusing a tool call)");
        json!({"to": ends(question, typed / 6), "answered": ends(&answer.words, typed / 2)})
    });
    let commands = fixes.iter().map(|fix| {
        let [failed, output, worked] = [&fix.failed, &fix.output, &fix.worked]
            .map(|text| ends(text, COMMAND_BYTES.min(typed)));
        json!({"failed": failed, "with": output, "worked": worked})
    });
    let fields = [
        ("turn", turn.number.into()),
        ("user", ends(&turn.typed, typed).into()),
        ("answers", answers.collect()),
        ("commands", commands.collect()),
        ("agent", ends(&turn.reply, reply).into()),
    ];
    let present =
        fields.into_iter().filter(|(_, value): &(_, Value)| *value != "" && *value != json!([]));
    let object: Map<_, _> = present.map(|(name, value)| (name.to_owned(), value)).collect();
    let text = format!("{}\n", Value::Object(object));
    match count_tokens(&text) {
        tokens if tokens > limit && typed > 0 => line(turn, fixes, (typed / 2, reply / 2), limit),
        tokens => (text, tokens),
    }
}

/// `text` in about `bytes`, without its middle: the request comes first, and what is left last.
pub(super) fn ends(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.to_owned();
    }
    let head = (0..=bytes * 3 / 5).rfind(|&at| text.is_char_boundary(at));
    let tail = (text.len() - bytes * 2 / 5..).find(|&at| text.is_char_boundary(at));
    format!("{} … {}", &text[..head.unwrap_or(0)], &text[tail.unwrap_or(text.len())..])
}

/// A heading with as many of `lines` as fit in `tokens`, or nothing if there are none.
pub(super) fn section(
    heading: &str,
    lines: impl IntoIterator<Item = String>,
    mut tokens: usize,
) -> String {
    let fits = |line: &String| {
        let left = tokens.checked_sub(count_tokens(line) + 1);
        left.map(|left| tokens = left).is_some()
    };
    let lines: String = lines.into_iter().filter(fits).map(|line| line + "\n").collect();
    if lines.is_empty() { lines } else { format!("\n{heading}\n{lines}") }
}
