//! Log-log plots of each method's error: against the fineness of the grid, and against time.

use super::chart::{Axis, Chart, EM};
use super::text::Align;
use super::ticks::label;
use super::{Figure, Lines};
use crate::accuracy::{Convergence, Series};
use crate::grid::{Colour, Point};

const SIZE: (usize, usize) = (900, 560);
const GUIDE: Colour = Colour::hex(0x8d92a3);
const INKS: [Colour; 5] = [
    Colour::hex(0x8a3fd1),
    Colour::hex(0x0a9e4a),
    Colour::hex(0xe07b00),
    Colour::hex(0x1b7fcf),
    Colour::hex(0xe8194b),
];

/// Whole powers of ten that span some logarithms.
fn decades(logs: impl Iterator<Item = f64>, title: &str) -> Axis {
    let (least, most) =
        logs.fold((f64::MAX, f64::MIN), |(low, high), log| (low.min(log), high.max(log)));
    let range = if least <= most { (least.floor(), most.floor() + 1.0) } else { (-1.0, 0.0) };
    let tick = |power: i32| (f64::from(power), label(10f64.powi(power), 10f64.powi(power)));
    Axis {
        range,
        ticks: (range.0 as i32..=range.1 as i32).map(tick).collect(),
        title: title.into(),
    }
}

/// None for a method that has no error.
fn log_errors(series: &Series) -> impl Iterator<Item = f64> {
    series.errors.iter().filter(|_| series.order().is_some()).map(|(_, [_, mean, _])| mean.log10())
}

impl Convergence {
    /// Each method's mean error with its fitted order, and the slopes of orders 1 and 2.
    pub fn figure(&self) -> Figure {
        let widths =
            |series: &Series| series.errors.iter().map(|&(width, _)| width).collect::<Vec<_>>();
        let first = self.series().first().map(widths).unwrap_or_default();
        let ticks: Vec<_> =
            first.iter().map(|&width| ((width as f64).log10(), width.to_string())).collect();
        let (left, right) =
            (ticks.first().map_or(0.0, |tick| tick.0), ticks.last().map_or(1.0, |tick| tick.0));
        let across = Axis {
            range: (left - 0.06, right + 0.06),
            ticks,
            title: "pixels across the grid".into(),
        };
        let up = self.error_axis();
        // The guides start together, and the steeper must end within the plot.
        let run = (0.3 * (right - left)).min(0.2 * (up.range.1 - up.range.0));
        let top = up.range.0 + 2.2 * run;
        let mut chart =
            Chart::new("How the error falls as the grid is refined", SIZE, 12.0 * EM, across, up);
        for order in [1.0, 2.0] {
            let end = chart.place(left + run, top - order * run);
            chart.figure.stroke(Lines::new(
                "guide",
                vec![vec![chart.place(left, top), end]],
                1.5,
                GUIDE,
            ));
            chart.figure.text_in(
                GUIDE,
                &format!("slope {order}"),
                end + Point::new(0.5 * EM, 0.0),
                0.85 * EM,
                Align::Left,
            );
        }
        self.plot(chart, |series| {
            widths(series).iter().map(|&width| (width as f64).log10()).collect()
        })
    }

    /// Each method's mean error against the time that it took. Lower and further left is better.
    pub fn cost_figure(&self) -> Figure {
        let times = |series: &Series| {
            series
                .seconds
                .iter()
                .map(|seconds| (1e3 * seconds).max(1e-3).log10())
                .collect::<Vec<_>>()
        };
        let plotted = self.series().iter().filter(|series| series.order().is_some());
        let across = decades(plotted.flat_map(times), "milliseconds, with a dot for each grid");
        self.plot(
            Chart::new("What accuracy costs", SIZE, 12.0 * EM, across, self.error_axis()),
            times,
        )
    }

    fn error_axis(&self) -> Axis {
        decades(
            self.series().iter().flat_map(log_errors),
            "mean error, in the unit of the given grid",
        )
    }

    fn plot(&self, mut chart: Chart, across: impl Fn(&Series) -> Vec<f64>) -> Figure {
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
            let points: Vec<_> = across(series)
                .into_iter()
                .zip(log_errors(series))
                .map(|(x, y)| chart.place(x, y))
                .collect();
            points.iter().for_each(|&point| chart.figure.disc(point, 0.3 * EM, ink));
            chart.figure.stroke(Lines::new("series", vec![points], 2.5, ink));
        }
        chart.figure
    }
}
