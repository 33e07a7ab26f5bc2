//! The way through a maze, a floor plan or a map.

use super::ground::{Ground, Quantity};
use super::place::{Coordinate, Moved, Place};
use super::timings::{Timings, timed};
use super::trip::{self, Trip};
use crate::error::{Doubt, Result};
use crate::grid::{Path, Pixel, require_memory};
use crate::maze::{Near, Outside, Sighting};
use crate::read::Map;
use crate::solve::{Clearance, Field, Method, Narrowest, Problem};

/// What `isofront solve` does. The [crate's front page](crate) has an example.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SolveTask {
    /// The start. By default it is found in the picture.
    pub from: Option<Place>,
    /// The ends, which share one march. With none, one is found in the picture.
    pub to: Vec<Place>,
    /// Whether paths keep to the middle of corridors.
    pub centred: bool,
    /// Whether the march stops at the last target. That is quicker, and leaves the rest of the field infinite.
    pub stop_early: bool,
    /// Whether to have a [`Sighting`] even of a map that needs none.
    pub explain: bool,
    /// How the map is read and measured.
    pub ground: Ground,
}

/// What a [`SolveTask`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct SolveResult<'a> {
    /// The map that it was found on.
    pub map: &'a Map,
    /// What was seen, if anything had to be guessed.
    pub sighting: Option<Sighting>,
    /// The ways from the start, or why no ends were found.
    pub trips: Result<Trips, Doubt>,
    /// What distances are in.
    pub quantity: Quantity,
    /// How far the paths keep from the walls.
    pub radius: Option<f64>,
    /// Where the time went.
    pub timings: Timings,
}

/// The ways from one start.
#[derive(Debug)]
#[non_exhaustive]
pub struct Trips {
    /// The start.
    pub start: Pixel,
    /// At least one, in the order given.
    pub targets: Vec<Target>,
    /// The distance from the start.
    pub field: Field,
    /// Whether the ground round a maze was in play.
    pub outside: Outside,
    /// The given points that were on walls.
    pub moved: Vec<Moved>,
}

/// One end, and the way to it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Target {
    /// The end.
    pub pixel: Pixel,
    /// `None` if there is no way.
    pub path: Option<Path>,
    /// The field's value there, if there is a way. It is that of the shortest path, not a centred one.
    pub distance: Option<f64>,
    /// Where the radius does not fit, if that is why there is no way.
    pub narrowest: Option<Narrowest>,
}

impl SolveResult<'_> {
    /// After a refusal, the start and the end that would most likely settle it. `None` if ends were
    /// found, or if giving them would not help.
    pub fn suggestion(&self) -> Option<[Place; 2]> {
        if matches!(self.trips, Ok(_) | Err(Doubt::Bridges | Doubt::Unstable)) {
            return None;
        }
        let (sighting, letter) = (self.sighting.as_ref()?, |name| Place::Near(Near::Letter(name)));
        let likeliest = sighting.pairs().first().and_then(|pair| pair.names[0].zip(pair.names[1]));
        Some(match (likeliest, sighting.candidates()) {
            (Some((from, to)), _) => [from, to].map(letter),
            (None, [first, .., last]) => [first.name, last.name].map(letter),
            (None, [only]) => [letter(only.name), Place::Near(Near::Centre)],
            (None, []) => [0.0, 100.0].map(|share| Place::At([Coordinate::Percent(share); 2])),
        })
    }
}

impl SolveTask {
    /// Finds the ends and the ways between them. Finding none is no error: the result says so.
    pub fn run<'a>(&self, map: &'a Map) -> Result<SolveResult<'a>> {
        let mut timings = Timings::default();
        let find = || trip::find(map, &self.ground, (self.from, &self.to), self.explain);
        let (sighting, trip) = timed(&mut timings.classify, find)?;
        let trips = match trip {
            Ok(trip) => Ok(self.travel(trip, map, &mut timings)?),
            Err(doubt) => Err(doubt),
        };
        let (quantity, radius) = (self.ground.quantity(map), self.ground.radius);
        Ok(SolveResult { map, sighting, trips, quantity, radius, timings })
    }

    fn travel(&self, trip: Trip, map: &Map, timings: &mut Timings) -> Result<Trips> {
        let Trip { problem, start, targets, outside, moved } = trip;
        let mut problem =
            timed(&mut timings.classify, || self.ground.measure(problem, map))?.source(start)?;
        for &target in targets.iter().filter(|_| self.stop_early) {
            problem = problem.stop_at(target)?;
        }

        let began = std::time::Instant::now();
        let radius = self.ground.radius;
        // In a maze, an end may be an opening, which has only blocked ground behind it.
        let doors = if outside == Outside::Blocked || self.from.is_none() || self.to.is_empty() {
            [&[start], &targets[..]].concat()
        } else {
            Vec::new()
        };
        let room_in = |problem: &Problem| -> Result<Clearance> {
            require_memory(12 * map.size().area())?;
            let body =
                radius.map_or(0, |radius| (radius / problem.metric().cell.shorter_side()) as usize);
            let corridor = problem.walls().corridor_width().unwrap_or(0);
            Ok(Clearance::with_doors(
                problem,
                &doors,
                body.min(map.size().longer_side()).max(corridor) + 2,
            ))
        };
        let room = radius.map(|_| room_in(&problem)).transpose()?;
        let fitted = room
            .as_ref()
            .zip(radius)
            .map_or(Ok(problem.clone()), |(room, radius)| room.keeping(radius))?;
        // A body that does not fit at the start still gets a field, to show where it cannot go.
        let fits = fitted.free().get(start);
        let field = if fits { &fitted } else { &problem }.solve(self.ground.method)?;
        let middles = if self.centred && fits {
            Some(room_in(&fitted)?.centred()?.solve(Method::Fmm)?)
        } else {
            None
        };
        timings.solve += began.elapsed().as_secs_f64();

        let target = |&pixel: &Pixel| {
            let distance = Some(field.get(pixel)).filter(|distance| fits && distance.is_finite());
            let path = distance.and_then(|_| middles.as_ref().unwrap_or(&field).trace(pixel));
            let narrowest = room
                .as_ref()
                .filter(|_| path.is_none())
                .and_then(|room| room.narrowest(start, pixel));
            Target {
                pixel,
                path,
                distance,
                narrowest: narrowest.filter(|door| Some(door.radius) < radius),
            }
        };
        let targets = timed(&mut timings.trace, || targets.iter().map(target).collect());
        Ok(Trips { start, targets, field, outside, moved })
    }
}
