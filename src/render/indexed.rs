//! A large, plain map in 256 colours, which is saved several times as fast and looks the same.

use super::backdrop::Backdrop;
use super::{Canvas, Raster, Style};
use crate::grid::{Colour, Grid, Paint};

/// A smaller picture is quick enough in full colour.
const LEAST_PIXELS: usize = 5_000_000;
/// This leaves room for the grounds, and for the blends at the edges of a route.
const SHADES: usize = 192;
/// Neighbouring shades that differ by more levels than this show as bands.
const MOST_STEP: u8 = 3;

/// `None` if the picture is small, or has something that needs more colours.
pub(super) fn raster(canvas: &Canvas, backdrop: &Backdrop) -> Option<Raster> {
    let Backdrop { field, frame, shading, grounds, .. } = backdrop;
    let is_plain = canvas.chosen_style() == Style::Map
        && canvas.picture.is_two_tone()
        && !(canvas.has_contours || canvas.has_bands || canvas.legend.is_some() || frame.is_smooth);
    if !is_plain || frame.size.area() <= LEAST_PIXELS {
        return None;
    }
    let shades = (0..SHADES).map(|shade| shading.palette.at(shade as f64 / (SHADES - 1) as f64));
    let paints = shades.chain([canvas.unreached]).chain(grounds.iter().map(|ground| ground.paint));
    let palette: Vec<Colour> = paints
        .map(|paint: Paint| paint.is_opaque().then_some(paint.colour))
        .collect::<Option<_>>()?;
    if palette[..SHADES].windows(2).any(|pair| pair[0].difference(pair[1]) > MOST_STEP) {
        return None;
    }
    let (index, scratch) = (shading.indexer(SHADES), || vec![0.0; field.size().width]);
    let mut indices = Grid::from_rows_with(field.size(), scratch, |values, y, row| {
        field.read_row(y, values);
        crate::simd::vectorised!({
            row.iter_mut().zip(values.iter()).for_each(|(slot, &value)| *slot = index(value) as u8)
        });
        (SHADES as u8 + 1..).zip(grounds).for_each(|(own, ground)| ground.mask.stamp(y, row, own));
    });
    if frame.window.size() != field.size() {
        indices = indices.cropped(frame.window.min, frame.window.size());
    }
    Some(Raster::Indexed { indices, palette })
}
