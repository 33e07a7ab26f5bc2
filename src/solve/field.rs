//! The result of a solve.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::dijkstra::Arrivals;
use super::exact::Sight;
use super::{Problem, tiled};
use crate::grid::{Cell, Grid, Mask, Pixel, Size, rows_per_task};
use crate::simd::vectorised;

/// Distances as the solver left them.
#[derive(Debug)]
pub(crate) enum Values {
    Rows(Grid<f64>),
    Blocks(tiled::Blocks),
}

/// What a solver leaves behind for finding the way back to a source.
#[derive(Debug)]
pub(crate) enum Trail {
    /// Nothing: the way is down the gradient.
    Gradient,
    /// The step by which each pixel was reached.
    Steps(Arrivals),
    /// The source or wall corner from which each pixel is seen.
    Sight(Sight),
    /// Straight to the nearest source, whose index is worked out when first asked for.
    Straight(OnceLock<Grid<u32>>),
}

/// The distance from the nearest source to every pixel, or the time where there is a speed map.
///
/// Sources are at exactly their start value. Walls and unreached pixels are infinite.
#[derive(Debug)]
pub struct Field {
    pub(crate) problem: Problem,
    values: Values,
    pub(crate) trail: Trail,
    sources: OnceLock<Mask>,
    range: OnceLock<(f64, f64)>,
}

impl Field {
    pub(crate) fn new(problem: Problem, values: Values, trail: Trail) -> Self {
        Self { problem, values, trail, sources: OnceLock::new(), range: OnceLock::new() }
    }

    /// The width and height.
    pub fn size(&self) -> Size {
        self.problem.size()
    }

    /// The size of a pixel.
    pub fn cell(&self) -> Cell {
        self.problem.cell
    }

    /// The distance at one pixel: infinite on a wall, where unreached, and beyond the grid.
    pub fn get(&self, pixel: impl Into<Pixel>) -> f64 {
        let pixel = pixel.into();
        let distance = self.unsigned(pixel);
        let is_inside = self.problem.inside.as_ref().is_some_and(|inside| inside.get(pixel));
        if is_inside { -distance } else { distance }
    }

    /// All the distances, row by row.
    pub fn to_grid(&self) -> Grid<f64> {
        Grid::from_rows(self.size(), |y, row| self.read_row(y, row))
    }

    /// The least and the greatest finite distance, or two zeros if there is none.
    pub fn range(&self) -> (f64, f64) {
        *cached(&self.range, || {
            let Size { width, height } = self.size();
            let rows = (0..height).into_par_iter().with_min_len(rows_per_task(width));
            let row_range = |row: &mut Vec<f64>, y| {
                self.read_row(y, row);
                finite_range(row)
            };
            let (least, most) = (rows.map_init(|| vec![0.0; width], row_range))
                .reduce(|| (f64::INFINITY, f64::NEG_INFINITY), |a, b| (a.0.min(b.0), a.1.max(b.1)));
            if least <= most { (least, most) } else { (0.0, 0.0) }
        })
    }

    #[inline]
    pub(crate) fn unsigned(&self, pixel: Pixel) -> f64 {
        let distance = match &self.values {
            Values::Rows(grid) => grid.get(pixel).unwrap_or(f64::INFINITY),
            Values::Blocks(blocks) => blocks.get(pixel),
        };
        if distance <= self.problem.limit { distance } else { f64::INFINITY }
    }

    /// Asks for a pixel's memory ahead of its use.
    #[inline]
    pub(crate) fn prefetch(&self, pixel: Pixel) {
        if let Values::Blocks(blocks) = &self.values {
            blocks.prefetch(pixel);
        }
    }

    /// Copies one row into `row`, which is as long as the field is wide.
    pub(crate) fn read_row(&self, y: usize, row: &mut [f64]) {
        self.read_unsigned_row(y, row);
        for run in self.problem.inside.iter().flat_map(|inside| inside.runs(y)) {
            row[run].iter_mut().for_each(|value| *value = -*value);
        }
    }

    pub(crate) fn read_unsigned_row(&self, y: usize, row: &mut [f64]) {
        match &self.values {
            Values::Rows(grid) => row.copy_from_slice(grid.row(y)),
            Values::Blocks(blocks) => blocks.read_row(y, row),
        }
        let limit = self.problem.limit;
        if limit < f64::MAX {
            row.iter_mut()
                .for_each(|value| *value = if *value <= limit { *value } else { f64::INFINITY });
        }
    }

    /// A grid with `convert` applied to each distance.
    pub(crate) fn map<T: bytemuck::Pod + Send + Sync>(
        &self,
        convert: impl Fn(f64) -> T + Sync,
    ) -> Grid<T> {
        Grid::from_rows_with(
            self.size(),
            || vec![0.0; self.size().width],
            |distances, y, row| {
                self.read_row(y, distances);
                vectorised!({
                    row.iter_mut()
                        .zip(distances.iter())
                        .for_each(|(slot, &distance)| *slot = convert(distance))
                });
            },
        )
    }

    pub(crate) fn sources(&self) -> &Mask {
        self.sources.get_or_init(|| self.problem.source_mask())
    }

    pub(crate) fn is_signed(&self) -> bool {
        self.problem.inside.is_some()
    }
}

/// Like `get_or_init`, but it never waits: a rayon thread may take up a task that asks again.
pub(crate) fn cached<T>(slot: &OnceLock<T>, compute: impl FnOnce() -> T) -> &T {
    slot.get().unwrap_or_else(|| {
        let value = compute();
        slot.get_or_init(|| value)
    })
}

fn finite_range(values: &[f64]) -> (f64, f64) {
    const LANES: usize = 16;
    let (mut least, mut most) = ([f64::INFINITY; LANES], [f64::NEG_INFINITY; LANES]);
    let (whole, rest) = values.as_chunks::<LANES>();
    let last = std::array::from_fn(|i| rest.get(i).copied().unwrap_or(f64::NAN));
    vectorised!({
        for chunk in whole.iter().chain([&last]) {
            for i in 0..LANES {
                let value = chunk[i] + chunk[i] * 0.0; // infinity becomes NaN, which passes no test
                least[i] = if value < least[i] { value } else { least[i] };
                most[i] = if value > most[i] { value } else { most[i] };
            }
        }
    });
    (
        least.into_iter().fold(f64::INFINITY, f64::min),
        most.into_iter().fold(f64::NEG_INFINITY, f64::max),
    )
}
