//! A line through the picture.

use super::{Lattice, Metric, Point};

/// A path as straight stretches between points in pixels, from its source to its target.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    points: Vec<Point>,
    /// In a volume, the z of each point.
    depths: Vec<f64>,
    /// Of waypoints.
    headings: Vec<f64>,
    length: f64,
    /// On a grid that wraps round, the points that come just after a step across a seam.
    seams: Vec<usize>,
    /// Likewise for each stretch under a bridge.
    tunnels: Vec<usize>,
}

impl Path {
    /// `points` must not be empty. A step of over half the grid's `width` is one across its seam.
    pub(crate) fn new(points: Vec<Point>, metric: &Metric, width: usize) -> Self {
        let (mut length, mut seams) = (0.0, Vec::new());
        for (i, pair) in points.windows(2).enumerate() {
            let mut step = pair[1] - pair[0];
            if metric.wraps[0] && 2.0 * step.x.abs() > width as f64 {
                step.x -= (width as f64).copysign(step.x);
                seams.push(i + 1);
            }
            length += metric.measure(pair[0], step);
        }
        Self {
            points,
            depths: Vec::new(),
            headings: Vec::new(),
            length,
            seams,
            tunnels: Vec::new(),
        }
    }

    /// From stretches in the open, with a tunnel from each to the next. None may be empty.
    pub(crate) fn through_tunnels(stretches: &[Vec<Point>], metric: &Metric, width: usize) -> Self {
        let ends = stretches.iter().scan(0, |count, stretch| {
            *count += stretch.len();
            Some(*count)
        });
        Self {
            tunnels: ends.take(stretches.len() - 1).collect(),
            ..Self::new(stretches.concat(), metric, width)
        }
    }

    /// The same path on a grid whose pixels are each `factor` of these.
    pub(crate) fn shrunk(&self, factor: f64) -> Self {
        let half = Point::new(0.5, 0.5);
        let moved = |&point: &Point| {
            if factor == 1.0 { point } else { (point + half) * (1.0 / factor) - half }
        };
        Self { points: self.points.iter().map(moved).collect(), ..self.clone() }
    }

    /// The lines that can be seen, which stop at seams and bridges.
    pub(crate) fn visible(&self) -> impl Iterator<Item = &[Point]> {
        let mut cuts = [&[0, self.points.len()][..], &self.seams, &self.tunnels].concat();
        cuts.sort_unstable();
        (1..cuts.len()).map(move |i| &self.points[cuts[i - 1]..cuts[i]])
    }

    /// The path with each of its visible lines replaced by another between the same ends.
    pub(crate) fn redrawn(
        &self,
        metric: &Metric,
        mut redraw: impl FnMut(&[Point]) -> Vec<Point>,
    ) -> Self {
        let length = |line: &[Point]| {
            line.windows(2).map(|pair| metric.measure(pair[0], pair[1] - pair[0])).sum::<f64>()
        };
        let mut path =
            Self { points: Vec::new(), seams: Vec::new(), tunnels: Vec::new(), ..self.clone() };
        let mut done = 0;
        for old in self.visible() {
            if done > 0 {
                if self.seams.contains(&done) { &mut path.seams } else { &mut path.tunnels }
                    .push(path.points.len());
            }
            let new = redraw(old);
            path.length += length(&new) - length(old);
            path.points.extend(new);
            done += old.len();
        }
        path
    }

    pub(crate) fn with_headings(mut self, metric: &Metric) -> Self {
        let heading = |pair: &[Point]| {
            let (step, cell) = (pair[1] - pair[0], metric.at(pair[0].y.round() as usize));
            (step.y * cell.dy).atan2(step.x * cell.dx)
        };
        let piece = |piece: std::ops::Range<usize>| {
            let mut headings: Vec<_> = self.points[piece].windows(2).map(heading).collect();
            headings.push(headings.last().copied().unwrap_or(0.0));
            headings
        };
        self.headings = self.pieces().flat_map(piece).collect();
        self
    }

    /// From a line that runs on beyond the grid wherever it crosses a seam. It is cut there.
    pub(crate) fn rolled_up(line: &[[f64; 3]], metric: &Metric, lattice: &Lattice) -> Self {
        let sides = lattice.sides.map(|side| side as f64);
        let laps = |at: [f64; 3]| -> [f64; 3] {
            let laps = |axis: usize| ((at[axis] + 0.5) / sides[axis]).floor();
            std::array::from_fn(|axis| if lattice.wraps[axis] { laps(axis) } else { 0.0 })
        };
        let mut path = Self {
            points: Vec::new(),
            depths: Vec::new(),
            headings: Vec::new(),
            length: 0.0,
            seams: Vec::new(),
            tunnels: Vec::new(),
        };
        let push = |path: &mut Self, at: [f64; 3], lap: [f64; 3]| {
            let [x, y, z] = std::array::from_fn(|axis| at[axis] - lap[axis] * sides[axis]);
            path.points.push(Point::new(x, y));
            path.depths.extend(lattice.is_volume().then_some(z));
        };
        let mut lap = laps(line[0]);
        push(&mut path, line[0], lap);
        for pair in line.windows(2) {
            let (from, goal) = (pair[0], laps(pair[1]));
            let step: [f64; 3] = std::array::from_fn(|axis| pair[1][axis] - from[axis]);
            path.length += match metric.rows {
                Some(_) => metric.measure(path.end(), Point::new(step[0], step[1])),
                None => metric.cell.span(step),
            };
            while lap != goal {
                let to_seam = |axis: usize| {
                    let seam = (lap[axis] + f64::from(step[axis] > 0.0)) * sides[axis] - 0.5;
                    ((seam - from[axis]) / step[axis], axis)
                };
                let ahead = (0..3).filter(|&axis| lap[axis] != goal[axis]).map(to_seam);
                let Some((share, axis)) = ahead.min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
                let at = std::array::from_fn(|axis| from[axis] + share * step[axis]);
                push(&mut path, at, lap);
                lap[axis] += step[axis].signum();
                path.seams.push(path.points.len());
                push(&mut path, at, lap);
            }
            push(&mut path, pair[1], lap);
        }
        path
    }

