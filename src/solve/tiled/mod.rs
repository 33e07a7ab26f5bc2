//! The fast engine: the heap's field, reached in another order.
//!
//! The discrete equations have one solution, so any order of updates that converges finds it. This
//! order suits the hardware, on three levels:
//!
//! - The picture is cut into [`block`]s that fit in a core's cache. Blocks take turns in rounds, on
//!   several threads, and then post their changed borders to their neighbours.
//! - In a block, a min-heap orders [`tiles`] of 16 × 16 pixels. A block of one-pixel [`corridors`]
//!   gives SIMD nothing to do, and uses a queue of pixels instead.
//! - A [`visit`] settles one tile by SIMD iteration.
//!
//! A block sees only its own memory, and the choice of blocks for a round ignores the number of
//! threads. So the result is the same to the last bit however many there are.

mod block;
mod corridors;
mod patch;
mod storage;
mod tiles;
mod visit;

use fearless_simd::Level;
use rayon::prelude::*;

use self::block::Block;
pub(crate) use self::storage::Blocks;
use self::storage::{BLOCK, Layout};
use super::Problem;
use super::second_order::SecondOrder;
use crate::grid::{Pixel, SIDES};

/// A strip narrower than this would be mostly padding, and its front is too short to slow a heap.
const NARROWEST: usize = 8;
/// The dearest step may be this many times the cheapest before `f32` could overflow.
const WIDEST_CONTRAST: f64 = 1e12;
/// A block's turn ends when its front has gone this many typical steps.
const TURN: f64 = 4.0 * BLOCK as f64;
/// A round takes at least this many of the nearest blocks, if so many are ready.
const ROUND: usize = 16;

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
    let mut rounds = Rounds::new(&march, layout, storage.patches().map(Block::new), unit);
    // From inside the pool, a round starts without waking a sleeping thread to lead it.
    let settled = if layout.count() == 1 { rounds.run() } else { rayon::scope(|_| rounds.run()) };
    storage.begun = rounds
        .blocks
        .iter()
        .map(|block| block.as_ref().is_some_and(|block| block.has_begun()))
        .collect();
    settled.then_some(storage)
}

struct Rounds<'a> {
    march: &'a March<'a>,
    layout: Layout,
    /// A block is taken out for its turn.
    blocks: Vec<Option<Box<Block<'a>>>>,
    /// The least time that waits in each block.
    keys: Vec<f64>,
    /// The blocks whose key is finite.
    waiting: Vec<usize>,
}

impl<'a> Rounds<'a> {
    fn new(
        march: &'a March,
        layout: Layout,
        blocks: impl Iterator<Item = Block<'a>>,
        unit: f64,
    ) -> Self {
        let mut blocks: Vec<_> = blocks.map(Box::new).collect();
        let mut keys = vec![f64::INFINITY; blocks.len()];
        for seed in march.problem.seeds.iter() {
            let (id, start) = (layout.block_of(seed.pixel), seed.start / unit);
            blocks[id].seeds.push((Pixel::new(seed.pixel.x % BLOCK, seed.pixel.y % BLOCK), start));
            keys[id] = keys[id].min(start);
        }
        if let Some(shapes) = &march.problem.shapes {
            shapes.shrunk(BLOCK).pixels().for_each(|block| keys[layout.blocks.index(block)] = 0.0);
        }
        let waiting = (0..keys.len()).filter(|&id| keys[id].is_finite()).collect();
        Self { march, layout, blocks: blocks.into_iter().map(Some).collect(), keys, waiting }
    }

    /// Says whether every block settled.
    fn run(&mut self) -> bool {
        let (march, mut begun) = (self.march, 0);
        loop {
            let chosen = self.choose();
            let mut round: Vec<_> =
                chosen.iter().filter_map(|&id| self.blocks[id].take()).collect();
            begun += round.iter().filter(|block| !block.has_begun()).count();
            let settled = match &mut round[..] {
                [] => return true,
                [only] => only.take_turn(march),
                many => many.par_iter_mut().with_max_len(1).all(|block| block.take_turn(march)),
            };
            for (id, block) in chosen.into_iter().zip(round) {
                self.put_back(id, block);
            }
            if !settled {
                return false;
            }
            self.waiting.retain(|&id| self.keys[id].is_finite());
            march.problem.progress.report(begun, self.blocks.len());
        }
    }

    /// The nearest blocks that no neighbour is ahead of, since that one may yet change their input.
    /// No two of them share a side.
    fn choose(&self) -> Vec<usize> {
        let rank = |id: usize| (self.keys[id].to_bits(), id);
        let leads = |&id: &usize| {
            self.keys[id] <= self.march.limit
                && SIDES
                    .iter()
                    .filter_map(|&side| self.layout.neighbour(id, side))
                    .all(|other| rank(id) < rank(other))
        };
        let mut ready: Vec<_> = self.waiting.iter().copied().filter(leads).collect();
        ready.sort_unstable_by_key(|&id| rank(id));
        ready.truncate(ROUND.max(ready.len() / 2));
        ready
    }

    /// Delivers a block's changed borders, and wakes the neighbours that they matter to.
    fn put_back(&mut self, id: usize, mut block: Box<Block<'a>>) {
        self.keys[id] = block.key();
        for (side, step) in SIDES.into_iter().enumerate() {
            let (key, strips) = block.take_post(side);
            let Some(other) = self.layout.neighbour(id, step) else { continue };
            if let Some(neighbour) = &mut self.blocks[other] {
                neighbour.inbox.extend(strips);
            }
            if key < self.keys[other] && std::mem::replace(&mut self.keys[other], key).is_infinite()
            {
                self.waiting.push(other);
            }
        }
        self.blocks[id] = Some(block);
    }
}
