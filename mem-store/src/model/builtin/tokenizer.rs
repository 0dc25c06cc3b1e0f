//! Turns text into the model's token ids, as SentencePiece's unigram model does.
//!
//! The `tokenizers` crate needs over a second to load this vocabulary. Compiled once into an
//! automaton, it is searched where it lies.

use fst::raw::{Builder, Fst, Output};
pub(super) use spm_precompiled::Precompiled as Normalizer;

use super::weights::MAX_TOKENS;

const START: u32 = 0;
const END: u32 = 2;
const UNKNOWN: u32 = 3;
/// Left out of the automaton, so that a text which spells one is read as plain text.
const SPECIAL: [&str; 5] = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"];
/// Begins every word, in place of the space before it.
const WORD_MARK: char = '▁';
/// SentencePiece scores an unknown character ten below the vocabulary's rarest piece.
const UNKNOWN_SCORE: f64 = -20.3647518157959 - 10.0;
/// How many bytes of a long text are tried first.
const FIRST_WINDOW: usize = 4096;
/// Tokens read past the limit, so that the word cut by the window's edge is not among those kept.
const MARGIN: usize = 64;

/// A piece's log probability, as a little-endian `f64`. An `f32` would break ties differently.
pub(super) type Score = [u8; 8];

/// The tokeniser's tables, as the prepared file holds them.
pub(super) struct Vocabulary {
    pub(super) charsmap: Vec<u8>,
    /// An automaton from each piece to its id.
    pub(super) pieces: Vec<u8>,
    pub(super) scores: Vec<Score>,
}

impl Vocabulary {
    /// `pieces` holds each piece with its score, in the order of their ids.
    pub(super) fn compile(charsmap: Vec<u8>, pieces: &[(String, f64)]) -> fst::Result<Self> {
        let mut sorted: Vec<_> = pieces.iter().map(|(piece, _)| piece.as_str()).zip(0..).collect();
        sorted.retain(|(piece, _)| !SPECIAL.contains(piece));
        sorted.sort_unstable();
        let mut automaton = Builder::memory();
        sorted.into_iter().try_for_each(|(piece, id)| automaton.insert(piece, id))?;
        let scores = pieces.iter().map(|(_, score)| score.to_le_bytes()).collect();
        Ok(Self { charsmap, pieces: automaton.into_inner()?, scores })
    }
}

pub(super) struct Tokenizer<'a> {
    normalizer: &'a Normalizer,
    pieces: Fst<&'a [u8]>,
    scores: &'a [Score],
}

/// The last piece of the best reading of a word up to some byte.
#[derive(Clone, Copy)]
struct LastPiece {
    total: f64,
    start: usize,
    id: u32,
}

impl<'a> Tokenizer<'a> {
    pub(super) fn new(
        normalizer: &'a Normalizer,
        pieces: &'a [u8],
        scores: &'a [Score],
    ) -> fst::Result<Self> {
        Ok(Self { normalizer, pieces: Fst::new(pieces)?, scores })
    }

    /// Reads only as much of `text` as it takes to fill the model. The window doubles, so time stays linear.
    pub(super) fn encode(&self, text: &str) -> Vec<u32> {
        let text = text.trim();
        let mut window = FIRST_WINDOW;
        loop {
            let end =
                (window..text.len()).find(|&end| text.is_char_boundary(end)).unwrap_or(text.len());
            let mut ids = vec![START];
            self.push_words(&text[..end], &mut ids);
            if end == text.len() || ids.len() >= MAX_TOKENS + MARGIN {
                ids.truncate(MAX_TOKENS - 1);
                ids.push(END);
                return ids;
            }
            window *= 2;
        }
    }

    fn push_words(&self, text: &str, ids: &mut Vec<u32>) {
        let text = self.normalizer.normalize_string(text);
        for word in text.split([' ', WORD_MARK]).filter(|word| !word.is_empty()) {
            self.push_pieces(&format!("{WORD_MARK}{word}"), ids);
        }
        // An invisible character survives trimming and may then become a space.
        if text.ends_with([' ', WORD_MARK]) {
            self.push_pieces(&WORD_MARK.to_string(), ids);
        }
    }

    /// Finds the likeliest pieces of `word` by Viterbi's algorithm.
    fn push_pieces(&self, word: &str, ids: &mut Vec<u32>) {
        let mut best: Vec<Option<LastPiece>> = vec![None; word.len() + 1];
        for (start, character) in word.char_indices() {
            let before = best[start].map_or(0.0, |step| step.total);
            let mut offer = |length: usize, id, score: f64| {
                let (slot, total) = (&mut best[start + length], before + score);
                if slot.is_none_or(|step| total > step.total) {
                    *slot = Some(LastPiece { total, start, id });
                }
            };
            // Any real piece outscores this, so it stands only for a character that has none.
            offer(character.len_utf8(), UNKNOWN, UNKNOWN_SCORE);
            self.for_each_prefix(&word[start..], |length, id| {
                offer(length, id, f64::from_le_bytes(self.scores[id as usize]));
            });
        }
        let steps = std::iter::successors(best[word.len()], |step| best[step.start]);
        let mut backwards: Vec<_> = steps.map(|step| step.id).collect();
        backwards.dedup_by(|a, b| *a == UNKNOWN && *b == UNKNOWN);
        ids.extend(backwards.iter().rev());
    }

    /// Reports the length and id of each piece that `text` begins with.
    fn for_each_prefix(&self, text: &str, mut found: impl FnMut(usize, u32)) {
        let (mut node, mut output) = (self.pieces.root(), Output::zero());
        for (byte, length) in text.bytes().zip(1..) {
            let Some(index) = node.find_input(byte) else { return };
            let transition = node.transition(index);
            (node, output) = (self.pieces.node(transition.addr), output.cat(transition.out));
            if node.is_final() {
                found(length, output.cat(node.final_output()).value() as u32);
            }
        }
    }
}
