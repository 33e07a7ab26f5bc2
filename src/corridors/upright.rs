//! A square line through corridors that run level and upright, but lie on no lattice.

use super::Corridors;
use crate::grid::{Pixel, Point, SIDES, quantile};

/// The share of the corridors that must run along the axes, and how far from them one may lean.
const ALIGNED: f64 = 0.68;
const LEAN: f64 = 0.15;
/// Or the share of the walls' edges that must.
const STRAIGHT: f64 = 0.8;

impl Corridors {
    pub(super) fn is_upright(&self) -> bool {
        let chords = self.chords();
        let is_aligned = |(_, along): &&(Point, Point)| {
            along.x.abs().min(along.y.abs()) <= LEAN * along.length()
        };
        chords.iter().filter(is_aligned).count() as f64 > ALIGNED * chords.len() as f64
            || self.has_straight_walls()
    }

    /// Where cells are short, the skeleton is mostly corners, but the walls still tell.
    fn has_straight_walls(&self) -> bool {
        let (rim, reach) = (self.free.rim(), (0.3 * self.width).max(4.0) as isize);
        let runs_on = |at: &Pixel| {
            SIDES.iter().any(|&(dx, dy)| (1..=reach).all(|i| rim.get(at.step((i * dx, i * dy)))))
        };
        rim.pixels().filter(runs_on).count() as f64 > STRAIGHT * rim.count() as f64
    }

    /// A line of the skeleton as level and upright legs in turn. `None` if it is too short for that.
    pub(super) fn squared(&self, line: &[Point], may_move: [bool; 2]) -> Option<Vec<Point>> {
        // A junction draws the skeleton a little way into its branch, which must not count as a turn.
        let reach =
            (0.4 * self.width / (self.sketch.columns[1] - self.sketch.columns[0])).ceil() as usize;
        let is_level = |i: usize| {
            let step = line[(i + reach).min(line.len() - 1)] - line[(i + 1).saturating_sub(reach)];
            step.x.abs() > step.y.abs()
        };
        let steps: Vec<_> = (0..line.len() - 1).collect();
        let (mut legs, mut start) = (Vec::<(bool, &[Point])>::new(), 0);
        for run in
            steps.chunk_by(|&a, &b| is_level(a) == is_level(b)).filter(|run| run.len() >= reach)
        {
            if legs.pop_if(|leg| leg.0 == is_level(run[0])).is_none() {
                start = run[0];
            }
            legs.push((is_level(run[0]), &line[start..=run[run.len() - 1] + 1]));
        }
        let onto = |&(is_level, points): &(bool, &[Point]), point: Point| {
            let middle = quantile(points.iter().map(|at| if is_level { at.y } else { at.x }), 0.5)?;
            Some(if is_level { Point::new(point.x, middle) } else { Point::new(middle, point.y) })
        };
        let (first, last) = (line[0], line[line.len() - 1]);
        let mut points: Vec<_> = [first].into_iter().filter(|_| !may_move[0]).collect();
        points.push(onto(legs.first()?, first)?);
        for pair in legs.windows(2) {
            points.push(onto(&pair[0], onto(&pair[1], first)?)?);
        }
        points.push(onto(legs.last()?, last)?);
        points.extend([last].into_iter().filter(|_| !may_move[1]));
        points.dedup();
        Some(points)
    }
}
