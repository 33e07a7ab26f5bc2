//! A distance field from a map's sources.

use super::ground::{Ground, Quantity, blame, walls_of};
use super::place::{Moved, Place};
use super::timings::{Timings, timed};
use crate::classify::Drawing;
use crate::error::{Error, Result};
use crate::grid::{Cell, Coverage, Grid, Mask, Pixel, require_memory};
use crate::maze::{End, Outside};
use crate::read::Map;
use crate::solve::{Clearance, Field, Problem};

/// What `isofront field` does.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FieldTask {
    /// The sources. With none at all, they are the coloured markers, or else the ink.
    pub from: Vec<Place>,
    /// A map whose ink is a source too.
    pub sources: Option<Map>,
    /// Whether to measure from the ink's edge instead, negative inside.
    pub signed: bool,
    /// Whether to find each pixel's nearest source.
    pub labels: bool,
    /// Whether to find each pixel's step towards its source.
    pub flow: bool,
    /// How the map is read and measured.
    pub ground: Ground,
}

/// What a [`FieldTask`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct FieldResult<'a> {
    /// The map that it was found on.
    pub map: &'a Map,
    /// The distances.
    pub field: Field,
    /// What they were measured from.
    pub sources: Sources,
    /// See [`Field::labels`].
    pub labels: Option<Grid<i32>>,
    /// See [`Field::flow`].
    pub flow: Option<Grid<[f32; 2]>>,
    /// What distances are in.
    pub quantity: Quantity,
    /// Where the time went.
    pub timings: Timings,
}

/// What was taken as the sources.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sources {
    /// Which rule held.
    pub kind: SourceKind,
    /// The single points among them.
    pub points: Vec<Pixel>,
    /// The given points that were on walls.
    pub moved: Vec<Moved>,
}

/// What is a source, and what is then a wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceKind {
    /// What was given. The ink is wall.
    Given,
    /// Coloured markers. The other ink is wall.
    Markers,
    /// The ink. Nothing is wall.
    Ink,
    /// The ink's edge. Nothing is wall.
    Edge,
}

impl From<SourceKind> for Sources {
    fn from(kind: SourceKind) -> Self {
        Self { kind, points: Vec::new(), moved: Vec::new() }
    }
}

impl FieldTask {
    /// Finds the sources and measures from them.
    pub fn run<'a>(&self, map: &'a Map) -> Result<FieldResult<'a>> {
        let mut timings = Timings::default();
        let (mut problem, sources) = timed(&mut timings.classify, || self.problem(map))?;
        let field = timed(&mut timings.solve, || {
            let Some(radius) = self.ground.radius else { return problem.solve(self.ground.method) };
            require_memory(4 * map.size().area())?;
            problem = Clearance::of(&problem).keeping(radius)?;
            problem.solve(self.ground.method).map_err(|error| match error {
                Error::OnWall(_) | Error::NoSource => Error::invalid(format!(
                    "{error}, once the walls have grown by the radius of {radius}"
                )),
                other => other,
            })
        })?;
        require_memory(
            map.size().area() * (12 * usize::from(self.labels) + 8 * usize::from(self.flow)),
        )?;
        let (labels, flow) = timed(&mut timings.trace, || {
            (self.labels.then(|| field.labels()), self.flow.then(|| field.flow()))
        });
        Ok(FieldResult {
            map,
            field,
            sources,
            labels,
            flow,
            quantity: self.ground.quantity(map),
            timings,
        })
    }

    pub(super) fn problem(&self, map: &Map) -> Result<(Problem, Sources)> {
        let (mut problem, sources) = if self.signed { self.edge(map)? } else { self.places(map)? };
        if let Some(drawn) = &self.sources {
            let blame = blame(drawn.file());
            let ink = walls_of(drawn, self.ground.rule()).map_err(&blame)?;
            if ink.is_empty() {
                return Err(blame(Error::invalid("it has no ink to be a source")));
            }
            problem = problem.sources(&ink).map_err(blame)?;
        }
        if self.ground.outside == Some(Outside::Blocked) {
            let outside = problem.walls().outside();
            problem = problem.avoiding(&outside)?;
        }
        Ok((self.ground.measure(problem, map)?, sources))
    }

    fn edge(&self, map: &Map) -> Result<(Problem, Sources)> {
        map.require_drawing()?;
        let problem = match map.walls() {
            Some(walls) => Problem::signed(&Coverage::from(walls.clone()), Cell::UNIT),
            None => Problem::signed(
                Drawing::of(map.picture(), self.ground.rule()).coverage(),
                Cell::UNIT,
            ),
        };
        Ok((problem, SourceKind::Edge.into()))
    }

    fn places(&self, map: &Map) -> Result<(Problem, Sources)> {
        let (picture, locator) = (map.picture(), self.ground.locator(map)?);
        let is_unsaid = self.from.is_empty() && self.sources.is_none();
        if is_unsaid && !self.ground.is_plain(map) {
            map.require_drawing()?;
            let drawing = Drawing::of(picture, self.ground.rule());
            return Ok(match drawing.markers() {
                Some(markers) => (
                    Problem::new(drawing.ink().without(&markers)).sources(&markers)?,
                    SourceKind::Markers.into(),
                ),
                None => (
                    Problem::open_ground(map.size()).sources(drawing.ink())?,
                    SourceKind::Ink.into(),
                ),
            });
        }

        let places = self.from.iter().filter(|&&place| place != Place::Ink);
        let ends = places.map(|&place| locator.end(place)).collect::<Result<Vec<_>>>()?;
        let (mut problem, mut sources) = if is_unsaid || self.from.contains(&Place::Ink) {
            let ink = walls_of(map, self.ground.rule())?;
            (Problem::new(Mask::empty(map.size())).sources(&ink)?, Sources::from(SourceKind::Ink))
        } else {
            (Problem::new(self.ground.walls(map, ends.iter().copied())?), SourceKind::Given.into())
        };
        for end in ends {
            problem = match end {
                End::At(given) => {
                    let used = self.ground.settle(map, problem.walls(), given)?;
                    sources.points.push(used);
                    if used != given {
                        sources.moved.push(Moved { given, used });
                    }
                    problem.source(used)?
                }
                End::Colour(colour) => {
                    picture.locate(colour)?;
                    problem.sources(&picture.pixels_like(colour))?
                }
            };
        }
        Ok((problem, sources))
    }
}
