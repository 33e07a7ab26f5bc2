//! The centred line: square in a rectangular maze, arcs and spokes in a circular one, and else smooth.

use std::f64::consts::{PI, TAU};

use super::Corridors;
use crate::grid::{Grid, Mask, Path, Pixel, Point, line_length, simplify, subdivide};
use crate::solve::Problem;

/// A maze is circular if this share of its corridors runs round its centre or towards it.
const CIRCULAR: f64 = 0.58;
const SMOOTHINGS: usize = 60;

impl Corridors {
    /// The way along the middles. An end that `was_found` is put on the line, and the line passes
    /// out through one that `is_opening`.
    pub fn centred(&self, problem: &Problem, was_found: [bool; 2], is_opening: [bool; 2]) -> Path {
        let mut stretches = self.ruled(was_found);
        stretches.iter_mut().flatten().for_each(|point| *point = *point + self.corner.centre());
        if is_opening[0] {
            stretches[0].reverse();
            self.lead_out(&mut stretches[0], problem);
            stretches[0].reverse();
        }
        if let Some(last) = stretches.last_mut().filter(|_| is_opening[1]) {
            self.lead_out(last, problem);
        }
        Path::through_tunnels(&stretches, problem.metric(), problem.size().width)
    }

    pub(super) fn ruled(&self, was_found: [bool; 2]) -> Vec<Vec<Point>> {
        let (all, rings) =
            (&self.way.stretches, self.sketch.room.as_ref().and_then(|_| self.rings()));
        let ruled = |(i, line): (usize, &Vec<Point>)| {
            let may_move = [i > 0 || was_found[0], i + 1 < all.len() || was_found[1]];
            let Some(room) = &self.sketch.room else { return square(line, may_move, self.width) };
            let arcs = rings
                .iter()
                .flat_map(|rings| [0.22, 0.0].map(|jog| rings.arcs(line, self.width, jog)));
            arcs.into_iter()
                .find(|arcs| is_clear(&self.free, arcs))
                .unwrap_or_else(|| self.smooth(line, room))
        };
        all.iter().enumerate().map(ruled).collect()
    }

    /// Carries a line on through an opening at its end, as far as the picture has room.
    fn lead_out(&self, line: &mut Vec<Point>, problem: &Problem) {
        let [.., before, end] = line[..] else { return };
        let is_outside = |at: Pixel| !problem.walls().get(at) && !problem.free().get(at);
        let reach = (1.2 * self.width) as isize + 1;
        let around = (-reach..=reach).flat_map(|dy| (-reach..=reach).map(move |dx| (dx, dy)));
        let outside = around.filter(|&(dx, dy)| {
            dx * dx + dy * dy <= reach * reach && is_outside(end.pixel().step((dx, dy)))
        });
        let mut out =
            outside.fold(Point::default(), |sum, (dx, dy)| sum + Point::new(dx as f64, dy as f64));
        if self.is_rectangular() {
            out = if out.x.abs() > out.y.abs() {
                Point::new(out.x, 0.0)
            } else {
                Point::new(0.0, out.y)
            };
        }
        let step = out * (0.5 / out.length());
        let ahead =
            (1..=4 * reach).map(|i| end + step * i as f64).filter(|_| out != Point::default());
        let ahead: Vec<_> = ahead
            .take_while(|point| {
                problem.size().contains(point.pixel()) && !problem.walls().get(point.pixel())
            })
            .collect();
        let inside = ahead.iter().take_while(|point| problem.free().get(point.pixel())).count();
        if let Some(&last) = ahead.iter().take(inside + reach as usize).next_back() {
            if (end - before).dot(out) > 0.9999 * end.distance(before) * out.length() {
                line.pop();
            }
            line.push(last);
        }
    }

