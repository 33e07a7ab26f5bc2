//! The route whose worst step is least bad: the gentlest slope or the widest gap that will do.

use super::MinHeap;
use super::dijkstra::Moves;
use crate::grid::{Pixel, Size};

/// The least that the worst `badness(from, to, step)` on a route can be, and the pixel that such a
/// step leads to. Badness is not negative. `None` if no route of finite badness exists.
pub(crate) fn bottleneck<const N: usize>(
    size: Size,
    moves: &Moves<N>,
    [start, end]: [Pixel; 2],
    badness: impl Fn(usize, usize, usize) -> f64,
) -> Option<(f64, Pixel)> {
    let mut reached = vec![false; size.area()];
    let mut frontier = MinHeap::default();
    frontier.push(0.0, size.index(start));
    let mut flood = Vec::new();
    // Raise the level to the easiest step out, then flood all that needs no more than that.
    while let Some((level, gate)) = frontier.pop_up_to(f64::MAX) {
        if !std::mem::replace(&mut reached[gate], true) {
            flood.push(gate);
        }
        while let Some(from) = flood.pop() {
            if from == size.index(end) {
                return Some((level, size.pixel(gate)));
            }
            let exits = moves.exits(from);
            for k in (0..N).filter(|k| exits >> k & 1 == 1) {
                let to = from.wrapping_add_signed(moves.offsets[k]);
                if reached[to] {
                    continue;
                }
                match badness(from, to, k) {
                    step if step <= level => {
                        reached[to] = true;
                        flood.push(to);
                    }
                    step => frontier.push(step, to),
                }
            }
        }
    }
    None
}
