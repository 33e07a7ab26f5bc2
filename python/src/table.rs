//! Distances between all pairs of a network's nodes.

use std::path::PathBuf;

use isofront::task::GraphTask;
use isofront::{Grid, Network, Table, TableMethod};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use crate::arrays::{self, Array};
use crate::work;

/// The nodes' names, the distances and the next hops.
type Parts<A, B> = (Vec<String>, A, B);

#[pyfunction]
pub fn table<'py>(
    py: Python<'py>,
    count: usize,
    ends: [PyReadonlyArray1<usize>; 2],
    weights: PyReadonlyArray1<f64>,
    directed: bool,
) -> PyResult<Parts<Array<'py>, Array<'py>>> {
    let (from, to, weights) = (ends[0].as_slice()?, ends[1].as_slice()?, weights.as_slice()?);
    let parts = work::run(py, count.saturating_mul(count), |progress| {
        let mut network = Network::numbered(count, directed)?;
        network.add_edges(
            from.iter().zip(to).zip(weights).map(|((&from, &to), &weight)| (from, to, weight)),
        )?;
        parts(Table::reporting_to(network, TableMethod::default(), &progress)?)
    });
    into_arrays(py, parts?)
}

#[pyfunction]
pub fn table_of_file(
    py: Python<'_>,
    file: PathBuf,
    directed: bool,
) -> PyResult<Parts<Array<'_>, Array<'_>>> {
    let parts = work::run(py, usize::MAX, |progress| {
        let mut task = GraphTask::default();
        (task.files.edges, task.files.directed, task.progress) = (Some(file), directed, progress);
        parts(task.table(TableMethod::default(), &[])?.table)
    });
    into_arrays(py, parts?)
}

fn parts(table: Table) -> isofront::Result<Parts<Grid<f64>, Grid<i32>>> {
    let network = table.network();
    let names = (0..network.node_count()).map(|node| network.name(node).into()).collect();
    let (distances, hops) = table.into_grids()?;
    Ok((names, distances, hops))
}

fn into_arrays(
    py: Python<'_>,
    (names, distances, hops): Parts<Grid<f64>, Grid<i32>>,
) -> PyResult<Parts<Array<'_>, Array<'_>>> {
    Ok((names, arrays::from_grid::<f64, _>(py, distances)?, arrays::from_grid::<i32, _>(py, hops)?))
}
