//! One way to see a picture as a maze, and how convincing it is.

use std::sync::Arc;

use super::ends::{Candidate, Finder, Signs};
use super::outline::{Outline, Widths};
use super::sketch::Sketch;
use super::{Outside, Sighting};
use crate::error::Doubt;
use crate::grid::{Bounds, Components, Connectivity, Mask, Pixel};
use crate::solve::{Method, Problem};

/// More of the outline than this is open only round scattered obstacles.
const MOST_OPEN: f64 = 0.3;
/// Rooms and halls are less even than this; the corridors of a maze are more.
const LEAST_EVEN: f64 = 0.45;
/// The least length of corridor in a maze, in corridor widths.
const FEWEST_CELLS: f64 = 6.0;

pub(super) struct Reading {
    /// Which mask of ink it was made from.
    pub inking: usize,
    pub sketch: Arc<Sketch>,
    pub outside: Mask,
    pub candidates: Vec<Candidate>,
    pub ends: Result<[Candidate; 2], Doubt>,
    /// The length of the route in the picture's pixels, if there is one.
    pub route: Option<f64>,
    /// How much of the picture is even corridor, and how much of that hangs together.
    pub likeness: f64,
}

impl Reading {
    /// Reads a sketch with each of its structures as the walls.
    pub fn all(
        inking: usize,
        sketch: Sketch,
        signs: &Signs,
        outside: Option<Outside>,
    ) -> Vec<Self> {
        let sketch = Arc::new(sketch);
        let mut readings = Vec::new();
        for parts in sketch.structures() {
            let walls = sketch.select(&parts);
            // A wider ball is needed only where an opening is wider than the corridors.
            for radius in [sketch.gap + 1, 5 * sketch.gap / 2 + 1] {
                readings.extend(Self::new(inking, &sketch, &walls, radius, signs, outside));
                if readings.last().is_some_and(|reading: &Self| reading.route.is_some()) {
                    break;
                }
            }
        }
        readings
    }

    fn new(
        inking: usize,
        sketch: &Arc<Sketch>,
        walls: &Mask,
        radius: usize,
        signs: &Signs,
        outside: Option<Outside>,
    ) -> Option<Self> {
        let must_be_maze = outside != Some(Outside::Blocked);
        let outline = Outline::around(sketch, walls, radius)
            .filter(|outline| outline.openness <= MOST_OPEN || !must_be_maze)?;
        let (ground, area) = (outline.ground.count() as f64, walls.size().area() as f64);
        let widths = Widths::of(&outline.ground)?;
        if must_be_maze
            && (widths.evenness < LEAST_EVEN || widths.cells < FEWEST_CELLS || ground < 0.02 * area)
        {
            return None;
        }
        let (candidates, ends) =
            Finder { sketch, outline: &outline, widths: &widths }.choose(signs);
        let route = ends.ok().and_then(|[start, end]| {
            let field = Problem::new(outline.ground.inverted())
                .source(start.anchor)
                .ok()?
                .solve(Method::Fmm)
                .ok()?;
            Some(field.get(end.anchor) * sketch.factor as f64).filter(|length| length.is_finite())
        });
        let joined = match ends {
            Ok([start, _]) if route.is_some() => {
                Components::of(&outline.ground, Connectivity::Sides).at(start.anchor)?.area as f64
            }
            _ => ground,
        };
        let likeness = widths.evenness
            * (joined / outline.free as f64).powi(2)
            * (ground / area).sqrt().sqrt();
        Some(Self {
            inking,
            sketch: sketch.clone(),
            outside: outline.outside,
            candidates,
            ends,
            route,
            likeness,
        })
    }

    /// A leak can only shorten a route, so of two readings that look alike the longer is right.
    pub fn merit(&self) -> f64 {
        let trust = self.ends.map_or(0.0, |[start, end]| start.trust * end.trust);
        // Thicker walls lengthen every bend, which must not count in their favour.
        self.route.unwrap_or(0.0)
            * self.likeness
            * trust
            * if self.sketch.is_healed { 0.8 } else { 1.0 }
    }

