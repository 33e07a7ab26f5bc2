//! The rows and columns of a rectangular maze, and which of its cells are joined.

use super::Sketch;
use crate::grid::{Mask, Pixel, Point, Size, quantile, strided};

/// The share of the corridors' crossings that must lie on the lattice.
const REGULAR: f64 = 0.9;
/// The most cells along the side of a small maze.
const FEW: usize = 8;

/// Cells are the even pixels, and the ways between them the odd. `None` if the maze is not rectangular.
pub(super) fn sketch(free: &Mask, width: f64, points: &[Pixel]) -> Option<Sketch> {
    let size = free.size();
    let across =
        strided(size.height, 400).flat_map(|y| free.runs(y)).map(|run| (run.start, run.len()));
    let down = strided(size.width, 200).flat_map(|x| {
        let edges: Vec<_> = (0..=size.height)
            .filter(|&y| free.get((x, y)) != free.get((x, y.wrapping_sub(1))))
            .collect();
        edges.chunks(2).map(|run| (run[0], run[1] - run[0])).collect::<Vec<_>>()
    });
    let lattice = |runs: Vec<_>, side| {
        between_walls(&runs, width).or_else(|| middles(runs.into_iter(), side, width))
    };
    let (columns, pitch) = lattice(across.collect(), size.width)?;
    let (rows, other_pitch) = lattice(down.collect(), size.height)?;
    let width = width.min(pitch);

    // Dust or a letter may lie on the very middle of a corridor.
    let is_clear = |a: Point, b: Point| {
        let aside =
            if a.y == b.y { Point::new(0.0, 0.3 * width) } else { Point::new(0.3 * width, 0.0) };
        let line = |shift: f64| [a, b].map(|end| (end + aside * shift).pixel().centre());
        [0.0, -1.0, 1.0].map(line).into_iter().any(|[a, b]| free.covers(a, b))
    };
    let cell = |x: usize, y: usize| Point::new(columns[x], rows[y]);
    let plan = Size { width: 2 * columns.len() - 1, height: 2 * rows.len() - 1 };
    let ways = Mask::from_fn(plan, |Pixel { x, y }| {
        (x + y) % 2 == 1 && is_clear(cell(x / 2, y / 2), cell(x.div_ceil(2), y.div_ceil(2)))
    });
    let is_cell = Mask::from_fn(plan, |Pixel { x, y }| x % 2 == 0 && y % 2 == 0);
    let lines = ways.union(&ways.dilated_once(false).intersection(&is_cell));
    // Where the cells account for too little of the ground, the lattice was a coincidence.
    let cells = lines.intersection(&is_cell).count() as f64;
    if cells * pitch * other_pitch < 0.8 * free.count() as f64 {
        return None;
    }

    let anchor = |&point: &Pixel| {
        let near = |middles: &[f64], at: usize| {
            let next = middles.partition_point(|&middle| middle < at as f64);
            next.saturating_sub(2)..(next + 2).min(middles.len())
        };
        let cells = near(&rows, point.y).flat_map(|y| near(&columns, point.x).map(move |x| (x, y)));
        let seen = cells
            .filter(|&(x, y)| lines.get((2 * x, 2 * y)) && free.covers(point.centre(), cell(x, y)));
        let (x, y) = seen.min_by_key(|&(x, y)| point.centre().distance(cell(x, y)).to_bits())?;
        Some(Pixel::new(2 * x, 2 * y))
    };
    let anchors = points.iter().map(anchor).collect::<Option<_>>()?;
    let with_ways = |middles: &[f64]| {
        (0..2 * middles.len() - 1)
            .map(|i| middles[i / 2].midpoint(middles[i.div_ceil(2)]))
            .collect()
    };
    Some(Sketch {
        lines,
        columns: with_ways(&columns),
        rows: with_ways(&rows),
        anchors,
        room: None,
        pitch,
    })
}

/// As `middles`, for a maze of so few cells that hardly a run is one cell long. Every run must start
/// and end at one of a few walls that lie evenly apart.
fn between_walls(runs: &[(usize, usize)], width: f64) -> Option<(Vec<f64>, f64)> {
    let walls = |edge: fn(&(usize, usize)) -> usize| {
        let mut edges: Vec<_> = runs
            .iter()
            .filter(|run| run.1 as f64 > 0.3 * width)
            .map(|run| edge(run) as f64)
            .collect();
        edges.sort_by(f64::total_cmp);
        let groups = edges.chunk_by(|a, b| b - a < 0.1 * width);
        let middle = |group: &[f64]| {
            (group[group.len() - 1] - group[0] < 0.2 * width).then_some(group[group.len() / 2])
        };
        groups.map(middle).collect::<Option<Vec<_>>>()
    };
    let (starts, ends) = (walls(|run| run.0)?, walls(|run| run.0 + run.1)?);
    let all: Vec<_> =
        starts.iter().zip(&ends).map(|(start, end)| (start + end - 1.0) / 2.0).collect();
    let pitch = all.get(1)? - all[0];
    let is_even = all.windows(2).all(|pair| ((pair[1] - pair[0]) / pitch - 1.0).abs() < 0.1);
    (is_even && starts.len() == ends.len() && all.len() <= FEW).then_some((all, pitch))
}

/// Where the corridors' middles lie along one axis, and how far apart, from the start and the length
/// of some runs of free pixels.
fn middles(
    runs: impl Iterator<Item = (usize, usize)>,
    side: usize,
    width: f64,
) -> Option<(Vec<f64>, f64)> {
    // Twice each middle, so that it is whole.
    let (mut counts, slack) =
        (vec![0usize; 2 * side], (0.2 * width) as usize + usize::from(width > 3.0));
    for (start, length) in
        runs.filter(|&(_, length)| (0.6 * width..=1.4 * width).contains(&(length as f64)))
    {
        counts[2 * start + length - 1] += 1;
    }
    let total: usize = counts.iter().sum();
    let mut order: Vec<_> = (0..counts.len()).filter(|&at| counts[at] > 0).collect();
    order.sort_by_key(|&at| std::cmp::Reverse(counts[at]));
    let (mut is_taken, mut found, mut regular) = (vec![false; counts.len()], Vec::new(), 0);
    for peak in order {
        let within =
            |reach: usize| peak.saturating_sub(reach)..(peak + reach + 1).min(counts.len());
        if !is_taken[peak] {
            is_taken[within((1.8 * width) as usize)].fill(true);
            regular += counts[within(slack)].iter().sum::<usize>();
            found.push(peak as f64 / 2.0);
        }
    }
    found.sort_by(f64::total_cmp);
    let pitch = quantile(found.windows(2).map(|pair| pair[1] - pair[0]), 0.3)?;

    // A row that is all one corridor is crossed by no short run.
    let (first, last) = (found[0], found[found.len() - 1]);
    let beyond = |room: f64| ((room - 0.4 * width) / pitch) as usize;
    let mut all: Vec<_> = (1..=beyond(first)).rev().map(|i| first - i as f64 * pitch).collect();
    let mut irregular = 0;
    for pair in found.windows(2) {
        let steps = ((pair[1] - pair[0]) / pitch).round().max(1.0);
        irregular += usize::from(((pair[1] - pair[0]) / pitch - steps).abs() > 0.25);
        all.extend((0..steps as usize).map(|i| pair[0] + (pair[1] - pair[0]) * i as f64 / steps));
    }
    all.extend((0..=beyond(side as f64 - 1.0 - last)).map(|i| last + i as f64 * pitch));
    (regular as f64 >= REGULAR * total as f64 && 8 * irregular < found.len())
        .then_some((all, pitch))
}
