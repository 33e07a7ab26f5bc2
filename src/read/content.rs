//! What one file says about a grid, before it is settled into a map.

use super::crs::Crs;
use crate::grid::{Georeference, Mask, Numbers, Picture, Size};

pub(super) enum Cells {
    /// Colours of eight bits. Deeper greys are numbers.
    Picture(Picture),
    Numbers(Numbers, Meaning),
    Walls(Mask),
}

/// How numbers look.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Meaning {
    /// They are data, and no picture.
    Data,
    /// Greys from 0 to `most`, which is white unless they are inverted.
    Greys { most: f64, is_inverted: bool },
    /// Floats or wide integers in a picture's format, which may be either.
    Either,
}

impl Meaning {
    pub const EIGHT_BITS: Self = Self::Greys { most: 255.0, is_inverted: false };
}

pub(super) struct Content {
    pub cells: Cells,
    pub place: Option<Georeference>,
    pub crs: Option<Crs>,
    /// The stored number that stands for no data, and any other cells that have none.
    pub nodata: Option<f64>,
    pub missing: Option<Mask>,
    /// A value is the stored number times the first, plus the second.
    pub rescale: Option<(f64, f64)>,
    /// The length of a unit of height, in metres.
    pub height_unit: Option<f64>,
}

impl From<Cells> for Content {
    fn from(cells: Cells) -> Self {
        Self {
            cells,
            place: None,
            crs: None,
            nodata: None,
            missing: None,
            rescale: None,
            height_unit: None,
        }
    }
}

impl Content {
    pub fn data(numbers: impl Into<Numbers>) -> Self {
        Cells::Numbers(numbers.into(), Meaning::Data).into()
    }

    pub fn size(&self) -> Size {
        match &self.cells {
            Cells::Picture(picture) => picture.size(),
            Cells::Numbers(numbers, _) => numbers.view().size(),
            Cells::Walls(walls) => walls.size(),
        }
    }

    pub fn add_missing(&mut self, cells: Mask) {
        self.missing =
            Some(self.missing.take().map_or(cells.clone(), |missing| missing.union(&cells)));
    }
}
