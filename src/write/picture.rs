//! Saving figures and canvases.

use std::io;
use std::path::Path;

use image::codecs::jpeg::{JpegEncoder, PixelDensity, PixelDensityUnit};
use tiff::encoder::{Compression, DeflateLevel, Rational, TiffEncoder, colortype::RGB8};

use super::atomic::{Sink, save};
use super::format::{Format, Output};
use super::png::raster_png;
use super::{gif, svg};
use crate::error::Result;
use crate::grid::{Colour, Grid};
use crate::render::{Canvas, Figure};

impl Canvas<'_> {
    /// As [`Figure::save`], but a GIF animates the front and then the paths.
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
        raster_png(&mut bytes, &self.rasterise(false), None)?;
        Ok(bytes)
    }

    /// Saves the picture as PNG, JPEG, TIFF, GIF, SVG or PDF, at the size in print of the one that it shows.
    pub fn save(self, path: impl AsRef<Path>) -> Result<()> {
        let (format, size, dpi) =
            (Output::Picture.format(path.as_ref())?, self.size, self.print.dpi);
        save(path.as_ref(), |sink| match format {
            Format::Svg => svg::write(sink, self),
            #[cfg(feature = "documents")]
            Format::Pdf => super::pdf::write(sink, self),
            #[cfg(not(feature = "documents"))]
            Format::Pdf => Err(io::Error::other("PDF needs the `documents` feature")),
            Format::Gif => gif::still(sink, &self.into_pixels()),
            Format::Jpeg => jpeg(sink, &self.into_pixels(), dpi).map_err(io::Error::other),
            Format::Tiff => tiff(sink, &self.into_pixels(), dpi).map_err(io::Error::other),
            _ => raster_png(sink, &self.rasterise(size.area() > Self::MOST_SOFTENED), dpi),
        })
    }
}

fn jpeg(sink: &mut Sink, pixels: &Grid<Colour>, dpi: Option<[f64; 2]>) -> image::ImageResult<()> {
    let (mut encoder, size) = (JpegEncoder::new_with_quality(sink, 92), pixels.size());
    if let Some(dpi) = dpi {
        let density = dpi.map(|dpi| dpi.round() as u16).into();
        encoder.set_pixel_density(PixelDensity { density, unit: PixelDensityUnit::Inches });
    }
    let bytes = bytemuck::cast_slice(pixels.values());
    encoder.encode(bytes, size.width as u32, size.height as u32, image::ExtendedColorType::Rgb8)
}

fn tiff(sink: &mut Sink, pixels: &Grid<Colour>, dpi: Option<[f64; 2]>) -> tiff::TiffResult<()> {
    let mut encoder =
        TiffEncoder::new(sink)?.with_compression(Compression::Deflate(DeflateLevel::Fast));
    let mut image =
        encoder.new_image::<RGB8>(pixels.size().width as u32, pixels.size().height as u32)?;
    if let Some(dpi) = dpi {
        let [across, down] = dpi.map(|dpi| Rational { n: (dpi * 100.0).round() as u32, d: 100 });
        image.resolution(tiff::tags::ResolutionUnit::Inch, across);
        image.y_resolution(down);
    }
    image.write_data(bytemuck::cast_slice(pixels.values()))
}
