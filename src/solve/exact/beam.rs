//! The geometry of one beam of sight: what it sees in the next row, and what is left of it.
//!
//! Relative to the beam's root, `u` runs along the beam and `v` across it. Every slope is a ratio of
//! two exact half-integers, so slopes that are equal in truth are equal as floats.

use super::sight::{Root, Schedule, UNSEEN, WALL};
use crate::grid::{Cell, Mask, Point, Size};

/// Widens tests of whether a cell is touched, so that rounding loses none.
const SLACK: f64 = 1e-7;

/// The rays from a root whose slopes lie in a closed interval within -1 to 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Beam {
    pub root: u32,
    /// Whether `u` runs along y.
    vertical: bool,
    /// 1 if `u` runs the same way as its axis, and otherwise -1.
    heading: i8,
    /// The `u` of the row that comes next.
    row: f64,
    low: f64,
    high: f64,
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
    fn turned(&self, point: Point) -> Point {
        if self.vertical { Point::new(point.y, point.x) } else { point }
    }
}

/// A wall's corner that casts a shadow.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub at: Point,
    pub seen_by: Beam,
    /// The slope of the ray that grazes it.
    slope: f64,
    /// 1 if the wall is on the side of greater `v`, and otherwise -1.
    side: i8,
    /// Whether it is on the wall's far side, so that the shadow wraps round behind the wall.
    is_far: bool,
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

/// Each pixel's root, and the roots.
pub(super) struct View<'a> {
    pub owners: &'a mut [u32],
    pub roots: &'a [Root],
}

/// The state that advancing a beam needs besides the result.
pub(super) struct Scene {
    cell: Cell,
    /// The grid's vertices that have become roots.
    claimed: Mask,
    /// Intervals of slope that another root serves better.
    cuts: Vec<(f64, f64)>,
    /// The pixels seen so far, and the rows crossed.
    pub painted: usize,
    pub advances: usize,
}

/// One row of cells across a beam, in the beam's axes.
struct Row {
    root: Root,
    /// The root's position, with `x` along the beam's axis.
    origin: Point,
    cell: Cell,
    /// The index of the row's first cell, and the steps to the next cell and the next row.
    first: usize,
    across: usize,
    onward: isize,
    near: f64,
    far: f64,
}

impl Row {
    #[inline(always)]
    fn index(&self, cell: usize) -> usize {
        self.first + cell * self.across
    }

    #[inline(always)]
    fn v(&self, cell: usize) -> f64 {
        f64::from(cell as u32) - self.origin.y
    }
}

impl Scene {
    pub fn new(size: Size, cell: Cell) -> Self {
        Self { cell, claimed: Mask::empty(size), cuts: Vec::new(), painted: 0, advances: 0 }
    }

    /// Marks a corner as a root, unless it is one already.
    pub fn claim(&mut self, corner: Point) -> bool {
        let is_new = !self.claimed.get(vertex(corner));
        self.claimed.set(vertex(corner), true);
        is_new
    }

    /// Moves a beam on, row by row, until it ends or leaves the current band.
    #[inline(always)]
    pub fn follow(&mut self, view: &mut View, mut beam: Beam, schedule: &mut Schedule) {
        let (root, size) = (view.roots[beam.root as usize], self.claimed.size());
        let (origin, sides) =
            (beam.turned(root.at), beam.turned(Point::new(self.cell.dx, self.cell.dy)));
        let (along, across, cells) =
            if beam.vertical { (size.width, 1, size.width) } else { (1, size.width, size.height) };
        let mut row = Row {
            root,
            origin,
            cell: Cell { dx: sides.x, dy: sides.y },
            first: whole(origin.x + f64::from(beam.heading) * beam.row) as usize * along,
            across,
            onward: along as isize * isize::from(beam.heading),
            near: if beam.row > 0.5 { beam.row - 0.5 } else { 0.0 },
            far: beam.row + 0.5,
        };
        while let Some(next) = self.advance(view, &row, cells, beam, schedule) {
            beam = next;
            (row.first, row.near, row.far) =
                (row.first.wrapping_add_signed(row.onward), row.far, row.far + 1.0);
        }
    }

    /// Moves a beam across one row of `cells` cells. Returns one of the pieces that are due next.
    #[inline(always)]
    fn advance(
        &mut self,
        view: &mut View,
        row: &Row,
        cells: usize,
        beam: Beam,
        schedule: &mut Schedule,
    ) -> Option<Beam> {
        let cell_at = |v: f64| whole(row.origin.y + v).clamp(0, cells as i32 - 1) as usize;
        let first = cell_at(beam.low * if beam.low < 0.0 { row.far } else { row.near } - SLACK);
        let last = cell_at(beam.high * if beam.high > 0.0 { row.far } else { row.near } + SLACK);
        prefetch_index::prefetch_index(
            &*view.owners,
            row.index(first).wrapping_add_signed(4 * row.onward),
        );
        self.advances += 1;

        let (mut next, mut start) = (None, first);
        while start <= last {
            let owners = &*view.owners;
            let end =
                (start..last + 1).find(|&cell| owners[row.index(cell)] == WALL).unwrap_or(last + 1);
            if start < end {
                let walls = [(start > first).then(|| start - 1), (end <= last).then_some(end)];
                if let Some(piece) = self.clip(owners, row, beam, walls, schedule) {
                    self.painted += self.paint(view, row, &piece, start..end);
                    self.pass_on(row, piece, schedule, &mut next);
                }
            }
            start = end + 1;
        }
        next
    }

