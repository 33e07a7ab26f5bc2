//! The ways of drawing a plan's walls, and the truth about each: where corridor and wall are.

use glam::{Vec2, vec3};
use tiny_skia::LineCap;

use crate::chance::Chance;
use crate::geometry::{Line, Rect, bend, circle, subdivided};
use crate::lettering::{emoji, font, outlines, placed};
use crate::paint::{BLACK, Colour, Ink, Scheme, WHITE};
use crate::plan::{Plan, Side};
use crate::shapes::Lattice;
use crate::sheet::{Pen, Sheet};

/// The colours of the truth: red is the core, green the wall and blue the floor.
const CORE: Colour = vec3(1.0, 0.0, 1.0);
pub const WALL: Colour = vec3(0.0, 1.0, 0.0);
const FLOOR: Colour = vec3(0.0, 0.0, 1.0);
/// The share of a corridor's width that is its core. The rest keeps neighbours well apart.
const CORE_SHARE: f32 = 0.58;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Lines,
    /// Drawn stroke by stroke, with overshoots and small gaps.
    Freehand,
    /// Lines with a rim of another colour, or hollow.
    Outlined,
    /// Lines with a side and a shadow.
    Raised,
    /// Thick, textured and ragged.
    Hedges,
    Dashed,
    /// Square blocks, as in a game.
    Tiles,
    /// The corridors are drawn, and not the walls.
    Tubes,
}

#[derive(Clone, Copy)]
pub struct Walls {
    pub style: Style,
    /// As a share of the distance from one corridor to the next.
    pub width: f32,
    pub cap: LineCap,
}

impl Walls {
    pub fn random(lattice: Lattice, chance: &mut Chance) -> Self {
        let is_square = lattice == Lattice::Squares;
        let takes_tubes = matches!(lattice, Lattice::Squares | Lattice::Hexagons | Lattice::Rings);
        let style = chance.weighted(&[
            (52.0, Style::Lines),
            (11.0, Style::Freehand),
            (7.0, Style::Outlined),
            (6.0, Style::Raised),
            (6.0, Style::Hedges),
            (2.0, Style::Dashed),
            (if is_square { 16.0 } else { 0.0 }, Style::Tiles),
            (if takes_tubes { 7.0 } else { 0.0 }, Style::Tubes),
        ]);
        let thickest = if is_square { 0.66 } else { 0.46 };
        let width = match style {
            Style::Lines if chance.odds(0.28) => chance.range(0.25, thickest),
            Style::Lines => chance.size(0.025, 0.3),
            Style::Freehand | Style::Dashed => chance.size(0.035, 0.2),
            Style::Outlined => chance.range(0.15, thickest - 0.1),
            Style::Hedges => chance.range(0.22, thickest),
            Style::Raised => chance.size(0.08, 0.35),
            Style::Tiles => 0.5,
            Style::Tubes => chance.range(if is_square { 0.25 } else { 0.36 }, 0.6),
        };
        let is_round = style != Style::Tiles && (!is_square || chance.odds(0.25));
        Self { style, width, cap: if is_round { LineCap::Round } else { LineCap::Square } }
    }

    pub fn corridor(self) -> f32 {
        1.0 - self.width
    }

