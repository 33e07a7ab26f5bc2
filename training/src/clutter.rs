//! All that is in a picture besides the maze: floors, captions, frames, tables and watermarks.

use glam::{Vec2, vec2};
use tiny_skia::LineCap;

use crate::chance::Chance;
use crate::geometry::{Line, Rect, bend, circle, polygon, subdivided};
use crate::lettering::{Subject, emoji};
use crate::paint::{BLACK, Colour, Ink, Scheme, WHITE};
use crate::plan::Plan;
use crate::sheet::{Pen, Sheet};

/// Lines across an area in one direction, `step` apart.
pub fn rulings(area: Rect, along: Vec2, step: f32, phase: f32) -> Vec<Line> {
    let reach = area.size().length() / 2.0;
    let first = ((area.centre().dot(along.perp()) - reach) / step).floor();
    let middle = along * area.centre().dot(along);
    let line = |i: usize| {
        let at = middle + along.perp() * (first + i as f32 + phase) * step;
        vec![at - along * reach, at + along * reach]
    };
    (0..(2.0 * reach / step) as usize + 2).map(line).collect()
}

/// A pattern that covers the paper, the maze's floor included.
pub fn paper(area: Rect, scheme: Scheme, sheet: &mut Sheet, chance: &mut Chance) {
    let faint = chance.colour().lerp(scheme.wall, 0.3);
    let contrast = scheme.wall.distance(scheme.floor) / faint.distance(scheme.floor).max(0.5);
    let strength = chance.size(0.08, 0.35) * contrast.min(1.0);
    match chance.weighted(&[(74.0, 0), (8.0, 1), (2.0, 2), (7.0, 3), (4.0, 4), (8.0, 5)]) {
        0 => {}
        1 => {
            let (step, phase) = if chance.odds(0.4) {
                (chance.pick(&[0.5, 1.0]), 0.0)
            } else {
                (chance.size(0.3, 1.6), chance.range(0.0, 1.0))
            };
            let pen = Pen::new(chance.size(0.025, 0.07), LineCap::Butt);
            for along in [Vec2::X, Vec2::Y].into_iter().take(chance.count(1, 3)) {
                sheet.stroke(rulings(area, along, step, phase), pen, Ink::Flat(faint, strength));
            }
        }
        2 => {
            let step = chance.size(0.3, 1.5);
            let pen = Pen { dash: Some([step; 2]), ..Pen::new(step, LineCap::Butt) };
            for phase in [0.0, 0.5] {
                let mut rows = rulings(area, Vec2::X, 2.0 * step, phase);
                rows.iter_mut().for_each(|row| row[0].x += 2.0 * phase * step);
                sheet.stroke(rows, pen, Ink::Flat(faint, 0.7 * strength));
            }
        }
        3 => {
            let (shade, grain) = (scheme.floor.lerp(faint, 1.7 * strength), chance.size(0.05, 1.5));
            sheet.fill(vec![area.outline()], chance.texture([scheme.floor, shade], grain));
        }
        4 => {
            let colours = [scheme.floor, scheme.floor.lerp(chance.colour(), 0.5)];
            sheet.fill(vec![area.outline()], chance.gradient(area, colours.into()));
        }
        _ => {
            collage(area, (2.0 * strength).min(0.6), sheet, chance);
            for _ in 0..chance.count(0, 3) {
                let ink = Ink::Flat(chance.colour(), strength);
                sheet.stroke(doodles(area, chance), Pen::round(chance.size(0.1, 2.5)), ink);
            }
        }
    }
}

/// Large, soft figures, which stand in for a photograph.
pub fn collage(area: Rect, opacity: f32, sheet: &mut Sheet, chance: &mut Chance) {
    let size = area.size().max_element() * chance.size(0.1, 0.7);
    for _ in 0..chance.count(3, 9) {
        let place = Rect::centred(chance.within(area.min, area.max), Vec2::splat(size));
        sheet.sprite(emoji(chance), place, opacity);
    }
}

