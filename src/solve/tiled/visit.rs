//! Settling one tile of 16 × 16 pixels with SIMD.
//!
//! The tile is loaded as `f32` offsets from the visit's key, which keeps them small and so precise.
//! It is then coloured like a chessboard. A pixel's four neighbours are all of the other colour, so
//! all of one colour can be updated at once, and the colours take turns until nothing changes.
//!
//! # The error budget
//!
//! An `f32` is good to 6e-8 of itself, and an update rounds a few times. So an offset is trusted to
//! [`TOLERANCE`], 1e-6 of itself, and a smaller change wakes no neighbour. Offsets are kept below a
//! ceiling of 512 of the tile's dearest steps, and are usually under 32; anything later is left for a
//! visit with a later key. A tile's speeds differ by at most [`STIFF`](super::STIFF). So across a
//! tile the error is about 3e-5 of its dearest step, and under 1% of its cheapest. Keys are `f64`, so
//! errors add from tile to tile as the times do, and stay near 1e-6 of the time however large it grows.

use fearless_simd::{f32x16, f64x8, mask32x16, prelude::*};

use super::March;
use super::patch::{Dirty, Patch};
use super::scheme::Scheme;
use super::storage::{GUTTER, HALO, TILE};
use crate::grid::{Mask, NumbersRef, Pixel};
use crate::solve::eikonal::Stencil;

/// The tile's rows with the halo's above and below.
const ROWS: usize = TILE + 2 * HALO;
const PAIRS: usize = TILE / 2;
/// A change smaller than this share of an offset is only rounding.
const TOLERANCE: f32 = 1e-6;
/// The longest path in a tile needs 128 passes of both colours. In first order, more is only rounding.
const MOST_PASSES: usize = 160;

/// One colour of the chessboard, a vector for each pair of rows. Red has the upper row's even lanes
/// and the lower row's odd ones; black has the rest.
struct Parity<S: Simd> {
    /// With the halo's pair of rows first and last.
    times: [f32x16<S>; PAIRS + 2],
    /// The halo's columns: those to the right in the first lanes, those to the left in the last.
    flanks: [f32x16<S>; PAIRS],
    /// Infinite where a pixel must not change.
    slowness: [f32x16<S>; PAIRS],
    smooth: [f32x16<S>; PAIRS],
}

/// A tile as offsets from a key, row by row. Walls are infinite.
struct Rows<S: Simd> {
    times: [f32x16<S>; ROWS],
    flanks: [f32x16<S>; TILE],
}

/// Settles a tile and returns the dirty range for each of its sides; `None` if it would not settle.
#[inline(always)]
pub(super) fn visit<S: Simd, U: Scheme>(
    simd: S,
    patch: &mut Patch,
    march: &March,
    tile: Pixel,
    key: f64,
    reach: f64,
) -> Option<[Dirty; 4]> {
    let corner = Pixel::new(tile.x * TILE, tile.y * TILE);
    let before = load(simd, patch, corner, key);
    // Anything later than the ceiling passes for unreached, and is left as it is.
    let ceiling = f32x16::splat(simd, 2.0 * reach as f32);
    let (mut red, mut black) = split::<S, U>(simd, &before, patch, march, corner, ceiling);
    let sides = [f32x16::splat(simd, march.dx), f32x16::splat(simd, march.dy)];
    // Second order amplifies rounding, and its own error is far larger.
    let noise = if U::IS_SECOND_ORDER { 2e-5 } else { 1e-7 } + (key * f64::EPSILON) as f32;

    let mut turns = 0;
    loop {
        let red_change = relax::<S, U, true>(&mut red, &black, sides, ceiling);
        let black_change = relax::<S, U, false>(&mut black, &red, sides, ceiling);
        // First order has no link within a colour, so once black is still, red is too.
        let change = if U::IS_SECOND_ORDER { red_change.max(black_change) } else { black_change };
        turns += 1;
        if !change.simd_gt(noise).any_true() || turns == MOST_PASSES && !U::IS_SECOND_ORDER {
            break;
        } else if turns == MOST_PASSES {
            return None;
        }
    }

    let mut after = [ceiling; TILE];
    for k in 0..PAIRS {
        (after[2 * k], after[2 * k + 1]) = weave(red.times[k + 1], black.times[k + 1]);
    }
    store(patch, corner, key, &before, &after, ceiling);
    Some(dirty::<S, U>(&before, &after, key, ceiling, noise))
}

/// Swaps the odd lanes of two vectors: from a pair of rows to red and black, or back.
#[inline(always)]
fn weave<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> (f32x16<S>, f32x16<S>) {
    let even = mask32x16::from_bitmask(a.simd, 0x5555);
    (even.select(a, b), even.select(b, a))
}

#[inline(always)]
fn offsets<S: Simd>(simd: S, low: &[f64], high: &[f64], key: f64) -> f32x16<S> {
    (f64x8::from_slice(simd, &low[..8]) - key).narrow(f64x8::from_slice(simd, &high[..8]) - key)
}

