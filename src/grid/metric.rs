//! The size of a grid's cells, which on a globe differs from row to row.

use std::sync::Arc;

use super::{Cell, Point};

/// How lengths are measured on a grid.
#[derive(Clone, Debug, Default)]
pub(crate) struct Metric {
    /// Every row's cell or, if they differ, the middle one's.
    pub cell: Cell,
    pub rows: Option<Arc<[Cell]>>,
    /// Whether the first column and the last are neighbours.
    pub wraps: bool,
}

impl Metric {
    #[inline]
    pub fn at(&self, row: usize) -> Cell {
        self.rows.as_ref().map_or(self.cell, |rows| rows[row.min(rows.len() - 1)])
    }

    /// The length of a step from a point. A long one must not cross rows whose cells differ much.
    pub fn measure(&self, from: Point, step: Point) -> f64 {
        if self.rows.is_none() {
            return self.cell.measure(step);
        }
        let [a, b] = [from, from + step].map(|end| self.at(end.y.round() as usize));
        Cell { dx: a.dx.midpoint(b.dx), dy: a.dy.midpoint(b.dy) }.measure(step)
    }
}

impl From<Cell> for Metric {
    fn from(cell: Cell) -> Self {
        Self { cell, ..Self::default() }
    }
}
