//! Dijkstra's search on a grid, with no graph in memory. Pictures and terrain share it.
//!
//! Pixels wait in buckets no wider than the cheapest step. None can improve another in its own
//! bucket, so a bucket needs no sorting (Dinitz, 1978).

use std::sync::LazyLock;

use prefetch_index::prefetch_index;

use super::field::{Trail, Values};
use super::{Buckets, Problem};
use crate::grid::{Grid, Mask, Pixel, Point};

/// Steps to 8, 16 or 32 neighbours: the first so many of these. Opposite steps stand in pairs.
#[rustfmt::skip]
pub(crate) const STEPS: [(isize, isize); 32] = [
    (1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1),
    (2, 1), (-2, -1), (2, -1), (-2, 1), (1, 2), (-1, -2), (1, -2), (-1, 2),
    (3, 1), (-3, -1), (3, -1), (-3, 1), (1, 3), (-1, -3), (1, -3), (-1, 3),
    (3, 2), (-3, -2), (3, -2), (-3, 2), (2, 3), (-2, -3), (2, -3), (-2, 3),
];

/// For each pixel, 1 more than the index of the step that reached it; 0 at a source.
#[derive(Debug)]
pub(crate) struct Arrivals(Grid<u8>);

impl Arrivals {
    /// The pixel before this one on the way from its source.
    pub fn before(&self, pixel: Pixel) -> Option<Pixel> {
        let (dx, dy) = STEPS[usize::from(self.0[pixel].checked_sub(1)?)];
        Some(pixel.step((-dx, -dy)))
    }
}

/// The first `N` steps on a grid, and which of them each pixel may take.
pub(crate) struct Moves<const N: usize> {
    /// The change of index that each step makes.
    pub offsets: [isize; N],
    /// The length of each step in the plane.
    pub lengths: [f64; N],
    /// One mask of pixels for each eight steps, with a bit for each step that touches no wall.
    exits: Vec<Grid<u8>>,
}

impl<const N: usize> Moves<N> {
    pub fn new(problem: &Problem) -> Self {
        let steps: [_; N] = std::array::from_fn(|k| STEPS[k]);
        Self {
            offsets: steps.map(|(dx, dy)| dy * problem.size().width as isize + dx),
            lengths: steps.map(|(dx, dy)| problem.cell.measure(Point::new(dx as f64, dy as f64))),
            exits: steps.chunks(8).map(|eight| exits(&problem.open, eight)).collect(),
        }
    }

    /// A bit for each step that the pixel at this index may take.
    #[inline]
    pub fn exits(&self, index: usize) -> u32 {
        (0..N / 8).fold(0, |bits, i| bits | u32::from(self.exits[i].values()[index]) << (8 * i))
    }
}

/// The pixels whose closed squares a step touches, relative to its start.
fn touched((dx, dy): (isize, isize)) -> Vec<(isize, isize)> {
    let span = |to: isize| to.min(0)..=to.max(0);
    let in_box = span(dy).flat_map(|y| span(dx).map(move |x| (x, y)));
    in_box.filter(|(x, y)| 2 * (x * dy - y * dx).abs() <= dx.abs() + dy.abs()).collect()
}

fn exits(open: &Mask, steps: &[(isize, isize)]) -> Grid<u8> {
    let needs: Vec<_> = steps.iter().map(|&step| touched(step)).collect();
    Grid::from_rows(open.size(), |y, row| {
        crate::simd::vectorised!({
            for (x, exits) in (0..).step_by(64).zip(row.chunks_mut(64)) {
                for (k, cells) in needs.iter().enumerate() {
                    let clear = cells.iter().fold(u64::MAX, |clear, &cell| {
                        clear & open.bits(Pixel { x, y }.step(cell))
                    });
                    exits
                        .iter_mut()
                        .zip(Mask::unpack(clear))
                        .for_each(|(bits, set)| *bits |= set & 1 << k);
                }
            }
        });
    })
}

/// Eight neighbours. With a speed map, half of a step is taken at each end's speed.
pub(super) fn solve(problem: &Problem) -> (Values, Trail) {
    let moves = Moves::<8>::new(problem);
    match &problem.speed {
        None => search(problem, &moves, Costs::Lengths, |_, _, k| moves.lengths[k]),
        Some(speed) => {
            let speeds = speed.values.values();
            let half_time = |index: usize| 0.5 / f64::from(speeds[index]);
            let cost = |from, to, k: usize| moves.lengths[k] * (half_time(from) + half_time(to));
            search(problem, &moves, Costs::AtLeast(1.0 / f64::from(speed.greatest)), cost)
        }
    }
}