#[inline(always)]
fn load<S: Simd>(simd: S, patch: &Patch, corner: Pixel, key: f64) -> Rows<S> {
    let zero = f32x16::splat(simd, 0.0);
    let mut rows = Rows { times: [zero; ROWS], flanks: [zero; TILE] };
    let first = patch.layout.index(corner.step((-(GUTTER as isize), -(HALO as isize))));
    for y in 0..ROWS {
        let row = &patch.values[first + y * patch.layout.stride..][..TILE + 2 * GUTTER];
        rows.times[y] = offsets(simd, &row[GUTTER..], &row[GUTTER + 8..], key);
        if (HALO..HALO + TILE).contains(&y) {
            rows.flanks[y - HALO] = offsets(simd, &row[GUTTER + TILE..], row, key);
        }
    }
    rows
}

#[inline(always)]
fn lanes<S: Simd>(simd: S, patch: &Patch, mask: &Mask, first: Pixel) -> mask32x16<S> {
    mask32x16::from_bitmask(simd, patch.bits(mask, first) & 0xffff)
}

/// The slowness along one row of a tile, relative to the fastest pixel's.
#[inline(always)]
fn slowness<S: Simd>(simd: S, patch: &Patch, march: &March, first: Pixel) -> f32x16<S> {
    let Some(speed) = &march.setup.speed else { return f32x16::splat(simd, 1.0) };
    let (x, y) =
        (patch.corner.x + first.x, (patch.corner.y + first.y).min(patch.layout.size.height - 1));
    match speed.values {
        NumbersRef::Single(speeds) => {
            f32x16::splat(simd, speed.range.greatest as f32)
                / f32x16::load_array(simd, sixteen(&speeds.row(y)[x..]))
        }
        // Relative speeds fit `f32` even where the speeds themselves do not.
        NumbersRef::Double(speeds) => {
            let (row, scale) = (sixteen(&speeds.row(y)[x..]), 1.0 / speed.range.greatest);
            let [low, high] =
                [f64x8::from_slice(simd, &row[..8]), f64x8::from_slice(simd, &row[8..])];
            f32x16::splat(simd, 1.0) / (low * scale).narrow(high * scale)
        }
    }
}

/// The first sixteen, with zeros beyond the end.
#[inline(always)]
fn sixteen<T: Copy + Default>(row: &[T]) -> [T; TILE] {
    match row.first_chunk() {
        Some(whole) => *whole,
        None => std::array::from_fn(|x| row.get(x).copied().unwrap_or_default()),
    }
}

#[inline(always)]
fn split<S: Simd, U: Scheme>(
    simd: S,
    rows: &Rows<S>,
    patch: &Patch,
    march: &March,
    corner: Pixel,
    ceiling: f32x16<S>,
) -> (Parity<S>, Parity<S>) {
    let (zero, frozen) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, f32::INFINITY));
    let (mut slow, mut smooth) = ([zero; TILE], [zero; TILE]);
    for y in 0..TILE {
        let (time, first) = (rows.times[HALO + y], corner.step((0, y as isize)));
        // Nothing at or before the key can be improved by changes that begin at the key.
        let mut movable = time.simd_gt(zero) & time.simd_lt(frozen);
        if U::IS_SECOND_ORDER
            && let Some(second_order) = march.second_order
        {
            movable &= lanes(simd, patch, &second_order.movable, first);
            smooth[y] = lanes(simd, patch, &second_order.smooth, first).select(ceiling, zero);
        }
        slow[y] = movable.select(slowness(simd, patch, march, first), frozen);
    }
    let blank = || Parity {
        times: [zero; PAIRS + 2],
        flanks: [zero; PAIRS],
        slowness: [zero; PAIRS],
        smooth: [zero; PAIRS],
    };
    let (mut red, mut black) = (blank(), blank());
    for k in 0..PAIRS + 2 {
        (red.times[k], black.times[k]) =
            weave(rows.times[2 * k].min(ceiling), rows.times[2 * k + 1].min(ceiling));
    }
    for k in 0..PAIRS {
        (red.flanks[k], black.flanks[k]) =
            weave(rows.flanks[2 * k].min(ceiling), rows.flanks[2 * k + 1].min(ceiling));
        (red.slowness[k], black.slowness[k]) = weave(slow[2 * k], slow[2 * k + 1]);
        (red.smooth[k], black.smooth[k]) = weave(smooth[2 * k], smooth[2 * k + 1]);
    }
    (red, black)
}

