//! Roots, the beams of sight that they send out, and the corners that those graze.
//!
//! Relative to the beam's root, `u` runs along the beam and `v` across it. Every slope is a ratio of
//! two exact half-integers, so slopes that are equal in truth are equal as floats.

use crate::grid::{Cell, Point};

pub(super) const UNSEEN: u32 = 0;
pub(super) const WALL: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Root {
    /// In the coordinates of the padded grid.
    pub at: Point,
    pub distance: f64,
    /// The root before this one, or `UNSEEN` for a source.
    pub parent: u32,
    /// The index of the pixel where the path begins.
    pub source: u32,
}

impl Root {
    /// The distance to a point by way of this root.
    #[inline]
    pub fn reach(&self, point: Point, cell: Cell) -> f64 {
        self.distance + cell.measure(point - self.at)
    }
}

/// The rays from a root whose slopes lie in a closed interval within -1 to 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Beam {
    pub root: u32,
    /// Whether `u` runs along y.
    pub vertical: bool,
    /// 1 if `u` runs the same way as its axis, and otherwise -1.
    pub heading: i8,
    /// The `u` of the row that comes next.
    pub row: f64,
    pub low: f64,
    pub high: f64,
}

impl Beam {
    /// The four beams that see all round a source, each with the step that it heads in.
    pub fn round_source(root: u32) -> [(Self, (isize, isize)); 4] {
        crate::grid::SIDES.map(|(dx, dy)| {
            (
                Self {
                    root,
                    vertical: dx == 0,
                    heading: (dx + dy) as i8,
                    row: 0.0,
                    low: -1.0,
                    high: 1.0,
                },
                (dx, dy),
            )
        })
    }

    /// Swaps a point between the grid's axes and the beam's.
    #[inline(always)]
    pub fn turned(&self, point: Point) -> Point {
        if self.vertical { Point::new(point.y, point.x) } else { point }
    }
}

/// A wall's corner that casts a shadow.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub at: Point,
    pub seen_by: Beam,
    /// The slope of the ray that grazes it.
    pub slope: f64,
    /// 1 if the wall is on the side of greater `v`, and otherwise -1.
    pub side: i8,
    /// Whether it is on the wall's far side, so that the shadow wraps round behind the wall.
    pub is_far: bool,
}

impl Corner {
    /// The beams that light this corner's shadow.
    pub fn shadow(&self, root: u32) -> impl Iterator<Item = Beam> {
        let Beam { vertical, heading, .. } = self.seen_by;
        let between = |vertical, heading, a: f64, b: f64| {
            (a != b).then(|| Beam {
                root,
                vertical,
                heading,
                row: 0.5,
                low: a.min(b),
                high: a.max(b),
            })
        };
        let onward = between(
            vertical,
            heading,
            self.slope,
            if self.is_far { self.side.into() } else { 0.0 },
        );
        let behind = between(!vertical, self.side, 0.0, heading.into()).filter(|_| self.is_far);
        onward.into_iter().chain(behind)
    }
}
