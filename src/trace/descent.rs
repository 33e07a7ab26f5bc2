//! Gradient descent on a marched field.
//!
//! Within a pixel the path runs straight along that pixel's upwind gradient, the one that the march
//! itself used. Such a gradient points only at earlier neighbours, so the path leaves through a
//! side into an earlier free pixel. It cannot stall, swing back or enter a wall.

use super::slope::{escape, fall};
use super::taut;
use crate::grid::{Cell, Mask, Pixel, Point, SIDES};
use crate::solve::Field;

/// A crossing is at most this far from the middle of a side, which keeps it off the corners of walls.
pub(super) const MOST_OFF_CENTRE: f64 = 0.49;
/// A pixel that is this many times as slow as those before and after it is worth stepping round.
const SLOWER: f64 = 2.0;
/// A long path is drawn taut in parts of this many points.
const PART: usize = 1 << 14;

/// The way down, in pixels, from the times at a pixel and at its four sides. Zero in a hollow.
#[inline(always)]
fn downhill(here: f64, [left, right, up, down]: [f64; 4], cell: Cell) -> Point {
    Point::new(
        fall(here, left, right) * (cell.dy / cell.dx),
        fall(here, up, down) * (cell.dx / cell.dy),
    )
}

/// The points from a reached pixel down to a source.
pub(super) fn descend(field: &Field, target: Pixel) -> Vec<Point> {
    // The descent is one long chain, so other threads draw its parts taut as they come.
    let (sender, parts) = std::sync::mpsc::channel();
    let mut count = 0;
    let last = rayon::in_place_scope(|scope| {
        walk_down(field, target, |line| {
            let (sender, number) = (sender.clone(), count);
            scope.spawn(move |_| drop(sender.send((number, line.finished()))));
            count += 1;
        })
        .finished()
    });
    let mut parts: Vec<_> = parts.try_iter().collect();
    parts.sort_by_key(|&(number, _)| number);
    taut::joined(parts.into_iter().map(|(_, part)| part).chain([last]).collect(), field)
}

/// Hands over the line so far whenever it grows long, and returns the rest.
fn walk_down<'a>(
    field: &'a Field,
    target: Pixel,
    mut hand_over: impl FnMut(Polyline<'a>),
) -> Polyline<'a> {
    let begin_at = |point: Point| Polyline { field, done: Vec::new(), stretch: vec![point] };
    let mut line = begin_at(target.centre());
    let (mut pixel, mut previous, mut offset) = (target, None, Point::default());
    // Rounding can leave a false hollow, so each time that is read must be below all before it.
    let mut floor = f64::INFINITY;
    let mut last_heading = Point::new(f64::INFINITY, 0.0);
    loop {
        let around = Around::new(field.free(), pixel);
        let is_source = field.sources().get(pixel);
        if around.is_tight() {
            line.pin(pixel, offset);
            // With one way on, there is no need to fetch the field from memory.
            if let Some(step) =
                previous.filter(|_| !is_source).and_then(|came| around.only_way_on(came))
            {
                (pixel, previous, offset) = (pixel.step(step), Some(step), entry(step, 0.0));
                continue;
            }
            offset = Point::default();
        } else {
            if let Some(&last) = line.stretch.last().filter(|_| line.stretch.len() > PART) {
                hand_over(std::mem::replace(&mut line, begin_at(last)));
            }
            line.stretch.push(pixel.centre() + offset);
        }
        let here = field.unsigned(pixel);
        let heading = heading_at(field, pixel);
        if heading != Point::default() && here <= floor {
            floor = here.next_down();
            let (mut step, mut along) = leave(offset, heading, around.is_tight());
            let is_steeper =
                heading.dot(heading) > SLOWER * SLOWER * last_heading.dot(last_heading);
            if let Some(came) = previous.filter(|_| is_steeper && !around.is_tight())
                && let Some(turn) = turn_past(field, pixel, came, heading)
            {
                let sign = |(dx, dy): (isize, isize)| MOST_OFF_CENTRE * (dx + dy) as f64;
                line.stretch.pop();
                line.stretch.push(pixel.centre() + entry(came, sign(turn)));
                (step, along) = (turn, -sign(came));
            }
            last_heading = heading;
            for aside in -2..=2 {
                field.prefetch(
                    pixel.step((6 * step.0 + 2 * aside * step.1, 4 * step.1 + aside * step.0)),
                );
            }
            (pixel, previous, offset) = (pixel.step(step), Some(step), entry(step, along));
        } else if is_source {
            break;
        } else {
            floor = floor.min(here).next_down();
            line.stretch.push(pixel.centre());
            let way_out = escape(field, pixel, floor);
            line.stretch.extend(way_out.iter().map(|pixel| pixel.centre()));
            (pixel, previous, offset) = (way_out[way_out.len() - 1], None, Point::default());
        }
    }
    line.pin(pixel, offset);
    line
}

