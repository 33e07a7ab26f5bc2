//! A picture of what was seen in a maze.

use super::canvas::Frame;
use super::text::Align;
use super::{Figure, Raster, theme};
use crate::grid::{Colour, Grid, Pixel, Point};
use crate::maze::Sighting;

const OUTSIDE: Colour = Colour::hex(0xc9dcf5);
const OUTLINE: Colour = Colour::hex(0x2f74d6);
const SEALED: Colour = Colour::hex(0xb5a3d9);

impl Sighting {
    /// Draws the walls, the outline, the places that could be ends, and the pair that was chosen.
    pub fn figure(&self) -> Figure {
        let size = self.walls.size();
        let frame = Frame::fitting(size, self.walls.usual_gap());
        let outline = self
            .outside
            .as_ref()
            .map(|outside| outside.rim().grown(size.longer_side() / 600).intersection(outside));
        let layers = [
            (Some(&self.walls), theme::WALL),
            (outline.as_ref(), OUTLINE),
            (self.outside.as_ref(), OUTSIDE),
            (self.sealed.as_ref(), SEALED),
        ];
        let indices = Grid::from_rows(size, |y, row| {
            row.fill(layers.len() as u8);
            for (index, (mask, _)) in layers.iter().enumerate().rev() {
                mask.inspect(|mask| mask.stamp(y, row, index as u8));
            }
        });
        let palette = layers.iter().map(|&(_, colour)| colour).chain([theme::PAPER]).collect();
        let mut figure =
            Figure::of(Raster::Indexed { indices, palette }.enlarged(frame.zoom as usize));
        let radius = frame.pin_radius();
        for candidate in &self.candidates {
            figure.circle(
                frame.place(candidate.at.centre()),
                1.7 * radius,
                0.35 * radius,
                theme::NOTICE,
            );
        }
        for (end, colour) in self.ends.iter().flatten().zip([theme::START, theme::END]) {
            figure.pin(frame.place(end.centre()), radius, colour);
        }

        let em = figure.text_size();
        let keys = [
            ("wall", theme::WALL),
            ("outside", OUTSIDE),
            ("sealed", SEALED),
            ("candidate", theme::NOTICE),
            ("start", theme::START),
            ("end", theme::END),
        ];
        let (mut key, mut x) = (Figure::blank((39.0 * em) as usize, (2.6 * em) as usize), 1.2 * em);
        for (name, colour) in keys {
            key.disc(Point::new(x, 1.3 * em), 0.5 * em, colour);
            key.text(name, Point::new(x + 0.9 * em, 1.3 * em), em, Align::Left);
            x += (2.8 + 0.58 * name.len() as f64) * em;
        }
        figure.place(key, Pixel::new(0, frame.size.height));
        figure
    }
}
