//! Taking the slack out of a traced path.
//!
//! A first-order field's gradient bends a little towards the grid's axes. Where the speed is even,
//! any straight line that clears the walls is better, so the path is pulled tight like a string.

use super::refract::refracted;
use crate::grid::{Point, subdivide};
use crate::solve::Field;

/// Where the speed varies, a path only sheds the points that it stays this many pixels near.
const SMOOTHING: f64 = 0.25;
/// And no more than so many in a row, so that each stretch lies among cells of nearly one size.
const LONGEST_SMOOTHED: usize = 32;

/// Some of `points`, or others near them, with the same ends and no nearer to entering a wall.
pub(super) fn tighten(points: &[Point], field: &Field) -> Vec<Point> {
    let is_clear = |line: &[Point]| field.free().covers(line[0], line[line.len() - 1]);
    if !field.is_euclidean() {
        return pull(&refracted(points, field), |line| {
            line.len() <= LONGEST_SMOOTHED && keeps_to_its_pixels(line) && is_clear(line)
        });
    }
    // A pull stops where its sight is lost, just past a corner. Pulling back finds the corner itself.
    let mut back = subdivide(&pull(points, is_clear), 1.0);
    back.reverse();
    let mut taut = pull(&back, is_clear);
    taut.reverse();
    taut
}

/// One line from taut parts, each of which begins where the last ended.
pub(super) fn joined(parts: Vec<Vec<Point>>, field: &Field) -> Vec<Point> {
    let line = parts.concat();
    // The joints show only on a path that has hardly any other bends.
    if parts.len() > 1 && line.len() < 32 * parts.len() && field.is_euclidean() {
        pull(&line, |line| field.free().covers(line[0], line[line.len() - 1]))
    } else {
        line
    }
}

/// Whether the straight line between a path's ends stays near it, and crosses from pixel to pixel by
/// the same sides. Otherwise it could clip the corner of a pixel that is a thousand times as slow.
fn keeps_to_its_pixels(line: &[Point]) -> bool {
    let (start, along) = (line[0], line[line.len() - 1] - line[0]);
    line[1..line.len() - 1].iter().all(|point| {
        let (ours, theirs) = match (point.x.fract().abs() == 0.5, point.y.fract().abs() == 0.5) {
            (true, _) => (start.y + along.y * (point.x - start.x) / along.x, point.y),
            (_, true) => (start.x + along.x * (point.y - start.y) / along.y, point.x),
            _ => return false,
        };
        (ours - theirs).abs() <= SMOOTHING && (ours - theirs.round()).abs() < 0.5
    })
}

/// From each kept point, goes on to the furthest one that `may_join` allows, found by doubling.
pub(super) fn pull<P: Copy>(points: &[P], may_join: impl Fn(&[P]) -> bool) -> Vec<P> {
    let (mut kept, mut from, last) = (vec![points[0]], 0, points.len() - 1);
    while from < last {
        let (mut good, mut bad, mut leap) = (from + 1, last + 1, 8);
        while good + 1 < bad {
            let trial = if bad > last { last.min(good + leap) } else { (good + bad) / 2 };
            *if may_join(&points[from..=trial]) { &mut good } else { &mut bad } = trial;
            leap *= 2;
        }
        kept.push(points[good]);
        from = good;
    }
    kept
}
