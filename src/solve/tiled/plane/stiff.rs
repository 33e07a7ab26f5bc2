//! Settling a tile whose speeds differ too much for `f32`, by plain sweeps in `f64`.
//!
//! Beyond a very slow pixel, times are so large that a fast pixel's step would be lost in rounding.

use super::patch::{Patch, UNREACHED};
use crate::grid::{Pixel, SIDES};
use crate::solve::eikonal::{self, Stencil};
use crate::solve::second_order::SecondOrder;
use crate::solve::tiled::agenda::Dirty;
use crate::solve::tiled::scheme::Scheme;
use crate::solve::tiled::{March, TILE};

/// The longest path in a tile turns fewer times than this.
const MOST_SWEEPS: usize = 600;

/// The least and the greatest slowness in a tile, relative to the problem's fastest pixel.
pub(super) fn slowness_range(patch: &Patch, march: &March, tile: Pixel) -> (f64, f64) {
    let corner = patch.corner.step(origin(tile));
    march.slowness_range(corner.x, (corner.y..march.setup.size().height).take(TILE))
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
    let sides = [march.sides[0], march.sides[1]].map(f64::from);
    let per_slowness = march.setup.cell().shorter_side() / march.unit;
    let depth = if U::IS_SECOND_ORDER { 2 } else { 1 };
    let mut dirty = [Dirty::CLEAN; 4];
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
                if old.is_infinite() || march.movable().is_some_and(|movable| !movable.get(placed))
                {
                    continue;
                }
                let stencil = |(dx, dy): (isize, isize)| {
                    let time = |steps: isize| {
                        eikonal::min(patch[at.step((steps * dx, steps * dy))], UNREACHED)
                    };
                    let far = |steps: isize| {
                        let sign = |masks: &SecondOrder| {
                            masks.sign(march.setup, placed, placed.step((steps * dx, steps * dy)))
                        };
                        if time(steps) < UNREACHED {
                            time(steps) * march.second_order.map_or(1.0, sign)
                        } else {
                            UNREACHED
                        }
                    };
                    Stencil { near: [time(-1), time(1)], far: [far(-2), far(2)] }
                };
                let least_rise =
                    march.second_order.map_or(0.0, |masks| masks.least_rise_at(placed));
                let slowness = march.setup.slowness(placed) * per_slowness;
                let new =
                    U::update([stencil((1, 0)), stencil((0, 1))], slowness, sides, least_rise);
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
                            dirty[side] =
                                dirty[side].union(Dirty { earliest: new.min(old), latest: new });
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
