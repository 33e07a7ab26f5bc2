//! The exact distance transform of open ground (Felzenszwalb and Huttenlocher, 2012).
//!
//! Along one row, the nearest source of each column gives a parabola of squared distances, and the
//! row's answer is their lower envelope. Rows go in bands of 64. A source outside a band can win
//! inside it only if it wins somewhere on the band's edge, so most columns drop out at once.

use std::ops::Range;

use bytemuck::Pod;
use rayon::prelude::*;

use super::envelope::Envelope;
use crate::grid::{Cell, Grid, Mask, Pixel};
use crate::simd::vectorised;

const BAND: usize = 64;
/// Stands for the row of a source that does not exist.
const NONE: u32 = u32::MAX;

/// The distance to the nearest source, passed through `convert`. There must be a source.
pub(crate) fn distances<T: Pod + Send + Sync>(
    sources: &Mask,
    cell: Cell,
    convert: impl Fn(f64) -> T + Sync,
) -> Grid<T> {
    transform(
        sources,
        cell,
        #[inline(always)]
        |source, first, stretch| {
            let down = (first.y as i32 - source.y as i32) as f64 * cell.dy;
            let offset = first.x as i32 - source.x as i32;
            for (i, slot) in stretch.iter_mut().enumerate() {
                let across = f64::from(offset + i as i32) * cell.dx;
                *slot = convert((across * across + down * down).sqrt());
            }
        },
    )
}

/// The index of the nearest source.
pub(crate) fn nearest(sources: &Mask, cell: Cell) -> Grid<u32> {
    transform(sources, cell, |source, _, stretch| stretch.fill(sources.size().index(source) as u32))
}

/// Calls `write(source, first pixel, stretch)` for each stretch of a row with one nearest source.
fn transform<T: Pod + Send + Sync>(
    sources: &Mask,
    cell: Cell,
    write: impl Fn(Pixel, Pixel, &mut [T]) + Sync,
) -> Grid<T> {
    let size = sources.size();
    let mut bands: Vec<_> = (0..size.height.div_ceil(BAND))
        .into_par_iter()
        .with_min_len(8)
        .map(|band| Band::new(sources, band * BAND..size.height.min((band + 1) * BAND)))
        .collect();
    link(&mut bands);

    let mut grid = Grid::zeroed(size);
    let tasks = grid.values_mut().par_chunks_mut(BAND * size.width).zip(&bands);
    // Whole huge pages to each thread, or both would clear the same one.
    tasks.with_min_len((1 << 18) / (BAND * size.width) + 1).for_each(|(values, band)| {
        let (mut envelope, aspect2) = (Envelope::default(), (cell.dy / cell.dx).powi(2));
        let columns = band.contenders(&mut envelope, aspect2);
        for (y, row) in band.rows.clone().zip(values.chunks_mut(size.width)) {
            envelope.build(columns.iter().filter_map(|&x| band.parabola(x, y, aspect2)));
            vectorised!({
                let mut end = row.len();
                for piece in envelope.pieces.iter().rev() {
                    let x = (piece.from.ceil() as i32).clamp(0, end as i32) as usize;
                    write(piece.source, Pixel { x, y }, &mut row[x..end]);
                    end = x;
                }
            });
        }
    });
    grid
}

struct Band {
    rows: Range<usize>,
    /// For each column, a bit for each of the band's rows that holds a source.
    within: Vec<u64>,
    /// For each column, the row of the nearest source above the band, and below it.
    above: Vec<u32>,
    below: Vec<u32>,
}

impl Band {
    fn new(sources: &Mask, rows: Range<usize>) -> Self {
        let width = sources.size().width;
        let mut within = vec![0; width];
        for y in rows.clone() {
            sources
                .runs(y)
                .for_each(|run| within[run].iter_mut().for_each(|bits| *bits |= 1 << (y % BAND)));
        }
        Self { rows, within, above: vec![NONE; width], below: vec![NONE; width] }
    }

    /// The row of the source in column `x` that is nearest to row `y`.
    #[inline]
    fn nearest_row(&self, x: usize, y: usize) -> u32 {
        let (upwards, downwards) =
            (self.within[x] << (BAND - 1 - y % BAND), self.within[x] >> (y % BAND));
        let y = y as u32;
        let above = if upwards == 0 { self.above[x] } else { y - upwards.leading_zeros() };
        let below = if downwards == 0 { self.below[x] } else { y + downwards.trailing_zeros() };
        if above.abs_diff(y) <= below.abs_diff(y) { above } else { below }
    }

    /// The parabola of that source, if there is one. `aspect2` is a cell's height over its width, squared.
    #[inline]
    fn parabola(&self, x: usize, y: usize, aspect2: f64) -> Option<(f64, f64, Pixel)> {
        let row = Some(self.nearest_row(x, y)).filter(|&row| row != NONE)?;
        let height = aspect2 * f64::from(row.abs_diff(y as u32)).powi(2);
        Some((f64::from(x as u32), height, Pixel::new(x, row as usize)))
    }

    /// The columns that can hold the nearest source of some pixel of the band.
    fn contenders(&self, envelope: &mut Envelope<Pixel>, aspect2: f64) -> Vec<usize> {
        let mut contends: Vec<bool> = self.within.iter().map(|&bits| bits != 0).collect();
        for y in [self.rows.start, self.rows.end - 1] {
            envelope.build((0..contends.len()).filter_map(|x| self.parabola(x, y, aspect2)));
            envelope.pieces.iter().for_each(|piece| contends[piece.source.x] = true);
        }
        (0..contends.len()).filter(|&x| contends[x]).collect()
    }
}

/// Tells each band of the nearest sources beyond it.
fn link(bands: &mut [Band]) {
    let count = bands.len();
    for i in 1..count {
        for x in 0..bands[0].within.len() {
            let (upper, lower) = (&bands[i - 1], &bands[count - i]);
            let above = upper.within[x]
                .checked_ilog2()
                .map_or(upper.above[x], |bit| upper.rows.start as u32 + bit);
            let below = match lower.within[x] {
                0 => lower.below[x],
                bits => lower.rows.start as u32 + bits.trailing_zeros(),
            };
            (bands[i].above[x], bands[count - i - 1].below[x]) = (above, below);
        }
    }
}
