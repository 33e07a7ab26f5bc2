//! Next hops: reading them off finished distances, and making sure that they never loop.

use super::NONE;
use super::dijkstra::{Note, Search};
use crate::network::Links;
use crate::simd::vectorised;

/// An edge lighter than this share of the longest route can be lost in rounding.
const NEGLIGIBLE: f64 = 1e-9;

/// Fills one row of next hops: for each target, the neighbour with the least edge plus distance on.
///
/// Only an edge that is itself a shortest route can begin one, and there are usually few of those.
pub(super) fn from_distances(
    links: &Links,
    distances: &[f64],
    stride: usize,
    from: usize,
    hops: &mut [i32],
    best: &mut Vec<f64>,
) {
    let row = |node: usize| &distances[node * stride..][..links.nodes()];
    let useful: Vec<_> = links.from(from).filter(|&(to, weight)| weight <= row(from)[to]).collect();
    hops.fill(NONE);
    best.clear();
    best.resize(links.nodes(), f64::INFINITY);
    if useful.len() + 1 < links.nodes() {
        vectorised!({
            for &(next, weight) in &useful {
                for ((best, hop), on) in best.iter_mut().zip(hops.iter_mut()).zip(row(next)) {
                    let is_better = weight + on < *best;
                    (*best, *hop) =
                        if is_better { (weight + on, next as i32) } else { (*best, *hop) };
                }
            }
        });
    }
    useful.iter().for_each(|&(next, _)| hops[next] = next as i32);
    hops[from] = NONE;
}

/// Each row is right by itself, but two nodes with a weightless edge between them can each name the
/// other. Any target that this happens for gets its hops afresh from one search backwards, which
/// makes a tree.
pub(super) fn untangle(links: &Links, hops: &mut [i32], stride: usize) {
    let count = links.nodes();
    let lightest = links.weights().fold(f64::INFINITY, f64::min);
    if lightest > NEGLIGIBLE * links.weights().fold(0.0, f64::max) * count as f64 {
        return;
    }
    let loops_towards = |&target: &usize| has_loop(count, |node| hops[node * stride + target]);
    let tangled: Vec<_> = (0..count).filter(loops_towards).collect();
    if tangled.is_empty() {
        return;
    }
    let (reversed, mut distances, mut parents) =
        (links.reversed(), vec![0.0; count], vec![NONE; count]);
    let mut search = Search::new(&reversed);
    for target in tangled {
        search.run(target, None, &mut distances, &mut parents, Note::Parent);
        for (from, &parent) in parents.iter().enumerate() {
            hops[from * stride + target] = parent;
        }
    }
}

fn has_loop(count: usize, next: impl Fn(usize) -> i32) -> bool {
    let mut walked_by = vec![usize::MAX; count];
    (0..count).any(|start| {
        let mut at = Some(start);
        while let Some(node) = at.filter(|&node| walked_by[node] == usize::MAX) {
            walked_by[node] = start;
            at = usize::try_from(next(node)).ok();
        }
        at.is_some_and(|node| walked_by[node] == start)
    })
}
