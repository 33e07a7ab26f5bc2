//! A maze as a graph: cells, the sides between them, and which sides are open.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::Vec2;

use crate::chance::Chance;
use crate::geometry::{Line, Rect, subdivided};
use crate::shapes::centre_of;

pub struct Cell {
    pub outline: Line,
    pub centre: Vec2,
    pub sides: Vec<usize>,
    pub is_room: bool,
    /// At a bridge, the two sides that the lower corridor passes under.
    pub tunnel: Option<[usize; 2]>,
}

/// The line between a cell and its neighbour, or the outside.
pub struct Side {
    pub line: Line,
    pub cell: usize,
    pub neighbour: Option<usize>,
    pub is_wall: bool,
}

impl Side {
    pub fn middle(&self) -> Vec2 {
        self.line[(self.line.len() - 1) / 2].midpoint(self.line[self.line.len() / 2])
    }

    pub fn across_from(&self, cell: usize) -> Option<usize> {
        if cell == self.cell { self.neighbour } else { Some(self.cell) }
    }

    fn direction(&self) -> Vec2 {
        (self.line[self.line.len() - 1] - self.line[0]).normalize()
    }
}

pub struct Plan {
    pub cells: Vec<Cell>,
    pub sides: Vec<Side>,
    /// Walls that follow no side.
    pub scribbles: Vec<Line>,
    /// Disjoint sets of the cells and then of the ways under them: one that each is joined to.
    joined: Vec<usize>,
}

impl Plan {
    /// The largest connected part of these closed polygons, with a wall on every side.
    pub fn new(polygons: Vec<Line>) -> Self {
        let mut whole = Self::of_all(polygons);
        let pairs: Vec<_> =
            whole.sides.iter().filter_map(|side| Some((side.cell, side.neighbour?))).collect();
        for (a, b) in pairs {
            whole.join(a, b);
        }
        let parts: Vec<_> = (0..whole.cells.len()).map(|cell| whole.part(cell)).collect();
        let mut sizes = vec![0; parts.len()];
        parts.iter().for_each(|&part| sizes[part] += 1);
        let largest = (0..sizes.len()).max_by_key(|&part| sizes[part]);
        let kept = whole.cells.into_iter().zip(parts).filter(|(_, part)| Some(*part) == largest);
        Self::of_all(kept.map(|(cell, _)| cell.outline).collect())
    }

    fn of_all(polygons: Vec<Line>) -> Self {
        // The offset keeps the lattices' round numbers away from the edges of the bins.
        let key =
            |leg: &[Vec2]| ((leg[0] + leg[1]) * 16.0 + 0.3719).floor().to_array().map(|v| v as i32);
        let mut owners: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (cell, outline) in polygons.iter().enumerate() {
            outline.windows(2).for_each(|leg| owners.entry(key(leg)).or_default().push(cell));
        }
        let mut sides: Vec<Side> = Vec::new();
        for (cell, outline) in polygons.iter().enumerate() {
            for leg in outline.windows(2) {
                let neighbour = owners[&key(leg)].iter().copied().find(|&other| other != cell);
                if neighbour.is_some_and(|other| other < cell) {
                    continue;
                }
                let carries_on = |side: &&mut Side| {
                    let is_straight = side.direction().dot((leg[1] - leg[0]).normalize()) > 0.8;
                    (side.cell, side.neighbour) == (cell, neighbour)
                        && side.line.last() == Some(&leg[0])
                        && (neighbour.is_some() || is_straight)
                };
                match sides.last_mut().filter(carries_on) {
                    Some(side) => side.line.push(leg[1]),
                    None => sides.push(Side { line: leg.into(), cell, neighbour, is_wall: true }),
                }
            }
        }
        let cell = |outline: Line| Cell {
            centre: centre_of(&outline),
            outline,
            sides: Vec::new(),
            is_room: false,
            tunnel: None,
        };
        let mut cells: Vec<_> = polygons.into_iter().map(cell).collect();
        for (id, side) in sides.iter().enumerate() {
            for owner in side.neighbour.into_iter().chain([side.cell]) {
                cells[owner].sides.push(id);
            }
        }
        Self { joined: (0..2 * cells.len()).collect(), cells, sides, scribbles: Vec::new() }
    }

    pub fn bounds(&self) -> Rect {
        Rect::around(self.cells.iter().flat_map(|cell| cell.outline.iter().copied()))
    }

