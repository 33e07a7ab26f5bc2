//! Times near a point source by straight lines. That needs no grid, so it serves in a volume, across
//! a seam and for a source between pixels, but it stops at the first wall.

use std::borrow::Cow;

use super::factored::Disc;
use super::setup::{Seed, Setup};
use crate::grid::Pixel;

/// The problem's seeds, and the corners of the cell round each source that lies between pixels.
pub(super) fn with_corners<'a>(setup: &Setup<'a>) -> Cow<'a, [Seed]> {
    let (lattice, mut seeds) = (setup.lattice(), Cow::Borrowed(setup.seeds));
    for &(i, offset) in setup.off_centre {
        let source = setup.seeds[i].pixel;
        let is_corner =
            |step: &[isize; 3]| (0..3).all(|axis| (step[axis] as f64 - offset[axis]).abs() < 1.0);
        let corners: Vec<_> = lattice
            .around(lattice.shape.voxel(source), 1)
            .filter(|(_, step)| is_corner(step))
            .collect();
        if corners.iter().all(|&(pixel, _)| setup.open.get(pixel)) {
            let seed =
                |(pixel, step)| seed(setup, source, pixel, length(setup, source, offset, step));
            seeds.to_mut().extend(corners.into_iter().map(seed));
        }
    }
    seeds
}

/// The times from a source that is `offset` from a pixel's centre, out to `radius` pixels at most.
pub(super) fn ball(setup: &Setup, source: Pixel, offset: [f64; 3], radius: usize) -> Disc {
    let (lattice, (shortest, longest)) = (setup.lattice(), setup.side_range());
    // Rays bend where the speed varies, and this radius balances that error against the grid's.
    let side = lattice.sides.into_iter().fold(0, usize::max);
    let radius = if setup.has_even_speed() { radius } else { radius.min(side.isqrt() / 2) };
    let around = || {
        let pixels = lattice.around(lattice.shape.voxel(source), radius + 1);
        pixels.map(|(pixel, step)| (pixel, length(setup, source, offset, step)))
    };
    let walls = around().filter(|&(pixel, _)| !setup.open.get(pixel));
    let reach = walls.map(|(_, length)| length - longest).fold(radius as f64 * shortest, f64::min);
    let within = || around().filter(|&(_, length)| length <= reach);
    let seeds: Vec<_> =
        within().map(|(pixel, length)| seed(setup, source, pixel, length)).collect();
    let rates = within().map(|(pixel, _)| setup.slowness(source).midpoint(setup.slowness(pixel)));
    Disc { seeds, until: reach.max(0.0) * rates.fold(setup.slowness(source), f64::min) }
}

fn length(setup: &Setup, source: Pixel, offset: [f64; 3], step: [isize; 3]) -> f64 {
    setup.metric.at(source.y).span(std::array::from_fn(|axis| step[axis] as f64 - offset[axis]))
}

fn seed(setup: &Setup, source: Pixel, pixel: Pixel, length: f64) -> Seed {
    Seed { pixel, start: length * setup.slowness(source).midpoint(setup.slowness(pixel)) }
}
