//! TIFF and GeoTIFF. Several pages make a volume, but a GeoTIFF's further images are other maps.

use bytemuck::Pod;
use image::metadata::Orientation;
use image::{DynamicImage, ImageBuffer};
use tiff_reader::{ColorModel, ExtraSample, Ifd, OpenOptions, TagValue, TiffFile};

use super::content::{Cells, Content, Meaning, page_index};
use super::geo_tags::GeoTags;
use super::input::Input;
use super::{crs, fax, picture};
use crate::error::{Error, Result};
use crate::grid::{Grid, Mask, Numbers, Picture, Pixel, Print, Size, require_memory};

const SUBFILE_TYPE: u16 = 254;
const ORIENTATION: u16 = 274;
const X_RESOLUTION: u16 = 282;
const Y_RESOLUTION: u16 = 283;
const RESOLUTION_UNIT: u16 = 296;
const PIXEL_SCALE: u16 = 33550;
const TIEPOINT: u16 = 33922;
const TRANSFORMATION: u16 = 34264;
const GEO_KEYS: u16 = 34735;
const GEO_DOUBLES: u16 = 34736;
const GEO_ASCII: u16 = 34737;
const GDAL_METADATA: u16 = 42112;
const GDAL_NODATA: u16 = 42113;

/// One page, counted from 1, or else all of them.
pub(super) fn read(input: &Input, page: Option<usize>) -> Result<Content> {
    const OVERVIEW_OR_MASK: u32 = 0b101;
    let file = open(input)?;
    let kind = |image: &Ifd| tag(image, SUBFILE_TYPE).and_then(TagValue::as_u32).unwrap_or(0);
    let rest = file.ifds().iter().skip(1).filter(|image| kind(image) & OVERVIEW_OR_MASK == 0);
    let pages: Vec<_> = [file.ifd(0).map_err(unreadable)?].into_iter().chain(rest).collect();
    let is_placed =
        [TIEPOINT, TRANSFORMATION].into_iter().any(|code| tag(pages[0], code).is_some());
    match page {
        None if pages.len() > 1 && !is_placed => {
            Content::stack(pages.len(), |z| read_page(input, &file, pages[z]))
        }
        _ => read_page(input, &file, pages[page_index(page.unwrap_or(1), pages.len())?]),
    }
}

fn read_page(input: &Input, file: &TiffFile, image: &Ifd) -> Result<Content> {
    let size = checked_size(image, input.len)?;
    let doubles = |code| tag(image, code).and_then(TagValue::as_f64_vec).unwrap_or_default();
    let text = |code| tag(image, code).and_then(TagValue::as_str).unwrap_or_default();
    let tags = GeoTags {
        pixel_scale: doubles(PIXEL_SCALE),
        tiepoint: doubles(TIEPOINT),
        transformation: doubles(TRANSFORMATION),
        doubles: doubles(GEO_DOUBLES),
        directory: tag(image, GEO_KEYS).and_then(TagValue::as_u16_slice).unwrap_or_default().into(),
        ascii: text(GEO_ASCII).into(),
    };
    let place = tags.georeference()?;
    let mut content = Content { crs: tags.crs()?, ..cells(file, image, size, place.is_some())? };
    content.place = place;
    let resolution = |code| match tag(image, code)? {
        TagValue::Rational(ratios) => {
            ratios.first().map(|&[count, per]| f64::from(count) / f64::from(per))
        }
        _ => None,
    };
    let per_inch = match tag(image, RESOLUTION_UNIT).and_then(TagValue::as_u16) {
        Some(1) => 0.0,
        Some(3) => 2.54,
        _ => 1.0,
    };
    content.print = Print::at(
        resolution(X_RESOLUTION)
            .zip(resolution(Y_RESOLUTION))
            .map(|(x, y)| [x * per_inch, y * per_inch]),
    );
    content.nodata = text(GDAL_NODATA).trim().parse().ok();

    // GDAL keeps a band's scale, offset and unit in items such as `<Item role="scale">0.1</Item>`.
    let items = roxmltree::Document::parse(text(GDAL_METADATA)).ok();
    let item = |role: &str| {
        items.as_ref()?.descendants().find(|node| node.attribute("role") == Some(role))?.text()
    };
    let [gain, offset] = ["scale", "offset"].map(|role| item(role)?.trim().parse::<f64>().ok());
    content.rescale =
        gain.or(offset).map(|_| (gain.unwrap_or(1.0), offset.unwrap_or(0.0))).or(tags.rescale());
    content.height_unit = item("unittype").and_then(crs::unit_named);

    let is_full_mask =
        |other: &&Ifd| tag(other, SUBFILE_TYPE).and_then(TagValue::as_u32) == Some(4);
    let is_first = file.ifds().first().is_some_and(|first| std::ptr::eq(first, image));
    if let Some(mask) = is_first.then(|| file.ifds().iter().find(is_full_mask)).flatten() {
        content.add_missing(zeros(file, mask, size, input.len)?);
    }
    if content.nodata.is_some() {
        content.add_missing(left_out(image, size));
    }
    Ok(content)
}

