//! A maze's two ends: where they are, what shows them, and what might be mistaken for them.

use glam::{Vec2, vec2};
use tiny_skia::LineCap;

use crate::chance::Chance;
use crate::geometry::{Rect, length};
use crate::paint::{Ink, Scheme};
use crate::plan::Plan;
use crate::sheet::{Pen, Sheet};
use crate::signs::{Sign, Signwriter, Spot};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A gap in the outer wall.
    Opening,
    /// A gap with a sign in it or before it.
    Signposted,
    /// A sign in a corridor.
    Mark,
    /// A sign before an outer wall that has no gap.
    Sealed,
    /// An empty room in the middle.
    Room,
    /// A room anywhere with a sign in it.
    MarkedRoom,
}

pub fn kinds(has_rings: bool, chance: &mut Chance) -> [Kind; 2] {
    use Kind::*;
    let central = if has_rings { 5.0 } else { 1.0 };
    chance.weighted(&[
        (24.0, [Opening, Opening]),
        (28.0, [Signposted, Signposted]),
        (2.5, [Signposted, Opening]),
        (1.0, [Opening, Signposted]),
        (24.0, [Mark, Mark]),
        (2.5, [Mark, Opening]),
        (2.0, [Opening, Mark]),
        (2.0, [Signposted, Mark]),
        (1.5, [Mark, Signposted]),
        (3.5, [Sealed, Sealed]),
        (3.0 * central, [Opening, Room]),
        (1.2 * central, [Signposted, Room]),
        (1.2 * central, [Opening, MarkedRoom]),
        (2.0 * central, [Signposted, MarkedRoom]),
        (7.0, [MarkedRoom, MarkedRoom]),
    ])
}

#[derive(Clone, Copy)]
pub struct End {
    pub kind: Kind,
    pub at: Vec2,
    pub cell: usize,
    /// The side of the outer wall that it is at.
    pub side: Option<usize>,
    /// Half the width of its room, if it is one.
    pub radius: f32,
}

/// Settles both ends, and opens the gaps and rooms that they need.
pub fn place(kinds: [Kind; 2], has_rings: bool, plan: &mut Plan, chance: &mut Chance) -> [End; 2] {
    let bounds = plan.bounds();
    let bearing = match chance.count(0, 3) {
        0 => chance.pick(&[Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y]),
        1 => chance.pick(&[vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, -1.0)]),
        _ => chance.direction(),
    };
    let bearings = [bearing, Vec2::from_angle(chance.sometimes(0.5, -2.3, 2.3)).rotate(-bearing)];
    let aims = bearings.map(|to| to / to.abs().max_element() * bounds.size() / 2.0);
    let is_wide = bounds.size().min_element() > 6.0 && chance.odds(0.07);
    [0, 1].map(|end| {
        let (kind, aim) = (kinds[end], bounds.centre() + aims[end]);
        match kind {
            Kind::Opening | Kind::Signposted | Kind::Sealed => {
                let side = plan.nearest_outer_wall(aim + chance.jitter(0.3));
                let end = at_outer_wall(kind, side, plan);
                let next = plan.nearest_outer_wall(end.at + chance.jitter(0.1));
                let is_beside = plan.sides[next].middle().distance(end.at) < 1.1;
                if !(is_wide && is_beside && kind != Kind::Sealed) {
                    return end;
                }
                let at = end.at.midpoint(at_outer_wall(kind, next, plan).at);
                End { at, ..end }
            }
            Kind::Mark => {
                let cell = plan.nearest_cell(aim - aims[end] * chance.sometimes(0.4, 0.0, 0.8));
                End { kind, at: plan.cells[cell].centre, cell, side: None, radius: 0.0 }
            }
            _ if kinds[0] == Kind::MarkedRoom && !(has_rings && end == 1) => {
                room(kind, aim - aims[end] * chance.range(0.05, 0.3), 0.42, plan, chance)
            }
            _ if has_rings => {
                let (at, outline) = (plan.cells[0].centre, &plan.cells[0].outline);
                let radius = outline.iter().map(|p| p.distance(at)).fold(f32::MAX, f32::min);
                plan.cells[0].is_room = true;
                End { kind, at, cell: 0, side: None, radius }
            }
            _ => room(kind, bounds.centre(), 0.5, plan, chance),
        }
    })
}

