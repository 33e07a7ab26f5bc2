//! What second-order marching needs before it starts.
//!
//! The distance from a point has a kink there, which would hold the whole field to first order.
//! So the march starts from exact values on a disc round each point source. The disc is a fixed
//! share of the picture, since one of a fixed number of pixels would shrink as the grid is refined.

use std::sync::Arc;

use super::exact::Sight;
use super::field::{Field, Trail};
use super::{Problem, Seed, method};
use crate::grid::{Bounds, Grid, Mask, Pixel};

/// A lone source's disc has this share of the picture's longer side as its radius.
const DISC_SHARE: f64 = 1.0 / 20.0;
/// Speeds within two pixels that differ by more than this factor are too uneven for second order.
const SMOOTH_RATIO: f32 = 1.25;

pub(super) struct SecondOrder {
    /// The free pixels that the march may change: all but its sources.
    pub movable: Mask,
    /// Where the second-order difference may be used.
    pub smooth: Mask,
}

impl SecondOrder {
    /// The problem with its discs filled in as sources, and the masks to march it with.
    pub fn prepare(problem: &Problem) -> (Problem, Self) {
        let has_late_starts = problem.seeds.iter().any(|seed| seed.start > 0.0);
        let seeds =
            if has_late_starts { seeds_not_overtaken(problem) } else { seeds_with_discs(problem) };
        let started = Problem { seeds: Arc::new(seeds), ..problem.clone() };
        let movable = problem.open.without(&started.source_mask());
        let smooth =
            problem.speed.as_ref().map_or_else(|| movable.clone(), |speed| smooth(&speed.values));
        (started, Self { movable, smooth })
    }
}

/// Sources stay fixed in this march, so those that another front reaches first must go.
fn seeds_not_overtaken(problem: &Problem) -> Vec<Seed> {
    let latest = problem.seeds.iter().map(|seed| seed.start).fold(0.0, f64::max);
    let opening =
        Problem { limit: latest * 1.001, progress: Default::default(), ..problem.clone() };
    let first_order = Field::new(opening.clone(), method::march(&opening, None), Trail::Gradient);
    let leads = |seed: &Seed| first_order.unsigned(seed.pixel) >= seed.start * (1.0 - 1e-9);
    problem.seeds.iter().copied().filter(leads).collect()
}

fn seeds_with_discs(problem: &Problem) -> Vec<Seed> {
    let count = problem.seeds.len() + problem.shapes.as_ref().map_or(0, |shapes| shapes.count());
    // Many sources share the area of one disc.
    let mut radius =
        (problem.size().longer_side() as f64 * DISC_SHARE / (count as f64).sqrt()) as usize;
    let sources = || problem.all_seeds().map(|seed| seed.pixel);
    let slowness = sources().next().map_or(1.0, |pixel| problem.slowness(pixel));
    if !problem.has_even_speed() {
        for source in sources() {
            let near = Bounds::around(source, radius, problem.size()).pixels();
            let uneven = near
                .filter(|&pixel| problem.open.get(pixel) && problem.slowness(pixel) != slowness);
            radius = uneven
                .map(|pixel| (pixel.distance(source) - 1.0) as usize)
                .fold(radius, usize::min);
        }
    }
    let mut seeds = problem.seeds.to_vec();
    if radius >= 2 {
        sources().for_each(|source| seeds.extend(disc(problem, source, radius, slowness)));
    }
    seeds
}

/// The exact times from one source, out to `radius` pixels.
fn disc(
    problem: &Problem,
    source: Pixel,
    radius: usize,
    slowness: f64,
) -> impl Iterator<Item = Seed> {
    let bounds = Bounds::around(source, radius + 1, problem.size());
    let centre =
        Seed { pixel: Pixel::new(source.x - bounds.min.x, source.y - bounds.min.y), start: 0.0 };
    let limit = radius as f64 * problem.cell.shorter_side();
    let window =
        Problem::new(problem.open.window(bounds.min, bounds.size()).inverted()).cell(problem.cell);
    let sight = Sight::cast(&Problem { seeds: Arc::new(vec![centre]), limit, ..window });
    bounds.pixels().zip(bounds.size().pixels()).filter_map(move |(pixel, in_window)| {
        let distance = sight.distance(in_window);
        (distance <= limit).then_some(Seed { pixel, start: distance * slowness })
    })
}

fn smooth(speeds: &Grid<f32>) -> Mask {
    let size = speeds.size();
    let differ = |a: f32, b: f32| (a > SMOOTH_RATIO * b) | (b > SMOOTH_RATIO * a);
    let jumps = Mask::from_rows_with(
        size,
        || vec![false; size.width],
        |jumps, y, words| {
            let (row, below) = (speeds.row(y), speeds.row((y + 1).min(size.height - 1)));
            let jump = |a: f32, b: f32| differ(a, b) & (a > 0.0) & (b > 0.0); // a wall is no change of speed
            crate::simd::vectorised!({
                jumps
                    .iter_mut()
                    .zip(row)
                    .zip(below)
                    .for_each(|((slot, &a), &b)| *slot = jump(a, b));
                jumps
                    .iter_mut()
                    .zip(row)
                    .zip(&row[1..])
                    .for_each(|((slot, &a), &b)| *slot |= jump(a, b));
            });
            Mask::pack(jumps, words, |jump| jump);
        },
    );
    jumps.grown(2).inverted()
}
