//! The ground under one step.
//!
//! A long step passes between other cells. Its height is interpolated wherever it crosses a line
//! between two of their centres, so that it cannot jump a ridge or a ditch.

use super::Terrain;
use crate::grid::Point;
use crate::solve::dijkstra::STEPS;

/// A point along a step, between two cells that are given as offsets from the step's start.
#[derive(Clone, Copy)]
struct Station {
    cells: [isize; 2],
    share: f64,
    /// The distance in the plane from the station before.
    run: f64,
}

pub(super) struct Steps<'a> {
    heights: &'a [f64],
    stations: [Vec<Station>; 32],
}

impl<'a> Steps<'a> {
    pub fn new(terrain: &'a Terrain) -> Self {
        let width = terrain.size().width as isize;
        let stations = STEPS.map(|(dx, dy)| {
            // Positions along the step count in parts of `whole`, so that they stay whole numbers.
            let whole = dx.abs().max(1) * dy.abs().max(1);
            let length = terrain.cell().measure(Point::new(dx as f64, dy as f64));
            let (mut stations, mut last) = (Vec::new(), 0);
            for along in 1..=whole {
                let (x, y) = (along * dx, along * dy);
                let cell = y.div_euclid(whole) * width + x.div_euclid(whole);
                let (next, rest) = match (x.rem_euclid(whole), y.rem_euclid(whole)) {
                    (0, 0) => (0, 0),
                    (0, rest) => (width, rest),
                    (rest, 0) => (1, rest),
                    _ => continue,
                };
                let run =
                    length * (along - std::mem::replace(&mut last, along)) as f64 / whole as f64;
                stations.push(Station {
                    cells: [cell, cell + next],
                    share: rest as f64 / whole as f64,
                    run,
                });
            }
            stations
        });
        Self { heights: terrain.heights.values(), stations }
    }

    /// The run and the rise of each straight piece of a step from the cell at index `from`.
    #[inline]
    pub fn pieces(&self, from: usize, step: usize) -> impl Iterator<Item = (f64, f64)> {
        let mut last = self.heights[from];
        self.stations[step].iter().map(move |station| {
            let [a, b] = station.cells.map(|cell| self.heights[from.wrapping_add_signed(cell)]);
            let height = a + (b - a) * station.share;
            (station.run, height - std::mem::replace(&mut last, height))
        })
    }
}
