//! What a solver leaves behind.

use std::sync::OnceLock;

use super::dijkstra::Arrivals;
use super::exact::Sight;
use super::tiled::Blocks;
use crate::grid::{Grid, Pixel};

#[derive(Debug)]
pub(crate) struct Solved {
    pub values: Values,
    pub back_pointers: BackPointers,
}

/// Distances, laid out as suited the solver.
#[derive(Debug)]
pub(crate) enum Values {
    Rows(Grid<f64>),
    Blocks(Blocks),
}

/// How to find the way back to a source.
#[derive(Debug)]
pub(crate) enum BackPointers {
    /// There are none: the way is down the gradient.
    Gradient,
    /// The step by which each pixel was reached.
    Steps(Arrivals),
    /// The source or wall corner from which each pixel is seen.
    Sight(Sight),
    /// Straight to the nearest source, whose index is worked out when first asked for.
    Straight(OnceLock<Grid<u32>>),
}

impl Values {
    /// Infinite beyond the grid.
    #[inline]
    pub fn get(&self, pixel: Pixel) -> f64 {
        match self {
            Self::Rows(grid) => grid.get(pixel).unwrap_or(f64::INFINITY),
            Self::Blocks(blocks) => blocks.get(pixel),
        }
    }
}

impl From<(Grid<f64>, Arrivals)> for Solved {
    fn from((distances, arrivals): (Grid<f64>, Arrivals)) -> Self {
        Self { values: Values::Rows(distances), back_pointers: BackPointers::Steps(arrivals) }
    }
}
