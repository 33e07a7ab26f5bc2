//! From a file of any kind to a map.

use std::path::Path;

use image::ImageFormat;

use super::content::{Cells, Content, Meaning, page_index};
use super::crs::{self, Crs};
use super::input::{Input, Kind, with_input};
use super::map::{Map, Unknown};
use super::{esri, geo_tags, hgt, matrix, movingai, npy, picture, ros, sidecars, tiff};
use crate::error::Result;
use crate::grid::{Colour, Grid, Mask, Numbers, Picture, Pixels, Unit};

impl Map {
    /// Reads a map of any kind, whatever its name. Unknown cells are blocked. An npy array of three
    /// dimensions, or a TIFF of several pages, is a volume. The path may be a pipe, and `-` is standard input.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, Unknown::Blocked)
    }

    /// As [`Map::open`], with a choice for unknown cells.
    pub fn open_with(path: impl AsRef<Path>, unknown: Unknown) -> Result<Self> {
        with_input(path.as_ref(), |input| Self::read(input, None, unknown))
    }

    /// As [`Map::open_with`], for one page of the file. Pages count from 1.
    pub fn open_page(path: impl AsRef<Path>, page: usize, unknown: Unknown) -> Result<Self> {
        with_input(path.as_ref(), |input| Self::read(input, Some(page), unknown))
    }

    pub(super) fn read(input: Input, page: Option<usize>, unknown: Unknown) -> Result<Self> {
        let path = input.path.clone();
        let mut map = Self { file: Some(path.clone()), ..read_map(input, &path, page)? };
        if let (Some(cells), Unknown::Free) = (&mut map.unknown, unknown) {
            *cells = Mask::empty(map.size);
        }
        Ok(map)
    }
}

impl Picture {
    /// Reads a PNG, JPEG, GIF, BMP, PNM, TIFF, WebP, SVG or PDF file, whatever its name, and turns it
    /// upright. Of several pages it takes the first.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        with_input(path.as_ref(), |input| match read_picture(input, Some(1))? {
            Content { cells: Cells::Picture(picture), print, .. } => Ok(Self { print, ..picture }),
            content => Ok(into_map(Content { place: None, ..content })?.picture().clone()),
        })
    }
}

impl Grid<f32> {
    /// As [`Map::open`] and [`Map::into_speeds`], in single precision whatever the file's.
    pub fn open_speeds(path: impl AsRef<Path>) -> Result<Self> {
        match Map::open(&path)?.into_speeds().map_err(|error| error.in_file(path))? {
            Numbers::Single(speeds) => Ok(speeds),
            Numbers::Double(speeds) => Ok(speeds.map(|speed| speed as f32)),
        }
    }
}

fn read_map(input: Input, path: &Path, page: Option<usize>) -> Result<Map> {
    if !matches!(input.kind, Kind::Npy | Kind::Pdf | Kind::Picture(ImageFormat::Tiff)) {
        page_index(page.unwrap_or(1), 1)?;
    }
    let mut content = match input.kind {
        _ if hgt::is_hgt(path) => hgt::read(input)?,
        Kind::Picture(_) | Kind::Svg | Kind::Pdf => read_picture(input, page)?,
        Kind::Npy => npy::read(input, page)?,
        Kind::Text => match input.text()? {
            text if ros::is_ros(&text) => return ros::parse(&text, path),
            text if movingai::is_movingai(&text) => Cells::Walls(movingai::parse(&text)?).into(),
            text if esri::is_esri(&text) => esri::parse(&text)?,
            text => Content::data(matrix::parse(&text)?),
        },
    };
    let companions = sidecars::read(path, &mut content)?;
    Ok(Map { companions, ..into_map(content)? })
}

fn read_picture(input: Input, page: Option<usize>) -> Result<Content> {
    match input.kind {
        Kind::Picture(ImageFormat::Tiff) => tiff::read(&input, page),
        #[cfg(feature = "documents")]
        Kind::Svg | Kind::Pdf => super::document::read(input, page),
        _ => picture::read(input),
    }
}

