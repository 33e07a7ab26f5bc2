//! A queue that sorts distances only into buckets of one width, which takes no comparisons.

use super::MinHeap;

/// Distances beyond this many widths share one bucket.
const LAST: f64 = 1e15;

/// A ring of the next buckets, and a heap for what lies beyond them.
pub(crate) struct Buckets {
    width: f64,
    per_distance: f64,
    current: i64,
    ring: [Vec<u32>; 64],
    /// A bit for each bucket of the ring that holds something.
    occupied: u64,
    beyond: MinHeap,
}

impl Buckets {
    pub fn new(width: f64) -> Self {
        let ring = std::array::from_fn(|_| Vec::new());
        Self {
            width,
            per_distance: 1.0 / width,
            current: 0,
            ring,
            occupied: 0,
            beyond: MinHeap::default(),
        }
    }

    pub fn clear(&mut self) {
        self.ring.iter_mut().for_each(Vec::clear);
        (self.current, self.occupied, self.beyond) = (0, 0, MinHeap::default());
    }

    /// Whether a node at this distance was improved into an earlier bucket, and so is done.
    #[inline]
    pub fn has_passed(&self, distance: f64) -> bool {
        self.number(distance) < self.current
    }

    #[inline]
    fn number(&self, distance: f64) -> i64 {
        let number = distance * self.per_distance;
        (if number < LAST { number } else { LAST }) as i64
    }

    #[inline]
    pub fn push(&mut self, distance: f64, index: usize) {
        self.push_to(self.number(distance), distance, index);
    }

    #[inline]
    fn push_to(&mut self, number: i64, distance: f64, index: usize) {
        if number - self.current < 64 {
            self.ring[number as usize % 64].push(index as u32);
            self.occupied |= 1 << (number as usize % 64);
        } else {
            self.beyond.push(distance, index);
        }
    }

    /// Moves a node to an earlier distance, unless it already waits in that bucket.
    #[inline]
    pub fn lower(&mut self, old: f64, new: f64, index: usize) {
        let number = self.number(new);
        if old >= (number as f64 + 0.999) * self.width || number <= self.current {
            self.push_to(number, new, index);
        }
    }

    /// Swaps the nearest bucket into `batch`, unless none is left within `limit`.
    pub fn take_next(&mut self, batch: &mut Vec<u32>, limit: f64) -> bool {
        self.current = match self.occupied.rotate_right(self.current as u32 % 64) {
            0 => self.number(self.beyond.least()),
            ahead => self.current + i64::from(ahead.trailing_zeros()),
        };
        while self.number(self.beyond.least()) - self.current < 64
            && let Some((distance, index)) = self.beyond.pop()
        {
            self.push(distance, index);
        }
        let slot = self.current as usize % 64;
        batch.clear();
        std::mem::swap(batch, &mut self.ring[slot]);
        self.occupied &= !(1 << slot);
        !batch.is_empty() && self.current <= self.number(limit)
    }
}