    /// Draws the walls on `sheet`, and the truth on `truth` and `tunnels`.
    pub fn draw(self, plan: &Plan, scheme: Scheme, sheets: [&mut Sheet; 3], chance: &mut Chance) {
        let [sheet, truth, tunnels] = sheets;
        let ink = self.ink(plan.bounds(), scheme, chance);
        if self.style == Style::Tubes {
            return self.tubes(plan, scheme, ink, [sheet, truth, tunnels], chance);
        }
        let lines = standing(plan, self.corridor(), chance);
        let pen = Pen::new(self.width, self.cap);
        let margin = self.corridor() * (1.0 - CORE_SHARE);
        truth.fill(floor(plan), CORE);
        truth.stroke(lines.clone(), Pen { width: self.width + margin, ..pen }, Ink::Atop(FLOOR));
        truth.stroke(lines.clone(), Pen { least: 1.4, ..pen }, WALL);
        let pen = Pen { least: chance.range(0.25, 0.8), ..pen };
        match self.style {
            Style::Freehand => freehand(&lines, pen, scheme, sheet, chance),
            Style::Outlined => {
                let inner = Pen { width: self.width * chance.range(0.3, 0.8), ..pen };
                let (shade, other) =
                    (scheme.wall.lerp(chance.pick(&[BLACK, WHITE]), 0.5), chance.colour());
                let (rim, filling): (Ink, Ink) = chance.pick(&[
                    (ink.clone(), scheme.floor.into()),
                    (ink.clone(), shade.into()),
                    (ink.clone(), other.into()),
                    ((scheme.wall * 0.3).into(), ink),
                ]);
                sheet.stroke(lines.clone(), pen, rim);
                sheet.stroke(lines, inner, filling);
            }
            Style::Raised => raised(lines, pen, ink, scheme, sheet, chance),
            Style::Hedges => hedges(lines, pen, ink, scheme, sheet, chance),
            Style::Dashed => {
                let dash = [chance.size(0.04, 0.3), chance.range(0.05, 0.13) + self.width];
                sheet.stroke(lines, Pen { dash: Some(dash), ..pen }, ink);
            }
            Style::Tiles => tiles(&lines, ink, scheme, sheet, chance),
            _ => self.lines(plan, lines, pen, ink, scheme, sheet, chance),
        }
    }

    fn ink(self, area: Rect, scheme: Scheme, chance: &mut Chance) -> Ink {
        let second = chance.against(scheme.floor, Chance::colour);
        if self.style == Style::Hedges || self.width > 0.15 && chance.odds(0.1) {
            let shade =
                scheme.wall.lerp(chance.pick(&[BLACK, WHITE, second]), chance.range(0.2, 0.7));
            let grain = chance.size(0.03, 0.2);
            return chance.texture([scheme.wall, shade], grain);
        }
        if chance.odds(0.08) {
            let third = chance.against(scheme.floor, Chance::vivid);
            let count = chance.count(2, 3);
            return chance.gradient(area, [scheme.wall, second, third][..count].into());
        }
        scheme.wall.into()
    }

    /// Plain lines, sometimes of several colours or weights, or within a heavier outer wall.
    #[expect(clippy::too_many_arguments)]
    fn lines(
        self,
        plan: &Plan,
        lines: Vec<Line>,
        pen: Pen,
        ink: Ink,
        scheme: Scheme,
        sheet: &mut Sheet,
        chance: &mut Chance,
    ) {
        let groups = if chance.odds(0.14) { chance.count(2, 5) } else { 1 };
        let are_coloured = chance.odds(0.3);
        sheet.stroke(lines.iter().step_by(groups).cloned().collect(), pen, ink.clone());
        for first in 1..groups {
            let group = lines.iter().skip(first).step_by(groups).cloned().collect();
            if are_coloured {
                sheet.stroke(group, pen, chance.against(scheme.floor, Chance::vivid));
            } else {
                let is_thin = self.width < 0.2;
                let width = self.width * if is_thin { chance.range(0.45, 1.2) } else { 0.9 };
                sheet.stroke(group, Pen { width, ..pen }, ink.clone());
            }
        }
        if self.width < 0.2 && chance.odds(0.1) {
            let outer = plan.sides.iter().filter(|side| side.is_wall && side.neighbour.is_none());
            let pen = Pen { width: self.width + chance.range(0.05, 0.18), ..pen };
            let ink = if chance.odds(0.25) {
                chance.against(scheme.floor, Chance::colour).into()
            } else {
                ink
            };
            sheet.stroke(outer.map(|side| side.line.clone()).collect(), pen, ink);
        }
    }

