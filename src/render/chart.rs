//! A pair of axes with a grid, to plot lines on.

use super::text::Align;
use super::{Figure, Lines, theme};
use crate::grid::{Colour, Point};

const GRID: Colour = Colour::hex(0xe2e4ec);
pub(super) const EM: f64 = 16.0;

pub(super) struct Axis {
    pub range: (f64, f64),
    pub ticks: Vec<(f64, String)>,
    pub title: String,
}

pub(super) struct Chart {
    pub figure: Figure,
    /// Where the axes meet, and the corner opposite.
    origin: Point,
    far: Point,
    ranges: [(f64, f64); 2],
}

impl Chart {
    /// `key_width` is left free on the right.
    pub fn new(
        title: &str,
        (width, height): (usize, usize),
        key_width: f64,
        across: Axis,
        up: Axis,
    ) -> Self {
        let (origin, far) = (
            Point::new(5.5 * EM, height as f64 - 4.0 * EM),
            Point::new(width as f64 - 2.0 * EM - key_width, 5.0 * EM),
        );
        let mut chart = Self {
            figure: Figure::blank(width, height),
            origin,
            far,
            ranges: [across.range, up.range],
        };
        for (value, label) in &across.ticks {
            let x = chart.place(*value, 0.0).x.round() + 0.5;
            chart.figure.rule(Point::new(x, origin.y), Point::new(x, far.y), 1.0, GRID);
            chart.figure.text(label, Point::new(x, origin.y + 1.1 * EM), 0.9 * EM, Align::Centre);
        }
        for (value, label) in &up.ticks {
            let y = chart.place(0.0, *value).y.round() + 0.5;
            chart.figure.rule(Point::new(origin.x, y), Point::new(far.x, y), 1.0, GRID);
            chart.figure.text(label, Point::new(origin.x - 0.8 * EM, y), 0.9 * EM, Align::Right);
        }
        let axes = vec![Point::new(origin.x, far.y), origin, Point::new(far.x, origin.y)];
        chart.figure.stroke(Lines::new("axes", vec![axes], 1.2, theme::TEXT));
        chart.figure.text(title, Point::new(EM, 1.5 * EM), 1.15 * EM, Align::Left);
        chart.figure.text(&up.title, Point::new(EM, 3.6 * EM), 0.9 * EM, Align::Left);
        chart.figure.text(
            &across.title,
            Point::new((origin.x + far.x) / 2.0, origin.y + 2.7 * EM),
            0.9 * EM,
            Align::Centre,
        );
        chart
    }

    pub fn place(&self, x: f64, y: f64) -> Point {
        let share = |value: f64, (low, high): (f64, f64)| {
            if high > low { (value - low) / (high - low) } else { 0.5 }
        };
        let (across, up) = (share(x, self.ranges[0]), share(y, self.ranges[1]));
        Point::new(self.origin.towards(self.far, across).x, self.origin.towards(self.far, up).y)
    }

    /// Where the `row`th line of a key begins.
    pub fn key_line(&self, row: usize) -> Point {
        self.far + Point::new(1.8 * EM, (0.5 + 1.8 * row as f64) * EM)
    }
}
