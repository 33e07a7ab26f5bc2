//! The shortest or the quickest walks over a surface.

use super::Speeds;
use super::ground::walls_of;
use super::place::{Coordinates, Locator, Place};
use super::timings::{Timings, timed};
use crate::classify::InkRule;
use crate::error::Result;
use crate::grid::{Cell, Grid, Pixel, Unit, require_memory};
use crate::progress::Progress;
use crate::read::Map;
use crate::solve::Field;
use crate::terrain::{Slope, Terrain, Walk, WalkRules};
use crate::trace::round_interval;

/// What `isofront terrain` does.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TerrainTask {
    /// The starts. A walk comes from the nearest.
    pub from: Vec<Place>,
    /// The end. With none, there is only a field.
    pub to: Option<Place>,
    /// What points are in.
    pub coordinates: Coordinates,
    /// What the walker may do.
    pub rules: WalkRules,
    /// The size of a cell, in place of the map's own.
    pub cell: Option<Cell>,
    /// A factor for the stored samples, in place of the map's own unit of height.
    pub z_scale: Option<f64>,
    /// A map whose walls or ink are blocked.
    pub walls: Option<Map>,
    /// These divide each step's length, or its time on a hike.
    pub speeds: Option<Speeds>,
    /// Where the search stops.
    pub max_distance: Option<f64>,
    /// How far apart the points of [`TerrainResult::waypoints`] are.
    pub spacing: Option<f64>,
    /// Whether to find each cell's nearest start.
    pub labels: bool,
    /// Whether the search stops at the end. That is quicker, and leaves the rest of the field infinite.
    pub stop_early: bool,
    /// Who is told how the search is going.
    pub progress: Progress,
}

/// What a [`TerrainTask`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct TerrainResult {
    /// The heights as they were read.
    pub terrain: Terrain,
    /// The starts.
    pub from: Vec<Pixel>,
    /// The end.
    pub to: Option<Pixel>,
    /// The length of the walk to each cell, or its time.
    pub field: Field,
    /// `None` if there is no end, or no way within the rules.
    pub walk: Option<Walk>,
    /// The walk with evenly spaced points, if a spacing was given.
    pub waypoints: Option<Walk>,
    /// See [`Field::labels`].
    pub labels: Option<Grid<i32>>,
    /// With no walk, the slope that a limit must exceed to give one, if that is what it lacks.
    pub least_slope: Option<Slope>,
    /// Of lengths and heights: `m`, or `units` if the map names none.
    pub unit: &'static str,
    /// What the field holds.
    pub effort: Effort,
    /// Where the time went.
    pub timings: Timings,
}

/// What walks have least of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Length in three dimensions.
    Length,
    /// That length times the costs.
    Cost,
    /// Seconds of hiking.
    Seconds,
}

impl TerrainResult {
    /// A round interval for contours, which for a hike is round on the clock.
    pub fn interval(&self) -> f64 {
        let rough = round_interval(self.field.usual_range());
        match rough {
            _ if self.effort != Effort::Seconds => rough,
            ..30.0 => rough,
            ..4000.0 => [60.0, 120.0, 300.0, 600.0, 1800.0]
                .into_iter()
                .find(|&step| step >= rough)
                .unwrap_or(3600.0),
            _ => 3600.0 * round_interval((0.0, self.field.usual_range().1 / 3600.0)).max(1.0),
        }
    }
}

impl TerrainTask {
    /// A walk with no limit on its slope.
    pub fn new(from: Place, to: Place) -> Self {
        Self { from: vec![from], to: Some(to), ..Self::default() }
    }

    /// Takes the map's numbers as heights, and walks over them.
    pub fn run(&self, mut map: Map) -> Result<TerrainResult> {
        let mut timings = Timings::default();
        if let Some(speeds) = &self.speeds {
            map = speeds.place(map)?;
        }
        let unit = if map.unit() == Unit::Unknown && !self.rules.is_hiking { "units" } else { "m" };
        let terrain = timed(&mut timings.classify, || self.terrain(map))?;
        let locator =
            Locator::new(terrain.size().into(), terrain.georeference(), self.coordinates)?;
        let locate = |&place: &Place| terrain.require_ground(locator.pixel(place)?);
        let from = self.from.iter().map(locate).collect::<Result<Vec<_>>>()?;
        let (to, surface) = (self.to.as_ref().map(locate).transpose()?, terrain.view());

        let mut problem = surface.starting_at(&from)?;
        if let Some(limit) = self.max_distance {
            problem = problem.max_distance(limit)?;
        }
        if let Some(end) = to.filter(|_| self.stop_early) {
            problem = problem.stop_at(end)?;
        }
        let field = timed(&mut timings.solve, || surface.distances(&problem, self.rules))?;

        let began = std::time::Instant::now();
        let walk = to.and_then(|end| Walk::along(&surface, &field, self.rules.is_hiking, end));
        let waypoints = walk
            .as_ref()
            .zip(self.spacing)
            .map(|(walk, spacing)| walk.spaced(&surface, spacing))
            .transpose()?;
        let mut least_slope = None;
        if let Some(end) = to.filter(|_| walk.is_none() && self.max_distance.is_none()) {
            for &start in &from {
                let own = surface.least_slope_beyond([start, end], self.rules)?;
                least_slope =
                    own.filter(|&own| least_slope.is_none_or(|least| own < least)).or(least_slope);
            }
        }
        require_memory(16 * usize::from(self.labels) * terrain.size().area())?;
        let labels = self.labels.then(|| field.labels());
        timings.trace = began.elapsed().as_secs_f64();

        let effort = match self.speeds {
            _ if self.rules.is_hiking => Effort::Seconds,
            Some(_) => Effort::Cost,
            None => Effort::Length,
        };
        Ok(TerrainResult {
            terrain,
            from,
            to,
            field,
            walk,
            waypoints,
            labels,
            least_slope,
            unit,
            effort,
            timings,
        })
    }

    fn terrain(&self, map: Map) -> Result<Terrain> {
        self.walls.iter().try_for_each(|walls| map.require_under(walls))?;
        let mut terrain =
            Terrain::from_map(map, self.z_scale, self.cell)?.reporting_to(self.progress.clone());
        if let Some(walls) = &self.walls {
            terrain = terrain
                .walls(walls_of(walls, InkRule::default()).map_err(|error| walls.blame(error))?)?;
        }
        self.speeds.iter().try_fold(terrain, |terrain, speeds| {
            terrain.changing_ground(|ground| speeds.apply(ground))
        })
    }
}
