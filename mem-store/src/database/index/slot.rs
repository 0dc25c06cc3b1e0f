//! Where something stands in an index.

use std::ops::Range;

/// A partition has room for 16 million entries.
const POSITION_BITS: u32 = 24;

/// An entry's partition in the high bits, and its position there in the low ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::database) struct Slot(pub(in crate::database) i64);

impl Slot {
    pub(in crate::database) fn new(partition: i64, position: usize) -> Self {
        Self(partition << POSITION_BITS | position as i64)
    }

    /// Every slot that a partition can have.
    pub(in crate::database) fn all_in(partition: i64) -> Range<i64> {
        Self::new(partition, 0).0..Self::new(partition + 1, 0).0
    }

    pub(in crate::database) fn partition(self) -> i64 {
        self.0 >> POSITION_BITS
    }

    pub(in crate::database) fn position(self) -> usize {
        (self.0 & ((1 << POSITION_BITS) - 1)) as usize
    }
}
