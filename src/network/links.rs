//! Each node's outgoing links, packed end to end and sorted by where they lead.

use std::ops::Range;

use crate::grid::Buffer;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub from: u32,
    pub to: u32,
    pub weight: f64,
}

impl Edge {
    pub fn new(from: usize, to: usize, weight: f64) -> Self {
        Self { from: from as u32, to: to as u32, weight }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Links {
    /// Where each node's links begin, and last where they all end.
    starts: Buffer<u32>,
    links: Buffer<Link>,
}

#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, packed(4))] // a quarter less memory for a search to fetch
pub(crate) struct Link {
    pub to: u32,
    pub weight: f64,
}

impl Links {
    /// Drops loops, and all but the least of parallel edges.
    pub fn new(nodes: usize, edges: &[Edge], both_ways: bool) -> Self {
        let one_way = || {
            edges.iter().filter(|edge| edge.from != edge.to).flat_map(
                |&Edge { from, to, weight }| {
                    [(from, to, weight), (to, from, weight)]
                        .into_iter()
                        .take(1 + usize::from(both_ways))
                },
            )
        };
        let mut ends = vec![0u32; nodes + 1];
        one_way().for_each(|(from, ..)| ends[from as usize + 1] += 1);
        (0..nodes).for_each(|node| ends[node + 1] += ends[node]);
        let mut buffer = Buffer::zeroed(ends[nodes] as usize);
        let links = &mut buffer[..];
        for (from, to, weight) in one_way() {
            links[ends[from as usize] as usize] = Link { to, weight };
            ends[from as usize] += 1;
        }

        let (mut starts, mut kept, mut start) = (Buffer::zeroed(nodes + 1), 0, 0);
        for (next_start, &end) in starts[1..].iter_mut().zip(&ends) {
            let own = std::mem::replace(&mut start, end as usize)..end as usize;
            links[own.clone()].sort_unstable_by_key(|link| (link.to, link.weight.to_bits()));
            let first = kept;
            for index in own {
                if kept == first || links[kept - 1].to != links[index].to {
                    links[kept] = links[index];
                    kept += 1;
                }
            }
            *next_start = kept as u32;
        }
        buffer.truncate(kept);
        Self { starts, links: buffer }
    }

    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn count(&self) -> usize {
        self.links.len()
    }

    pub fn add_node(&mut self) {
        self.starts.growable().push(self.links.len() as u32);
    }

    #[inline]
    fn span(&self, node: usize) -> Range<usize> {
        self.starts[node] as usize..self.starts[node + 1] as usize
    }

    /// Where each of a node's links leads, and its weight.
    #[inline]
    pub fn from(&self, node: usize) -> impl Iterator<Item = (usize, f64)> {
        self.links[self.span(node)].iter().map(|link| (link.to as usize, link.weight))
    }

    /// As `from`, for a loop that calls it millions of times.
    pub fn lookup<'a>(&'a self) -> impl Fn(usize) -> &'a [Link] {
        let (starts, links) = (&self.starts[..], &self.links[..]);
        move |node| &links[starts[node] as usize..starts[node + 1] as usize]
    }

    pub fn weights(&self) -> impl Iterator<Item = f64> {
        self.links.iter().map(|link| link.weight)
    }

    fn find(&self, from: usize, to: usize) -> Result<usize, usize> {
        let span = self.span(from);
        let found = self.links[span.clone()].binary_search_by_key(&to, |link| link.to as usize);
        found.map(|at| span.start + at).map_err(|at| span.start + at)
    }

    pub fn weight(&self, from: usize, to: usize) -> Option<f64> {
        self.find(from, to).ok().map(|at| self.links[at].weight)
    }

    /// Adds or changes a link or, with `None`, removes it.
    pub fn set(&mut self, from: usize, to: usize, weight: Option<f64>) {
        match (self.find(from, to), weight) {
            (Ok(at), Some(weight)) => self.links[at].weight = weight,
            (Ok(at), None) => {
                self.links.growable().remove(at);
                self.starts[from + 1..].iter_mut().for_each(|start| *start -= 1);
            }
            (Err(at), Some(weight)) => {
                self.links.growable().insert(at, Link { to: to as u32, weight });
                self.starts[from + 1..].iter_mut().for_each(|start| *start += 1);
            }
            (Err(_), None) => {}
        }
    }

    pub fn reversed(&self) -> Self {
        let backwards = |from| self.from(from).map(move |(to, weight)| Edge::new(to, from, weight));
        Self::new(self.nodes(), &(0..self.nodes()).flat_map(backwards).collect::<Vec<_>>(), false)
    }
}
