//! Plain values of a waypoint network: named nodes, their positions, and weighted edges.

mod links;
mod names;
mod positions;

pub(crate) use links::{Edge, Link, Links};
pub(crate) use names::{Names, without_point};
pub use positions::Positions;
pub(crate) use positions::{Direction, great_circle};

use crate::error::{Error, Result, not_negative};

/// The most nodes, and the most one-way links, that a network may have.
pub(crate) const MAX_NODES: usize = 1 << 30;

/// Nodes, numbered from 0 in the order that they were added, and the edges between them.
///
/// ```
/// use isofront::Network;
///
/// let mut roads = Network::two_way();
/// let [inn, mill, keep] = ["inn", "mill", "keep"].map(|name| roads.add_node(name));
/// roads.add_edge(inn, mill, 4.0)?;
/// roads.add_edge(mill, keep, 3.0)?;
/// roads.add_edge(inn, keep, 9.0)?;
///
/// let route = roads.route(inn, keep)?.expect("they are joined");
/// assert_eq!((route.nodes(), route.distance()), (&[inn, mill, keep][..], 7.0));
/// # Ok::<(), isofront::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Network {
    pub(crate) names: Names,
    pub(crate) positions: Option<Positions>,
    pub(crate) links: Links,
    pub(crate) is_directed: bool,
    /// Whether every weight is the distance between its edge's ends.
    pub(crate) is_measured: bool,
}

impl Network {
    /// An empty network whose edges go both ways.
    pub fn two_way() -> Self {
        Self {
            names: Names::default(),
            positions: None,
            links: Links::new(0, &[], false),
            is_directed: false,
            is_measured: false,
        }
    }

    /// An empty network whose edges go one way.
    pub fn one_way() -> Self {
        Self { is_directed: true, ..Self::two_way() }
    }

    /// A network with no edges yet, whose nodes are named by their numbers from 0.
    pub fn numbered(count: usize, is_one_way: bool) -> Result<Self> {
        if count > MAX_NODES {
            return Err(Error::TooLarge { what: "nodes", found: count as u128, limit: MAX_NODES });
        }
        Self::new(Names::numbered(0, count), &[], is_one_way)
    }

    pub(crate) fn new(names: Names, edges: &[Edge], is_directed: bool) -> Result<Self> {
        if edges.len() > MAX_NODES {
            return Err(Error::TooLarge {
                what: "edges",
                found: edges.len() as u128,
                limit: MAX_NODES,
            });
        }
        crate::grid::require_memory(24 * edges.len() + 8 * names.len())?;
        Ok(Self {
            links: Links::new(names.len(), edges, !is_directed),
            names,
            positions: None,
            is_directed,
            is_measured: false,
        })
    }

    /// The node of this name, which is added if it is new. A new node has no position, so the
    /// network then has none until [`Network::set_positions`] is called again.
    pub fn add_node(&mut self, name: &str) -> usize {
        let node = self.names.intern(name);
        if node == self.links.nodes() {
            self.links.add_node();
            self.positions = None;
        }
        node
    }

    /// Gives each node a position, in the nodes' order.
    pub fn set_positions(&mut self, positions: Positions) -> Result<()> {
        if positions.len() != self.node_count() {
            return Err(Error::invalid(format!(
                "{} positions do not fit {} nodes",
                positions.len(),
                self.node_count()
            )));
        }
        (self.positions, self.is_measured) = (Some(positions), false);
        Ok(())
    }

    /// Adds an edge. Of parallel edges the least counts, and a loop changes nothing.
    pub fn add_edge(&mut self, from: usize, to: usize, weight: f64) -> Result<()> {
        let weight = not_negative("a weight", weight)?;
        self.set_edge(from, to, Some(self.weight(from, to).map_or(weight, |old| old.min(weight))))
    }

    /// Adds many edges, each as `(from, to, weight)`. On a large network this is far quicker than
    /// adding them one by one.
    pub fn add_edges(
        &mut self,
        edges: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<()> {
        let checked = |(from, to, weight)| {
            Ok(Edge::new(self.require(from)?, self.require(to)?, not_negative("a weight", weight)?))
        };
        let all: Vec<_> = self.edges().chain(edges).map(checked).collect::<Result<_>>()?;
        (self.links, self.is_measured) = (
            Self::new(Names::numbered(0, self.node_count()), &all, self.is_directed)?.links,
            false,
        );
        Ok(())
    }

    /// Takes an edge out, as when a bridge falls. Fails if there is none.
    pub fn close_edge(&mut self, from: usize, to: usize) -> Result<()> {
        if self.weight(self.require(from)?, self.require(to)?).is_none() {
            return Err(Error::invalid(format!(
                "there is no edge from {:?} to {:?}",
                self.name(from),
                self.name(to)
            )));
        }
        self.set_edge(from, to, None)
    }

    pub(crate) fn set_edge(&mut self, from: usize, to: usize, weight: Option<f64>) -> Result<()> {
        if self.require(from)? != self.require(to)? {
            self.links.set(from, to, weight);
            if !self.is_directed {
                self.links.set(to, from, weight);
            }
            self.is_measured &= weight.is_none();
        }
        Ok(())
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.names.len()
    }

    /// The number of edges, with each two-way edge counted once.
    pub fn edge_count(&self) -> usize {
        self.links.count() / if self.is_directed { 1 } else { 2 }
    }

    /// Every edge as `(from, to, weight)`, with each two-way edge given once.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        let all = (0..self.node_count())
            .flat_map(|from| self.links.from(from).map(move |(to, weight)| (from, to, weight)));
        all.filter(|(from, to, _)| self.is_directed || from < to)
    }

    /// The node of this name.
    pub fn node(&self, name: &str) -> Result<usize> {
        self.names
            .find(name)
            .or_else(|| self.names.find(without_point(name)))
            .ok_or_else(|| Error::UnknownNode(name.into()))
    }

    /// A node's name, or an empty one if there is no such node.
    pub fn name(&self, node: usize) -> std::borrow::Cow<'_, str> {
        self.names.get(node)
    }

    /// The weight of the edge from one node to another, if there is one.
    pub fn weight(&self, from: usize, to: usize) -> Option<f64> {
        self.links.weight(self.require(from).ok()?, to)
    }

    /// Where the nodes are, if that is known.
    pub fn positions(&self) -> Option<&Positions> {
        self.positions.as_ref()
    }

    /// Whether the weights are kilometres on the globe.
    pub fn is_in_km(&self) -> bool {
        self.is_measured && self.positions.as_ref().is_some_and(Positions::is_on_globe)
    }

    pub(crate) fn require(&self, node: usize) -> Result<usize> {
        if node < self.node_count() {
            Ok(node)
        } else {
            Err(Error::UnknownNode(format!("#{node}")))
        }
    }
}
