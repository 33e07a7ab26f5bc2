//! An image in memory, as colours or as places in a palette.

use bytemuck::Pod;

use crate::grid::{Colour, Grid, Size};

#[derive(Clone, Debug)]
pub(crate) enum Raster {
    /// A third of the memory and far quicker to compress, but edges cannot be softened.
    Indexed {
        indices: Grid<u8>,
        palette: Vec<Colour>,
    },
    Colours(Grid<Colour>),
}

/// A pixel that can be painted on.
pub(super) trait Dot: Pod + Send + Sync {
    fn paint(&mut self, ink: Self, cover: u8);
}

impl Dot for u8 {
    #[inline]
    fn paint(&mut self, ink: Self, cover: u8) {
        *self = if cover >= 112 { ink } else { *self };
    }
}

impl Dot for Colour {
    #[inline]
    fn paint(&mut self, ink: Self, cover: u8) {
        *self = self.under(ink, cover);
    }
}

impl Raster {
    pub fn size(&self) -> Size {
        match self {
            Self::Indexed { indices, .. } => indices.size(),
            Self::Colours(colours) => colours.size(),
        }
    }

    /// Each pixel made `factor` × `factor`.
    pub(super) fn enlarged(self, factor: usize) -> Self {
        fn repeat<T: Pod + Send + Sync>(grid: &Grid<T>, factor: usize) -> Grid<T> {
            Grid::from_rows(grid.size().enlarged(factor), |y, row| {
                row.chunks_mut(factor)
                    .zip(grid.row(y / factor))
                    .for_each(|(copies, &value)| copies.fill(value));
            })
        }
        match self {
            same if factor == 1 => same,
            Self::Indexed { indices, palette } => {
                Self::Indexed { indices: repeat(&indices, factor), palette }
            }
            Self::Colours(colours) => Self::Colours(repeat(&colours, factor)),
        }
    }

    pub fn into_colours(self) -> Grid<Colour> {
        match self {
            Self::Indexed { indices, palette } => indices.map(|index| palette[usize::from(index)]),
            Self::Colours(colours) => colours,
        }
    }
}

/// The colour's place in the palette, to which it is added if there is room. GIF keeps the last place.
pub(super) fn index_of(palette: &mut Vec<Colour>, colour: Colour) -> u8 {
    if !palette.contains(&colour) && palette.len() < 255 {
        palette.push(colour);
    }
    (0..palette.len()).min_by_key(|&index| palette[index].difference(colour)).unwrap_or(0) as u8
}
