//! A network from a file of edges, a file of nodes, or both.

use std::path::{Path, PathBuf};

use super::input::with_input;
use super::nodes::Nodes;
use super::{dimacs, edges, nodes};
use crate::error::{Error, Result};
use crate::network::{Edge, Names, Network};

/// With no edges given every pair is joined, which is refused for more nodes than this.
const MOST_JOINED: usize = 20_000;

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
}

/// What a file of edges holds. A weight that was not given is NaN.
pub(super) struct EdgeList {
    pub names: Names,
    pub edges: Vec<Edge>,
    pub is_directed: bool,
}

impl Network {
    /// Reads two-way edges from a CSV of `from,to,weight`, a square matrix, or a DIMACS file.
    pub fn open(edges: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(&NetworkFiles {
            edges: Some(edges.as_ref().into()),
            ..NetworkFiles::default()
        })
    }

    /// Reads edges, nodes or both. Nodes are in the order of their file, or else of first appearance.
    pub fn open_with(files: &NetworkFiles) -> Result<Self> {
        let nodes = files
            .nodes
            .as_ref()
            .map(|path| with_input(path, |input| nodes::parse(&input.text()?)))
            .transpose()?;
        let EdgeList { names, mut edges, is_directed } = match (&files.edges, &nodes) {
            (Some(path), _) => with_input(path, |input| match input.text()? {
                text if dimacs::is_dimacs(&text) => dimacs::parse(&text, nodes.as_ref()),
                text => edges::parse(&text, nodes.as_ref(), files),
            })?,
            (None, Some(nodes)) => every_pair(nodes)?,
            (None, None) => {
                return Err(Error::invalid("a network needs a file of edges or of nodes"));
            }
        };
        let positions = nodes.and_then(|nodes| nodes.positions);
        let is_measured = positions.is_some() && edges.iter().all(|edge| edge.weight.is_nan());
        for edge in edges.iter_mut().filter(|edge| edge.weight.is_nan()) {
            edge.weight = positions
                .as_ref()
                .map_or(1.0, |positions| positions.distance(edge.from as usize, edge.to as usize));
        }
        Ok(Self { positions, is_measured, ..Self::new(names, &edges, is_directed)? })
    }
}

fn every_pair(nodes: &Nodes) -> Result<EdgeList> {
    let count = nodes.names.len();
    if count > MOST_JOINED {
        return Err(Error::TooLarge {
            what: "nodes with every pair joined",
            found: count as u128,
            limit: MOST_JOINED,
        });
    }
    let edges =
        (0..count).flat_map(|from| (from + 1..count).map(move |to| Edge::new(from, to, f64::NAN)));
    Ok(EdgeList { names: nodes.names.clone(), edges: edges.collect(), is_directed: false })
}

/// Passes on a weight that is not negative. Their sum over any route stays finite.
pub(super) fn checked_weight(weight: f64) -> Result<f64, String> {
    match weight {
        0.0..=1e290 => Ok(weight.abs()),
        ..0.0 => Err(format!("the weight {weight} is negative")),
        _ => Err(format!("the weight {weight:e} is not a finite number below 1e290")),
    }
}
