//! The shortest walk over a surface.

use super::ground::{blame, walls_of};
use super::place::{Locator, Place};
use super::timings::{Timings, timed};
use crate::classify::InkRule;
use crate::error::Result;
use crate::grid::{Cell, Pixel, Unit};
use crate::progress::Progress;
use crate::read::Map;
use crate::solve::Field;
use crate::terrain::{Slope, Terrain, Walk, WalkRules};

/// What `isofront terrain` does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TerrainTask {
    /// The start.
    pub from: Place,
    /// The end.
    pub to: Place,
    /// Whether points are in the map's own coordinates.
    pub world: bool,
    /// What the walker may do.
    pub rules: WalkRules,
    /// The size of a cell, in place of the map's own.
    pub cell: Option<Cell>,
    /// A factor for the stored samples, in place of the map's own unit of height.
    pub z_scale: Option<f64>,
    /// A map whose walls or ink are blocked.
    pub walls: Option<Map>,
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
    /// The start.
    pub from: Pixel,
    /// The end.
    pub to: Pixel,
    /// The length of the walk to each cell.
    pub field: Field,
    /// `None` if there is no way within the rules.
    pub walk: Option<Walk>,
    /// With no walk, the slope that a limit must exceed to give one, if any would.
    pub least_slope: Option<Slope>,
    /// Of lengths and heights: `m`, or `units` if the map names none.
    pub unit: &'static str,
    /// Where the time went.
    pub timings: Timings,
}

impl TerrainTask {
    /// A walk with no limit on its slope.
    pub fn new(from: Place, to: Place) -> Self {
        Self {
            from,
            to,
            world: false,
            rules: WalkRules::default(),
            cell: None,
            z_scale: None,
            walls: None,
            stop_early: false,
            progress: Progress::default(),
        }
    }

    /// Takes the map's numbers as heights, and walks over them.
    pub fn run(&self, map: Map) -> Result<TerrainResult> {
        let mut timings = Timings::default();
        let unit = if map.unit() == Unit::Unknown { "units" } else { "m" };
        let terrain = timed(&mut timings.classify, || self.terrain(map))?;
        let locator = Locator::new(terrain.size().into(), terrain.georeference(), self.world)?;
        let [from, to] =
            [self.from, self.to].map(|place| terrain.require_ground(locator.pixel(place)?));
        let (from, to, surface) = (from?, to?, terrain.view());
        let field = timed(&mut timings.solve, || {
            surface.distances(from, self.stop_early.then_some(to), self.rules)
        })?;
        let walk = timed(&mut timings.trace, || Walk::along(&surface, &field, to));
        let least_slope = match walk {
            Some(_) => None,
            None => {
                timed(&mut timings.trace, || surface.least_slope_beyond([from, to], self.rules))?
            }
        };
        Ok(TerrainResult { terrain, from, to, field, walk, least_slope, unit, timings })
    }

    fn terrain(&self, map: Map) -> Result<Terrain> {
        let terrain =
            Terrain::from_map(map, self.z_scale, self.cell)?.reporting_to(self.progress.clone());
        let Some(walls) = &self.walls else { return Ok(terrain) };
        walls_of(walls, InkRule::default())
            .and_then(|ink| terrain.walls(ink))
            .map_err(blame(walls.file()))
    }
}
