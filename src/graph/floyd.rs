//! Floyd and Warshall's all-pairs distances, in blocks that suit the cache.
//!
//! Pivots are taken a block at a time. The pivots' own rows are finished first, as the textbook
//! does it. Every other row then takes the best way through any of them, which is a matrix product
//! in (min, +) and can keep its sums in registers.

use fearless_simd::{Level, dispatch, prelude::*};
use rayon::prelude::*;

use crate::error::Result;
use crate::progress::Progress;
use crate::simd::vectorised;

/// Rows and columns come in multiples of this.
pub(super) const PADDING: usize = 16;
const PIVOTS: usize = 48;
/// The rows whose sums are in registers at once.
const ROWS: usize = 4;
/// A matrix with fewer rows is finished before a second thread could start.
pub(super) const FEWEST_FOR_THREADS: usize = 256;

/// Turns a square matrix of weights, `side` by `side`, into one of distances.
pub(super) fn close(matrix: &mut [f64], side: usize, progress: &Progress) -> Result<()> {
    let mut panel = Vec::new();
    for first in (0..side).step_by(PIVOTS) {
        let count = PIVOTS.min(side - first);
        let (above, rest) = matrix.split_at_mut(first * side);
        let (pivots, below) = rest.split_at_mut(count * side);
        finish_pivots(pivots, side, first);
        // Strip by strip, so that the product reads the pivots in one stream.
        panel.clear();
        for strip in 0..side / PADDING {
            panel.extend(pivots.chunks(side).map(|row| row.as_chunks::<PADDING>().0[strip]));
        }
        let via = first..first + count;
        let relax = |rows: &mut [f64]| {
            dispatch!(Level::new(), simd => relax_rows(simd, rows, side, via.clone(), &panel));
        };
        if side < FEWEST_FOR_THREADS {
            above
                .chunks_mut(PADDING * side)
                .chain(below.chunks_mut(PADDING * side))
                .for_each(relax);
        } else {
            above
                .par_chunks_mut(PADDING * side)
                .chain(below.par_chunks_mut(PADDING * side))
                .for_each(relax);
        }
        progress.report(first + count, side)?;
    }
    Ok(())
}

fn finish_pivots(pivots: &mut [f64], side: usize, first: usize) {
    let mut pivot = vec![0.0; side];
    vectorised!({
        for k in 0..pivots.len() / side {
            pivot.copy_from_slice(&pivots[k * side..][..side]);
            for row in pivots.chunks_mut(side) {
                let to_pivot = row[first + k];
                row.iter_mut().zip(&pivot).for_each(|(best, on)| {
                    *best = if to_pivot + on < *best { to_pivot + on } else { *best }
                });
            }
        }
    });
}

/// Improves `PADDING` rows by way of the pivots.
#[inline(always)]
fn relax_rows<S: Simd>(
    simd: S,
    rows: &mut [f64],
    side: usize,
    pivots: std::ops::Range<usize>,
    panel: &[[f64; PADDING]],
) {
    let (lanes, count) = (S::f64s::LEN, pivots.len());
    let mut to_pivots = [[[0.0; ROWS]; PIVOTS]; PADDING / ROWS];
    for (i, row) in rows.chunks(side).enumerate() {
        row[pivots.clone()]
            .iter()
            .enumerate()
            .for_each(|(k, &distance)| to_pivots[i / ROWS][k][i % ROWS] = distance);
    }
    if to_pivots
        .iter()
        .all(|group| group[..count].as_flattened().iter().all(|distance| distance.is_infinite()))
    {
        return;
    }
    for (strip, onwards) in panel.chunks(count).enumerate() {
        for (group, to_pivots) in to_pivots.iter().enumerate() {
            for x in (0..PADDING).step_by(2 * lanes) {
                let at = |i: usize, half: usize| {
                    (group * ROWS + i) * side + strip * PADDING + x + half * lanes
                };
                let mut best = [[S::f64s::splat(simd, 0.0); 2]; ROWS];
                for (i, half) in (0..2 * ROWS).map(|n| (n / 2, n % 2)) {
                    best[i][half] = S::f64s::from_slice(simd, &rows[at(i, half)..][..lanes]);
                }
                for (to_pivot, on) in to_pivots.iter().zip(onwards) {
                    let on = [
                        S::f64s::from_slice(simd, &on[x..][..lanes]),
                        S::f64s::from_slice(simd, &on[x + lanes..][..lanes]),
                    ];
                    for i in 0..ROWS {
                        best[i] = [
                            best[i][0].min(on[0] + to_pivot[i]),
                            best[i][1].min(on[1] + to_pivot[i]),
                        ];
                    }
                }
                for (i, half) in (0..2 * ROWS).map(|n| (n / 2, n % 2)) {
                    best[i][half].store_slice(&mut rows[at(i, half)..][..lanes]);
                }
            }
        }
    }
}