    /// The unit step from a side's own cell across it.
    pub fn outward(&self, side: usize) -> Vec2 {
        let side = &self.sides[side];
        let normal = side.direction().perp();
        normal * normal.dot(side.middle() - self.cells[side.cell].centre).signum()
    }

    pub fn nearest_cell(&self, to: Vec2) -> usize {
        let distance = |&cell: &usize| self.cells[cell].centre.distance(to).to_bits();
        let plain = (0..self.cells.len()).filter(|&cell| self.cells[cell].tunnel.is_none());
        plain.min_by_key(distance).unwrap_or(0)
    }

    /// The standing side of the outer wall that is nearest to a point.
    pub fn nearest_outer_wall(&self, to: Vec2) -> usize {
        let is_outer = |&id: &usize| self.sides[id].neighbour.is_none() && self.sides[id].is_wall;
        let distance = |&id: &usize| self.sides[id].middle().distance(to).to_bits();
        (0..self.sides.len()).filter(is_outer).min_by_key(distance).unwrap_or(0)
    }

    /// Makes one room of the cells whose centres pass `is_in`.
    pub fn clear_room(&mut self, is_in: impl Fn(Vec2) -> bool) {
        self.cells.iter_mut().for_each(|cell| cell.is_room |= is_in(cell.centre));
        for id in 0..self.sides.len() {
            let Side { cell, neighbour: Some(other), .. } = self.sides[id] else { continue };
            if is_in(self.cells[cell].centre) && is_in(self.cells[other].centre) {
                self.sides[id].is_wall = false;
                self.join(cell, other);
            }
        }
    }

    /// Takes down the walls within an area, as where a maze drawn by eye has space to spare.
    pub fn clear_hall(&mut self, area: Rect) {
        for id in 0..self.sides.len() {
            let Side { cell, neighbour: Some(other), .. } = self.sides[id] else { continue };
            if [cell, other]
                .iter()
                .all(|&c| area.contains(self.cells[c].centre) && !self.cells[c].is_room)
            {
                self.sides[id].is_wall = false;
                self.join(cell, other);
            }
        }
    }

    /// Makes bridges of about this share of the inner four-sided cells, as far as that makes no loop.
    pub fn weave(&mut self, share: f32, chance: &mut Chance) {
        let (unwoven, mut bridges) = (self.joined.clone(), Vec::new());
        for cell in 0..self.cells.len() {
            let Ok(mut sides) = <[usize; 4]>::try_from(&self.cells[cell].sides[..]) else {
                continue;
            };
            let is_plain = |&id: &usize| {
                self.sides[id].across_from(cell).is_some_and(|next| !self.cells[next].is_room)
            };
            if self.cells[cell].is_room || !sides.iter().all(is_plain) || !chance.odds(share) {
                continue;
            }
            let centre = self.cells[cell].centre;
            sides.sort_by_key(|&id| ((self.sides[id].middle() - centre).to_angle() * 100.0) as i32);
            sides.rotate_left(chance.count(0, 1));
            self.cells[cell].tunnel = Some([sides[1], sides[3]]);
            bridges.push(cell);
            if !self.join_across(&bridges, &unwoven) {
                self.cells[cell].tunnel = None;
                bridges.pop();
            }
        }
        self.join_across(&bridges, &unwoven);
        for &id in bridges.iter().flat_map(|&cell| &self.cells[cell].sides) {
            self.sides[id].is_wall = false;
        }
    }

    /// Joins the ways over and under these bridges to their neighbours. False if that makes a loop.
    fn join_across(&mut self, bridges: &[usize], unwoven: &[usize]) -> bool {
        self.joined = unwoven.into();
        let sides: BTreeSet<_> =
            bridges.iter().flat_map(|&cell| self.cells[cell].sides.clone()).collect();
        sides.into_iter().all(|id| {
            let Side { cell, neighbour, .. } = self.sides[id];
            let [a, b] = [cell, neighbour.unwrap_or(cell)]
                .map(|cell| cell + self.cells.len() * usize::from(self.under(cell, id).is_some()));
            self.join(a, b)
        })
    }

    /// If a side leads under a cell, the side that it comes out at.
    fn under(&self, cell: usize, id: usize) -> Option<usize> {
        self.cells[cell].tunnel.filter(|sides| sides.contains(&id)).map(|[a, b]| a + b - id)
    }

