//! The priority queue that the searches share.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A min-heap of items by a key that is not negative. Of equal keys the lesser item comes first.
///
/// Such floats sort as their bits do, so a key and its item compare as one integer, with no branch.
#[derive(Clone, Debug, Default)]
pub(crate) struct MinHeap(BinaryHeap<Reverse<u128>>);

impl MinHeap {
    #[inline]
    pub fn push(&mut self, key: f64, item: usize) {
        debug_assert!(key.is_sign_positive());
        self.0.push(Reverse(u128::from(key.to_bits()) << 64 | item as u128));
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(f64, usize)> {
        self.0.pop().map(unpack)
    }

    #[inline]
    pub fn peek(&self) -> Option<(f64, usize)> {
        self.0.peek().copied().map(unpack)
    }

    /// The least key, or infinity if the heap is empty.
    #[inline]
    pub fn least(&self) -> f64 {
        self.peek().map_or(f64::INFINITY, |(key, _)| key)
    }

    /// Pops the least entry only if its key is at most `limit`.
    #[inline]
    pub fn pop_up_to(&mut self, limit: f64) -> Option<(f64, usize)> {
        if self.least() <= limit { self.pop() } else { None }
    }
}

#[inline]
fn unpack(Reverse(entry): Reverse<u128>) -> (f64, usize) {
    (f64::from_bits((entry >> 64) as u64), entry as usize)
}