/// What is known of the costs of steps.
#[derive(Clone, Copy)]
pub(crate) enum Costs<'a> {
    /// Each is its step's length, and there are eight neighbours.
    Lengths,
    /// Each is at least its step's length times this.
    AtLeast(f64),
    /// Each is at least its step's length, and depends on these heights.
    Heights(&'a [f64]),
}

/// The steps worth taking after each arrival, for each set of exits, when costs are lengths.
///
/// Of equally short paths it is enough to follow the one that takes its diagonal steps first. That
/// one turns only where a wall has just ended (Harabor and Grastien, 2012).
static CANONICAL: LazyLock<[[u8; 256]; 9]> = LazyLock::new(|| {
    let bit = |step: (isize, isize)| {
        STEPS[..8].iter().position(|&known| known == step).map_or(0, |k| 1u8 << k)
    };
    let onward = |(dx, dy): (isize, isize), exits: u8| {
        if dx != 0 && dy != 0 {
            return bit((dx, dy)) | bit((dx, 0)) | bit((0, dy));
        }
        let forced =
            [(dy, dx), (-dy, -dx)].into_iter().filter(|&(x, y)| exits & bit((x - dx, y - dy)) == 0);
        forced.fold(bit((dx, dy)), |steps, (x, y)| steps | bit((x, y)) | bit((x + dx, y + dy)))
    };
    std::array::from_fn(|arrival| {
        std::array::from_fn(|exits| {
            exits as u8 & arrival.checked_sub(1).map_or(255, |k| onward(STEPS[k], exits as u8))
        })
    })
});

/// Searches from the problem's sources. `cost(from, to, step)` takes pixel indices, and is infinite
/// for a step that is forbidden.
#[inline(always)]
pub(crate) fn search<const N: usize>(
    problem: &Problem,
    moves: &Moves<N>,
    costs: Costs,
    cost: impl Fn(usize, usize, usize) -> f64,
) -> (Values, Trail) {
    let (least_slowness, canonical) = match costs {
        Costs::Lengths => (1.0, Some(&*CANONICAL)),
        Costs::AtLeast(slowness) => (slowness, None),
        Costs::Heights(_) => (1.0, None),
    };
    let (size, total) = (problem.size(), problem.open.count());
    let (mut distance_grid, mut arrival_grid) =
        (Grid::filled(size, f64::INFINITY), Grid::zeroed(size));
    let (distances, arrivals) = (distance_grid.values_mut(), arrival_grid.values_mut());
    let mut buckets = Buckets::new(problem.cell.shorter_side() * least_slowness);
    let at_best = moves.lengths.map(|length| length * least_slowness);
    for seed in problem.all_seeds() {
        let index = size.index(seed.pixel);
        distances[index] = distances[index].min(seed.start);
        buckets.push(seed.start, index);
    }

    let exits: Vec<&[u8]> = moves.exits.iter().map(Grid::values).collect();
    let (mut batch, mut done) = (Vec::new(), 0);
    while buckets.take_next(&mut batch, problem.limit) {
        for &from in &batch {
            let (from, here) = (from as usize, distances[from as usize]);
            if buckets.has_passed(here) {
                continue;
            }
            let exits = (0..N / 8).fold(0, |bits, i| bits | u32::from(exits[i][from]) << (8 * i));
            let mut hopeful = match canonical {
                Some(steps) => steps[usize::from(arrivals[from])][exits as usize % 256].into(),
                // Sieve with no branch, since most neighbours are already nearer than a step could make them.
                None => {
                    exits
                        & (0..N).fold(0, |hopeful, k| {
                            let there = distances
                                .get(from.wrapping_add_signed(moves.offsets[k]))
                                .unwrap_or(&0.0);
                            hopeful | u32::from(here + at_best[k] < *there) << k
                        })
                }
            };
            while hopeful != 0 {
                let k = hopeful.trailing_zeros() as usize % N;
                hopeful &= hopeful - 1;
                let to = from.wrapping_add_signed(moves.offsets[k]);
                let (old, new) = (distances[to], here + cost(from, to, k));
                if new < old {
                    (distances[to], arrivals[to]) = (new, k as u8 + 1);
                    buckets.lower(old, new, to);
                    let ahead = to.wrapping_add_signed(3 * moves.offsets[k]);
                    prefetch_index(&*distances, ahead);
                    if let Costs::Heights(heights) = costs {
                        prefetch_index(heights, ahead);
                    }
                }
            }
        }
        let before = done;
        done += batch.len();
        if done >> 16 != before >> 16 {
            problem.progress.report(done, total);
        }
    }
    (Values::Rows(distance_grid), Trail::Steps(Arrivals(arrival_grid)))
}
