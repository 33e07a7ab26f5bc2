//! The zero contour of an array, placed within the cell (Adalsteinsson and Sethian, 1999).
//!
//! Where two neighbours differ in sign, the contour crosses between them, and is found by linear
//! interpolation. A voxel's nearest crossing along each axis gives a plane, and the march starts from
//! the distance to that.

use crate::grid::{Cell, Lattice, Mask, NumbersRef, Pixel};

/// Where the contour passes between a voxel and one of its neighbours.
#[derive(Clone, Copy)]
pub(crate) struct Crossing {
    /// The neighbour's index.
    pub beyond: usize,
    /// How far it is to the contour, as a share of the way to the neighbour.
    pub share: f64,
    /// One over the square of that distance.
    pub weight: f64,
}

#[derive(Clone, Copy)]
pub(crate) struct LevelSet<'a> {
    pub values: NumbersRef<'a>,
    /// There is no crossing to any other voxel.
    pub open: &'a Mask,
    pub lattice: Lattice,
}

/// The voxels of each sign, and those that are not numbers.
pub(super) struct Signs {
    pub negative: Mask,
    positive: Mask,
    pub undefined: Mask,
}

impl Signs {
    pub fn of(values: NumbersRef) -> Self {
        let (negative, positive) =
            (values.mask(|value| value < 0.0), values.mask(|value| value > 0.0));
        let mut undefined = Mask::empty(values.size());
        for pixel in negative.union(&positive).inverted().pixels() {
            undefined.set(pixel, values.at(values.size().index(pixel)).is_nan());
        }
        Self { negative, positive, undefined }
    }

    /// The open voxels that are on the contour or beside it.
    pub fn edge(&self, open: &Mask, lattice: &Lattice) -> Mask {
        let zeros = open.without(&self.negative).without(&self.positive);
        lattice
            .meeting(&self.negative.intersection(open), &self.positive.intersection(open))
            .union(&zeros)
    }
}

impl LevelSet<'_> {
    /// Calls `found` with the nearest crossing along each axis that has one.
    #[inline(always)]
    pub fn crossings(&self, pixel: Pixel, cell: Cell, mut found: impl FnMut(Crossing)) {
        let (lattice, voxel) = (&self.lattice, self.lattice.shape.voxel(pixel));
        let here = self.values.at(lattice.index(voxel));
        for (axis, side) in cell.sides().into_iter().enumerate().take(lattice.axes()) {
            // The further a neighbour is past 0, the nearer its crossing.
            let (mut beyond, mut furthest) = (0, 0.0);
            for next in [-1, 1].into_iter().filter_map(|steps| lattice.step(voxel, axis, steps)) {
                let past = -here.signum() * self.values.at(lattice.index(next));
                if past > furthest && self.open.get(lattice.shape.stack(next)) {
                    (beyond, furthest) = (lattice.index(next), past);
                }
            }
            if furthest > 0.0 && here != 0.0 {
                let [near, far] = [here.abs(), furthest].map(|value| value.min(1e300));
                let share = (near / (near + far)).max(1e-100);
                found(Crossing { beyond, share, weight: 1.0 / (share * side).powi(2) });
            }
        }
    }

    /// From a voxel of the edge to the contour.
    pub fn distance(&self, pixel: Pixel, cell: Cell) -> f64 {
        let mut total = 0.0;
        self.crossings(pixel, cell, |crossing| total += crossing.weight);
        if total > 0.0 { 1.0 / total.sqrt() } else { 0.0 }
    }
}