/// What lies in the corridors and is no wall: a grid, shading, pellets, or someone's attempt.
pub fn floor(
    plan: &Plan,
    route: &Line,
    corridor: f32,
    scheme: Scheme,
    sheet: &mut Sheet,
    chance: &mut Chance,
) {
    let centres = || plan.cells.iter().map(|cell| cell.centre);
    match chance.weighted(&[(84.0, 0), (4.0, 1), (2.5, 2), (2.5, 3), (1.0, 4), (4.0, 5), (2.0, 6)])
    {
        0 => {}
        1 => {
            let grid = plan.sides.iter().map(|side| side.line.clone()).collect();
            let pen = Pen::new(chance.size(0.02, 0.06), LineCap::Butt);
            sheet.stroke(grid, pen, Ink::Flat(scheme.wall, chance.range(0.08, 0.3)));
        }
        2 => {
            let (tint, ripple) = (chance.vivid(), chance.direction() * chance.size(0.05, 2.0));
            for cell in &plan.cells {
                let depth = 0.3 + 0.2 * cell.centre.dot(ripple).sin() + chance.range(-0.07, 0.07);
                sheet.fill(vec![cell.outline.clone()], Ink::Flat(tint, depth));
            }
        }
        3 => {
            let (radius, share) = (corridor * chance.size(0.05, 0.16), chance.range(0.5, 1.4));
            let pellets =
                centres().filter(|_| chance.odds(share)).map(|at| circle(at, radius)).collect();
            sheet.fill(pellets, chance.against(scheme.floor, Chance::colour));
        }
        4 => {
            let ink = Ink::Flat(scheme.wall, chance.range(0.3, 0.8));
            for at in centres().take(200) {
                sheet.babble(at, Vec2::splat(0.3 * corridor), Vec2::X, ink.clone(), chance);
            }
        }
        5 => {
            let (shake, share) =
                (chance.sometimes(0.5, 0.0, 0.2) * corridor, chance.range(0.4, 1.6));
            let drawn = route.iter().take((share * route.len() as f32) as usize);
            let line = drawn.map(|&at| at + chance.jitter(shake)).collect();
            let colour = chance.against(scheme.wall, Chance::vivid);
            sheet.stroke(vec![line], Pen::round(corridor * chance.size(0.06, 0.5)), colour);
        }
        _ => {
            let grit = centres().map(|at| circle(at + chance.jitter(0.5), chance.size(0.02, 0.08)));
            sheet.fill(grit.collect(), Ink::Flat(scheme.wall, chance.range(0.3, 1.0)));
        }
    }
}

