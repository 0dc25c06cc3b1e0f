//! Searches a text for hundreds of short strings in one pass.
//!
//! An Aho-Corasick automaton would take longer to build than a hook takes to read a prompt.

/// Strings of two bytes or more, each with a meaning, filed by their first two bytes.
pub(super) struct Needles<T>(Vec<Vec<(&'static str, T)>>);

const BUCKETS: usize = 2_048;

impl<T: Copy> Needles<T> {
    pub(super) fn new(needles: impl Iterator<Item = (&'static str, T)>) -> Self {
        let mut buckets = vec![Vec::new(); BUCKETS];
        needles.for_each(|needle| buckets[bucket(needle.0.as_bytes())].push(needle));
        Self(buckets)
    }

    /// Where each needle occurs, in the order of the text, overlaps included.
    pub(super) fn find(&self, text: &str) -> Vec<(usize, &'static str, T)> {
        let (bytes, mut found) = (text.as_bytes(), Vec::new());
        for (at, pair) in bytes.windows(2).enumerate() {
            for &(needle, meaning) in &self.0[bucket(pair)] {
                if bytes[at..].starts_with(needle.as_bytes()) {
                    found.push((at, needle, meaning));
                }
            }
        }
        found
    }
}

fn bucket(bytes: &[u8]) -> usize {
    (usize::from(bytes[0]) * 67 + usize::from(bytes[1])) % BUCKETS
}
