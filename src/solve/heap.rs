//! Fast Marching as the textbook has it (Sethian, 1996).
//!
//! It is Dijkstra's algorithm with another update. The trial pixel with the least time cannot be
//! improved, so it is settled, and its neighbours get new trial times from the pixels round
//! them. A pixel may be on the heap several times; its first pop is the one that counts.

use super::eikonal::{self, Stencil};
use super::second_order::SecondOrder;
use super::{MinHeap, Setup};
use crate::error::Result;
use crate::grid::{Cell, Grid, Pixel, SIDES};

/// A pixel is a wall (0), open to a new time, a source that must keep its own, or settled.
const OPEN: u8 = 1;
const FIXED: u8 = 2;
const SETTLED: u8 = 3;

/// Times and states row by row, with a border of wall so that no step needs a test of bounds.
struct Pixels<'a> {
    times: &'a mut [f64],
    states: &'a mut [u8],
    stride: usize,
}

const BORDER: usize = 2;

pub(super) fn march(setup: &Setup, second_order: Option<&SecondOrder>) -> Result<Grid<f64>> {
    let open = setup.open.padded(BORDER);
    let (padded, total) = (open.size(), open.count());
    let mut times = Grid::filled(padded, f64::INFINITY);
    let mut states = Grid::from_rows(padded, |y, row| open.stamp(y, row, OPEN));
    let pixels =
        Pixels { times: times.values_mut(), states: states.values_mut(), stride: padded.width };

    let place = |pixel: Pixel| padded.index(Pixel::new(pixel.x + BORDER, pixel.y + BORDER));
    let mut trial = MinHeap::default();
    for seed in setup.all_seeds() {
        let index = place(seed.pixel);
        pixels.times[index] = pixels.times[index].min(seed.start);
        pixels.states[index] = if second_order.is_some() { FIXED } else { OPEN };
        trial.push(seed.start, index);
    }

    let (mut done, mut limit) = (0usize, setup.limit);
    while let Some((_, index)) = trial.pop_up_to(limit) {
        if std::mem::replace(&mut pixels.states[index], SETTLED) == SETTLED {
            continue;
        }
        for (dx, dy) in SIDES {
            let next = index.wrapping_add_signed(dy * pixels.stride as isize + dx);
            if pixels.states[next] == OPEN {
                let time = pixels.arrival(next, setup, second_order);
                if time < pixels.times[next] {
                    pixels.times[next] = time;
                    trial.push(time, next);
                }
            }
        }
        done += 1;
        if done.is_multiple_of(1 << 12) {
            limit = setup.horizon(|target| pixels.times[place(target)]);
            setup.progress.report(done, total)?;
        }
    }
    Ok(times.cropped(Pixel::new(BORDER, BORDER), setup.size()))
}

impl Pixels<'_> {
    /// When the front reaches a pixel, as far as its neighbours can tell.
    #[inline]
    fn arrival(&self, index: usize, setup: &Setup, second_order: Option<&SecondOrder>) -> f64 {
        let pixel = || Pixel::new(index % self.stride - BORDER, index / self.stride - BORDER);
        let f = if setup.speed.is_some() { setup.slowness(pixel()) } else { 1.0 };
        let Cell { dx, dy } =
            if setup.metric.rows.is_some() { setup.metric.at(pixel().y) } else { setup.cell() };
        if let Some(second_order) = second_order {
            // A trial time is an upper bound, which does first order no harm, but extrapolates wrongly.
            let settled =
                |at: usize| if self.states[at] == SETTLED { self.times[at] } else { f64::INFINITY };
            let axis = |step: usize| Stencil {
                near: [settled(index - step), settled(index + step)],
                far: [settled(index - 2 * step), settled(index + 2 * step)],
            };
            return eikonal::second_order(
                axis(1),
                axis(self.stride),
                f,
                dx,
                dy,
                second_order.smooth.get(pixel()).into(),
            );
        }
        let [a, b] = [1, self.stride]
            .map(|step| eikonal::min(self.times[index - step], self.times[index + step]));
        if dx == dy { eikonal::square(a, b, f * dx) } else { eikonal::anisotropic(a, b, f, dx, dy) }
    }
}
