//! Fast Marching as the textbook has it (Sethian, 1996).
//!
//! It is Dijkstra's algorithm with another update. The trial pixel with the least time cannot be
//! improved, so it is settled, and its neighbours get new trial times from the settled pixels round
//! them. A pixel may be on the heap several times; its first pop is the one that counts.

use super::eikonal::{self, Axis, Real};
use super::second_order::SecondOrder;
use super::{MinHeap, Problem};
use crate::grid::{Grid, Pixel, SIDES};

pub(super) fn march(problem: &Problem, second_order: Option<&SecondOrder>) -> Grid<f64> {
    let (size, total) = (problem.size(), problem.open.count());
    let mut settled = Grid::filled(size, f64::INFINITY);
    let mut waiting = match second_order {
        None => (*problem.open).clone(),
        Some(second_order) => second_order.movable.clone(),
    };
    let mut trial = MinHeap::default();
    for seed in problem.all_seeds() {
        trial.push(seed.start, size.index(seed.pixel));
    }

    let mut done = 0;
    while let Some((time, index)) = trial.pop_up_to(problem.limit) {
        if settled.values()[index].is_finite() {
            continue;
        }
        let pixel = size.pixel(index);
        settled[pixel] = time;
        waiting.set(pixel, false);
        for side in SIDES {
            let neighbour = pixel.step(side);
            if waiting.get(neighbour) {
                trial.push(
                    arrival(problem, second_order, &settled, neighbour),
                    size.index(neighbour),
                );
            }
        }
        done += 1;
        problem.progress.tick(done, total);
    }
    settled
}

/// When the front reaches `pixel`, as far as the settled pixels can tell.
#[inline]
fn arrival(
    problem: &Problem,
    second_order: Option<&SecondOrder>,
    settled: &Grid<f64>,
    pixel: Pixel,
) -> f64 {
    let at = |step| settled.get(pixel.step(step)).unwrap_or(f64::INFINITY);
    let (f, dx, dy) = (problem.slowness(pixel), problem.cell.dx, problem.cell.dy);
    if let Some(second_order) = second_order {
        let axis = |x: isize, y: isize| Axis {
            near: [at((-x, -y)), at((x, y))],
            far: [at((-2 * x, -2 * y)), at((2 * x, 2 * y))],
        };
        return eikonal::second_order(
            axis(1, 0),
            axis(0, 1),
            f,
            dx,
            dy,
            second_order.smooth.get(pixel).into(),
        );
    }
    let (a, b) = (at((-1, 0)).lesser(at((1, 0))), at((0, -1)).lesser(at((0, 1))));
    if dx == dy { eikonal::square(a, b, f * dx) } else { eikonal::oblong(a, b, f, dx, dy) }
}
