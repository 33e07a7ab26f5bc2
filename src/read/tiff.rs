//! TIFF and GeoTIFF as numbers: the first image, which is the one at full resolution.

use std::io::Seek;

use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

use super::geo_tags::GeoTags;
use super::input::Input;
use super::picture;
use super::samples::{Float, Samples, Scale};
use crate::error::{Error, Result};
use crate::grid::{Grid, Size};

type FileDecoder<'a> = Decoder<&'a mut std::io::BufReader<std::fs::File>>;

pub(super) fn read<T: Float>(mut input: Input) -> Result<Samples<T>> {
    let mut limits = Limits::default();
    (limits.decoding_buffer_size, limits.intermediate_buffer_size) =
        (usize::MAX, input.len as usize);
    let file_len = input.len;
    let mut decoder = Decoder::new(&mut input.reader).map_err(unreadable)?;
    let (width, height) = decoder.dimensions().map_err(unreadable)?;
    let size = Size::new(width as usize, height as usize)?;
    let tags = geo_tags(&mut decoder);
    let (place, metres) = (tags.georeference()?, tags.metres_per_height());
    let ColorType::Gray(8 | 16 | 32 | 64) = decoder.colortype().map_err(unreadable)? else {
        if place.is_some() {
            return Err(Error::format(
                "it has several bands or a palette, where one band of numbers is needed",
            ));
        }
        input.reader.rewind()?;
        return Samples::from_greys(picture::decode(input)?);
    };
    require_known_compression(&mut decoder)?;
    require_whole(&mut decoder, size, file_len)?;
    let nodata = decoder
        .get_tag_ascii_string(Tag::GdalNodata)
        .ok()
        .and_then(|text| text.trim().parse::<f64>().ok());
    let (gain, offset) = decoder
        .get_tag_ascii_string(Tag::from_u16_exhaustive(42112))
        .map_or((1.0, 0.0), |xml| gain_and_offset(&xml));

    let stored = decoder.with_limits(limits).read_image().map_err(unreadable)?;
    let scale = match (&stored, metres) {
        (_, Some(metres)) => Scale::Metres(metres),
        (DecodingResult::U8(_), _) if place.is_none() => Scale::Greys(255.0),
        (DecodingResult::U16(_), _) if place.is_none() => Scale::Greys(65535.0),
        _ => Scale::Numbers,
    };
    // The tag is decimal text, so it matches a 32-bit sample only once it is rounded likewise.
    let is_single = matches!(stored, DecodingResult::F32(_));
    let nodata = nodata.map(|value| {
        if is_single { f64::from((value as f32).clamp(f32::MIN, f32::MAX)) } else { value }
    });
    let clean = |value: f64| {
        T::from_f64(if Some(value) == nodata { f64::NAN } else { value * gain + offset })
    };
    macro_rules! convert {
        ($($kind:ident),*) => {
            match stored {
                $(DecodingResult::$kind(values) => Grid::from_vec(size, values)?.map(|value| clean(value as f64)),)*
                DecodingResult::F64(values) => Grid::from_vec(size, values)?.map(clean),
                DecodingResult::F16(values) => Grid::from_vec(size, values.into_iter().map(f64::from).collect())?.map(clean),
            }
        };
    }
    Ok(Samples { values: convert!(U8, U16, U32, U64, I8, I16, I32, I64, F32), scale, place })
}

fn unreadable(cause: TiffError) -> Error {
    Error::format(format!("the TIFF is damaged, cut short or of an unsupported kind: {cause}"))
}

fn geo_tags(decoder: &mut FileDecoder) -> GeoTags {
    let mut doubles = |tag| decoder.get_tag_f64_vec(tag).unwrap_or_default();
    GeoTags {
        pixel_scale: doubles(Tag::ModelPixelScaleTag),
        tiepoint: doubles(Tag::ModelTiepointTag),
        transformation: doubles(Tag::ModelTransformationTag),
        doubles: doubles(Tag::GeoDoubleParamsTag),
        directory: decoder.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default(),
        ascii: decoder.get_tag_ascii_string(Tag::GeoAsciiParamsTag).unwrap_or_default(),
    }
}

fn require_known_compression(decoder: &mut FileDecoder) -> Result<()> {
    let name = match decoder.get_tag_u32(Tag::Compression).unwrap_or(1) {
        34887 => "LERC",
        34925 => "LZMA",
        50000 => "ZSTD",
        50001 => "WebP",
        50002 | 52546 => "JPEG XL",
        _ => return Ok(()),
    };
    Err(Error::format(format!(
        "its {name} compression is not supported; convert it with gdal_translate -co COMPRESS=DEFLATE"
    )))
}

/// Checks from the header alone that the strips or tiles are all there and could fill the grid.
fn require_whole(decoder: &mut FileDecoder, size: Size, file_len: u64) -> Result<()> {
    /// LZW's best, which is better than Deflate's.
    const MOST_CELLS_PER_BYTE: u64 = 2731;
    let mut list = |strips, tiles| {
        decoder
            .get_tag_u64_vec(strips)
            .or_else(|_| decoder.get_tag_u64_vec(tiles))
            .map_err(unreadable)
    };
    let (starts, lengths) = (
        list(Tag::StripOffsets, Tag::TileOffsets)?,
        list(Tag::StripByteCounts, Tag::TileByteCounts)?,
    );
    if lengths.contains(&0) {
        return Err(Error::format(
            "its sparse tiles are not supported; rewrite it with gdal_translate",
        ));
    }
    let is_cut =
        starts.iter().zip(&lengths).any(|(start, &length)| start.saturating_add(length) > file_len);
    let (chunk_width, chunk_height) = decoder.chunk_dimensions();
    let chunk = u64::from(chunk_width) * u64::from(chunk_height).min(size.height as u64);
    if is_cut || chunk.max(size.area() as u64) > file_len.saturating_mul(MOST_CELLS_PER_BYTE) {
        return Err(Error::format(format!(
            "the TIFF is cut short: it does not hold the {size} cells that it claims"
        )));
    }
    Ok(())
}

/// GDAL keeps a band's scale and offset in XML items such as `<Item ... role="scale">0.1</Item>`.
fn gain_and_offset(xml: &str) -> (f64, f64) {
    let item = |role: &str| {
        xml.split_once(&format!("role=\"{role}\""))?.1.split(['>', '<']).nth(1)?.trim().parse().ok()
    };
    (item("scale").unwrap_or(1.0), item("offset").unwrap_or(0.0))
}
