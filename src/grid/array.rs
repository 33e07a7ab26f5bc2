//! A value for each pixel.

use std::ops::{Index, IndexMut};

use bytemuck::Pod;
use rayon::prelude::*;

use super::{Buffer, Pixel, Size, rows_per_task};
use crate::error::Result;
use crate::simd::vectorised;

/// A value for each pixel, stored row by row and indexed by `(x, y)`.
///
/// ```
/// use isofront::{Grid, Size};
///
/// let ramp = Grid::from_fn(Size::new(3, 2)?, |pixel| (10 * pixel.y + pixel.x) as f32);
/// assert_eq!(ramp[(2, 1)], 12.0);
/// assert_eq!(ramp.row(0), [0.0, 1.0, 2.0]);
/// # Ok::<(), isofront::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Grid<T: Pod> {
    size: Size,
    values: Buffer<T>,
}

impl<T: Pod + Send + Sync> Grid<T> {
    /// The same value everywhere.
    pub fn filled(size: Size, value: T) -> Self {
        Self::from_rows(size, |_, row| row.fill(value))
    }

    /// Asks `value` for each pixel, on several threads.
    pub fn from_fn(size: Size, value: impl Fn(Pixel) -> T + Sync) -> Self {
        Self::from_rows(size, |y, row| {
            for (x, slot) in row.iter_mut().enumerate() {
                *slot = value(Pixel { x, y });
            }
        })
    }

    /// Takes values in reading order. Fails unless there is one for each pixel.
    pub fn from_vec(size: Size, values: Vec<T>) -> Result<Self> {
        size.checked()?.require_count(values.len())?;
        Ok(Self { size, values: Buffer::Heap(values) })
    }

    /// A grid of the same size with `convert` applied to each value.
    pub fn map<U: Pod + Send + Sync>(&self, convert: impl Fn(T) -> U + Sync) -> Grid<U> {
        Grid::from_rows(self.size, |y, row| {
            vectorised!({
                row.iter_mut().zip(self.row(y)).for_each(|(slot, &value)| *slot = convert(value))
            });
        })
    }

    /// A part of the grid, in the same memory.
    pub(crate) fn cropped(mut self, corner: Pixel, size: Size) -> Self {
        for y in 0..size.height {
            let first = self.size.index(Pixel::new(corner.x, corner.y + y));
            self.values.copy_within(first..first + size.width, y * size.width);
        }
        self.values.truncate(size.area());
        Self { size, ..self }
    }

    pub(crate) fn from_buffer(size: Size, values: Buffer<T>) -> Self {
        Self { size, values }
    }

    pub(crate) fn zeroed(size: Size) -> Self {
        Self { size, values: Buffer::zeroed(size.area()) }
    }

    /// Has `fill` write each row, on several threads.
    pub(crate) fn from_rows(size: Size, fill: impl Fn(usize, &mut [T]) + Sync) -> Self {
        Self::from_rows_with(size, || (), |(), y, row| fill(y, row))
    }

    /// As `from_rows`, with scratch space that one thread keeps from row to row.
    pub(crate) fn from_rows_with<S>(
        size: Size,
        scratch: impl Fn() -> S + Sync,
        fill: impl Fn(&mut S, usize, &mut [T]) + Sync,
    ) -> Self {
        let size = size.clamped();
        let mut grid = Self::zeroed(size);
        let rows = grid.values.par_chunks_mut(size.width).enumerate();
        rows.with_min_len(rows_per_task(size.width))
            .for_each_init(&scratch, |scratch, (y, row)| fill(scratch, y, row));
        grid
    }
}

impl<T: Pod> Grid<T> {
    /// The width and height.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The value at a pixel, or `None` beyond the grid.
    #[inline]
    pub fn get(&self, pixel: impl Into<Pixel>) -> Option<T> {
        let pixel = pixel.into();
        self.size.contains(pixel).then(|| self.values[self.size.index(pixel)])
    }

    /// One row. Like indexing, it panics beyond the grid.
    #[inline]
    pub fn row(&self, y: usize) -> &[T] {
        &self.values[y * self.size.width..][..self.size.width]
    }

    /// All values, in reading order.
    #[inline]
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// All values, in reading order, to be changed.
    #[inline]
    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.values
    }

    /// The grid, borrowed.
    pub fn view(&self) -> GridRef<'_, T> {
        GridRef { size: self.size, values: &self.values }
    }

    /// The values in reading order. Those that came from a vector are not copied. A large grid that
    /// this crate made is in pages of its own, and is: to avoid that, keep the grid as their owner.
    pub fn into_vec(mut self) -> Vec<T> {
        std::mem::take(self.values.growable())
    }

    #[inline]
    pub(crate) fn row_mut(&mut self, y: usize) -> &mut [T] {
        &mut self.values[y * self.size.width..][..self.size.width]
    }
}

impl<T: Pod, P: Into<Pixel>> Index<P> for Grid<T> {
    type Output = T;

    #[inline]
    fn index(&self, pixel: P) -> &T {
        let Pixel { x, y } = pixel.into();
        &self.row(y)[x]
    }
}

impl<T: Pod, P: Into<Pixel>> IndexMut<P> for Grid<T> {
    #[inline]
    fn index_mut(&mut self, pixel: P) -> &mut T {
        let Pixel { x, y } = pixel.into();
        &mut self.row_mut(y)[x]
    }
}

impl<T: Pod + PartialEq> PartialEq for Grid<T> {
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size && self.values() == other.values()
    }
}

impl<T: Pod> AsRef<[T]> for Grid<T> {
    fn as_ref(&self) -> &[T] {
        &self.values
    }
}

/// A grid whose values someone else owns.
#[derive(Clone, Copy, Debug)]
pub struct GridRef<'a, T> {
    size: Size,
    values: &'a [T],
}

impl<'a, T> GridRef<'a, T> {
    /// Borrows values in reading order. Fails unless there is one for each pixel.
    pub fn new(size: Size, values: &'a [T]) -> Result<Self> {
        size.checked()?.require_count(values.len())?;
        Ok(Self { size, values })
    }

    /// The width and height.
    pub fn size(&self) -> Size {
        self.size
    }

    /// One row. It panics beyond the grid.
    #[inline]
    pub fn row(&self, y: usize) -> &'a [T] {
        &self.values[y * self.size.width..][..self.size.width]
    }

    /// All values, in reading order.
    #[inline]
    pub fn values(&self) -> &'a [T] {
        self.values
    }
}

impl<T, P: Into<Pixel>> Index<P> for GridRef<'_, T> {
    type Output = T;

    #[inline]
    fn index(&self, pixel: P) -> &T {
        let Pixel { x, y } = pixel.into();
        &self.row(y)[x]
    }
}
