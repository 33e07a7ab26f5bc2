//! PNG, JPEG, GIF, BMP, PNM and WebP.

use std::io::{BufRead, Read, Seek};

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::content::{Cells, Content, Meaning};
use super::input::{Input, Kind};
use crate::error::{Error, Result};
use crate::grid::{Colour, Grid, Mask, Picture, Pixels, Print, Size, require_memory};

pub(super) const NOT_A_PICTURE: &str = "it is not a PNG, JPEG, GIF, BMP, PNM, TIFF or WebP picture";
/// The most that Deflate can shrink anything by.
const DEFLATE_RATIO: u64 = 1032;

pub(super) fn read(mut input: Input) -> Result<Content> {
    let print = Print::at(dpi(&mut input)?);
    input.reader.rewind()?;
    Ok(Content { print, ..cells(input)? })
}

/// What a PNG's or a JPEG's header says of its pixels to the inch.
fn dpi(input: &mut Input) -> Result<Option<[f64; 2]>> {
    if input.kind == Kind::Picture(ImageFormat::Png) {
        let header = png::Decoder::new(&mut input.reader).read_info().ok();
        let density = header
            .and_then(|header| header.info().pixel_dims)
            .filter(|density| density.unit == png::Unit::Meter);
        // Whole pixels to the metre are never quite a whole number to the inch.
        return Ok(density.map(|density| {
            [density.xppu, density.yppu].map(|count| (f64::from(count) * 0.254).round() / 10.0)
        }));
    }
    let [
        0xff,
        0xd8,
        0xff,
        0xe0,
        _,
        _,
        b'J',
        b'F',
        b'I',
        b'F',
        0,
        _,
        _,
        unit @ 1..=2,
        a,
        b,
        c,
        d,
        ..,
    ] = *input.reader.fill_buf()?
    else {
        return Ok(None);
    };
    Ok(Some(
        [[a, b], [c, d]]
            .map(|count| f64::from(u16::from_be_bytes(count)) * if unit == 1 { 1.0 } else { 2.54 }),
    ))
}

fn cells(mut input: Input) -> Result<Content> {
    let mut most = None;
    if input.kind == Kind::Picture(ImageFormat::Png)
        && let Some(picture) = one_bit_png(&mut input)?
    {
        return Ok(Cells::Picture(picture).into());
    } else if input.kind == Kind::Picture(ImageFormat::Pnm) {
        let decoder = image::codecs::pnm::PnmDecoder::new(&mut input.reader).map_err(damaged)?;
        most = Some(f64::from(decoder.header().maximal_sample()))
            .filter(|&most| most != 255.0 && most != 1.0);
    }
    input.reader.rewind()?;
    content(decode(input)?, most)
}

/// Greys become numbers if eight bits would lose some. `most` is the stored number for white, where
/// the decoder has stretched that to its own.
pub(super) fn content(image: DynamicImage, most: Option<f64>) -> Result<Content> {
    let (size, kind) = (Size::new(image.width() as usize, image.height() as usize)?, image.color());
    let is_deep = kind.bytes_per_pixel() > kind.channel_count();
    if !kind.has_color() && (is_deep || most.is_some()) {
        let (most, pixels) = (most.unwrap_or(65535.0), image.into_luma_alpha16());
        let greys = Grid::from_fn(size, |at| {
            let [grey, alpha] = pixels.get_pixel(at.x as u32, at.y as u32).0.map(f64::from);
            let on_white = 65535.0 + (grey - 65535.0) * alpha / 65535.0;
            if alpha == 0.0 { f32::NAN } else { (on_white * most / 65535.0).round() as f32 }
        });
        return Ok(Cells::Numbers(greys.into(), Meaning::Greys { most, is_inverted: false }).into());
    }
    let picture = match (kind.has_alpha(), kind.has_color()) {
        (true, _) => {
            Picture::from_rgba(&Grid::from_vec(size, regroup(image.into_rgba8().into_raw()))?)
        }
        (false, true) => {
            Picture::from_colours(Grid::from_vec(size, regroup(image.into_rgb8().into_raw()))?)
        }
        (false, false) => Picture::from_grey(Grid::from_vec(size, image.into_luma8().into_raw())?),
    };
    Ok(Cells::Picture(picture).into())
}

fn regroup<T: bytemuck::Pod>(bytes: Vec<u8>) -> Vec<T> {
    bytemuck::cast_vec(bytes.into_boxed_slice().into_vec())
}

