//! Junctions and runs, read off a sketch.

use std::collections::HashMap;

use super::Sketch;
use crate::grid::{Pixel, Point, SIDES, line_length};
use crate::network::Network;

/// A stub counts as a dead end if it reaches this many corridors' widths past the edge of its junction.
const LEAST_STUB: f64 = 0.55;

pub(super) struct Run {
    pub ends: [usize; 2],
    /// From the first end to the second.
    pub line: Vec<Point>,
    pub is_tunnel: bool,
}

/// The first nodes are the given points: the start, the end, and then the two mouths of each tunnel.
pub(super) struct Graph {
    pub nodes: Vec<Point>,
    pub runs: Vec<Run>,
}

/// From the start to the end.
pub(super) struct Way {
    pub nodes: Vec<usize>,
    /// With a tunnel from each to the next.
    pub stretches: Vec<Vec<Point>>,
}

impl Graph {
    pub fn of(sketch: &Sketch, points: &[Pixel], width: f64) -> Self {
        let ways = |at: Pixel| {
            SIDES.map(|side| at.step(side)).into_iter().filter(|&next| sketch.lines.get(next))
        };
        let mut pixels = sketch.anchors.clone();
        pixels.extend(sketch.lines.pixels().filter(|&at| ways(at).count() != 2));
        pixels.sort_unstable();
        pixels.dedup();
        let ids: HashMap<Pixel, usize> = pixels.iter().copied().zip(points.len()..).collect();
        let mut is_node = crate::grid::Mask::empty(sketch.lines.size());
        pixels.iter().for_each(|&at| is_node.set(at, true));
        let nodes: Vec<_> = points
            .iter()
            .map(|point| point.centre())
            .chain(pixels.iter().map(|&at| sketch.place(at)))
            .collect();

        let straight = |ends: [usize; 2], is_tunnel| Run {
            ends,
            line: ends.map(|end| nodes[end]).into(),
            is_tunnel,
        };
        let mut runs: Vec<_> = sketch
            .anchors
            .iter()
            .enumerate()
            .map(|(point, anchor)| straight([point, ids[anchor]], false))
            .collect();
        runs.extend((2..points.len()).step_by(2).map(|mouth| straight([mouth, mouth + 1], true)));
        for (&first, second) in
            pixels.iter().flat_map(|first| ways(*first).map(move |second| (first, second)))
        {
            let (mut before, mut at, mut line) =
                (first, second, vec![sketch.place(first), sketch.place(second)]);
            while !is_node.get(at)
                && let Some(next) = ways(at).find(|&next| next != before)
            {
                (before, at) = (at, next);
                line.push(sketch.place(at));
            }
            // Each run is walked from both its ends.
            if (first, second) < (at, before) {
                runs.push(Run { ends: [ids[&first], ids[&at]], line, is_tunnel: false });
            }
        }
        let mut graph = Self { nodes, runs };
        if let Some(room) = &sketch.room {
            let rooms = points
                .iter()
                .map(|_| f64::INFINITY)
                .chain(pixels.iter().map(|&at| room[at].into()));
            graph.prune(&rooms.collect::<Vec<_>>(), width);
        }
        graph
    }

    pub fn runs_at(&self) -> Vec<Vec<usize>> {
        let mut all = vec![Vec::new(); self.nodes.len()];
        for (id, run) in self.runs.iter().enumerate() {
            run.ends.into_iter().for_each(|end| all[end].push(id));
        }
        all
    }

    /// The number of connected parts that have runs.
    pub fn parts(&self, runs_at: &[Vec<usize>]) -> usize {
        let (mut is_seen, mut count) = (vec![false; self.nodes.len()], 0);
        for first in (0..self.nodes.len()).filter(|&node| !runs_at[node].is_empty()) {
            count += usize::from(!is_seen[first]);
            let mut waiting = vec![first];
            while let Some(node) = waiting.pop() {
                if !std::mem::replace(&mut is_seen[node], true) {
                    waiting.extend(runs_at[node].iter().flat_map(|&id| self.runs[id].ends));
                }
            }
        }
        count
    }

    /// Drops the branches that a skeleton sends into corners. `rooms` is infinite for a node to keep.
    fn prune(&mut self, rooms: &[f64], width: f64) {
        let (mut runs_at, mut is_kept) = (self.runs_at(), vec![true; self.runs.len()]);
        // How far the ground reaches beyond each node, by the branches that it has lost.
        let mut reaches = rooms.to_vec();
        let mut tips: Vec<_> =
            (0..self.nodes.len()).filter(|&node| runs_at[node].len() == 1).collect();
        while let Some(tip) = tips.pop() {
            let [id] = runs_at[tip][..] else { continue };
            let root = self.runs[id].ends.into_iter().sum::<usize>() - tip;
            let reach = reaches[tip]
                + self.nodes[tip]
                    .distance(self.nodes[root])
                    .max(0.7 * line_length(&self.runs[id].line));
            if reach < rooms[root] + LEAST_STUB * width && rooms[root].is_finite() {
                (is_kept[id], reaches[root]) = (false, reaches[root].max(reach));
                runs_at[tip].clear();
                runs_at[root].retain(|&other| other != id);
                tips.push(root);
            }
        }
        let mut is_kept = is_kept.into_iter();
        self.runs.retain(|_| is_kept.next() == Some(true));
    }

    /// The shortest.
    pub fn way(&self) -> Option<Way> {
        let mut network = Network::numbered(self.nodes.len(), false).ok()?;
        network
            .add_edges(
                self.runs.iter().map(|run| (run.ends[0], run.ends[1], line_length(&run.line))),
            )
            .ok()?;
        let (nodes, runs_at) = (network.route(0, 1).ok()??.nodes().to_vec(), self.runs_at());
        let mut stretches = vec![vec![self.nodes[0]]];
        for pair in nodes.windows(2) {
            let between = runs_at[pair[0]]
                .iter()
                .map(|&id| &self.runs[id])
                .filter(|run| run.ends.contains(&pair[1]));
            let run = between.min_by_key(|run| line_length(&run.line).to_bits())?;
            let mut line = run.line.clone();
            if run.ends[0] != pair[0] {
                line.reverse();
            }
            if run.is_tunnel {
                stretches.push(Vec::new());
            }
            stretches.last_mut()?.extend(&line[1..]);
        }
        Some(Way { nodes, stretches })
    }
}