#[inline(always)]
pub(super) fn heading_at(field: &Field, pixel: Pixel) -> Point {
    let sides = SIDES.map(|side| field.unsigned(pixel.step(side)));
    downhill(field.unsigned(pixel), sides, field.metric().at(pixel.y))
}

/// The sideways step that leads out of a slow pixel onto fast ground, if there is one. The path then
/// only touches a corner of the pixel, where its whole diagonal would cost twice what the field says.
fn turn_past(
    field: &Field,
    pixel: Pixel,
    came: (isize, isize),
    heading: Point,
) -> Option<(isize, isize)> {
    let (aside, onward) = if came.0 == 0 { (heading.x, heading.y) } else { (heading.y, heading.x) };
    let sign = aside.signum() as isize;
    let turn = if came.0 == 0 { (sign, 0) } else { (0, sign) };
    let is_fast = || SLOWER * heading_at(field, pixel.step(turn)).length() < heading.length();
    (aside != 0.0 && 2.0 * aside.abs() > onward.abs() && is_fast()).then_some(turn)
}

/// The side through which a line from `offset` leaves its pixel, and where along that side.
fn leave(offset: Point, heading: Point, by_the_middle: bool) -> ((isize, isize), f64) {
    let to_side = |at: f64, speed: f64| {
        if speed == 0.0 { f64::INFINITY } else { (0.5f64.copysign(speed) - at) / speed }
    };
    let heading = heading * (1.0 / heading.x.abs().max(heading.y.abs()));
    let (across, down) = (to_side(offset.x, heading.x), to_side(offset.y, heading.y));
    let (step, along) = if across <= down {
        ((heading.x.signum() as isize, 0), offset.y + across * heading.y)
    } else {
        ((0, heading.y.signum() as isize), offset.x + down * heading.x)
    };
    (step, if by_the_middle { 0.0 } else { along.clamp(-MOST_OFF_CENTRE, MOST_OFF_CENTRE) })
}

/// The offset from a pixel's centre at which a step enters it.
fn entry(step: (isize, isize), along: f64) -> Point {
    if step.0 == 0 {
        Point::new(along, -0.5 * step.1 as f64)
    } else {
        Point::new(-0.5 * step.0 as f64, along)
    }
}

/// Which of the 3 × 3 pixels round one are free, a bit each in reading order.
#[derive(Clone, Copy)]
struct Around(u64);

impl Around {
    #[inline]
    fn new(open: &Mask, pixel: Pixel) -> Self {
        let row = |dy: isize| open.bits(pixel.step((-1, dy))) & 7;
        Self(row(-1) | row(0) << 3 | row(1) << 6)
    }

    /// Whether the pixel is in a corridor one pixel wide: part of no free 2 × 2 square.
    #[inline]
    fn is_tight(self) -> bool {
        self.0 & self.0 >> 1 & self.0 >> 3 & self.0 >> 4 & 0b011_011 == 0
    }

    #[inline]
    fn only_way_on(self, came: (isize, isize)) -> Option<(isize, isize)> {
        let ways = self.0 & 0b010_101_010 & !(1 << (4 - came.0 - 3 * came.1));
        let bit = ways.trailing_zeros() as isize;
        ways.is_power_of_two().then_some((bit % 3 - 1, bit / 3 - 1))
    }
}

/// The path so far. It keeps to the middle of one-pixel corridors, and is drawn taut between them.
struct Polyline<'a> {
    field: &'a Field,
    done: Vec<Point>,
    /// The points since the last fixed one, which is the first.
    stretch: Vec<Point>,
}

impl Polyline<'_> {
    fn finished(mut self) -> Vec<Point> {
        self.stretch.dedup();
        self.done.extend(taut::tighten(&self.stretch, self.field));
        self.done
    }

    /// Fixes the path to the centre of a pixel that it entered at `offset`.
    fn pin(&mut self, pixel: Pixel, offset: Point) {
        let centre = pixel.centre();
        if let [last] = self.stretch[..] {
            let is_straight = self
                .done
                .last()
                .is_some_and(|&before| (last - before).dot(centre - last) == last.distance(before));
            if !is_straight && last != centre {
                self.done.push(last);
            }
        } else {
            self.stretch.extend([centre + offset, centre]);
            self.stretch.dedup();
            self.done.extend(taut::tighten(&self.stretch, self.field));
            self.done.pop();
        }
        self.stretch.clear();
        self.stretch.push(centre);
    }
}
