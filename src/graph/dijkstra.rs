//! Dijkstra's search from one node.

use prefetch_index::prefetch_index;

use super::NONE;
use crate::error::Result;
use crate::grid::{Buffer, quantile, strided};
use crate::network::{Link, Links, Network};
use crate::solve::Buckets;

/// What a search notes for each node that it reaches.
#[derive(Clone, Copy)]
pub(super) enum Note {
    /// The node before it.
    Parent,
    /// The node after the start on the way to it.
    FirstHop,
}

/// A search's scratch space, which can be used again.
pub(super) struct Search<'a> {
    links: &'a Links,
    buckets: Buckets,
}

impl<'a> Search<'a> {
    pub fn new(links: &'a Links) -> Self {
        Self { links, buckets: Buckets::new(bucket_width(links)) }
    }

    /// Fills `distances` and `notes`. With a `goal`, it stops once that node's are final.
    /// Of equally short ways, the one found first is kept, so ties always break alike.
    pub fn run(
        &mut self,
        start: usize,
        goal: Option<usize>,
        distances: &mut [f64],
        notes: &mut [i32],
        note: Note,
    ) {
        distances.fill(f64::INFINITY);
        notes.fill(NONE);
        self.buckets.lower(distances, start, 0.0);
        let links = self.links.lookup();
        let horizon = |distances: &[f64], _| Ok(goal.map_or(f64::INFINITY, |goal| distances[goal]));
        let searched = self.buckets.drain(
            distances,
            horizon,
            #[inline(always)]
            |buckets, distances, from| {
                let here = distances[from];
                for some in links(from).chunks(64) {
                    // Which links gain cannot be predicted, so find them with no branch.
                    let gain = |(i, link): (usize, &Link)| {
                        u64::from(here + link.weight < distances[link.to as usize]) << i
                    };
                    let mut gains: u64 = some.iter().enumerate().map(gain).sum();
                    while gains != 0 {
                        let Link { to, weight } = some[gains.trailing_zeros() as usize];
                        gains &= gains - 1;
                        notes[to as usize] = match note {
                            Note::Parent => from as i32,
                            Note::FirstHop if from == start => to as i32,
                            Note::FirstHop => notes[from],
                        };
                        buckets.lower(distances, to as usize, here + weight);
                        prefetch_index(links(to as usize), 0);
                    }
                }
            },
        );
        searched.expect("only a horizon can fail, and this one does not");
    }
}

/// A width that most nodes have no lighter edge than, so that few are expanded twice.
fn bucket_width(links: &Links) -> f64 {
    let lightest = |node| {
        links.from(node).map(|(_, weight)| weight).filter(|&weight| weight > 0.0).reduce(f64::min)
    };
    quantile(strided(links.nodes(), 31).filter_map(lightest), 0.5)
        .map_or(1.0, |median| median.max(1e-300))
}

/// A way through a network.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub(super) nodes: Vec<usize>,
    pub(super) distance: f64,
}

impl Route {
    /// The nodes in order, both ends included.
    pub fn nodes(&self) -> &[usize] {
        &self.nodes
    }

    /// The sum of its edges' weights.
    pub fn distance(&self) -> f64 {
        self.distance
    }
}

/// The shortest routes from one node to all others.
#[derive(Clone, Debug)]
pub struct Routes {
    distances: Buffer<f64>,
    parents: Buffer<i32>,
}

impl Routes {
    /// The distance to each node: infinite if there is no route.
    pub fn distances(&self) -> &[f64] {
        &self.distances
    }

    /// The route to one node, or `None` if there is none.
    pub fn to(&self, node: usize) -> Option<Route> {
        let distance = self.distances.get(node).copied().filter(|distance| distance.is_finite())?;
        let mut nodes: Vec<_> =
            std::iter::successors(Some(node), |&at| usize::try_from(self.parents[at]).ok())
                .collect();
        nodes.reverse();
        Some(Route { nodes, distance })
    }
}

impl Network {
    /// The shortest route between two nodes, or `None` if there is none.
    pub fn route(&self, from: usize, to: usize) -> Result<Option<Route>> {
        Ok(self.search(self.require(from)?, Some(self.require(to)?)).to(to))
    }

    /// The shortest routes from one node to all others.
    pub fn routes_from(&self, from: usize) -> Result<Routes> {
        Ok(self.search(self.require(from)?, None))
    }

    fn search(&self, start: usize, goal: Option<usize>) -> Routes {
        let mut routes = Routes {
            distances: Buffer::zeroed(self.node_count()),
            parents: Buffer::zeroed(self.node_count()),
        };
        Search::new(&self.links).run(
            start,
            goal,
            &mut routes.distances,
            &mut routes.parents,
            Note::Parent,
        );
        routes
    }
}
