//! `isofront._core`: arrays to options, one call, and arrays back.
//!
//! The package's Python files see to dtypes, strides and the order of axes. Here every array is
//! contiguous and indexed `[page, row, column]`, and every point is `x, y, z`.

mod arrays;
mod field;
mod level_set;
mod maze;
mod table;
mod terrain;
mod work;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    use super::{
        field::{Field, field},
        level_set::level_set,
        maze::maze,
        table::{table, table_of_file},
        terrain::{Walk, terrain},
        work::NoRoute,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(_module: &pyo3::Bound<'_, pyo3::types::PyModule>) -> pyo3::PyResult<()> {
        super::work::note_process();
        Ok(())
    }
}
