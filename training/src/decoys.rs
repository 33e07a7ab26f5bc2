//! Pictures that are no maze, though some look a little like one.

use glam::{Vec2, vec2};
use tiny_skia::LineCap;

use crate::chance::Chance;
use crate::clutter;
use crate::geometry::{Line, Rect, circle};
use crate::lettering::Subject;
use crate::paint::Scheme;
use crate::sheet::{Pen, Sheet};

pub fn draw(area: Rect, scheme: Scheme, sheet: &mut Sheet, chance: &mut Chance) {
    let (ink, pen) = (scheme.wall, Pen::new(chance.size(0.04, 0.2), LineCap::Square));
    match chance.count(0, 8) {
        0 => {
            let modules = squares(area, chance.size(0.4, 0.9)).filter(|_| chance.odds(0.5));
            sheet.fill(modules.map(Rect::outline).collect(), ink);
        }
        1 | 2 => crossword(area, pen, scheme, sheet, chance),
        3 => {
            let mut walls = vec![area.outline()];
            rooms(
                area,
                &mut walls,
                &mut |room, chance| {
                    let size = vec2(0.6 * room.size().x, 0.5);
                    sheet.babble(room.centre(), size, Vec2::X, ink.into(), chance);
                    let corner =
                        Rect::centred(room.min + 0.8, chance.within(Vec2::splat(0.5), Vec2::ONE));
                    sheet.stroke(vec![corner.outline()], Pen::round(0.04), ink);
                },
                chance,
            );
            sheet.stroke(walls, pen, ink);
        }
        4 => {
            let height = chance.size(0.5, 3.5);
            for row in 0..(area.size().y / height / 1.4).max(1.0) as usize {
                let at = vec2(area.centre().x, area.min.y + (row as f32 + 0.5) * 1.4 * height);
                sheet.babble(at, vec2(area.size().x, height), Vec2::X, ink.into(), chance);
            }
        }
        5 => {
            let (largest, are_round) = (chance.size(0.4, 2.0), chance.odds(0.5));
            let count = (area.size().element_product() / largest.powi(2) * chance.range(0.05, 0.3))
                as usize;
            let mut obstacle = |_| {
                let (at, size) = (
                    chance.within(area.min, area.max),
                    chance.within(Vec2::splat(0.3), Vec2::splat(2.0)) * largest,
                );
                if are_round { circle(at, size.x / 2.0) } else { Rect::centred(at, size).outline() }
            };
            sheet.fill((0..=count).map(&mut obstacle).collect(), ink);
        }
        6 => {
            for _ in 0..chance.count(1, 4) {
                let size = Vec2::splat(area.size().min_element() * chance.range(0.3, 1.0));
                let place = Rect::centred(chance.within(area.min, area.max), size);
                sheet.cartoon(Subject::Anything, place, ink, chance);
            }
        }
        7 => {
            clutter::table(area, sheet, chance);
            clutter::panel(area.grown(-0.2 * area.size().min_element()), sheet, chance);
        }
        _ => {
            // A street map: crossing roads between blocks.
            sheet.fill(vec![area.outline()], chance.pale());
            let along = chance.direction();
            let mut roads = clutter::doodles(area, chance);
            for along in [along, along.perp()] {
                roads.extend(clutter::rulings(area, along, chance.size(1.0, 4.0), 0.0));
            }
            roads.retain(|_| chance.odds(0.8));
            sheet.stroke(roads, Pen::round(chance.size(0.1, 0.5)), chance.colour());
            clutter::watermark(area, sheet, chance);
        }
    }
}

fn squares(area: Rect, side: f32) -> impl Iterator<Item = Rect> {
    let [columns, rows] = (area.size() / side).to_array().map(|count| count as usize);
    let corner = move |i: usize| area.min + vec2((i % columns) as f32, (i / columns) as f32) * side;
    (0..columns * rows).map(move |i| Rect { min: corner(i), max: corner(i) + side })
}

/// Also a sudoku, a table or a game's board.
fn crossword(area: Rect, pen: Pen, scheme: Scheme, sheet: &mut Sheet, chance: &mut Chance) {
    let (black, missing, lettered) = (
        chance.sometimes(0.6, 0.1, 0.35),
        chance.sometimes(0.3, 0.3, 0.7),
        chance.sometimes(0.7, 0.1, 1.0),
    );
    let cells: Vec<_> = squares(area, 1.0).filter(|_| !chance.odds(missing)).collect();
    sheet.stroke(cells.iter().map(|cell| cell.outline()).collect(), pen, scheme.wall);
    let height = chance.range(0.25, 0.6);
    for cell in cells {
        if chance.odds(black) {
            sheet.fill(vec![cell.outline()], scheme.wall);
        } else if chance.odds(lettered) {
            sheet.babble(cell.centre(), vec2(0.3, height), Vec2::X, scheme.wall.into(), chance);
        }
    }
}

/// A floor plan: splits an area by walls with doors in them, and has `furnish` fill each room.
fn rooms(
    area: Rect,
    walls: &mut Vec<Line>,
    furnish: &mut dyn FnMut(Rect, &mut Chance),
    chance: &mut Chance,
) {
    if area.size().max_element() < chance.range(4.0, 8.0) {
        return furnish(area, chance);
    }
    let axis = if area.size().x > area.size().y { Vec2::X } else { Vec2::Y };
    let cut = axis * area.size() * chance.range(0.35, 0.65);
    let (first, second) = (area.min + cut, area.max - axis * area.size() + cut);
    let (door, along) =
        (first.lerp(second, chance.range(0.25, 0.75)), (second - first).normalize() / 2.0);
    let swing = crate::geometry::bend(door + along, door + along + axis, door - along + axis, 5);
    walls.extend([vec![first, door - along], vec![door + along, second]]);
    if chance.odds(0.6) {
        walls.extend([vec![door - along, door - along + axis], swing]);
    }
    rooms(Rect { max: second, ..area }, walls, furnish, chance);
    rooms(Rect { min: first, ..area }, walls, furnish, chance);
}
