//! Settling a tile whose speeds differ too much for `f32`, by plain sweeps in `f64`.

use super::Times;
use super::tile::Tile;
use crate::solve::arrival::arrival;
use crate::solve::tiled::March;
use crate::solve::tiled::agenda::Dirty;

/// The longest path in a tile turns fewer times than this.
const MOST_SWEEPS: usize = 2400;

/// As [`super::visit::Work::visit`].
pub(super) fn visit<const N: usize>(
    times: Times,
    march: &March,
    tile: &Tile,
) -> Option<[Dirty; 6]> {
    let (lattice, [width, height, depth]) = (tile.lattice, tile.extent);
    let movable = march.movable().unwrap_or(march.setup.open);
    let reach = if march.second_order.is_some() { 2 } else { 1 };
    let mut dirty = [Dirty::CLEAN; 6];
    // For each row, the voxels that have had a neighbour change since they were last updated.
    let mut stale = vec![u16::MAX >> (16 - width); height * depth];
    for sweep in 0..MOST_SWEEPS {
        let along = |axis: usize, i: usize| {
            if sweep >> axis & 1 == 0 { i } else { tile.extent[axis] - 1 - i }
        };
        for (y, z) in (0..depth).flat_map(|z| (0..height).map(move |y| (along(1, y), along(2, z))))
        {
            while let row @ 1.. = &mut stale[z * height + y] {
                let x = if sweep % 2 == 0 { row.trailing_zeros() } else { row.ilog2() } as usize;
                *row &= !(1 << x);
                let voxel = [tile.corner[0] + x, tile.corner[1] + y, tile.corner[2] + z];
                if !movable.get(lattice.shape.stack(voxel)) {
                    continue;
                }
                let beside = |axis, steps| {
                    lattice.step(voxel, axis, steps).map_or(usize::MAX, |next| lattice.index(next))
                };
                let (index, time) = (lattice.index(voxel), |at| times.get(at));
                let (old, new) = (
                    time(index),
                    arrival::<N>(march.setup, march.second_order, index, beside, time),
                );
                // Second order may rise as well as fall. Neither may move by mere rounding.
                let step = march.setup.slowness(lattice.shape.stack(voxel)) * march.setup.cell().dx;
                let noise = new * 1e-14 + if reach == 2 { 1e-5 * step } else { 0.0 };
                if !(new < old - noise || reach == 2 && new > old + noise) {
                    continue;
                }
                times.set(index, new);
                for (side, steps) in
                    (0..2 * N).flat_map(|side| (1..=reach).map(move |steps| (side, steps)))
                {
                    let (axis, steps, mut next) = (side / 2, [-steps, steps][side % 2], [x, y, z]);
                    next[axis] = next[axis].wrapping_add_signed(steps);
                    if time(beside(axis, steps)) <= new.min(old) {
                        continue;
                    } else if next[axis] < tile.extent[axis] {
                        stale[next[2] * height + next[1]] |= 1 << next[0];
                    } else {
                        let change =
                            Dirty { earliest: new.min(old) / march.unit, latest: new / march.unit };
                        dirty[side] = dirty[side].union(change);
                    }
                }
            }
        }
        if stale.iter().all(|&row| row == 0) {
            return Some(dirty);
        }
    }
    None
}
