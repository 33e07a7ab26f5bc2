//! What every file of edges is read into, and how it is to be read.

use std::path::PathBuf;

use crate::network::{Edge, Names};

/// The files that describe a network, and how to read them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct NetworkFiles {
    /// A CSV of `from,to[,weight]`, a square matrix, or a DIMACS `.gr` file. Without it, every pair
    /// of nodes is joined.
    pub edges: Option<PathBuf>,
    /// A CSV with `x,y` and perhaps more axes, or `lat,lon`, and perhaps `id`. An edge with no weight
    /// is as long as the way between its ends.
    pub nodes: Option<PathBuf>,
    /// Whether edges go one way. DIMACS arcs always do.
    pub directed: bool,
    /// The value that stands for no edge in a matrix. An empty cell always does.
    pub no_edge: Option<f64>,
    /// The header's names for the two ends of an edge and, if there is a third, for its weight.
    /// By default they are found by their usual names.
    pub columns: Vec<String>,
}

/// What a file of edges holds. A weight that was not given is NaN.
pub(super) struct EdgeList {
    pub names: Names,
    pub edges: Vec<Edge>,
    pub is_directed: bool,
}

/// Passes on a weight that is not negative. Their sum over any route stays finite.
pub(super) fn checked_weight(weight: f64) -> Result<f64, String> {
    match weight {
        0.0..=1e290 => Ok(weight.abs()),
        ..0.0 => Err(format!("the weight {weight} is negative")),
        _ => Err(format!("the weight {weight:e} is not a finite number below 1e290")),
    }
}
