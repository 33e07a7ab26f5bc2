//! The size of a grid's cells, which on a globe differs from row to row.

use std::sync::Arc;

use super::{Cell, Lattice, Point, Shape, Size};

/// How lengths are measured on a grid.
#[derive(Clone, Debug)]
pub(crate) struct Metric {
    /// Every row's cell or, if they differ, the middle one's.
    pub cell: Cell,
    pub rows: Option<Arc<[Cell]>>,
    /// Whether the first column and the last are neighbours, and likewise for rows and pages.
    pub wraps: [bool; 3],
    /// The number of pages that the grid holds.
    pub depth: usize,
}

impl Metric {
    pub fn lattice(&self, size: Size) -> Lattice {
        Lattice::new(Shape::of_stack(size, self.depth), self.wraps)
    }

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
        Cell::flat(a.dx.midpoint(b.dx), a.dy.midpoint(b.dy)).measure(step)
    }
}

impl From<Cell> for Metric {
    fn from(cell: Cell) -> Self {
        Self { cell, rows: None, wraps: [false; 3], depth: 1 }
    }
}

impl Default for Metric {
    fn default() -> Self {
        Cell::UNIT.into()
    }
}