    /// Draws a line in like a string, but never nearer to a wall than most of the room that it had.
    fn smooth(&self, line: &[Point], room: &Grid<f32>) -> Vec<Point> {
        let step = self.sketch.columns[1] - self.sketch.columns[0];
        let room_at = |point: Point| {
            let (x, y) =
                ((point.x - self.sketch.columns[0]) / step, (point.y - self.sketch.rows[0]) / step);
            let corner = |dx: usize, dy: usize| {
                f64::from(room.get((x as usize + dx, y as usize + dy)).unwrap_or(0.0))
            };
            let row = |dy: usize| corner(0, dy) + x.fract() * (corner(1, dy) - corner(0, dy));
            row(0) + y.fract() * (row(1) - row(0))
        };
        let stride = (0.12 * self.width / step).max(1.0) as usize;
        let mut points: Vec<_> = line.iter().step_by(stride).chain(line.last()).copied().collect();
        points.dedup();
        if !is_clear(&self.free, &points) {
            points = line.to_vec();
        }
        let least: Vec<_> =
            points.iter().map(|&point| 0.68 * room_at(point).min(0.5 * self.width)).collect();
        let mut earlier = points.clone();
        for _ in 0..SMOOTHINGS.min(4 + 3_000_000 / points.len()) {
            earlier.copy_from_slice(&points);
            for (i, three) in earlier.windows(3).enumerate() {
                let moved = three[1].towards(three[0].towards(three[2], 0.5), 0.5);
                // Short of the limit, a point moves less and less, so that the limit leaves no kink.
                let ease =
                    ((room_at(moved) - least[i + 1]) / (0.3 * least[i + 1] + 1e-9)).clamp(0.0, 1.0);
                points[i + 1] = three[1].towards(moved, ease);
            }
        }
        let smooth = simplify(&points, 0.01 * self.width);
        if is_clear(&self.free, &smooth) { smooth } else { points }
    }

    /// The rings of a circular maze.
    fn rings(&self) -> Option<Rings> {
        let stride = (0.8 * self.width / (self.sketch.columns[1] - self.sketch.columns[0])).max(3.0)
            as usize;
        let chords = self.graph.runs.iter().flat_map(|run| run.line.chunks_exact(stride));
        let chords: Vec<_> =
            chords.map(|part| (part[stride / 2], part[stride - 1] - part[0])).collect();
        let outwards = |centre: Point, &(at, along): &(Point, Point)| {
            (at - centre).dot(along).abs() / (at.distance(centre) * along.length())
        };
        // The normal of each chord of a ring passes through the centre, which gives it by least squares.
        let mut centre = self.free.bounds()?.centre();
        for _ in 0..3 {
            let [mut xx, mut xy, mut yy, mut x, mut y] = [0.0; 5];
            for &(at, along) in chords.iter().filter(|chord| outwards(centre, chord) < 0.3) {
                (xx, xy, yy) =
                    (xx + along.x * along.x, xy + along.x * along.y, yy + along.y * along.y);
                (x, y) = (x + along.x * along.dot(at), y + along.y * along.dot(at));
            }
            centre = Point::new(x * yy - y * xy, y * xx - x * xy) * (1.0 / (xx * yy - xy * xy));
        }
        let is_ruled = |chord: &&(Point, Point)| !(0.3..0.93).contains(&outwards(centre, chord));
        if !centre.length().is_finite()
            || (chords.iter().filter(is_ruled).count() as f64) < CIRCULAR * chords.len() as f64
        {
            return None;
        }
        let outermost = chords.iter().map(|(at, _)| at.distance(centre)).fold(0.0, f64::max);
        if outermost > 0.53 * self.free.size().width.min(self.free.size().height) as f64 {
            return None;
        }
        let mut all: Vec<_> = chords
            .iter()
            .filter(|chord| outwards(centre, chord) < 0.12)
            .map(|(at, _)| at.distance(centre))
            .collect();
        all.sort_by(f64::total_cmp);
        // Each ring is the densest band of radii that is left.
        let (mut radii, count) = (Vec::new(), all.len());
        let band = |all: &[f64], i: usize| {
            all[i..].partition_point(|&radius| radius < all[i] + 0.25 * self.width)
        };
        let mut on_rings = 0;
        while let Some(first) = (0..all.len()).max_by_key(|&i| band(&all, i)) {
            let (members, radius) = (band(&all, first), all[first + band(&all, first) / 2]);
            all.retain(|other| (other - radius).abs() > 0.8 * self.width);
            on_rings += members;
            radii.push(radius);
        }
        radii.sort_by(f64::total_cmp);
        (radii.len() > 1 && 10 * on_rings > 6 * count).then_some(Rings { centre, radii })
    }
}

