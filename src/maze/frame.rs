//! The commonest maze of all: two tones, and an upright rectangular wall with two gaps in it.
//!
//! Walking once round that wall is all it takes to read one, however large it is.

use super::{Hints, Sighting};
use crate::classify::Ink;
use crate::grid::{Bounds, Mask, Picture, Pixel};

pub(super) fn recognise(picture: &Picture, hints: &Hints) -> Option<Sighting> {
    let is_cutout = picture.transparency.as_ref().is_some_and(|seen| seen.is_cutout);
    if hints.from.or(hints.to).is_some() || hints.ink.threshold.is_some() || is_cutout {
        return None;
    }
    let inks = hints.ink.ink.map_or(vec![Ink::Dark, Ink::Light], |ink| vec![ink]);
    inks.into_iter().find_map(|ink| framed(ink.of_two_tones(picture)?))
}

fn framed(walls: Mask) -> Option<Sighting> {
    let bounds =
        walls.bounds().filter(|bounds| bounds.size().width.min(bounds.size().height) >= 3)?;
    let mut rim = clockwise(bounds);
    let first_wall = rim.iter().position(|&pixel| walls.get(pixel))?;
    rim.rotate_left(first_wall);
    let gaps: Vec<_> = rim.split(|&pixel| walls.get(pixel)).filter(|gap| !gap.is_empty()).collect();
    let [first, second] = gaps[..] else { return None };
    // A gap far wider than a corridor, or one that turns a corner, is the outline's shape.
    let widest = 3 * walls.usual_gap()?;
    let is_door = |gap: &[Pixel]| {
        let (a, b) = (gap[0], gap[gap.len() - 1]);
        gap.len() <= widest && 6 * gap.len() < rim.len() && (a.x == b.x || a.y == b.y)
    };
    if !(is_door(first) && is_door(second)) {
        return None;
    }
    let mut ends = [first, second].map(|gap| gap[gap.len() / 2]);
    ends.sort_by_key(|end| (end.y, end.x));
    let mut within = Mask::empty(walls.size());
    (bounds.min.y..=bounds.max.y).for_each(|y| within.fill(y, bounds.min.x..bounds.max.x + 1));
    Some(Sighting {
        walls,
        outside: Some(within.inverted()),
        sealed: None,
        candidates: ends.into(),
        ends: Ok(ends),
    })
}

fn clockwise(Bounds { min, max }: Bounds) -> Vec<Pixel> {
    let top = (min.x..max.x).map(|x| Pixel { x, ..min });
    let right = (min.y..max.y).map(|y| Pixel { y, ..max });
    let bottom = (min.x + 1..=max.x).rev().map(|x| Pixel { x, ..max });
    let left = (min.y + 1..=max.y).rev().map(|y| Pixel { y, ..min });
    top.chain(right).chain(bottom).chain(left).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_gaps_on_one_side_are_the_ends_and_three_are_not() {
        let two = Mask::drawn(&[".......", ".#.#.#.", ".#.#.#.", ".#...#.", ".#####."]);
        assert_eq!(framed(two.clone()).unwrap().ends, Ok([Pixel::new(2, 1), Pixel::new(4, 1)]));
        let mut three = two;
        three.set((3, 4), false);
        assert!(framed(three).is_none());
    }
}
