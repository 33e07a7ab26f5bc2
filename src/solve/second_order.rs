//! What second-order marching needs before it starts.
//!
//! The distance from a point has a kink there, which would hold the whole field to first order.
//! So the march starts from [`factored`] values on a disc round each point source. The disc is a
//! fixed share of the picture, since one of a fixed number of pixels would shrink as the grid is refined.

use super::setup::{Seed, Setup};
use super::solution::Values;
use super::speed::Speed;
use super::{factored, straight};
use crate::error::Result;
use crate::grid::{Cell, Grid, Lattice, Mask, NumbersRef, Pixel};
use crate::progress::Progress;
use crate::simd::vectorised;

/// A lone source's disc has this share of the picture's longer side as its radius.
const DISC_SHARE: f64 = 1.0 / 20.0;
/// Neighbouring speeds that differ by more than this factor are too uneven for second order.
const SMOOTH_RATIO: f64 = 1.25;
/// A disc ends where the speed is this many times its source's, or a share of it.
const DISC_RATIO: f64 = 2.0;
/// Times that differ by less than this share of a step are a tie.
const TIE: f64 = 1e-3;
/// With more sources than this, correcting for each one's curvature costs more than it gains.
const MOST_CORRECTED: usize = 4;

pub(super) struct SecondOrder {
    /// The free pixels that the march may change: all but its sources.
    pub movable: Mask,
    /// Where the second-order difference may be used.
    pub smooth: Mask,
    /// How many steps a neighbour there must be later than the one beyond it.
    pub least_rise: f64,
}

impl SecondOrder {
    #[inline]
    pub fn least_rise_at(&self, pixel: Pixel) -> f64 {
        if self.smooth.get(pixel) { self.least_rise } else { f64::INFINITY }
    }

    /// What the time at `far` is multiplied by, as `own` sees it. Distance runs smoothly through an
    /// edge only if it is negative on the other side.
    #[inline]
    pub fn sign(&self, setup: &Setup, own: Pixel, far: Pixel) -> f64 {
        let is_across = setup.inside.is_some_and(|inside| inside.get(own) != inside.get(far));
        if is_across && !self.movable.get(far) { -1.0 } else { 1.0 }
    }
}

/// The seeds and speeds that a second-order march takes in place of the problem's.
pub(super) struct Start {
    seeds: Vec<Seed>,
    speeds: Option<Grid<f32>>,
    pub masks: SecondOrder,
}

impl Start {
    /// `first_order` marches a problem to first order.
    pub fn new(setup: &Setup, first_order: impl FnOnce(&Setup) -> Result<Values>) -> Result<Self> {
        let smooth = match setup.speed.filter(|_| setup.inside.is_none() && !setup.has_even_speed())
        {
            Some(speed) => smooth(speed.values, &setup.lattice()),
            None => setup.open.clone(),
        };
        let late = setup.seeds.iter().filter(|seed| seed.start > 0.0).count();
        let has_late_starts =
            late > setup.off_centre.len() || setup.edge.iter().any(|seed| seed.start > 0.0);
        let (seeds, has_discs) = if has_late_starts {
            (
                seeds_not_overtaken(
                    &Setup { seeds: &straight::with_corners(setup), ..*setup },
                    first_order,
                )?,
                false,
            )
        } else {
            seeds_with_discs(setup, &smooth)?
        };
        let fixed = Setup { seeds: &seeds, ..*setup }.source_mask();
        // Along a straight front neighbours are equal, and rounding must not decide between the
        // formulas. Such a tie is smooth, unless it is between sources, where the front never passed.
        let has_no_flats = setup.inside.is_some()
            && setup.shapes.is_none()
            && setup.single_seeds().all(|seed| seed.start > 0.0);
        let least_rise = if has_no_flats { -TIE } else { TIE };
        let speeds = if has_discs { corrected_speeds(setup) } else { None };
        Ok(Self {
            seeds,
            speeds,
            masks: SecondOrder { movable: setup.open.without(&fixed), smooth, least_rise },
        })
    }

    pub fn applied_to<'a>(&'a self, setup: &Setup<'a>) -> Setup<'a> {
        let corrected = self.speeds.as_ref().zip(setup.speed);
        let speed = corrected.map(|(values, own)| Speed { values: values.view().into(), ..own });
        Setup { seeds: &self.seeds, speed: speed.or(setup.speed), ..*setup }
    }
}

/// Sources stay fixed in this march, so those that another front reaches first must go.
fn seeds_not_overtaken(
    setup: &Setup,
    first_order: impl FnOnce(&Setup) -> Result<Values>,
) -> Result<Vec<Seed>> {
    let latest = setup.seeds.iter().map(|seed| seed.start).fold(0.0, f64::max);
    if latest == 0.0 {
        return Ok(setup.seeds.into());
    }
    let times = first_order(&Setup {
        limit: latest * 1.001,
        targets: &[],
        progress: &Progress::default(),
        ..*setup
    })?;
    let leads = |seed: &Seed| times.get(seed.pixel) >= seed.start * (1.0 - 1e-9);
    Ok(setup.seeds.iter().copied().filter(leads).collect())
}

