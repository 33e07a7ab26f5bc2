//! PNG, with bands of rows compressed on several threads.

use std::io::{self, Write};

use flate2::{Compress, Compression, FlushCompress};
use rayon::prelude::*;

use crate::grid::Size;
use crate::render::Raster;

/// About this many bytes are compressed as one band.
const BAND: usize = 1 << 19;
/// The filter that stores each byte less the one above it.
const UP: u8 = 2;

pub(super) fn raster_png(
    sink: impl Write,
    raster: &Raster,
    dpi: Option<[f64; 2]>,
) -> io::Result<()> {
    match raster {
        Raster::Colours(pixels) => {
            encode(sink, pixels.size(), Layout::Colour, bytemuck::cast_slice(pixels.values()), dpi)
        }
        Raster::Translucent(paints) => encode(
            sink,
            paints.size(),
            Layout::Translucent,
            bytemuck::cast_slice(paints.values()),
            dpi,
        ),
        Raster::Indexed { indices, palette } => encode(
            sink,
            indices.size(),
            Layout::Indexed(bytemuck::cast_slice(palette)),
            indices.values(),
            dpi,
        ),
    }
}

pub(super) enum Layout<'a> {
    Colour,
    Translucent,
    Indexed(&'a [u8]),
    Grey,
    /// Sixteen bits a pixel, the high byte first.
    DeepGrey,
}

pub(super) fn png(sink: impl Write, size: Size, layout: Layout, bytes: &[u8]) -> io::Result<()> {
    encode(sink, size, layout, bytes, None)
}

fn encode(
    sink: impl Write,
    size: Size,
    layout: Layout,
    bytes: &[u8],
    dpi: Option<[f64; 2]>,
) -> io::Result<()> {
    let mut encoder = png::Encoder::new(sink, size.width as u32, size.height as u32);
    let per_metre = dpi.map(|dpi| dpi.map(|dpi| (dpi / 0.0254).round() as u32));
    encoder.set_pixel_dims(per_metre.map(|[xppu, yppu]| png::PixelDimensions {
        xppu,
        yppu,
        unit: png::Unit::Meter,
    }));
    match layout {
        Layout::Colour => encoder.set_color(png::ColorType::Rgb),
        Layout::Translucent => encoder.set_color(png::ColorType::Rgba),
        Layout::Grey => encoder.set_color(png::ColorType::Grayscale),
        Layout::DeepGrey => encoder.set_depth(png::BitDepth::Sixteen),
        Layout::Indexed(palette) => {
            encoder.set_color(png::ColorType::Indexed);
            encoder.set_palette(palette);
        }
    }
    let mut writer = encoder.write_header()?;
    // Deflate streams that each end on a whole byte can simply follow one another.
    let row_bytes = bytes.len() / size.height;
    let rows_each = BAND.div_ceil(row_bytes);
    let band = |top: usize| compress(bytes, row_bytes, top..size.height.min(top + rows_each));
    let bands = (0..size.height)
        .into_par_iter()
        .step_by(rows_each)
        .map(band)
        .collect::<io::Result<Vec<_>>>()?;
    let checksum = bands.iter().fold(1, |sum, band| {
        zlib_rs::adler32::adler32_combine(sum, band.checksum, band.length as u64)
    });
    writer.write_chunk(png::chunk::IDAT, &[0x78, 0x5e])?; // zlib's header
    bands.iter().try_for_each(|band| writer.write_chunk(png::chunk::IDAT, &band.deflated))?;
    writer.write_chunk(png::chunk::IDAT, &checksum.to_be_bytes())?;
    Ok(writer.finish()?)
}

struct Band {
    deflated: Vec<u8>,
    /// Of the bytes before they were compressed.
    checksum: u32,
    length: usize,
}

fn compress(bytes: &[u8], row_bytes: usize, rows: std::ops::Range<usize>) -> io::Result<Band> {
    let row = |y: usize| &bytes[y * row_bytes..][..row_bytes];
    let mut filtered = Vec::with_capacity(rows.len() * (row_bytes + 1));
    for y in rows.clone() {
        filtered.push(UP);
        match y.checked_sub(1) {
            Some(above) => filtered.extend(
                row(y).iter().zip(row(above)).map(|(here, above)| here.wrapping_sub(*above)),
            ),
            None => filtered.extend(row(y)),
        }
    }
    let flush = if rows.end * row_bytes == bytes.len() {
        FlushCompress::Finish
    } else {
        FlushCompress::Sync
    };
    let mut deflated = Vec::with_capacity(zlib_rs::compress_bound(filtered.len()) + 64);
    Compress::new(Compression::new(2), false).compress_vec(&filtered, &mut deflated, flush)?;
    deflated.shrink_to_fit();
    Ok(Band { deflated, checksum: zlib_rs::adler32::adler32(1, &filtered), length: filtered.len() })
}
