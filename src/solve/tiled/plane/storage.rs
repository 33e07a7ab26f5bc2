//! The field's memory: one patch for each block, left untouched until the front arrives.

use super::patch::{Patch, UNREACHED};
use crate::grid::{Buffer, Pixel, Size};
use crate::simd::vectorised;
use crate::solve::tiled::{HALO, TILE};

/// The side of a block, in pixels.
pub(in crate::solve::tiled) const BLOCK: usize = 256;
/// The values between one row and the next: a cache line that holds both rows' halos.
pub(super) const GUTTER: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub size: Size,
    /// The number of blocks across and down.
    pub blocks: Size,
    pub stride: usize,
    patch_len: usize,
}

impl Layout {
    fn new(size: Size) -> Self {
        let side = |pixels: usize| pixels.min(BLOCK).next_multiple_of(TILE);
        let stride = side(size.width) + GUTTER;
        Self {
            size,
            blocks: size.shrunk(BLOCK),
            stride,
            patch_len: (side(size.height) + 2 * HALO) * stride + GUTTER,
        }
    }

    pub fn count(&self) -> usize {
        self.blocks.area()
    }

    #[inline]
    pub fn block_of(&self, pixel: Pixel) -> usize {
        self.blocks.index(Pixel::new(pixel.x / BLOCK, pixel.y / BLOCK))
    }

    pub fn neighbour(&self, block: usize, step: (isize, isize)) -> Option<usize> {
        let place = self.blocks.pixel(block).step(step);
        self.blocks.contains(place).then(|| self.blocks.index(place))
    }

    /// The index within a patch of one of its pixels, or of one in its halo.
    #[inline]
    pub fn index(&self, local: Pixel) -> usize {
        local.y.wrapping_add(HALO) * self.stride + local.x.wrapping_add(GUTTER)
    }
}

#[derive(Debug)]
pub(crate) struct Blocks {
    pub(super) layout: Layout,
    values: Buffer<f64>,
    /// Where the first patch begins, so that rows begin on cache lines.
    start: usize,
    /// The real time of one stored unit.
    unit: f64,
    /// Which blocks the front reached.
    pub(super) begun: Vec<bool>,
}

impl Blocks {
    pub(super) fn new(size: Size, unit: f64) -> Self {
        let layout = Layout::new(size);
        let values: Buffer<f64> = Buffer::zeroed(layout.count() * layout.patch_len + GUTTER);
        Self {
            layout,
            start: values.as_ptr().align_offset(64).min(GUTTER),
            values,
            unit,
            begun: Vec::new(),
        }
    }

    pub(super) fn patches(&mut self) -> impl Iterator<Item = Patch<'_>> {
        let layout = self.layout;
        (self.values[self.start..].chunks_mut(layout.patch_len).zip(layout.blocks.pixels())).map(
            move |(values, block)| {
                Patch::new(values, layout, Pixel::new(block.x * BLOCK, block.y * BLOCK))
            },
        )
    }

    /// The stored values from this pixel onwards, if the front reached its block.
    #[inline]
    fn stored(&self, pixel: Pixel) -> Option<&[f64]> {
        let (block, local) =
            (self.layout.block_of(pixel), Pixel::new(pixel.x % BLOCK, pixel.y % BLOCK));
        self.begun[block].then(|| {
            &self.values[self.start + block * self.layout.patch_len + self.layout.index(local)..]
        })
    }

    #[inline]
    fn time(&self, stored: f64) -> f64 {
        if stored < UNREACHED { stored * self.unit } else { f64::INFINITY }
    }

    #[inline]
    pub fn get(&self, pixel: Pixel) -> f64 {
        let stored = if self.layout.size.contains(pixel) { self.stored(pixel) } else { None };
        stored.map_or(f64::INFINITY, |stored| self.time(stored[0]))
    }

    #[inline]
    pub fn prefetch(&self, pixel: Pixel) {
        if let Some(stored) = self.layout.size.contains(pixel).then(|| self.stored(pixel)).flatten()
        {
            prefetch_index::prefetch_index(stored, 0);
        }
    }

    pub fn read_row(&self, y: usize, row: &mut [f64]) {
        vectorised!({
            for (x, part) in (0..).step_by(BLOCK).zip(row.chunks_mut(BLOCK)) {
                match self.stored(Pixel { x, y }) {
                    Some(stored) => part
                        .iter_mut()
                        .zip(stored)
                        .for_each(|(slot, &value)| *slot = self.time(value)),
                    None => part.fill(f64::INFINITY),
                }
            }
        });
    }
}
