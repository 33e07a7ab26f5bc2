//! ESRI ASCII grids: a header of keys and values, then the cells from the top row down.

use std::collections::HashMap;

use rayon::prelude::*;

use super::content::Content;
use super::input::{at_line, lines};
use super::number::Notation;
use crate::error::{Error, Result};
use crate::grid::{Georeference, Grid, Point, Size, Unit};

const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];

fn key_and_value(line: &str) -> Option<(&'static str, &str)> {
    let (word, value) = line.split_once(char::is_whitespace)?;
    Some((KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(word))?, value.trim()))
}

pub(super) fn is_esri(text: &str) -> bool {
    lines(text).take(16).any(|(_, line)| key_and_value(line).is_some_and(|(key, _)| key == "ncols"))
}

pub(super) fn parse(text: &str) -> Result<Content> {
    let number = |line, word: &str| {
        Notation::EITHER_MARK.parse(word).map_err(|problem| at_line(line, problem))
    };
    let mut rows = lines(text).skip_while(|(_, line)| key_and_value(line).is_none()).peekable();
    let mut header = HashMap::new();
    while let Some((line, (key, value))) =
        rows.peek().and_then(|&(line, text)| Some((line, key_and_value(text)?)))
    {
        header.insert(key, number(line, value)?);
        rows.next();
    }
    let need = |key: &str| {
        header.get(key).copied().ok_or_else(|| Error::format(format!("its header has no {key}")))
    };
    let count = |key| match need(key)? {
        value if value >= 0.0 && value.fract() == 0.0 => Ok(value as usize),
        value => Err(Error::format(format!("its {key} is {value}, which is no count"))),
    };
    let size = Size::new(count("ncols")?, count("nrows")?)?;
    let (dx, dy) =
        (need("dx").or_else(|_| need("cellsize"))?, need("dy").or_else(|_| need("cellsize"))?);
    if !(dx > 0.0 && dy > 0.0) {
        return Err(Error::format("its cellsize is not above 0"));
    }
    let edge = |corner, centre, side: f64| {
        need(centre).map(|at| at - side / 2.0).or_else(|_| need(corner))
    };
    let (left, bottom) = (edge("xllcorner", "xllcenter", dx)?, edge("yllcorner", "yllcenter", dy)?);
    let corner = Point::new(left, bottom + dy * size.height as f64);
    let place =
        Georeference::new(corner, Point::new(dx, 0.0), Point::new(0.0, -dy), Unit::Unknown)?;

    let nodata = need("nodata_value").unwrap_or(-9999.0); // the format's default
    let cells = |(line, row): (usize, &str)| {
        row.split_ascii_whitespace().map(|word| number(line, word)).collect()
    };
    let rows: Vec<Result<Vec<f64>>> = rows.collect::<Vec<_>>().into_par_iter().map(cells).collect();
    let values = rows.into_iter().collect::<Result<Vec<_>>>()?.concat();
    let found = values.len();
    let values = Grid::from_vec(size, values).map_err(|_| {
        Error::format(format!("it holds {found} cells, but its header says {size}"))
    })?;
    Ok(Content { place: Some(place), nodata: Some(nodata), ..Content::data(values) })
}
