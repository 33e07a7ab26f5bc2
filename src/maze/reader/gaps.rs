//! The gaps in the outer wall, from the shape of the whole maze. The model sees too little at once
//! to tell a gap from a bay or a notch, or to be sure of one in a ragged hedge.

use super::network::{CORE, WALL};
use super::view::View;
use crate::grid::{Components, Connectivity, Mask, Pixel, SIDES};

/// The places where the main corridors meet ground that is too open to be a corridor.
pub(super) fn gaps(view: &View, ink: &Mask) -> Vec<Pixel> {
    // The model may lose a faint outer wall, which its ink still shows.
    let walls = Mask::from_fn(view.size(), |at| {
        view.seen[at][WALL] > 0.4 || ink.get(at) && view.seen[at][CORE] < 0.6
    });
    let outside = walls.swept_by_ball((1.5 * view.corridor) as usize);
    let within = Components::of(&walls.union(&outside).inverted(), Connectivity::Sides);
    let largest = within.parts.iter().map(|part| part.area).max().unwrap_or(0);
    let corridors = within.select(|part| 5 * part.area > largest);
    let is_out = |at: Pixel| !view.size().contains(at) || outside.get(at) && !walls.get(at);
    let mouths = Mask::from_fn(view.size(), |at| {
        corridors.get(at) && SIDES.iter().any(|&side| is_out(at.step(side)))
    });
    // A narrower one is a crack. A wider one is a corridor whose outer wall is the picture's edge.
    let widths = 0.35 * view.corridor..3.5 * view.corridor;
    let parts = Components::of(&mouths, Connectivity::Corners).parts;
    let doors = parts.iter().filter(|part| widths.contains(&(part.extent() as f64)));
    doors.filter_map(|door| mouths.nearest(door.centroid().pixel(), widths.end)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::{Bounds, Grid};

    #[test]
    fn a_gap_counts_and_a_notch_or_a_gap_within_does_not() {
        let walls = Mask::drawn(&[
            "#.####.####",
            "#....#.#..#",
            "####.###..#",
            "#.........#",
            "#######.###",
        ]);
        let walls = walls.enlarged(8, walls.size().enlarged(8));
        let seen = Grid::from_fn(walls.size(), |at| {
            std::array::from_fn(|channel| {
                f32::from(u8::from(channel == if walls.get(at) { WALL } else { CORE }))
            })
        });
        let (picture, part) = (walls.size(), Bounds::whole(walls.size()));
        let found = gaps(&View { seen, part, picture, corridor: 8.0 }, &walls);
        let cells: Vec<_> = found.iter().map(|at| (at.x / 8, at.y / 8)).collect();
        assert_eq!(cells, [(1, 0), (7, 4)]);
    }
}
