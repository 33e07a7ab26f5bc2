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
//! Two kinds of block have a short cut. One [`sweep`] does most of open ground, and single
//! pixels run along one-pixel [`corridors`], where SIMD has nothing to do.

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
use crate::grid::{Buffer, Pixel};

/// A strip narrower than this would be mostly padding, and its front is too short to slow a heap.
const NARROWEST: usize = 8;
/// The dearest step may be this many times the cheapest before `f32` could overflow.
const WIDEST_CONTRAST: f64 = 1e12;
/// How many typical steps a turn lasts, and how near in time two fronts must be to count as one.
/// A maze has few branches to share between threads, so its turns must be short and overlap.
const IN_THE_OPEN: (f64, f64) = (1024.0, 2048.0);
const IN_A_MAZE: (f64, f64) = (384.0, 32.0);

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
    /// Neighbouring blocks whose fronts are within this of each other take their turns in order.
    related: f64,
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
    let has_narrow_corridors =
        || problem.walls.usual_gap().is_some_and(|gap| (2..=32).contains(&gap));
    let is_maze = size.shrunk(BLOCK).area() > 2 && second_order.is_none() && has_narrow_corridors();
    let (turn, related) = if is_maze { IN_A_MAZE } else { IN_THE_OPEN };
    let march = March {
        problem,
        second_order,
        level,
        dx: (cell.dx / cell.shorter_side()) as f32,
        dy: (cell.dy / cell.shorter_side()) as f32,
        horizon: 256.0 * dearest,
        turn: turn * aspect * greatest / typical,
        related: if problem.speed.is_some() { f64::INFINITY } else { related * aspect },
        limit: (problem.limit / unit * (1.0 + 1e-9)).min(f64::MAX),
    };
    let mut storage = Blocks::new(size, unit);
    let layout = storage.layout;
    let mut spare = Buffer::zeroed(layout.count());
    let mut blocks: Vec<_> = storage.patches().zip(spare.iter_mut()).map(Block::new).collect();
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
