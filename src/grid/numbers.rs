//! A grid of numbers in the precision that they came in.

use super::{Grid, GridRef, Mask, Size};

/// Speeds or heights. Single precision stays single, which halves the memory that a march reads.
#[derive(Clone, Debug)]
pub enum Numbers {
    /// `f32`
    Single(Grid<f32>),
    /// `f64`
    Double(Grid<f64>),
}

/// [`Numbers`], borrowed.
#[derive(Clone, Copy, Debug)]
pub enum NumbersRef<'a> {
    /// `f32`
    Single(GridRef<'a, f32>),
    /// `f64`
    Double(GridRef<'a, f64>),
}

impl Numbers {
    /// The numbers, borrowed.
    pub fn view(&self) -> NumbersRef<'_> {
        match self {
            Self::Single(grid) => grid.view().into(),
            Self::Double(grid) => grid.view().into(),
        }
    }

    pub(crate) fn into_double(self) -> Grid<f64> {
        match self {
            Self::Single(grid) => grid.map(f64::from),
            Self::Double(grid) => grid,
        }
    }

    /// Replaces each number, and keeps the precision.
    pub(crate) fn update(&mut self, change: impl Fn(f64) -> f64) {
        match self {
            Self::Single(grid) => {
                grid.values_mut()
                    .iter_mut()
                    .for_each(|value| *value = change((*value).into()) as f32);
            }
            Self::Double(grid) => {
                grid.values_mut().iter_mut().for_each(|value| *value = change(*value))
            }
        }
    }
}

impl NumbersRef<'_> {
    /// The width and height.
    pub fn size(&self) -> Size {
        match self {
            Self::Single(grid) => grid.size(),
            Self::Double(grid) => grid.size(),
        }
    }

    /// By its place in reading order.
    #[inline]
    pub(crate) fn at(&self, index: usize) -> f64 {
        match self {
            Self::Single(grid) => grid.values()[index].into(),
            Self::Double(grid) => grid.values()[index],
        }
    }

    /// Copies numbers from `first`, in reading order, through `convert`.
    #[inline(always)]
    pub(crate) fn read<T>(&self, first: usize, into: &mut [T], convert: impl Fn(f64) -> T) {
        match self {
            Self::Single(grid) => {
                for (slot, &value) in into.iter_mut().zip(&grid.values()[first..]) {
                    *slot = convert(value.into());
                }
            }
            Self::Double(grid) => {
                for (slot, &value) in into.iter_mut().zip(&grid.values()[first..]) {
                    *slot = convert(value);
                }
            }
        }
    }

    pub(crate) fn mask(&self, test: impl Fn(f64) -> bool + Sync) -> Mask {
        match *self {
            Self::Single(grid) => Mask::from_view(grid, |value| test(value.into())),
            Self::Double(grid) => Mask::from_view(grid, test),
        }
    }
}

impl From<Grid<f32>> for Numbers {
    fn from(grid: Grid<f32>) -> Self {
        Self::Single(grid)
    }
}

impl From<Grid<f64>> for Numbers {
    fn from(grid: Grid<f64>) -> Self {
        Self::Double(grid)
    }
}

impl<'a> From<GridRef<'a, f32>> for NumbersRef<'a> {
    fn from(grid: GridRef<'a, f32>) -> Self {
        Self::Single(grid)
    }
}

impl<'a> From<GridRef<'a, f64>> for NumbersRef<'a> {
    fn from(grid: GridRef<'a, f64>) -> Self {
        Self::Double(grid)
    }
}