/// The cells that a file which is all mask leaves out.
pub(super) fn read_mask(input: &Input, size: Size) -> Result<Mask> {
    let file = open(input)?;
    zeros(&file, file.ifd(0).map_err(unreadable)?, size, input.len)
}

fn open(input: &Input) -> Result<TiffFile> {
    let options = OpenOptions {
        block_cache_bytes: 0,
        decode_output_bytes: usize::MAX / 2,
        ..OpenOptions::default()
    };
    match &input.piped {
        Some(bytes) => TiffFile::from_bytes_with_options(bytes.to_vec(), options),
        None => TiffFile::open_with_options(&input.path, options),
    }
    .map_err(unreadable)
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::format(format!("the TIFF is damaged, cut short or of an unsupported kind: {cause}"))
}

fn tag(image: &Ifd, code: u16) -> Option<&TagValue> {
    image.tag(code).map(|tag| &tag.value)
}

fn zeros(file: &TiffFile, mask: &Ifd, size: Size, file_len: u64) -> Result<Mask> {
    size.require_same(checked_size(mask, file_len)?)?;
    let bytes = file.read_band_bytes_from_ifd(mask, 0).map_err(unreadable)?;
    Ok(Mask::from_grid(&Grid::from_vec(size, bytes)?, |byte| byte == 0))
}

/// The size of each strip or tile, and where each lies in the file and how long it is.
fn chunks(image: &Ifd) -> ([u64; 2], Vec<u64>, Vec<u64>) {
    let width = image.tile_width().unwrap_or(image.width());
    let height = image.tile_height().unwrap_or(image.rows_per_strip().min(image.height()));
    let starts = image.tile_offsets().or(image.strip_offsets()).unwrap_or_default();
    let lengths = image.tile_byte_counts().or(image.strip_byte_counts()).unwrap_or_default();
    ([width, height].map(|side| side.max(1).into()), starts, lengths)
}

/// The cells of the strips or tiles that a sparse file does not store.
fn left_out(image: &Ifd, size: Size) -> Mask {
    let ([width, height], _, lengths) = chunks(image);
    if !lengths.contains(&0) {
        return Mask::empty(size);
    }
    let (width, height) = (width as usize, height as usize);
    let chunk = |at: Pixel| at.y / height * size.width.div_ceil(width) + at.x / width;
    Mask::from_fn(size, |at| lengths.get(chunk(at)) == Some(&0))
}

/// Checks from the header alone that the image is all there, in a known coding, and fits in memory.
fn checked_size(image: &Ifd, file_len: u64) -> Result<Size> {
    /// ZSTD's best is better than any other coding's.
    const MOST_CELLS_PER_BYTE: u64 = 1 << 16;
    let size = Size::new(image.width() as usize, image.height() as usize)?;
    let codings = [
        (6, "old JPEG"),
        (34712, "JPEG 2000"),
        (34925, "LZMA"),
        (50002, "JPEG XL"),
        (52546, "JPEG XL"),
    ];
    if let Some((_, name)) = codings.into_iter().find(|&(code, _)| code == image.compression()) {
        return Err(Error::format(format!(
            "its {name} compression is not supported; \
             convert it with gdal_translate -co COMPRESS=DEFLATE"
        )));
    }
    let ([width, height], starts, lengths) = chunks(image);
    let is_cut =
        starts.iter().zip(&lengths).any(|(start, &length)| start.saturating_add(length) > file_len);
    let cells = (size.area() as u64).max(width * height);
    if is_cut || cells > file_len.saturating_mul(MOST_CELLS_PER_BYTE) {
        return Err(Error::format(format!(
            "the TIFF is cut short: it does not hold the {size} cells that it claims"
        )));
    }
    let layout = image.raster_layout().map_err(unreadable)?;
    require_memory(cells as usize * (2 * layout.bytes_per_sample * layout.samples_per_pixel + 4))?;
    Ok(size)
}

