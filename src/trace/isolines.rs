//! Lines of equal distance, by marching squares.
//!
//! A square with a wall at any corner is passed over, so no line crosses a wall.

use std::collections::HashMap;

use rayon::prelude::*;

use crate::error::{Error, Result, positive};
use crate::grid::{
    Pixel, Point, Size, line_length, quantile, round_step, rounded, rows_per_task, simplify,
    strided,
};
use crate::solve::Field;

/// A line of fewer pixels than this shows only the grid.
const SPECK: f64 = 3.0;
/// How far a line may be moved to smooth away the stairs of drawn sources, in pixels.
const STAIRS: f64 = 0.35;

/// All the lines along which a field has one value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Isoline {
    /// The value.
    pub level: f64,
    /// In pixels. A closed line ends at its first point.
    pub lines: Vec<Vec<Point>>,
}

impl Field {
    /// The smooth lines at each multiple of `interval`, from the lowest up. The default is a round
    /// number. They stop at three times the [usual range](Field::usual_range). Fails in a volume, and if the lines would lie within a pixel of each other.
    pub fn isolines(&self, interval: Option<f64>) -> Result<Vec<Isoline>> {
        if self.shape().depth() > 1 {
            return Err(Error::NotOnePage(self.shape().depth()));
        }
        interval.map(|interval| self.require_apart(interval, 1.0)).transpose()?;
        let usual = self.usual_range();
        let interval = interval.unwrap_or_else(|| round_interval(usual));
        let last = 3.0 * usual.1.max(0.0);
        let mut lines = contours(self, interval, 64, 0.01);
        lines.retain(|(level, line)| {
            f64::from(*level) * interval <= last && line_length(line) >= SPECK
        });
        lines.sort_by_key(|&(level, _)| level);
        let isoline = |same: &mut [(i32, Vec<Point>)]| Isoline {
            // Dividing gives 0.3 where multiplying gives 0.30000000000000004.
            level: if interval < 1.0 {
                f64::from(same[0].0) / interval.recip()
            } else {
                f64::from(same[0].0) * interval
            },
            lines: same.iter_mut().map(|(_, line)| std::mem::take(line)).collect(),
        };
        Ok(lines.chunk_by_mut(|a, b| a.0 == b.0).map(isoline).collect())
    }

    /// As [`Field::range`], but with a few far greater times left out, as from the top of a cliff.
    pub fn usual_range(&self) -> (f64, f64) {
        let (least, most) = self.range();
        let sample =
            strided(self.size().area(), 5003).map(|index| self.get(self.size().pixel(index)));
        let usual =
            (!self.is_euclidean()).then(|| quantile(sample.filter(|time| time.is_finite()), 0.9));
        (
            least,
            usual
                .flatten()
                .filter(|&usual| usual > 0.0 && most > 4.0 * usual)
                .map_or(most, |usual| 1.5 * usual),
        )
    }

    /// Fails unless lines at this interval usually lie so many pixels apart.
    pub(crate) fn require_apart(&self, interval: f64, pixels: f64) -> Result<()> {
        let least = pixels * self.usual_rise();
        if positive("the interval", interval)? < least {
            let least = least as f32;
            return Err(Error::invalid(format!(
                "contours {interval} apart would run together; they must be at least {least} apart"
            )));
        }
        Ok(())
    }

    /// How much the field usually changes from one pixel to the next.
    pub(crate) fn usual_rise(&self) -> f64 {
        let rise = |index: usize| {
            let at = self.size().pixel(index);
            let [across, down] =
                [(1, 0), (0, 1)].map(|step| self.get(at.step(step)) - self.get(at));
            across.hypot(down)
        };
        let rises = strided(self.size().area(), 2003).map(rise);
        quantile(rises.filter(|rise| rise.is_finite() && *rise > 0.0), 0.5).unwrap_or(0.0)
    }
}

/// The interval between contours when none is given.
pub(crate) fn round_interval((low, high): (f64, f64)) -> f64 {
    round_step(high - low, 16.0)
}

/// A level's number, and the index of a pixel's right (even) or lower (odd) link to its neighbour.
type Crossing = (i32, u32);

