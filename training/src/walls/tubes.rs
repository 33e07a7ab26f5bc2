//! Mazes whose corridors are drawn, and not their walls. Only these have bridges.

use glam::Vec2;
use tiny_skia::LineCap;

use super::{CORE, CORE_SHARE, FLOOR, WALL, Walls, floor};
use crate::chance::Chance;
use crate::geometry::{Line, bend, circle};
use crate::paint::{Ink, Scheme, WHITE};
use crate::plan::{Cell, Plan, Side};
use crate::sheet::{Pen, Sheet};

impl Walls {
    pub(super) fn tubes(
        self,
        plan: &Plan,
        scheme: Scheme,
        ink: Ink,
        sheets: [&mut Sheet; 3],
        chance: &mut Chance,
    ) {
        let [sheet, truth, tunnels] = sheets;
        let corridor = self.corridor();
        let are_curved = self.cap == LineCap::Round && chance.odds(0.75);
        let ways = passages(plan, are_curved, are_curved && chance.odds(0.6));
        let bulb = corridor / 2.0 + chance.sometimes(0.15, 0.1, 0.3) * self.width;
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
        let (rails, underpasses) = bridges(plan, corridor);
        let rim = chance.size(0.03, 0.2).min(self.width / 2.0);
        let is_outlined = !rails.is_empty() || chance.odds(0.6);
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

        let porch = if is_outlined { chance.sometimes(0.4, 0.0, 0.35) } else { 0.0 };
        if is_outlined {
            if chance.odds(0.12) {
                sheet.fill(floor(plan), chance.colour().lerp(scheme.paper, 0.5));
            }
            sheet.stroke(ways.clone(), tube(corridor + 2.0 * rim), ink.clone());
            sheet.stroke(longer(porch), flat(corridor + 2.0 * rim), ink.clone());
            sheet.fill(dead_ends(plan, bulb + rim), ink.clone());
        } else {
            sheet.fill(floor(plan), ink.clone());
            let outer = plan.sides.iter().filter(|side| side.neighbour.is_none());
            sheet.stroke(outer.map(|side| side.line.clone()).collect(), tube(0.1), ink.clone());
        }
        sheet.fill(rooms.clone(), scheme.floor);
        sheet.stroke(room_walls.clone(), Pen::round(2.0 * rim), ink.clone());
        sheet.stroke(ways.clone(), tube(corridor), scheme.floor);
        sheet.fill(dead_ends(plan, bulb), scheme.floor);
        sheet.stroke(longer(porch + 0.08), flat(corridor), scheme.floor);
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
        truth.fill(dead_ends(plan, bulb), FLOOR);
        for (width, colour) in [(corridor, FLOOR), (corridor * CORE_SHARE, CORE)] {
            truth.stroke(ways.clone(), tube(width), colour);
            truth.stroke(longer(porch), flat(width), colour);
        }
        truth.stroke(rails(rim / 2.0), flat(rim + margin), FLOOR);
        truth.stroke(rails(rim / 2.0), Pen { least: 1.4, ..flat(rim) }, WALL);
        tunnels.stroke(underpasses, flat(corridor * CORE_SHARE), WHITE);
    }
}

/// The middle lines of the corridors, cell by cell.
fn passages(plan: &Plan, are_curved: bool, have_fillets: bool) -> Vec<Line> {
    let mut ways = Vec::new();
    for cell in &plan.cells {
        let open = cell.sides.iter().map(|&id| &plan.sides[id]).filter(|side| !side.is_wall);
        let has_mouth = open.clone().any(|side| side.neighbour.is_none());
        let doors: Vec<_> =
            open.filter(|side| side.neighbour.is_some()).map(Side::middle).collect();
        for (i, &a) in doors.iter().enumerate().filter(|_| have_fillets && cell.tunnel.is_none()) {
            ways.extend(doors[..i].iter().map(|&b| bend(a, cell.centre, b, 4)));
        }
        match doors[..] {
            [a, b] if are_curved && !has_mouth => ways.push(bend(a, cell.centre, b, 4)),
            _ => ways.extend(doors.iter().map(|&door| vec![cell.centre, door])),
        }
    }
    ways
}

/// A disc at the end of each blind corridor.
fn dead_ends(plan: &Plan, radius: f32) -> Vec<Line> {
    let doors = |cell: &Cell| cell.sides.iter().filter(|&&id| !plan.sides[id].is_wall).count();
    plan.cells
        .iter()
        .filter(|cell| doors(cell) == 1)
        .map(|cell| circle(cell.centre, radius))
        .collect()
}

/// For each bridge: its two rails with the direction away from the deck, and the way under it.
fn bridges(plan: &Plan, corridor: f32) -> (Vec<(Line, Vec2)>, Vec<Line>) {
    let (mut rails, mut underpasses) = (Vec::new(), Vec::new());
    for cell in &plan.cells {
        let Some(sides) = cell.tunnel else { continue };
        let doors = sides.map(|id| plan.sides[id].middle() - cell.centre);
        for across in doors.map(Vec2::normalize) {
            let (middle, along) = (cell.centre + across * corridor / 2.0, across.perp() * 0.5);
            rails.push((vec![middle - along, middle + along], across));
        }
        underpasses.push(doors.map(|door| cell.centre + 1.6 * door).into());
    }
    (rails, underpasses)
}