/// Captions, cartoons, panels and a frame round the mazes. Returns the area that they all take.
pub fn surroundings(
    mazes: Rect,
    signs: &[Rect],
    scheme: Scheme,
    sheet: &mut Sheet,
    chance: &mut Chance,
) -> Rect {
    let signed = signs.iter().fold(mazes, |all, &sign| all.union(sign));
    let mut all = signed;
    let ink = chance.against(scheme.paper, Chance::dark);
    for _ in 0..chance.pick(&[0, 0, 0, 1, 1, 2, 3, 5]) {
        let out = chance.pick(&[Vec2::Y, -Vec2::Y, Vec2::Y, -Vec2::Y, Vec2::X, -Vec2::X]);
        let (depth, breadth) = (chance.size(0.35, 2.0), mazes.size().dot(out.perp().abs()));
        let gap = if chance.odds(0.15) { chance.range(0.0, 0.3) } else { chance.size(0.35, 2.5) };
        let along = out.perp() * chance.sometimes(0.7, -0.45, 0.45) * breadth;
        let beside = |depth: f32| {
            mazes.centre() + along + out * (mazes.size().dot(out.abs()) / 2.0 + gap + depth / 2.0)
        };
        let length = breadth * chance.range(0.2, 1.0);
        let kind = chance.weighted(&[(5.0, 0), (3.0, 1), (2.0, 2), (1.0, 3)]);
        let area = match kind {
            0 => Rect::centred(beside(depth), out.abs() * depth + out.perp().abs() * length),
            1 => Rect::centred(beside(1.0 + 2.0 * depth), Vec2::splat(1.0 + 2.0 * depth)),
            _ => Rect::centred(
                beside(2.5 * depth),
                out.abs() * 2.5 * depth + out.perp().abs() * 1.5 * length,
            ),
        };
        if signs.iter().any(|sign| sign.min.cmplt(area.max).all() && area.min.cmplt(sign.max).all())
        {
            continue;
        }
        let colour = if chance.odds(0.6) { ink } else { chance.colour() };
        match kind {
            0 => {
                let heading = if out.y == 0.0 { out.perp() } else { Vec2::X };
                sheet.babble(area.centre(), vec2(length, depth), heading, colour.into(), chance);
            }
            1 => sheet.cartoon(Subject::Anything, area, ink, chance),
            2 => panel(area, sheet, chance),
            _ => sheet.stroke(doodles(area, chance), Pen::round(chance.size(0.04, 0.2)), colour),
        }
        all = all.union(area);
    }
    if chance.odds(0.04) {
        let tufts =
            subdivided(&mazes.grown(chance.range(0.7, 1.5)).outline(), chance.size(1.5, 4.0));
        let (size, picture) = (Vec2::splat(chance.size(0.3, 0.9)), emoji(chance));
        tufts.into_iter().for_each(|at| {
            sheet.sprite(picture, Rect::centred(at + chance.jitter(0.4), size), 1.0)
        });
        all = all.union(mazes.grown(1.5));
    }
    if chance.odds(0.04) {
        let (corners, radius) =
            (mazes.grown(chance.range(0.4, 1.2)).outline(), chance.size(0.12, 0.35));
        let sides = chance.pick(&[4, 20]);
        let dots = corners.into_iter().map(|at| polygon(at, Vec2::splat(radius), sides));
        sheet.fill(dots.collect(), chance.vivid());
        all = all.union(mazes.grown(1.5));
    }
    if chance.odds(0.16) {
        let around = if chance.odds(0.5) { all } else { signed }.grown(chance.size(0.4, 2.5));
        all = all.union(frame(around, ink, sheet, chance));
    }
    all
}

/// A banner, or a panel of buttons and labels.
pub fn panel(area: Rect, sheet: &mut Sheet, chance: &mut Chance) {
    let ground = if chance.odds(0.5) { chance.pale() } else { chance.colour() };
    let ink = chance.against(ground, Chance::colour);
    sheet.fill(vec![area.outline()], ground);
    let height = chance.size(0.4, 1.0).min(area.size().min_element() / 2.2);
    for _ in 0..chance.count(1, 8) {
        let size = vec2((height * chance.range(1.0, 7.0)).min(area.size().x), 2.0 * height);
        let button =
            Rect::centred(chance.within(area.min + size / 2.0, area.max - size / 2.0), size);
        match chance.count(0, 4) {
            0 => sheet.fill(vec![button.outline()], chance.vivid()),
            1 | 2 => sheet.stroke(vec![button.outline()], Pen::round(0.07), ink),
            3 => sheet.sprite(emoji(chance), Rect::centred(button.min, Vec2::splat(size.y)), 1.0),
            _ => {}
        }
        sheet.babble(button.centre(), vec2(0.7 * size.x, height), Vec2::X, ink.into(), chance);
    }
}

pub fn doodles(area: Rect, chance: &mut Chance) -> Vec<Line> {
    let mut doodle = |_| {
        let [a, b, c] = [(); 3].map(|()| chance.within(area.min, area.max));
        if chance.odds(0.3) { circle(a, chance.size(0.15, 0.6)) } else { bend(a, b, c, 8) }
    };
    (0..6).map(&mut doodle).collect()
}

