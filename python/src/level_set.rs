//! What `isofront.skfmm` calls.

use isofront::{Cell, Error, Grid, Mask, Method, Problem};
use pyo3::prelude::*;

use crate::arrays::{self, Array, Flags, Floats};
use crate::work;

/// The distances, any extended values, and whether some cells may not have been reached.
#[pyfunction]
#[expect(clippy::too_many_arguments)]
pub fn level_set<'py>(
    py: Python<'py>,
    levels: Floats,
    walls: Option<Flags>,
    speeds: Option<Floats>,
    values: Option<Floats>,
    ignored: Option<Flags>,
    cell: [f64; 3],
    wraps: [bool; 3],
    order: u8,
    limit: Option<f64>,
) -> PyResult<(Array<'py>, Option<Array<'py>>, bool)> {
    let (shape, levels) = (levels.shape()?, levels.view()?);
    let [speeds, values] =
        [&speeds, &values].map(|array| array.as_ref().map(Floats::view).transpose());
    let (speeds, values, walls, ignored) =
        (speeds?, values?, arrays::flags(&walls)?, arrays::flags(&ignored)?);
    let (distances, extended, has_gaps) = work::run(py, shape.stacked().area(), |progress| {
        let walls = walls.map_or_else(|| Mask::empty(shape.stacked()), arrays::mask);
        let mut problem = Problem::volume(shape, walls)?
            .cell(Cell::voxel(cell[0], cell[1], cell[2])?)
            .wrap(wraps)
            .reporting_to(progress);
        if let Some(limit) = limit {
            problem = problem.max_distance(limit)?;
        }
        let method = if order == 1 { Method::Fmm } else { Method::Fmm2 };
        let field =
            problem.solve_level_set(levels, speeds, method).map_err(|error| match error {
                Error::NoSource => Error::Invalid(
                    "the array phi contains no zero contour (no zero level set)".into(),
                ),
                other => other,
            })?;
        let ignored = ignored.map(arrays::mask);
        let extended = values
            .map(|values| field.extend_from_contour(levels, values, ignored.as_ref()))
            .transpose()?;
        let has_gaps = limit.is_some() || field.free().count() < shape.stacked().area();
        Ok((
            if speeds.is_some() { field.without_sign() } else { field }.into_grid(),
            extended,
            has_gaps,
        ))
    })?;
    let array = |grid: Grid<f64>| arrays::from_grid::<f64, _>(py, grid);
    Ok((array(distances)?, extended.map(array).transpose()?, has_gaps))
}
