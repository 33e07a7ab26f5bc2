//! Which of a block's tiles wait for a visit. The one with the earliest change beside it goes first.

use crate::solve::MinHeap;
use crate::solve::eikonal::{max, min};

/// The most tiles in a block.
pub(super) const TILES: usize = 256;
/// Second-order values can rise as well as fall, so nothing proves that visits end. Past this many
/// for each tile of a block, the march is given up.
const MOST_VISITS: usize = 2000;
/// A turn ends after this many visits for each tile.
const VISITS_IN_TURN: usize = 64;

/// A dirty range: the span of the times that have changed next to a tile since it was last visited.
#[derive(Clone, Copy)]
pub(super) struct Dirty {
    pub earliest: f64,
    pub latest: f64,
}

impl Dirty {
    pub const CLEAN: Self = Self { earliest: f64::INFINITY, latest: 0.0 };

    pub fn at(time: f64) -> Self {
        Self { earliest: time, latest: time }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self {
            earliest: min(self.earliest, other.earliest),
            latest: max(self.latest, other.latest),
        }
    }
}

pub(super) struct Agenda {
    dirty: [Dirty; TILES],
    /// May hold keys that a tile no longer has.
    heap: MinHeap,
    visits: usize,
    /// The latest key and the last visit of this turn.
    turn_ends: (f64, usize),
}

impl Default for Agenda {
    fn default() -> Self {
        Self {
            dirty: [Dirty::CLEAN; TILES],
            heap: MinHeap::default(),
            visits: 0,
            turn_ends: (0.0, 0),
        }
    }
}

impl Agenda {
    #[inline]
    pub fn wake(&mut self, tile: usize, Dirty { earliest, latest }: Dirty) {
        let dirty = &mut self.dirty[tile];
        dirty.latest = dirty.latest.max(latest);
        if earliest < dirty.earliest {
            dirty.earliest = earliest;
            self.heap.push(earliest, tile);
        }
    }

    /// The key of the next visit.
    pub fn least(&mut self) -> f64 {
        while let Some((key, tile)) = self.heap.peek() {
            if key == self.dirty[tile].earliest {
                return key;
            }
            self.heap.pop();
        }
        f64::INFINITY
    }

    pub fn begin_turn(&mut self, length: f64, limit: f64) {
        self.turn_ends = (limit.min(self.least() + length), self.visits + VISITS_IN_TURN * TILES);
    }

    /// The next tile of this turn, which is then clean.
    #[inline]
    pub fn next(&mut self) -> Option<(usize, Dirty)> {
        while self.visits < self.turn_ends.1 {
            let (key, tile) = self.heap.pop_up_to(self.turn_ends.0)?;
            if key == self.dirty[tile].earliest {
                self.visits += 1;
                return Some((tile, std::mem::replace(&mut self.dirty[tile], Dirty::CLEAN)));
            }
        }
        None
    }

    pub fn is_restless(&self) -> bool {
        self.visits >= MOST_VISITS * TILES
    }
}
