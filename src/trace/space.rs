//! Gradient descent in a volume, or across seams.
//!
//! As on a plane, the path runs straight through each voxel along its upwind gradient, and so leaves
//! it for an earlier free one. At a seam it runs on beyond the grid, as if that were repeated.

use super::slope::{escape, fall};
use super::taut::pull;
use crate::grid::{Cell, Lattice, Pixel};
use crate::solve::Field;

type Place = [f64; 3];

/// A crossing is at most this far from the middle of a face, which keeps it off the edges of walls.
const MOST_OFF_CENTRE: f64 = 0.49;

/// The points from a reached voxel down to a source.
pub(super) fn descend(field: &Field, target: Pixel) -> Vec<Place> {
    let lattice = field.lattice();
    let pixel_at = |at: [isize; 3]| lattice.wrapped(at).map(|voxel| lattice.shape.stack(voxel));
    let time_at =
        |at: [isize; 3]| pixel_at(at).map_or(f64::INFINITY, |pixel| field.unsigned(pixel));
    let centre = |at: [isize; 3]| at.map(|at| at as f64);
    let (mut at, mut offset) = (lattice.shape.voxel(target).map(|at| at as isize), [0.0; 3]);
    // Rounding can leave a false hollow, so each time that is read must be below all before it.
    let (mut line, mut floor) = (Vec::new(), f64::INFINITY);
    while let Some(pixel) = pixel_at(at) {
        line.push(sum(centre(at), offset));
        let (here, weights) = (field.unsigned(pixel), super::weights(field.metric().at(pixel.y)));
        let heading: Place = std::array::from_fn(|axis| {
            weights[axis]
                * fall(here, time_at(stepped(at, axis, -1)), time_at(stepped(at, axis, 1)))
        });
        if heading != [0.0; 3] && here <= floor {
            floor = here.next_down();
            let (axis, inwards) = leave(offset, heading);
            (at, offset) = (stepped(at, axis, heading[axis].signum() as isize), inwards);
        } else if field.sources().get(pixel) {
            line.push(sum(centre(at), field.off_centre(pixel)));
            break;
        } else {
            floor = floor.min(here).next_down();
            for pair in escape(field, pixel, floor).windows(2) {
                line.push(centre(at));
                let step = field.step(pair[0], pair[1]);
                at = std::array::from_fn(|axis| at[axis] + step[axis] as isize);
            }
            offset = [0.0; 3];
        }
    }
    line.dedup();
    if field.is_euclidean() { tighten(&line, field, &lattice) } else { line }
}

fn sum(a: Place, b: Place) -> Place {
    std::array::from_fn(|axis| a[axis] + b[axis])
}

fn stepped(mut at: [isize; 3], axis: usize, steps: isize) -> [isize; 3] {
    at[axis] += steps;
    at
}

/// The axis along which a line from `offset` leaves its voxel, and its offset in the next one.
fn leave(offset: Place, heading: Place) -> (usize, Place) {
    let longest = heading.iter().fold(0.0, |longest, part| part.abs().max(longest));
    let heading = heading.map(|part| part / longest);
    let to_face = |axis: usize| (0.5f64.copysign(heading[axis]) - offset[axis]) / heading[axis];
    let axes = (0..3).filter(|&axis| heading[axis] != 0.0);
    let out = axes.min_by(|&a, &b| to_face(a).total_cmp(&to_face(b))).unwrap_or(0);
    let along = |axis: usize| offset[axis] + to_face(out) * heading[axis];
    let mut inwards =
        std::array::from_fn(|axis| along(axis).clamp(-MOST_OFF_CENTRE, MOST_OFF_CENTRE));
    inwards[out] = -0.5f64.copysign(heading[out]);
    (out, inwards)
}

/// Pulls a line tight, and then back again, which finds the corners that the first pull went past.
fn tighten(line: &[Place], field: &Field, lattice: &Lattice) -> Vec<Place> {
    let is_clear = |line: &[Place]| is_clear(field, lattice, line[0], line[line.len() - 1]);
    let mut back = vec![line[0]];
    for pair in pull(line, is_clear).windows(2) {
        let step: Place = std::array::from_fn(|axis| pair[1][axis] - pair[0][axis]);
        let count = Cell::UNIT.span(step).ceil();
        back.extend(
            (1..count as usize).map(|i| sum(pair[0], step.map(|part| part * i as f64 / count))),
        );
        back.push(pair[1]);
    }
    back.reverse();
    pull(&back, is_clear).into_iter().rev().collect()
}

/// Whether a line keeps to free voxels, each of which shares a face with the one before.
fn is_clear(field: &Field, lattice: &Lattice, from: Place, to: Place) -> bool {
    let step: Place = std::array::from_fn(|axis| to[axis] - from[axis]);
    let mut at: [isize; 3] =
        std::array::from_fn(|axis| (from[axis] + 1e-9 * step[axis] + 0.5).floor() as isize);
    while lattice.wrapped(at).is_some_and(|voxel| field.free().get(lattice.shape.stack(voxel))) {
        let to_face =
            |axis: usize| (at[axis] as f64 + 0.5f64.copysign(step[axis]) - from[axis]) / step[axis];
        let axes = (0..3).filter(|&axis| step[axis] != 0.0 && to_face(axis) < 1.0 - 1e-9);
        let Some(axis) = axes.min_by(|&a, &b| to_face(a).total_cmp(&to_face(b))) else {
            return true;
        };
        at = stepped(at, axis, step[axis].signum() as isize);
    }
    false
}