/// Applies all that was said about the cells: which have no data, their scale, and their size.
pub(super) fn into_map(content: Content) -> Result<Map> {
    let mut map = Map::blank(content.size());
    let Content { cells, depth, print, place, crs, nodata, missing, rescale, height_unit } =
        content;
    (map.depth, map.unknown, map.print) = (depth, missing, print.clone());
    match cells {
        Cells::Walls(walls) => map.walls = Some(walls),
        Cells::Picture(picture) => match &picture.pixels {
            // An 8-bit picture of only 0 and 1 is a mask, in which 1 is wall.
            Pixels::TwoTone { is_dark, dark: Colour::BLACK, light: Colour([1, 1, 1]) } => {
                let ones = is_dark.inverted();
                let numbers = Grid::from_fn(map.size, |pixel| f32::from(u8::from(ones.get(pixel))));
                (map.numbers, map.walls) =
                    (Some((numbers.into(), Meaning::EIGHT_BITS)), Some(ones));
            }
            _ => map.picture = Picture { print, ..picture }.into(),
        },
        Cells::Numbers(mut numbers, meaning) => {
            if nodata.is_some() || rescale.is_some() {
                // A file may print its mark with other digits than its cells, or in another precision.
                let is_nodata = |value: f64| {
                    nodata.is_some_and(|mark| (value - mark).abs() <= 1e-6 * mark.abs())
                };
                let (gain, offset) = rescale.unwrap_or((1.0, 0.0));
                if rescale.is_some() {
                    numbers = numbers.into_double().into();
                }
                numbers.update(
                    |value| if is_nodata(value) { f64::NAN } else { value * gain + offset },
                );
            }
            blank_out(&mut numbers, map.unknown.as_ref());
            // An empty cell in a table of walls is a slip. In a raster it is ground that is not known.
            let may_lack_data = meaning != Meaning::Data || place.is_some();
            let view = numbers.view();
            let is_bit = |index| {
                matches!(view.at(index), 0.0 | 1.0) || may_lack_data && view.at(index).is_nan()
            };
            let is_one_bit_deep = matches!(meaning, Meaning::Greys { most: 1.0, .. });
            let is_mask = !is_one_bit_deep && (0..map.size.area()).all(is_bit);
            map.walls = is_mask.then(|| view.mask(|cell| cell == 1.0));
            // In a picture that lies nowhere, what is transparent is only white.
            let is_drawn =
                matches!(meaning, Meaning::Greys { .. }) && place.is_none() && nodata.is_none();
            if !is_drawn {
                map.unknown = Some(view.mask(f64::is_nan)).filter(|unknown| !unknown.is_empty());
            }
            map.numbers =
                Some((numbers, if rescale.is_some() { Meaning::Either } else { meaning }));
        }
    }
    map.height_unit = height_unit.or(crs.as_ref().and_then(|crs| crs.height_unit));
    if let Some(mut place) = place.filter(|_| depth == 1) {
        let guessed = crs::guess_unit(&place, map.size);
        map.has_unclear_unit = crs.is_none() && guessed.is_none();
        let crs = crs.unwrap_or_else(|| Crs::of_unit(guessed.unwrap_or(Unit::Unknown)));
        (place.unit, place.epsg, place.definition) = (crs.unit, crs.epsg, crs.definition());
        place.keys = place.keys.or_else(|| geo_tags::keys_of(&crs));
        map.metric = Some(crs.metric(&place, map.size)?);
        map.place = Some(place);
    }
    Ok(map)
}

fn blank_out(numbers: &mut Numbers, missing: Option<&Mask>) {
    for pixel in missing.into_iter().flat_map(Mask::pixels) {
        match numbers {
            Numbers::Single(grid) => grid[pixel] = f32::NAN,
            Numbers::Double(grid) => grid[pixel] = f64::NAN,
        }
    }
}
