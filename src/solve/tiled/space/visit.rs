//! Settling one tile in SIMD [`lanes`], with `N` axes.
//!
//! Each page is woven into red and black as a flat tile is. A voxel's neighbours on the next pages
//! have its own colour, so red on one page is updated together with black on the next.

use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::{f32x16, f64x8, mask32x16, prelude::*};

use super::Times;
use super::tile::{SPAN, Tile, sides};
use crate::grid::Pixel;
use crate::solve::eikonal::Stencil;
use crate::solve::tiled::agenda::Dirty;
use crate::solve::tiled::lanes::{self, weave};
use crate::solve::tiled::scheme::Scheme;
use crate::solve::tiled::{HALO, March, TILE};

/// The rows of the largest tile, with its halo.
const ROWS: usize = 12 * 12;
/// The longest path in a tile needs 512 passes of both colours. In first order, more is only rounding.
const MOST_PASSES: usize = 560;

/// A vector for each row, page by page. While it is woven, each pair of rows holds red and then black.
type Rows<S> = [f32x16<S>; ROWS];

/// Room to settle a tile in, which serves for a whole turn.
pub(super) struct Work<S: Simd> {
    /// Offsets from the key, which go no higher than the ceiling.
    times: Rows<S>,
    flanks: Rows<S>,
    /// Infinite where a voxel must not change.
    slowness: Rows<S>,
    least_rise: Rows<S>,
    /// The width of each row's cells, for a page whose rows differ.
    widths: [[f32x16<S>; 2]; 20],
    ceiling: f32x16<S>,
}

/// The place in [`Rows`] of a row and a page, which may be in the halo.
#[inline(always)]
const fn place<const N: usize>(y: isize, z: isize) -> usize {
    let page = if N == 2 { 0 } else { z + HALO as isize };
    (page * (sides(N)[1] + 2 * HALO) as isize + y + HALO as isize) as usize
}

/// For each row, the voxels on one side of any edge that may change. `None` if there are none.
#[inline(always)]
fn movable<U: Scheme, const N: usize>(
    march: &March,
    tile: &Tile,
    is_inside: bool,
) -> Option<[u16; ROWS]> {
    let (mut all, mut any) = ([0; ROWS], 0);
    let mask = march.movable().unwrap_or(march.setup.open);
    for z in 0..tile.extent[2] as isize {
        for y in 0..tile.extent[1] as isize {
            let first = Pixel::new(tile.corner[0], tile.row(y, z)?);
            let mut bits = mask.bits(first) as u16;
            if let Some(inside) = march.setup.inside.filter(|_| U::IS_SECOND_ORDER) {
                bits &= if is_inside { inside.bits(first) } else { !inside.bits(first) } as u16;
            }
            (all[place::<N>(y, z)], any) = (bits, any | bits);
        }
    }
    (any != 0).then_some(all)
}

