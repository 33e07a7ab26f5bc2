//! Fast Marching as the textbook has it (Sethian, 1996).
//!
//! It is Dijkstra's algorithm with another update. The trial pixel with the least time cannot be
//! improved, so it is settled, and its neighbours get new trial times from the pixels round
//! them. A pixel may be on the heap several times; its first pop is the one that counts.

use super::arrival::arrival;
use super::second_order::SecondOrder;
use super::{MinHeap, Setup};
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
        if second_order.is_some() {
            states[index] = states[index] & NEAR_BORDER | FIXED;
        }
        trial.push(seed.start, index);
    }

    let neighbours = |index: usize, state: u8| {
        #[inline(always)]
        move |axis: usize, steps: isize| match state & NEAR_BORDER {
            0 => index.wrapping_add_signed(steps * lattice.strides[axis] as isize),
            _ => lattice.neighbour(index, axis, steps),
        }
    };
    let (mut done, mut limit) = (0usize, setup.limit);
    while let Some((_, index)) = trial.pop_up_to(limit) {
        let state = states[index];
        if state & STATE == SETTLED {
            continue;
        }
        states[index] |= SETTLED;
        for side in 0..2 * N {
            let next = neighbours(index, state)(side / 2, [-1, 1][side % 2]);
            let Some(&state) = states.get(next).filter(|&state| state & STATE == OPEN) else {
                continue;
            };
            // A trial time is an upper bound, which does first order no harm, but extrapolates wrongly.
            let any = |at: usize| times.get(at).copied().unwrap_or(f64::INFINITY);
            let known = |at: usize| {
                if states.get(at).is_some_and(|state| state & FIXED != 0) {
                    any(at)
                } else {
                    f64::INFINITY
                }
            };
            let beside = neighbours(next, state);
            let time = match second_order {
                Some(_) => arrival::<N>(setup, second_order, next, beside, known),
                None => arrival::<N>(setup, None, next, beside, any),
            };
            if time < times[next] {
                times[next] = time;
                trial.push(time, next);
            }
        }
        done += 1;
        if done.is_multiple_of(1 << 12) {
            limit = setup.horizon(|target| times[size.index(target)]);
            setup.progress.report(done, total)?;
        }
    }
    Ok(grid)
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
