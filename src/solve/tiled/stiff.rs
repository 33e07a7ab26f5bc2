//! Settling a tile whose speeds differ too much for `f32`, by plain sweeps in `f64`.
//!
//! Beyond a very slow pixel, times are so large that a fast pixel's step would be lost in rounding.

use super::March;
use super::patch::{Dirty, Patch, UNREACHED};
use super::scheme::Scheme;
use super::storage::TILE;
use crate::grid::{Pixel, SIDES};
use crate::simd::vectorised;
use crate::solve::eikonal::{self, Stencil};

/// The longest path in a tile turns fewer times than this.
const MOST_SWEEPS: usize = 600;

/// The least and the greatest slowness in a tile, relative to the problem's fastest pixel.
pub(super) fn slowness_range(patch: &Patch, march: &March, tile: Pixel) -> (f64, f64) {
    let Some(speed) = march.setup.speed else { return (1.0, 1.0) };
    let (size, corner) = (march.setup.size(), patch.corner.step(origin(tile)));
    let (mut least, mut greatest) = ([f64::INFINITY; TILE], [0.0; TILE]);
    vectorised!({
        for y in (corner.y..size.height).take(TILE) {
            let mut row = [0.0; TILE];
            let within = &mut row[..TILE.min(size.width - corner.x)];
            speed.values.read(size.index(Pixel { y, ..corner }), within, |speed| speed);
            for x in 0..TILE {
                least[x] =
                    eikonal::min(least[x], if row[x] > 0.0 { row[x] } else { f64::INFINITY });
                greatest[x] = eikonal::max(greatest[x], row[x]);
            }
        }
    });
    let greatest = greatest.into_iter().fold(speed.range.least, f64::max);
    let least = least.into_iter().fold(greatest, f64::min);
    (speed.range.greatest / greatest, speed.range.greatest / least)
}

fn origin(tile: Pixel) -> (isize, isize) {
    ((tile.x * TILE) as isize, (tile.y * TILE) as isize)
}

/// As [`super::visit::visit`].
pub(super) fn visit<U: Scheme>(
    patch: &mut Patch,
    march: &March,
    tile: Pixel,
) -> Option<[Dirty; 4]> {
    let sides = [march.dx, march.dy].map(f64::from);
    let per_slowness = march.setup.cell().shorter_side() / march.unit;
    let depth = if U::IS_SECOND_ORDER { 2 } else { 1 };
    let mut dirty = [Dirty { earliest: f64::INFINITY, latest: 0.0 }; 4];
    // For each row, the pixels that have had a neighbour change since they were last updated.
    let mut stale = [u16::MAX; TILE];
    for sweep in 0..MOST_SWEEPS {
        let along = |i: usize, is_backwards: bool| if is_backwards { TILE - 1 - i } else { i };
        for y in (0..TILE).map(|i| along(i, sweep % 2 == 1)) {
            while stale[y] != 0 {
                let x = if sweep % 4 < 2 { stale[y].trailing_zeros() } else { stale[y].ilog2() }
                    as usize;
                stale[y] &= !(1 << x);
                let at = Pixel { x, y }.step(origin(tile));
                let (old, placed) = (patch[at], patch.corner.step((at.x as isize, at.y as isize)));
                if old.is_infinite()
                    || march.second_order.is_some_and(|masks| !masks.movable.get(placed))
                {
                    continue;
                }
                let stencil = |(dx, dy): (isize, isize)| {
                    let time = |steps: isize| {
                        eikonal::min(patch[at.step((steps * dx, steps * dy))], UNREACHED)
                    };
                    Stencil { near: [time(-1), time(1)], far: [time(-2), time(2)] }
                };
                let smooth = march.second_order.is_some_and(|masks| masks.smooth.get(placed));
                let slowness = march.setup.slowness(placed) * per_slowness;
                let new =
                    U::update(stencil((1, 0)), stencil((0, 1)), slowness, sides, smooth.into());
                // Second order may rise as well as fall. Neither may move by mere rounding.
                let noise = new * 1e-14 + if U::IS_SECOND_ORDER { 1e-5 * slowness } else { 0.0 };
                if !(new < old - noise
                    || U::IS_SECOND_ORDER && new > old + noise && new < UNREACHED)
                {
                    continue;
                }
                patch[at] = new;
                for (side, (dx, dy)) in SIDES.into_iter().enumerate() {
                    for steps in 1..=depth {
                        let step = (steps * dx, steps * dy);
                        let (next, there) = (Pixel { x, y }.step(step), patch[at.step(step)]);
                        if !(new.min(old) < there && there.is_finite()) {
                            continue;
                        } else if next.x.max(next.y) < TILE {
                            stale[next.y] |= 1 << next.x;
                        } else {
                            let Dirty { earliest, latest } = dirty[side];
                            dirty[side] = Dirty {
                                earliest: earliest.min(new).min(old),
                                latest: latest.max(new),
                            };
                        }
                    }
                }
            }
        }
        if stale == [0; TILE] {
            return Some(dirty);
        }
    }
    None
}
