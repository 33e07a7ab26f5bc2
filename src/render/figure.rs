//! A picture as a list of things to draw. Here a pixel's centre is at a half, as it is in SVG.

use std::sync::Arc;

use tiny_skia::{PathBuilder, Transform};

use super::text::{Align, outline};
use super::{Raster, theme};
use crate::grid::{Colour, Mask, Pixel, Point, Print, Size};

/// A finished picture, ready to be saved as PNG, JPEG, TIFF, GIF, SVG or PDF.
#[derive(Clone, Debug)]
#[must_use]
pub struct Figure {
    pub(crate) size: Size,
    pub(crate) items: Vec<Item>,
    /// Any vectors can stand in for the first item, which is then an image of them.
    pub(crate) print: Print,
}

#[derive(Clone, Debug)]
pub(crate) enum Item {
    Image {
        corner: Pixel,
        raster: Raster,
    },
    Lines(Lines),
    /// `words` is what the shape spells, if it is text.
    Shape {
        path: tiny_skia::Path,
        colour: Colour,
        words: Option<String>,
    },
}

/// Lines with round ends and joins.
#[derive(Clone, Debug)]
pub(crate) struct Lines {
    /// What an SVG editor calls them.
    pub name: &'static str,
    pub lines: Vec<Vec<Point>>,
    pub width: f64,
    pub colour: Colour,
    pub opacity: f64,
    /// The colour and width of a border on each side.
    pub casing: Option<(Colour, f64)>,
    /// Pixels that must not be painted.
    pub keep_off: Option<Arc<Mask>>,
}

impl Lines {
    pub fn new(name: &'static str, lines: Vec<Vec<Point>>, width: f64, colour: Colour) -> Self {
        Self { name, lines, width, colour, opacity: 1.0, casing: None, keep_off: None }
    }
}

/// The size of text that suits a figure. A long, low one gets no more than its height can bear.
pub(super) fn text_size(size: Size) -> f64 {
    (size.width.min(4 * size.height) as f64 / 56.0).max(13.0).round()
}

impl Figure {
    /// The width and height in pixels.
    pub fn size(&self) -> Size {
        self.size
    }

    pub(super) fn text_size(&self) -> f64 {
        text_size(self.size)
    }

    pub(super) fn blank(width: usize, height: usize) -> Self {
        Self { size: Size { width, height }, items: Vec::new(), print: Print::default() }
    }

    pub(super) fn of(raster: Raster) -> Self {
        Self {
            size: raster.size(),
            items: vec![Item::Image { corner: Pixel::default(), raster }],
            print: Print::default(),
        }
    }

    pub(super) fn stroke(&mut self, lines: Lines) {
        self.items.push(Item::Lines(lines));
    }

    pub(super) fn rule(&mut self, from: Point, to: Point, width: f64, colour: Colour) {
        self.stroke(Lines::new("rule", vec![vec![from, to]], width, colour));
    }

    pub(super) fn fill(&mut self, path: Option<tiny_skia::Path>, colour: Colour) {
        self.items.extend(path.map(|path| Item::Shape { path, colour, words: None }));
    }

    pub(super) fn square(&mut self, corner: Point, side: f64, colour: Colour) {
        let square =
            tiny_skia::Rect::from_xywh(corner.x as f32, corner.y as f32, side as f32, side as f32);
        self.fill(square.map(PathBuilder::from_rect), colour);
    }

    pub(super) fn disc(&mut self, centre: Point, radius: f64, colour: Colour) {
        self.fill(
            PathBuilder::from_circle(centre.x as f32, centre.y as f32, radius as f32),
            colour,
        );
    }

    /// A disc with rings that set it off from any background.
    pub(super) fn pin(&mut self, centre: Point, radius: f64, colour: Colour) {
        self.disc(centre, radius, theme::WALL);
        self.disc(centre, 0.88 * radius, theme::PAPER);
        self.disc(centre, 0.64 * radius, colour);
    }

    pub(super) fn circle(&mut self, centre: Point, radius: f64, width: f64, colour: Colour) {
        let points = (0..=90)
            .map(|i| f64::from(4 * i).to_radians())
            .map(|angle| centre + Point::new(angle.cos(), angle.sin()) * radius);
        self.stroke(Lines::new("circle", vec![points.collect()], width, colour));
    }

    /// One line of text, whose capitals have their middle at `at.y`.
    pub(super) fn text(&mut self, words: &str, at: Point, size: f64, align: Align) {
        self.text_in(theme::TEXT, words, at, size, align);
    }

    pub(super) fn text_in(
        &mut self,
        colour: Colour,
        words: &str,
        at: Point,
        size: f64,
        align: Align,
    ) {
        let shape = |path| Item::Shape { path, colour, words: Some(words.to_owned()) };
        self.items.extend(outline(words, at, size, align).map(shape));
    }

    /// Text on a plate of paper, to be read over anything.
    pub(super) fn label(&mut self, words: &str, at: Point, size: f64, align: Align) {
        if let Some(bounds) = outline(words, at, size, align).map(|path| path.bounds()) {
            let ends =
                [bounds.left() + 4.0, bounds.right() - 4.0].map(|x| Point::new(x.into(), at.y));
            self.stroke(Lines {
                opacity: 0.85,
                ..Lines::new("plate", vec![ends.into()], 1.3 * size, theme::PAPER)
            });
        }
        self.text(words, at, size, align);
    }

    /// A thin line round a box.
    pub(super) fn frame(&mut self, corner: Point, size: Size) {
        let corners = [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]
            .map(|(x, y)| corner + Pixel::new(x * size.width, y * size.height).centre());
        self.stroke(Lines::new(
            "frame",
            vec![corners.into()],
            self.text_size() / 13.0,
            theme::TEXT,
        ));
    }

    /// Draws another figure with its top left at `corner`, growing this one to hold it.
    pub(super) fn place(&mut self, other: Self, corner: Pixel) {
        self.size.width = self.size.width.max(corner.x + other.size.width);
        self.size.height = self.size.height.max(corner.y + other.size.height);
        let (shift, size) =
            (Transform::from_translate(corner.x as f32, corner.y as f32), self.size);
        self.items.extend(other.items.into_iter().filter_map(|item| match item {
            Item::Image { corner: at, raster } => {
                Some(Item::Image { corner: Pixel::new(at.x + corner.x, at.y + corner.y), raster })
            }
            Item::Shape { path, colour, words } => {
                Some(Item::Shape { path: path.transform(shift)?, colour, words })
            }
            Item::Lines(mut lines) => {
                let origin = Pixel::default().step((-(corner.x as isize), -(corner.y as isize)));
                lines.keep_off = lines.keep_off.map(|mask| Arc::new(mask.window(origin, size)));
                lines
                    .lines
                    .iter_mut()
                    .flatten()
                    .for_each(|point| *point = *point + corner.centre());
                Some(Item::Lines(lines))
            }
        }));
    }
}
