//! The model's shape, and the order of its weights in the prepared file.
//!
//! Each half of a layer is cut into [`SHARDS`] that need nothing from one another until their
//! outputs are summed, so threads meet only twice a layer.

use std::array::from_fn;
use std::ops::Range;

pub(super) const WIDTH: usize = 384;
pub(super) const HEAD_WIDTH: usize = 32;
pub(super) const PIECES: usize = 250_002;
pub(super) const MAX_TOKENS: usize = 512;
pub(super) const SHARDS: usize = 4;
/// The outputs in one panel of a [`Matrix`]. Widened, a panel fits a 32 KB first-level cache.
pub(super) const PANEL: usize = 16;
const LAYERS: usize = 6;
const HIDDEN: usize = 1536;
/// XLM-R numbers its positions from just past the padding token.
const FIRST_POSITION: usize = 2;

/// How many weights [`Weights::lay_out`] takes.
pub(super) const COUNT: usize = DENSE_COUNT + PIECES * WIDTH;

/// How many come before the pieces' embeddings, of which a text reads only a few.
pub(super) const DENSE_COUNT: usize = {
    let attention = 4 * WIDTH * WIDTH + 3 * WIDTH;
    let feed_forward = 2 * WIDTH * HIDDEN + HIDDEN;
    let norm = 3 * WIDTH;
    LAYERS * (attention + feed_forward + 2 * norm) + norm + MAX_TOKENS * WIDTH
};

/// The upper half of an `f32`, little-endian: the precision that the model is published in.
pub(super) type Bf16 = [u8; 2];

pub(super) struct Weights<'a> {
    pub(super) layers: [Layer<'a>; LAYERS],
    pub(super) norm: Norm<'a>,
    pub(super) positions: &'a [Bf16],
    pub(super) pieces: &'a [Bf16],
}

pub(super) struct Layer<'a> {
    pub(super) attention: [Attention<'a>; SHARDS],
    pub(super) attention_norm: Norm<'a>,
    pub(super) feed_forward: [FeedForward<'a>; SHARDS],
    pub(super) feed_forward_norm: Norm<'a>,
}

/// A few of a layer's heads.
pub(super) struct Attention<'a> {
    pub(super) query: Linear<'a>,
    pub(super) key: Linear<'a>,
    pub(super) value: Linear<'a>,
    pub(super) output: Matrix<'a>,
}

/// A share of a layer's hidden units.
pub(super) struct FeedForward<'a> {
    pub(super) up: Linear<'a>,
    pub(super) down: Matrix<'a>,
}

pub(super) struct Linear<'a> {
    pub(super) matrix: Matrix<'a>,
    pub(super) bias: &'a [Bf16],
}

/// Panels of [`PANEL`] outputs, each stored input by input: the order in which a product reads them.
pub(super) struct Matrix<'a> {
    pub(super) panels: &'a [Bf16],
    pub(super) inputs: usize,
    pub(super) outputs: usize,
}

/// A layer norm, with the bias that is added just before it.
pub(super) struct Norm<'a> {
    pub(super) bias: &'a [Bf16],
    pub(super) scale: &'a [Bf16],
    pub(super) shift: &'a [Bf16],
}

/// Where a run of the prepared weights comes from in the published tensors.
pub(super) enum WeightRun {
    Values { tensor: String, range: Range<usize> },
    Panels { tensor: String, outputs: Range<usize>, inputs: Range<usize> },
}

impl<'a> Weights<'a> {
    /// Views the [`COUNT`] weights of a prepared file.
    pub(super) fn read(mut weights: &'a [Bf16]) -> Self {
        Self::lay_out(&mut |run| {
            let (taken, rest) = weights.split_at(match run {
                WeightRun::Values { range, .. } => range.len(),
                WeightRun::Panels { outputs, inputs, .. } => outputs.len() * inputs.len(),
            });
            weights = rest;
            taken
        })
    }

    /// What a prepared file holds, in order.
    pub(super) fn runs() -> Vec<WeightRun> {
        let mut runs = Vec::new();
        Self::lay_out(&mut |run| {
            runs.push(run);
            &[]
        });
        runs
    }

    /// The one statement of the order, for both reading and writing.
    fn lay_out(take: &mut dyn FnMut(WeightRun) -> &'a [Bf16]) -> Self {
        let mut next = Cursor(take);
        let positions = FIRST_POSITION * WIDTH..(FIRST_POSITION + MAX_TOKENS) * WIDTH;
        Self {
            layers: from_fn(|layer| next.layer(&format!("encoder.layer.{layer}"))),
            // Every token is of the first type, so that type's embedding acts as a bias.
            norm: next.norm("embeddings", "token_type_embeddings.weight"),
            positions: next.values("embeddings.position_embeddings.weight".into(), positions),
            pieces: next.values("embeddings.word_embeddings.weight".into(), 0..PIECES * WIDTH),
        }
    }
}

struct Cursor<'t, 'a>(&'t mut dyn FnMut(WeightRun) -> &'a [Bf16]);

impl<'a> Cursor<'_, 'a> {
    fn layer(&mut self, layer: &str) -> Layer<'a> {
        let share =
            |shard: usize, whole: usize| shard * whole / SHARDS..(shard + 1) * whole / SHARDS;
        Layer {
            attention: from_fn(|shard| Attention {
                query: self.linear(layer, "attention.self.query", share(shard, WIDTH)),
                key: self.linear(layer, "attention.self.key", share(shard, WIDTH)),
                value: self.linear(layer, "attention.self.value", share(shard, WIDTH)),
                output: self.matrix(layer, "attention.output.dense", 0..WIDTH, share(shard, WIDTH)),
            }),
            attention_norm: self.norm(&format!("{layer}.attention.output"), "dense.bias"),
            feed_forward: from_fn(|shard| FeedForward {
                up: self.linear(layer, "intermediate.dense", share(shard, HIDDEN)),
                down: self.matrix(layer, "output.dense", 0..WIDTH, share(shard, HIDDEN)),
            }),
            feed_forward_norm: self.norm(&format!("{layer}.output"), "dense.bias"),
        }
    }

    fn linear(&mut self, layer: &str, name: &str, outputs: Range<usize>) -> Linear<'a> {
        Linear {
            matrix: self.matrix(layer, name, outputs.clone(), 0..WIDTH),
            bias: self.values(format!("{layer}.{name}.bias"), outputs),
        }
    }

    fn matrix(
        &mut self,
        layer: &str,
        name: &str,
        outputs: Range<usize>,
        inputs: Range<usize>,
    ) -> Matrix<'a> {
        Matrix {
            inputs: inputs.len(),
            outputs: outputs.len(),
            panels: self.0(WeightRun::Panels {
                tensor: format!("{layer}.{name}.weight"),
                outputs,
                inputs,
            }),
        }
    }

    fn norm(&mut self, module: &str, bias: &str) -> Norm<'a> {
        let [bias, scale, shift] = [bias, "LayerNorm.weight", "LayerNorm.bias"]
            .map(|name| self.values(format!("{module}.{name}"), 0..WIDTH));
        Norm { bias, scale, shift }
    }

    fn values(&mut self, tensor: String, range: Range<usize>) -> &'a [Bf16] {
        self.0(WeightRun::Values { tensor, range })
    }
}
