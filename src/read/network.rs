//! A network from a file of edges, a file of nodes, or both.

use std::path::Path;

use super::edge_list::{EdgeList, NetworkFiles};
use super::input::with_input;
use super::nodes::Nodes;
use super::{dimacs, edges, nodes};
use crate::error::{Error, Result};
use crate::grid::require_memory;
use crate::network::{Edge, Network};

/// With no edges given every pair is joined, which is refused for more nodes than this.
const MOST_JOINED: usize = 20_000;

type ChooseHubs<'a> = &'a dyn Fn(&Network) -> Result<Vec<usize>>;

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
        Self::open_around(files, None)
    }

    /// As [`Network::open_with`]. But where every pair of nodes would be joined, only the pairs are
    /// that have one of the `hubs`, which is given the nodes' names to choose from.
    pub(crate) fn open_around(files: &NetworkFiles, hubs: Option<ChooseHubs>) -> Result<Self> {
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
            (None, Some(nodes)) => {
                let unjoined = || Self::new(nodes.names.clone(), &[], false);
                every_pair(nodes, hubs.map(|hubs| hubs(&unjoined()?)).transpose()?)?
            }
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

fn every_pair(nodes: &Nodes, hubs: Option<Vec<usize>>) -> Result<EdgeList> {
    let count = nodes.names.len();
    let edges = match hubs {
        Some(hubs) => {
            require_memory(size_of::<Edge>() * hubs.len() * count)?;
            hubs.into_iter()
                .flat_map(|hub| (0..count).map(move |to| Edge::new(hub, to, f64::NAN)))
                .collect()
        }
        None if count > MOST_JOINED => {
            return Err(Error::TooLarge {
                what: "nodes with every pair joined",
                found: count as u128,
                limit: MOST_JOINED,
            });
        }
        None => {
            require_memory(20 * count * count)?;
            (0..count)
                .flat_map(|from| (from + 1..count).map(move |to| Edge::new(from, to, f64::NAN)))
                .collect()
        }
    };
    Ok(EdgeList { names: nodes.names.clone(), edges, is_directed: false })
}
