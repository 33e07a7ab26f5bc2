//! Which lines of a plan are drawn as walls.

use std::collections::BTreeMap;

use glam::Vec2;

use crate::chance::Chance;
use crate::geometry::{Line, bend};
use crate::plan::{Plan, Side};

/// The standing walls, with the stubs that narrow some doors and lead out of some openings.
pub(super) fn standing(
    plan: &Plan,
    corridor: f32,
    rounding: f32,
    chance: &mut Chance,
) -> Vec<Line> {
    let (jamb, porch) =
        (chance.sometimes(0.12, 0.05, 0.2) * corridor, chance.sometimes(0.08, 0.3, 1.5));
    let has_inner_jambs = chance.odds(0.3);
    let mut lines = rounded(plan, rounding, chance.pick(&[1, 4, 4, 4]));
    for (id, side) in plan.sides.iter().enumerate().filter(|(_, side)| !side.is_wall) {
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
    [chained(lines), plan.scribbles.clone()].concat()
}

fn key(at: Vec2) -> [i32; 2] {
    (at * 8.0 + 0.3719).floor().to_array().map(|v| v as i32)
}

/// The walls, with each inner corner cut off in so many steps. `share` of each leg goes into that.
fn rounded(plan: &Plan, share: f32, steps: usize) -> Vec<Line> {
    let sides: Vec<_> = plan.sides.iter().filter(|side| side.is_wall).collect();
    let mut lines: Vec<_> = sides.iter().map(|side| side.line.clone()).collect();
    let mut tips = BTreeMap::<_, Vec<_>>::new();
    for (i, line) in lines.iter().enumerate().filter(|_| share > 0.0) {
        for (tip, inner) in [(0, 1), (line.len() - 1, line.len() - 2)] {
            tips.entry(key(line[tip])).or_default().push((
                i,
                tip,
                line[tip].lerp(line[inner], share),
            ));
        }
    }
    for meeting in tips.into_values() {
        let [(i, tip, from), (j, other_tip, to)] = meeting[..] else { continue };
        if sides[i].neighbour.is_some() && sides[j].neighbour.is_some() {
            lines.push(bend(from, lines[i][tip], to, steps));
            (lines[i][tip], lines[j][other_tip]) = (from, to);
        }
    }
    lines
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
    let (mut chains, mut tips) = (Vec::<Line>::new(), BTreeMap::<_, Vec<usize>>::new());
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
