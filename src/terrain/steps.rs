//! The ground under one step.
//!
//! A long step passes between other cells. Its height is interpolated wherever it crosses a line
//! between two of their centres, so that it cannot jump a ridge or a ditch.

use super::TerrainRef;
use crate::solve::moves::{Columns, STEPS};

/// A point along a step, between two cells that are given as offsets from the step's start.
#[derive(Clone, Copy)]
struct Station {
    cells: [isize; 2],
    /// How far it is from the first of them to the second.
    between: f64,
    /// The share of the step that lies between it and the station before.
    share: f64,
}

pub(super) struct Steps<'a> {
    heights: &'a [f64],
    columns: Columns,
    /// For each kind of column and each step.
    stations: [[Vec<Station>; 32]; Columns::KINDS],
}

impl<'a> Steps<'a> {
    pub fn new(terrain: &TerrainRef<'a>) -> Self {
        let columns = Columns::new(terrain.size().width, terrain.metric());
        let stations = std::array::from_fn(|kind| {
            STEPS.map(|step| stations(step, |cell| columns.offset(kind, cell)))
        });
        Self { heights: terrain.heights.values(), columns, stations }
    }

    /// The mean over each straight piece of a step of some value that each cell has.
    #[inline]
    pub fn means(
        &self,
        from: usize,
        step: usize,
        value: impl Fn(usize) -> f64,
    ) -> impl Iterator<Item = f64> {
        let mut last = value(from);
        self.stations[self.columns.kind(from)][step].iter().map(move |station| {
            let [a, b] = station.cells.map(|cell| value(from.wrapping_add_signed(cell)));
            let here = a + (b - a) * station.between;
            here.midpoint(std::mem::replace(&mut last, here))
        })
    }

    /// The run and the rise of each straight piece of a step of this length, from the cell at index `from`.
    #[inline]
    pub fn pieces(
        &self,
        from: usize,
        step: usize,
        length: f64,
    ) -> impl Iterator<Item = (f64, f64)> {
        let mut last = self.heights[from];
        self.stations[self.columns.kind(from)][step].iter().map(move |station| {
            let [a, b] = station.cells.map(|cell| self.heights[from.wrapping_add_signed(cell)]);
            let height = a + (b - a) * station.between;
            (station.share * length, height - std::mem::replace(&mut last, height))
        })
    }
}

fn stations((dx, dy): (isize, isize), offset: impl Fn((isize, isize)) -> isize) -> Vec<Station> {
    // Positions along the step count in parts of `whole`, so that they stay whole numbers.
    let whole = dx.abs().max(1) * dy.abs().max(1);
    let (mut stations, mut last) = (Vec::new(), 0);
    for along in 1..=whole {
        let (x, y) = ((along * dx).div_euclid(whole), (along * dy).div_euclid(whole));
        let (next, rest) = match ((along * dx).rem_euclid(whole), (along * dy).rem_euclid(whole)) {
            (0, 0) => ((x, y), 0),
            (0, rest) => ((x, y + 1), rest),
            (rest, 0) => ((x + 1, y), rest),
            _ => continue,
        };
        let share = (along - std::mem::replace(&mut last, along)) as f64 / whole as f64;
        stations.push(Station {
            cells: [(x, y), next].map(&offset),
            between: rest as f64 / whole as f64,
            share,
        });
    }
    stations
}
