//! The rings of a circular maze, and a line of arcs and spokes along them.

use std::f64::consts::{PI, TAU};

use super::Corridors;
use crate::grid::{Point, SIDES, line_length, quantile};

/// A maze is circular if this share of its corridors runs round its centre or towards it.
const CIRCULAR: f64 = 0.6;

impl Corridors {
    /// The rings of a circular maze.
    pub(super) fn rings(&self) -> Option<Rings> {
        let chords = self.chords();
        let outwards = |centre: Point, &(at, along): &(Point, Point)| {
            (at - centre).dot(along).abs() / (at.distance(centre) * along.length())
        };
        let rough = self.free.bounds()?.centre();
        let round: Vec<_> = chords
            .iter()
            .filter(|chord| outwards(rough, chord) < 0.3)
            .map(|&(at, _)| at)
            .step_by(1 + chords.len() / 1500)
            .collect();
        let centre = sharpest_centre(&round, rough, self.width);
        let is_ruled = |chord: &&(Point, Point)| !(0.3..0.93).contains(&outwards(centre, chord));
        if (chords.iter().filter(is_ruled).count() as f64) < CIRCULAR * chords.len() as f64 {
            return None;
        }
        let outermost = quantile(chords.iter().map(|(at, _)| at.distance(centre)), 0.97)?;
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

/// The point near a rough one from which some others' distances gather in the narrowest bands.
fn sharpest_centre(points: &[Point], rough: Point, width: f64) -> Point {
    let sharpness = |centre: Point| {
        let mut bands: Vec<_> =
            points.iter().map(|at| at.distance(centre) / (0.25 * width)).collect();
        bands.sort_by(f64::total_cmp);
        (0..bands.len())
            .map(|i| bands[i..].partition_point(|&other| other < bands[i] + 1.0))
            .sum::<usize>()
    };
    let around = (-4..=4)
        .flat_map(|y| (-4..=4).map(move |x| Point::new(x.into(), y.into()) * (0.2 * width)));
    let mut best = around.map(|step| rough + step).max_by_key(|&at| sharpness(at)).unwrap_or(rough);
    for step in [0.1, 0.1, 0.05, 0.05, 0.025].map(|share| share * width) {
        let near = SIDES.map(|(x, y)| best + Point::new(x as f64, y as f64) * step);
        best = near.into_iter().chain([best]).max_by_key(|&at| sharpness(at)).unwrap_or(best);
    }
    best
}

pub(super) struct Rings {
    centre: Point,
    radii: Vec<f64>,
}

impl Rings {
    /// A line as arcs along the rings, with a spoke wherever it changes from one to another. An
    /// arc that is shorter than the share `jog` of a corridor is left out.
    pub fn arcs(&self, line: &[Point], width: f64, jog: f64) -> Vec<Point> {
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
