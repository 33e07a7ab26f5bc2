//! A raster of speeds or costs, with where it lies.

use std::path::Path;
use std::sync::Arc;

use crate::error::Result;
use crate::grid::{Mask, Numbers};
use crate::read::Map;
use crate::solve::Problem;

/// A speed for each pixel. Clones share their numbers.
#[derive(Clone, Debug)]
pub struct Speeds {
    numbers: Arc<Numbers>,
    bare: Arc<Map>,
}

impl Speeds {
    /// As [`Map::open`] and then [`Map::into_speeds`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::of(Map::open(path)?, Map::into_speeds)
    }

    /// As [`Map::open`] and then [`Map::into_speeds_from_costs`].
    pub fn open_costs(path: impl AsRef<Path>) -> Result<Self> {
        Self::of(Map::open(path)?, Map::into_speeds_from_costs)
    }

    /// Takes a map's numbers as costs.
    pub fn from_costs(map: Map) -> Result<Self> {
        Self::of(map, Map::into_speeds_from_costs)
    }

    fn of(map: Map, speeds: fn(Map) -> Result<Numbers>) -> Result<Self> {
        let bare = map.bare();
        Ok(Self {
            numbers: speeds(map).map_err(|error| bare.blame(error))?.into(),
            bare: bare.into(),
        })
    }

    /// Open ground that lies where the speeds do, for a task that has no other map.
    pub fn map(&self) -> &Map {
        &self.bare
    }

    /// The map, lying where the speeds do unless it says so itself. Fails if it says elsewhere.
    pub fn place(&self, map: Map) -> Result<Map> {
        map.require_under(&self.bare)?;
        Ok(map.placed_as(&self.bare))
    }

    pub(super) fn apply(&self, problem: Problem) -> Result<Problem> {
        problem.shared_speed(self.numbers.clone()).map_err(|error| self.bare.blame(error))
    }
}

impl From<Numbers> for Speeds {
    fn from(numbers: Numbers) -> Self {
        let bare = Map::from_walls(Mask::empty(numbers.view().size())).into();
        Self { numbers: Arc::new(numbers), bare }
    }
}
