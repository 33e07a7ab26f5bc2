//! What people draw to show an end: dots, arrows, letters, words and cartoons.

use glam::{Vec2, vec2};
use tiny_skia::LineCap;

use crate::chance::Chance;
use crate::geometry::{Line, Rect, bend, circle, polygon};
use crate::lettering::{Subject, extent, font, outlines, placed};
use crate::paint::{BLACK, Colour, Scheme, WHITE};
use crate::sheet::{Pen, Sheet};

const WORDS: [(f32, [&str; 2]); 9] = [
    (9.0, ["Start", "Finish"]),
    (6.0, ["Start", "End"]),
    (1.5, ["Start", "Goal"]),
    (1.0, ["Start", "Exit"]),
    (1.5, ["In", "Out"]),
    (1.0, ["Enter", "Exit"]),
    (0.7, ["Entrance", "Exit"]),
    (0.7, ["Start here", "Home"]),
    (0.4, ["Begin", "Stop"]),
];
const LETTERS: [(f32, [&str; 2]); 6] = [
    (4.0, ["S", "E"]),
    (3.0, ["S", "F"]),
    (2.0, ["S", "G"]),
    (2.0, ["A", "B"]),
    (0.5, ["S", "X"]),
    (0.5, ["*", "*"]),
];
/// Hues of a start and a finish, as often as people choose them.
const HUES: [(f32, [f32; 2]); 7] = [
    (10.0, [0.33, 0.0]),
    (1.2, [0.0, 0.33]),
    (2.0, [0.0, 0.64]),
    (2.0, [0.64, 0.0]),
    (1.5, [0.33, 0.64]),
    (1.0, [0.64, 0.33]),
    (1.5, [0.0, 0.0]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Disc,
    Square,
    Ring,
    Star,
    Cross,
    /// The whole cell is coloured.
    Cell,
    Arrow,
    Letter,
    Word,
    Cartoon,
}

/// Where a sign goes.
pub struct Spot {
    pub at: Vec2,
    pub size: f32,
    /// The way that the route runs there.
    pub heading: Vec2,
    /// The sign stands clear of `at` in this direction, or on it if this is zero.
    pub away: Vec2,
    pub is_finish: bool,
}

/// The style that the two ends of one maze share.
pub struct Signwriter {
    colours: [Colour; 2],
    scheme: Scheme,
    words: [String; 2],
    letters: [&'static str; 2],
    font: &'static [u8],
    arrow: (Vec<Line>, Option<f32>),
    has_rim: bool,
    /// Whether the start is green and the finish red.
    pub has_telling_colours: bool,
}

impl Signwriter {
    pub fn new(sign: Sign, scheme: Scheme, chance: &mut Chance) -> Self {
        let hues = chance.weighted(&HUES);
        let is_drawn = matches!(sign, Sign::Arrow | Sign::Letter | Sign::Word | Sign::Cross);
        let in_ink = if is_drawn {
            0.55
        } else if sign == Sign::Cell {
            0.0
        } else {
            0.08
        };
        let (mut colours, mut has_telling_colours) = ([scheme.wall; 2], false);
        if chance.odds(in_ink) {
            let is_light = scheme.floor.min_element() > 0.6;
            colours = [if is_light && chance.odds(0.4) { BLACK } else { scheme.wall }; 2];
        } else {
            let usual = hues.map(|hue| chance.vivid_near(hue));
            let shows = |colour: Colour| {
                colour.distance(scheme.floor) > 0.35 && colour.distance(scheme.wall) > 0.3
            };
            let is_usual = usual.into_iter().all(shows) && chance.odds(0.75);
            has_telling_colours = is_usual && hues == HUES[0].1;
            for (colour, usual) in colours.iter_mut().zip(usual) {
                let any = if chance.odds(0.3) { Chance::colour } else { Chance::vivid };
                let other = (0..9).map(|_| any(chance)).find(|&colour| shows(colour));
                *colour = if is_usual { usual } else { other.unwrap_or(WHITE) };
            }
        }
        let case =
            chance.pick(&[str::to_uppercase, str::to_uppercase, str::to_lowercase, str::to_owned]);
        Self {
            colours,
            scheme,
            words: chance.weighted(&WORDS).map(case),
            letters: chance.weighted(&LETTERS),
            font: font(chance),
            arrow: arrow(chance),
            has_rim: chance.odds(0.15),
            has_telling_colours,
        }
    }

    pub fn colour(&self, is_finish: bool) -> Colour {
        self.colours[usize::from(is_finish)]
    }

    /// Returns the area that the sign takes.
    pub fn draw(&self, sign: Sign, spot: &Spot, sheet: &mut Sheet, chance: &mut Chance) -> Rect {
        let (end, radius) = (usize::from(spot.is_finish), spot.size / 2.0);
        let (lines, pen) = match sign {
            Sign::Disc => (vec![circle(Vec2::ZERO, radius)], None),
            Sign::Square | Sign::Cell | Sign::Cartoon => {
                (vec![polygon(Vec2::ZERO, Vec2::splat(radius), 4)], None)
            }
            Sign::Ring => (vec![circle(Vec2::ZERO, 0.85 * radius)], Some(chance.range(0.15, 0.5))),
            Sign::Star => {
                let (corners, waist) = chance.pick(&[(10, 0.45), (10, 0.45), (6, 0.5), (4, 1.0)]);
                let mut star = polygon(Vec2::ZERO, Vec2::NEG_Y * radius, corners);
                star.iter_mut().skip(1).step_by(2).for_each(|at| *at *= waist);
                (vec![star], None)
            }
            Sign::Cross => {
                let arms = [vec2(0.8, 0.8) * radius, vec2(0.8, -0.8) * radius];
                (arms.map(|arm| vec![-arm, arm]).into(), Some(chance.range(0.2, 0.5)))
            }
            Sign::Arrow => {
                (placed(self.arrow.0.clone(), Vec2::ZERO, spot.heading * spot.size), self.arrow.1)
            }
            Sign::Letter => (outlines(self.letters[end], self.font, 0.9 * spot.size), None),
            Sign::Word => {
                let stands = spot.away.x.abs() > 0.8 && chance.odds(0.15);
                let word = outlines(&self.words[end], self.font, spot.size);
                (placed(word, Vec2::ZERO, if stands { Vec2::NEG_Y } else { Vec2::X }), None)
            }
        };
        let half = extent(&lines).size() / 2.0;
        let mut centre = spot.at + spot.away * half.dot(spot.away.abs());
        if matches!(sign, Sign::Word | Sign::Cartoon) {
            centre += spot.away.perp() * half * chance.sometimes(0.5, -0.9, 0.9);
        }
        let (lines, area) = (placed(lines, centre, Vec2::X), Rect::centred(centre, 2.0 * half));
        match (sign, pen) {
            (Sign::Cartoon, _) => {
                let usual = if spot.is_finish { Subject::Prize } else { Subject::Seeker };
                let subject = if chance.odds(0.85) { usual } else { Subject::Anything };
                let ink = chance.against(self.scheme.floor, Chance::dark);
                if spot.size < 2.0 || chance.odds(0.8) {
                    sheet.cartoon(subject, area, ink, chance);
                    return area;
                }
                for corner in area.grown(-0.25 * spot.size).outline().into_iter().skip(1) {
                    sheet.cartoon(subject, Rect::centred(corner, area.size() / 2.0), ink, chance);
                }
            }
            (_, Some(width)) => {
                let pen = Pen { least: 0.6, ..Pen::new(width * radius, LineCap::Round) };
                sheet.stroke(lines, pen, self.colours[end]);
            }
            (_, None) => {
                sheet.fill(lines.clone(), self.colours[end]);
                if self.has_rim && !matches!(sign, Sign::Letter | Sign::Word) {
                    sheet.stroke(lines, Pen::round(0.12 * radius), self.scheme.wall);
                }
                if matches!(sign, Sign::Disc | Sign::Square)
                    && spot.size > 0.55
                    && chance.odds(0.15)
                {
                    let letter = outlines(self.letters[end], self.font, 1.1 * radius);
                    sheet.fill(placed(letter, centre, Vec2::X), chance.pick(&[BLACK, WHITE]));
                }
            }
        }
        area
    }
}

/// An arrow of length 1 along the x axis: shapes to fill, or lines and the width of their pen.
fn arrow(chance: &mut Chance) -> (Vec<Line>, Option<f32>) {
    let (neck, barb) = (chance.range(-0.05, 0.25), chance.range(0.16, 0.42));
    let (tail, tip) = (vec2(-0.5, 0.0), vec2(0.5, 0.0));
    let head = vec![vec2(neck, -barb), tip, vec2(neck, barb)];
    let shaft = barb * chance.size(0.12, 0.6);
    let lower = [vec2(neck, shaft), vec2(-0.5, shaft)];
    let upper = [vec2(-0.5, -shaft), vec2(neck, -shaft), head[0]];
    let block = [&head[..], &lower, &upper].concat();
    match chance.weighted(&[(5.0, 0), (0.7, 1), (1.2, 2), (3.0, 3)]) {
        0 => (vec![block], None),
        1 => (vec![block], Some(0.12)),
        2 => {
            (vec![vec![vec2(-0.3, -0.4), vec2(0.4, 0.0), vec2(-0.3, 0.4), vec2(-0.3, -0.4)]], None)
        }
        _ => {
            let shaft = bend(tail.with_y(chance.sometimes(0.3, -0.6, 0.6)), Vec2::ZERO, tip, 5);
            (vec![head, shaft], Some(chance.size(0.08, 0.3)))
        }
    }
}