impl<S: Simd> Work<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let (zero, rows) = (f32x16::splat(simd, 0.0), [f32x16::splat(simd, 0.0); ROWS]);
        Self {
            times: rows,
            flanks: rows,
            slowness: rows,
            least_rise: rows,
            widths: [[zero; 2]; 20],
            ceiling: zero,
        }
    }

    /// Settles a tile and returns the dirty range for each of its sides; `None` if it would not settle.
    #[inline(always)]
    pub fn visit<U: Scheme, const N: usize>(
        &mut self,
        times: Times,
        march: &March,
        tile: &Tile,
        [key, reach]: [f64; 2],
    ) -> Option<[Dirty; 6]> {
        // Anything later than the ceiling passes for unreached, and is left as it is.
        self.ceiling = f32x16::splat(self.ceiling.simd, 2.0 * reach as f32);
        let mut dirty = [Dirty::CLEAN; 6];
        // Each side of an edge sees the other's times as negative, so they are settled one at a time.
        let has_edge = U::IS_SECOND_ORDER && march.setup.inside.is_some();
        for is_inside in [false, true].into_iter().take(1 + usize::from(has_edge)) {
            let Some(movable) = movable::<U, N>(march, tile, is_inside) else { continue };
            self.load::<U, N>(times, march, tile, key, is_inside);
            self.load_ground::<U, N>(march, tile, &movable);
            let before = self.times;
            self.weave::<U, N>();
            self.settle::<U, N>(march, lanes::noise::<U>(key))?;
            self.weave::<U, N>();
            let more = self.store::<U, N>(&before, times, march, tile, key);
            dirty = std::array::from_fn(|side| dirty[side].union(more[side]));
        }
        Some(dirty)
    }

    #[inline(always)]
    fn load<U: Scheme, const N: usize>(
        &mut self,
        times: Times,
        march: &March,
        tile: &Tile,
        key: f64,
        is_inside: bool,
    ) {
        let (simd, [width, height, depth]) =
            (self.ceiling.simd, tile.extent.map(|side| side as isize));
        let (halo, per_time) = (1 + isize::from(U::IS_SECOND_ORDER), 1.0 / march.unit);
        let pages = if N == 2 { 0..1 } else { -halo..depth + halo };
        for z in pages.clone().take(2) {
            (0..height).for_each(|y| tile.prefetch(times, march, y, z));
        }
        for z in pages {
            let margin = if (0..depth).contains(&z) { halo } else { 0 };
            for y in -margin..height + margin {
                let Some(row) = tile.row(y, z) else {
                    self.times[place::<N>(y, z)] = self.ceiling;
                    continue;
                };
                tile.prefetch(times, march, y, z + 2);
                // What lies across a corner is of no use, and another thread may be changing it.
                let ends = if margin > 0 && (0..height).contains(&y) { HALO } else { 0 };
                let (first, mut line) = (row * tile.lattice.sides[0], [f64::INFINITY; SPAN]);
                if tile.is_inner {
                    let words = &times.0[first + tile.columns[0]..][..SPAN];
                    for (slot, word) in line.iter_mut().zip(words) {
                        *slot = f64::from_bits(word.load(Relaxed));
                    }
                } else {
                    let places = HALO - ends..HALO + width as usize + ends;
                    for (slot, x) in line[places.clone()].iter_mut().zip(&tile.columns[places]) {
                        *slot = times.get(x.saturating_add(first));
                    }
                }
                let offsets = |first: usize| {
                    f64x8::from_slice(simd, &line[first..first + 8]) * per_time - key
                };
                let mut own = offsets(HALO).narrow(offsets(HALO + 8));
                // The halo's columns are the first two and the last two of these, and change places.
                let outer = offsets(0).narrow(offsets(SPAN - 8));
                let mut flanks = mask32x16::from_bitmask(simd, 3)
                    .select(outer.slide::<14>(outer), outer.slide::<2>(outer));
                if U::IS_SECOND_ORDER
                    && let Some((inside, masks)) = march.setup.inside.zip(march.second_order)
                {
                    let across = tile.bits(inside, row) ^ if is_inside { u64::MAX } else { 0 };
                    let fixed = across & !tile.bits(&masks.movable, row);
                    own = lanes::negated(own, fixed >> HALO, key);
                    flanks = lanes::negated(
                        flanks,
                        fixed << 14 & 0xc000 | fixed >> (HALO + TILE) & 3,
                        key,
                    );
                }
                self.times[place::<N>(y, z)] = own.min(self.ceiling);
                self.flanks[place::<N>(y, z)] = flanks.min(self.ceiling);
            }
        }
    }

    #[inline(always)]
    fn load_ground<U: Scheme, const N: usize>(
        &mut self,
        march: &March,
        tile: &Tile,
        movable: &[u16; ROWS],
    ) {
        let (simd, [_, height, depth]) = (self.ceiling.simd, sides(N).map(|side| side as isize));
        let (zero, frozen) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, f32::INFINITY));
        for z in 0..depth {
            for y in 0..height {
                let at = place::<N>(y, z);
                let first = Pixel::new(tile.corner[0], tile.row(y, z).unwrap_or(0));
                // Nothing at or before the key can be improved by changes that begin at the key.
                let lanes = mask32x16::from_bitmask(simd, movable[at].into())
                    & self.times[at].simd_gt(zero);
                self.slowness[at] = lanes.select(lanes::slowness(simd, march, first), frozen);
                if let Some(masks) = march.second_order.filter(|_| U::IS_SECOND_ORDER) {
                    self.least_rise[at] = lanes::least_rise(simd, masks, masks.smooth.bits(first));
                }
                if N == 2 {
                    let (usual, own) = (march.setup.cell(), march.setup.metric.at(first.y));
                    let shares = [own.dx / usual.dx, own.dy / usual.dy];
                    for (axis, share) in shares.into_iter().enumerate() {
                        self.widths[at][axis] =
                            f32x16::splat(simd, march.sides[axis] * share as f32);
                    }
                }
            }
        }
    }

    /// From rows to red and black, or back.
    #[inline(always)]
    fn weave<U: Scheme, const N: usize>(&mut self) {
        let [_, height, depth] = sides(N).map(|side| side as isize);
        let weave = |rows: &mut Rows<S>, at: usize| {
            (rows[at], rows[at + 1]) = weave(rows[at], rows[at + 1])
        };
        for at in (0..place::<N>(height + HALO as isize, depth + HALO as isize - 1)).step_by(2) {
            weave(&mut self.times, at);
        }
        for z in 0..depth {
            for at in (place::<N>(0, z)..place::<N>(height, z)).step_by(2) {
                weave(&mut self.flanks, at);
                weave(&mut self.slowness, at);
                if U::IS_SECOND_ORDER {
                    weave(&mut self.least_rise, at);
                }
                for axis in (0..2).filter(|_| N == 2) {
                    (self.widths[at][axis], self.widths[at + 1][axis]) =
                        lanes::weave(self.widths[at][axis], self.widths[at + 1][axis]);
                }
            }
        }
    }

    #[inline(always)]
    fn settle<U: Scheme, const N: usize>(&mut self, march: &March, noise: f32) -> Option<()> {
        let mut cell = [self.ceiling; N];
        for (lanes, side) in cell.iter_mut().zip(march.sides) {
            *lanes = f32x16::splat(self.ceiling.simd, side);
        }
        for _ in 0..MOST_PASSES {
            let mut change = -self.ceiling;
            for colour in 0..2 {
                // First order has no link within a colour, so once the second is still, the first is too.
                change = if U::IS_SECOND_ORDER { change } else { -self.ceiling };
                for z in 0..sides(N)[2] {
                    self.relax::<U, N>(z, (z + colour) % 2, cell, &mut change);
                }
            }
            if !change.simd_gt(noise).any_true() {
                return Some(());
            }
        }
        (!U::IS_SECOND_ORDER).then_some(())
    }

    /// Updates one page's red (0) or black (1).
    #[inline(always)]
    fn relax<U: Scheme, const N: usize>(
        &mut self,
        z: usize,
        colour: usize,
        mut cell: [f32x16<S>; N],
        change: &mut f32x16<S>,
    ) {
        let (first, page) = (place::<N>(0, z as isize) + colour, sides(N)[1] + 2 * HALO);
        // Reading what this pass has just written would chain its updates one after another.
        let mut above = self.times[first - 2];
        for pair in 0..sides(N)[1] / 2 {
            let (own, times) = (first + 2 * pair, &self.times);
            let (old, other) = (times[own], own ^ 1);
            let mut axes =
                [lanes::across([old, self.flanks[own]], [times[other], self.flanks[other]]); N];
            axes[1] = lanes::down(
                colour == 0,
                &[above, old, times[own + 2]],
                &[times[other - 2], times[other], times[other + 2]],
            );
            if N == 2 {
                cell.copy_from_slice(&self.widths[own]);
            } else {
                axes[N - 1] = Stencil {
                    near: [times[own - page], times[own + page]],
                    far: [times[own - 2 * page], times[own + 2 * page]],
                };
            }
            let slowness = self.slowness[own];
            let time = U::update(axes, slowness, cell, self.least_rise[own]);
            let time = slowness.simd_lt(f32::INFINITY).select(time, slowness);
            (above, self.times[own]) =
                (old, lanes::accept::<S, U>(old, time, slowness, self.ceiling, change));
        }
    }

    /// Writes what changed, and returns for each side the changes that are earlier than the voxel across it.
    #[inline(always)]
    fn store<U: Scheme, const N: usize>(
        &self,
        before: &Rows<S>,
        times: Times,
        march: &March,
        tile: &Tile,
        key: f64,
    ) -> [Dirty; 6] {
        let (simd, [width, height, depth]) =
            (self.ceiling.simd, tile.extent.map(|side| side as isize));
        let (none, noise) = (f32x16::splat(simd, f32::INFINITY), lanes::noise::<U>(key));
        let (mut latest, mut earliest, halo) =
            (-none, [none; 6], 1 + isize::from(U::IS_SECOND_ORDER));
        let slack = march.slack as f32;
        // The lanes that are near the grid's border, in a tile that it cuts short.
        let last = mask32x16::from_bitmask(simd, (0xffff << (width - halo).max(0)) & 0xffff);
        for z in 0..depth {
            for y in 0..height {
                let at = place::<N>(y, z);
                let (old, new) = (before[at], self.times[at]);
                let mut lanes = new.simd_ne(old).to_bitmask();
                if lanes == 0 {
                    continue;
                }
                let first = tile.row(y, z).unwrap_or(0) * tile.lattice.sides[0] + tile.corner[0];
                let (low, high) = new.simd_lt(self.ceiling).select(new, none).widen();
                let mut line = [0.0; TILE];
                ((low + key) * march.unit).store_slice(&mut line[..8]);
                ((high + key) * march.unit).store_slice(&mut line[8..]);
                if lanes == 0xffff {
                    for (word, time) in times.0[first..first + TILE].iter().zip(line) {
                        word.store(time.to_bits(), Relaxed);
                    }
                    lanes = 0;
                }
                while lanes != 0 {
                    let x = lanes.trailing_zeros() as usize % TILE;
                    times.set(first + x, line[x]);
                    lanes &= lanes - 1;
                }

                let changes = lanes::changes(old, new, noise, &mut latest);
                earliest[0] = earliest[0].min(lanes::ahead_of_flanks::<S, U>(
                    changes,
                    self.flanks[at],
                    slack,
                ));
                earliest[1] = earliest[1].min(last.select(changes, none));
                let beyond = [
                    (y < halo, -1, z),
                    (y >= height - halo, height, z),
                    (z < halo, y, -1),
                    (z >= depth - halo, y, depth),
                ];
                for (side, (is_near, y, z)) in beyond.into_iter().enumerate().take(2 * N - 2) {
                    if is_near {
                        earliest[2 + side] = earliest[2 + side].min(lanes::ahead_of(
                            changes,
                            before[place::<N>(y, z)],
                            slack,
                        ));
                    }
                }
            }
        }
        let latest = key + f64::from(latest.reduce_max());
        let mut least = [0.0; 6];
        for side in 1..6 {
            least[side] = earliest[side].reduce_min();
        }
        least[0] = earliest[0][0];
        if width == TILE as isize {
            least[1] = earliest[0][TILE - 1];
        }
        least.map(|earliest| Dirty { earliest: key + f64::from(earliest.max(0.0)), latest })
    }
}
