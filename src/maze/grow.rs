//! Widening free ground without opening any new way through it.

use std::collections::VecDeque;

use crate::grid::{Mask, Pixel, SIDES};

/// Grows `free` into `room`, layer by layer. Two fronts never join: a seam is left where they meet.
/// So `free` decides which ways exist, and `room` only how wide they are.
pub(super) fn grow(mut free: Mask, room: &Mask) -> Mask {
    let mut waiting = room.without(&free);
    let front = free.dilated_once(false).intersection(&waiting);
    waiting = waiting.without(&front);
    let mut queue: VecDeque<Pixel> = front.pixels().collect();
    while let Some(pixel) = queue.pop_front() {
        if !free.is_simple(pixel) {
            waiting.set(pixel, true); // a neighbour's growth may yet make it safe
            continue;
        }
        free.set(pixel, true);
        for next in SIDES.map(|side| pixel.step(side)) {
            if waiting.get(next) {
                waiting.set(next, false);
                queue.push_back(next);
            }
        }
    }
    free
}

/// Where a route may run from a point outside a maze to the opening that it stands before.
pub(super) fn forecourt(outside: &Mask, point: Pixel, opening: Pixel, corridor: f64) -> Mask {
    let reach = point.distance(opening) + corridor;
    let mut court = Mask::empty(outside.size());
    for pixel in crate::grid::Bounds::around(point, reach as usize, outside.size()).pixels() {
        let detour = pixel.distance(point) + pixel.distance(opening);
        court.set(pixel, detour <= 1.3 * reach && outside.get(pixel));
    }
    court
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::{Components, Connectivity};

    #[test]
    fn growth_fills_the_room_and_joins_nothing() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..50 {
            let size = crate::grid::Size::new(70, 30).unwrap();
            let mut scatter = |share: f32| {
                let values: Vec<bool> = (0..size.area()).map(|_| random.f32() < share).collect();
                Mask::from_fn(size, |pixel| values[size.index(pixel)])
            };
            let (seeds, room) = (scatter(0.02), scatter(0.9));
            let grown = grow(seeds.clone(), &room);
            let parts = |mask: &Mask| Components::of(mask, Connectivity::Sides).parts.len();
            assert_eq!(parts(&grown), parts(&seeds));
            assert!(
                grown.without(&room.union(&seeds)).is_empty() && 2 * grown.count() > room.count()
            );
        }
    }
}