    /// Opens walls until there is one way between any two cells, then this share of the others.
    pub fn carve(&mut self, loops: f32, chance: &mut Chance) {
        let mut order = self.growing_tree(chance);
        let mut rest: Vec<_> = (0..self.sides.len()).collect();
        chance.shuffle(&mut rest);
        order.extend(rest);
        // Rooms come last, so that each gets a single door.
        let at_room = |side: &Side| {
            self.cells[side.cell].is_room || side.neighbour.is_some_and(|c| self.cells[c].is_room)
        };
        let (doors, corridors): (Vec<_>, Vec<_>) =
            order.into_iter().partition(|&id| at_room(&self.sides[id]));
        for (ids, loops) in [(corridors, loops), (doors, loops / 4.0)] {
            for id in ids {
                let Side { cell, neighbour: Some(other), is_wall: true, .. } = self.sides[id]
                else {
                    continue;
                };
                self.sides[id].is_wall = !(self.join(cell, other) || chance.odds(loops));
            }
        }
    }

    /// The sides of a spanning tree, with long corridors or short, and straight or winding.
    fn growing_tree(&self, chance: &mut Chance) -> Vec<usize> {
        let depth_first = chance.pick(&[1.0, 1.0, 0.95, 0.8, 0.4, 0.0]);
        let (straight, round) =
            (chance.pick(&[1.0, 1.0, 3.0, 10.0]), chance.pick(&[0.0, 0.0, 8.0]));
        let middle = self.bounds().centre();
        let first = chance.count(0, self.cells.len() - 1);
        let (mut tree, mut growing) = (Vec::new(), vec![(first, Vec2::ZERO)]);
        let mut seen = vec![false; self.cells.len()];
        seen[first] = true;
        while let Some(last) = growing.len().checked_sub(1) {
            let place = if chance.odds(depth_first) { last } else { chance.count(0, last) };
            let (cell, heading) = growing[place];
            let centre = self.cells[cell].centre;
            let way = |&id: &usize| {
                let next = self.sides[id].across_from(cell).filter(|&next| !seen[next])?;
                let step = (self.cells[next].centre - centre).normalize();
                let circles = step.dot((centre - middle).normalize_or_zero()).abs() < 0.7;
                let weight = if step.dot(heading) > 0.8 { straight } else { 1.0 };
                Some((weight + if circles { round } else { 0.0 }, (id, next, step)))
            };
            let ways: Vec<_> = self.cells[cell].sides.iter().filter_map(way).collect();
            if ways.is_empty() {
                growing.remove(place);
                continue;
            }
            let (id, next, step) = chance.weighted(&ways);
            seen[next] = true;
            tree.push(id);
            growing.push((next, step));
        }
        tree
    }

    /// The way through fewest cells, by the middles of cells and doors.
    pub fn route(&self, from: usize, to: usize) -> Line {
        let mut came_by: Vec<Option<(usize, Vec2)>> = vec![None; self.cells.len()];
        let mut queue = VecDeque::from([to]);
        while let Some(cell) = queue.pop_front() {
            for &id in &self.cells[cell].sides {
                let Some(next) = self.through(cell, id) else { continue };
                if next != to && came_by[next].is_none() {
                    came_by[next] = Some((cell, self.sides[id].middle()));
                    queue.push_back(next);
                }
            }
        }
        let (mut route, mut cell) = (vec![self.cells[from].centre], from);
        while let Some((next, door)) = came_by[cell] {
            route.extend([door, self.cells[next].centre]);
            cell = next;
        }
        subdivided(&route, 0.5)
    }

    /// The cell that a side leads to, beyond any bridges that it passes under.
    fn through(&self, cell: usize, id: usize) -> Option<usize> {
        if self.sides[id].is_wall || self.under(cell, id).is_some() {
            return None;
        }
        let (mut id, mut next) = (id, self.sides[id].across_from(cell)?);
        while let Some(beyond) = self.under(next, id) {
            (id, next) = (beyond, self.sides[beyond].across_from(next)?);
        }
        Some(next)
    }

    fn part(&mut self, mut cell: usize) -> usize {
        while self.joined[cell] != cell {
            self.joined[cell] = self.joined[self.joined[cell]];
            cell = self.joined[cell];
        }
        cell
    }

    /// Whether the two were apart.
    fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.part(a), self.part(b));
        self.joined[a] = b;
        a != b
    }
}
