//! A distance field from a map's sources.

use super::ground::{Ground, Quantity, walls_of};
use super::place::{Moved, Place};
use super::timings::{Timings, timed};
use crate::classify::Drawing;
use crate::error::{Error, Result};
use crate::grid::{Cell, Coverage, Grid, Mask, NumbersRef, Pixel, require_memory};
use crate::maze::{End, Outside};
use crate::read::Map;
use crate::solve::{Clearance, Field, Problem};

/// What `isofront field` does.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FieldTask {
    /// The sources. With none at all, they are the coloured markers, or else the ink.
    pub from: Vec<Place>,
    /// More sources, as `[x, y, z]`, which may lie between pixels.
    pub points: Vec<[f64; 3]>,
    /// A map whose ink is a source too.
    pub sources: Option<Map>,
    /// Whether to measure from the ink's edge instead, negative inside. In a grid of numbers
    /// that is no mask, the edge is their zero contour.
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
    /// The free ground on which the radius does not fit.
    pub too_narrow: Option<Mask>,
    /// See [`Field::labels`].
    pub labels: Option<Grid<i32>>,
    /// See [`Field::flow`].
    pub flow: Option<Grid<[f32; 2]>>,
    /// In a volume, this is in its place. See [`Field::flow_3d`].
    pub flow_3d: Option<Grid<[f32; 3]>>,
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
    /// The zero contour of the map's numbers. Nothing is wall.
    Contour,
}

impl From<SourceKind> for Sources {
    fn from(kind: SourceKind) -> Self {
        Self { kind, points: Vec::new(), moved: Vec::new() }
    }
}

impl FieldTask {
    /// Finds the sources and measures from them.
    pub fn run<'a>(&self, map: &'a Map) -> Result<FieldResult<'a>> {
        self.run_over(map, None)
    }

    /// As [`FieldTask::run`], with any speeds that are only borrowed in place of the task's own.
    pub fn run_over<'a>(
        &self,
        map: &'a Map,
        speeds: Option<NumbersRef>,
    ) -> Result<FieldResult<'a>> {
        let mut timings = Timings::default();
        let (problem, sources) = timed(&mut timings.classify, || self.problem(map))?;
        let levels = map.level_set().filter(|_| self.signed);
        let solve = |problem: &Problem| match (levels, speeds) {
            (Some(levels), _) => problem.solve_level_set(levels, speeds, self.ground.method),
            (None, Some(speeds)) => problem.solve_over(speeds, self.ground.method),
            (None, None) => problem.solve(self.ground.method),
        };
        let field = timed(&mut timings.solve, || {
            let Some(radius) = self.ground.radius else { return solve(&problem) };
            require_memory(12 * map.size().area())?;
            let stopped = speeds.map(|speeds| speeds.mask(|speed| speed == 0.0));
            let problem = stopped.iter().try_fold(problem.clone(), Problem::with_walls)?;
            solve(&Clearance::of(&problem).keeping(radius)?).map_err(|error| match error {
                Error::OnWall(_) | Error::NoSource => Error::invalid(format!(
                    "{error}, once the walls have grown by the radius of {radius}"
                )),
                other => other,
            })
        })?;
        require_memory(
            map.size().area() * (16 * usize::from(self.labels) + 12 * usize::from(self.flow)),
        )?;
        let is_volume = map.shape().depth() > 1;
        let (labels, flow, flow_3d) = timed(&mut timings.trace, || {
            let flow = (self.flow && !is_volume).then(|| field.flow());
            (
                self.labels.then(|| field.labels()),
                flow,
                (self.flow && is_volume).then(|| field.flow_3d()),
            )
        });
        let mut quantity = self.ground.quantity(map);
        quantity.is_time |= speeds.is_some();
        let too_narrow = self.ground.radius.map(|_| problem.free().without(field.free()));
        Ok(FieldResult {
            map,
            field,
            sources,
            too_narrow,
            labels,
            flow,
            flow_3d,
            quantity,
            timings,
        })
    }

    pub(super) fn problem(&self, map: &Map) -> Result<(Problem, Sources)> {
        let (mut problem, sources) = if self.signed { self.edge(map)? } else { self.places(map)? };
        if let Some(drawn) = &self.sources {
            map.require_under(drawn)?;
            let blame = |error| drawn.blame(error);
            let ink = walls_of(drawn, self.ground.rule()).map_err(blame)?;
            if ink.is_empty() {
                return Err(blame(Error::invalid("it has no ink to be a source")));
            }
            problem = problem.sources(&ink).map_err(blame)?;
        }
        if self.ground.outside == Some(Outside::Blocked) {
            let outside = problem.walls().outside();
            problem = problem.avoiding(&outside)?;
        }
        let mut problem = self.ground.measure(problem, map)?;
        for &point in &self.points {
            problem = problem.source_at(point)?;
        }
        Ok((problem, sources))
    }

    fn edge(&self, map: &Map) -> Result<(Problem, Sources)> {
        if map.level_set().is_some() {
            return Ok((Problem::open_ground(map.size()), SourceKind::Contour.into()));
        }
        map.require_drawing()?;
        let problem = if map.walls().is_some() || map.shape().depth() > 1 {
            Problem::signed(&Coverage::from(walls_of(map, self.ground.rule())?), Cell::UNIT)
        } else {
            Problem::signed(Drawing::of(map.picture(), self.ground.rule()).coverage(), Cell::UNIT)
        };
        Ok((problem, SourceKind::Edge.into()))
    }

    fn places(&self, map: &Map) -> Result<(Problem, Sources)> {
        let locator = self.ground.locator(map)?;
        let is_unsaid = self.from.is_empty() && self.points.is_empty() && self.sources.is_none();
        if is_unsaid && !self.ground.is_plain(map) {
            map.require_drawing()?;
            let drawing = Drawing::of(map.picture(), self.ground.rule());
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
                    map.picture().locate(colour)?;
                    problem.sources(&map.picture().pixels_like(colour))?
                }
            };
        }
        Ok((problem, sources))
    }
}
