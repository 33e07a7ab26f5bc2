//! A field, and what can be read off it.

use std::path::PathBuf;

use isofront::task::{FieldTask, Ground};
use isofront::{Canvas, Cell, Map, Mask, Path, Shape};
use numpy::PyArray1;
use numpy::ndarray::ArrayView1;
use pyo3::prelude::*;

use crate::arrays::{self, Array, Flags, Floats};
use crate::work;

/// The options that fields and routes share.
#[derive(FromPyObject)]
pub struct Measure {
    method: String,
    cell: Option<[f64; 3]>,
    wraps: [bool; 3],
    radius: Option<f64>,
    max_distance: Option<f64>,
}

impl Measure {
    pub fn ground(&self) -> isofront::Result<Ground> {
        let mut ground = Ground::default();
        ground.method = self.method.parse()?;
        ground.cell = self.cell.map(|[dx, dy, dz]| Cell::voxel(dx, dy, dz)).transpose()?;
        (ground.wrap, ground.radius, ground.max_distance) =
            (self.wraps, self.radius, self.max_distance);
        Ok(ground)
    }
}

#[pyclass(frozen, module = "isofront._core")]
pub struct Field {
    pub map: Map,
    pub field: isofront::Field,
    /// The paths that its picture shows.
    pub paths: Vec<Path>,
}

#[pyfunction]
pub fn field(
    py: Python,
    sides: [usize; 3],
    walls: Option<Flags>,
    points: Vec<[f64; 3]>,
    sources: Option<Flags>,
    speeds: Option<Floats>,
    measure: Measure,
) -> PyResult<Field> {
    let shape = Shape::new(sides[0], sides[1], sides[2]).map_err(work::exception)?;
    let (walls, sources) = (arrays::flags(&walls)?, arrays::flags(&sources)?);
    let speeds = speeds.as_ref().map(Floats::view).transpose()?;
    work::run(py, shape.stacked().area(), |progress| {
        let walls = walls.map_or_else(|| Mask::empty(shape.stacked()), arrays::mask);
        let (map, mut task) = (Map::from_walls(walls).into_volume(shape)?, FieldTask::default());
        task.sources = sources.map(|sources| Map::from_walls(arrays::mask(sources)));
        (task.points, task.ground) = (points, measure.ground()?);
        task.ground.progress = progress;
        let field = task.run_over(&map, speeds)?.field;
        Ok(Field { map, field, paths: Vec::new() })
    })
}

impl Field {
    fn run<T: Send>(
        &self,
        py: Python,
        job: impl FnOnce() -> isofront::Result<T> + Send,
    ) -> PyResult<T> {
        work::run(py, 0, |_| job())
    }

    fn canvas<'a>(&'a self, more: &'a [Option<Path>]) -> Canvas<'a> {
        let canvas =
            Canvas::new(self.map.picture()).field(&self.field).contours(self.paths.is_empty());
        self.paths.iter().chain(more.iter().flatten()).fold(canvas, Canvas::path)
    }

    fn trace(&self, target: [usize; 3]) -> isofront::Result<Option<Path>> {
        Ok(self.field.trace(self.field.shape().pixel(target)?))
    }
}

#[pymethods]
impl Field {
    fn sides(&self) -> [usize; 3] {
        self.field.shape().sides()
    }

    fn distance<'py>(this: &Bound<'py, Self>) -> PyResult<Array<'py>> {
        let (py, own) = (this.py(), this.get());
        let Some(grid) = own.field.as_grid() else {
            return arrays::from_grid::<f64, _>(py, own.run(py, || Ok(own.field.to_grid()))?);
        };
        // SAFETY: the array keeps this frozen object alive, and is made read-only before anyone sees it.
        let array = unsafe {
            PyArray1::borrow_from_array(&ArrayView1::from(grid.values()), this.clone().into_any())
        };
        array.getattr("flags")?.setattr("writeable", false)?;
        Ok(array.into_any())
    }

    fn path<'py>(&self, py: Python<'py>, target: [usize; 3]) -> PyResult<Option<Array<'py>>> {
        self.run(py, || self.trace(target))?.map(|path| arrays::from_path(py, &path)).transpose()
    }

    fn labels<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        arrays::from_grid::<i32, _>(py, self.run(py, || Ok(self.field.labels()))?)
    }

    fn flow<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        arrays::from_grid::<f32, _>(py, self.run(py, || Ok(self.field.flow_3d()))?)
    }

    fn extend<'py>(&self, py: Python<'py>, values: Floats) -> PyResult<Array<'py>> {
        let values = values.view()?;
        arrays::from_grid::<f64, _>(py, self.run(py, || self.field.extend(values))?)
    }

    fn png(&self, py: Python) -> PyResult<Vec<u8>> {
        self.run(py, || self.canvas(&[]).figure()?.into_png())
    }

    fn save(&self, py: Python, file: PathBuf, targets: Vec<[usize; 3]>) -> PyResult<()> {
        self.run(py, || {
            let paths = targets.into_iter().map(|target| self.trace(target));
            self.canvas(&paths.collect::<Result<Vec<_>, _>>()?).save(file)
        })
    }
}
