//! Distances and next hops between all pairs of nodes, or from a few of them.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::dijkstra::{Note, Route, Search};
use super::{floyd, hops};
use crate::error::{Error, Result};
use crate::grid::{Buffer, Grid, Pixel, Size, require_memory};
use crate::network::Network;
use crate::progress::{Progress, Verdict};

/// The most nodes that a whole table may have. Its memory is 12 bytes for each pair.
pub const MAX_TABLE_NODES: usize = 20_000;

/// How a table is computed. The distances are the same, but for rounding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableMethod {
    /// Whichever should be faster.
    #[default]
    Auto,
    /// Floyd-Warshall: best where most pairs have an edge.
    Floyd,
    /// Dijkstra from every node: best where edges are few.
    Dijkstra,
}

/// Distances and next hops, kept right as the network changes. It owns its network.
///
/// ```
/// use isofront::{Network, Table, TableMethod};
///
/// let mut roads = Network::two_way();
/// let [inn, mill, keep] = ["inn", "mill", "keep"].map(|name| roads.add_node(name));
/// roads.add_edges([(inn, mill, 4.0), (mill, keep, 3.0), (inn, keep, 9.0)])?;
///
/// let mut table = Table::new(roads, TableMethod::Auto)?;
/// assert_eq!((table.distance(inn, keep), table.next_hop(inn, keep)), (7.0, Some(mill)));
/// table.close_edge(mill, keep)?; // the bridge falls
/// assert_eq!((table.distance(inn, keep), table.next_hop(inn, keep)), (9.0, Some(keep)));
/// # Ok::<(), isofront::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Table {
    pub(super) network: Network,
    /// The node that each row starts from, if the table is not whole.
    pub(super) only: Option<Vec<usize>>,
    pub(super) stride: usize,
    pub(super) distances: Buffer<f64>,
    pub(super) hops: Buffer<i32>,
    method: TableMethod,
}

impl Table {
    /// Computes all pairs. Fails above [`MAX_TABLE_NODES`].
    pub fn new(network: Network, method: TableMethod) -> Result<Self> {
        Self::with_progress(network, method, |_| {})
    }

    /// As [`Table::new`], with `callback` told the share of the work done, from 0 to 1. It can cancel.
    pub fn with_progress<V: Verdict>(
        network: Network,
        method: TableMethod,
        callback: impl Fn(f64) -> V + Send + Sync + 'static,
    ) -> Result<Self> {
        Self::reporting_to(network, method, &Progress::new(callback))
    }

    /// As [`Table::with_progress`], with a callback that is already wrapped.
    pub fn reporting_to(
        network: Network,
        method: TableMethod,
        progress: &Progress,
    ) -> Result<Self> {
        let count = network.node_count();
        if count > MAX_TABLE_NODES {
            return Err(Error::TooLarge {
                what: "nodes",
                found: count as u128,
                limit: MAX_TABLE_NODES,
            });
        }
        // Nanoseconds for one row, as measured with AVX-512.
        let (by_floyd, by_dijkstra) = (
            0.025 * (count * count) as f64,
            20.0 * count as f64 + 1.2 * network.links.count() as f64,
        );
        let method = match method {
            TableMethod::Auto if by_floyd < by_dijkstra => TableMethod::Floyd,
            TableMethod::Auto => TableMethod::Dijkstra,
            chosen => chosen,
        };
        let mut table = Self::blank(network, None, method)?;
        match method {
            TableMethod::Floyd => table.fill_by_floyd(progress)?,
            _ => table.search_rows(&vec![true; count], progress)?,
        }
        hops::untangle(&table.network.links, &mut table.hops, table.stride);
        Ok(table)
    }

    /// Computes only the rows that start from these nodes, for a network too large for a whole table.
    pub fn only(network: Network, starts: &[usize]) -> Result<Self> {
        starts.iter().try_for_each(|&node| network.require(node).map(drop))?;
        let (found, limit) =
            (starts.len() as u128 * network.node_count() as u128, MAX_TABLE_NODES.pow(2));
        if found > limit as u128 {
            return Err(Error::TooLarge { what: "pairs", found, limit });
        }
        let mut table = Self::blank(network, Some(starts.to_vec()), TableMethod::Dijkstra)?;
        table.search_rows(&vec![true; starts.len()], &Progress::default())?;
        Ok(table)
    }

    fn blank(network: Network, only: Option<Vec<usize>>, method: TableMethod) -> Result<Self> {
        let stride = network.node_count().max(1).next_multiple_of(floyd::PADDING);
        let cells = stride * only.as_ref().map_or(stride, Vec::len);
        require_memory(12 * cells)?;
        Ok(Self {
            network,
            only,
            stride,
            distances: Buffer::zeroed(cells),
            hops: Buffer::zeroed(cells),
            method,
        })
    }