/// Every piece has the lower ground on the same hand, so one's end is the next one's start.
struct Piece {
    from: (Crossing, Point),
    to: (Crossing, Point),
}

/// The lines at each multiple of `interval`, with their levels' numbers, but no more than `most`
/// through one pixel. They are true to within `tolerance` pixels.
pub(crate) fn contours(
    field: &Field,
    interval: f64,
    most: usize,
    tolerance: f64,
) -> Vec<(i32, Vec<Point>)> {
    let (size, per_interval) = (field.size(), 1.0 / interval);
    let rows_each = rows_per_task(size.width).max(16);
    let pieces: Vec<Piece> = (0..size.height - 1)
        .into_par_iter()
        .step_by(rows_each)
        .flat_map_iter(|top| {
            let (mut upper, mut lower, mut pieces) =
                (vec![0.0; size.width], vec![0.0; size.width], Vec::new());
            let mut crossed = vec![0u64; size.width.div_ceil(64)];
            let mut flags = vec![false; size.width - 1];
            let read = |y, row: &mut Vec<f64>| {
                field.read_row(y, row);
                row.iter_mut().for_each(|value| *value *= per_interval);
            };
            read(top, &mut upper);
            for y in top..(top + rows_each).min(size.height - 1) {
                read(y + 1, &mut lower);
                crate::simd::vectorised!({
                    for (flag, (((&a, &b), &c), &d)) in flags
                        .iter_mut()
                        .zip(upper.iter().zip(&upper[1..]).zip(&lower).zip(&lower[1..]))
                    {
                        let level = a.floor();
                        *flag =
                            ((b.floor() != level) | (c.floor() != level) | (d.floor() != level))
                                & (a + b + c + d).is_finite();
                    }
                });
                crate::grid::Mask::pack(&flags, &mut crossed, |flag| flag);
                let busy = (0..).step_by(64).zip(&crossed).filter(|(_, word)| **word != 0);
                for x in busy.flat_map(|(first, word)| {
                    (0..64).filter(move |bit| word >> bit & 1 == 1).map(move |bit| first + bit)
                }) {
                    let corners = [upper[x], upper[x + 1], lower[x + 1], lower[x]];
                    cut_square(corners, Pixel { x, y }, size.width, most, &mut pieces);
                }
                std::mem::swap(&mut upper, &mut lower);
            }
            pieces
        })
        .collect();
    let smooth = |(level, mut line): (i32, Vec<Point>)| {
        line.dedup();
        if field.shapes().is_some() {
            line = relaxed(&line);
        }
        run_out(&mut line, size);
        // Each round of cutting corners leaves them a quarter as deep.
        for _ in 0..(0.1 / tolerance).log(4.0).ceil().min(3.0) as usize {
            line = rounded(&line);
        }
        (level, simplify(&line, tolerance))
    };
    join(&pieces).into_par_iter().map(smooth).collect()
}

/// The line pulled smooth, with each point on a short leash.
fn relaxed(line: &[Point]) -> Vec<Point> {
    let (mut now, last) = (line.to_vec(), line.len() - 1);
    for _ in 0..if last > 3 { 24 } else { 0 } {
        let moved = |i: usize| {
            let [before, after] = match i {
                _ if 0 < i && i < last => [now[i - 1], now[i + 1]],
                _ if line[0] == line[last] => [now[last - 1], now[1]],
                _ => return line[i],
            };
            let step = now[i].towards(before.towards(after, 0.5), 0.6) - line[i];
            line[i] + step * (STAIRS / step.dot(step).sqrt()).min(1.0)
        };
        now = (0..=last).map(moved).collect();
    }
    now
}

/// Leads an end that is on the outermost pixels' centres on to the grid's edge.
fn run_out(line: &mut Vec<Point>, size: Size) {
    let far = Pixel::new(size.width - 1, size.height - 1).centre();
    for _ in 0..2 {
        line.reverse();
        let [first, .., before, end] = line[..] else { return };
        let step = end - before;
        let outward = [(end.x, step.x, far.x), (end.y, step.y, far.y)]
            .into_iter()
            .find(|&(at, step, far)| at == 0.0 && step < 0.0 || at == far && step > 0.0);
        if let Some((_, outward, _)) = outward.filter(|_| first != end) {
            let to = end + step * (0.5 / outward.abs()).min(1.5 / step.length());
            line.push(Point::new(to.x.clamp(-0.5, far.x + 0.5), to.y.clamp(-0.5, far.y + 0.5)));
        }
    }
}

