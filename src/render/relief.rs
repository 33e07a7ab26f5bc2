//! Terrain from above: shaded relief tinted by distance.

use super::canvas::Frame;
use super::shading::{Shading, UNREACHED};
use super::{Canvas, Figure, Palette, Raster, backdrop, theme};
use crate::grid::{Colour, Grid, Mask, Picture, Pixel, Point, quantile, strided};
use crate::solve::Field;
use crate::terrain::{TerrainRef, Walk, Walks};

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

impl Walks<'_> {
    /// Shaded relief, tinted by distance and grey where no walk reaches, with a walk on it.
    pub fn relief(&self, walk: Option<&Walk>, palette: &Palette, unit: &str) -> Figure {
        Relief { terrain: &self.terrain, field: self.field() }.map(walk, palette, unit)
    }
}

/// A surface, and the length of the walk to each of its cells.
pub(super) struct Relief<'a> {
    pub terrain: &'a TerrainRef<'a>,
    pub field: &'a Field,
}

impl Relief<'_> {
    /// The rise for each unit east and south, from whichever neighbours have data.
    fn gradient(&self, cell: Pixel) -> Point {
        let (here, sides) = (self.terrain.height(cell), self.terrain.metric().at(cell.y));
        let along = |(dx, dy): (isize, isize), side: f64| {
            let [before, after] =
                [(-dx, -dy), (dx, dy)].map(|step| self.terrain.height(cell.step(step)));
            match (before.is_nan(), after.is_nan()) {
                (false, false) => (after - before) / (2.0 * side),
                (false, true) => (here - before) / side,
                (true, false) => (after - here) / side,
                (true, true) => 0.0 * here,
            }
        };
        Point::new(along((1, 0), sides.dx), along((0, 1), sides.dy))
    }

    /// The factor on heights that makes gentle country's shape plain. Steep country gets 1.
    pub fn emphasis(&self) -> f64 {
        let size = self.terrain.size();
        let slopes =
            strided(size.area(), 5003).map(|index| self.gradient(size.pixel(index)).length());
        quantile(slopes.filter(|slope| slope.is_finite()), 0.9)
            .map_or(1.0, |steep| (0.4 / steep).clamp(1.0, 30.0))
    }

    /// Each cell's colour before light falls on it.
    pub fn tints(&self, palette: &Palette) -> Grid<Colour> {
        let shading = Shading::linear(palette.clone(), self.field.range());
        let mut colours = shading.colours();
        colours[usize::from(UNREACHED)] = OUT_OF_REACH;
        backdrop::shades(self.field, &shading).map(|shade| colours[usize::from(shade)])
    }

    pub fn map(&self, walk: Option<&Walk>, palette: &Palette, unit: &str) -> Figure {
        let (size, tints, emphasis) = (self.terrain.size(), self.tints(palette), self.emphasis());
        let pixels = Grid::from_fn(size, |cell| {
            if self.terrain.height(cell).is_nan() {
                theme::PAPER
            } else {
                lit(tints[cell], self.gradient(cell) * emphasis)
            }
        });
        let frame = Frame::fitting(size, None);
        let mut figure = Figure::of(Raster::Colours(pixels).enlarged(frame.zoom as usize));
        let blank = Picture::from_ink(Mask::empty(size));
        let canvas = Canvas::new(&blank)
            .field(self.field)
            .path(walk.map(Walk::path))
            .palette(palette.clone())
            .path_width(0.55 * frame.line_width() / frame.zoom)
            .legend(format!("distance ({unit}); grey is out of reach"));
        canvas.add_marks(&mut figure, frame, canvas.route(frame, false), true);
        figure
    }
}