    fn tubes(
        self,
        plan: &Plan,
        scheme: Scheme,
        ink: Ink,
        sheets: [&mut Sheet; 3],
        chance: &mut Chance,
    ) {
        let [sheet, truth, tunnels] = sheets;
        let corridor = self.corridor();
        let ways = passages(plan, self.cap == LineCap::Round && chance.odds(0.6));
        let rooms: Vec<_> = plan
            .cells
            .iter()
            .filter(|cell| cell.is_room)
            .map(|cell| cell.outline.clone())
            .collect();
        let room_walls: Vec<_> = (plan.sides.iter())
            .filter(|side| {
                side.is_wall
                    && side
                        .neighbour
                        .into_iter()
                        .chain([side.cell])
                        .any(|cell| plan.cells[cell].is_room)
            })
            .map(|side| side.line.clone())
            .collect();
        let (decks, rails, underpasses) = bridges(plan, corridor);
        let rim = (chance.size(0.04, 0.25)).min(self.width / 2.0);
        let is_outlined = !decks.is_empty() || chance.odds(0.6);
        let tube = |width: f32| Pen::new(width, self.cap);
        let flat = |width: f32| Pen::new(width, LineCap::Butt);
        // A tube's cap would close an opening, so each runs on a little with a flat end.
        let mouths: Vec<Line> = (0..plan.sides.len())
            .filter(|&id| plan.sides[id].neighbour.is_none() && !plan.sides[id].is_wall)
            .map(|id| vec![plan.cells[plan.sides[id].cell].centre, plan.sides[id].middle()])
            .collect();
        let longer = |by: f32| -> Vec<Line> {
            let lengthened =
                |line: &Line| vec![line[0], line[1] + (line[1] - line[0]).normalize() * by];
            mouths.iter().map(lengthened).collect()
        };

        if is_outlined {
            if chance.odds(0.3) {
                sheet.fill(floor(plan), chance.colour().lerp(scheme.paper, 0.5));
            }
            sheet.stroke(ways.clone(), tube(corridor + 2.0 * rim), ink.clone());
            sheet.stroke(mouths.clone(), flat(corridor + 2.0 * rim), ink.clone());
        } else {
            sheet.fill(floor(plan), ink.clone());
            let outer = plan.sides.iter().filter(|side| side.neighbour.is_none());
            sheet.stroke(outer.map(|side| side.line.clone()).collect(), tube(0.1), ink.clone());
        }
        sheet.fill(rooms.clone(), scheme.floor);
        sheet.stroke(room_walls.clone(), Pen::round(2.0 * rim), ink.clone());
        sheet.stroke(ways.clone(), tube(corridor), scheme.floor);
        sheet.stroke(longer(0.08), flat(corridor), scheme.floor);
        let rails = |offset: f32| -> Vec<Line> {
            let shifted = |(line, across): &(Line, Vec2)| {
                line.iter().map(|&at| at + *across * offset).collect()
            };
            rails.iter().map(shifted).collect()
        };
        sheet.stroke(rails(rim / 2.0), flat(rim), ink);

        let margin = corridor * (1.0 - CORE_SHARE);
        truth.fill(floor(plan), WALL);
        truth.fill(rooms, CORE);
        truth.stroke(room_walls.clone(), Pen::round(2.0 * rim + margin), Ink::Atop(FLOOR));
        truth.stroke(room_walls, Pen::round(2.0 * rim), WALL);
        for (width, colour) in [(corridor, FLOOR), (corridor * CORE_SHARE, CORE)] {
            truth.stroke(ways.clone(), tube(width), colour);
            truth.stroke(mouths.clone(), flat(width), colour);
        }
        truth.stroke(rails(rim / 2.0), flat(rim + margin), FLOOR);
        truth.stroke(rails(rim / 2.0), Pen { least: 1.4, ..flat(rim) }, WALL);
        tunnels.stroke(underpasses, flat(corridor * CORE_SHARE), WHITE);
    }
}

