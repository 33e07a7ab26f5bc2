//! What one file says about a grid, before it is settled into a map.

use super::crs::Crs;
use crate::error::{Error, Result};
use crate::grid::{
    Colour, Georeference, Grid, Mask, Numbers, Picture, Print, Shape, Size, require_memory,
};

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
    /// How many pages the cells are, one below another.
    pub depth: usize,
    pub print: Print,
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

enum Stack {
    Single(Grid<f32>),
    Double(Grid<f64>),
    Colours(Grid<Colour>),
}

impl From<Cells> for Content {
    fn from(cells: Cells) -> Self {
        Self {
            cells,
            depth: 1,
            print: Print::default(),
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

    /// A volume of these pages, which must be alike. What the first says of itself holds for all.
    pub fn stack(count: usize, page: impl Fn(usize) -> Result<Self>) -> Result<Self> {
        let first = page(0)?;
        let size = first.size();
        let stacked = Shape::new(size.width, size.height, count)?.stacked();
        require_memory(4 * stacked.area())?;
        let mut cells = match &first.cells {
            Cells::Numbers(Numbers::Single(_), _) => Stack::Single(Grid::zeroed(stacked)),
            Cells::Numbers(Numbers::Double(_), _) => Stack::Double(Grid::zeroed(stacked)),
            _ => Stack::Colours(Grid::zeroed(stacked)),
        };
        for z in 0..count {
            let (content, part) = (page(z)?, z * size.area()..(z + 1) * size.area());
            let unlike = || Error::UnlikePages(z + 1);
            match (&mut cells, &content.cells) {
                _ if content.size() != size => return Err(unlike()),
                (Stack::Single(all), Cells::Numbers(Numbers::Single(own), _)) => {
                    all.values_mut()[part].copy_from_slice(own.values())
                }
                (Stack::Double(all), Cells::Numbers(Numbers::Double(own), _)) => {
                    all.values_mut()[part].copy_from_slice(own.values())
                }
                (Stack::Colours(all), Cells::Picture(own)) => {
                    all.values_mut()[part].copy_from_slice(own.map(|colour| colour).values())
                }
                _ => return Err(unlike()),
            }
        }
        let meaning =
            if let Cells::Numbers(_, meaning) = first.cells { meaning } else { Meaning::Data };
        let cells = match cells {
            Stack::Single(all) => Cells::Numbers(all.into(), meaning),
            Stack::Double(all) => Cells::Numbers(all.into(), meaning),
            Stack::Colours(all) => Cells::Picture(Picture::from_colours(all)),
        };
        Ok(Self { cells, depth: count, missing: None, ..first })
    }

    pub fn add_missing(&mut self, cells: Mask) {
        self.missing =
            Some(self.missing.take().map_or(cells.clone(), |missing| missing.union(&cells)));
    }
}

/// The index of the page with this number, which counts from 1.
pub(super) fn page_index(number: usize, count: usize) -> Result<usize> {
    number.checked_sub(1).filter(|&index| index < count).ok_or_else(|| match count {
        1 => Error::invalid(format!("there is no page {number}: it has only one")),
        _ => Error::invalid(format!("there is no page {number}: it has pages 1 to {count}")),
    })
}