/// Updates every pixel of one colour, and returns how far beyond the tolerance each lane changed.
#[inline(always)]
fn relax<S: Simd, U: Scheme, const IS_RED: bool>(
    own: &mut Parity<S>,
    other: &Parity<S>,
    sides: [f32x16<S>; 2],
    ceiling: f32x16<S>,
) -> f32x16<S> {
    let in_upper_row = mask32x16::from_bitmask(ceiling.simd, if IS_RED { 0x5555 } else { 0xaaaa });
    // Reading what this pass has just written would chain its updates one after another.
    let (mut change, before) = (-ceiling, own.times);
    for k in 0..PAIRS {
        let (old, beside, flank) = (own.times[k + 1], other.times[k + 1], other.flanks[k]);
        let across = Stencil {
            near: [flank.slide::<15>(beside), beside.slide::<1>(flank)],
            far: [own.flanks[k].slide::<14>(old), old.slide::<2>(own.flanks[k])],
        };
        // One vertical neighbour is in the same pair of rows, and the other in the next pair out.
        let down = Stencil {
            near: [beside, in_upper_row.select(other.times[k], other.times[k + 2])],
            far: [
                in_upper_row.select(before[k + 2], before[k]),
                in_upper_row.select(before[k], before[k + 2]),
            ],
        };
        let time = U::update(across, down, own.slowness[k], sides, own.smooth[k]);
        if U::IS_SECOND_ORDER {
            // A neighbour's fall can raise a second-order value, so the new one always replaces the old.
            // But not by mere rounding, or neighbours that tie would never be still.
            let new = time.min(ceiling);
            let excess = new.abs().mul_add(-TOLERANCE, (new - old).abs());
            let moves = own.slowness[k].simd_lt(f32::INFINITY) & excess.simd_gt(0.0);
            change = moves.select(change.max(excess), change);
            own.times[k + 1] = moves.select(new, old);
        } else {
            change = change.max(old.mul_sub(1.0 - TOLERANCE, time));
            own.times[k + 1] = time.min(old);
        }
    }
    change
}

#[inline(always)]
fn store<S: Simd>(
    patch: &mut Patch,
    corner: Pixel,
    key: f64,
    before: &Rows<S>,
    after: &[f32x16<S>; TILE],
    ceiling: f32x16<S>,
) {
    let (simd, first) = (ceiling.simd, patch.layout.index(corner));
    for (y, &new) in after.iter().enumerate() {
        let changed = new.simd_ne(before.times[HALO + y]) & new.simd_lt(ceiling);
        let row = patch.values[first + y * patch.layout.stride..][..TILE].as_chunks_mut::<8>().0;
        let ((low, high), (low_changed, high_changed)) = (new.widen(), changed.widen());
        low_changed
            .select(low + key, f64x8::load_array_ref(simd, &row[0]))
            .store_array(&mut row[0]);
        high_changed
            .select(high + key, f64x8::load_array_ref(simd, &row[1]))
            .store_array(&mut row[1]);
    }
}

/// For each side, the changed times along it that are earlier than the free pixel across it.
#[inline(always)]
fn dirty<S: Simd, U: Scheme>(
    before: &Rows<S>,
    after: &[f32x16<S>; TILE],
    key: f64,
    ceiling: f32x16<S>,
    noise: f32,
) -> [Dirty; 4] {
    let none = f32x16::splat(ceiling.simd, f32::INFINITY);
    let (mut changes, mut latest) = ([none; TILE], -none);
    for (y, &new) in after.iter().enumerate() {
        let old = before.times[HALO + y].min(ceiling);
        let changed = (new - old).abs().simd_gt(new.abs().mul_add(TOLERANCE, noise));
        changes[y] = changed.select(new.min(old), none);
        latest = changed.select(latest.max(new), latest);
    }
    let mut columns = none;
    for (&(mut change), flank) in changes.iter().zip(&before.flanks) {
        if U::IS_SECOND_ORDER {
            // The next tile reads two pixels deep.
            let inner = mask32x16::from_bitmask(none.simd, 1)
                .select(change.slide::<1>(none), none.slide::<15>(change));
            change = change.min(inner);
        }
        columns = columns.min(ahead_of(change, flank.reverse()));
    }
    let depth = usize::from(U::IS_SECOND_ORDER);
    let top = ahead_of(changes[0].min(changes[depth]), before.times[HALO - 1]);
    let bottom =
        ahead_of(changes[TILE - 1].min(changes[TILE - 1 - depth]), before.times[HALO + TILE]);
    let latest = key + f64::from(latest.reduce_max());
    [columns[0], columns[TILE - 1], top.reduce_min(), bottom.reduce_min()]
        .map(|earliest| Dirty { earliest: key + f64::from(earliest.max(0.0)), latest })
}

/// The changes that come before a free pixel's time, and infinity in the other lanes.
#[inline(always)]
fn ahead_of<S: Simd>(changes: f32x16<S>, across: f32x16<S>) -> f32x16<S> {
    let none = f32x16::splat(changes.simd, f32::INFINITY);
    (changes.simd_lt(across) & across.simd_lt(none)).select(changes, none)
}
