//! One block's values, with a halo of its neighbours' and a note of what it owes them.

use fearless_simd::{f64x8, mask64x8, prelude::*};

use super::storage::{BLOCK, GUTTER, Layout};
use crate::grid::{Bounds, Mask, Pixel, SIDES, Size};
use crate::solve::tiled::{HALO, TILE};

/// A free pixel that the front has not reached. It stays finite as an `f32`; a wall is infinite.
pub(super) const UNREACHED: f64 = 1e30;

pub(super) struct Patch<'a> {
    pub values: &'a mut [f64],
    pub layout: Layout,
    /// The picture's pixel at the block's top left.
    pub corner: Pixel,
    /// The block's size in whole tiles. Pixels beyond the picture are walls.
    pub tiles: Size,
    /// For each side, a bit for each tile along it whose border has changed.
    pub changed: [u16; 4],
    /// For each side, the least time that the neighbour there should be woken for.
    pub calls: [f64; 6],
}

impl<'a> Patch<'a> {
    pub fn new(values: &'a mut [f64], layout: Layout, corner: Pixel) -> Self {
        let tiles = size_within(layout.size, corner).shrunk(TILE);
        Self { values, layout, corner, tiles, changed: [0; 4], calls: [f64::INFINITY; 6] }
    }

    /// The block's pixels that lie in the picture.
    pub fn size(&self) -> Size {
        size_within(self.layout.size, self.corner)
    }

    /// The 64 pixels of a picture-sized mask from one of the block's own.
    #[inline]
    pub fn bits(&self, mask: &Mask, local: Pixel) -> u64 {
        mask.bits(self.corner.step((local.x as isize, local.y as isize)))
    }

    /// Whether a square of the block, with its halo, lies partly in a mask and partly out of it.
    pub fn is_split_by(&self, mask: &Mask, corner: Pixel, side: usize) -> bool {
        let size = self.layout.size;
        let first = self.corner.step((corner.x as isize, corner.y as isize));
        let Bounds { min, max } =
            Bounds { min: first, max: first.step((side as isize - 1, side as isize - 1)) }
                .widened(HALO, size);
        let expected = if mask.get(min) { u64::MAX } else { 0 };
        let differs =
            |at: Pixel| (mask.bits(at) ^ expected) << 63usize.saturating_sub(max.x - at.x) != 0;
        (min.y..=max.y).any(|y| (min.x..=max.x).step_by(64).any(|x| differs(Pixel { x, y })))
    }

    /// Marks every pixel, the halo's too, as wall or unreached.
    #[inline(always)]
    pub fn clear<S: Simd>(&mut self, simd: S, open: &Mask) {
        let (unreached, wall) = (f64x8::splat(simd, UNREACHED), f64x8::splat(simd, f64::INFINITY));
        let size = self.tiles.enlarged(TILE);
        for y in -(HALO as isize)..(size.height + HALO) as isize {
            let row = Pixel::default().step((0, y));
            let first = self.layout.index(row);
            for x in (0..size.width).step_by(64) {
                let bits = self.bits(open, Pixel { x, ..row });
                let eights =
                    self.values[first + x..first + size.width.min(x + 64)].as_chunks_mut::<8>().0;
                for (i, eight) in eights.iter_mut().enumerate() {
                    mask64x8::from_bitmask(simd, bits >> (8 * i))
                        .select(unreached, wall)
                        .store_array(eight);
                }
            }
            for start in [row.step((-(GUTTER as isize) / 2, 0)), row.step((size.width as isize, 0))]
            {
                let (bits, first) = (self.bits(open, start), self.layout.index(start));
                for (i, value) in self.values[first..first + GUTTER / 2].iter_mut().enumerate() {
                    *value = if bits >> i & 1 == 1 { UNREACHED } else { f64::INFINITY };
                }
            }
        }
    }

    /// Asks for a tile's memory ahead of its visit.
    #[inline]
    pub fn prefetch(&self, tile: Pixel) {
        let first = self.layout.index(Pixel::new(tile.x * TILE, tile.y * TILE));
        for row in (0..TILE).map(|y| first + y * self.layout.stride) {
            [row - GUTTER, row, row + 8, row + TILE]
                .into_iter()
                .for_each(|index| prefetch_index::prefetch_index(&*self.values, index));
        }
    }

    /// Notes that a tile has changed, in case it lies on the block's border.
    #[inline]
    pub fn note_change(&mut self, tile: Pixel) {
        let last = BLOCK / TILE - 1;
        self.changed[0] |= u16::from(tile.x == 0) << tile.y;
        self.changed[1] |= u16::from(tile.x == last) << tile.y;
        self.changed[2] |= u16::from(tile.y == 0) << tile.x;
        self.changed[3] |= u16::from(tile.y == last) << tile.x;
    }

    /// Notes that any pixel may have changed.
    pub fn note_whole_border(&mut self, slack: f64) {
        let Size { width, height } = self.size();
        self.tiles.pixels().for_each(|tile| self.note_change(tile));
        for side in (0..4).filter(|&side| side % 2 == 0 || [width, height][side / 2] == BLOCK) {
            for along in 0..[height, width][side / 2] {
                let [own, across] = [0, -1].map(|depth| self[Self::on_side(side, along, depth)]);
                if own < (across + slack).min(UNREACHED) && across.is_finite() {
                    self.call(side, own);
                }
            }
        }
    }

    /// Asks for the neighbouring block on one side to be woken.
    #[inline]
    pub fn call(&mut self, side: usize, time: f64) {
        self.calls[side] = self.calls[side].min(time);
    }

    /// The block's pixel that is `along` one side and `depth` in from it; -1 is the halo's first.
    #[inline]
    pub fn on_side(side: usize, along: usize, depth: isize) -> Pixel {
        let (dx, dy) = SIDES[side];
        let outermost = if dx + dy < 0 { 0 } else { BLOCK - 1 };
        let edge =
            if dy == 0 { Pixel::new(outermost, along) } else { Pixel::new(along, outermost) };
        edge.step((-dx * depth, -dy * depth))
    }
}

fn size_within(picture: Size, corner: Pixel) -> Size {
    Size {
        width: BLOCK.min(picture.width - corner.x),
        height: BLOCK.min(picture.height - corner.y),
    }
}

impl std::ops::Index<Pixel> for Patch<'_> {
    type Output = f64;

    #[inline]
    fn index(&self, local: Pixel) -> &f64 {
        &self.values[self.layout.index(local)]
    }
}

impl std::ops::IndexMut<Pixel> for Patch<'_> {
    #[inline]
    fn index_mut(&mut self, local: Pixel) -> &mut f64 {
        &mut self.values[self.layout.index(local)]
    }
}