pub fn floor(plan: &Plan) -> Vec<Line> {
    plan.cells.iter().map(|cell| cell.outline.clone()).collect()
}

/// The standing walls, with the stubs that narrow some doors and lead out of some openings.
fn standing(plan: &Plan, corridor: f32, chance: &mut Chance) -> Vec<Line> {
    let (jamb, porch) =
        (chance.sometimes(0.12, 0.05, 0.2) * corridor, chance.sometimes(0.08, 0.3, 1.5));
    let has_inner_jambs = chance.odds(0.3);
    let mut lines: Vec<Line> = Vec::new();
    for (id, side) in plan.sides.iter().enumerate() {
        if side.is_wall {
            lines.push(side.line.clone());
            continue;
        }
        for tip in [side.line[0], side.line[side.line.len() - 1]] {
            let is_outer = side.neighbour.is_none();
            if is_outer && porch > 0.0 {
                lines.push(vec![tip, tip + plan.outward(id) * porch]);
            } else if jamb > 0.0
                && (is_outer || has_inner_jambs && continues_a_wall(plan, side, tip))
            {
                lines.push(vec![tip, tip.lerp(side.middle(), 2.0 * jamb)]);
            }
        }
    }
    chained(lines)
}

fn continues_a_wall(plan: &Plan, door: &Side, tip: Vec2) -> bool {
    let onward = (tip - door.middle()).normalize();
    let cells =
        plan.cells[door.cell].sides.iter().filter_map(|&id| plan.sides[id].across_from(door.cell));
    let mut near = cells.flat_map(|cell| &plan.cells[cell].sides).map(|&id| &plan.sides[id]);
    near.any(|side| side.is_wall && side.middle().distance(tip + 0.5 * onward) < 0.25)
}

/// Joins lines that carry straight on from one another, as a pen would draw them.
fn chained(lines: Vec<Line>) -> Vec<Line> {
    let key = |at: Vec2| (at * 8.0 + 0.3719).floor().to_array().map(|v| v as i32);
    let (mut chains, mut tips) =
        (Vec::<Line>::new(), std::collections::BTreeMap::<_, Vec<usize>>::new());
    for mut line in lines {
        let step = line[line.len() - 1] - line[0];
        if step.x + 1.01 * step.y < 0.0 {
            line.reverse();
        }
        let heading = (line[1] - line[0]).normalize();
        let leads_here = |&&chain: &&usize| {
            let [.., before, tip] = chains[chain][..] else { return false };
            key(tip) == key(line[0]) && (tip - before).normalize().dot(heading) > 0.9
        };
        let found =
            tips.get(&key(line[0])).and_then(|chains| chains.iter().find(leads_here)).copied();
        tips.entry(key(line[line.len() - 1])).or_default().push(found.unwrap_or(chains.len()));
        match found {
            Some(chain) => chains[chain].extend(&line[1..]),
            None => chains.push(line),
        }
    }
    chains
}

fn freehand(lines: &[Line], pen: Pen, scheme: Scheme, sheet: &mut Sheet, chance: &mut Chance) {
    let (shake, miss) = (chance.range(0.0, 0.05), chance.range(0.02, 0.13));
    for _ in 0..chance.pick(&[1, 1, 1, 2, 3]) {
        let mut groups = vec![Vec::new(); 3];
        for line in lines {
            let mut stroke: Line = line.iter().map(|&at| at + chance.jitter(shake)).collect();
            let last = stroke.len() - 1;
            for (tip, inner) in [(0, 1), (last, last - 1)] {
                let onward = (line[tip] - line[inner]).normalize();
                stroke[tip] += onward * chance.range(-miss, 1.3 * miss);
            }
            groups[chance.count(0, 2)].push(stroke);
        }
        for group in groups {
            let pen = Pen { width: pen.width * chance.range(0.6, 1.1), cap: LineCap::Round, ..pen };
            sheet.stroke(group, pen, Ink::Flat(scheme.wall, chance.range(0.5, 1.0)));
        }
    }
}

