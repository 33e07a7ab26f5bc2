//! Routes and tables on a waypoint network.

use super::timings::{Timings, timed};
use crate::error::{Error, Result};
use crate::graph::{Route, Routes, Table, TableMethod};
use crate::network::Network;
use crate::progress::Progress;
use crate::read::NetworkFiles;

/// What `isofront graph` does.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GraphTask {
    /// The network.
    pub files: NetworkFiles,
    /// Edges to take out, each as two names with a comma between. A name may hold commas itself.
    pub closed: Vec<String>,
    /// Who is told how a table is going.
    pub progress: Progress,
}

/// What [`GraphTask::route`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct RouteResult {
    /// The network, less its closed edges.
    pub network: Network,
    /// The start.
    pub from: usize,
    /// The end, if one was named.
    pub to: Option<usize>,
    /// The way there, if there is one.
    pub route: Option<Route>,
    /// The ways to every node, if they were asked for or no end was named.
    pub all: Option<Routes>,
    /// Where the time went.
    pub timings: Timings,
}

/// What [`GraphTask::table`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct TableResult {
    /// Its network may lack edges that none of its rows could use.
    pub table: Table,
    /// The number of edges, those included.
    pub edge_count: usize,
    /// Where the time went.
    pub timings: Timings,
}

impl GraphTask {
    /// The shortest route from one node to another, and to `all` the rest too if that is wanted.
    pub fn route(&self, from: &str, to: Option<&str>, all: bool) -> Result<RouteResult> {
        let mut timings = Timings::default();
        let (network, _) =
            timed(&mut timings.read, || self.close(Network::open_with(&self.files)?))?;
        let (from, to) =
            (network.node(from.trim())?, to.map(|to| network.node(to.trim())).transpose()?);
        let (route, all) = timed(&mut timings.solve, || match to {
            Some(to) if !all => network.route(from, to).map(|route| (route, None)),
            _ => network.routes_from(from).map(|all| (to.and_then(|to| all.to(to)), Some(all))),
        })?;
        Ok(RouteResult { network, from, to, route, all, timings })
    }

    /// Distances and next hops from every node or, if any are named, from `only` those.
    pub fn table(&self, method: TableMethod, only: &[String]) -> Result<TableResult> {
        let mut timings = Timings::default();
        let nodes = |network: &Network| {
            only.iter().map(|name| network.node(name.trim())).collect::<Result<Vec<_>>>()
        };
        // Where every pair is joined, a route has a second edge only to get round one that is closed.
        let hubs = |network: &Network| {
            let mut hubs = nodes(network)?;
            for edge in &self.closed {
                hubs.extend(ends_of(network, edge)?);
            }
            Ok(hubs)
        };
        let open = || Network::open_around(&self.files, (!only.is_empty()).then_some(&hubs));
        let (network, closed) = timed(&mut timings.read, || self.close(open()?))?;
        let count = network.node_count();
        let edge_count = if self.files.edges.is_some() {
            network.edge_count()
        } else {
            count * count.saturating_sub(1) / 2 - closed
        };
        let starts = nodes(&network)?;
        let table = timed(&mut timings.solve, || match only {
            [] => Table::reporting_to(network, method, &self.progress),
            _ => Table::only(network, &starts),
        })?;
        Ok(TableResult { table, edge_count, timings })
    }

    /// Also counts the edges that were closed. Naming one twice is no fault.
    fn close(&self, mut network: Network) -> Result<(Network, usize)> {
        let mut done = Vec::new();
        for edge in &self.closed {
            let [from, to] = ends_of(&network, edge)?;
            if !(done.contains(&[from, to])
                || done.contains(&[to, from]) && network.weight(from, to).is_none())
            {
                network.close_edge(from, to)?;
                done.push([from, to]);
            }
        }
        Ok((network, done.len()))
    }
}

fn ends_of(network: &Network, edge: &str) -> Result<[usize; 2]> {
    let split_at = |(at, _): (usize, _)| {
        Ok([network.node(edge[..at].trim())?, network.node(edge[at + 1..].trim())?])
    };
    edge.match_indices(',').map(split_at).reduce(Result::or).unwrap_or_else(|| {
        Err(Error::invalid(format!(
            "{edge:?} is no edge to close: give two nodes with a comma between"
        )))
    })
}