fn is_clear(free: &Mask, line: &[Point]) -> bool {
    line.windows(2).all(|pair| {
        free.covers(pair[0], pair[1])
            || subdivide(pair, 0.5).iter().all(|point| free.get(point.pixel()))
    })
}

/// A line from a point through cells to another, with its first and last legs made square.
fn square(line: &[Point], may_move: [bool; 2], width: f64) -> Vec<Point> {
    let mut line = line.to_vec();
    for may_move in may_move {
        if let [end, cell, ..] = line[..] {
            let Point { x, y } = end - cell;
            let foot = if x.abs() > y.abs() {
                Point::new(end.x, cell.y)
            } else {
                Point::new(cell.x, end.y)
            };
            // An end that lies on the way to the next cell needs no trip to its own.
            if line.get(2).is_some_and(|&next| (next - cell).dot(foot - cell) > 0.0) {
                line.remove(1);
            }
            match (may_move, end.distance(cell) < 0.3 * width && line.get(1) == Some(&cell)) {
                (true, true) => drop(line.remove(0)),
                (true, false) => line[0] = foot,
                (false, _) => line.insert(1, foot),
            }
        }
        line.reverse();
    }
    line.dedup();
    simplify(&line, 1e-9)
}

struct Rings {
    centre: Point,
    radii: Vec<f64>,
}

impl Rings {
    /// A line as arcs along the rings, with a spoke wherever it changes from one to another. An
    /// arc that is shorter than the share `jog` of a corridor is left out.
    fn arcs(&self, line: &[Point], width: f64, jog: f64) -> Vec<Point> {
        let at =
            |radius: f64, angle: f64| self.centre + Point::new(angle.cos(), angle.sin()) * radius;
        let ring_of = |point: Point| {
            let radius = point.distance(self.centre);
            let nearest =
                self.radii.iter().copied().min_by_key(|ring| (ring - radius).abs().to_bits());
            // The room in the middle is no ring.
            nearest.filter(|&ring| radius > ring - 0.7 * width).unwrap_or(0.0)
        };
        // The radius of each arc, and the angles that it runs between.
        let (mut arcs, mut angle) = (Vec::<(f64, [f64; 2])>::new(), 0.0);
        for &point in line {
            let Point { x, y } = point - self.centre;
            angle += (y.atan2(x) - angle + PI).rem_euclid(TAU) - PI;
            if let Some((_, span)) = arcs.last_mut() {
                span[1] = angle;
            }
            if arcs.last().is_none_or(|(radius, _)| *radius != ring_of(point)) {
                arcs.push((ring_of(point), [angle; 2]));
            }
        }
        for i in 0..arcs.len() {
            let (radius, [from, to]) = arcs[i];
            if radius > 0.0 && radius * (to - from).abs() < jog * width {
                arcs[i].1[1] = from;
                arcs.get_mut(i + 1).into_iter().for_each(|next| next.1[0] = from);
            }
        }
        let mut points = vec![line[0]];
        for &(radius, [from, to]) in arcs.iter().filter(|arc| arc.0 > 0.0) {
            let steps = ((to - from).abs() * (radius / 0.4).sqrt()).ceil().max(1.0);
            points.extend(
                (0..=steps as usize).map(|i| at(radius, from + (to - from) * i as f64 / steps)),
            );
        }
        points.extend(line.last());
        points.dedup_by(|a, b| a.distance(*b) < 1e-6);
        // An end on the ring itself, or within it, needs no step out to the ring's middle.
        for _ in 0..2 {
            if points.len() > 3 && line_length(&points[..2]) < 0.3 * width {
                points.remove(1);
            }
            points.reverse();
        }
        points
    }
}
