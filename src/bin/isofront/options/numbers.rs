//! Parsers for options that hold numbers.

use isofront::{Cell, Inflation};

pub fn finite(text: &str) -> Result<f64, String> {
    if text.starts_with("--") {
        return Err("its value is missing".into());
    }
    text.trim()
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
        .ok_or_else(|| format!("{text:?} is not a number"))
}

pub fn positive(text: &str) -> Result<f64, String> {
    Some(finite(text)?).filter(|&value| value > 0.0).ok_or_else(|| "it must be above 0".into())
}

pub fn not_negative(text: &str) -> Result<f64, String> {
    Some(finite(text)?)
        .filter(|&value| value >= 0.0)
        .ok_or_else(|| "it must not be negative".into())
}

pub fn two(text: &str) -> Result<(f64, f64), String> {
    let (first, second) = text.split_once(',').ok_or("give two numbers with a comma between")?;
    Ok((finite(first)?, finite(second)?))
}

pub fn range(text: &str) -> Result<(f64, f64), String> {
    Some(two(text)?)
        .filter(|(low, high)| low < high)
        .ok_or_else(|| "the first must be below the second".into())
}

pub fn dashes(text: &str) -> Result<(f64, f64), String> {
    let (dash, gap) = text.split_once(',').unwrap_or((text, text));
    Ok((positive(dash)?, positive(gap)?))
}

pub fn inflation(text: &str) -> Result<Inflation, String> {
    let (radius, fall) =
        text.split_once(',').map_or((text, None), |(radius, fall)| (radius, Some(fall)));
    Ok(Inflation { radius: positive(radius)?, fall: fall.map(not_negative).transpose()? })
}

pub fn cell(text: &str) -> Result<Cell, String> {
    let cell = match text.split(',').map(finite).collect::<Result<Vec<_>, _>>()?[..] {
        [side] => Cell::new(side, side),
        [dx, dy] => Cell::new(dx, dy),
        [dx, dy, dz] => Cell::voxel(dx, dy, dz),
        _ => return Err("give one, two or three numbers".into()),
    };
    cell.map_err(|error| error.to_string())
}
