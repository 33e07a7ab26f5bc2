//! Exact walls: the model says what is wall, and the picture's own pixels say where.

use super::network::{CORE, WALL};
use super::routes::{Cores, Way};
use super::view::{box_sum, in_maze};
use crate::error::Result;
use crate::grid::{Components, Connectivity, Grid, Mask, Pixel};
use crate::maze::ends::Given;
use crate::maze::grow::{forecourt, grow};

/// Only a corridor that is believed this firmly may give a shorter way than the chosen route.
const SURE: f32 = 0.75;

/// On the picture's grid.
pub(super) struct Layout<'a> {
    cores: &'a Cores<'a>,
    free: Mask,
    pub walls: Mask,
    pub outside: Mask,
    pub sealed: Mask,
}

impl<'a> Layout<'a> {
    pub fn of(cores: &'a Cores, route: Option<&Way>) -> Self {
        let Cores { view, ink, belief, marks, .. } = cores;
        let size = view.size();
        let flag = |is_set: bool| f32::from(u8::from(is_set));

        // Ink is no wall in a mark, or on a floor that has things on it.
        let not_wall = Grid::from_fn(size, |at| {
            let is_clutter =
                ink.touched.get(at) && !ink.suspect.get(at) && view.seen[at][CORE] > 0.2;
            flag(marks.get(at) || is_clutter)
        });
        let drawn = ink.pixels.without(&view.enlarged(&not_wall));
        // A wall holds without ink where it is too faint to have any, and deep within a thick one.
        let (near_ink, depth) =
            (ink.touched.dilated_once(true), box_sum(&view.seen.map(|seen| [seen[WALL]])));
        let firm = view.enlarged(&Grid::from_fn(size, |at| {
            if near_ink.get(at) {
                flag(depth[at][0] > 8.5 && view.step().x > 1.0)
            } else {
                view.seen[at][WALL]
            }
        }));
        let inside = view.enlarged(&view.seen.map(in_maze));
        let blocked = drawn.union(&firm);

        let mut sure = Mask::from_grid(belief, |belief| belief > SURE);
        if let Some(route) = route {
            route.pixels.iter().for_each(|&at| sure.set(at, true));
            let parts = Components::of(&sure, Connectivity::Sides);
            let own = parts.at(route.pixels[0]).map(|part| part.id);
            sure = parts.select(|part| Some(part.id) == own);
        }
        let mut seeds =
            view.enlarged(&Grid::from_fn(size, |at| flag(sure.get(at)))).without(&blocked);
        let mut room = inside.without(&blocked);
        if let Some(route) = route {
            let lane: Vec<_> = route.pixels.iter().map(|&at| view.to_picture(at)).collect();
            lane.windows(2).for_each(|step| clear_lane(&mut seeds, step[0], step[1]));
            let parts = Components::of(&seeds, Connectivity::Sides);
            let own = parts.at(lane[0]).map(|part| part.id);
            seeds = parts.select(|part| Some(part.id) == own);
            for stop in route.stops {
                if let Some(Given::Exact(point)) = stop.given {
                    let door = view.to_picture(stop.anchor);
                    room = room.union(&forecourt(
                        &blocked.inverted(),
                        point,
                        door,
                        view.corridor_in_picture(),
                    ));
                }
            }
        }
        let free = grow(seeds, &room);
        let walls = blocked.without(&free);
        let unreached = walls.union(&free).inverted();
        let (outside, sealed) = (unreached.without(&inside), unreached.intersection(&inside));
        Self { cores, free, walls, outside, sealed }
    }

    /// The pixels where a route begins and ends.
    pub fn ends(&self, route: &Way) -> Result<[Pixel; 2]> {
        let Cores { view, candidates, .. } = self.cores;
        Ok(route.stops.map(|stop| {
            let anchor = view.to_picture(stop.anchor);
            let wanted = match (stop.given, stop.candidate) {
                (Some(Given::Exact(point) | Given::Rough(point)), _) => point,
                (_, Some(i)) => candidates[i].at,
                _ => anchor,
            };
            self.free.nearest(wanted, wanted.distance(anchor)).unwrap_or(anchor)
        }))
    }
}

/// Sets the pixels from one to another, first along the row and then along the column.
fn clear_lane(mask: &mut Mask, from: Pixel, to: Pixel) {
    mask.fill(from.y, from.x.min(to.x)..from.x.max(to.x) + 1);
    (from.y.min(to.y)..=from.y.max(to.y)).for_each(|y| mask.set((to.x, y), true));
}
