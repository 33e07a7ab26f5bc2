//! Saving figures and canvases.

use std::io;
use std::path::Path;

use image::codecs::jpeg::JpegEncoder;

use super::atomic::save;
use super::format::{Format, Output};
use super::png::raster_png;
use super::{gif, svg};
use crate::error::Result;
use crate::render::{Canvas, Figure};

impl Canvas<'_> {
    /// Saves the picture as PNG, JPEG or SVG, or as a GIF that animates the front and then the paths.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        if Output::Picture.format(path)? == Format::Gif
            && let Some(animation) = self.animation()?
        {
            return save(path, |sink| gif::animation(sink, &animation));
        }
        self.figure()?.save(path)
    }
}

impl Figure {
    /// The picture as the bytes of a PNG file.
    pub fn into_png(self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        raster_png(&mut bytes, &self.rasterise(false))?;
        Ok(bytes)
    }

    /// Saves the picture as PNG, JPEG, GIF or SVG.
    pub fn save(self, path: impl AsRef<Path>) -> Result<()> {
        let (format, size) = (Output::Picture.format(path.as_ref())?, self.size);
        save(path.as_ref(), |sink| match format {
            Format::Svg => svg::write(sink, self),
            Format::Gif => gif::still(sink, &self.into_pixels()),
            Format::Jpeg => {
                let (pixels, colour) = (self.into_pixels(), image::ExtendedColorType::Rgb8);
                let bytes = bytemuck::cast_slice(pixels.values());
                JpegEncoder::new_with_quality(sink, 92)
                    .encode(bytes, size.width as u32, size.height as u32, colour)
                    .map_err(io::Error::other)
            }
            _ => raster_png(sink, &self.rasterise(size.area() > Self::MOST_SOFTENED)),
        })
    }
}
