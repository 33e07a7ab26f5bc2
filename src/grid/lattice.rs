//! Which voxel is next to which, in two or three dimensions and across any seams.

use std::ops::Range;

use super::{Mask, Pixel, Shape};

/// An index that no grid has.
pub(crate) const NOWHERE: usize = usize::MAX;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lattice {
    pub shape: Shape,
    pub sides: [usize; 3],
    /// How a step along each axis changes an index.
    pub strides: [usize; 3],
    /// Whether the first and the last voxel along each axis are neighbours.
    pub wraps: [bool; 3],
}

impl Lattice {
    pub fn new(shape: Shape, wraps: [bool; 3]) -> Self {
        let sides = shape.sides();
        let wraps = std::array::from_fn(|axis| wraps[axis] && sides[axis] > 1);
        Self { shape, sides, strides: [1, sides[0], sides[0] * sides[1]], wraps }
    }

    pub fn is_volume(&self) -> bool {
        self.sides[2] > 1
    }

    pub fn axes(&self) -> usize {
        2 + usize::from(self.is_volume())
    }

    /// Whether it is one page with no seam.
    pub fn is_plane(&self) -> bool {
        !self.is_volume() && self.wraps == [false; 3]
    }

    #[inline]
    pub fn index(&self, [x, y, z]: [usize; 3]) -> usize {
        x + y * self.strides[1] + z * self.strides[2]
    }

    #[inline]
    pub fn pixel(&self, index: usize) -> Pixel {
        self.shape.stacked().pixel(index)
    }

    #[inline]
    pub fn voxel(&self, index: usize) -> [usize; 3] {
        self.shape.voxel(self.pixel(index))
    }

    /// The column, row or page that a place along an axis comes to, however often it goes round.
    #[inline]
    pub fn along(&self, axis: usize, at: isize) -> Option<usize> {
        let side = self.sides[axis];
        if (at as usize) < side {
            return Some(at as usize);
        }
        self.wraps[axis].then(|| at.rem_euclid(side as isize) as usize)
    }

    /// As [`Lattice::along`], for all three axes.
    #[inline]
    pub fn wrapped(&self, [x, y, z]: [isize; 3]) -> Option<[usize; 3]> {
        Some([self.along(0, x)?, self.along(1, y)?, self.along(2, z)?])
    }

    #[inline]
    pub fn step(&self, mut voxel: [usize; 3], axis: usize, steps: isize) -> Option<[usize; 3]> {
        voxel[axis] = self.along(axis, voxel[axis] as isize + steps)?;
        Some(voxel)
    }

    /// As [`Lattice::step`], by index. Beyond the border it is [`NOWHERE`].
    #[inline]
    pub fn neighbour(&self, index: usize, axis: usize, steps: isize) -> usize {
        self.step(self.voxel(index), axis, steps).map_or(NOWHERE, |voxel| self.index(voxel))
    }

    /// The shortest step from one voxel to another, which may be across a seam.
    pub fn between(&self, from: [usize; 3], to: [usize; 3]) -> [isize; 3] {
        std::array::from_fn(|axis| {
            let (step, side) = (to[axis] as isize - from[axis] as isize, self.sides[axis] as isize);
            if self.wraps[axis] && 2 * step.abs() > side {
                step - side * step.signum()
            } else {
                step
            }
        })
    }

    /// The pixels within `reach` steps of a voxel along each axis, with the step to each.
    pub fn around(
        &self,
        centre: [usize; 3],
        reach: usize,
    ) -> impl Iterator<Item = (Pixel, [isize; 3])> {
        let span = move |axis: usize| {
            let most = if self.wraps[axis] { self.sides[axis] / 2 } else { self.sides[axis] - 1 };
            -(reach.min(most) as isize)..=reach.min(most) as isize
        };
        let steps =
            span(2).flat_map(move |z| span(1).flat_map(move |y| span(0).map(move |x| [x, y, z])));
        steps.filter_map(move |step| {
            let voxel =
                self.wrapped(std::array::from_fn(|axis| centre[axis] as isize + step[axis]))?;
            Some((self.shape.stack(voxel), step))
        })
    }

    /// The row of the stack that lies some steps along y or z from another.
    #[inline]
    pub fn row_beside(&self, row: usize, axis: usize, steps: isize) -> Option<usize> {
        let voxel = self.step(self.shape.voxel(Pixel::new(0, row)), axis, steps)?;
        Some(self.shape.stack(voxel).y)
    }

    /// Adds the voxels that share a side with a set one.
    pub fn dilated(&self, mask: &Mask) -> Mask {
        self.dilated_along(mask, 0..self.axes())
    }

    pub fn dilated_along(&self, mask: &Mask, axes: Range<usize>) -> Mask {
        let (last, sideways) = (self.sides[0] - 1, if axes.contains(&0) { u64::MAX } else { 0 });
        Mask::from_rows(mask.size(), |y, words| {
            let here = mask.row(y);
            for (i, word) in words.iter_mut().enumerate() {
                let [before, after] = [i.wrapping_sub(1), i + 1].map(|i| here.get(i).unwrap_or(&0));
                *word =
                    here[i] | sideways & (here[i] << 1 | here[i] >> 1 | before >> 63 | after << 63);
            }
            for (from, to) in [(0, last), (last, 0)].into_iter().filter(|_| self.wraps[0]) {
                words[to / 64] |= sideways & u64::from(mask.get((from, y))) << (to % 64);
            }
            for axis in axes.start.max(1)..axes.end {
                for row in [-1, 1].into_iter().filter_map(|steps| self.row_beside(y, axis, steps)) {
                    words.iter_mut().zip(mask.row(row)).for_each(|(word, other)| *word |= other);
                }
            }
        })
    }

    /// The voxels of either set that share a side with one of the other.
    pub fn meeting(&self, a: &Mask, b: &Mask) -> Mask {
        a.intersection(&self.dilated(b)).union(&b.intersection(&self.dilated(a)))
    }
}