/// The sides lean one way, as in a drawing, or away from a point, as under a camera.
fn raised(
    lines: Vec<Line>,
    pen: Pen,
    ink: Ink,
    scheme: Scheme,
    sheet: &mut Sheet,
    chance: &mut Chance,
) {
    let area = Rect::around(lines.iter().flatten().copied());
    let height = chance.range(0.06, 0.28) * (1.0 - pen.width);
    let (lean, spread) = match chance.odds(0.6) {
        true => (chance.direction() * height, 0.0),
        false => (Vec2::ZERO, -2.4 * height / area.size().length()),
    };
    let lowered = |share: f32, shift: Vec2| -> Vec<Line> {
        let moved = |&at: &Vec2| at + shift + share * (lean + spread * (at - area.centre()));
        lines.iter().map(|line| line.iter().map(moved).collect()).collect()
    };
    if chance.odds(0.7) {
        let shift = chance.jitter(0.2);
        for blur in [0.05, 0.2] {
            let pen = Pen::round(pen.width + blur);
            sheet.stroke(lowered(1.0, shift), pen, Ink::Flat(BLACK, chance.range(0.04, 0.22)));
        }
    }
    if chance.odds(0.75) {
        let side =
            scheme.wall.lerp(chance.pick(&[BLACK, BLACK, scheme.floor]), chance.range(0.2, 0.6));
        sheet.stroke(
            [1.0, 0.66, 0.33].into_iter().flat_map(|share| lowered(share, Vec2::ZERO)).collect(),
            pen,
            side,
        );
    }
    sheet.stroke(lines, pen, ink);
}

fn hedges(
    lines: Vec<Line>,
    pen: Pen,
    ink: Ink,
    scheme: Scheme,
    sheet: &mut Sheet,
    chance: &mut Chance,
) {
    let (leaf, are_blades) = (pen.width * chance.range(0.1, 0.3), chance.odds(0.4));
    let mut leaves = [Vec::new(), Vec::new()];
    for at in lines.iter().flat_map(|line| subdivided(line, if leaf < 0.08 { 0.07 } else { 0.14 }))
    {
        let at = at + chance.jitter(pen.width / 2.0 - 0.5 * leaf);
        let (reach, step) = (chance.direction() * leaf, chance.direction() * leaf);
        let blade = vec![at - 1.6 * reach, at + 0.5 * step, at + 1.6 * reach];
        let shape =
            if are_blades { blade } else { circle(at, leaf).into_iter().step_by(4).collect() };
        leaves[chance.count(0, 1)].push(shape);
    }
    if chance.odds(0.5) {
        sheet.stroke(lines.clone(), pen, scheme.wall * chance.range(0.3, 0.8));
    }
    sheet.stroke(lines, Pen { width: 0.85 * pen.width, ..pen }, ink);
    for leaves in leaves.into_iter().take(chance.pick(&[0, 2, 2, 2])) {
        sheet.fill(leaves, scheme.wall.lerp(chance.pick(&[BLACK, WHITE]), chance.range(0.0, 0.45)));
    }
}

