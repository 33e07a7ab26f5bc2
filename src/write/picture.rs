//! Saving figures and canvases.

use std::io::{self, Write};
use std::path::Path;

use image::codecs::jpeg::JpegEncoder;

use super::atomic::save;
use super::format::{Format, Output};
use super::{gif, svg};
use crate::error::Result;
use crate::grid::Size;
use crate::render::{Canvas, Figure, Raster};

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

pub(super) fn raster_png(sink: impl Write, raster: &Raster) -> io::Result<()> {
    match raster {
        Raster::Colours(pixels) => {
            png(sink, pixels.size(), Layout::Colour, bytemuck::cast_slice(pixels.values()))
        }
        Raster::Indexed { indices, palette } => png(
            sink,
            indices.size(),
            Layout::Indexed(bytemuck::cast_slice(palette)),
            indices.values(),
        ),
    }
}

pub(super) enum Layout<'a> {
    Colour,
    Indexed(&'a [u8]),
    /// Sixteen bits a pixel, the high byte first.
    DeepGrey,
}

pub(super) fn png(sink: impl Write, size: Size, layout: Layout, bytes: &[u8]) -> io::Result<()> {
    let mut encoder = png::Encoder::new(sink, size.width as u32, size.height as u32);
    match layout {
        Layout::Colour => encoder.set_color(png::ColorType::Rgb),
        Layout::DeepGrey => encoder.set_depth(png::BitDepth::Sixteen),
        Layout::Indexed(palette) => {
            encoder.set_color(png::ColorType::Indexed);
            encoder.set_palette(palette);
        }
    }
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    encoder.set_filter(png::Filter::Up);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(bytes)?;
    Ok(writer.finish()?)
}
