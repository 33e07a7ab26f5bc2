//! Taking the slack out of a traced path.
//!
//! A first-order field's gradient bends a little towards the grid's axes. Where the speed is even,
//! any straight line that clears the walls is better, so the path is pulled tight like a string.

use rayon::prelude::*;

use crate::grid::{Point, subdivide};
use crate::solve::Problem;

/// Where the speed varies, a path only sheds the points that it stays this many pixels near.
const SMOOTHING: f64 = 0.25;
/// Long paths are pulled in pieces of this many points, on several threads.
const PIECE: usize = 1 << 15;

/// Some of `points`, or others near them, with the same ends and no nearer to entering a wall.
pub(super) fn tighten(points: &[Point], problem: &Problem) -> Vec<Point> {
    let is_clear = |line: &[Point]| problem.open.covers(line[0], line[line.len() - 1]);
    if !problem.has_even_speed() {
        let keeps_near = |line: &[Point]| {
            line.iter().all(|point| {
                point.distance(point.onto_segment(line[0], line[line.len() - 1])) <= SMOOTHING
            })
        };
        return pull(points, |line| keeps_near(line) && is_clear(line));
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

/// From each kept point, goes on to the furthest one that `may_join` allows, found by doubling.
fn pull(points: &[Point], may_join: impl Fn(&[Point]) -> bool) -> Vec<Point> {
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