/// The picture at its full depth, upright.
pub(super) fn decode(mut input: Input) -> Result<DynamicImage> {
    let Kind::Picture(format) = input.kind else { return Err(Error::format(NOT_A_PICTURE)) };
    if !format.reading_enabled() {
        return Err(Error::format(format!("{NOT_A_PICTURE}, but {format:?}")));
    }
    if format == ImageFormat::Jpeg {
        require_whole_jpeg(&mut input)?;
    }
    let mut header = ImageReader::with_format(&mut input.reader, format);
    header.no_limits();
    let (width, height) = header.into_dimensions().map_err(damaged)?;
    let pixels = Size::new(width as usize, height as usize)?.area();
    input.require_room(pixels, most_pixels_per_byte(format), "pixels")?;

    input.reader.rewind()?;
    let mut reader = ImageReader::with_format(input.reader, format);
    let mut limits = image::Limits::no_limits();
    limits.max_alloc = Some(32 * pixels as u64 + (64 << 20));
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    require_memory(2 * decoder.total_bytes() as usize)?;
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    image.apply_orientation(orientation);
    Ok(image)
}

/// The best that each format can do on a blank picture.
fn most_pixels_per_byte(format: ImageFormat) -> u64 {
    match format {
        ImageFormat::Pnm => 8,
        ImageFormat::Jpeg => 1024,
        ImageFormat::Png | ImageFormat::Gif | ImageFormat::Bmp => 8 * DEFLATE_RATIO,
        ImageFormat::Tiff => 1 << 16,
        _ => u64::MAX,
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::format(format!(
        "the picture is damaged, cut short or of an unsupported kind: {}",
        cause.to_string().trim()
    ))
}

/// The decoder fills a cut-off JPEG with grey and says nothing, so look for its end marker.
fn require_whole_jpeg(input: &mut Input) -> Result<()> {
    let mut bytes = Vec::new();
    input.reader.read_to_end(&mut bytes)?;
    input.reader.rewind()?;
    // Step over the segments before the first scan, since a thumbnail in one has its own end.
    let mut rest = &bytes[2..];
    while let [0xff, marker, high, low, ..] = *rest
        && marker != 0xda
    {
        let length =
            if marker == 0xff { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
        rest = rest.get(length..).unwrap_or_default();
    }
    if rest.windows(2).rev().any(|pair| pair == [0xff, 0xd9]) {
        Ok(())
    } else {
        Err(Error::format("the picture is cut short"))
    }
}

/// Reads a plain 1-bit PNG with its bits still packed, which is ten times as fast. `None` for others.
fn one_bit_png(input: &mut Input) -> Result<Option<Picture>> {
    let mut decoder =
        png::Decoder::new_with_limits(&mut input.reader, png::Limits { bytes: usize::MAX });
    let header = decoder.read_header_info().map_err(damaged)?;
    let (size, bytes) =
        (Size::new(header.width as usize, header.height as usize)?, header.raw_bytes());
    let is_packed = header.bit_depth == png::BitDepth::One && !header.interlaced;
    input.require_room(bytes, DEFLATE_RATIO, "bytes of pixels")?;
    if !is_packed {
        return Ok(None);
    }
    input.reader.rewind()?;
    let decoder =
        png::Decoder::new_with_limits(&mut input.reader, png::Limits { bytes: bytes + (64 << 20) });
    let mut reader = decoder.read_info().map_err(damaged)?;
    let info = reader.info();
    let tones = match info.palette.as_deref().map(bytemuck::try_cast_slice) {
        _ if info.trns.is_some() || info.exif_metadata.is_some() => return Ok(None),
        None => [Colour::BLACK, Colour::WHITE],
        Some(Ok(&[zero, one])) if zero != one => [zero, one],
        Some(_) => return Ok(None),
    };
    require_memory(size.area() / 2)?;
    let mut ones = Mask::empty(size);
    for y in 0..size.height {
        let row = reader.next_row().map_err(damaged)?.ok_or_else(|| damaged("rows are missing"))?;
        for (word, bytes) in ones.row_mut(y).iter_mut().zip(row.data().chunks(8)) {
            let mut eight = [0; 8];
            eight[..bytes.len()].copy_from_slice(bytes);
            *word = u64::from_be_bytes(eight).reverse_bits();
        }
    }
    let zeros = ones.inverted(); // which also clears the bits that pad each row
    let pixels = match tones {
        [dark, light] if dark.luma() <= light.luma() => {
            Pixels::TwoTone { is_dark: zeros, dark, light }
        }
        [light, dark] => Pixels::TwoTone { is_dark: zeros.inverted(), dark, light },
    };
    Ok(Some(pixels.into()))
}