/// Blocks half a cell wide, with joints between them, and some that touch only at their corners.
fn tiles(lines: &[Line], ink: Ink, scheme: Scheme, sheet: &mut Sheet, chance: &mut Chance) {
    let key = |at: Vec2| (at * 2.0).round().to_array().map(|v| v as i32);
    let blocks: std::collections::BTreeSet<_> =
        lines.iter().flat_map(|line| subdivided(line, 0.501)).map(key).collect();
    let (joint, clipped) = (chance.sometimes(0.45, 0.02, 0.1), chance.sometimes(0.2, 0.1, 0.6));
    let mut shapes = Vec::new();
    for &[x, y] in &blocks {
        let has = |dx: i32, dy: i32| blocks.contains(&[x + dx, y + dy]);
        let is_corner = has(1, 0) != has(-1, 0) && has(0, 1) != has(0, -1);
        if !(is_corner && chance.odds(clipped)) {
            let centre = Vec2::new(x as f32, y as f32) / 2.0;
            shapes.push(Rect::centred(centre, Vec2::splat(0.5)).outline());
        }
    }
    let middles = shapes.iter().map(|block| block[0].midpoint(block[2]));
    match chance.weighted(&[(86.0, 0), (8.0, 1), (6.0, 2)]) {
        0 => sheet.fill(shapes.clone(), ink),
        1 => {
            // As a terminal prints them.
            let glyph = outlines(
                chance.pick(&["#", "#", "#", "X", "@", "*", "■", "●"]),
                font(chance),
                chance.range(0.33, 0.46),
            );
            return sheet
                .fill(middles.flat_map(|at| placed(glyph.clone(), at, Vec2::X)).collect(), ink);
        }
        _ => {
            let picture = emoji(chance);
            sheet.fill(shapes.clone(), Ink::Flat(scheme.wall, chance.range(0.3, 1.0)));
            middles.for_each(|at| sheet.sprite(picture, Rect::centred(at, Vec2::splat(0.5)), 1.0));
        }
    }
    if joint > 0.0 && chance.odds(0.4) {
        let area = Rect::around(shapes.iter().flatten().copied());
        let steps = |from: f32, to: f32| {
            (0..=(2.0 * (to - from)).round() as usize).map(move |i| from + i as f32 / 2.0)
        };
        let across =
            steps(area.min.y, area.max.y).map(|y| vec![area.min.with_y(y), area.max.with_y(y)]);
        let down =
            steps(area.min.x, area.max.x).map(|x| vec![area.min.with_x(x), area.max.with_x(x)]);
        let grid = Ink::Flat(BLACK.lerp(WHITE, chance.range(0.0, 0.8)), chance.range(0.3, 1.0));
        sheet.stroke(across.chain(down).collect(), Pen::new(joint / 2.0, LineCap::Butt), grid);
    } else if joint > 0.0 {
        let mortar = chance.pick(&[scheme.floor, scheme.floor, BLACK, WHITE]);
        let opacity = chance.range(0.3, 1.0);
        sheet.stroke(shapes, Pen::new(joint, LineCap::Square), Ink::Flat(mortar, opacity));
    }
}

/// The middle lines of the corridors, cell by cell.
fn passages(plan: &Plan, are_curved: bool) -> Vec<Line> {
    let mut ways = Vec::new();
    for cell in &plan.cells {
        let open = cell.sides.iter().map(|&id| &plan.sides[id]).filter(|side| !side.is_wall);
        let has_mouth = open.clone().any(|side| side.neighbour.is_none());
        let doors: Vec<_> =
            open.filter(|side| side.neighbour.is_some()).map(Side::middle).collect();
        match doors[..] {
            [a, b] if are_curved && !has_mouth => ways.push(bend(a, cell.centre, b, 4)),
            _ => ways.extend(doors.iter().map(|&door| vec![cell.centre, door])),
        }
    }
    ways
}

/// For each bridge: its deck, its two rails with the direction away from the deck, and the way under it.
#[expect(clippy::type_complexity)]
fn bridges(plan: &Plan, corridor: f32) -> (Vec<Vec2>, Vec<(Line, Vec2)>, Vec<Line>) {
    let (mut decks, mut rails, mut underpasses) = (Vec::new(), Vec::new(), Vec::new());
    for cell in &plan.cells {
        let Some(sides) = cell.tunnel else { continue };
        let doors = sides.map(|id| plan.sides[id].middle() - cell.centre);
        for across in doors.map(Vec2::normalize) {
            let (middle, along) = (cell.centre + across * corridor / 2.0, across.perp() * 0.5);
            rails.push((vec![middle - along, middle + along], across));
        }
        decks.push(cell.centre);
        underpasses.push(doors.map(|door| cell.centre + 1.6 * door).into());
    }
    (decks, rails, underpasses)
}
