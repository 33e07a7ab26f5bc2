//! Taking the slack out of a traced path.
//!
//! A first-order field's gradient bends a little towards the grid's axes. Where the speed is even,
//! any straight line that clears the walls is better, so the path is pulled tight like a string.

use rayon::prelude::*;

use crate::grid::{Point, subdivide};
use crate::solve::Field;

/// Where the speed varies, a path only sheds the points that it stays this many pixels near.
const SMOOTHING: f64 = 0.25;
/// And no more than so many in a row, so that each stretch lies among cells of nearly one size.
const LONGEST_SMOOTHED: usize = 32;
/// Long paths are pulled in pieces of this many points, on several threads.
const PIECE: usize = 1 << 15;

/// Some of `points`, or others near them, with the same ends and no nearer to entering a wall.
pub(super) fn tighten(points: &[Point], field: &Field) -> Vec<Point> {
    let is_clear = |line: &[Point]| field.free().covers(line[0], line[line.len() - 1]);
    if !field.is_euclidean() {
        return pull(points, |line| {
            line.len() <= LONGEST_SMOOTHED && keeps_to_its_pixels(line) && is_clear(line)
        });
    }
    // A pull stops where its sight is lost, just past a corner. Pulling back finds the corner itself.
    let both_ways = |start: usize| {
        let mut back =
            subdivide(&pull(&points[start..points.len().min(start + PIECE + 1)], is_clear), 1.0);
        back.reverse();
        pull(&back, is_clear).into_iter().rev()
    };
    let mut taut: Vec<_> =
        (0..points.len()).into_par_iter().step_by(PIECE).flat_map_iter(both_ways).collect();
    taut.dedup();
    // The joints between pieces show only on a path that has hardly any other bends.
    if points.len() > PIECE && taut.len() < points.len() / 1000 {
        pull(&taut, is_clear)
    } else {
        taut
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
