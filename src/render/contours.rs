//! Lines of equal distance, by marching squares.
//!
//! A square with a wall at any corner is passed over, so no line crosses a wall.

use std::collections::HashMap;

use rayon::prelude::*;

use crate::grid::{Pixel, Point, rows_per_task, simplify};
use crate::solve::Field;

/// A level's number, and the index of a pixel's right (even) or lower (odd) link to its neighbour.
type Crossing = (i32, u32);

/// Every piece has the lower ground on the same hand, so one's end is the next one's start.
struct Piece {
    from: (Crossing, Point),
    to: (Crossing, Point),
}

/// The lines at each multiple of `interval`, but no more than `most` through one pixel.
pub(super) fn contours(field: &Field, interval: f64, most: usize) -> Vec<Vec<Point>> {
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
    join(&pieces).par_iter().map(|line| simplify(line, 0.03)).collect()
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

fn join(pieces: &[Piece]) -> Vec<Vec<Point>> {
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
            line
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
        let lines = contours(&field, 20.0, 2);
        let radius = |point: &Point| point.distance(Point::new(50.0, 50.0));
        assert!(
            lines.iter().flatten().all(|point| (radius(point) / 20.0
                - (radius(point) / 20.0).round())
            .abs()
                < 1e-3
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
