//! How a map is read as ground, and how it is measured.

use std::fmt;

use super::Speeds;
use super::place::{Coordinates, Locator};
use crate::classify::{Drawing, InkRule};
use crate::error::{Error, Result};
use crate::grid::{Cell, Mask, Pixel, Unit};
use crate::maze::{End, Outside};
use crate::progress::Progress;
use crate::read::Map;
use crate::solve::{Method, Problem};

/// The options that routes and fields share.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Ground {
    /// Which pixels of a picture are ink.
    pub ink: InkRule,
    /// Guess nothing: darker than mid-grey is ink, and the whole picture is in play.
    pub plain: bool,
    /// Whether the ground round a maze is in play.
    pub outside: Option<Outside>,
    /// What points are in.
    pub coordinates: Coordinates,
    /// How distances are computed.
    pub method: Method,
    /// With speeds, distances are times.
    pub speeds: Option<Speeds>,
    /// The size of a pixel, in place of the map's own.
    pub cell: Option<Cell>,
    /// For x, y and z, whether the grid's two ends are joined. Those of a whole globe always are.
    pub wrap: [bool; 3],
    /// How far to keep from every wall.
    pub radius: Option<f64>,
    /// Where the march stops.
    pub max_distance: Option<f64>,
    /// Who is told how the march is going.
    pub progress: Progress,
}

/// What a field's values are. It displays as a legend's caption.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Quantity {
    /// Of lengths: `px`, `m`, or `units` if they have a size but no name.
    pub unit: &'static str,
    /// Whether they are times.
    pub is_time: bool,
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_time { write!(f, "time") } else { write!(f, "distance ({})", self.unit) }
    }
}

/// The walls that a map states, or else its ink.
pub(super) fn walls_of(map: &Map, rule: InkRule) -> Result<Mask> {
    map.require_drawing()?;
    crate::grid::require_memory(if map.picture().is_two_tone() {
        0
    } else {
        2 * map.size().area()
    })?;
    // The guesses about light and paper are for one page.
    let rule =
        if map.shape().depth() > 1 && rule == InkRule::default() { InkRule::PLAIN } else { rule };
    Ok(map.walls().cloned().unwrap_or_else(|| Drawing::of(map.picture(), rule).ink().clone()))
}

impl Ground {
    /// The map to work on: this one, [placed](Speeds::place) by any speeds, or else the speeds' own.
    pub fn map(&self, map: Option<Map>) -> Result<Map> {
        match (map, &self.speeds) {
            (Some(map), Some(speeds)) => speeds.place(map),
            (Some(map), None) => Ok(map),
            (None, Some(speeds)) => Ok(speeds.map().clone()),
            (None, None) => Err(Error::invalid("there is no map, and there are no speeds")),
        }
    }

    pub(super) fn rule(&self) -> InkRule {
        if self.plain { InkRule::PLAIN } else { self.ink }
    }

    /// Whether nothing about this map is to be guessed.
    pub(super) fn is_plain(&self, map: &Map) -> bool {
        self.plain || map.walls().is_some() || map.shape().depth() > 1
    }

    /// The walls, less the colours that name any of these ends.
    pub(super) fn walls(&self, map: &Map, ends: impl Iterator<Item = End>) -> Result<Mask> {
        let walls = walls_of(map, self.rule())?;
        let coloured = map.picture().pixels_like_any(ends.filter_map(End::colour));
        Ok(coloured.map_or(walls.clone(), |coloured| walls.without(&coloured)))
    }

    pub(super) fn locator<'a>(&self, map: &'a Map) -> Result<Locator<'a>> {
        let mut locator = Locator::new(map.shape(), map.georeference(), self.coordinates)?;
        locator.fineness = map.fineness();
        Ok(locator)
    }

    /// A given point itself or, unless the map is plain, a free one close by.
    pub(super) fn settle(&self, map: &Map, walls: &Mask, pixel: Pixel) -> Result<Pixel> {
        let is_unknown = |map: &Map| map.unknown().is_some_and(|unknown| unknown.get(pixel));
        if let Some(raster) =
            self.speeds.as_ref().map(Speeds::map).filter(|raster| is_unknown(raster))
        {
            return Err(raster.blame(Error::invalid(format!("the cell {pixel} has no data"))));
        } else if is_unknown(map) {
            return Err(Error::OnUnknown(pixel));
        } else if self.is_plain(map) && walls.get(pixel) {
            return Err(map.shape().on_wall(pixel));
        }
        walls.nearest_free(pixel)
    }

    pub(super) fn quantity(&self, map: &Map) -> Quantity {
        let unit = match (map.unit(), map.cell().or(self.cell)) {
            (Unit::Unknown, None) => "px",
            (Unit::Unknown, Some(_)) => "units",
            _ => "m",
        };
        Quantity { unit, is_time: self.speeds.is_some() }
    }

    /// Adds the cells' size, the unknown cells, the speeds, the limit and the callback.
    pub(super) fn measure(&self, problem: Problem, map: &Map) -> Result<Problem> {
        let mut metric = map.metric(self.cell)?;
        metric.wraps = std::array::from_fn(|axis| metric.wraps[axis] || self.wrap[axis]);
        if self.outside == Some(Outside::Blocked) {
            map.require_one_page()?;
        }
        let mut problem = problem.measured_by(metric).reporting_to(self.progress.clone());
        if let Some(unknown) = map.unknown() {
            problem = problem.avoiding(unknown)?;
        }
        if let Some(speeds) = &self.speeds {
            map.require_under(speeds.map())?;
            problem = speeds.apply(problem)?;
        }
        if let Some(limit) = self.max_distance {
            problem = problem.max_distance(limit)?;
        }
        Ok(problem)
    }
}
