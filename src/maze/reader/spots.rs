//! The places where the model sees an opening, a mark or a room.

use super::network::{CORE, LEAD, MARK, OPENING, Outputs, ROOM, WALL};
use super::view::{View, in_maze};
use crate::classify::Marker;
use crate::grid::{Bounds, Pixel, subdivide};
use crate::maze::Candidate;

/// A lower peak than this is no candidate.
const FAINTEST: f32 = 0.07;
const MOST: usize = 7;
/// With more coloured patches than this, they are decoration.
const MOST_MARKERS: usize = 4;

pub(super) fn candidates(view: &View, markers: &[Marker]) -> Vec<Candidate> {
    let height = |seen: Outputs| seen[OPENING].max(seen[MARK]).max(seen[ROOM]);
    let near = |at: Pixel, widths: f64| {
        Bounds::around(at, (widths * view.corridor) as usize, view.size()).pixels()
    };
    let is_peak = |&at: &Pixel| {
        let here = height(view.seen[at]);
        here > FAINTEST && near(at, 0.35).all(|other| height(view.seen[other]) <= here)
    };
    let mut peaks: Vec<_> = view.size().pixels().filter(is_peak).collect();
    peaks.sort_by(|&a, &b| height(view.seen[b]).total_cmp(&height(view.seen[a])));

    let mut found: Vec<Candidate> = Vec::new();
    let is_beside = |end: &Candidate, at: Pixel, widths: f64| {
        end.at.distance(at) < widths * view.corridor_in_picture()
    };
    for peak in peaks.into_iter().take(8 * MOST) {
        let most = |channel: usize| {
            near(peak, 0.6).map(|at| f64::from(view.seen[at][channel])).fold(0.0, f64::max)
        };
        let (opening, mark, room) = (most(OPENING), most(MARK), most(ROOM));
        // A sign may stand a cell off the gap that it means, where a corridor fades into the outside.
        let is_mouth = |&at: &Pixel| {
            let seen = view.seen[at];
            opening > 0.3 && seen[CORE] > 0.3 && seen[WALL] < 0.1 && in_maze(seen) < 0.7
        };
        let mouth = near(peak, 1.5).filter(is_mouth).min_by_key(|at| at.distance(peak).to_bits());
        let at = view.to_picture(into_corridor(view, mouth.unwrap_or(peak), 2.0).unwrap_or(peak));
        // With no wall between, two peaks that are close or have no dip between are one thing.
        let is_known = |end: &Candidate| {
            let line = subdivide(&[view.to_view(at).centre(), view.to_view(end.at).centre()], 0.7);
            let mut between = line.iter().map(|point| view.seen[point.pixel()]);
            let has_dip = between.clone().any(|seen| height(seen) < 0.5 * height(view.seen[peak]));
            is_beside(end, at, 0.6)
                || (is_beside(end, at, 2.0) || !has_dip) && between.all(|seen| seen[WALL] < 0.5)
        };
        if found.len() < MOST && !found.iter().any(is_known) {
            let lead = f64::from(view.seen[peak][LEAD]) * (2.0 * mark).min(1.0) - 4.0 * room;
            found.push(Candidate { at, opening, mark, room, lead, ..Candidate::default() });
        }
    }
    // The model may lose a dot of a pixel or two, or overlook a plain one.
    for marker in markers.iter().filter(|_| markers.len() <= MOST_MARKERS) {
        let (dot, spot) = (Candidate::painted(marker), view.to_view(marker.centre));
        let is_at_dot = |end: &&mut Candidate| {
            marker.bounds.distance(end.at) < 1.5 * view.corridor_in_picture()
        };
        let is_on_floor = view.part.distance(dot.at) == 0.0 && view.seen[spot][CORE] > 0.5;
        match found.iter_mut().find(is_at_dot) {
            Some(end) => {
                (end.paint, end.lead) = (1.0, end.lead + 0.3 * dot.lead);
                end.at = if is_on_floor && is_beside(end, dot.at, 0.5) { dot.at } else { end.at };
            }
            None => found.extend(into_corridor(view, spot, 0.5).map(|at| Candidate {
                at: if is_on_floor { dot.at } else { view.to_picture(at) },
                mark: 0.0,
                ..dot
            })),
        }
    }
    Candidate::lettered(found)
}

/// The pixel of corridor that best stands for a place, if one is within this many corridors' widths.
pub(super) fn into_corridor(view: &View, place: Pixel, widths: f64) -> Option<Pixel> {
    let cost = |at: Pixel| {
        let wall = wall_between(view, place, at);
        at.distance(place) / view.corridor + f64::from(1.0 - view.seen[at][CORE] + 1.5 * wall)
    };
    let near = Bounds::around(place, (widths * view.corridor) as usize, view.size()).pixels();
    near.filter(|&at| view.seen[at][CORE] > 0.3).min_by_key(|&at| cost(at).to_bits())
}

/// How surely the straight line between two pixels meets a wall.
pub(super) fn wall_between(view: &View, a: Pixel, b: Pixel) -> f32 {
    let line = subdivide(&[a.centre(), b.centre()], 0.7);
    line.iter().map(|point| view.seen[point.pixel()][WALL]).fold(0.0, f32::max)
}
