//! One way to see a picture as a maze, and how convincing it is.

use std::sync::Arc;

use super::Outside;
use super::ends::{Candidate, Finder, Signs};
use super::outline::{MOST_OPEN, Outline, Widths};
use super::sketch::Sketch;
use crate::error::Doubt;
use crate::grid::{Cell, Components, Connectivity, Mask, Path, Pixel, subdivide};
use crate::solve::{Method, Problem};

/// Rooms and halls are less even than this; the corridors of a maze are more.
const LEAST_EVEN: f64 = 0.45;
/// The least length of corridor in a maze, in corridor widths.
const FEWEST_CELLS: f64 = 6.0;

pub(super) struct Reading {
    /// Which mask of ink it was made from.
    pub inking: usize,
    pub sketch: Arc<Sketch>,
    pub outside: Mask,
    /// Whether it has an outer wall, and does not take the whole picture.
    pub has_outline: bool,
    pub candidates: Vec<Candidate>,
    pub ends: Result<[Candidate; 2], Doubt>,
    /// In the picture's pixels.
    pub route: Option<Path>,
    /// How much of the picture is even corridor, and how much of that hangs together.
    pub likeness: f64,
}

impl Reading {
    /// Reads a sketch with each likely outline.
    pub fn all(
        inking: usize,
        sketch: Sketch,
        signs: &Signs,
        outside: Option<Outside>,
    ) -> Vec<Self> {
        let (sketch, mut readings) = (Arc::new(sketch), Vec::<Self>::new());
        let walls = sketch.structure();
        let read = |outline: Option<Outline>| Self::new(inking, &sketch, outline?, signs, outside);
        // A wider ball is needed only where an opening is wider than the corridors.
        for radius in [sketch.gap + 1, 5 * sketch.gap / 2 + 1] {
            readings.extend(read(Outline::around(&sketch, &walls, radius)));
            if readings.last().is_some_and(|reading| reading.route.is_some()) {
                break;
            }
        }
        let marks = signs.given.iter().flatten().count() + signs.markers.len();
        if marks >= 2
            && sketch.lacks_margin()
            && readings.iter().all(|reading| reading.route.is_none())
        {
            readings.extend(read(Outline::of_whole_picture(&sketch)));
        }
        readings
    }

    fn new(
        inking: usize,
        sketch: &Arc<Sketch>,
        outline: Outline,
        signs: &Signs,
        outside: Option<Outside>,
    ) -> Option<Self> {
        let must_be_maze = outside != Some(Outside::Blocked);
        if must_be_maze && outline.openness > MOST_OPEN {
            return None;
        }
        let (ground, area) = (outline.ground.count() as f64, sketch.ink.size().area() as f64);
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
            let path = field.trace(end.anchor)?;
            Some(Path::new(
                path.points().iter().map(|&point| point * sketch.factor as f64).collect(),
                Cell::UNIT,
            ))
        });
        let joined = match ends {
            Ok([start, _]) if route.is_some() => {
                Components::of(&outline.ground, Connectivity::Sides).at(start.anchor)?.area as f64
            }
            _ => ground,
        };
        let enclosed = outline.outside.inverted().count() as f64;
        let detail = sketch.detail.without(&outline.outside);
        let explained = detail.intersection(&outline.ground.grown(3)).count() as f64;
        let signs_of_a_maze = [
            widths.evenness,
            (joined / outline.free as f64).powi(2),
            // Corridors are not much thinner than walls, and there is a good length of them.
            (ground / enclosed / 0.35).min(1.0).powi(2),
            (widths.cells / 16.0).min(1.0),
            // The maze is what the picture is of, and is not a tangle of specks.
            (ground / area / 0.08).min(1.0),
            (0.5 * widths.cells / outline.islands.max(1) as f64).min(1.0),
            // What is drawn lies along these corridors, and not along finer ones that the sketch lost.
            (explained / detail.count().max(1) as f64 / 0.85).min(1.0).powi(3),
            // Its outer wall is all but closed: openings that are both many and wide are mere gaps.
            (1.0 - outline.openness).powi((outline.openings.len() as i32 - 2).max(1)),
            (3.0 / outline.openings.len() as f64).min(1.0),
        ];
        let likeness = signs_of_a_maze.iter().product();
        // A way through a maze is not a step across one corner of it.
        let is_trivial = |route: &Path| route.length() < 0.3 * ground.sqrt() * sketch.factor as f64;
        let ends = if route.as_ref().is_some_and(is_trivial)
            && ends.is_ok_and(|pair| pair.iter().all(|end| !end.is_marked))
        {
            Err(Doubt::NoWalls)
        } else {
            ends
        };
        let route = route.filter(|_| ends.is_ok());
        Some(Self {
            inking,
            sketch: sketch.clone(),
            has_outline: outline.is_rolled,
            outside: outline.outside,
            candidates,
            ends,
            route,
            likeness,
        })
    }

    /// How sure it is that this is a maze and these are its ends, from 0 to 1.
    pub fn confidence(&self) -> f64 {
        self.likeness * self.ends.map_or(0.0, |[start, end]| start.trust * end.trust)
    }

    /// The route's length, less what thickened walls add at every bend.
    pub fn length(&self) -> f64 {
        self.route.as_ref().map_or(0.0, Path::length)
            * if self.sketch.is_healed { 0.88 } else { 1.0 }
    }

    /// In the picture's pixels.
    pub fn corridor(&self) -> f64 {
        (self.sketch.gap * self.sketch.factor) as f64
    }

    pub fn has_ends_of(&self, other: &Self) -> bool {
        let (Ok(ours), Ok(theirs)) = (self.ends, other.ends) else { return false };
        (0..2).all(|i| ours[i].point.distance(theirs[i].point) <= 2.0 * self.corridor())
    }

    /// Whether this route goes everywhere that the other does, give or take a corridor's width.
    pub fn follows(&self, other: &Self) -> bool {
        let (Some(ours), Some(theirs)) = (&self.route, &other.route) else { return false };
        let (step, size) = (
            self.corridor().min(other.corridor()) / 3.0,
            self.sketch.ink.size().enlarged(self.sketch.factor),
        );
        let cell = (step as usize).max(1);
        let cells = |path: &Path| {
            let mut passed = Mask::empty(size.shrunk(cell));
            subdivide(path.points(), step.max(0.5))
                .into_iter()
                .for_each(|point| passed.set((point * (1.0 / cell as f64)).pixel(), true));
            passed
        };
        // The two ends may differ a little without the route being another.
        let strays = cells(theirs).without(&cells(ours).grown(3));
        let is_at_end = |at: Pixel| {
            [theirs.start(), theirs.end()]
                .iter()
                .any(|end| end.distance(at.centre() * cell as f64) <= 2.0 * self.corridor())
        };
        self.has_ends_of(other) && strays.pixels().all(is_at_end)
    }
}
