//! A field as a grey PNG, for a shader.

use std::io;
use std::path::Path;

use super::atomic::{Sink, save};
use super::format::{Format, Output};
use super::png::{Layout, png};
use crate::error::{Error, Result};
use crate::grid::{Bounds, Grid, Kernel, Resampler, Size, require_memory};
use crate::solve::Field;

/// How a field's values become greys. The default is 16 bits at the field's own size.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Texture {
    /// The values of black and of white, in place of [`Field::png_range`].
    pub range: Option<(f64, f64)>,
    /// The width in pixels. Each holds the field's value at its centre.
    pub width: Option<usize>,
    /// Whether it has 8 bits a pixel.
    pub is_shallow: bool,
    /// Whether black and white are swapped, so that the inside of a signed field is bright.
    pub is_inverted: bool,
}

impl Field {
    /// Saves the field as a grey PNG. What is unreached counts as furthest.
    pub fn save_texture(&self, path: impl AsRef<Path>, texture: Texture) -> Result<()> {
        if Output::Field.format(path.as_ref())? != Format::Png {
            return Err(Error::invalid("a texture is a .png").in_file(path));
        } else if texture.width.is_some() && self.shape().depth() > 1 {
            return Err(Error::NotOnePage(self.shape().depth()));
        }
        let size =
            texture.width.map_or(self.size(), |width| self.size().at_width(width)).checked()?;
        require_memory(3 * size.area())?;
        let resampler =
            Resampler::new(self.size(), Bounds::whole(self.size()), size, Kernel::Sample);
        let read_row =
            |y, row: &mut [f64]| resampler.finite_row(y, row, |y, row| self.read_row(y, row));
        let range = texture.range.unwrap_or_else(|| self.png_range());
        save(path.as_ref(), |sink| write(sink, size, range, texture, read_row))
    }
}

pub(super) fn write(
    sink: &mut Sink,
    size: Size,
    (low, high): (f64, f64),
    Texture { is_shallow, is_inverted, .. }: Texture,
    read_row: impl Fn(usize, &mut [f64]) + Sync,
) -> io::Result<()> {
    let (white, per_value) =
        (if is_shallow { 255.0 } else { 65535.0 }, 1.0 / (high - low).max(f64::MIN_POSITIVE));
    let grey = |value: f64| {
        let share =
            if value.is_finite() { ((value - low) * per_value).clamp(0.0, 1.0) } else { 1.0 };
        (white * if is_inverted { 1.0 - share } else { share } + 0.5) as u16
    };
    let greys = Grid::from_rows_with(
        size,
        || vec![0.0; size.width],
        |row, y, greys| {
            read_row(y, row);
            greys
                .iter_mut()
                .zip(row.iter())
                .for_each(|(slot, &value)| *slot = grey(value).to_be_bytes());
        },
    );
    if is_shallow {
        png(sink, size, Layout::Grey, greys.map(|[_, low]| low).values())
    } else {
        png(sink, size, Layout::DeepGrey, greys.values().as_flattened())
    }
}
