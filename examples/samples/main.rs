//! Makes the sample pictures and maps in `assets/`: `cargo run --example samples`.

mod cave;
mod plan;

use std::error::Error;
use std::fmt::Write;

use isofront::{Landscape, Size};
use plan::Plan;
use tiny_skia::{
    Color, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform,
};

type Outcome = Result<(), Box<dyn Error>>;

fn main() -> Outcome {
    mazes()?;
    shapes()?;
    office()?;
    cave::save("assets/cave.tif")?;
    hills()
}

/// A grey picture to draw on.
struct Sheet(Pixmap);

impl Sheet {
    fn new(width: u32, height: u32, grey: u8) -> Self {
        let mut pixmap = Pixmap::new(width, height).expect("a size above zero");
        pixmap.fill(Color::from_rgba8(grey, grey, grey, 255));
        Self(pixmap)
    }

    fn stroke(&mut self, path: &Path, width: f32, line_cap: LineCap) {
        let stroke = Stroke { width, line_cap, line_join: LineJoin::Round, ..Stroke::default() };
        self.0.stroke_path(path, &Paint::default(), &stroke, Transform::identity(), None);
    }

    fn fill(&mut self, path: Option<Path>) {
        self.0.fill_path(
            &path.expect("a shape"),
            &Paint::default(),
            FillRule::EvenOdd,
            Transform::identity(),
            None,
        );
    }

    fn block(&mut self, [x, y, width, height]: [u16; 4], grey: u8) {
        let mut paint = Paint::default();
        paint.set_color_rgba8(grey, grey, grey, 255);
        let rect = Rect::from_xywh(x.into(), y.into(), width.into(), height.into())
            .expect("a size above zero");
        self.0.fill_rect(rect, &paint, Transform::identity(), None);
    }

    fn save(&self, name: &str) -> Outcome {
        let greys: Vec<u8> = self.0.pixels().iter().map(|pixel| pixel.red()).collect();
        Ok(image::save_buffer(
            format!("assets/{name}"),
            &greys,
            self.0.width(),
            self.0.height(),
            image::ColorType::L8,
        )?)
    }
}

fn mazes() -> Outcome {
    let mut random = fastrand::Rng::with_seed(11);
    let mut plan = Plan::squares(44, 22, |_| true);
    plan.carve(&mut random);
    plan.open_near((-1.0, 2.5));
    plan.open_near((45.0, 19.5));
    let mut sheet = Sheet::new(1288, 672, 255);
    sheet.stroke(&plan.walls(|(x, y)| (28.0 + 28.0 * x, 28.0 + 28.0 * y)), 4.0, LineCap::Square);
    sheet.save("maze.png")?;

    let mut plan = Plan::rings(14, 2.0);
    plan.carve(&mut random);
    plan.open_near((0.3, -20.0));
    let mut sheet = Sheet::new(960, 960, 255);
    sheet.stroke(&plan.walls(|(x, y)| (480.0 + 28.0 * x, 480.0 + 28.0 * y)), 4.0, LineCap::Round);
    sheet.save("circle.png")
}

fn shapes() -> Outcome {
    let polygon = |corners: &[(f32, f32)]| {
        let mut path = PathBuilder::new();
        path.move_to(corners[0].0, corners[0].1);
        corners[1..].iter().for_each(|&(x, y)| path.line_to(x, y));
        path.close();
        path.finish()
    };
    let mut sheet = Sheet::new(960, 600, 255);
    sheet.fill(PathBuilder::from_circle(210.0, 190.0, 78.0));
    sheet.fill(PathBuilder::from_circle(850.0, 500.0, 22.0));
    sheet.fill(polygon(&[(110.0, 520.0), (200.0, 390.0), (290.0, 500.0)]));
    let point = |i: u8| (f32::from(i) * 36.0 + 8.0).to_radians().sin_cos();
    let star: Vec<_> = (0..10)
        .map(|i| (point(i), if i % 2 == 0 { 120.0 } else { 52.0 }))
        .map(|((sin, cos), reach)| (700.0 + reach * sin, 200.0 - reach * cos))
        .collect();
    sheet.fill(polygon(&star));
    let mut wave = PathBuilder::new();
    wave.move_to(430.0, 250.0);
    wave.cubic_to(330.0, 560.0, 560.0, 360.0, 670.0, 490.0);
    sheet.stroke(&wave.finish().ok_or("an empty curve")?, 22.0, LineCap::Round);
    sheet.save("shapes.png")
}

/// An office floor as a ROS map: rooms off a corridor, with unknown ground all round.
fn office() -> Outcome {
    const FREE: u8 = 254;
    let mut sheet = Sheet::new(440, 280, 205);
    sheet.block([20, 20, 400, 240], 0);
    let rooms = [
        [24, 24, 120, 96],
        [148, 24, 130, 96],
        [282, 24, 134, 96],
        [24, 124, 392, 36],
        [24, 164, 180, 92],
        [208, 164, 208, 92],
    ];
    let doors = [
        [104, 120, 20, 4],
        [160, 120, 20, 4],
        [380, 120, 20, 4],
        [40, 160, 20, 4],
        [230, 160, 22, 4],
        [278, 40, 4, 9],
        [204, 230, 4, 9],
    ];
    rooms.into_iter().chain(doors).for_each(|block| sheet.block(block, FREE));
    let desks = [
        [40, 76, 50, 18],
        [190, 56, 56, 28],
        [310, 66, 70, 16],
        [84, 190, 20, 44],
        [134, 186, 20, 44],
        [280, 196, 96, 30],
    ];
    desks.into_iter().for_each(|block| sheet.block(block, 0));
    sheet.save("office.png")?;
    let description = "image: office.png\nmode: trinary\nresolution: 0.05\norigin: [-11.0, -7.0, 0.0]\n\
                       negate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n";
    Ok(std::fs::write("assets/office.yaml", description)?)
}

/// Hills, a hollow and some buildings, as an ESRI ASCII grid of 5 m cells.
fn hills() -> Outcome {
    let landscape = Landscape::default()
        .hill((62.0, 78.0), 15.0, 75.0)
        .hill((138.0, 42.0), 17.0, 95.0)
        .hill((40.0, 22.0), 12.0, 40.0)
        .hill((165.0, 98.0), 13.0, -32.0)
        .building((26.0, 97.0), (10.0, 14.0), 28.0)
        .building((101.0, 60.0), (10.0, 44.0), 24.0)
        .building((122.0, 104.0), (16.0, 9.0), 36.0);
    let heights = landscape.heights(Size::new(200, 120)?);
    let mut text = String::from(
        "ncols 200\nnrows 120\nxllcorner 0\nyllcorner 0\ncellsize 5\nNODATA_value -9999\n",
    );
    for y in 0..120 {
        let row: Vec<_> =
            heights.row(y).iter().map(|height| format!("{:.2}", height + 100.0)).collect();
        writeln!(text, "{}", row.join(" "))?;
    }
    Ok(std::fs::write("assets/hills.asc", text)?)
}
