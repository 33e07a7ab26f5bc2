//! A problem as the solvers see it: checked, with its parts resolved and its grids borrowed.

use super::speed::Speed;
use crate::grid::{Cell, Lattice, Mask, Metric, Pixel, Size};
use crate::progress::Progress;

/// A single source pixel and the distance that it starts at.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Seed {
    pub pixel: Pixel,
    pub start: f64,
}

/// A source that lies within a pixel: which seed it is, and the step to it from that pixel's centre.
pub(crate) type OffCentre = (usize, [f64; 3]);

#[derive(Clone, Copy)]
pub(crate) struct Setup<'a> {
    pub open: &'a Mask,
    pub speed: Option<Speed<'a>>,
    pub metric: &'a Metric,
    pub seeds: &'a [Seed],
    pub off_centre: &'a [OffCentre],
    /// The pixels on both sides of an edge that distances are measured from.
    pub edge: &'a [Seed],
    /// Drawn sources, which all start at 0.
    pub shapes: Option<&'a Mask>,
    /// What lies within the edge, if anything does.
    pub inside: Option<&'a Mask>,
    /// The free pixels that a first-order march may change, if its sources must keep their starts.
    pub movable: Option<&'a Mask>,
    /// Nothing further than this is needed, nor than the furthest of `targets` if there are any.
    pub limit: f64,
    pub targets: &'a [Pixel],
    pub progress: &'a Progress,
}

impl Setup<'_> {
    pub fn size(&self) -> Size {
        self.open.size()
    }

    pub fn cell(&self) -> Cell {
        self.metric.cell
    }

    pub fn lattice(&self) -> Lattice {
        self.metric.lattice(self.size())
    }

    /// The shortest and the longest side of a cell.
    pub fn side_range(&self) -> (f64, f64) {
        let rows = self.metric.rows.iter().flat_map(|rows| rows.iter().copied());
        let axes = self.lattice().axes();
        let sides = rows.chain([self.cell()]).flat_map(|cell| cell.sides().into_iter().take(axes));
        sides.fold((f64::INFINITY, 0.0), |(least, most), side| (least.min(side), most.max(side)))
    }

    /// The sources that have starts of their own.
    pub fn single_seeds(&self) -> impl Iterator<Item = Seed> {
        self.seeds.iter().chain(self.edge).copied()
    }

    /// Every source pixel, single or drawn.
    pub fn all_seeds(&self) -> impl Iterator<Item = Seed> {
        let drawn = self.shapes.into_iter().flat_map(Mask::pixels);
        self.single_seeds().chain(drawn.map(|pixel| Seed { pixel, start: 0.0 }))
    }

    pub fn source_mask(&self) -> Mask {
        source_mask(self.size(), self.single_seeds(), self.shapes)
    }

    /// The time that a unit of length takes at a free pixel.
    #[inline]
    pub fn slowness(&self, pixel: Pixel) -> f64 {
        self.speed.map_or(1.0, |speed| 1.0 / speed.values.at(self.size().index(pixel)))
    }

    pub fn has_even_speed(&self) -> bool {
        self.speed.is_none_or(|speed| speed.range.least == speed.range.greatest)
    }

    /// How far a solver must go, given the best times that it has so far.
    #[inline]
    pub fn horizon(&self, time: impl Fn(Pixel) -> f64) -> f64 {
        self.targets
            .iter()
            .copied()
            .map(time)
            .reduce(f64::max)
            .map_or(self.limit, |last| last.min(self.limit))
    }
}

pub(super) fn source_mask(
    size: Size,
    seeds: impl Iterator<Item = Seed>,
    shapes: Option<&Mask>,
) -> Mask {
    let mut sources = shapes.cloned().unwrap_or_else(|| Mask::empty(size));
    seeds.for_each(|seed| sources.set(seed.pixel, true));
    sources
}