    /// Whether both have the same ends and a route of about the same length.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let (Ok(ours), Ok(theirs), Some(a), Some(b)) =
            (self.ends, other.ends, self.route, other.route)
        else {
            return false;
        };
        let near = (2 * self.sketch.gap * self.sketch.factor) as f64;
        (0..2).all(|i| ours[i].point.distance(theirs[i].point) <= near)
            && a.min(b) >= 0.8 * a.max(b)
    }

    /// Carries the reading over to the full picture. With `may_seal`, cracks that the sketch closed stay closed.
    pub fn sighting(&self, mut walls: Mask, may_seal: bool) -> Sighting {
        let (sketch, size) = (&self.sketch, walls.size());
        let corridor = sketch.gap * sketch.factor;
        let mut outside = self.outside.enlarged(sketch.factor, size);
        let mut sealed = (may_seal && self.has_closed_cracks(&walls)).then(|| {
            sketch.parts.select(|part| !sketch.is_loose(part)).enlarged(sketch.factor, size)
        });
        for end in self.ends.iter().flatten() {
            let (point, anchor) = (size.clamp(end.point), size.clamp(sketch.enlarge(end.anchor)));
            let stub = Bounds { min: point, max: point }.union(Bounds { min: anchor, max: anchor });
            let off_stub = |pixel: Pixel| {
                pixel
                    .centre()
                    .distance(pixel.centre().onto_segment(point.centre(), anchor.centre()))
            };
            if outside.get(point) {
                let approach = stub.widened(corridor, size).pixels();
                approach
                    .filter(|&pixel| off_stub(pixel) <= corridor as f64 / 2.0)
                    .for_each(|pixel| outside.set(pixel, false));
            }
            if let Some(sealed) = sealed.as_mut().filter(|_| point != anchor) {
                let approach = stub.widened(1, size).pixels();
                approach
                    .filter(|&pixel| off_stub(pixel) <= 1.5)
                    .for_each(|pixel| sealed.set(pixel, false));
            }
        }
        if self.ends.is_ok() {
            walls = walls.without(&self.loose_ink_in_the_way().enlarged(sketch.factor, size));
        }
        let pixel = |candidate: Candidate| size.clamp(candidate.point);
        let candidates = self.candidates.iter().copied().map(pixel).collect();
        Sighting {
            walls,
            outside: Some(outside),
            sealed,
            candidates,
            ends: self.ends.map(|pair| pair.map(pixel)),
        }
    }

    /// A crack parts a wall in two, so the full picture has more long walls than the sketch.
    fn has_closed_cracks(&self, ink: &Mask) -> bool {
        let sketch = &self.sketch;
        if sketch.factor == 1 && !sketch.is_healed {
            return false;
        }
        let long_walls = |parts: &Components, scale: usize| {
            parts
                .parts
                .iter()
                .filter(|part| part.extent() * scale > 2 * sketch.gap * sketch.factor)
                .count()
        };
        sketch.is_healed
            || long_walls(&Components::of(ink, Connectivity::Corners), 1)
                > long_walls(&sketch.parts, sketch.factor)
    }

    /// The loose ink that must go for the route to be free: none, that near the ends, or all.
    fn loose_ink_in_the_way(&self) -> Mask {
        let sketch = &self.sketch;
        let anchors: Vec<_> = self.ends.iter().flatten().map(|end| end.anchor).collect();
        let within = |reach: f64| {
            sketch.parts.select(|part| {
                sketch.is_loose(part)
                    && anchors.iter().any(|&anchor| part.bounds.distance(anchor) < reach)
            })
        };
        let clears_the_way = |erased: &Mask| {
            let free = Components::of(
                &sketch.ink.without(erased).union(&self.outside).inverted(),
                Connectivity::Sides,
            );
            let regions: Vec<_> =
                anchors.iter().map(|&anchor| free.at(anchor).map(|region| region.id)).collect();
            regions[0].is_some() && regions[0] == regions[1]
        };
        let trials = [0.0, 2.0 * sketch.gap as f64, f64::INFINITY].into_iter().map(within);
        trials.into_iter().find(clears_the_way).unwrap_or_else(|| within(0.5))
    }
}
