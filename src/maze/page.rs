//! Several mazes on one page.

use rayon::prelude::*;

use super::ends::Candidate;
use super::{Hints, Sighting};
use crate::classify::{Drawing, InkRule};
use crate::error::{Doubt, Result};
use crate::grid::{Bounds, Components, Connectivity, Mask, Picture, Pixel};

/// The ink is looked at on a grid of about this side.
const COARSE: usize = 600;
const MOST_MAZES: usize = 48;

/// `None` unless the page's ink falls into separate blocks, of which two or more are mazes.
pub(super) fn read(picture: &Picture, hints: &Hints) -> Result<Option<Sighting>> {
    let blocks = if picture.is_photo() { Vec::new() } else { blocks(picture) };
    if !(2..=MOST_MAZES).contains(&blocks.len()) {
        return Ok(None);
    }
    let read =
        |&block: &Bounds| Ok((block.min, Sighting::of_one(&picture.window(block), hints, false)?));
    let mut mazes = blocks.par_iter().map(read).collect::<Result<Vec<_>>>()?;
    mazes.retain(|(_, maze)| maze.ends != Err(Doubt::NoWalls) && maze.outside.is_some());
    if mazes.iter().filter(|(_, maze)| maze.ends.is_ok()).count() < 2 {
        return Ok(None);
    }
    Ok(Some(joined(picture, &mazes)))
}

/// The large blocks of ink in reading order, each with what margin it can have.
fn blocks(picture: &Picture) -> Vec<Bounds> {
    let (size, factor) = (picture.size(), picture.size().longer_side().div_ceil(COARSE));
    let mut ink = Drawing::of(picture, InkRule::default()).ink().clone();
    if picture.print.vectors.is_some() {
        // A hairline may cover less than half of each pixel that it touches.
        let ground = picture.ground_colour();
        ink = ink.union(&picture.mask(|colour| colour.difference(ground) > 64));
    }
    let parts = Components::of(&ink.shrunk(factor), Connectivity::Corners);
    let is_frame = |part: &&crate::grid::Component| {
        let (Bounds { min, max }, rim) =
            (part.bounds, part.bounds.size().width.min(part.bounds.size().height) / 10);
        (min.y + rim..=max.y - rim).all(|y| {
            parts
                .row(y)
                .all(|(run, id)| id != part.id || run.end <= min.x + rim || run.start > max.x - rim)
        })
    };
    let overlap = |a: Bounds, b: Bounds| {
        a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y
    };
    // A maze's way through cuts its walls in two, but their boxes overlap.
    let mut boxes: Vec<Bounds> = Vec::new();
    for part in parts
        .parts
        .iter()
        .filter(|part| 25 * part.extent() > COARSE.min(size.longer_side()) && !is_frame(part))
    {
        let mut grown = part.bounds;
        while let Some(i) = boxes.iter().position(|&other| overlap(grown, other)) {
            grown = grown.union(boxes.swap_remove(i));
        }
        boxes.push(grown);
    }
    let largest = boxes.iter().map(|block| block.size().area()).max().unwrap_or(0);
    boxes.retain(|block| {
        6 * block.size().area() > largest
            && 5 * block.size().area() > block.size().longer_side().pow(2)
    });

    let row_of = |block: &Bounds| {
        let level = boxes
            .iter()
            .filter(|other| (other.min.y..=other.max.y).contains(&(block.centre().y as usize)));
        level.map(|other| other.min.y).min()
    };
    let mut ordered = boxes.clone();
    ordered.sort_by_key(|block| (row_of(block), block.min.x));
    let with_margin = |block: &Bounds| {
        let is_clear = |&margin: &usize| {
            boxes
                .iter()
                .all(|other| other == block || !overlap(block.widened(2 * margin, size), *other))
        };
        let margin = (0..=block.size().longer_side() / 7).rev().find(is_clear).unwrap_or(0);
        let (min, max) = (
            Pixel::new(block.min.x * factor, block.min.y * factor),
            size.clamp(block.max.step((1, 1)).centre() * factor as f64),
        );
        Bounds { min, max }.widened(margin * factor, size)
    };
    ordered.iter().map(with_margin).collect()
}

/// One sighting of the whole page, from those of its mazes and their corners.
fn joined(picture: &Picture, mazes: &[(Pixel, Sighting)]) -> Sighting {
    let size = picture.size();
    let (mut walls, mut free) = (Mask::empty(size), Mask::empty(size));
    let (mut ends, mut candidates, mut tunnels, mut least_confidence) =
        (Vec::new(), Vec::new(), Vec::new(), 1.0f64);
    for (corner, maze) in mazes {
        let (dx, dy) = (corner.x as isize, corner.y as isize);
        let placed = |mask: &Mask| mask.window(Pixel::default().step((-dx, -dy)), size);
        let moved = |at: Pixel| at.step((dx, dy));
        (walls, free) =
            (walls.union(&placed(&maze.walls)), free.union(&placed(&maze.blocked().inverted())));
        ends.push(maze.ends.map(|ends| ends.map(moved)));
        candidates
            .extend(maze.candidates.iter().map(|end| Candidate { at: moved(end.at), ..*end }));
        tunnels.extend(maze.tunnels.iter().map(|mouths| mouths.map(moved)));
        least_confidence = least_confidence.min(maze.confidence());
    }
    let first = ends.remove(ends.iter().position(Result::is_ok).unwrap_or(0));
    let (outside, candidates) =
        (Some(walls.union(&free).inverted()), Candidate::lettered(candidates));
    Sighting {
        outside,
        candidates,
        tunnels,
        others: ends,
        least_confidence,
        ..Sighting::new(walls.without(&free), first)
    }
}
