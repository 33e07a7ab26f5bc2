//! The cells that a maze is carved from: tilings cut to a figure, and rings round a room.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, vec2};

use crate::chance::Chance;
use crate::geometry::{Line, Rect, distance_to_line, polygon};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lattice {
    Squares,
    /// Rows and columns of uneven width, as drawn without a ruler.
    Uneven,
    Hexagons,
    Triangles,
    Octagons,
    /// Squares with their corners pushed about.
    Irregular,
    /// Rings round a room, which is the first cell.
    Rings,
}

impl Lattice {
    pub fn random(chance: &mut Chance) -> Self {
        chance.weighted(&[
            (50.0, Self::Squares),
            (12.0, Self::Uneven),
            (8.0, Self::Hexagons),
            (6.0, Self::Triangles),
            (2.0, Self::Octagons),
            (4.0, Self::Irregular),
            (19.0, Self::Rings),
        ])
    }

    /// Closed polygons that fill about `extent`. Neighbours share their corners.
    pub fn cells(self, extent: Vec2, chance: &mut Chance) -> Vec<Line> {
        let mut cells = match self {
            Self::Squares => quadrilaterals(extent, [1.0, 1.0], 0.0, chance),
            Self::Uneven => {
                let (widest, jitter) = (chance.range(1.3, 2.4), chance.sometimes(0.5, 0.0, 0.1));
                quadrilaterals(extent / widest.sqrt() * 1.15, [0.65, widest], jitter, chance)
            }
            Self::Irregular => quadrilaterals(extent, [1.1, 1.1], 0.22, chance),
            Self::Hexagons => hexagons(extent),
            Self::Triangles => triangles(extent),
            Self::Octagons => octagons(extent),
            Self::Rings => return rings(extent.max_element() / 2.0, chance),
        };
        let is_rectangular = matches!(self, Self::Squares | Self::Uneven);
        if extent.min_element() >= 7.0 && chance.odds(if is_rectangular { 0.18 } else { 0.5 }) {
            cut_to_figure(&mut cells, chance);
        }
        if !is_rectangular && chance.odds(0.4) {
            cells.iter_mut().flatten().for_each(|at| *at = at.perp());
        }
        cells
    }
}

/// Takes a few small patches out of the middle of some cells, and returns them.
pub fn punch_holes(cells: &mut Vec<Line>, chance: &mut Chance) -> Vec<Vec<Line>> {
    let inner = Rect::around(cells.iter().flatten().copied()).grown(-2.5);
    let count = if inner.size().min_element() > 2.0 { chance.count(1, 4) } else { 0 };
    let hole = |_| {
        let size = chance.within(Vec2::ONE, Vec2::splat(2.8));
        let area = Rect::centred(chance.within(inner.min, inner.max), size);
        cells.extract_if(1.., |cell| area.contains(centre_of(cell))).collect()
    };
    (0..count).map(hole).collect()
}

pub fn centre_of(cell: &[Vec2]) -> Vec2 {
    cell[1..].iter().sum::<Vec2>() / (cell.len() - 1) as f32
}

fn places(counts: Vec2) -> impl Iterator<Item = (usize, usize)> {
    let (columns, rows) = ((counts.x as usize).max(2), (counts.y as usize).max(2));
    (0..rows).flat_map(move |y| (0..columns).map(move |x| (x, y)))
}

fn quadrilaterals(extent: Vec2, widths: [f32; 2], jitter: f32, chance: &mut Chance) -> Vec<Line> {
    let count = extent.max_element() as usize + 3;
    let mut rulings = || {
        let mut at = 0.0;
        let mut next = |_| {
            at += chance.size(widths[0], widths[1]);
            at
        };
        (0..count).map(&mut next).collect::<Vec<_>>()
    };
    let (xs, ys) = (rulings(), rulings());
    let shifts: Vec<_> = (0..count * count).map(|_| chance.jitter(jitter)).collect();
    let corner = |x: usize, y: usize| vec2(xs[x], ys[y]) + shifts[y * count + x];
    let cell = |(x, y)| [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)].map(|(i, j)| corner(x + i, y + j));
    places(extent).map(|place| cell(place).into()).collect()
}

fn hexagons(extent: Vec2) -> Vec<Line> {
    let side = 0.8;
    let step = vec2(1.5, 3f32.sqrt()) * side;
    let centre = |(x, y): (usize, usize)| vec2(x as f32, y as f32 + (x % 2) as f32 / 2.0) * step;
    places(extent / step).map(|place| polygon(centre(place), Vec2::X * side, 6)).collect()
}

fn triangles(extent: Vec2) -> Vec<Line> {
    let step = vec2(0.6, 0.6 * 3f32.sqrt());
    let triangle = |(x, y): (usize, usize)| {
        let flip = ((x + y) % 2) as f32;
        let corners = [(0.0, flip), (1.0, 1.0 - flip), (-1.0, 1.0 - flip), (0.0, flip)];
        corners.map(|(i, j)| vec2(x as f32 + i, y as f32 + j) * step).into()
    };
    places(extent / step).map(triangle).collect()
}

