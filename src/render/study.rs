//! Pictures of error: a map for each method, and a plot of convergence.

use super::chart::{Axis, Chart, EM};
use super::shading::{Shading, WALL};
use super::text::Align;
use super::ticks::label;
use super::{Figure, Lines, Palette};
use crate::accuracy::{Convergence, Measurement, Study};
use crate::grid::{Colour, Grid, Pixel, Point, Size};

/// The longer side of each map, when there is one and when there are several.
const SIDES: [usize; 2] = [760, 500];
const MOST_IN_A_ROW: usize = 3;
const INKS: [Colour; 5] = [
    Colour::hex(0x8a3fd1),
    Colour::hex(0x0a9e4a),
    Colour::hex(0xe07b00),
    Colour::hex(0x1b7fcf),
    Colour::hex(0xe8194b),
];

impl Study {
    /// The methods side by side, each white where it is right and violet where it is most wrong.
    pub fn figure(&self) -> Figure {
        let count = self.measurements().len();
        let (mut figure, columns) =
            (Figure::blank(1, 1), if count == 4 { 2 } else { MOST_IN_A_ROW });
        for (i, measurement) in self.measurements().iter().enumerate() {
            let panel = self.panel(measurement, SIDES[usize::from(count > 1)]);
            let corner =
                Pixel::new(i % columns * panel.size.width, i / columns * panel.size.height);
            figure.place(panel, corner);
        }
        figure
    }

    fn panel(&self, measurement: &Measurement, side: usize) -> Figure {
        const MARGIN: usize = 16;
        let Measurement { method, errors, max, mean, .. } = measurement;
        // Rounding must not be blown up to look like error.
        let shading = Shading::linear(Palette::violet(), (0.0, max.max(1e-6)));
        let (index, zoom) = (shading.indexer(), side as f64 / errors.size().longer_side() as f64);
        let scaled = |pixels: usize| ((pixels as f64 * zoom) as usize).max(1);
        let shades = Grid::from_fn(
            Size { width: scaled(errors.size().width), height: scaled(errors.size().height) },
            |at| {
                let pixel = errors.size().clamp(
                    (at.centre() + Point::new(0.5, 0.5)) * (1.0 / zoom) - Point::new(0.5, 0.5),
                );
                if self.problem.walls().get(pixel) { WALL } else { index(errors[pixel].abs()) }
            },
        );
        let mut panel = Figure::blank(shades.size().width.max(400) + 2 * MARGIN, 0);
        let corner = Pixel::new((panel.size.width - shades.size().width) / 2, 3 * MARGIN);
        let size = shades.size();
        panel.place(Figure::of(shading.raster(shades)), corner);
        panel.frame(corner.centre(), size);
        let digits = |value: f64| {
            if value < 1e-9 {
                "0".into()
            } else {
                label(value, 10f64.powf(value.log10().floor() - 2.0))
            }
        };
        let title = format!("{method}: largest {}, mean {}", digits(*max), digits(*mean));
        panel.text(
            &title,
            Point::new(panel.size.width as f64 / 2.0, 1.6 * MARGIN as f64),
            17.0,
            Align::Centre,
        );
        panel.add_legend(&shading, "error (px)");
        panel
    }
}

impl Convergence {
    /// A log-log plot of each method's mean error, with its fitted order.
    pub fn figure(&self) -> Figure {
        let plotted = || {
            self.series()
                .iter()
                .filter(|series| series.order().is_some())
                .flat_map(|series| &series.errors)
        };
        let (least, most) = plotted()
            .map(|(_, [_, mean, _])| mean.log10())
            .fold((f64::MAX, f64::MIN), |(low, high), log| (low.min(log), high.max(log)));
        let decades = if least <= most { (least.floor(), most.floor() + 1.0) } else { (-1.0, 0.0) };
        let powers = (decades.0 as i32..=decades.1 as i32)
            .map(|power| (f64::from(power), label(10f64.powi(power), 10f64.powi(power))));
        let widths = self.series().first().into_iter().flat_map(|series| &series.errors);
        let ticks: Vec<_> =
            widths.map(|(width, _)| ((*width as f64).log10(), width.to_string())).collect();
        let range = (
            ticks.first().map_or(0.0, |tick| tick.0) - 0.06,
            ticks.last().map_or(1.0, |tick| tick.0) + 0.06,
        );
        let across = Axis { range, ticks, title: "pixels across the grid".into() };
        let up = Axis {
            range: decades,
            ticks: powers.collect(),
            title: "mean error, in pixels of the given grid".into(),
        };

        let mut chart = Chart::new(
            "How the error falls as the grid is refined",
            (900, 560),
            12.0 * EM,
            across,
            up,
        );
        for (row, (series, ink)) in self.series().iter().zip(INKS.into_iter().cycle()).enumerate() {
            let finding = series.order().map_or("no error".into(), |order| {
                format!("order {}", label((order * 100.0).round() / 100.0, 0.01))
            });
            let key = chart.key_line(row);
            chart.figure.disc(key, 0.35 * EM, ink);
            chart.figure.text(
                &format!("{}: {finding}", series.method),
                key + Point::new(0.9 * EM, 0.0),
                EM,
                Align::Left,
            );
            if series.order().is_some() {
                let points: Vec<_> = series
                    .errors
                    .iter()
                    .map(|&(width, [_, mean, _])| chart.place((width as f64).log10(), mean.log10()))
                    .collect();
                points.iter().for_each(|&point| chart.figure.disc(point, 0.3 * EM, ink));
                chart.figure.stroke(Lines::new("series", vec![points], 2.5, ink));
            }
        }
        chart.figure
    }
}
