//! The XLM-R forward pass, from token ids to the state of each text's first token.
//!
//! A batch is one matrix with a row for each token, its texts end to end and nothing padded.

use std::ops::Range;

use rayon::prelude::*;

use super::math::{self, View};
use super::weights::{Attention, FeedForward, HEAD_WIDTH, Layer, Norm, WIDTH, Weights};

/// Enough rows to share the cost of reading the weights, and few enough to stay in cache.
const BATCH_TOKENS: usize = 192;

/// One vector for each text, not yet scaled to length one.
pub(super) fn encode(weights: &Weights<'_>, mut texts: &[Vec<u32>]) -> Vec<Vec<f32>> {
    let mut batches = Vec::new();
    while !texts.is_empty() {
        let fitting =
            spans(texts.iter().map(Vec::len)).take_while(|span| span.end <= BATCH_TOKENS).count();
        batches.extend(texts.split_off(..fitting.max(1)));
    }
    batches.into_par_iter().flat_map_iter(|batch| encode_batch(weights, batch)).collect()
}

fn encode_batch(weights: &Weights<'_>, texts: &[Vec<u32>]) -> Vec<Vec<f32>> {
    let mut tokens = Rows {
        values: look_up(weights, texts),
        texts: spans(texts.iter().map(Vec::len)).collect(),
    };
    let [layers @ .., last] = &weights.layers;
    for layer in layers {
        tokens.values = transform(layer, &tokens, &tokens);
    }
    // Nothing reads the other tokens' final states, which saves most of a layer.
    let firsts = Rows {
        values: tokens
            .texts
            .iter()
            .flat_map(|text| &tokens.values[text.start * WIDTH..][..WIDTH])
            .copied()
            .collect(),
        texts: spans(texts.iter().map(|_| 1)).collect(),
    };
    transform(last, &firsts, &tokens).chunks_exact(WIDTH).map(<[f32]>::to_vec).collect()
}

/// Tokens' states, and which of them belong to each text.
struct Rows {
    values: Vec<f32>,
    texts: Vec<Range<usize>>,
}

fn spans(lengths: impl Iterator<Item = usize>) -> impl Iterator<Item = Range<usize>> {
    lengths.scan(0, |end, length| {
        *end += length;
        Some(*end - length..*end)
    })
}

fn look_up(weights: &Weights<'_>, texts: &[Vec<u32>]) -> Vec<f32> {
    let mut rows = Vec::with_capacity(texts.iter().map(Vec::len).sum::<usize>() * WIDTH);
    for text in texts {
        for (&id, position) in text.iter().zip(weights.positions.chunks_exact(WIDTH)) {
            let piece = &weights.pieces[id as usize * WIDTH..][..WIDTH];
            rows.extend(piece.iter().zip(position).map(|(&a, &b)| math::widen(a) + math::widen(b)));
        }
    }
    math::normalize(&weights.norm, &mut rows);
    rows
}

/// The next states of `rows`, each of which attends to its own text's part of `context`.
fn transform(layer: &Layer<'_>, rows: &Rows, context: &Rows) -> Vec<f32> {
    let attended = residual(&rows.values, &layer.attention, &layer.attention_norm, |shard| {
        attend(shard, rows, context)
    });
    residual(&attended, &layer.feed_forward, &layer.feed_forward_norm, |shard| {
        feed_forward(shard, &attended)
    })
}

/// Adds every shard's output to `rows`, in a fixed order so that no result depends on the threads.
fn residual<S: Sync>(
    rows: &[f32],
    shards: &[S],
    norm: &Norm<'_>,
    run: impl Fn(&S) -> Vec<f32> + Sync,
) -> Vec<f32> {
    let outputs: Vec<_> = shards.par_iter().map(&run).collect();
    let mut sums = rows.to_vec();
    for output in outputs {
        sums.iter_mut().zip(output).for_each(|(sum, value)| *sum += value);
    }
    math::normalize(norm, &mut sums);
    sums
}

fn attend(shard: &Attention<'_>, rows: &Rows, context: &Rows) -> Vec<f32> {
    let queries = math::linear(&shard.query, &rows.values);
    let keys = math::linear(&shard.key, &context.values);
    let values = math::linear(&shard.value, &context.values);
    let width = shard.output.inputs;
    let mut mixed = vec![0.0; queries.len()];
    let mut scores = Vec::new();
    for (asking, asked) in rows.texts.iter().zip(&context.texts) {
        scores.resize(asking.len() * asked.len(), 0.0);
        for column in (0..width).step_by(HEAD_WIDTH) {
            let head = |matrix, rows: &Range<usize>| {
                let matrix: &[f32] = matrix;
                View::new(&matrix[rows.start * width + column..], rows.len(), HEAD_WIDTH, width)
            };
            math::multiply(
                head(&queries, asking),
                head(&keys, asked).transposed(),
                &mut scores,
                asked.len(),
            );
            scores
                .chunks_exact_mut(asked.len())
                .for_each(|row| math::softmax(row, (HEAD_WIDTH as f32).sqrt()));
            let shares = View::new(&scores, asking.len(), asked.len(), asked.len());
            math::multiply(
                shares,
                head(&values, asked),
                &mut mixed[asking.start * width + column..],
                width,
            );
        }
    }
    math::project(&shard.output, &mixed)
}

fn feed_forward(shard: &FeedForward<'_>, rows: &[f32]) -> Vec<f32> {
    let mut hidden = math::linear(&shard.up, rows);
    math::gelu(&mut hidden);
    math::project(&shard.down, &hidden)
}
