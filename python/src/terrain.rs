//! A walk over heights.

use std::path::PathBuf;

use isofront::task::{TerrainResult, TerrainTask};
use isofront::{
    Cell, Error, Figure, Grid, Map, Neighbours, Numbers, Palette, Pixel, Slope, WalkRules,
};
use numpy::PyReadonlyArray3;
use pyo3::prelude::*;

use crate::arrays::{self, Array, Flags};
use crate::work::{self, NoRoute};

#[derive(FromPyObject)]
pub enum Heights<'py> {
    File(PathBuf),
    Array(PyReadonlyArray3<'py, f64>),
}

#[pyclass(frozen, module = "isofront._core")]
pub struct Walk(TerrainResult, isofront::Walk);

#[pyfunction]
pub fn terrain(
    py: Python,
    heights: Heights,
    ends: [(usize, usize); 2],
    walls: Option<Flags>,
    cell: Option<(f64, f64)>,
    max_slope: Option<f64>,
    neighbours: u8,
) -> PyResult<Walk> {
    let source = match &heights {
        Heights::File(file) => Err(file),
        Heights::Array(array) => Ok(arrays::view(array)?),
    };
    let walls = arrays::flags(&walls)?;
    let result = work::run(py, usize::MAX, |progress| {
        let map = match source {
            Ok(heights) => Numbers::from(Grid::from_fn(heights.size(), |at| heights[at])).into(),
            Err(file) => Map::open(file)?,
        };
        let [from, to] = ends.map(|end| Pixel::from(end).into());
        let mut task = TerrainTask::new(from, to);
        task.rules = WalkRules::default().neighbours(match neighbours {
            8 => Neighbours::Eight,
            16 => Neighbours::Sixteen,
            32 => Neighbours::ThirtyTwo,
            _ => return Err(Error::Invalid("neighbours must be 8, 16 or 32".into())),
        });
        if let Some(degrees) = max_slope {
            task.rules = task.rules.max_slope(Slope::degrees(degrees)?);
        }
        task.cell = cell.map(|(dx, dy)| Cell::new(dx, dy)).transpose()?;
        (task.walls, task.progress) =
            (walls.map(|walls| Map::from_walls(arrays::mask(walls))), progress);
        task.run(map)
    })?;
    match (result.walk.clone(), result.least_slope) {
        (Some(walk), _) => Ok(Walk(result, walk)),
        (None, Some(least)) => Err(NoRoute::new_err(format!(
            "there is no way unless max_slope is above {:.3}",
            least.to_degrees()
        ))),
        (None, None) => Err(NoRoute::new_err("there is no way between the ends")),
    }
}

impl Walk {
    fn figure(&self) -> Result<Figure, Error> {
        self.0.relief(&Palette::default(), None)
    }
}

#[pymethods]
impl Walk {
    fn path<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        arrays::from_path(py, self.1.path())
    }

    /// The length, the ascent, the descent, and the steepest step in degrees.
    fn figures(&self) -> [f64; 4] {
        [self.1.length(), self.1.ascent(), self.1.descent(), self.1.steepest().to_degrees()]
    }

    fn profile(&self) -> Vec<(f64, f64)> {
        self.1.profile().into()
    }

    fn sides(&self) -> [usize; 3] {
        self.0.field.shape().sides()
    }

    fn distance<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        arrays::from_grid::<f64, _>(py, work::run(py, 0, |_| Ok(self.0.field.to_grid()))?)
    }

    fn png(&self, py: Python) -> PyResult<Vec<u8>> {
        work::run(py, 0, |_| self.figure()?.into_png())
    }

    fn save(&self, py: Python, file: PathBuf) -> PyResult<()> {
        work::run(py, 0, |_| self.figure()?.save(file))
    }
}
