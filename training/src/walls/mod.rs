//! The ways of drawing a plan's walls, and the truth about each: where corridor and wall are.

mod standing;
mod styles;
mod tubes;

use glam::vec3;
use tiny_skia::LineCap;

use self::standing::standing;
use self::styles::{freehand, hedges, raised, tiles};
use crate::chance::Chance;
use crate::geometry::{Line, Rect};
use crate::paint::{BLACK, Colour, Ink, Scheme, WHITE};
use crate::plan::Plan;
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
            (13.0, Style::Freehand),
            (7.0, Style::Outlined),
            (7.0, Style::Raised),
            (9.0, Style::Hedges),
            (2.0, Style::Dashed),
            (if is_square { 16.0 } else { 0.0 }, Style::Tiles),
            (if takes_tubes { 7.0 } else { 0.0 }, Style::Tubes),
        ]);
        let thickest = if is_square { 0.74 } else { 0.46 };
        let width = match style {
            Style::Lines if chance.odds(0.33) => chance.range(0.25, thickest),
            Style::Lines => chance.size(0.025, 0.3),
            Style::Freehand => chance.size(0.03, 0.3),
            Style::Dashed => chance.size(0.035, 0.2),
            Style::Outlined => chance.range(0.15, thickest - 0.1),
            Style::Hedges => chance.range(0.3, thickest),
            Style::Raised => chance.size(0.08, 0.35),
            Style::Tiles => 0.5,
            Style::Tubes => chance.range(if is_square { 0.25 } else { 0.36 }, 0.6),
        };
        let is_round = style != Style::Tiles
            && (!is_square || chance.odds(if style == Style::Tubes { 0.55 } else { 0.25 }));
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
        let rounded = match self.style {
            Style::Tiles => 0.0,
            Style::Freehand => 0.5,
            _ => 0.25 * f32::from(self.cap == LineCap::Round),
        };
        let lines = standing(plan, self.corridor(), chance.sometimes(rounded, 0.2, 0.48), chance);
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
        if self.width < 0.12 && chance.odds(0.1) {
            // A poor print or a soft lens leaves the lines of one direction very faint.
            let is_level = |line: &Line| (line[1] - line[0]).abs().max_position() == 0;
            let (level, upright): (Vec<_>, Vec<_>) = lines.into_iter().partition(is_level);
            for group in [level, upright] {
                sheet.stroke(group, pen, Ink::Flat(scheme.wall, chance.size(0.2, 0.8)));
            }
            let outer = plan.sides.iter().filter(|side| side.is_wall && side.neighbour.is_none());
            return sheet.stroke(outer.map(|side| side.line.clone()).collect(), pen, ink);
        }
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
}

pub fn floor(plan: &Plan) -> Vec<Line> {
    plan.cells.iter().map(|cell| cell.outline.clone()).collect()
}