    /// Which of the points make each unbroken line. There is one, unless it crosses a seam.
    pub fn pieces(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        let starts = std::iter::once(0).chain(self.seams.iter().copied());
        starts
            .zip(self.seams.iter().copied().chain([self.points.len()]))
            .map(|(start, end)| start..end)
    }

    /// The points, both ends included. A path from a source to itself has one.
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// In a volume, the z of each point. On a single page there are none.
    pub fn depths(&self) -> &[f64] {
        &self.depths
    }

    /// For each of some waypoints, the way to the next: in radians from x towards y. Other paths have none.
    pub fn headings(&self) -> &[f64] {
        &self.headings
    }

    /// The source.
    pub fn start(&self) -> Point {
        self.points[0]
    }

    /// The target.
    pub fn end(&self) -> Point {
        self.points[self.points.len() - 1]
    }

    /// The length, in the unit of the field's [`Cell`](super::Cell).
    pub fn length(&self) -> f64 {
        self.length
    }
}

/// The same line with points added, so that none is further than `spacing` from the next.
pub(crate) fn subdivide(points: &[Point], spacing: f64) -> Vec<Point> {
    let mut fine = Vec::new();
    for pair in points.windows(2) {
        let count = (pair[0].distance(pair[1]) / spacing) as u32 + 1;
        let step = (pair[1] - pair[0]) * (1.0 / f64::from(count));
        fine.extend((0..count).map(|i| pair[0] + step * f64::from(i)));
    }
    fine.extend(points.last());
    fine
}

/// The line with each corner cut off (Chaikin, 1974). An open line keeps its ends.
pub(crate) fn rounded(points: &[Point]) -> Vec<Point> {
    let cuts = points
        .windows(2)
        .flat_map(|pair| [0.25, 0.75].map(|share| pair[0].towards(pair[1], share)));
    match *points {
        [first, second, .., last] if first == last => {
            cuts.chain([first.towards(second, 0.25)]).collect()
        }
        [first, .., last] => [first].into_iter().chain(cuts).chain([last]).collect(),
        _ => points.to_vec(),
    }
}

/// In pixels.
pub(crate) fn line_length(points: &[Point]) -> f64 {
    points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

/// Drops the points that a line can do without and stay within `tolerance` of all of them.
///
/// One pass: a stretch goes on while some direction from its first point passes near every
/// point since (Zhao and Saalfeld's sleeve, 1997).
pub(crate) fn simplify(points: &[Point], tolerance: f64) -> Vec<Point> {
    let mut kept = Vec::new();
    let mut anchor = 0;
    while anchor + 1 < points.len() {
        let first = points[anchor + 1] - points[anchor];
        let heading = first * (1.0 / first.length().max(f64::MIN_POSITIVE));
        let (mut least, mut most, mut furthest) = (f64::NEG_INFINITY, f64::INFINITY, 0.0);
        let mut end = anchor + 1;
        for (index, &point) in points.iter().enumerate().skip(anchor + 1) {
            let offset = point - points[anchor];
            let (along, across) =
                (offset.dot(heading), offset.y * heading.x - offset.x * heading.y);
            if along <= furthest || across < least * along || across > most * along {
                break;
            }
            least = least.max((across - tolerance) / along);
            most = most.min((across + tolerance) / along);
            (furthest, end) = (along, index);
        }
        kept.push(points[anchor]);
        anchor = end;
    }
    kept.extend(points.last());
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_simplified_arc_is_short_and_stays_near() {
        let arc: Vec<_> = (0..1000)
            .map(|i| f64::from(i) / 200.0)
            .map(|t| Point::new(t.cos(), t.sin()) * 100.0)
            .collect();
        let kept = simplify(&arc, 0.1);
        assert!(kept.len() < 80 && kept[0] == arc[0] && kept.last() == arc.last());
        // A chord is furthest from its arc in the middle.
        assert!(kept.windows(2).all(|chord| chord[0].towards(chord[1], 0.5).length() > 99.899));
    }
}
