//! Walls that are more than plain lines: freehand, raised, hedges and tiles.

use glam::Vec2;
use tiny_skia::LineCap;

use crate::chance::Chance;
use crate::geometry::{Line, Rect, circle, subdivided};
use crate::lettering::{emoji, font, outlines, placed};
use crate::paint::{BLACK, Ink, Scheme, WHITE};
use crate::sheet::{Pen, Sheet};

pub(super) fn freehand(
    lines: &[Line],
    pen: Pen,
    scheme: Scheme,
    sheet: &mut Sheet,
    chance: &mut Chance,
) {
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
pub(super) fn raised(
    lines: Vec<Line>,
    pen: Pen,
    ink: Ink,
    scheme: Scheme,
    sheet: &mut Sheet,
    chance: &mut Chance,
) {
    let area = Rect::around(lines.iter().flatten().copied());
    let height = chance.range(0.06, 0.28) * (1.0 - pen.width);
    let (lean, spread) = if chance.odds(0.6) {
        (chance.direction() * height, 0.0)
    } else {
        (Vec2::ZERO, -2.4 * height / area.size().length())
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
    if chance.odds(0.25) {
        return sheet.stroke(lines, pen, ink);
    }
    let side = scheme.wall.lerp(chance.pick(&[BLACK, BLACK, scheme.floor]), chance.range(0.2, 0.6));
    let layers = [1.0, 0.66, 0.33].into_iter().flat_map(|share| lowered(share, Vec2::ZERO));
    sheet.stroke(layers.collect(), pen, side);
    // A model cut from one material shows its walls only by their sides and shadows.
    let lit = scheme.floor.lerp(WHITE, chance.range(0.15, 0.7));
    sheet.stroke(lines, pen, if chance.odds(0.3) { lit.into() } else { ink });
}

pub(super) fn hedges(
    lines: Vec<Line>,
    pen: Pen,
    ink: Ink,
    scheme: Scheme,
    sheet: &mut Sheet,
    chance: &mut Chance,
) {
    let (leaf, are_blades) = (pen.width * chance.range(0.08, 0.25), chance.odds(0.4));
    let overhang = chance.sometimes(0.5, 0.0, 0.9) * leaf.min(0.25 * (1.0 - pen.width));
    let mut leaves = [Vec::new(), Vec::new(), Vec::new()];
    for at in lines.iter().flat_map(|line| subdivided(line, (0.6 * leaf).clamp(0.04, 0.1))) {
        let at = at + chance.jitter(pen.width / 2.0 - 0.5 * leaf + overhang);
        let (reach, step) = (chance.direction() * leaf, chance.direction() * leaf);
        let blade = vec![at - 1.6 * reach, at + 0.5 * step, at + 1.6 * reach];
        let shape =
            if are_blades { blade } else { circle(at, leaf).into_iter().step_by(4).collect() };
        leaves[chance.count(0, 2)].push(shape);
    }
    if chance.odds(0.5) {
        sheet.stroke(lines.clone(), pen, scheme.wall * chance.range(0.3, 0.8));
    }
    sheet.stroke(lines, Pen { width: 0.85 * pen.width, ..pen }, ink);
    let tints = [BLACK, chance.vivid(), WHITE];
    for (leaves, tint) in leaves.into_iter().zip(tints).take(chance.pick(&[0, 2, 3, 3])) {
        sheet.fill(leaves, scheme.wall.lerp(tint, chance.range(0.0, 0.5)));
    }
}

/// Blocks half a cell wide, with joints between them, and some that touch only at their corners.
pub(super) fn tiles(
    lines: &[Line],
    ink: Ink,
    scheme: Scheme,
    sheet: &mut Sheet,
    chance: &mut Chance,
) {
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
    match chance.weighted(&[(72.0, 0), (8.0, 1), (14.0, 2), (6.0, 3)]) {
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
        2 => {
            // A bevel, a brick's joint or a stud on each.
            sheet.fill(shapes.clone(), ink);
            let (size, shift) =
                (chance.within(Vec2::splat(0.03), Vec2::splat(0.45)), chance.jitter(1.0));
            let motif = |at: Vec2| Rect::centred(at + shift * (0.5 - size) / 2.0, size).outline();
            let colour = scheme.wall.lerp(chance.pick(&[BLACK, WHITE]), chance.range(0.2, 0.8));
            sheet.fill(middles.map(motif).collect(), colour);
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