/// A rule, a plot's axes or an ornamental border. Returns the area that it takes.
pub fn frame(inner: Rect, ink: Colour, sheet: &mut Sheet, chance: &mut Chance) -> Rect {
    let is_ornate = chance.odds(0.3);
    let width = if is_ornate { chance.size(0.4, 1.6) } else { chance.size(0.04, 0.35) };
    let line = inner.grown(width / 2.0).outline();
    let pen = Pen::new(width, LineCap::Square);
    if is_ornate {
        let (colours, grain) = ([chance.colour(), chance.colour()], chance.size(0.1, 0.6));
        sheet.stroke(vec![line.clone()], pen, chance.texture(colours, grain));
        for at in subdivided(&line, 1.2 * width).into_iter().take(chance.pick(&[0, 150])) {
            sheet.sprite(emoji(chance), Rect::centred(at, Vec2::splat(width)), 1.0);
        }
    } else {
        sheet.stroke(vec![line.clone()], pen, if chance.odds(0.7) { ink } else { chance.colour() });
        for at in subdivided(&line[2..], 3.0).into_iter().take(chance.pick(&[0, 0, 0, 30])) {
            let out = if at.y >= inner.max.y { Vec2::Y } else { -Vec2::X };
            sheet.stroke(vec![vec![at, at + 0.25 * out]], Pen::round(0.06), ink);
            sheet.babble(at + 0.9 * out, vec2(0.7, 0.55), Vec2::X, ink.into(), chance);
        }
    }
    inner.grown(width)
}

/// What the page lies on: a desk, a screen's edge or a photograph.
pub fn table(area: Rect, sheet: &mut Sheet, chance: &mut Chance) {
    let ground = if chance.odds(0.45) { chance.dark() } else { chance.colour() };
    let (shade, grain) =
        (ground.lerp(chance.colour(), chance.sometimes(0.7, 0.0, 0.8)), chance.size(0.08, 2.0));
    sheet.fill(
        vec![area.grown(area.size().max_element()).outline()],
        chance.texture([ground, shade], grain),
    );
    for _ in 0..chance.pick(&[0, 0, 0, 1, 2, 4]) {
        collage(area, chance.range(0.3, 1.4).min(1.0), sheet, chance);
    }
    if chance.odds(0.3) {
        sheet.stroke(doodles(area, chance), Pen::round(chance.size(0.05, 0.5)), chance.colour());
    }
    if chance.odds(0.15) {
        // Wrapping paper, as round a child's worksheet.
        let (size, pen, ink) =
            (chance.size(0.6, 2.0), Pen::round(chance.size(0.03, 0.2)), chance.colour());
        for at in subdivided(&area.outline(), size) {
            let (at, colour) = (at + chance.jitter(size), chance.colour());
            for ring in [1.0, 0.7, 0.4].into_iter().take(chance.count(1, 3)) {
                sheet.fill(
                    vec![circle(at, 1.4 * ring * size)],
                    colour.lerp(chance.pale(), 1.0 - ring),
                );
                sheet.stroke(vec![circle(at, 1.4 * ring * size)], pen, ink);
            }
        }
    }
}

/// Faint words and lines over everything.
pub fn watermark(area: Rect, sheet: &mut Sheet, chance: &mut Chance) {
    let ink = Ink::Flat(BLACK.lerp(WHITE, chance.range(0.3, 1.0)), chance.range(0.15, 0.55));
    let (heading, height) =
        (Vec2::from_angle(chance.sometimes(0.6, -0.9, 0.9)), chance.size(0.5, 2.5));
    for _ in 0..chance.count(1, 8) {
        let at = chance.within(area.min, area.max);
        sheet.babble(at, vec2(6.0, 1.0) * height, heading, ink.clone(), chance);
    }
    if chance.odds(0.3) {
        let step = chance.range(4.0, 12.0);
        for along in [vec2(0.7, 0.7), vec2(0.7, -0.7)] {
            sheet.stroke(rulings(area, along, step, 0.3), Pen::round(0.06), ink.clone());
        }
    }
}
