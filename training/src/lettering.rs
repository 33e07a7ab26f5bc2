//! Words and line drawings from bundled fonts, and cartoons from bundled emoji.

use std::sync::LazyLock;

use glam::{Vec2, vec2};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::OutlinePen;
use skrifa::{FontRef, MetadataProvider};
use tiny_skia::{IntSize, Pixmap};
use twemoji_assets::png::PngTwemojiAsset;

use crate::chance::Chance;
use crate::geometry::{Line, Rect, bend, circle};
use crate::paint::{Colour, Ink};
use crate::sheet::{Pen, Sheet};

pub fn font(chance: &mut Chance) -> &'static [u8] {
    chance.pick(&[
        dejavu::sans::regular(),
        dejavu::sans::bold(),
        dejavu::sans::bold_oblique(),
        dejavu::sans_condensed::regular(),
        dejavu::sans_condensed::bold(),
        dejavu::sans_mono::regular(),
        dejavu::serif::regular(),
        dejavu::serif_condensed::bold(),
        dejavu::serif::italic(),
        epaint_default_fonts::UBUNTU_LIGHT,
    ])
}

/// The outlines of a line of text, `height` tall and centred on the origin.
pub fn outlines(words: &str, font: &[u8], height: f32) -> Vec<Line> {
    let font = FontRef::new(font).expect("a bundled font");
    let (size, mut pen) = (Size::new(64.0), Flattener::default());
    let advances = font.glyph_metrics(size, LocationRef::default());
    for id in words.chars().filter_map(|character| font.charmap().map(character)) {
        if let Some(glyph) = font.outline_glyphs().get(id) {
            glyph.draw(size, &mut pen).expect("a bundled glyph");
        }
        pen.x += advances.advance_width(id).unwrap_or(0.0);
    }
    if pen.lines.is_empty() {
        return vec![circle(Vec2::ZERO, height / 2.0)];
    }
    let bounds = extent(&pen.lines);
    let scale = vec2(1.0, -1.0) * height / bounds.size().y;
    pen.lines.iter_mut().flatten().for_each(|at| *at = (*at - bounds.centre()) * scale);
    pen.lines
}

pub fn extent(lines: &[Line]) -> Rect {
    Rect::around(lines.iter().flatten().copied())
}

/// Turned so that their x axis points along `heading`, and moved.
pub fn placed(mut lines: Vec<Line>, at: Vec2, heading: Vec2) -> Vec<Line> {
    lines.iter_mut().flatten().for_each(|point| *point = at + heading.rotate(*point));
    lines
}

#[derive(Default)]
struct Flattener {
    lines: Vec<Line>,
    x: f32,
}

impl Flattener {
    fn curve(&mut self, control: Vec2, to: Vec2) {
        let shift = Vec2::X * self.x;
        if let Some(line) = self.lines.last_mut() {
            line.extend(&bend(line[line.len() - 1], control + shift, to + shift, 2)[1..]);
        }
    }
}

impl OutlinePen for Flattener {
    fn move_to(&mut self, x: f32, y: f32) {
        self.lines.push(vec![vec2(self.x + x, y)]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        if let Some(line) = self.lines.last_mut() {
            line.push(vec2(self.x + x, y));
        }
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.curve(vec2(x1, y1), vec2(x, y));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.curve(vec2(x1 + x2, y1 + y2) / 2.0, vec2(x, y));
    }

    fn close(&mut self) {
        if let Some(line) = self.lines.last_mut() {
            line.push(line[0]);
        }
    }
}

/// What a cartoon shows. Creatures and vehicles set off, and food, homes and prizes are sought.
#[derive(Clone, Copy)]
pub enum Subject {
    Seeker,
    Prize,
    Anything,
}

type Cartoons = Vec<(char, Pixmap)>;

static CARTOONS: LazyLock<[Cartoons; 3]> = LazyLock::new(|| {
    let seekers = ('🐀'..='🐼').chain('👦'..='👽').chain('😀'..='😐').chain('🚀'..='🚜');
    let prizes = ('🌰'..='🍰').chain('🏠'..='🏰').chain("🏁🏆🎁💎💰🔑🚩⭐🧀🥕🦴🚪🎯👑❤".chars());
    let others = ('🌀'..='🌟').chain('🎀'..='🎓').chain('🎠'..='🏊').chain('💠'..='📷');
    [cartoons(seekers.chain('🦀'..='🦗')), cartoons(prizes), cartoons(others)]
});

fn cartoons(characters: impl Iterator<Item = char>) -> Cartoons {
    let decoded = |character: char| {
        let file = PngTwemojiAsset::from_emoji(&character.to_string())?.data.0;
        let small = image::load_from_memory(file).ok()?.thumbnail_exact(48, 48).into_rgba8();
        let premultiplied = small.pixels().flat_map(|&image::Rgba([r, g, b, a])| {
            [r, g, b, 255].map(|channel| (u16::from(channel) * u16::from(a) / 255) as u8)
        });
        Some((character, Pixmap::from_vec(premultiplied.collect(), IntSize::from_wh(48, 48)?)?))
    };
    characters.filter_map(decoded).collect()
}

fn choose(subject: Subject, chance: &mut Chance) -> &'static (char, Pixmap) {
    let set = match subject {
        Subject::Anything => &CARTOONS[chance.count(0, 2)],
        _ => &CARTOONS[subject as usize],
    };
    &set[chance.count(0, set.len() - 1)]
}

pub fn emoji(chance: &mut Chance) -> &'static Pixmap {
    &choose(Subject::Anything, chance).1
}

impl Sheet {
    /// In colour, as a line drawing, or both.
    pub fn cartoon(&mut self, subject: Subject, area: Rect, ink: Colour, chance: &mut Chance) {
        let (character, picture) = choose(subject, chance);
        let (has_colour, has_lines) =
            chance.weighted(&[(6.0, (true, false)), (3.0, (false, true)), (1.5, (true, true))]);
        if has_colour {
            self.sprite(picture, area, 1.0);
        }
        if has_lines {
            let font = epaint_default_fonts::NOTO_EMOJI_REGULAR;
            let lines = outlines(&character.to_string(), font, 1.0);
            let fit = area.size().y / extent(&lines).size().max_element();
            let lines = placed(lines, area.centre(), Vec2::X * fit);
            if area.size().y > 2.0 && chance.odds(0.3) {
                self.stroke(lines, Pen::round(chance.size(0.04, 0.14)), ink);
            } else {
                self.fill(lines, ink);
            }
        }
    }

    /// Words that mean nothing, centred on a point.
    pub fn babble(&mut self, at: Vec2, size: Vec2, heading: Vec2, ink: Ink, chance: &mut Chance) {
        let (count, capitals) = ((1.6 * size.x / size.y) as usize, chance.pick(&[0.05, 0.05, 1.0]));
        let mut letter = |_| {
            let letter = char::from(chance.pick(b"eeettaaooiinnsshrrdlcumwfgypbvkzMx0124.      "));
            if chance.odds(capitals) { letter.to_ascii_uppercase() } else { letter }
        };
        let words: String = (0..count.clamp(1, 50)).map(&mut letter).chain(['l']).collect();
        self.fill(placed(outlines(&words, font(chance), size.y), at, heading), ink);
    }
}
