//! Dijkstra's search from one node.
//!
//! Nodes wait in buckets of distance instead of a heap. An edge lighter than a bucket is wide can
//! improve a node that was already expanded, which is then expanded again (Meyer and Sanders, 2003).

use prefetch_index::prefetch_index;

use super::NONE;
use crate::error::Result;
use crate::grid::Buffer;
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
    batch: Vec<u32>,
}

impl<'a> Search<'a> {
    pub fn new(links: &'a Links) -> Self {
        Self { links, buckets: Buckets::new(bucket_width(links)), batch: Vec::new() }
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
        distances[start] = 0.0;
        self.buckets.clear();
        self.buckets.push(0.0, start);
        let links = self.links.lookup();
        while self
            .buckets
            .take_next(&mut self.batch, goal.map_or(f64::INFINITY, |goal| distances[goal]))
        {
            for from in self.batch.iter().map(|&from| from as usize) {
                let here = distances[from];
                if self.buckets.has_passed(here) {
                    continue;
                }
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
                            Note::FirstHop => {
                                if from == start {
                                    to as i32
                                } else {
                                    notes[from]
                                }
                            }
                        };
                        let old = std::mem::replace(&mut distances[to as usize], here + weight);
                        self.buckets.lower(old, here + weight, to as usize);
                        prefetch_index(links(to as usize), 0);
                    }
                }
            }
        }
    }
}

/// A width that most nodes have no lighter edge than, so that few are expanded twice.
fn bucket_width(links: &Links) -> f64 {
    let lightest = |node| {
        links.from(node).map(|(_, weight)| weight).filter(|&weight| weight > 0.0).reduce(f64::min)
    };
    let mut sample: Vec<f64> =
        (0..links.nodes()).step_by((links.nodes() / 31) | 1).filter_map(lightest).collect();
    sample.sort_unstable_by(f64::total_cmp);
    sample.get(sample.len() / 2).map_or(1.0, |median| median.max(1e-300))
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