    /// The part of a beam that passes between the walls at the ends of a free run. The corners that
    /// it grazes are queued. Two walls that meet at a corner leave no width, so nothing slips through.
    #[inline(always)]
    fn clip(
        &self,
        owners: &[u32],
        row: &Row,
        beam: Beam,
        walls: [Option<usize>; 2],
        schedule: &mut Schedule,
    ) -> Option<Beam> {
        let silhouette = |wall: usize, side: i8| {
            let edge = row.v(wall) - 0.5 * f64::from(side);
            let is_far = f64::from(side) * edge >= 0.0;
            let depth = if is_far { row.far } else { row.near };
            (wall, side, is_far, Point::new(depth, edge), edge / depth)
        };
        let below = walls[0].map(|wall| silhouette(wall, -1)).filter(|found| found.4 >= beam.low);
        let above = walls[1].map(|wall| silhouette(wall, 1)).filter(|found| found.4 <= beam.high);
        let (low, high) =
            (below.map_or(beam.low, |found| found.4), above.map_or(beam.high, |found| found.4));
        if low >= high {
            return None;
        }
        for (wall, side, is_far, offset, slope) in [below, above].into_iter().flatten() {
            let other_row = if is_far { row.onward } else { -row.onward };
            let is_free =
                |cell: usize| owners[row.index(cell).wrapping_add_signed(other_row)] != WALL;
            if is_free(wall) && is_free(wall.wrapping_add_signed(-isize::from(side))) {
                let at = beam
                    .turned(row.origin + Point::new(offset.x * f64::from(beam.heading), offset.y));
                if !self.claimed.get(vertex(at)) {
                    let distance = row.root.distance + row.cell.measure(offset);
                    schedule
                        .add_corner(distance, Corner { at, seen_by: beam, slope, side, is_far });
                }
            }
        }
        Some(Beam { low, high, ..beam })
    }

    /// Gives the root the pixels that it sees and improves, and notes the rays that rivals beat.
    #[inline(always)]
    fn paint(
        &mut self,
        view: &mut View,
        row: &Row,
        beam: &Beam,
        run: std::ops::Range<usize>,
    ) -> usize {
        let (owners, u, mut painted) = (&mut *view.owners, beam.row, 0);
        let in_view = beam.low * u - SLACK..=beam.high * u + SLACK;
        self.cuts.clear();
        for cell in run {
            let (owner, v) = (&mut owners[row.index(cell)], row.v(cell));
            let is_seen = in_view.contains(&v);
            if *owner == UNSEEN {
                *owner = if is_seen { beam.root } else { UNSEEN };
                painted += usize::from(is_seen);
            } else if *owner != beam.root {
                let rival = &view.roots[*owner as usize];
                let offset = beam.turned(rival.at) - row.origin;
                let (here, there) =
                    (Point::new(u, v), Point::new(offset.x * f64::from(beam.heading), offset.y));
                let distance = row.root.distance + row.cell.measure(here);
                let loss = distance - (rival.distance + row.cell.measure(here - there));
                if loss < 0.0 && is_seen {
                    *owner = beam.root;
                } else if u > 0.0 && loss > 1e-9 * row.cell.dy + 1e-12 * distance {
                    self.cut(here, there, loss / row.cell.dy);
                }
            }
        }
        painted
    }

    /// The pixel `here` is nearer by way of the root `there`, by `loss` cell widths.
    #[inline(always)]
    fn cut(&mut self, here: Point, there: Point, loss: f64) {
        // A ray that crosses the rival's line to this pixel is beaten from that crossing onwards.
        let turn = there.y * here.x - here.y * there.x;
        if there.x <= here.x && turn != 0.0 {
            let (a, b) = (
                here.y / here.x,
                if there.x > 0.0 { there.y / there.x } else { 2f64.copysign(turn) },
            );
            self.cuts.push(if a < b { (a, b) } else { (b, a) });
        }
        // A loss this large holds for the whole width of the cell.
        if loss > 1.001 {
            self.cuts.push(((here.y - 0.5) / here.x, (here.y + 0.5) / here.x));
        }
    }

    /// Schedules what the cuts leave of a beam for its next row, but keeps the last that is due in `next`.
    #[inline(always)]
    fn pass_on(&mut self, row: &Row, beam: Beam, schedule: &mut Schedule, next: &mut Option<Beam>) {
        let mut emit = |low: f64, high: f64| {
            if low < high {
                let flattest = if low > 0.0 { low } else { high.min(0.0) };
                let distance =
                    row.root.distance + row.far * row.cell.measure(Point::new(1.0, flattest));
                let piece = Beam { row: beam.row + 1.0, low, high, ..beam };
                if !schedule.is_due(distance) {
                    schedule.add_beam(distance, piece);
                } else if let Some(earlier) = next.replace(piece) {
                    schedule.add_beam(0.0, earlier);
                }
            }
        };
        if self.cuts.len() > 1 {
            self.cuts.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        }
        let mut low = beam.low;
        for &(from, to) in &self.cuts {
            emit(low, from.min(beam.high));
            low = low.max(to);
        }
        emit(low, beam.high);
    }
}

/// The pixel whose lower right corner this is.
#[inline(always)]
fn vertex(corner: Point) -> (usize, usize) {
    (whole(corner.x - 0.5) as usize, whole(corner.y - 0.5) as usize)
}

/// The nearest whole number. Adding 1.5 × 2⁵² leaves it in the lowest bits, with no test for overflow.
#[inline(always)]
fn whole(value: f64) -> i32 {
    (value + (3u64 << 51) as f64).to_bits() as i32
}
