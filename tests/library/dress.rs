//! Random mazes of many shapes, drawn as people's pictures have them, with their true routes.

use fastrand::Rng;
use image::{DynamicImage, RgbaImage};
use tiny_skia::{
    Color, FillRule, LineCap, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform,
};

use crate::plan::{Plan, Spot, distance};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Squares,
    Hexagons,
    Triangles,
    Rings,
    Irregular,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ends {
    Openings,
    Markers,
    OpeningAndMarker,
    /// Only rings have a room.
    OpeningAndRoom,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dress {
    Plain,
    Inverted,
    Coloured,
    Transparent,
    Faint,
    Jpeg,
    Rotated,
    Wobbly,
    Photo,
    OnTable,
    Framed,
    Signposted,
}

pub struct Puzzle {
    pub file: Vec<u8>,
    pub ends: [Spot; 2],
    /// The middle of every door on the way through.
    pub doors: Vec<Spot>,
    pub walls: Vec<[Spot; 2]>,
    pub corridor: f32,
}

fn plan(shape: Shape, random: &mut Rng) -> Plan {
    let (columns, rows) = (random.i32(9..22), random.i32(9..18));
    let cells = (0..columns * rows).map(|i| {
        ((i % columns) as f32, (i / columns) as f32, (i % columns + i / columns) % 2 == 0)
    });
    match shape {
        Shape::Squares => Plan::squares(columns, rows, |_| true),
        Shape::Irregular => Plan::squares(columns + 4, rows + 4, |(x, y)| {
            (x < columns as f32 || y > 5.0) && (x > 4.0 || y < rows as f32)
        }),
        Shape::Rings => Plan::rings(random.usize(5..10), 2.0),
        Shape::Hexagons => {
            let corners = [
                (1.0, 0.0),
                (0.5, 0.875),
                (-0.5, 0.875),
                (-1.0, 0.0),
                (-0.5, -0.875),
                (0.5, -0.875),
            ];
            let hexagon = |(x, y, _): (f32, f32, bool)| {
                corners
                    .map(|(dx, dy)| {
                        (0.75 * (1.5 * x + dx), 0.75 * (1.75 * y + 0.875 * (x % 2.0) + dy))
                    })
                    .into()
            };
            Plan::of_polygons(cells.map(hexagon), |_| true)
        }
        Shape::Triangles => {
            let triangle = |row: i32, place: i32| {
                let (x, y, flip) =
                    (0.625 * (place - row) as f32, 1.125 * row as f32, (place % 2) as f32 * 1.125);
                vec![(x, y + flip), (x + 0.625, y + 1.125 - flip), (x - 0.625, y + 1.125 - flip)]
            };
            Plan::of_polygons(
                (0..rows + 3).flat_map(|row| (0..=2 * row).map(move |place| triangle(row, place))),
                |_| true,
            )
        }
    }
}

pub fn puzzle(shape: Shape, ends: Ends, dress: Dress, seed: u64) -> Puzzle {
    let mut random = Rng::with_seed(seed);
    let mut plan = plan(shape, &mut random);
    let towards_root = plan.carve(&mut random);
    let reach = plan.centres.iter().map(|&at| distance(at, plan.centres[0])).fold(0.0, f32::max);
    let middle = plan.centres.iter().fold((0.0, 0.0), |sum, at| {
        (sum.0 + at.0 / plan.centres.len() as f32, sum.1 + at.1 / plan.centres.len() as f32)
    });
    let radius = plan.centres.iter().map(|&at| distance(at, middle)).fold(0.0, f32::max) + 1.0;

    // Each end as a cell, a spot, and whether it is marked.
    let bearing = random.f32() * std::f32::consts::TAU;
    let mut end = |turn: f32, is_opening: bool| {
        let (sin, cos) = (bearing + turn).sin_cos();
        let aim = |far: f32| (middle.0 + far * sin, middle.1 + far * cos);
        if is_opening {
            let side = plan.open_near(aim(0.8 * radius));
            return (side.cells.0, side.middle(), false);
        }
        let cell = (0..plan.centres.len())
            .min_by_key(|&cell| distance(plan.centres[cell], aim(0.6 * radius)).to_bits())
            .unwrap();
        (cell, plan.centres[cell], true)
    };
    let first = end(0.0, ends != Ends::Markers);
    let last = if ends == Ends::OpeningAndRoom {
        (0, (0.0, 0.0), false)
    } else {
        end(3.0, ends == Ends::Openings)
    };
    let way_to_root = |cell: usize| {
        let other = |cell: usize, side: usize| {
            plan.sides[side].cells.0 + plan.sides[side].cells.1.unwrap() - cell
        };
        let cells = std::iter::successors(Some(cell), |&cell| {
            towards_root[cell].map(|side| other(cell, side))
        });
        cells.filter_map(|cell| towards_root[cell]).collect::<std::collections::BTreeSet<_>>()
    };
    let doors: Vec<_> = way_to_root(first.0)
        .symmetric_difference(&way_to_root(last.0))
        .map(|&side| plan.sides[side].middle())
        .collect();

    let (corridor, stroke) = (random.u8(14..36) as f32, 0.07 + 0.16 * random.f32());
    let is_askew = matches!(dress, Dress::Rotated | Dress::Photo | Dress::OnTable);
    let (sin, cos) = (if is_askew { random.f32() - 0.5 } else { 0.0 }).sin_cos();
    let (tilt, wobble) = (
        if dress == Dress::Photo { 0.2 / reach.max(radius) } else { 0.0 },
        if dress == Dress::Wobbly { 0.1 } else { 0.0 },
    );
    let half = (radius + 2.5) * corridor * if dress == Dress::OnTable { 1.35 } else { 1.15 };
    let place = |(x, y): Spot| {
        let (x, y) = (
            x - middle.0 + wobble * (2.1 * y + x).sin(),
            y - middle.1 + wobble * (1.7 * x - y).cos(),
        );
        let zoom = corridor / (1.0 - tilt * y);
        (half + zoom * (x * cos - y * sin), half + zoom * (x * sin + y * cos))
    };

    let (ink, paper) = match dress {
        Dress::Inverted => ([240, 240, 230], Some([18, 22, 40])),
        Dress::Coloured => (
            [[30, 60, 200], [150, 40, 170], [20, 120, 140]][random.usize(..3)],
            Some([255, 246, 220]),
        ),
        Dress::Transparent => ([255 * random.u8(0..2); 3], None),
        Dress::Faint => ([205; 3], Some([250; 3])),
        _ => ([15; 3], Some([255; 3])),
    };
    let mut sheet = Sheet(Pixmap::new(2 * half as u32, 2 * half as u32).unwrap());
    paper.inspect(|&[r, g, b]| sheet.0.fill(Color::from_rgba8(r, g, b, 255)));
    let edge = (radius + 0.8) * corridor;
    let card = PathBuilder::from_rect(
        Rect::from_ltrb(half - edge, half - edge, half + edge, half + edge).unwrap(),
    );
    match dress {
        Dress::OnTable => {
            sheet.0.fill(Color::from_rgba8(70, 52, 40, 255));
            sheet.fill(&card, [235; 3]);
        }
        Dress::Framed => {
            sheet.stroke(&card, 3.0, ink);
            sheet.caption((half - edge, half - edge - 1.3 * corridor), corridor, ink);
        }
        _ => {}
    }
    sheet.stroke(&plan.walls(place), (stroke * corridor).max(1.6), ink);
    for ((cell, spot, is_marked), colour) in [(first, [0, 175, 40]), (last, [225, 20, 20])] {
        let ((x, y), inner) = (place(spot), place(plan.centres[cell]));
        if is_marked {
            sheet.fill(
                &PathBuilder::from_circle(x, y, (0.1 + 0.14 * random.f32()) * corridor + 1.0)
                    .unwrap(),
                colour,
            );
        } else if dress == Dress::Signposted && cell != 0 {
            sheet.arrow(
                (x, y),
                (
                    (x - inner.0) / distance((x, y), inner) * corridor,
                    (y - inner.1) / distance((x, y), inner) * corridor,
                ),
                ink,
            );
        }
    }

    let walls = plan
        .sides
        .iter()
        .filter(|side| side.is_wall)
        .flat_map(|side| side.line.windows(2).map(|pair| [place(pair[0]), place(pair[1])]));
    let file = sheet.encode(dress, &mut random);
    Puzzle {
        file,
        ends: [place(first.1), place(last.1)],
        doors: doors.into_iter().map(place).collect(),
        walls: walls.collect(),
        corridor,
    }
}

struct Sheet(Pixmap);

fn paint([r, g, b]: [u8; 3]) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(r, g, b, 255);
    paint
}

