//! The XLM-R forward pass, from token ids to the state of each text's first token.
//!
//! A batch is one matrix with a row for each token, its texts end to end and nothing padded.

use std::ops::Range;

use rayon::prelude::*;

use super::math;
use super::product::{PanelRow, Strided, multiply};
use super::weights::{
    Attention, FeedForward, HEAD_WIDTH, Layer, Norm, PANEL, SHARDS, WIDTH, Weights,
};

/// Enough rows to share the cost of reading the weights, and few enough to stay in cache.
const BATCH_TOKENS: usize = 192;
const SHARD_WIDTH: usize = WIDTH / SHARDS;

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
    let firsts = tokens.texts.iter().flat_map(|text| &tokens.values[text.start * WIDTH..][..WIDTH]);
    let firsts =
        Rows { values: firsts.copied().collect(), texts: spans(texts.iter().map(|_| 1)).collect() };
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
    let mut mixed = vec![0.0; queries.len()];
    for (asking, asked) in rows.texts.iter().zip(&context.texts) {
        for column in (0..SHARD_WIDTH).step_by(HEAD_WIDTH) {
            let head =
                |rows: &Range<usize>| rows.start * SHARD_WIDTH + column..rows.end * SHARD_WIDTH;
            let (keys, values) = (&keys[head(asked)], &values[head(asked)]);
            attend_head(&queries[head(asking)], keys, values, &mut mixed[head(asking)]);
        }
    }
    math::project(&shard.output, &mixed)
}

/// One head of one text. Each slice starts at the head's first column, and has rows of [`SHARD_WIDTH`].
fn attend_head(queries: &[f32], keys: &[f32], values: &[f32], output: &mut [f32]) {
    let (asking, asked) = (queries.len().div_ceil(SHARD_WIDTH), keys.len().div_ceil(SHARD_WIDTH));
    let step = asked.next_multiple_of(PANEL);
    let mut scores = vec![0.0; asking * step];
    for (index, keys) in keys.chunks(PANEL * SHARD_WIDTH).enumerate() {
        let mut transposed = [PanelRow::default(); HEAD_WIDTH];
        for (column, key) in keys.chunks(SHARD_WIDTH).enumerate() {
            transposed.iter_mut().zip(key).for_each(|(PanelRow(row), &value)| row[column] = value);
        }
        let to = Strided { values: &mut scores[index * PANEL..], step };
        multiply(asking, Strided { values: queries, step: SHARD_WIDTH }, &transposed, to);
    }
    scores
        .chunks_exact_mut(step)
        .for_each(|row| math::softmax(&mut row[..asked], (HEAD_WIDTH as f32).sqrt()));
    for column in (0..HEAD_WIDTH).step_by(PANEL) {
        let panel: Vec<_> = values[column..]
            .chunks(SHARD_WIDTH)
            .map(|row| PanelRow(row.as_chunks().0[0]))
            .collect();
        let to = Strided { values: &mut output[column..], step: SHARD_WIDTH };
        multiply(asking, Strided { values: &scores, step }, &panel, to);
    }
}

fn feed_forward(shard: &FeedForward<'_>, rows: &[f32]) -> Vec<f32> {
    let mut hidden = math::linear(&shard.up, rows);
    math::gelu(&mut hidden);
    math::project(&shard.down, &hidden)
}
