//! The order in which a block's tiles are visited: the one with the earliest change beside it first.

use fearless_simd::dispatch;

use super::patch::{Dirty, Patch};
use super::scheme::{Anisotropic, Scheme, Second, Square};
use super::storage::{BLOCK, TILE};
use super::{March, STIFF, stiff, sweep, visit};
use crate::grid::{Pixel, SIDES};
use crate::solve::MinHeap;

const ACROSS: usize = BLOCK / TILE;
/// Second-order values can rise as well as fall, so nothing proves that visits end. Past this many
/// for each tile of a block, the march is given up.
const MOST_VISITS: usize = 2000;

const CLEAN: Dirty = Dirty { earliest: f64::INFINITY, latest: 0.0 };

pub(super) struct Tiles {
    dirty: [Dirty; ACROSS * ACROSS],
    /// May hold keys that a tile no longer has.
    heap: MinHeap,
    visits: usize,
}

impl Default for Tiles {
    fn default() -> Self {
        Self { dirty: [CLEAN; ACROSS * ACROSS], heap: MinHeap::default(), visits: 0 }
    }
}

impl Tiles {
    #[inline]
    pub fn wake(&mut self, tile: Pixel, Dirty { earliest, latest }: Dirty) {
        let id = tile.y * ACROSS + tile.x;
        let dirty = &mut self.dirty[id];
        dirty.latest = dirty.latest.max(latest);
        if earliest < dirty.earliest {
            dirty.earliest = earliest;
            self.heap.push(earliest, id);
        }
    }

    /// Wakes the tile beyond one side of `tile`, or asks the next block to.
    #[inline]
    fn wake_beyond(&mut self, patch: &mut Patch, tile: Pixel, side: usize, dirty: Dirty) {
        match tile.step(SIDES[side]) {
            next if patch.tiles.contains(next) => {
                patch.prefetch(next);
                self.wake(next, dirty);
            }
            _ => patch.call(side, dirty.earliest),
        }
    }

    /// Wakes the tile that holds a pixel.
    pub fn wake_at(&mut self, pixel: Pixel, time: f64) {
        self.wake(tile_of(pixel), Dirty { earliest: time, latest: time });
    }

    /// Wakes every tile that holds a pixel or touches it.
    pub fn wake_around(&mut self, patch: &mut Patch, pixel: Pixel, time: f64) {
        let tile = tile_of(pixel);
        self.wake_at(pixel, time);
        patch.note_change(tile);
        for side in (0..4).filter(|&side| tile_of(pixel.step(SIDES[side])) != tile) {
            self.wake_beyond(patch, tile, side, Dirty { earliest: time, latest: time });
        }
    }

    /// The key of the next visit.
    pub fn least(&mut self) -> f64 {
        while let Some((key, id)) = self.heap.peek() {
            if key == self.dirty[id].earliest {
                return key;
            }
            self.heap.pop();
        }
        f64::INFINITY
    }

    /// Sweeps a fresh block if that suits it, after which only the tiles that it missed are dirty.
    pub fn sweep(&mut self, patch: &mut Patch, march: &March) {
        let Some(heading) = sweep::heading(patch, march) else { return };
        *self = Self::default();
        match march.second_order {
            Some(_) => self.sweep_by::<Second>(patch, march, heading),
            None if march.dx == march.dy => self.sweep_by::<Square>(patch, march, heading),
            None => self.sweep_by::<Anisotropic>(patch, march, heading),
        }
    }

    fn sweep_by<U: Scheme>(&mut self, patch: &mut Patch, march: &March, heading: sweep::Heading) {
        dispatch!(march.level, _simd => sweep::sweep::<U>(patch, march, heading, self))
    }

    /// Visits tiles for one turn, and says whether they all settled.
    pub fn march(&mut self, patch: &mut Patch, march: &March) -> bool {
        match march.second_order {
            Some(_) => {
                self.march_by::<Second>(patch, march) && self.visits < MOST_VISITS * ACROSS * ACROSS
            }
            None if march.dx == march.dy => self.march_by::<Square>(patch, march),
            None => self.march_by::<Anisotropic>(patch, march),
        }
    }

    fn march_by<U: Scheme>(&mut self, patch: &mut Patch, march: &March) -> bool {
        let until = march.limit.min(self.least() + march.turn);
        let turn_ends = self.visits + 64 * ACROSS * ACROSS;
        while self.visits < turn_ends
            && let Some((key, id)) = self.heap.pop_up_to(until)
        {
            if key != self.dirty[id].earliest {
                continue;
            }
            self.visits += 1;
            let (tile, dirty) = (
                Pixel::new(id % ACROSS, id / ACROSS),
                std::mem::replace(&mut self.dirty[id], CLEAN),
            );
            let (fastest, slowest) = if march.contrast > STIFF {
                stiff::slowness_range(patch, march, tile)
            } else {
                (1.0, march.contrast)
            };
            let is_stiff = slowest > STIFF * fastest;
            let reach = if is_stiff { f64::INFINITY } else { march.longest_in_tile(slowest) };
            let sides = if is_stiff {
                stiff::visit::<U>(patch, march, tile)
            } else {
                dispatch!(march.level, simd => {
                    visit::visit::<_, U>(simd, patch, march, tile, key, reach)
                })
            };
            let Some(sides) = sides else { return false };
            patch.note_change(tile);
            for (side, dirty) in sides.into_iter().enumerate() {
                if dirty.earliest.is_finite() {
                    self.wake_beyond(patch, tile, side, dirty);
                }
            }
            // A visit is precise only near its key. A later change, from another corridor, waits for its own.
            if dirty.latest > key + reach {
                let earliest = earliest_after(patch, tile, key + reach);
                if earliest <= dirty.latest {
                    self.wake(tile, Dirty { earliest, ..dirty });
                }
            }
        }
        true
    }
}

fn tile_of(pixel: Pixel) -> Pixel {
    Pixel::new(pixel.x / TILE, pixel.y / TILE)
}

/// The least time above `after` in a tile or next to it.
fn earliest_after(patch: &Patch, tile: Pixel, after: f64) -> f64 {
    let corner = Pixel::new(tile.x * TILE, tile.y * TILE);
    let rows = (-1..=TILE as isize)
        .map(|y| &patch.values[patch.layout.index(corner.step((-1, y)))..][..TILE + 2]);
    rows.flatten().copied().filter(|&time| time > after).fold(f64::INFINITY, f64::min)
}
