//! The tiles of a single page with no seam, which is where speed matters most.
//!
//! Each [`block`] has a [`patch`] of memory with a copy of its neighbours' borders, so its [`tiles`]
//! load straight into SIMD lanes for a [`visit`], unless their speeds make them [`stiff`].
//!
//! Two kinds of block have a short cut. One [`sweep`] does most of open ground, and single
//! pixels run along one-pixel [`corridors`], where SIMD has nothing to do.

mod block;
mod corridors;
mod patch;
mod stiff;
mod storage;
mod sweep;
mod tiles;
mod visit;

use self::block::Flat;
pub(super) use self::storage::BLOCK;
pub(crate) use self::storage::Blocks;
use super::March;
use super::schedule::{Placed, Schedule};
use crate::error::Result;
use crate::grid::{Buffer, Pixel, SIDES};
use crate::solve::setup::Seed;

/// `None` if second order did not settle.
pub(super) fn march(march: &March) -> Result<Option<Blocks>> {
    let mut storage = Blocks::new(march.setup.size(), march.unit);
    let layout = storage.layout;
    let mut spare = Buffer::zeroed(layout.count());
    let placed = |(id, (patch, spare))| {
        (
            Flat::new(patch, spare),
            std::array::from_fn(|side| layout.neighbour(id, *SIDES.get(side)?)),
            f64::INFINITY,
        )
    };
    let mut blocks: Vec<Placed<Flat>> =
        storage.patches().zip(spare.iter_mut()).enumerate().map(placed).collect();
    for Seed { pixel, start } in march.setup.single_seeds() {
        let ((block, _, key), start) = (&mut blocks[layout.block_of(pixel)], start / march.unit);
        block.seeds.push((Pixel::new(pixel.x % BLOCK, pixel.y % BLOCK), start));
        *key = key.min(start);
    }
    if let Some(shapes) = march.setup.shapes {
        shapes.shrunk(BLOCK).pixels().for_each(|block| blocks[layout.blocks.index(block)].2 = 0.0);
    }
    let Some(begun) = Schedule::new(march, blocks.into_iter()).run()? else { return Ok(None) };
    storage.begun = begun;
    Ok(Some(storage))
}
