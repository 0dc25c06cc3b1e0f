//! The keyword score: BM25, scaled so that it means the same for every query.

/// How quickly more occurrences of a term stop counting. Memories are short, so soon.
const K1: f32 = 0.9;
/// How much a long memory is discounted.
const B: f32 = 0.4;
/// The usual values of the two, for texts of any length.
const LONG_TEXT: (f32, f32) = (1.2, 0.75);

/// The keyword weights of one query over one set of memories.
#[derive(Debug, Clone)]
pub struct Bm25 {
    /// For each query term, its inverse document frequency over the query's scale.
    weights: Vec<f32>,
    mean_length: f32,
}

impl Bm25 {
    /// `terms` gives each term's weight in the query, and the number of memories that have it.
    pub(crate) fn new(
        memories: u64,
        total_length: u64,
        terms: impl IntoIterator<Item = (f32, u64)>,
    ) -> Self {
        let idf = |frequency: u64| {
            let frequency = frequency.max(1) as f32;
            (1.0 + ((memories as f32 - frequency).max(0.0) + 0.5) / (frequency + 0.5)).ln()
        };
        let idfs: Vec<f32> =
            terms.into_iter().map(|(weight, frequency)| weight * idf(frequency)).collect();
        // Between the most that the query could score and one rare term: a long query need not
        // match whole, and a short one cannot score high on a common word.
        let scale = (idfs.iter().sum::<f32>() * idf(1)).sqrt();
        Self {
            weights: idfs.iter().map(|idf| idf / scale).collect(),
            mean_length: total_length.max(1) as f32 / memories.max(1) as f32,
        }
    }

    /// What the query's term at `index` adds for a memory of `length` terms that has it `count` times.
    #[inline]
    pub fn weight(&self, index: usize, count: u8, length: u32) -> f32 {
        self.saturated(index, count.into(), length, (K1, B))
    }

    /// The same for a whole turn or session.
    pub(crate) fn weight_in_long_text(&self, index: usize, count: u32, length: u32) -> f32 {
        self.saturated(index, count as f32, length, LONG_TEXT)
    }

    #[inline]
    fn saturated(&self, index: usize, count: f32, length: u32, (k1, b): (f32, f32)) -> f32 {
        self.weights[index] * count * (k1 + 1.0)
            / (count + k1 * (1.0 - b + b * length as f32 / self.mean_length))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_rare_term_in_an_average_memory_scores_one_at_any_size() {
        for memories in [1, 10, 100_000] {
            assert!(
                (Bm25::new(memories, memories * 20, [(1.0, 1)]).weight(0, 1, 20) - 1.0).abs()
                    < 1e-5
            );
        }
    }

    #[test]
    fn rare_terms_and_short_memories_weigh_more() {
        let bm25 = Bm25::new(1_000, 20_000, [(1.0, 2), (1.0, 500)]);
        assert!(bm25.weight(0, 1, 20) > 5.0 * bm25.weight(1, 1, 20));
        assert!(bm25.weight(0, 1, 10) > bm25.weight(0, 1, 200));
        assert_eq!(bm25.weight(0, 0, 20), 0.0);
    }
}
