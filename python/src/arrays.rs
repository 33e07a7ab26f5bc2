//! NumPy's arrays as the library's grids, and back, with no copies.

use bytemuck::Pod;
use isofront::{Grid, GridRef, Mask, NumbersRef, Path, Shape};
use numpy::ndarray::ArrayView1;
use numpy::{Element, PyArray1, PyArrayMethods, PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::work::exception;

pub type Array<'py> = Bound<'py, PyAny>;

#[derive(FromPyObject)]
pub enum Floats<'py> {
    Double(PyReadonlyArray3<'py, f64>),
    Single(PyReadonlyArray3<'py, f32>),
}

/// NumPy's booleans, as bytes.
pub type Flags<'py> = PyReadonlyArray3<'py, u8>;

impl Floats<'_> {
    pub fn shape(&self) -> PyResult<Shape> {
        match self {
            Self::Double(array) => shape_of(array),
            Self::Single(array) => shape_of(array),
        }
    }

    pub fn view(&self) -> PyResult<NumbersRef<'_>> {
        Ok(match self {
            Self::Double(array) => view(array)?.into(),
            Self::Single(array) => view(array)?.into(),
        })
    }
}

fn shape_of<T: Element>(array: &PyReadonlyArray3<T>) -> PyResult<Shape> {
    Shape::new(array.shape()[2], array.shape()[1], array.shape()[0]).map_err(exception)
}

pub fn view<'a, T: Element>(array: &'a PyReadonlyArray3<T>) -> PyResult<GridRef<'a, T>> {
    GridRef::new(shape_of(array)?.stacked(), array.as_slice()?).map_err(exception)
}

pub fn flags<'a>(array: &'a Option<Flags>) -> PyResult<Option<GridRef<'a, u8>>> {
    array.as_ref().map(view).transpose()
}

pub fn mask(flags: GridRef<u8>) -> Mask {
    Mask::from_view(flags, |flag| flag != 0)
}

/// Keeps a grid's memory for as long as an array needs it.
#[pyclass(frozen)]
struct Owner(#[expect(dead_code)] Box<dyn Send + Sync>);

/// A grid's numbers as a flat array, in the grid's own memory.
pub fn from_grid<'py, T: Element + Pod, U: Pod + Send + Sync>(
    py: Python<'py>,
    grid: Grid<U>,
) -> PyResult<Array<'py>> {
    let mut grid = Box::new(grid);
    let values: *mut [T] = bytemuck::cast_slice_mut(grid.values_mut());
    let owner = Bound::new(py, Owner(grid))?;
    // SAFETY: a grid's values stay where they are when it moves, and its owner never touches them.
    Ok(unsafe { PyArray1::borrow_from_array(&ArrayView1::from(&*values), owner.into_any()) }
        .into_any())
}

/// A row of `x, y, z` for each point.
pub fn from_path<'py>(py: Python<'py>, path: &Path) -> PyResult<Array<'py>> {
    let depths = path.depths().iter().copied().chain(std::iter::repeat(0.0));
    let points = path.points().iter().zip(depths).flat_map(|(point, z)| [point.x, point.y, z]);
    Ok(PyArray1::from_iter(py, points).reshape([path.points().len(), 3])?.into_any())
}
