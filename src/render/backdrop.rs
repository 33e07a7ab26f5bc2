//! The image under a canvas's lines: a coloured field, the user's picture, or the two mixed.

use std::borrow::Cow;

use super::draw::Moment;
use super::frame::Frame;
use super::grounds::{Ground, Outline};
use super::light::lit;
use super::shading::Shading;
use super::{Canvas, Raster, Style};
use crate::grid::{Colour, Grid, Kernel, Paint, Picture, Pixel, Point, Resampler, SIDES};
use crate::solve::Field;

/// How steep the usual slope of a field is made, as a lit surface.
const STEEPNESS: f64 = 0.6;
/// The opacity of a field over the user's picture, in 255.
const TINT: u8 = 150;

pub(super) struct Backdrop<'a> {
    canvas: &'a Canvas<'a>,
    pub field: &'a Field,
    pub frame: Frame,
    pub shading: Shading,
    /// In the order that they are painted.
    pub grounds: Vec<Ground<'a>>,
    values: Resampler,
}

impl<'a> Backdrop<'a> {
    pub fn new(canvas: &'a Canvas<'a>, field: &'a Field, frame: Frame, moment: Moment) -> Self {
        let mut shading = canvas.shading(field);
        match moment {
            Moment::Bare => shading.palette.0.fill(canvas.unreached),
            Moment::Finished(phase) => shading.phase = phase,
            Moment::Flooded => {}
        }
        if shading.band.is_some() {
            shading.softness = field.usual_rise() / if frame.is_smooth { frame.zoom } else { 1.0 };
        }
        let mut grounds = canvas.grounds(field);
        if frame.is_smooth {
            let unreached = canvas.unreached_ground(field);
            grounds.splice(..0, Some(unreached).filter(|ground| !ground.mask.is_empty()));
        }
        let values = frame.resampler(field.size(), Kernel::Linear);
        Self { canvas, field, frame, shading, grounds, values }
    }

    /// The field along one row of the painting.
    pub fn values(&self, y: usize) -> Vec<f64> {
        let mut values = vec![0.0; self.frame.painting().0.width];
        self.values.finite_row(y, &mut values, |y, row| self.field.read_row(y, row));
        values
    }

    /// The least value round a pixel of the painting, for one that is partly on a wall.
    pub fn beside(&self, at: Pixel) -> f64 {
        let under = self.frame.pixel_under(at);
        SIDES.iter().map(|&side| self.field.get(under.step(side))).fold(f64::INFINITY, f64::min)
    }

    pub fn raster(&self) -> Raster {
        let (canvas, size) = (self.canvas, self.frame.painting().0);
        let style = canvas.chosen_style();
        let under =
            (style == Style::Overlay).then(|| picture(canvas.picture, self.frame).into_colours());
        let outlines: Vec<_> = self
            .grounds
            .iter()
            .map(|ground| Outline::new(ground, canvas.picture, self.frame))
            .collect();
        let paints = self.grounds.iter().map(|ground| ground.paint).chain([canvas.unreached]);
        let is_opaque =
            under.is_some() || self.shading.is_opaque() && paints.into_iter().all(Paint::is_opaque);
        let is_flat = self.shading.palette.0.iter().all(|&paint| paint == canvas.unreached);
        let per_rise = (style == Style::Lit && !is_flat)
            .then(|| STEEPNESS / self.field.usual_rise().max(1e-300));
        let paint =
            self.shading.painter(if under.is_some() { Paint::default() } else { canvas.unreached });

        Raster::painted(size, is_opaque, |y, row| {
            let values = self.values(y);
            crate::simd::vectorised!({
                row.iter_mut().zip(&values).for_each(|(slot, &value)| *slot = paint(value));
            });
            per_rise.inspect(|&per_rise| self.light(y, &values, per_rise, row));
            let mut covers = vec![0.0; size.width];
            for (outline, ground) in outlines.iter().zip(&self.grounds) {
                let ink = if under.is_some() { Paint::default() } else { ground.paint };
                outline.covers(y, &mut covers);
                for (x, &cover) in covers.iter().enumerate().filter(|(_, cover)| **cover > 0.0) {
                    if cover < 1.0 && !values[x].is_finite() && ground.is_ink {
                        let beside = self.beside(Pixel { x, y });
                        row[x] = if beside.is_finite() { paint(beside) } else { row[x] };
                    }
                    row[x] = if cover < 1.0 {
                        row[x].mixed(ink, (255.0 * cover + 0.5) as u8)
                    } else {
                        ink
                    };
                }
            }
            for (slot, colour) in row.iter_mut().zip(under.iter().flat_map(|under| under.row(y))) {
                *slot = colour
                    .under(slot.colour, (u16::from(slot.alpha) * u16::from(TINT) / 255) as u8)
                    .into();
            }
        })
    }

    /// Shades a row as a surface that falls from the sources or, if the palette repeats, as waves.
    fn light(&self, y: usize, values: &[f64], per_rise: f64, row: &mut [Paint]) {
        let [across, down] = [0, 1].map(|axis| {
            let mut rises = vec![0.0; row.len()];
            self.values
                .finite_row(y, &mut rises, |y, rises| read_rises(self.field, axis, y, rises));
            rises
        });
        let Shading { period, phase, .. } = self.shading;
        for (x, slot) in row.iter_mut().enumerate().filter(|&(x, _)| values[x].is_finite()) {
            let wave = period
                .map_or(1.0, |period| (std::f64::consts::TAU * (values[x] / period - phase)).sin());
            slot.colour = lit(slot.colour, Point::new(across[x], down[x]) * (-per_rise * wave));
        }
    }
}

/// The field's rise from pixel to pixel along an axis, from whichever neighbours were reached.
fn read_rises(field: &Field, axis: usize, y: usize, rises: &mut [f64]) {
    let row = |y: usize| {
        let mut row = vec![f64::INFINITY; rises.len() + 2];
        if y < field.size().height {
            field.read_row(y, &mut row[1..=rises.len()]);
        }
        row
    };
    let here = row(y);
    let (before, after): (Cow<[f64]>, Cow<[f64]>) = match axis {
        0 => (here[..].into(), here[2..].into()),
        _ => (row(y.wrapping_sub(1)).split_off(1).into(), row(y + 1).split_off(1).into()),
    };
    for (x, rise) in rises.iter_mut().enumerate() {
        *rise = super::light::rise(before[x], here[x + 1], after[x]);
    }
}

/// The picture itself, at the size of the painting.
pub(super) fn picture(picture: &Picture, frame: Frame) -> Raster {
    let (size, whole) = (frame.painting().0, picture.size());
    if size == whole && frame.window.size() == whole {
        return Raster::Colours(picture.map(|colour| colour));
    }
    let resampler =
        frame.resampler(whole, if picture.is_two_tone() { Kernel::Area } else { Kernel::Linear });
    Raster::Colours(Grid::from_rows(size, |y, row: &mut [Colour]| {
        let mut levels = vec![0.0; size.width];
        for channel in 0..3 {
            resampler.row(y, &mut levels, |y, old| {
                (0..).zip(old).for_each(|(x, level)| {
                    *level = picture.colour(Pixel { x, y }).0[channel].into()
                });
            });
            row.iter_mut()
                .zip(&levels)
                .for_each(|(colour, level)| colour.0[channel] = (level + 0.5) as u8);
        }
    }))
}
