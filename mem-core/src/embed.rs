//! What the engine needs from an embedding model.

/// Turns text into vectors whose dot product says how alike two texts are in meaning.
pub trait Embedder: Send {
    /// Which model this is, and how to read its similarities.
    fn profile(&self) -> &Profile;

    /// One embedding for each text, in order. A text past the model's limit is cut at its end.
    fn embed(&self, texts: &[&str]) -> Result<Vec<Embedding>, EmbedError>;

    /// Whether texts leave the process. The engine then redacts a query before cutting it into parts.
    fn is_remote(&self) -> bool {
        false
    }
}

impl<E: Embedder + ?Sized> Embedder for Box<E> {
    fn profile(&self) -> &Profile {
        (**self).profile()
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Embedding>, EmbedError> {
        (**self).embed(texts)
    }

    fn is_remote(&self) -> bool {
        (**self).is_remote()
    }
}

/// An embedder could not answer. The engine carries on with keywords.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct EmbedError(Box<dyn std::error::Error + Send + Sync>);

impl EmbedError {
    /// Wraps the embedder's own error, or a message.
    pub fn new(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self(cause.into())
    }
}

/// The meaning of a text, as a vector of length one.
#[derive(Debug, Clone, PartialEq)]
pub struct Embedding(Vec<f32>);

impl Embedding {
    /// Scales `values` to length one. A vector with no direction becomes zero, and resembles nothing.
    pub fn new(mut values: Vec<f32>) -> Self {
        let length = dot(&values, &values).sqrt();
        for value in &mut values {
            *value = if length.is_normal() { *value / length } else { 0.0 };
        }
        Self(values)
    }

    /// The components.
    pub fn values(&self) -> &[f32] {
        &self.0
    }

    /// From -1 to 1, where 1 is the same meaning.
    pub fn cosine(&self, other: &Self) -> f32 {
        dot(&self.0, &other.0)
    }

    /// The direction of this and `weight` times `other` together.
    pub(crate) fn plus(&self, other: &Self, weight: f32) -> Self {
        Self::new(self.0.iter().zip(&other.0).map(|(own, other)| own + weight * other).collect())
    }
}

/// Sums in eight lanes, which the compiler may vectorise; it may not reorder a plain sum of floats.
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a_lanes, a_rest), (b_lanes, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a_lanes.iter().zip(b_lanes) {
        for lane in 0..8 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

/// A model's identity, with the thresholds that were measured for it.
#[derive(Debug, Clone, PartialEq)]
pub struct Profile {
    name: String,
    dimension: usize,
}

impl Profile {
    const BUILTIN: &str = "ibm-granite/granite-embedding-107m-multilingual";

    /// The model that mem ships with, and was tuned on.
    pub fn builtin() -> Self {
        Self::new(Self::BUILTIN, 384)
    }

    /// Any other model. mem has no measurements for it, so its threshold is cautious.
    pub fn new(name: impl Into<String>, dimension: usize) -> Self {
        Self { name: name.into(), dimension }
    }

    /// The model's name. Vectors from two names are never compared.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The length of its vectors.
    pub fn dimension(&self) -> usize {
        self.dimension
    }

    /// Whether mem's thresholds and trained weights were measured on this model.
    pub fn is_tuned(&self) -> bool {
        self.name == Self::BUILTIN
    }
}