pub fn at_outer_wall(kind: Kind, side: usize, plan: &mut Plan) -> End {
    plan.sides[side].is_wall = kind == Kind::Sealed;
    let (cell, middle) = (plan.sides[side].cell, plan.sides[side].middle());
    let at = if kind == Kind::Sealed { plan.cells[cell].centre } else { middle };
    End { kind, at, cell, side: Some(side), radius: 0.0 }
}

/// A room near `aim` that takes at most this share of the maze's width.
fn room(kind: Kind, aim: Vec2, share: f32, plan: &mut Plan, chance: &mut Chance) -> End {
    let side = chance.size(1.9, (share * plan.bounds().size().min_element()).max(2.6));
    let aim = plan.cells[plan.nearest_cell(aim)].centre + chance.jitter(0.45);
    let size = vec2(1.0 + chance.sometimes(0.4, 0.0, 1.2), 1.0) * side;
    let (area, is_round) = (Rect::centred(aim, size), side > 3.0 && chance.odds(0.3));
    let is_in = |at: Vec2| area.contains(at) && (!is_round || at.distance(aim) < 0.55 * side);
    plan.clear_room(is_in);
    let cells = plan.cells.iter().filter(|cell| is_in(cell.centre));
    let floor = Rect::around(cells.flat_map(|cell| cell.outline.iter().copied()));
    let (at, radius) = (floor.centre(), floor.size().min_element() / 2.0);
    End { kind, at, cell: plan.nearest_cell(at), side: None, radius }
}

/// What the signs of one maze come to.
pub struct Signs {
    pub under_walls: Sheet,
    pub over_walls: Sheet,
    pub areas: Vec<Rect>,
    /// Whether they tell the start from the finish.
    pub are_ordered: bool,
}

/// Draws the signs of both ends, in a maze whose corridors are `corridor` wide.
pub fn signs(
    ends: &[End; 2],
    plan: &Plan,
    corridor: f32,
    scheme: Scheme,
    chance: &mut Chance,
) -> Signs {
    let usual = choose_sign(ends[usize::from(ends[0].kind == Kind::Opening)].kind, chance);
    let writer = Signwriter::new(usual, scheme, chance);
    let (mut under_walls, mut over_walls, mut areas) =
        (Sheet::default(), Sheet::default(), Vec::new());
    let (is_in_gap, are_capped, are_under) = (chance.odds(0.3), chance.odds(0.1), chance.odds(0.2));
    let (bulk, has_words_too) = (chance.range(0.0, 1.0), chance.odds(0.25));
    let mut are_ordered = false;
    for (end, is_finish) in ends.iter().zip([false, true]) {
        let outward = end.side.map(|side| plan.outward(side));
        if let Some(side) = end.side.filter(|_| are_capped && end.kind != Kind::Sealed) {
            cap(plan, side, corridor, &writer, is_finish, &mut under_walls, chance);
        }
        if let Some(out) = outward
            .filter(|_| scheme.paper != scheme.floor && end.kind != Kind::Sealed && bulk > 0.4)
        {
            let approach = vec![end.at - 0.1 * out, end.at + 6.0 * out * (bulk - 0.35)];
            under_walls.stroke(vec![approach], Pen::new(corridor, LineCap::Butt), scheme.floor);
        }
        if matches!(end.kind, Kind::Opening | Kind::Room) {
            continue;
        }
        let is_alike = ends[0].kind == end.kind && chance.odds(0.85) || !is_finish;
        let sign = if is_alike { usual } else { choose_sign(end.kind, chance) };
        let is_told =
            matches!(sign, Sign::Word | Sign::Letter) || sign == Sign::Arrow && outward.is_some();
        are_ordered |= is_told || writer.has_telling_colours && sign != Sign::Cartoon;
        if sign == Sign::Cell {
            let block = Rect::centred(end.at, Vec2::splat(corridor)).outline();
            let outline = if corridor < 0.6 || end.kind == Kind::Signposted {
                block
            } else {
                plan.cells[end.cell].outline.clone()
            };
            under_walls.fill(vec![outline], writer.colour(is_finish));
            continue;
        }
        let between = |least: f32, most: f32| least * (most / least).powf(bulk);
        let heading = outward.map_or(chance.pick(&[Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y]), |out| {
            if is_finish { out } else { -out }
        });
        let mut spot = Spot { at: end.at, size: 0.0, heading, away: Vec2::ZERO, is_finish };
        match (end.side, outward) {
            (Some(side), Some(out))
                if end.kind == Kind::Sealed || !is_in_gap || sign == Sign::Word =>
            {
                let clear = (1.0 - corridor) / 2.0
                    + chance.range(-0.1, 0.6)
                    + chance.sometimes(0.2, 0.0, 1.0);
                (spot.at, spot.away) = (plan.sides[side].middle() + out * clear, out);
                spot.size = match sign {
                    Sign::Arrow => between(0.6, 3.6),
                    Sign::Cartoon => between(1.2, 5.0),
                    Sign::Word | Sign::Letter => between(0.4, 2.2),
                    _ => between(0.4, 1.5),
                };
            }
            _ if end.kind == Kind::MarkedRoom => {
                spot.size = end.radius
                    * if sign == Sign::Word { between(0.3, 0.5) } else { between(0.5, 1.7) };
            }
            _ => {
                spot.at += chance.jitter(0.1 * corridor)
                    + outward.unwrap_or_default() * chance.range(-0.5, 0.2);
                spot.size = match sign {
                    Sign::Word => between(0.25, 0.5),
                    Sign::Cartoon | Sign::Arrow => corridor * between(0.7, 1.5),
                    Sign::Disc | Sign::Square => {
                        corridor * between(0.3, 1.1) * chance.pick(&[0.5, 1.0, 1.0, 1.0, 1.0, 1.4])
                    }
                    _ => corridor * between(0.55, 1.05),
                };
            }
        }
        let sheet = if are_under { &mut under_walls } else { &mut over_walls };
        let area = writer.draw(sign, &spot, sheet, chance);
        areas.push(area);
        if has_words_too && spot.away != Vec2::ZERO {
            let second = if sign == Sign::Arrow {
                chance.pick(&[Sign::Word, Sign::Cartoon])
            } else {
                Sign::Word
            };
            let away = chance.pick(&[spot.away, spot.away, spot.away.perp(), -spot.away.perp()]);
            let size =
                if second == Sign::Word { chance.range(0.5, 1.1) } else { chance.range(1.5, 4.0) };
            let at = area.centre() + away * (0.2 + area.size().dot(away.abs()) / 2.0);
            let at = if away == spot.away { at } else { at + spot.away * size / 2.0 };
            areas.push(writer.draw(second, &Spot { at, size, away, ..spot }, sheet, chance));
        }
    }
    Signs { under_walls, over_walls, areas, are_ordered }
}

