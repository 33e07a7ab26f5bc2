//! The files that GIS programs keep beside a grid: world files, `.prj`, `.aux.xml` and `.msk`.

use std::path::{Path, PathBuf};

use super::content::Content;
use super::crs::{self, Crs};
use super::input::with_input;
use super::number::Notation;
use super::tiff;
use crate::error::{Error, Result};
use crate::grid::{Georeference, Point, Unit};

/// Adds what they say, and returns those that there were. As in GDAL, `.aux.xml` overrides the grid's
/// own file, which overrides the rest.
pub(super) fn read(grid: &Path, content: &mut Content) -> Result<Vec<PathBuf>> {
    let own = grid.extension().unwrap_or_default().to_string_lossy().into_owned();
    let beside = |extension: &str| {
        let spellings = [extension.to_owned(), extension.to_lowercase(), extension.to_uppercase()];
        spellings
            .map(|spelling| grid.with_extension(spelling))
            .into_iter()
            .find(|path| path.is_file() && path != grid)
    };
    let mut found = Vec::new();
    // tif has tfw or tifw, and png has pgw or pngw.
    let short: String = own.chars().take(1).chain(own.chars().last()).chain(['w']).collect();
    let world = beside(&short).or_else(|| beside(&format!("{own}w"))).or_else(|| beside("wld"));
    if let Some(path) = world.filter(|_| content.place.is_none() && own.len() > 1) {
        content.place = Some(with_input(&path, |input| world_file(&input.text()?))?);
        found.push(path);
    }
    if let Some(path) = beside("prj").filter(|_| content.crs.is_none() && content.place.is_some()) {
        content.crs = with_input(&path, |input| Ok(Crs::of_text(&input.text()?)))?;
        found.push(path);
    }
    if let Some(path) = beside(&format!("{own}.msk")) {
        let size = content.size();
        content.add_missing(with_input(&path, |input| tiff::read_mask(&input, size))?);
        found.push(path);
    }
    if let Some(path) = beside(&format!("{own}.aux.xml")) {
        with_input(&path, |input| gdal_xml(&input.text()?, content))?;
        found.push(path);
    }
    Ok(found)
}

fn six_numbers<'a>(words: impl Iterator<Item = &'a str>) -> Result<[f64; 6]> {
    let numbers =
        words.map(|word| Notation::EITHER_MARK.parse(word.trim())).collect::<Result<Vec<_>, _>>();
    numbers
        .map_err(Error::format)?
        .try_into()
        .map_err(|_| Error::format("it does not hold six numbers"))
}

/// The steps of a column and of a row, and the centre of the first pixel.
fn world_file(text: &str) -> Result<Georeference> {
    let [a, d, b, e, x, y] = six_numbers(text.split_whitespace())?;
    let (across, down) = (Point::new(a, d), Point::new(b, e));
    Georeference::new(Point::new(x, y) - (across + down) * 0.5, across, down, Unit::Unknown)
}

fn gdal_xml(text: &str, content: &mut Content) -> Result<()> {
    let document = roxmltree::Document::parse(text).map_err(Error::format)?;
    let text_of = |tag: &str| document.descendants().find(|node| node.has_tag_name(tag))?.text();
    let number = |tag: &str| text_of(tag)?.trim().parse::<f64>().ok();
    content.nodata = number("NoDataValue").or(content.nodata);
    if number("Scale").or(number("Offset")).is_some() {
        content.rescale = Some((number("Scale").unwrap_or(1.0), number("Offset").unwrap_or(0.0)));
    }
    content.height_unit = text_of("UnitType").and_then(crs::unit_named).or(content.height_unit);
    if let Some(crs) = text_of("SRS").and_then(Crs::of_text) {
        content.crs = Some(crs);
        content.place.iter_mut().for_each(|place| place.keys = None);
    }
    if let Some(transform) = text_of("GeoTransform") {
        let [x, a, b, y, d, e] = six_numbers(transform.split(','))?;
        let keys = content.place.take().and_then(|place| place.keys);
        let place =
            Georeference::new(Point::new(x, y), Point::new(a, d), Point::new(b, e), Unit::Unknown)?;
        content.place = Some(Georeference { keys, ..place });
    }
    Ok(())
}
