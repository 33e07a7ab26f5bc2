//! Terrain from above: shaded relief tinted by distance. And a walk from the side: its profile.

use tiny_skia::PathBuilder;

use super::canvas::Frame;
use super::chart::{Axis, Chart};
use super::shading::{Shading, UNREACHED};
use super::ticks::{round_step, ticks};
use super::{Canvas, Figure, Lines, Palette, Raster, backdrop, theme};
use crate::grid::{Colour, Grid, Pixel, Point, Size, simplify};
use crate::terrain::{Terrain, Walk, Walks};

/// Ground that no walk reaches.
const OUT_OF_REACH: Colour = Colour::hex(0xd9d4cc);
/// Towards the sun, which is in the north-west and 45° up, as on printed maps. Here y runs south.
const SUN: [f64; 3] = [-0.5, -0.5, std::f64::consts::FRAC_1_SQRT_2];

/// A colour on ground that rises by `slope` for each unit east and south.
pub(super) fn lit(colour: Colour, slope: Point) -> Colour {
    let facing = (SUN[2] - slope.x * SUN[0] - slope.y * SUN[1]) / (1.0 + slope.dot(slope)).sqrt();
    match facing / SUN[2] - 1.0 {
        gain if gain >= 0.0 => colour.under(Colour::WHITE, (290.0 * gain) as u8),
        loss => colour.under(theme::WALL, (-150.0 * loss).min(190.0) as u8),
    }
}

impl Terrain {
    /// The rise for each unit east and south, from whichever neighbours have data.
    fn gradient(&self, cell: Pixel) -> Point {
        let along = |(dx, dy): (isize, isize), side: f64| {
            let [before, after] = [(-dx, -dy), (dx, dy)]
                .map(|step| self.heights.get(cell.step(step)).filter(|height| !height.is_nan()));
            let run = side * (before.iter().count() + after.iter().count()).max(1) as f64;
            (after.unwrap_or(self.heights[cell]) - before.unwrap_or(self.heights[cell])) / run
        };
        Point::new(along((1, 0), self.cell().dx), along((0, 1), self.cell().dy))
    }

    /// The factor on heights that makes gentle country's shape plain. Steep country gets 1.
    pub(super) fn emphasis(&self) -> f64 {
        let cells = (0..self.size().area())
            .step_by((self.size().area() / 5003) | 1)
            .map(|index| self.size().pixel(index));
        let mut slopes: Vec<f64> = cells
            .map(|cell| self.gradient(cell).length())
            .filter(|slope| slope.is_finite())
            .collect();
        slopes.sort_unstable_by(f64::total_cmp);
        slopes.get(slopes.len() * 9 / 10).map_or(1.0, |steep| (0.4 / steep).clamp(1.0, 30.0))
    }
}

impl Walks<'_> {
    /// Each cell's colour before light falls on it.
    pub(super) fn tints(&self, shading: &Shading) -> Grid<Colour> {
        let mut colours = shading.colours();
        colours[usize::from(UNREACHED)] = OUT_OF_REACH;
        backdrop::shades(self.field(), shading).map(|shade| colours[usize::from(shade)])
    }

    /// Shaded relief, tinted by distance and grey where no walk reaches, with a walk on it.
    pub fn relief(&self, walk: Option<&Walk>, palette: &Palette, unit: &str) -> Figure {
        let (terrain, shading) =
            (self.terrain, Shading::linear(palette.clone(), self.field().range()));
        let (tints, emphasis) = (self.tints(&shading), terrain.emphasis());
        let pixels = Grid::from_fn(terrain.size(), |cell| match terrain.heights[cell].is_nan() {
            true => theme::PAPER,
            false => lit(tints[cell], terrain.gradient(cell) * emphasis),
        });
        let frame = Frame::fitting(terrain.size(), None);
        let mut figure = Figure::of(Raster::Colours(pixels).enlarged(frame.zoom as usize));
        let blank = crate::grid::Picture::from_ink(crate::grid::Mask::empty(terrain.size()));
        let canvas = Canvas::new(&blank)
            .field(self.field())
            .path(walk.map(Walk::path))
            .palette(palette.clone());
        let canvas = canvas
            .path_width(0.55 * frame.line_width() / frame.zoom)
            .legend(format!("distance ({unit}); grey is out of reach"));
        canvas.add_marks(&mut figure, frame, canvas.route(frame, false));
        figure
    }
}

impl Walk {
    /// A plot of height along the walk.
    pub fn profile_figure(&self, unit: &str) -> Figure {
        const SIZE: Size = Size { width: 1000, height: 420 };
        let (low, high) =
            self.profile().iter().fold((f64::MAX, f64::MIN), |(low, high), &(_, height)| {
                (low.min(height), high.max(height))
            });
        let step = round_step(high - low, 5.0);
        let heights = ((low / step - 0.1).floor() * step, (high / step + 0.1).ceil() * step);
        let across = Axis {
            range: (0.0, self.length()),
            ticks: ticks((0.0, self.length()), 8.0),
            title: format!("distance ({unit})"),
        };
        let up = Axis {
            range: heights,
            ticks: ticks(heights, (heights.1 - heights.0) / step),
            title: format!("height ({unit})"),
        };
        let amount = |value: f64| super::ticks::label(value, step / 100.0);
        let title = format!(
            "Up {} {unit}, down {} {unit}, steepest step {:.1}°",
            amount(self.ascent()),
            amount(self.descent()),
            self.steepest().to_degrees()
        );
        let mut chart = Chart::new(&title, (SIZE.width, SIZE.height), 0.0, across, up);

        let line = simplify(
            &self
                .profile()
                .iter()
                .map(|&(distance, height)| chart.place(distance, height))
                .collect::<Vec<_>>(),
            0.05,
        );
        let (mut ground, foot) = (PathBuilder::new(), chart.place(0.0, heights.0));
        ground.move_to(foot.x as f32, foot.y as f32 - 0.5);
        line.iter().for_each(|point| ground.line_to(point.x as f32, point.y as f32));
        ground.line_to(chart.place(self.length(), 0.0).x as f32, foot.y as f32 - 0.5);
        chart.figure.fill(ground.finish(), Colour::hex(0xdcd2f5));
        let ends = [(line[0], theme::START), (line[line.len() - 1], theme::END)];
        chart.figure.stroke(Lines::new("profile", vec![line], 2.5, Colour::hex(0x6a2fc1)));
        ends.into_iter().for_each(|(end, colour)| chart.figure.pin(end, 8.0, colour));
        chart.figure
    }
}
