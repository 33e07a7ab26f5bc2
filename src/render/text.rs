//! Text as outlines of a bundled font, so that it looks the same everywhere.

use skrifa::instance::{LocationRef, Size};
use skrifa::outline::OutlinePen;
use skrifa::{FontRef, MetadataProvider};
use tiny_skia::{Path, PathBuilder, Transform};

use crate::grid::Point;

/// The height of DejaVu Sans's capitals, as a share of its size.
const CAPITALS: f32 = 0.73;

/// Which part of a line of text stands at the given point.
#[derive(Clone, Copy)]
pub(super) enum Align {
    Left,
    Centre,
    Right,
}

/// The outline of one line of text; `None` if it is blank.
pub(super) fn outline(words: &str, at: Point, size: f64, align: Align) -> Option<Path> {
    let (font, size) = (FontRef::new(dejavu::sans::regular()).ok()?, size as f32);
    let advances = font.glyph_metrics(Size::new(size), LocationRef::default());
    let mut pen = Pen { path: PathBuilder::new(), x: 0.0 };
    for character in words.chars() {
        let id = font.charmap().map(character).unwrap_or_default();
        font.outline_glyphs().get(id)?.draw(Size::new(size), &mut pen).ok()?;
        pen.x += advances.advance_width(id)?;
    }
    let before = match align {
        Align::Left => 0.0,
        Align::Centre => pen.x / 2.0,
        Align::Right => pen.x,
    };
    // A font's y runs upwards.
    pen.path.finish()?.transform(Transform::from_row(
        1.0,
        0.0,
        0.0,
        -1.0,
        at.x as f32 - before,
        at.y as f32 + CAPITALS * size / 2.0,
    ))
}

struct Pen {
    path: PathBuilder,
    x: f32,
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.x + x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.x + x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.x + x1, y1, self.x + x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(self.x + x1, y1, self.x + x2, y2, self.x + x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
