//! The fast engine: the heap's field, reached in another order.
//!
//! The discrete equations have one solution, so any order of updates that converges finds it. This
//! order suits the hardware, on three levels:
//!
//! - The picture is cut into [`block`]s that fit in a core's cache. A [`schedule`] gives them turns
//!   on several threads, and after its turn a block posts its changed borders to its neighbours.
//! - In a block, a min-heap orders [`tiles`] of 16 × 16 pixels.
//! - A [`visit`] settles one tile by SIMD iteration in `f32`, unless its speeds make it [`stiff`].
//!
//! Two kinds of block have a short cut. One [`sweep`] does most of open ground, and single
//! pixels run along one-pixel [`corridors`], where SIMD has nothing to do.

mod block;
mod corridors;
mod patch;
mod schedule;
mod scheme;
mod stiff;
mod storage;
mod sweep;
mod tiles;
mod visit;

use fearless_simd::Level;

use self::block::Block;
use self::schedule::Schedule;
use self::storage::BLOCK;
pub(crate) use self::storage::Blocks;
use super::Setup;
use super::second_order::SecondOrder;
use super::speed::SpeedRange;
use crate::error::Result;
use crate::grid::{Buffer, Mask, Pixel, quantile, strided};

/// A strip narrower than this would be mostly padding, and its front is too short to slow a heap.
const NARROWEST: usize = 8;
/// The dearest step may be this many times the cheapest before `f32` could overflow.
const WIDEST_CONTRAST: f64 = 1e12;
/// Speeds in one tile may differ by this factor before `f32` is too coarse for it: see [`visit`].
const STIFF: f64 = 256.0;
/// No path within one tile takes more than this many of its dearest steps.
const LONGEST_IN_TILE: f64 = 256.0;
/// How many typical steps a turn lasts, and how near in time two fronts must be to count as one.
/// A narrow front has few branches to share between threads, so its turns must be short and overlap.
const WIDE_FRONT: (f64, f64) = (1024.0, 2048.0);
const NARROW_FRONT: (f64, f64) = (384.0, 32.0);

/// What every block needs to know. Times are in units of the cheapest step.
struct March<'a> {
    setup: &'a Setup<'a>,
    second_order: Option<&'a SecondOrder>,
    level: Level,
    /// The sides of a pixel; the shorter is 1.
    dx: f32,
    dy: f32,
    /// The real time of one unit.
    unit: f64,
    /// The slowest speed's step over the fastest's.
    contrast: f64,
    turn: f64,
    /// Neighbouring blocks whose fronts are within this of each other take their turns in order.
    related: f64,
    limit: f64,
}

impl March<'_> {
    /// No path takes longer within one tile whose slowness, relative to the fastest, is at most this.
    fn longest_in_tile(&self, slowness: f64) -> f64 {
        LONGEST_IN_TILE * f64::from(self.dx.max(self.dy)) * slowness
    }
}

/// Marches on tiles. `None` if the problem does not suit them, or second order did not settle.
pub(super) fn march(
    setup: &Setup,
    second_order: Option<&SecondOrder>,
    level: Level,
) -> Result<Option<Blocks>> {
    let (size, cell) = (setup.size(), setup.cell());
    let even = SpeedRange { least: 1.0, typical: 1.0, greatest: 1.0 };
    let SpeedRange { least, typical, greatest } = setup.speed.map_or(even, |speed| speed.range);
    let (unit, aspect) = (cell.shorter_side() / greatest, cell.longer_side() / cell.shorter_side());
    let contrast = greatest / least;
    let fits_f32 = aspect * aspect * contrast <= WIDEST_CONTRAST
        && setup.seeds.iter().all(|seed| seed.start / unit < WIDEST_CONTRAST);
    if size.width.min(size.height) < NARROWEST || !fits_f32 || setup.metric.rows.is_some() {
        return Ok(None);
    }
    let is_narrow =
        size.shrunk(BLOCK).area() > 2 && second_order.is_none() && has_narrow_front(setup.open);
    let (turn, related) = if is_narrow { NARROW_FRONT } else { WIDE_FRONT };
    let march = March {
        setup,
        second_order,
        level,
        dx: (cell.dx / cell.shorter_side()) as f32,
        dy: (cell.dy / cell.shorter_side()) as f32,
        unit,
        contrast,
        turn: turn * aspect * greatest / typical,
        related: if setup.speed.is_some() { f64::INFINITY } else { related * aspect },
        limit: (setup.limit / unit * (1.0 + 1e-9)).min(f64::MAX),
    };
    let mut storage = Blocks::new(size, unit);
    let layout = storage.layout;
    let mut spare = Buffer::zeroed(layout.count());
    let mut blocks: Vec<_> = storage.patches().zip(spare.iter_mut()).map(Block::new).collect();
    let mut keys = vec![f64::INFINITY; blocks.len()];
    for seed in setup.seeds.iter() {
        let (id, start) = (layout.block_of(seed.pixel), seed.start / unit);
        blocks[id].seeds.push((Pixel::new(seed.pixel.x % BLOCK, seed.pixel.y % BLOCK), start));
        keys[id] = keys[id].min(start);
    }
    if let Some(shapes) = setup.shapes {
        shapes.shrunk(BLOCK).pixels().for_each(|block| keys[layout.blocks.index(block)] = 0.0);
    }
    let begun = Schedule::new(&march, layout, blocks, keys).run()?;
    Ok(begun.map(|begun| {
        storage.begun = begun;
        storage
    }))
}

/// Whether most runs of free pixels are too short for a front to spread, though long enough for tiles.
fn has_narrow_front(open: &Mask) -> bool {
    let rows = strided(open.size().height, 16);
    let runs = rows.flat_map(|y| open.runs(y)).map(|run| run.len() as f64);
    let runs: Vec<_> = runs.collect();
    let length_below = |share: f64| quantile(runs.iter().copied(), share).unwrap_or(0.0);
    // Among scattered obstacles, runs are of all lengths. In corridors most are as long as each other.
    (2.0..=32.0).contains(&length_below(0.4)) && length_below(0.4) <= 1.5 * length_below(0.1)
}
