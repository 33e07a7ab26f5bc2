//! A list of things to draw on the page, which a lens then turns into pixels.

use glam::Vec2;
use tiny_skia::{
    BlendMode, Color, FillRule, FilterQuality, GradientStop, LineCap, LineJoin, LinearGradient,
    Paint, Path, PathBuilder, Pattern, Pixmap, PixmapPaint, Point, SpreadMode, Stroke, StrokeDash,
    Transform,
};

use crate::geometry::{Line, Rect, subdivided};
use crate::lens::Lens;
use crate::paint::{Colour, Ink};

#[derive(Clone, Copy)]
pub struct Pen {
    pub width: f32,
    pub cap: LineCap,
    /// The lengths of a dash and of a gap.
    pub dash: Option<[f32; 2]>,
    /// It is never thinner than this many pixels.
    pub least: f32,
}

impl Pen {
    pub fn new(width: f32, cap: LineCap) -> Self {
        Self { width, cap, dash: None, least: 0.0 }
    }

    pub fn round(width: f32) -> Self {
        Self::new(width, LineCap::Round)
    }
}

#[derive(Clone)]
enum Item {
    Fill(Vec<Line>, Ink),
    Stroke(Vec<Line>, Pen, Ink),
    Sprite(&'static Pixmap, Rect, f32),
}

#[derive(Clone, Default)]
pub struct Sheet(Vec<Item>);

impl Sheet {
    pub fn fill(&mut self, shapes: Vec<Line>, ink: impl Into<Ink>) {
        self.0.push(Item::Fill(shapes, ink.into()));
    }

    pub fn stroke(&mut self, lines: Vec<Line>, pen: Pen, ink: impl Into<Ink>) {
        self.0.push(Item::Stroke(lines, pen, ink.into()));
    }

    pub fn sprite(&mut self, picture: &'static Pixmap, area: Rect, opacity: f32) {
        self.0.push(Item::Sprite(picture, area, opacity));
    }

    /// Lays another sheet over this one.
    pub fn cover(&mut self, with: Self) {
        self.0.extend(with.0);
    }

    /// On a transparent ground, unless one is given.
    pub fn draw(&self, lens: &Lens, ground: Option<Colour>, is_smooth: bool) -> Pixmap {
        let mut pixels = Pixmap::new(lens.size[0], lens.size[1]).expect("a size above 0");
        if let Some(ground) = ground {
            pixels.fill(colour(ground, 1.0));
        }
        let plain = Transform::identity();
        for item in &self.0 {
            match item {
                Item::Fill(shapes, ink) => {
                    let Some(path) = path(shapes, lens, 0.0) else { continue };
                    let paint = paint(ink, lens, is_smooth);
                    pixels.fill_path(&path, &paint, FillRule::Winding, plain, None);
                }
                Item::Stroke(lines, pen, ink) => {
                    let mut width = (pen.width * lens.scale).max(pen.least);
                    if !is_smooth {
                        width = width.round().max(1.01);
                    }
                    let Some(path) = path(lines, lens, width) else { continue };
                    let dashes = |dash: [f32; 2]| dash.map(|length| length * lens.scale).into();
                    let is_round = pen.cap == LineCap::Round;
                    let stroke = Stroke {
                        width,
                        line_cap: pen.cap,
                        line_join: if is_round { LineJoin::Round } else { LineJoin::Miter },
                        dash: pen.dash.and_then(|dash| StrokeDash::new(dashes(dash), 0.0)),
                        miter_limit: 2.0,
                    };
                    pixels.stroke_path(&path, &paint(ink, lens, is_smooth), &stroke, plain, None);
                }
                Item::Sprite(picture, area, opacity) => {
                    let step = area.size() / picture.width() as f32;
                    let quality = FilterQuality::Bilinear;
                    let paint =
                        PixmapPaint { opacity: *opacity, quality, ..PixmapPaint::default() };
                    let place = local(lens, area.centre())
                        .pre_translate(-area.size().x / 2.0, -area.size().y / 2.0)
                        .pre_scale(step.x, step.y);
                    pixels.draw_pixmap(0, 0, picture.as_ref(), &paint, place, None);
                }
            }
        }
        pixels
    }
}

/// What the lens does to small steps from one point of the page.
fn local(lens: &Lens, at: Vec2) -> Transform {
    let origin = lens.project(at);
    let [x, y] = [Vec2::X, Vec2::Y].map(|step| lens.project(at + step) - origin);
    Transform::from_row(x.x, x.y, y.x, y.y, origin.x, origin.y)
}

/// Leaves out the lines that are more than `margin` pixels out of view.
fn path(lines: &[Line], lens: &Lens, margin: f32) -> Option<Path> {
    let view = lens.view().grown(margin);
    let mut path = PathBuilder::new();
    for line in lines.iter().filter(|line| line.len() > 1) {
        let mut points = subdivided(line, lens.longest_straight());
        points.iter_mut().for_each(|at| *at = lens.project(*at));
        let bounds = Rect::around(points.iter().copied());
        if bounds.max.cmplt(view.min).any() || bounds.min.cmpgt(view.max).any() {
            continue;
        }
        path.move_to(points[0].x, points[0].y);
        points[1..].iter().for_each(|at| path.line_to(at.x, at.y));
        if line.len() > 3 && line[0].distance(line[line.len() - 1]) < 1e-4 {
            path.close();
        }
    }
    path.finish()
}

fn colour(colour: Colour, opacity: f32) -> Color {
    let [r, g, b, a] = colour.extend(opacity).to_array().map(|channel| (255.0 * channel) as u8);
    Color::from_rgba8(r, g, b, a)
}

fn paint<'a>(ink: &'a Ink, lens: &Lens, is_smooth: bool) -> Paint<'a> {
    let mut paint = Paint { anti_alias: is_smooth, ..Paint::default() };
    match ink {
        Ink::Flat(flat, opacity) => paint.set_color(colour(*flat, *opacity)),
        Ink::Atop(flat) => {
            paint.set_color(colour(*flat, 1.0));
            paint.blend_mode = BlendMode::SourceAtop;
        }
        Ink::Gradient(ends, colours) => {
            let [from, to] = ends.map(|at| lens.project(at)).map(|at| Point::from_xy(at.x, at.y));
            let stop = |(i, &flat): (usize, &Colour)| {
                GradientStop::new(i as f32 / (colours.len() - 1) as f32, colour(flat, 1.0))
            };
            let stops = colours.iter().enumerate().map(stop).collect();
            let shader =
                LinearGradient::new(from, to, stops, SpreadMode::Pad, Transform::identity());
            paint.shader = shader.unwrap_or(paint.shader);
        }
        Ink::Texture(tile, grain) => {
            let place = local(lens, Vec2::ZERO).pre_scale(*grain, *grain);
            let tile = tile.as_ref().as_ref();
            paint.shader =
                Pattern::new(tile, SpreadMode::Repeat, FilterQuality::Bilinear, 1.0, place);
        }
    }
    paint
}
