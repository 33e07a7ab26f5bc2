//! The fast engine: the heap's field, reached in another order.
//!
//! The discrete equations have one solution, so any order of updates that converges finds it. This
//! order suits the hardware, on three levels:
//!
//! - The picture is cut into [`block`]s that fit in a core's cache. A [`schedule`] gives them turns
//!   on several threads, and after its turn a block posts its changed borders to its neighbours.
//! - In a block, a min-heap orders [`tiles`] of 16 × 16 pixels.
//! - A [`visit`] settles one tile by SIMD iteration.
//!
//! Two kinds of block have a short cut. One [`sweep`] does most of open ground, and a queue of
//! pixels follows one-pixel [`corridors`], where SIMD has nothing to do.

mod block;
mod corridors;
mod patch;
mod schedule;
mod storage;
mod sweep;
mod tiles;
mod visit;

use fearless_simd::Level;

use self::block::Block;
use self::schedule::Schedule;
use self::storage::BLOCK;
pub(crate) use self::storage::Blocks;
use super::Problem;
use super::second_order::SecondOrder;
use crate::grid::Pixel;

/// A strip narrower than this would be mostly padding, and its front is too short to slow a heap.
const NARROWEST: usize = 8;
/// The dearest step may be this many times the cheapest before `f32` could overflow.
const WIDEST_CONTRAST: f64 = 1e12;
/// A block's turn ends when its front has gone this many typical steps.
const TURN: f64 = 2.0 * BLOCK as f64;

/// What every block needs to know. Times are in units of the cheapest step.
struct March<'a> {
    problem: &'a Problem,
    second_order: Option<&'a SecondOrder>,
    level: Level,
    /// The sides of a pixel; the shorter is 1.
    dx: f32,
    dy: f32,
    /// No path within one tile takes longer than this.
    horizon: f64,
    turn: f64,
    limit: f64,
}

/// Marches on tiles. `None` if the problem does not suit them, or second order did not settle.
pub(super) fn march(
    problem: &Problem,
    second_order: Option<&SecondOrder>,
    level: Level,
) -> Option<Blocks> {
    let (size, cell) = (problem.size(), problem.cell);
    let [least, typical, greatest] = (problem.speed.as_ref())
        .map_or([1.0; 3], |speed| [speed.least, speed.typical, speed.greatest].map(f64::from));
    let (unit, aspect) = (cell.shorter_side() / greatest, cell.longer_side() / cell.shorter_side());
    let dearest = aspect * greatest / least;
    let starts_in_range = problem.seeds.iter().all(|seed| seed.start / unit < WIDEST_CONTRAST);
    if size.width.min(size.height) < NARROWEST
        || aspect * dearest > WIDEST_CONTRAST
        || !starts_in_range
    {
        return None;
    }
    let march = March {
        problem,
        second_order,
        level,
        dx: (cell.dx / cell.shorter_side()) as f32,
        dy: (cell.dy / cell.shorter_side()) as f32,
        horizon: 256.0 * dearest,
        turn: TURN * aspect * greatest / typical,
        limit: (problem.limit / unit * (1.0 + 1e-9)).min(f64::MAX),
    };
    let mut storage = Blocks::new(size, unit);
    let layout = storage.layout;
    let mut blocks: Vec<_> = storage.patches().map(Block::new).collect();
    let mut keys = vec![f64::INFINITY; blocks.len()];
    for seed in problem.seeds.iter() {
        let (id, start) = (layout.block_of(seed.pixel), seed.start / unit);
        blocks[id].seeds.push((Pixel::new(seed.pixel.x % BLOCK, seed.pixel.y % BLOCK), start));
        keys[id] = keys[id].min(start);
    }
    if let Some(shapes) = &problem.shapes {
        shapes.shrunk(BLOCK).pixels().for_each(|block| keys[layout.blocks.index(block)] = 0.0);
    }
    storage.begun = Schedule::new(&march, layout, blocks, keys).run()?;
    Some(storage)
}
