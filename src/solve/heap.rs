//! Fast Marching as the textbook has it (Sethian, 1996).
//!
//! It is Dijkstra's algorithm with another update. The trial pixel with the least time cannot be
//! improved, so it is settled, and its neighbours get new trial times from the pixels round
//! them. A pixel may be on the heap several times; its first pop is the one that counts.

use super::arrival::arrival;
use super::second_order::SecondOrder;
use super::{MinHeap, Setup, eikonal};
use crate::error::Result;
use crate::grid::{Grid, Lattice, Pixel};

/// A pixel is a wall (0), open to a new time, a source that must keep its own, or settled.
const OPEN: u8 = 1;
const FIXED: u8 = 2;
const SETTLED: u8 = 3;
const STATE: u8 = 3;
/// Set where a pixel's neighbours, two steps each way, may lie beyond a border or across a seam.
const NEAR_BORDER: u8 = 4;

pub(super) fn march(setup: &Setup, second_order: Option<&SecondOrder>) -> Result<Grid<f64>> {
    match setup.lattice().sides {
        [_, 1, 1] => march_in::<1>(setup, second_order),
        [_, _, 1] => march_in::<2>(setup, second_order),
        _ => march_in::<3>(setup, second_order),
    }
}

fn march_in<const N: usize>(
    setup: &Setup,
    second_order: Option<&SecondOrder>,
) -> Result<Grid<f64>> {
    let (size, lattice, total) = (setup.size(), setup.lattice(), setup.open.count());
    let (mut grid, mut states) =
        (Grid::filled(size, f64::INFINITY), first_states(setup, &lattice, N));
    let (times, states) = (grid.values_mut(), states.values_mut());
    let mut trial = MinHeap::default();
    for seed in setup.all_seeds() {
        let index = size.index(seed.pixel);
        times[index] = times[index].min(seed.start);
        if second_order.is_some() || setup.movable.is_some() {
            states[index] = states[index] & NEAR_BORDER | FIXED;
        }
        trial.push(seed.start, index);
    }

    let mut walk = Walk::<N> { setup, second_order, lattice, times, states };
    let (mut done, mut limit) = (0usize, setup.limit);
    let side = even_side::<N>(setup).filter(|_| second_order.is_none());
    while let Some((_, index)) = trial.pop_up_to(limit) {
        let state = walk.states[index];
        if state & STATE == SETTLED {
            continue;
        }
        walk.states[index] |= SETTLED;
        for axis in 0..N {
            walk.update(walk.neighbour(index, state, axis, -1), side, &mut trial);
            walk.update(walk.neighbour(index, state, axis, 1), side, &mut trial);
        }
        done += 1;
        if done.is_multiple_of(1 << 12) {
            limit = setup.horizon(|target| walk.times[size.index(target)]);
            setup.progress.report(done, total)?;
        }
    }
    Ok(grid)
}

struct Walk<'a, const N: usize> {
    setup: &'a Setup<'a>,
    second_order: Option<&'a SecondOrder>,
    lattice: Lattice,
    times: &'a mut [f64],
    states: &'a mut [u8],
}

impl<const N: usize> Walk<'_, N> {
    /// An index beyond the grid if there is no such neighbour.
    #[inline(always)]
    fn neighbour(&self, index: usize, state: u8, axis: usize, steps: isize) -> usize {
        match state & NEAR_BORDER {
            0 => index.wrapping_add_signed(steps * self.lattice.strides[axis] as isize),
            _ => self.lattice.neighbour(index, axis, steps),
        }
    }

    /// Gives an open pixel a new trial time. `side` is that of a square cell in first order, which is
    /// the usual case and has a quick way of its own.
    #[inline(always)]
    fn update(&mut self, index: usize, side: Option<f64>, trial: &mut MinHeap) {
        let time = match (self.states.get(index), side) {
            (Some(&OPEN), Some(side)) => {
                let (mut upwind, times) = ([0.0; N], &*self.times);
                for (time, stride) in upwind.iter_mut().zip(self.lattice.strides) {
                    *time = eikonal::min(times[index - stride], times[index + stride]);
                }
                let step = self.setup.speed.map_or(side, |speed| side / speed.values.at(index));
                eikonal::even(upwind, step)
            }
            (Some(&state), _) if state & STATE == OPEN => self.arrival(index, state),
            _ => return,
        };
        if time < self.times[index] {
            self.times[index] = time;
            trial.push(time, index);
        }
    }

    #[inline(never)]
    fn arrival(&self, index: usize, state: u8) -> f64 {
        // A trial time is an upper bound, which does first order no harm, but extrapolates wrongly.
        let is_known = |state: &u8| self.second_order.is_none() || state & FIXED != 0;
        let known = |at: usize| {
            if self.states.get(at).is_some_and(is_known) { self.times[at] } else { f64::INFINITY }
        };
        let beside = |axis, steps| self.neighbour(index, state, axis, steps);
        arrival::<N>(self.setup, self.second_order, index, beside, known)
    }
}

/// The side of every cell, if all are the same square or cube.
fn even_side<const N: usize>(setup: &Setup) -> Option<f64> {
    let sides = setup.cell().sides();
    (setup.metric.rows.is_none() && sides[..N] == [sides[0]; N]).then_some(sides[0])
}

fn first_states(setup: &Setup, lattice: &Lattice, axes: usize) -> Grid<u8> {
    Grid::from_rows(setup.size(), |y, row| {
        setup.open.stamp(y, row, OPEN);
        let voxel = lattice.shape.voxel(Pixel::new(0, y));
        let is_near = |axis: usize| voxel[axis] < 2 || voxel[axis] + 2 >= lattice.sides[axis];
        let depth = if (1..axes).any(is_near) { row.len() } else { 2 };
        row.iter_mut().take(depth).for_each(|state| *state |= NEAR_BORDER);
        row.iter_mut().rev().take(2).for_each(|state| *state |= NEAR_BORDER);
    })
}
