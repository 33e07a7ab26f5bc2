//! How a grid is cut into tiles, and where a tile's rows and their halo lie.

use prefetch_index::prefetch_index;

use super::Times;
use crate::grid::{Lattice, Mask, NOWHERE, NumbersRef, Pixel, Shape};
use crate::solve::tiled::{HALO, March, TILE};

/// A tile's sides on a single page, and in a volume.
pub(super) const fn sides(axes: usize) -> [usize; 3] {
    if axes == 2 { [TILE, 16, 1] } else { [TILE, 8, 8] }
}

/// A row of a tile with the halo at both ends.
pub(super) const SPAN: usize = TILE + 2 * HALO;

pub(super) struct Tiling {
    pub lattice: Lattice,
    /// The lattice that the tiles themselves make.
    pub tiles: Lattice,
    /// The binary logarithms of a tile's sides.
    shifts: [u32; 3],
}

impl Tiling {
    pub fn new(lattice: Lattice) -> Self {
        let sides = sides(lattice.axes());
        let counts = std::array::from_fn(|axis| lattice.sides[axis].div_ceil(sides[axis]));
        let tiles =
            Lattice { wraps: lattice.wraps, ..Lattice::new(Shape::of_sides(counts), [false; 3]) };
        Self { lattice, tiles, shifts: sides.map(usize::ilog2) }
    }

    #[inline]
    pub fn tile_of(&self, voxel: [usize; 3]) -> [usize; 3] {
        std::array::from_fn(|axis| voxel[axis] >> self.shifts[axis])
    }

    /// A bit for each side of its tile that a voxel lies on.
    #[inline]
    pub fn sides_at(&self, voxel: [usize; 3]) -> u8 {
        (0..3).fold(0, |bits, axis| {
            let (at, last) = (voxel[axis], (1 << self.shifts[axis]) - 1);
            let is_last = (at & last == last) | (at + 1 == self.lattice.sides[axis]);
            bits | (u8::from(at & last == 0) | u8::from(is_last) << 1) << (2 * axis)
        })
    }

    pub fn tile(&self, tile: [usize; 3]) -> Tile<'_> {
        let corner = std::array::from_fn(|axis| tile[axis] << self.shifts[axis]);
        let lattice = &self.lattice;
        let extent = std::array::from_fn(|axis| {
            (lattice.sides[axis] - corner[axis]).min(1 << self.shifts[axis])
        });
        let column = |i: usize| lattice.along(0, (corner[0] + i) as isize - HALO as isize);
        let columns = std::array::from_fn(|i| column(i).unwrap_or(NOWHERE));
        let is_inner = corner[0] > 0 && corner[0] + TILE + HALO <= lattice.sides[0];
        Tile { lattice, corner, extent, columns, is_inner }
    }
}

pub(super) struct Tile<'a> {
    pub lattice: &'a Lattice,
    pub corner: [usize; 3],
    /// How much of it lies within the grid.
    pub extent: [usize; 3],
    /// The grid's column for each of a row's places, or [`NOWHERE`].
    pub columns: [usize; SPAN],
    /// Whether those columns simply follow one another.
    pub is_inner: bool,
}

impl Tile<'_> {
    /// The row of the stack that is so many rows and pages from the corner.
    #[inline(always)]
    pub fn row(&self, y: isize, z: isize) -> Option<usize> {
        let y = self.lattice.along(1, self.corner[1] as isize + y)?;
        Some(self.lattice.along(2, self.corner[2] as isize + z)? * self.lattice.sides[1] + y)
    }

    /// The rows of the stack that it has a part of.
    pub fn rows(&self) -> impl Iterator<Item = usize> {
        let page = move |z: usize| {
            (0..self.extent[1]).filter_map(move |y| self.row(y as isize, z as isize))
        };
        (0..self.extent[2]).flat_map(page)
    }

    /// Asks for a row's memory ahead of its use.
    #[inline(always)]
    pub fn prefetch(&self, times: Times, march: &March, y: isize, z: isize) {
        let Some(row) = self.row(y, z).filter(|_| z <= self.extent[2] as isize) else { return };
        let first = row * self.lattice.sides[0] + self.corner[0];
        for index in [first.wrapping_sub(HALO), first + 6, first + 14, first + TILE + 1] {
            prefetch_index(times.0, index);
        }
        match march.setup.speed.map(|speed| speed.values) {
            Some(NumbersRef::Double(speeds)) => {
                [0, 8, 15].into_iter().for_each(|x| prefetch_index(speeds.values(), first + x))
            }
            Some(NumbersRef::Single(speeds)) => prefetch_index(speeds.values(), first + 8),
            None => {}
        }
    }

    /// A bit for each of a row's places, the halo's too.
    #[inline(always)]
    pub fn bits(&self, mask: &Mask, row: usize) -> u64 {
        if self.is_inner || !self.lattice.wraps[0] {
            return mask.bits(Pixel::new(self.corner[0].wrapping_sub(HALO), row))
                & ((1 << SPAN) - 1);
        }
        self.columns.iter().rev().fold(0, |bits, &x| bits << 1 | u64::from(mask.get((x, row))))
    }
}
