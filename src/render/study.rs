//! A map of each method's error, all on one scale.

use super::cells;
use super::frame::Frame;
use super::shading::Shading;
use super::text::Align;
use super::ticks::{briefly, label};
use super::{Figure, Palette, Raster, theme};
use crate::accuracy::{Measurement, Study};
use crate::grid::{Bounds, Grid, Pixel, Point};

/// The longer side of each map, when there is one and when there are several.
const SIDES: [usize; 2] = [760, 500];
const MARGIN: usize = 16;
const MOST_IN_A_ROW: usize = 3;
/// Smaller errors are only rounding, which must not be blown up.
const ROUNDING: f64 = 1e-6;
/// If the methods' largest errors differ by more than this factor, the scale is logarithmic.
const MOST_LINEAR: f64 = 10.0;

struct Scale {
    shading: Shading,
    is_logarithmic: bool,
}

impl Scale {
    fn of(all: &[Measurement]) -> Self {
        let largest = || all.iter().map(|found| found.max).filter(|&max| max > ROUNDING);
        let (least, most) =
            (largest().fold(f64::MAX, f64::min), largest().fold(ROUNDING, f64::max));
        let is_logarithmic = most > MOST_LINEAR * least;
        let range =
            if is_logarithmic { (least.log10().floor() - 1.0, most.log10()) } else { (0.0, most) };
        Self { shading: Shading::linear(Palette::violet(), range), is_logarithmic }
    }

    fn place(&self, error: f64) -> f64 {
        if self.is_logarithmic { error.abs().max(f64::MIN_POSITIVE).log10() } else { error.abs() }
    }
}

impl Study {
    /// The methods side by side on one scale, white where they are right and violet where most wrong.
    pub fn figure(&self) -> Figure {
        let (count, scale) = (self.measurements().len(), Scale::of(self.measurements()));
        let (mut figure, columns) =
            (Figure::blank(1, 1), if count == 4 { 2 } else { MOST_IN_A_ROW });
        for (i, measurement) in self.measurements().iter().enumerate() {
            let panel = self.panel(measurement, &scale, SIDES[usize::from(count > 1)]);
            let corner =
                Pixel::new(i % columns * panel.size.width, i / columns * panel.size.height);
            figure.place(panel, corner);
        }
        let caption = if self.problem.has_speeds() { "error in the time" } else { "error (px)" };
        let (low, high) = scale.shading.range;
        let decades = (low as i32..=high.floor() as i32)
            .map(|power| (f64::from(power), label(10f64.powi(power), 10f64.powi(power))));
        match scale.is_logarithmic {
            true => figure.add_scale(&scale.shading, caption, |_| decades.clone().collect()),
            false => figure.add_legend(&scale.shading, caption),
        }
        figure
    }

    fn panel(&self, measurement: &Measurement, scale: &Scale, side: usize) -> Figure {
        let Measurement { method, errors, max, mean, .. } = measurement;
        let (size, paint) = (errors.size(), scale.shading.painter(theme::UNREACHED));
        let is_tiny = cells::is_tiny(size);
        let side = if is_tiny {
            side.max(44 * size.longer_side()) / size.longer_side() * size.longer_side()
        } else {
            side
        };
        let frame = Frame::enlarged(Bounds::whole(size), 1, None)
            .at_width((size.width * side / size.longer_side()).max(1));
        let colour = |at: Pixel| {
            if self.problem.walls().get(at) {
                theme::WALL
            } else {
                paint(scale.place(errors[at])).colour
            }
        };

        let mut panel = Figure::blank(
            frame.size.width.max(400) + 2 * MARGIN,
            3 * MARGIN + frame.size.height + 4,
        );
        let corner = Pixel::new((panel.size.width - frame.size.width) / 2, 3 * MARGIN);
        let pixels = Grid::from_fn(frame.size, |at| colour(frame.pixel_under(at)));
        panel.place(Figure::of(Raster::Colours(pixels)), corner);
        if is_tiny {
            panel.rule_cells(corner.centre(), frame);
            for at in size.pixels() {
                let error = (errors[at] * 1000.0).round() / 1000.0;
                panel.write_value(
                    error,
                    corner.centre() + frame.place(at.centre()),
                    frame.zoom,
                    colour(at),
                );
            }
        }
        panel.frame(corner.centre(), frame.size);
        let title = format!("{method}: largest {}, mean {}", briefly(*max), briefly(*mean));
        panel.text(
            &title,
            Point::new(panel.size.width as f64 / 2.0, 1.6 * MARGIN as f64),
            17.0,
            Align::Centre,
        );
        panel
    }
}
