//! A problem as the solvers see it: checked, with its parts resolved and its grids borrowed.

use super::speed::Speed;
use crate::grid::{Cell, Mask, Metric, Pixel, Size};
use crate::progress::Progress;

/// A single source pixel and the distance that it starts at.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seed {
    pub pixel: Pixel,
    pub start: f64,
}

#[derive(Clone, Copy)]
pub(crate) struct Setup<'a> {
    pub open: &'a Mask,
    pub speed: Option<Speed<'a>>,
    pub metric: &'a Metric,
    pub seeds: &'a [Seed],
    /// Drawn sources, which all start at 0.
    pub shapes: Option<&'a Mask>,
    /// Whether the seeds lie on both sides of an edge that distances are measured from.
    pub is_signed: bool,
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

    /// Every source pixel, single or drawn.
    pub fn all_seeds(&self) -> impl Iterator<Item = Seed> {
        let drawn = self.shapes.into_iter().flat_map(Mask::pixels);
        self.seeds.iter().copied().chain(drawn.map(|pixel| Seed { pixel, start: 0.0 }))
    }

    pub fn source_mask(&self) -> Mask {
        source_mask(self.size(), self.seeds, self.shapes)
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

pub(super) fn source_mask(size: Size, seeds: &[Seed], shapes: Option<&Mask>) -> Mask {
    let mut sources = shapes.cloned().unwrap_or_else(|| Mask::empty(size));
    seeds.iter().for_each(|seed| sources.set(seed.pixel, true));
    sources
}