    fn fill_by_floyd(&mut self, progress: &Progress) -> Result<()> {
        let (links, stride) = (&self.network.links, self.stride);
        for (from, row) in self.distances.chunks_mut(stride).enumerate() {
            row.fill(f64::INFINITY);
            row[from] = 0.0;
            if from < links.nodes() {
                links.from(from).for_each(|(to, weight)| row[to] = weight);
            }
        }
        floyd::close(&mut self.distances, stride, progress)?;
        let (distances, rows) = (&self.distances[..], &mut self.hops[..links.nodes() * stride]);
        let fill = |scratch: &mut Vec<f64>, (from, row): (usize, &mut [i32])| {
            hops::from_distances(links, distances, stride, from, row, scratch)
        };
        if stride < floyd::FEWEST_FOR_THREADS {
            let mut scratch = Vec::new();
            rows.chunks_mut(stride).enumerate().for_each(|row| fill(&mut scratch, row));
        } else {
            rows.par_chunks_mut(stride).enumerate().for_each_init(Vec::new, fill);
        }
        Ok(())
    }

    /// Runs Dijkstra's search for each row that is `wanted`.
    pub(super) fn search_rows(&mut self, wanted: &[bool], progress: &Progress) -> Result<()> {
        let (links, starts, done) = (&self.network.links, self.starts(), AtomicUsize::new(0));
        let rows =
            self.distances.par_chunks_mut(self.stride).zip(self.hops.par_chunks_mut(self.stride));
        let rows = rows.zip(starts).zip(wanted).filter(|(_, is_wanted)| **is_wanted);
        rows.try_for_each_init(
            || Search::new(links),
            |search, (((distances, hops), start), _)| {
                search.run(start, None, distances, hops, Note::FirstHop);
                progress.report(done.fetch_add(1, Ordering::Relaxed) + 1, wanted.len())
            },
        )
    }

    /// The distances and the next hops, in the table's own memory: a row for each start and a column
    /// for each node. A hop of -1 is none. Fails if the table is empty.
    pub fn into_grids(self) -> Result<(Grid<f64>, Grid<i32>)> {
        let size = Size::new(self.network.node_count(), self.starts().len())?;
        let padded = Size { width: self.stride, ..size };
        let (distances, hops) =
            (Grid::from_buffer(padded, self.distances), Grid::from_buffer(padded, self.hops));
        Ok((distances.cropped(Pixel::default(), size), hops.cropped(Pixel::default(), size)))
    }

    /// The network as it now stands.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// The method that was used, which is never [`TableMethod::Auto`].
    pub fn method(&self) -> TableMethod {
        self.method
    }

    /// The node that each row starts from.
    pub fn starts(&self) -> Vec<usize> {
        self.only.clone().unwrap_or_else(|| (0..self.network.node_count()).collect())
    }

    fn row(&self, from: usize) -> Option<std::ops::Range<usize>> {
        let row = self.only.as_ref().map_or(self.network.require(from).ok(), |only| {
            only.iter().position(|&start| start == from)
        })?;
        Some(row * self.stride..row * self.stride + self.network.node_count())
    }

    /// The distances from one node to all. Empty if the table has no row for it.
    pub fn distances_from(&self, from: usize) -> &[f64] {
        &self.distances[self.row(from).unwrap_or_default()]
    }

    pub(crate) fn hops_from(&self, from: usize) -> &[i32] {
        &self.hops[self.row(from).unwrap_or_default()]
    }

    /// The length of the shortest route: infinite if there is none, or the table has no row for `from`.
    pub fn distance(&self, from: usize, to: usize) -> f64 {
        self.distances_from(from).get(to).copied().unwrap_or(f64::INFINITY)
    }

    /// The node after `from` on the shortest route. `None` if there is no route, or it has arrived.
    pub fn next_hop(&self, from: usize, to: usize) -> Option<usize> {
        usize::try_from(*self.hops_from(from).get(to)?).ok()
    }

    /// The shortest route, or `None` if there is none.
    pub fn route(&self, from: usize, to: usize) -> Option<Route> {
        if self.only.is_some() {
            return self.network.route(from, to).ok().flatten();
        }
        let distance = Some(self.distance(from, to)).filter(|distance| distance.is_finite())?;
        Some(Route {
            nodes: std::iter::successors(Some(from), |&at| self.next_hop(at, to)).collect(),
            distance,
        })
    }
}
