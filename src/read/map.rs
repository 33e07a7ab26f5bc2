//! Any file that shows walls and free ground.

use std::path::{Path, PathBuf};

use super::input::{Kind, with_input};
use super::samples::Samples;
use super::{matrix, movingai, picture, ros};
use crate::error::{Error, Result};
use crate::grid::{Cell, Georeference, Grid, Mask, Picture};

/// What to do with the cells that a ROS map does not know to be free or occupied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unknown {
    /// Keep out of them.
    #[default]
    Blocked,
    /// Go through them.
    Free,
}

/// A picture, a ROS map, a MovingAI map, or a 0/1 matrix in CSV or npy.
#[derive(Clone, Debug)]
pub struct Map {
    pub(super) picture: Picture,
    pub(super) walls: Option<Mask>,
    pub(super) unknown: Option<Mask>,
    pub(super) place: Option<Georeference>,
    pub(super) companion: Option<PathBuf>,
}

impl Map {
    /// Reads a map of any kind, whatever its name. A ROS map's unknown cells are blocked.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, Unknown::Blocked)
    }

    /// As [`Map::open`], with a choice for unknown cells.
    pub fn open_with(path: impl AsRef<Path>, unknown: Unknown) -> Result<Self> {
        let path = path.as_ref();
        with_input(path, |input| match input.kind {
            Kind::Picture(_) => picture::read(input).map(Self::from),
            Kind::Npy => Self::from_matrix(&Samples::read(input)?.values),
            Kind::Text => match input.text()? {
                text if movingai::is_movingai(&text) => {
                    movingai::parse(&text).map(Self::from_walls)
                }
                text if ros::is_ros(&text) => ros::parse(&text, path, unknown),
                text => Self::from_matrix(&matrix::parse(&text)?),
            },
        })
    }

    fn from_walls(walls: Mask) -> Self {
        Self { walls: Some(walls.clone()), ..Picture::from_ink(walls).into() }
    }

    fn from_matrix(cells: &Grid<f32>) -> Result<Self> {
        let Some(index) = cells.values().iter().position(|&cell| cell != 0.0 && cell != 1.0) else {
            return Ok(Self::from_walls(Mask::from_grid(cells, |cell| cell == 1.0)));
        };
        let (at, value) = (cells.size().pixel(index), cells.values()[index]);
        let found = if value.is_nan() { "empty".into() } else { value.to_string() };
        Err(Error::format(format!(
            "row {}, column {} is {found}, but a map's cells are 0 for free or 1 for wall",
            at.y + 1,
            at.x + 1
        )))
    }

    /// How the map looks.
    pub fn picture(&self) -> &Picture {
        &self.picture
    }

    /// The walls, if the file says which they are. A picture does not: see [`Drawing`](crate::Drawing).
    pub fn walls(&self) -> Option<&Mask> {
        self.walls.as_ref()
    }

    /// The cells of a ROS map that are blocked because they are unknown.
    pub fn unknown(&self) -> Option<&Mask> {
        self.unknown.as_ref()
    }

    /// Where the map lies, if the file says.
    pub fn georeference(&self) -> Option<&Georeference> {
        self.place.as_ref()
    }

    /// The size of a pixel in metres, if the file says.
    pub fn cell(&self) -> Option<Cell> {
        self.place.as_ref()?.cell(self.picture.size()).ok()
    }

    /// The second file that was read, such as a ROS map's picture.
    pub fn companion(&self) -> Option<&Path> {
        self.companion.as_deref()
    }
}

impl From<Picture> for Map {
    fn from(picture: Picture) -> Self {
        Self { picture, walls: None, unknown: None, place: None, companion: None }
    }
}
