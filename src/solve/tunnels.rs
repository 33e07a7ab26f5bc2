//! Corridors that pass under one another.
//!
//! A grid has one value at each pixel, so a tunnel is a jump from one mouth to the other. The far
//! mouth is a source that starts late, and its start is found by marching from mouth to mouth.

use super::setup::{Seed, Setup};
use super::solution::Solved;
use crate::error::Result;
use crate::grid::Pixel;
use crate::progress::Progress;

/// A mouth that the front comes out of, and the one that it went in at.
pub(super) type Exit = (Seed, Pixel);

pub(super) fn exits(
    setup: &Setup,
    tunnels: &[[Pixel; 2]],
    solver: &mut impl FnMut(&Setup) -> Result<Solved>,
) -> Result<Vec<Exit>> {
    let mouths = tunnels.iter().filter(|mouths| mouths.iter().all(|&mouth| setup.open.get(mouth)));
    let mouths: Vec<Pixel> = mouths.flatten().copied().collect();
    let (mut times, mut exits) = (vec![f64::INFINITY; mouths.len()], vec![None; mouths.len()]);
    // A limit tells the solver that it may not come near most of the grid.
    let (limit, progress) = (setup.limit.min(f64::MAX.next_down()), Progress::default());
    let part = Setup { targets: &[], progress: &progress, limit, ..*setup };
    let mut solved = solver(&part)?;
    loop {
        for (time, &mouth) in times.iter_mut().zip(&mouths) {
            *time = time.min(solved.values.get(mouth));
        }
        let mut fresh = Vec::new();
        for (to, &pixel) in mouths.iter().enumerate() {
            let from = mouths[to ^ 1];
            let start = times[to ^ 1]
                + setup.cell().measure(pixel.centre() - from.centre()) * setup.slowness(from);
            if start < times[to] * (1.0 - 1e-6) && start <= limit {
                (times[to], exits[to]) = (start, Some((Seed { pixel, start }, from)));
                fresh.push(Seed { pixel, start });
            }
        }
        if fresh.is_empty() {
            return Ok(exits.into_iter().flatten().collect());
        }
        setup.progress.report(exits.iter().flatten().count(), tunnels.len())?;
        solved =
            solver(&Setup { seeds: &fresh, off_centre: &[], edge: &[], shapes: None, ..part })?;
    }
}

#[cfg(test)]
mod tests {
    use crate::grid::{Mask, Pixel};
    use crate::solve::{Method, Problem};

    #[test]
    fn a_path_through_tunnels_that_share_a_mouth_comes_from_the_source() {
        let mouths = |a: usize, b: usize| [Pixel::new(a, 0), Pixel::new(b, 0)];
        let tunnels = vec![mouths(3, 5), mouths(1, 3), mouths(1, 5), mouths(5, 3)];
        let problem = Problem::new(Mask::drawn(&["..#.#.."])).with_tunnels(tunnels);
        let field = problem.source((0, 0)).unwrap().solve(Method::Heap).unwrap();
        for end in [3, 6] {
            let path = field.trace((end, 0)).unwrap();
            assert_eq!((path.start().x, path.length()), (0.0, end as f64));
        }
    }
}