impl Sheet {
    fn stroke(&mut self, path: &Path, width: f32, colour: [u8; 3]) {
        let stroke = Stroke { width, line_cap: LineCap::Round, ..Stroke::default() };
        self.0.stroke_path(path, &paint(colour), &stroke, Transform::identity(), None);
    }

    fn fill(&mut self, path: &Path, colour: [u8; 3]) {
        self.0.fill_path(path, &paint(colour), FillRule::Winding, Transform::identity(), None);
    }

    /// Rings in a row, which is what a word is to a maze reader.
    fn caption(&mut self, (x, y): Spot, size: f32, colour: [u8; 3]) {
        (0..9u8).for_each(|i| {
            self.stroke(
                &PathBuilder::from_circle(x + f32::from(i) * size, y, 0.35 * size).unwrap(),
                2.0,
                colour,
            )
        });
    }

    /// A solid arrowhead just outside a gap, pointing at it.
    fn arrow(&mut self, (x, y): Spot, (dx, dy): Spot, colour: [u8; 3]) {
        let mut path = PathBuilder::new();
        path.move_to(x + 0.2 * dx, y + 0.2 * dy);
        path.line_to(x + dx + 0.25 * dy, y + dy - 0.25 * dx);
        path.line_to(x + dx - 0.25 * dy, y + dy + 0.25 * dx);
        self.fill(&path.finish().unwrap(), colour);
    }

    fn encode(self, dress: Dress, random: &mut Rng) -> Vec<u8> {
        let (side, is_photo) = (self.0.width(), matches!(dress, Dress::Photo | Dress::OnTable));
        let mut pixels = RgbaImage::from_raw(side, side, self.0.take_demultiplied()).unwrap();
        for (x, y, pixel) in pixels.enumerate_pixels_mut().filter(|_| is_photo) {
            let (light, noise) = (
                0.4 + 0.3 * (x + y) as f32 / side as f32 * 0.9,
                10.0 * (random.f32() - random.f32()),
            );
            pixel.0[..3].iter_mut().for_each(|channel| {
                *channel = ((30.0 + 0.85 * f32::from(*channel)) * light + noise) as u8
            });
        }
        let (image, mut file) = (DynamicImage::from(pixels), Vec::new());
        match is_photo || dress == Dress::Jpeg {
            true => image.to_rgb8().write_with_encoder(
                image::codecs::jpeg::JpegEncoder::new_with_quality(&mut file, 55),
            ),
            false => image.write_with_encoder(image::codecs::png::PngEncoder::new(&mut file)),
        }
        .unwrap();
        file
    }
}
