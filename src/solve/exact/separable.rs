//! The exact distance transform of a volume, or of a grid with seams: one [`Envelope`] for each line
//! along each axis in turn. A line with a seam sees each source three times, a lap apart.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::envelope::Envelope;
use crate::grid::{Cell, Grid, Lattice, Mask, rows_per_task, shared};

/// The distance to the nearest source.
pub(crate) fn distances(sources: &Mask, lattice: &Lattice, cell: Cell) -> Grid<f64> {
    let mut grid = squares(sources, lattice, cell, None);
    let width = grid.size().width;
    let rows = grid.values_mut().par_chunks_mut(width).with_min_len(rows_per_task(width));
    rows.for_each(|row| row.iter_mut().for_each(|square| *square = square.sqrt()));
    grid
}

/// The index of the nearest source.
pub(crate) fn nearest(sources: &Mask, lattice: &Lattice, cell: Cell) -> Grid<u32> {
    let size = sources.size();
    let mut indices = Grid::from_fn(size, |pixel| f64::from_bits(size.index(pixel) as u64));
    squares(sources, lattice, cell, Some(shared(indices.values_mut())));
    indices.map(|index| index.to_bits() as u32)
}

/// The squared distances. Each voxel also takes its nearest source's word in `carried`.
fn squares(
    sources: &Mask,
    lattice: &Lattice,
    cell: Cell,
    carried: Option<&[AtomicU64]>,
) -> Grid<f64> {
    let mut grid =
        Grid::from_fn(sources.size(), |at| if sources.get(at) { 0.0 } else { f64::INFINITY });
    let squares = shared(grid.values_mut());
    for axis in 0..lattice.axes() {
        let (count, stride, side2) =
            (lattice.sides[axis], lattice.strides[axis], cell.sides()[axis].powi(2));
        let laps = if lattice.wraps[axis] { -1..=1 } else { 0..=0 };
        let lines =
            (0..squares.len() / count).into_par_iter().with_min_len(rows_per_task(4 * count));
        lines.for_each_init(Envelope::default, |envelope, line| {
            let index = |at: usize| line / stride * stride * count + line % stride + at * stride;
            let parabola = |lap: i32, at: usize| {
                let square = f64::from_bits(squares[index(at)].load(Relaxed));
                let word = || carried.map_or(0, |words| words[index(at)].load(Relaxed));
                let place = f64::from(lap) * count as f64 + at as f64;
                square.is_finite().then(|| (place, square / side2, word()))
            };
            envelope.build(
                laps.clone().flat_map(|lap| (0..count).filter_map(move |at| parabola(lap, at))),
            );
            let mut end = count;
            for piece in envelope.pieces.iter().rev() {
                let first = (piece.from.ceil() as usize).min(end);
                for at in first..end {
                    let square = ((at as f64 - piece.place).powi(2) + piece.height) * side2;
                    squares[index(at)].store(square.to_bits(), Relaxed);
                    carried.inspect(|words| words[index(at)].store(piece.source, Relaxed));
                }
                end = first;
            }
        });
    }
    grid
}