fn choose_sign(kind: Kind, chance: &mut Chance) -> Sign {
    let (inside, outside) = match kind {
        Kind::Mark => (1.0, 0.08),
        Kind::MarkedRoom | Kind::Room => (0.3, 0.3),
        _ => (0.25, 1.0),
    };
    chance.weighted(&[
        (30.0 * inside, Sign::Disc),
        (12.0 * inside, Sign::Square),
        (4.0 * inside, Sign::Ring),
        (5.0 * inside, Sign::Star),
        (3.0 * inside, Sign::Cross),
        (if kind == Kind::Mark { 20.0 } else { 7.0 }, Sign::Cell),
        (if inside == outside { 0.0 } else { 40.0 * outside }, Sign::Arrow),
        (9.0, Sign::Letter),
        (22.0 * outside, Sign::Word),
        (if inside == outside { 30.0 } else { 16.0 }, Sign::Cartoon),
    ])
}

/// A line across a gap, thinner or of another colour than the wall.
fn cap(
    plan: &Plan,
    side: usize,
    corridor: f32,
    writer: &Signwriter,
    is_finish: bool,
    sheet: &mut Sheet,
    chance: &mut Chance,
) {
    let (line, out) = (&plan.sides[side].line, plan.outward(side));
    let shift = out * chance.sometimes(0.6, 0.0, 0.15 + (1.0 - corridor) / 2.0);
    let reach = 1.0 + chance.sometimes(0.5, 0.0, 0.6) / length(line);
    let middle = plan.sides[side].middle();
    let line = line.iter().map(|&at| middle + (at - middle) * reach + shift).collect();
    let pen = Pen::new(chance.size(0.05, 0.2), LineCap::Butt);
    sheet.stroke(vec![line], pen, Ink::Flat(writer.colour(is_finish), chance.range(0.5, 1.0)));
}