fn octagons(extent: Vec2) -> Vec<Line> {
    let side = 0.8;
    let step = side * (1.0 + 2f32.sqrt());
    let corner = Vec2::from_angle(PI / 8.0) * step / 2.0 / (PI / 8.0).cos();
    let mut cells = Vec::new();
    for (x, y) in places(extent / step) {
        let centre = vec2(x as f32, y as f32) * step;
        cells.push(polygon(centre, corner, 8));
        if x > 0 && y > 0 {
            cells.push(polygon(centre - step / 2.0, Vec2::X * side / 2f32.sqrt(), 4));
        }
    }
    cells
}

/// The radius at each angle of a circle, a regular polygon or a blob, at least about 1.
fn contour(chance: &mut Chance) -> Box<dyn Fn(f32) -> f32> {
    match chance.weighted(&[(6.0, 0), (0.5, 3), (1.5, 4), (0.3, 5), (0.8, 6), (0.4, 8), (2.0, 1)]) {
        0 => Box::new(|_| 1.0),
        1 => {
            let waves =
                [2.0, 3.0, 5.0].map(|n| (n, chance.range(0.0, 0.4) / n, chance.range(0.0, TAU)));
            let wave = |angle: f32, (n, height, phase): (f32, f32, f32)| {
                height * (n * angle + phase).sin()
            };
            Box::new(move |angle| 1.15 + waves.iter().map(|&w| wave(angle, w)).sum::<f32>())
        }
        sides => {
            let (sector, turn) = (TAU / sides as f32, chance.pick(&[0.0, 0.0, PI / 4.0, PI / 2.0]));
            Box::new(move |angle| {
                1.0 / ((angle + turn + sector / 2.0).rem_euclid(sector) - sector / 2.0).cos()
            })
        }
    }
}

fn rings(radius: f32, chance: &mut Chance) -> Vec<Line> {
    let contour = contour(chance);
    let room = if chance.odds(0.15) { chance.size(2.0, 10.0) } else { chance.size(0.6, 2.4) };
    let longest = chance.range(1.7, 2.3);
    let mut sectors = vec![((TAU * room / chance.range(0.95, 1.3)) as usize).max(4)];
    for ring in 1..((radius - room / 2.0) as usize).max(2) {
        let last = sectors[ring - 1];
        sectors.push(if TAU * (room + ring as f32) / last as f32 > longest {
            2 * last
        } else {
            last
        });
    }
    // An arc has two legs for each cell that lies outside it, so that both have the same corners.
    let arc = |ring: usize, sector: usize, of: usize| {
        let legs = 2 * sectors[ring.min(sectors.len() - 1)];
        let point = |i: usize| {
            let angle = TAU * (i % legs) as f32 / legs as f32;
            Vec2::from_angle(angle) * (room + ring as f32) * contour(angle)
        };
        (sector * legs / of..=(sector + 1) * legs / of).map(point).collect::<Line>()
    };
    let mut cells = vec![arc(0, 0, 1)];
    for (ring, &count) in sectors.iter().enumerate() {
        for sector in 0..count {
            let mut cell = arc(ring + 1, sector, count);
            cell.extend(arc(ring, sector, count).into_iter().rev());
            cell.push(cell[0]);
            cells.push(cell);
        }
    }
    cells
}

/// Keeps the cells within a contour, or takes bites and holes out of a rectangle.
fn cut_to_figure(cells: &mut Vec<Line>, chance: &mut Chance) {
    let whole = Rect::around(cells.iter().flatten().copied());
    if chance.odds(0.55) {
        let contour = contour(chance);
        let reach = (0..24).map(|i| contour(TAU * i as f32 / 24.0)).fold(0.0, f32::max);
        let radius = 0.56 * whole.size().min_element() / reach.powf(0.8);
        cells.retain(|cell| {
            let off = centre_of(cell) - whole.centre();
            off.length() < radius * contour(off.to_angle())
        });
        return;
    }
    if chance.odds(0.4) {
        // A figure with limbs and a ragged edge, such as an animal or a letter.
        let limb = |_| {
            let [a, b] = [(); 2].map(|()| chance.within(whole.min, whole.max));
            (
                [a, whole.centre().lerp(b, 0.3), b],
                chance.range(0.1, 0.25) * whole.size().min_element(),
            )
        };
        let limbs: Vec<_> = (0..4).map(limb).collect();
        let is_in = |at: Vec2| {
            limbs.iter().any(|(line, width)| distance_to_line(at, line) < width.max(1.6))
        };
        cells.retain(|cell| is_in(centre_of(cell)));
        return;
    }
    for _ in 0..chance.count(1, 4) {
        let anywhere = chance.within(whole.min, whole.max);
        let at = if chance.odds(0.6) { chance.pick(&whole.outline()) } else { anywhere };
        let bite = Rect::centred(at, chance.within(0.15 * whole.size(), 0.5 * whole.size()));
        cells.retain(|cell| !bite.contains(centre_of(cell)));
    }
}