/// Also says whether there was room for any disc.
fn seeds_with_discs(setup: &Setup, smooth: &Mask) -> Result<(Vec<Seed>, bool)> {
    let count = setup.seeds.len() + setup.edge.len() + setup.shapes.map_or(0, Mask::count);
    let lattice = setup.lattice();
    let side = lattice.sides.into_iter().fold(0, usize::max) as f64;
    // Where rays bend, the march is first order beside the axes for some tens of pixels.
    let least = if setup.has_even_speed() || lattice.is_volume() {
        0.0
    } else {
        (2.0 * side * DISC_SHARE).min(100.0)
    };
    // Many sources share the area of one disc.
    let share = (count as f64).powf(-1.0 / lattice.axes() as f64);
    let mut radius = (least.max(side * DISC_SHARE) * share) as usize;
    let sources = || setup.all_seeds().map(|seed| seed.pixel);
    if !setup.has_even_speed() && radius >= 2 {
        for source in sources() {
            let suits = |pixel: Pixel| {
                let ratio = setup.slowness(pixel) / setup.slowness(source);
                smooth.get(pixel) && (1.0 / DISC_RATIO..=DISC_RATIO).contains(&ratio)
            };
            for (pixel, step) in lattice.around(lattice.shape.voxel(source), radius) {
                if setup.open.get(pixel) && !suits(pixel) {
                    radius = radius.min(Cell::UNIT.span(step.map(|steps| steps as f64)) as usize);
                }
            }
        }
    }
    let mut seeds = straight::with_corners(setup).into_owned();
    let has_discs = radius >= 2 && setup.metric.rows.is_none();
    if has_discs {
        let disc = |(i, source)| match setup.off_centre.binary_search_by_key(&i, |point| point.0) {
            Ok(point) => Ok(straight::ball(setup, source, setup.off_centre[point].1, radius)),
            Err(_) if lattice.is_plane() => factored::disc(setup, source, radius),
            Err(_) => Ok(straight::ball(setup, source, [0.0; 3], radius)),
        };
        let discs = sources().enumerate().map(disc).collect::<Result<Vec<_>>>()?;
        // A fast source's front may overtake a slow one's disc, so all end at the same time.
        let until = discs.iter().map(|disc| disc.until).fold(f64::INFINITY, f64::min);
        seeds.extend(
            discs.into_iter().flat_map(|disc| disc.seeds).filter(|seed| seed.start <= until),
        );
    }
    Ok((seeds, has_discs))
}

/// Speeds that cancel the error which a point source's curvature leaves beyond its disc.
///
/// At a distance r the second-order differences make the gradient of r too long, by a share of
/// (dx² + dy²) x² y² / r⁶. Slowing each pixel by that share does what factoring would, and leaves the
/// march as it is. Out of the source's sight the correction is beside the point, but as small.
fn corrected_speeds(setup: &Setup) -> Option<Grid<f32>> {
    let speed = setup.speed.filter(|_| !setup.has_even_speed() && setup.shapes.is_none())?;
    let fits = (speed.range.least as f32).is_normal() && (speed.range.greatest as f32).is_normal();
    let sources: Vec<_> = setup.single_seeds().take(MOST_CORRECTED + 1).collect();
    if sources.len() > MOST_CORRECTED || !fits || !setup.lattice().is_plane() {
        return None;
    }
    let (size, Cell { dx, dy, .. }) = (setup.size(), setup.cell());
    let aspect = (dy / dx) as f32;
    let scratch = || vec![[0.0f32; 2]; size.width];
    Some(Grid::from_rows_with(size, scratch, |nearest, row, speeds| {
        vectorised!({
            nearest.fill([f32::INFINITY; 2]);
            for seed in &sources {
                let down = ((row as f32 - seed.pixel.y as f32) * aspect).powi(2);
                for (column, [xx, yy]) in nearest.iter_mut().enumerate() {
                    let across = ((column as i32 - seed.pixel.x as i32) as f32).powi(2);
                    if across + down < *xx + *yy {
                        (*xx, *yy) = (across, down);
                    }
                }
            }
            speed.values.read(row * size.width, speeds, |speed| speed as f32);
            for (speed, [xx, yy]) in speeds.iter_mut().zip(nearest.iter()) {
                let per_square = 1.0 / (xx + yy + 1e-3);
                *speed *= 1.0 - (1.0 + aspect * aspect) * xx * yy * per_square.powi(3);
            }
        });
    }))
}

fn smooth(speeds: NumbersRef, lattice: &Lattice) -> Mask {
    let width = speeds.size().width;
    let differ = |a: f64, b: f64| (a > SMOOTH_RATIO * b) | (b > SMOOTH_RATIO * a);
    // A wall is no change of speed.
    let jump = |a: f64, b: f64| differ(a, b) & (a > 0.0) & (b > 0.0);
    let scratch = || (vec![0.0; width + 1], vec![0.0; width], vec![false; width]);
    let jumps = Mask::from_rows_with(speeds.size(), scratch, |(row, beside, jumps), y, words| {
        vectorised!({
            speeds.read(y * width, &mut row[..width], |speed| speed);
            row[width] = if lattice.wraps[0] { row[0] } else { 0.0 };
            for (slot, pair) in jumps.iter_mut().zip(row.windows(2)) {
                *slot = jump(pair[0], pair[1]);
            }
            for next in (1..lattice.axes()).filter_map(|axis| lattice.row_beside(y, axis, 1)) {
                speeds.read(next * width, beside, |speed| speed);
                for ((slot, &here), &there) in jumps.iter_mut().zip(row.iter()).zip(beside.iter()) {
                    *slot |= jump(here, there);
                }
            }
        });
        Mask::pack(jumps, words, |jump| jump);
    });
    lattice.dilated(&lattice.dilated(&jumps)).inverted()
}
