//! SRTM tiles: a degree square of heights with no header, named after its south-west corner.

use std::path::Path;

use super::content::Content;
use super::crs::Crs;
use super::input::Input;
use crate::error::{Error, Result};
use crate::grid::{Georeference, Grid, Point, Size, Unit, require_memory};

const VOID: f64 = -32768.0;
const WGS_84: u16 = 4326;

pub(super) fn is_hgt(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("hgt"))
}

pub(super) fn read(input: Input) -> Result<Content> {
    let name = input.path.file_name().unwrap_or_default().to_string_lossy().to_ascii_uppercase();
    let (west, south) =
        (0..name.len()).find_map(|start| corner(name.get(start..start + 7)?)).ok_or_else(|| {
            Error::format(
                "an SRTM tile's name must hold its south-west corner, as N45E006.hgt does",
            )
        })?;
    // Far from the equator, some tiles have half as many columns.
    let rows = |thinning: u64| (input.len / 2 * thinning).isqrt() as usize;
    let sides = [(rows(1), rows(1)), (rows(2) / 2 + 1, rows(2))];
    let is_whole = |&(width, height): &(usize, usize)| {
        height % 60 == 1 && height > 1 && 2 * (width * height) as u64 == input.len
    };
    let (width, height) = sides.into_iter().find(is_whole).ok_or_else(|| {
        Error::format(format!(
            "it is cut short: {} bytes are no tile of 1201² or 3601² heights",
            input.len
        ))
    })?;
    let size = Size::new(width, height)?;
    require_memory(6 * size.area())?;
    let bytes = input.bytes()?;
    let samples = bytes.as_chunks().0;
    size.require_count(samples.len())?;
    let heights = Grid::from_fn(size, |at| f32::from(i16::from_be_bytes(samples[size.index(at)])));

    // The outer samples lie on the whole degrees.
    let (across, down) =
        (Point::new(1.0 / (width - 1) as f64, 0.0), Point::new(0.0, -1.0 / (height - 1) as f64));
    let corner = Point::new(west, south + 1.0) - (across + down) * 0.5;
    Ok(Content {
        place: Some(Georeference::new(corner, across, down, Unit::Degrees)?),
        crs: Some(Crs { epsg: Some(WGS_84), ..Crs::of_unit(Unit::Degrees) }),
        nodata: Some(VOID),
        ..Content::data(heights)
    })
}

/// From seven letters such as `N45E006`.
fn corner(name: &str) -> Option<(f64, f64)> {
    let degrees = |text: &str, signs: [char; 2], most: u8| {
        let amount = f64::from(
            text.strip_prefix(signs)?.parse().ok().filter(|&amount: &u8| amount <= most)?,
        );
        Some(if text.starts_with(signs[0]) { amount } else { -amount })
    };
    let (latitude, longitude) = name.split_at_checked(3)?;
    Some((degrees(longitude, ['E', 'W'], 180)?, degrees(latitude, ['N', 'S'], 90)?))
}
