//! A colour bar with round ticks.

use super::shading::Shading;
use super::text::Align;
use super::ticks::ticks;
use super::{Canvas, Figure, Raster, theme};
use crate::grid::{Colour, Pixel, Point, Size};
use crate::solve::Field;

/// The narrowest that a legend can be read at.
const LEAST_WIDTH: usize = 320;

/// In heights of its text.
const LONGEST_BAR: usize = 100;

impl Figure {
    /// Adds a strip below the figure that says what its colours mean.
    pub(super) fn add_legend(&mut self, shading: &Shading, caption: &str) {
        self.add_scale(shading, caption, |count| ticks(shading.range, count));
    }

    /// As `add_legend`, where `marks` gives about so many values with their labels.
    pub(super) fn add_scale(
        &mut self,
        shading: &Shading,
        caption: &str,
        marks: impl Fn(f64) -> Vec<(f64, String)>,
    ) {
        let (em, (low, high)) = (self.text_size(), shading.range);
        let (width, margin) = (self.size.width.max(LEAST_WIDTH), (2.5 * em) as usize);
        let bar = Size {
            width: (width - 2 * margin).min(LONGEST_BAR * em as usize),
            height: em as usize,
        };
        let mut strip = Self::blank(width, (5.4 * em) as usize);

        let paint = shading.painter(theme::UNREACHED);
        let shades = Raster::painted(bar, shading.is_opaque(), |_, row| {
            let value = |x: usize| low + (high - low) * (x as f64 + 0.5) / bar.width as f64;
            (0..).zip(row).for_each(|(x, slot)| *slot = paint(value(x)));
        });
        strip.place(Self::of(shades), Pixel::new(margin, bar.height));
        let (left, bottom) = (margin as f64, 2.0 * em);
        strip.frame(Point::new(left, em), bar);
        for (value, label) in marks((bar.width as f64 / (7.0 * em)).min(7.0)) {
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

    /// Adds a line of named colours below the figure.
    pub(super) fn add_swatches(&mut self, swatches: &[(&str, Colour)]) {
        let (em, top) = (self.text_size(), self.size.height as f64);
        let room = |name: &str| (0.58 * name.len() as f64 + 3.2) * em;
        let all: f64 = swatches.iter().map(|(name, _)| room(name)).sum();
        let mut x = ((self.size.width as f64 - all) / 2.0 + em).max(1.0).round();
        for &(name, colour) in swatches {
            let corner = Point::new(x, top + (0.3 * em).round());
            self.square(corner, em, colour);
            self.frame(corner, Size { width: em as usize, height: em as usize });
            self.text(name, corner + Point::new(1.5 * em, 0.5 * em), em, Align::Left);
            x += room(name).round();
        }
        self.size.height += (2.2 * em) as usize;
    }
}

impl<'a> Canvas<'a> {
    /// Names the kinds of ground that have no value, if they could be taken for one another.
    pub(super) fn add_grounds(&self, figure: &mut Figure, field: &'a Field) {
        let mut grounds = self.grounds(field);
        grounds.retain(|ground| !matches!(ground.name, "wall" | "source"));
        if !grounds.is_empty() {
            grounds.extend(
                Some(self.unreached_ground(field)).filter(|ground| !ground.mask.is_empty()),
            );
            figure.add_swatches(
                &grounds
                    .iter()
                    .map(|ground| (ground.name, ground.paint.on_white()))
                    .collect::<Vec<_>>(),
            );
        }
    }
}