fn cells(file: &TiffFile, image: &Ifd, size: Size, is_placed: bool) -> Result<Content> {
    if fax::is_fax(image) {
        return Ok(Cells::Picture(Picture::from_ink(fax::read(file, image, size)?)).into());
    }
    let layout = image.raster_layout().map_err(unreadable)?;
    let orientation = tag(image, ORIENTATION).and_then(TagValue::as_u16).filter(|_| !is_placed);
    let orientation = orientation
        .and_then(|code| Orientation::from_exif(code as u8))
        .unwrap_or(Orientation::NoTransforms);
    let is_shallow = layout.sample_format == 1 && layout.bits_per_sample <= 16;
    let is_drawn =
        layout.bits_per_sample < 8 || is_shallow && orientation != Orientation::NoTransforms;
    let (white_is_zero, has_alpha) = match image.color_model().map_err(unreadable)? {
        ColorModel::Grayscale { white_is_zero, extra_samples } if !is_drawn => {
            match extra_samples[..] {
                [] => (white_is_zero, false),
                [ExtraSample::AssociatedAlpha | ExtraSample::UnassociatedAlpha] if is_placed => {
                    (white_is_zero, true)
                }
                _ => return colours(file, image, size, orientation),
            }
        }
        _ => return colours(file, image, size, orientation),
    };
    let band = |band: usize| {
        let bytes = file.read_band_bytes_from_ifd(image, band).map_err(unreadable)?;
        numbers(&bytes, layout.sample_format, layout.bytes_per_sample, size)
    };
    let most = 2f64.powi(layout.bits_per_sample.into()) - 1.0;
    let meaning = if is_shallow {
        Meaning::Greys { most, is_inverted: white_is_zero }
    } else {
        Meaning::Either
    };
    let mut content = Content::from(Cells::Numbers(band(0)?, meaning));
    if has_alpha {
        content.add_missing(band(1)?.view().mask(|alpha| alpha == 0.0));
    }
    Ok(content)
}

fn numbers(bytes: &[u8], format: u16, width: usize, size: Size) -> Result<Numbers> {
    fn read<T: Pod, U: Pod + Send + Sync>(
        bytes: &[u8],
        size: Size,
        widen: impl Fn(T) -> U + Sync,
    ) -> Grid<U> {
        Grid::from_rows(size, |y, row| {
            let stored = bytes[y * size.width * size_of::<T>()..].chunks_exact(size_of::<T>());
            row.iter_mut()
                .zip(stored)
                .for_each(|(slot, stored)| *slot = widen(bytemuck::pod_read_unaligned(stored)));
        })
    }
    size.require_count(bytes.len() / width.max(1))?;
    Ok(match (format, width) {
        (1, 1) => read::<u8, f32>(bytes, size, f32::from).into(),
        (1, 2) => read::<u16, f32>(bytes, size, f32::from).into(),
        (1, 4) => read::<u32, f64>(bytes, size, f64::from).into(),
        (1, 8) => read(bytes, size, |value: u64| value as f64).into(),
        (2, 1) => read::<i8, f32>(bytes, size, f32::from).into(),
        (2, 2) => read::<i16, f32>(bytes, size, f32::from).into(),
        (2, 4) => read::<i32, f64>(bytes, size, f64::from).into(),
        (2, 8) => read(bytes, size, |value: i64| value as f64).into(),
        (3, 2) => read(bytes, size, |bits| half::f16::from_bits(bits).to_f32()).into(),
        (3, 4) => read(bytes, size, |value: f32| value).into(),
        (3, 8) => read(bytes, size, |value: f64| value).into(),
        _ => return Err(unreadable("its samples are not real numbers")),
    })
}

/// With any palette or colour space undone.
fn colours(file: &TiffFile, image: &Ifd, size: Size, orientation: Orientation) -> Result<Content> {
    let layout = image.decoded_raster_layout().map_err(unreadable)?;
    let bytes = file.read_decoded_image_bytes_from_ifd(image).map_err(unreadable)?;
    let samples: Vec<u8> = match (layout.sample_format, layout.bytes_per_sample) {
        (1, 1) => bytes,
        (1, 2) => {
            bytes.as_chunks().0.iter().map(|&deep| (u16::from_ne_bytes(deep) >> 8) as u8).collect()
        }
        (3, 4) => {
            let floats = || bytes.as_chunks().0.iter().map(|&float| f32::from_ne_bytes(float));
            let gain = if floats().all(|float| float <= 1.0) { 255.0 } else { 1.0 };
            floats().map(|float| (float * gain + 0.5) as u8).collect()
        }
        _ => Vec::new(),
    };
    let (width, height) = (size.width as u32, size.height as u32);
    let picture = match layout.samples_per_pixel {
        1 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageLuma8),
        2 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageLumaA8),
        3 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageRgb8),
        4 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageRgba8),
        _ => None,
    };
    let mut picture = picture.ok_or_else(|| {
        Error::format("it has several bands that make no picture; pick one with gdal_translate -b")
    })?;
    picture.apply_orientation(orientation);
    picture::content(picture, None)
}
