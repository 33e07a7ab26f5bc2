//! 32-bit float TIFF, with GeoTIFF tags if the grid has a place in the world.

use std::io::{self, Seek, Write};

use tiff::encoder::{TiffEncoder, TiffKind, colortype::Gray32Float};
use tiff::tags::Tag;

use crate::grid::{Georeference, Shape, Size};

/// Unreached cells are NaN, which the file declares as its nodata value.
pub(super) fn write(
    sink: impl Write + Seek,
    shape: Shape,
    place: Option<&Georeference>,
    read_row: impl Fn(usize, &mut [f64]),
) -> io::Result<()> {
    let fits_in_32_bits = shape.stacked().area() < 1_000_000_000;
    let written = if fits_in_32_bits {
        TiffEncoder::new(sink).and_then(|encoder| encode(encoder, shape, place, read_row))
    } else {
        TiffEncoder::new_big(sink).and_then(|encoder| encode(encoder, shape, place, read_row))
    };
    written.map_err(io::Error::other)
}

fn encode<W: Write + Seek, K: TiffKind>(
    mut encoder: TiffEncoder<W, K>,
    shape: Shape,
    place: Option<&Georeference>,
    read_row: impl Fn(usize, &mut [f64]),
) -> tiff::TiffResult<()> {
    let size = shape.page();
    (0..shape.depth()).try_for_each(|z| {
        page(&mut encoder, size, place, |y, row| read_row(z * size.height + y, row))
    })
}

fn page<W: Write + Seek, K: TiffKind>(
    encoder: &mut TiffEncoder<W, K>,
    size: Size,
    place: Option<&Georeference>,
    read_row: impl Fn(usize, &mut [f64]),
) -> tiff::TiffResult<()> {
    let mut image = encoder.new_image::<Gray32Float>(size.width as u32, size.height as u32)?;
    let tags = image.encoder();
    tags.write_tag(Tag::GdalNodata, "nan")?;
    if let Some(Georeference { corner, across, down, keys, .. }) = place {
        let is_point = keys.as_ref().is_some_and(|keys| keys.pixel_is_point);
        let origin = if is_point { *corner + (*across + *down) * 0.5 } else { *corner };
        if across.y == 0.0 && down.x == 0.0 && across.x > 0.0 && down.y < 0.0 {
            tags.write_tag(Tag::ModelPixelScaleTag, &[across.x, -down.y, 0.0][..])?;
            tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, origin.x, origin.y, 0.0][..])?;
        } else {
            let rows = [
                [across.x, down.x, 0.0, origin.x],
                [across.y, down.y, 0.0, origin.y],
                [0.0; 4],
                [0.0, 0.0, 0.0, 1.0],
            ];
            tags.write_tag(Tag::ModelTransformationTag, rows.as_flattened())?;
        }
        if let Some(keys) = keys {
            tags.write_tag(Tag::GeoKeyDirectoryTag, &keys.directory[..])?;
            if !keys.doubles.is_empty() {
                tags.write_tag(Tag::GeoDoubleParamsTag, &keys.doubles[..])?;
            }
            if !keys.ascii.is_empty() {
                // Byte for byte, since the keys point into it.
                let ascii: String = keys
                    .ascii
                    .bytes()
                    .map(|byte| if byte.is_ascii() && byte != 0 { byte as char } else { '?' })
                    .collect();
                tags.write_tag(Tag::GeoAsciiParamsTag, ascii.as_str())?;
            }
        }
    }
    let (mut row, mut strip, mut y) = (vec![0.0; size.width], Vec::new(), 0);
    while image.next_strip_sample_count() > 0 {
        strip.clear();
        for _ in 0..image.next_strip_sample_count() as usize / size.width {
            read_row(y, &mut row);
            strip.extend(
                row.iter().map(|&value| if value.is_finite() { value as f32 } else { f32::NAN }),
            );
            y += 1;
        }
        image.write_strip(&strip)?;
    }
    image.finish()
}
