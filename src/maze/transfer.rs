//! Carrying a reading over from its sketch to the full picture.

use super::Sighting;
use super::ends::Candidate;
use super::reading::Reading;
use crate::grid::{Bounds, Components, Connectivity, Mask, Pixel};

impl Reading {
    /// With `may_seal`, cracks that the sketch closed stay closed.
    pub fn sighting(&self, ink: &Mask, may_seal: bool) -> Sighting {
        let (sketch, size) = (&self.sketch, ink.size());
        let mut outside = sketch.outside_in_full(&self.outside, ink);
        let mut sealed = (may_seal && self.has_closed_cracks(ink))
            .then(|| sketch.long_ink().enlarged(sketch.factor, size));
        // An end that is outside, or right beside a wall, needs a way to its place in the sketch.
        for end in self.ends.iter().flatten() {
            let (point, anchor) = (size.clamp(end.point), size.clamp(sketch.enlarge(end.anchor)));
            if outside.get(point) {
                clear_way(&mut outside, point, anchor, self.corridor() / 2.0);
            }
            sealed.iter_mut().for_each(|sealed| clear_way(sealed, point, anchor, 1.5));
        }
        let pixel = |candidate: Candidate| size.clamp(candidate.point);
        let ends = self.ends.map(|pair| pair.map(pixel));
        let blocked =
            sealed.as_ref().map_or_else(|| outside.clone(), |sealed| sealed.union(&outside));
        let walls = ends
            .map_or_else(|_| ink.clone(), |ends| self.without_ink_in_the_way(ink, &blocked, ends));
        let outside = Some(outside).filter(|_| self.has_outline);
        Sighting {
            walls,
            outside,
            sealed,
            candidates: self.candidates.iter().copied().map(pixel).collect(),
            ends,
        }
    }

    /// A crack parts a wall in two, so the full picture has more long walls than the sketch.
    fn has_closed_cracks(&self, ink: &Mask) -> bool {
        let sketch = &self.sketch;
        let long_walls = |parts: &Components, scale: usize| {
            parts
                .parts
                .iter()
                .filter(|part| (part.extent() * scale) as f64 > 2.0 * self.corridor())
                .count()
        };
        // Only walls count, and not what was peeled off round them.
        let walls = || ink.intersection(&sketch.long_ink().enlarged(sketch.factor, ink.size()));
        sketch.is_healed
            || sketch.factor > 1
                && long_walls(&Components::of(&walls(), Connectivity::Corners), 1)
                    > long_walls(&sketch.parts, sketch.factor)
    }

    /// The ink, less the loose ink that must go for the ends to be joined: none, that near them, or all.
    fn without_ink_in_the_way(&self, ink: &Mask, blocked: &Mask, ends: [Pixel; 2]) -> Mask {
        let sketch = &self.sketch;
        let without_loose = |reach: f64| {
            let is_near = |bounds: Bounds| {
                ends.iter().any(|&end| bounds.distance(sketch.shrink(end)) < reach)
            };
            let loose = sketch.parts.select(|part| sketch.is_loose(part) && is_near(part.bounds));
            let mut walls = ink.without(&loose.enlarged(sketch.factor, ink.size()));
            ends.iter().for_each(|&end| walls.set(end, false));
            walls
        };
        let joins_ends = |walls: &Mask| {
            let free = Components::of(&walls.union(blocked).inverted(), Connectivity::Sides);
            let [start, end] = ends.map(|end| free.at(end).map(|region| region.id));
            start == end
        };
        let reaches = if self.route.is_some() {
            &[0.0, 2.0 * sketch.gap as f64, f64::INFINITY][..]
        } else {
            &[]
        };
        reaches
            .iter()
            .map(|&reach| without_loose(reach))
            .find(joins_ends)
            .unwrap_or_else(|| without_loose(0.0))
    }
}

/// Clears the pixels within `reach` of the line between two others.
fn clear_way(mask: &mut Mask, from: Pixel, to: Pixel, reach: f64) {
    let near = Bounds { min: from, max: from }
        .union(Bounds { min: to, max: to })
        .widened(reach as usize + 1, mask.size());
    let off_line = |pixel: &Pixel| {
        pixel.centre().distance(pixel.centre().onto_segment(from.centre(), to.centre()))
    };
    near.pixels().filter(|pixel| off_line(pixel) <= reach).for_each(|pixel| mask.set(pixel, false));
}
