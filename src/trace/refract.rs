//! Bending a path where the speed jumps, as Snell's law would.
//!
//! A first-order gradient is poor within a few pixels of a jump, and a slanting way through slow ground
//! is dear. So there each crossing slides along its pixel's side to where the time is least.

use super::descent::{MOST_OFF_CENTRE, heading_at};
use crate::grid::Point;
use crate::solve::Field;

/// Neighbouring pixels whose speeds differ by this factor make a jump.
const JUMP: f64 = 2.0;
/// How many crossings to each side of one are moved.
const REACH: usize = 4;
const PASSES: usize = 12;

/// Each stretch of `points` must lie within one pixel.
pub(super) fn refracted(points: &[Point], field: &Field) -> Vec<Point> {
    // The gradient's length is the slowness, and it is there even if the speeds were only borrowed.
    let slowness =
        |pair: &[Point]| heading_at(field, pair[0].towards(pair[1], 0.5).pixel()).length();
    let slowness: Vec<_> = points.windows(2).map(slowness).collect();
    let is_jump = |pair: &[f64]| {
        pair[0].max(pair[1]) > JUMP * pair[0].min(pair[1]) && pair[0].min(pair[1]) > 0.0
    };
    let is_near_jump = |&i: &usize| {
        slowness[i.saturating_sub(REACH)..(i + REACH).min(slowness.len())].windows(2).any(is_jump)
    };
    let loose: Vec<_> = (1..slowness.len())
        .filter(|&i| slowness[i - 1].min(slowness[i]) > 0.0)
        .filter(is_near_jump)
        .collect();

    let mut points = points.to_vec();
    for &i in std::iter::repeat_n(&loose, PASSES).flatten() {
        let (before, Point { x, y }, after) = (points[i - 1], points[i], points[i + 1]);
        let (middle, along) = match (x.fract().abs() == 0.5, y.fract().abs() == 0.5) {
            (true, false) => (Point::new(x, y.round()), Point::new(0.0, 1.0)),
            (false, true) => (Point::new(x.round(), y), Point::new(1.0, 0.0)),
            _ => continue,
        };
        let cell = field.metric().at(y as usize);
        let time = |share: f64| {
            let at = middle + along * share;
            slowness[i - 1] * cell.measure(at - before) + slowness[i] * cell.measure(after - at)
        };
        let (mut low, mut high) = (-MOST_OFF_CENTRE, MOST_OFF_CENTRE);
        for _ in 0..9 {
            let half = low.midpoint(high);
            *if time(half + 1e-4) < time(half) { &mut low } else { &mut high } = half;
        }
        points[i] = middle + along * low.midpoint(high);
    }
    points
}
