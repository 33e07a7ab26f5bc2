//! The order in which a block's tiles are visited: the one with the earliest news first.

use fearless_simd::dispatch;

use super::patch::Patch;
use super::storage::{BLOCK, TILE};
use super::visit::{self, Oblong, Scheme, Second, Square};
use super::{March, sweep};
use crate::grid::{Pixel, SIDES};
use crate::solve::MinHeap;

const ACROSS: usize = BLOCK / TILE;
/// Second-order values can rise as well as fall, so nothing proves that visits end. Past this many
/// for each tile of a block, the march is given up.
const MOST_VISITS: usize = 2000;

/// The span of the times that have changed next to a tile since it was last visited.
#[derive(Clone, Copy)]
pub(super) struct News {
    pub earliest: f64,
    pub latest: f64,
}

const NO_NEWS: News = News { earliest: f64::INFINITY, latest: 0.0 };

pub(super) struct Tiles {
    news: [News; ACROSS * ACROSS],
    /// May hold keys that a tile no longer has.
    heap: MinHeap,
    visits: usize,
}

impl Default for Tiles {
    fn default() -> Self {
        Self { news: [NO_NEWS; ACROSS * ACROSS], heap: MinHeap::default(), visits: 0 }
    }
}

impl Tiles {
    #[inline]
    pub fn wake(&mut self, tile: Pixel, News { earliest, latest }: News) {
        let id = tile.y * ACROSS + tile.x;
        let news = &mut self.news[id];
        news.latest = news.latest.max(latest);
        if earliest < news.earliest {
            news.earliest = earliest;
            self.heap.push(earliest, id);
        }
    }

    /// Wakes the tile beyond one side of `tile`, or asks the next block to.
    #[inline]
    fn wake_beyond(&mut self, patch: &mut Patch, tile: Pixel, side: usize, news: News) {
        match tile.step(SIDES[side]) {
            next if patch.tiles.contains(next) => {
                patch.prefetch(next);
                self.wake(next, news);
            }
            _ => patch.call(side, news.earliest),
        }
    }

    /// Wakes the tile that holds a pixel.
    pub fn wake_at(&mut self, pixel: Pixel, time: f64) {
        self.wake(tile_of(pixel), News { earliest: time, latest: time });
    }

    /// Wakes every tile that holds a pixel or touches it.
    pub fn wake_around(&mut self, patch: &mut Patch, pixel: Pixel, time: f64) {
        let tile = tile_of(pixel);
        self.wake_at(pixel, time);
        patch.note_change(tile);
        for side in (0..4).filter(|&side| tile_of(pixel.step(SIDES[side])) != tile) {
            self.wake_beyond(patch, tile, side, News { earliest: time, latest: time });
        }
    }

    /// The key of the next visit.
    pub fn least(&mut self) -> f64 {
        while let Some((key, id)) = self.heap.peek() {
            if key == self.news[id].earliest {
                return key;
            }
            self.heap.pop();
        }
        f64::INFINITY
    }

    /// Sweeps a fresh block if that suits it, after which only the sweep's own news is left.
    pub fn sweep(&mut self, patch: &mut Patch, march: &March) {
        let Some(heading) = sweep::heading(patch, march) else { return };
        *self = Self::default();
        match march.second_order {
            Some(_) => {
                dispatch!(march.level, _simd => sweep::sweep::<Second>(patch, march, heading, self))
            }
            None if march.dx == march.dy => {
                dispatch!(march.level, _simd => sweep::sweep::<Square>(patch, march, heading, self))
            }
            None => {
                dispatch!(march.level, _simd => sweep::sweep::<Oblong>(patch, march, heading, self))
            }
        }
    }

    /// Visits tiles for one turn, and says whether they all settled.
    pub fn march(&mut self, patch: &mut Patch, march: &March) -> bool {
        match march.second_order {
            Some(_) => {
                self.march_by::<Second>(patch, march) && self.visits < MOST_VISITS * ACROSS * ACROSS
            }
            None if march.dx == march.dy => self.march_by::<Square>(patch, march),
            None => self.march_by::<Oblong>(patch, march),
        }
    }

    fn march_by<U: Scheme>(&mut self, patch: &mut Patch, march: &March) -> bool {
        let until = march.limit.min(self.least() + march.turn);
        let turn_ends = self.visits + 64 * ACROSS * ACROSS;
        while self.visits < turn_ends
            && let Some((key, id)) = self.heap.pop_up_to(until)
        {
            if key != self.news[id].earliest {
                continue;
            }
            self.visits += 1;
            let (tile, news) = (
                Pixel::new(id % ACROSS, id / ACROSS),
                std::mem::replace(&mut self.news[id], NO_NEWS),
            );
            let Some(sides) =
                dispatch!(march.level, simd => visit::visit::<_, U>(simd, patch, march, tile, key))
            else {
                return false;
            };
            patch.note_change(tile);
            for (side, news) in sides.into_iter().enumerate() {
                if news.earliest.is_finite() {
                    self.wake_beyond(patch, tile, side, news);
                }
            }
            // A visit is precise only near its key. Later news, from another corridor, waits for its own.
            if news.latest > key + march.horizon {
                let earliest = earliest_after(patch, tile, key + march.horizon);
                if earliest <= news.latest {
                    self.wake(tile, News { earliest, ..news });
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
