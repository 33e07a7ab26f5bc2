//! Perfect mazes as geometry, on cells of several shapes. The tests draw theirs from this too.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use fastrand::Rng;

pub type Spot = (f32, f32);

pub fn distance(a: Spot, b: Spot) -> f32 {
    (a.0 - b.0).hypot(a.1 - b.1)
}

/// The line between a cell and its neighbour, or the outside.
#[derive(Clone)]
pub struct Side {
    pub line: Vec<Spot>,
    pub cells: (usize, Option<usize>),
    pub is_wall: bool,
}

impl Side {
    pub fn middle(&self) -> Spot {
        let (a, b) = (self.line[(self.line.len() - 1) / 2], self.line[self.line.len() / 2]);
        ((a.0 + b.0) / 2.0, (a.1 + b.1) / 2.0)
    }
}

/// Lengths are in corridor widths.
pub struct Plan {
    pub centres: Vec<Spot>,
    pub sides: Vec<Side>,
}

impl Plan {
    /// The polygons whose centres pass `keep`, with a wall on every side.
    pub fn of_polygons(
        polygons: impl Iterator<Item = Vec<Spot>>,
        keep: impl Fn(Spot) -> bool,
    ) -> Self {
        let (mut plan, mut seen) =
            (Self { centres: Vec::new(), sides: Vec::new() }, BTreeMap::new());
        for corners in polygons {
            let count = corners.len() as f32;
            let centre = corners
                .iter()
                .fold((0.0, 0.0), |sum, at| (sum.0 + at.0 / count, sum.1 + at.1 / count));
            if !keep(centre) {
                continue;
            }
            let cell = plan.centres.len();
            plan.centres.push(centre);
            for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                let key = (
                    ((a.0 + b.0) * 8.0 + 0.3).floor() as i32,
                    ((a.1 + b.1) * 8.0 + 0.37).floor() as i32,
                );
                match *seen.entry(key).or_insert(plan.sides.len()) {
                    new if new == plan.sides.len() => plan.sides.push(Side {
                        line: vec![a, b],
                        cells: (cell, None),
                        is_wall: true,
                    }),
                    shared => plan.sides[shared].cells.1 = Some(cell),
                }
            }
        }
        plan
    }

    pub fn squares(columns: i32, rows: i32, keep: impl Fn(Spot) -> bool) -> Self {
        let square = |x: f32, y: f32| vec![(x, y), (x + 1.0, y), (x + 1.0, y + 1.0), (x, y + 1.0)];
        Self::of_polygons(
            (0..columns * rows).map(|i| square((i % columns) as f32, (i / columns) as f32)),
            keep,
        )
    }

    /// Rings round a central room, which is cell 0.
    pub fn rings(count: usize, room: f32) -> Self {
        let at =
            |radius: f32, turn: f32| (radius * (TAU * turn).sin(), -radius * (TAU * turn).cos());
        let mut plan = Self { centres: vec![(0.0, 0.0)], sides: Vec::new() };
        let (mut inner, mut sectors) = (0..1, (TAU * room / 1.2) as usize);
        for ring in 0..count {
            let (radius, first) = (room + ring as f32, plan.centres.len());
            sectors *= if TAU * radius / sectors as f32 > 1.9 { 2 } else { 1 };
            for sector in 0..sectors {
                let turn = |share: f32| (sector as f32 + share) / sectors as f32;
                let arc = |radius| (0..=6).map(|i| at(radius, turn(i as f32 / 6.0))).collect();
                let mut add = |line, other| {
                    plan.sides.push(Side { line, cells: (first + sector, other), is_wall: true })
                };
                add(arc(radius), Some(inner.start + sector * inner.len() / sectors));
                add(
                    vec![at(radius, turn(1.0)), at(radius + 1.0, turn(1.0))],
                    Some(first + (sector + 1) % sectors),
                );
                if ring + 1 == count {
                    add(arc(radius + 1.0), None);
                }
                plan.centres.push(at(radius + 0.5, turn(0.5)));
            }
            inner = first..first + sectors;
        }
        plan
    }

    /// Opens walls until there is just one way between any two cells, and only one door to cell 0.
    /// Returns, for each cell, the side that leads towards cell 0.
    pub fn carve(&mut self, random: &mut Rng) -> Vec<Option<usize>> {
        let mut around = vec![Vec::new(); self.centres.len()];
        for (id, side) in self.sides.iter().enumerate() {
            if let (a, Some(b)) = side.cells {
                around[a].push((id, b));
                around[b].push((id, a));
            }
        }
        let (mut doors, mut growing) = (vec![None; around.len()], vec![0]);
        while !growing.is_empty() {
            // Mostly the newest cell, for long corridors, and now and then another, for branches.
            let place = if random.u8(..25) == 0 {
                random.usize(..growing.len())
            } else {
                growing.len() - 1
            };
            let fresh: Vec<_> = around[growing[place]]
                .iter()
                .filter(|&&(_, cell)| cell != 0 && doors[cell].is_none())
                .collect();
            match random.choice(fresh) {
                Some(&(side, cell)) => {
                    (self.sides[side].is_wall, doors[cell]) = (false, Some(side));
                    growing.retain(|&cell| cell != 0);
                    growing.push(cell);
                }
                None => drop(growing.remove(place)),
            }
        }
        doors
    }

    /// Opens the side of the outer wall that is nearest to a spot, and returns it.
    pub fn open_near(&mut self, spot: Spot) -> Side {
        let outer = self.sides.iter_mut().filter(|side| side.cells.1.is_none() && side.is_wall);
        let side = outer
            .min_by(|a, b| distance(a.middle(), spot).total_cmp(&distance(b.middle(), spot)))
            .expect("an outer wall");
        side.is_wall = false;
        side.clone()
    }

    /// The walls, with `place` taking each spot to the picture.
    pub fn walls(&self, place: impl Fn(Spot) -> Spot) -> tiny_skia::Path {
        let mut path = tiny_skia::PathBuilder::new();
        for side in self.sides.iter().filter(|side| side.is_wall) {
            for (i, (x, y)) in side.line.iter().map(|&spot| place(spot)).enumerate() {
                if i == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
            }
        }
        path.finish().expect("a maze has walls")
    }
}
