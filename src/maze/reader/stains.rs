//! Patches on an even floor, such as a grey or a pale cell, which have no hue to be found by.

use super::ink::InkMap;
use super::network::CORE;
use super::view::View;
use crate::grid::{Components, Connectivity, Mask, Pixel};

/// With more than this, the floor is patterned.
const MOST: usize = 3;

/// The middle of each, on the view's grid.
pub(super) fn stains(view: &View, ink: &InkMap) -> Vec<Pixel> {
    let stained = Mask::from_grid(&view.seen, |seen| seen[CORE] > 0.5).intersection(&ink.tinted);
    let cell = view.corridor.powi(2);
    let mut parts = Components::of(&stained, Connectivity::Sides).parts;
    let all: usize = parts.iter().map(|part| part.area).sum();
    parts.retain(|part| {
        part.area as f64 > 0.15 * cell && (part.extent() as f64) < 2.0 * view.corridor
    });
    let is_floor_even = 4 * parts.iter().map(|part| part.area).sum::<usize>() > 3 * all;
    let middles = parts.iter().map(|part| part.centroid().pixel());
    middles.filter(|_| is_floor_even && parts.len() <= MOST).collect()
}
