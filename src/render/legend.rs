//! A colour bar with round ticks.

use super::shading::Shading;
use super::text::Align;
use super::ticks::ticks;
use super::{Figure, theme};
use crate::grid::{Grid, Pixel, Point, Size};

/// The narrowest that a legend can be read at.
const LEAST_WIDTH: usize = 320;

/// In heights of its text.
const LONGEST_BAR: usize = 100;

impl Figure {
    /// Adds a strip below the figure that says what its colours mean.
    pub(super) fn add_legend(&mut self, shading: &Shading, caption: &str) {
        let (em, (low, high)) = (self.text_size(), shading.range);
        let (width, margin) = (self.size.width.max(LEAST_WIDTH), (2.5 * em) as usize);
        let bar = Size {
            width: (width - 2 * margin).min(LONGEST_BAR * em as usize),
            height: em as usize,
        };
        let mut strip = Self::blank(width, (5.4 * em) as usize);

        let index = shading.indexer();
        let shades = Grid::from_fn(bar, |at| {
            index(low + (high - low) * (at.x as f64 + 0.5) / bar.width as f64)
        });
        strip.place(Self::of(shading.raster(shades)), Pixel::new(margin, bar.height));
        let (left, bottom) = (margin as f64, 2.0 * em);
        strip.frame(Point::new(left, em), bar);
        for (value, label) in ticks(shading.range, (bar.width as f64 / (7.0 * em)).min(7.0)) {
            let x = left
                + bar.width as f64 * if high > low { (value - low) / (high - low) } else { 0.0 };
            strip.rule(
                Point::new(x, bottom),
                Point::new(x, bottom + 0.35 * em),
                em / 14.0,
                theme::TEXT,
            );
            strip.text(&label, Point::new(x, 3.1 * em), em, Align::Centre);
        }
        strip.text(
            caption,
            Point::new((bar.width + 2 * margin) as f64 / 2.0, 4.5 * em),
            em,
            Align::Centre,
        );
        self.place(strip, Pixel::new(0, self.size.height));
    }
}