/// `corners` are in units of the interval, clockwise from the top left.
fn cut_square(
    corners: [f64; 4],
    Pixel { x, y }: Pixel,
    width: usize,
    most: usize,
    pieces: &mut Vec<Piece>,
) {
    let places = [(0, 0), (1, 0), (1, 1), (0, 1)]
        .map(|(dx, dy)| Point::new((x + dx) as f64, (y + dy) as f64));
    let first = 2 * (y * width + x);
    let links = [first, first + 3, first + 2 * width, first + 1];
    let (low, high) = corners
        .iter()
        .fold((f64::MAX, f64::MIN), |(low, high), &value| (low.min(value), high.max(value)));
    for level in ((low.floor() + 1.0) as i32..=high.floor() as i32).take(most) {
        let is_above = |corner: usize| corners[corner % 4] >= f64::from(level);
        let crossing = |side: usize| {
            let (a, b) = (side % 4, (side + 1) % 4);
            (
                (level, links[a] as u32),
                places[a].towards(
                    places[b],
                    (f64::from(level) - corners[a]) / (corners[b] - corners[a]),
                ),
            )
        };
        for rises in (0..4).filter(|&side| !is_above(side) && is_above(side + 1)) {
            let falls = (rises + 1..).find(|&side| !is_above(side + 1));
            pieces.extend(falls.map(|falls| Piece { from: crossing(rises), to: crossing(falls) }));
        }
    }
}

fn join(pieces: &[Piece]) -> Vec<(i32, Vec<Point>)> {
    let starting_at: HashMap<Crossing, usize> =
        pieces.iter().enumerate().map(|(i, piece)| (piece.from.0, i)).collect();
    let next: Vec<Option<usize>> =
        pieces.par_iter().map(|piece| starting_at.get(&piece.to.0).copied()).collect();
    let (mut follows_another, mut used) = (vec![false; pieces.len()], vec![false; pieces.len()]);
    next.iter().flatten().for_each(|&i| follows_another[i] = true);
    // Open lines first, from their loose ends. All that is left is loops.
    let starts = (0..pieces.len()).filter(|&i| !follows_another[i]).chain(0..pieces.len());
    let line_from = |start: usize| {
        let chain = std::iter::successors(Some(start), |&i| next[i])
            .take_while(|&i| !std::mem::replace(&mut used[i], true));
        let mut line: Vec<_> = chain.map(|i| pieces[i].to.1).collect();
        (!line.is_empty()).then(|| {
            line.insert(0, pieces[start].from.1);
            (pieces[start].from.0.0, line)
        })
    };
    starts.filter_map(line_from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::{Mask, Size};
    use crate::solve::{Method, Problem};

    #[test]
    fn contours_round_a_point_are_closed_circles_until_a_wall_stops_them() {
        let walls = Mask::from_fn(Size::new(101, 101).unwrap(), |pixel| pixel.x == 75);
        let field = Problem::new(walls).source((50, 50)).unwrap().solve(Method::Exact).unwrap();
        let lines: Vec<_> =
            field.isolines(Some(20.0)).unwrap().into_iter().flat_map(|level| level.lines).collect();
        let radius = |point: &Point| point.distance(Point::new(50.0, 50.0));
        assert!(
            lines
                .iter()
                .flatten()
                .filter(|at| (0.0..=100.0).contains(&at.x.min(at.y)) && at.y <= 100.0)
                .all(|point| (radius(point) / 20.0 - (radius(point) / 20.0).round()).abs() < 2e-3
                    && point.x <= 74.0)
        );
        let at = |level: f64| {
            lines
                .iter()
                .filter(|line| (radius(&line[0]) - level).abs() < 1.0)
                .map(|line| line[0] == line[line.len() - 1])
                .collect::<Vec<_>>()
        };
        assert_eq!((at(20.0), at(40.0)), (vec![true], vec![false]));
    }
}
