//! A grid of numbers in CSV, with or without a title, column names and row labels.

use super::samples::Float;
use super::sheet::{Row, Sheet};
use crate::error::{Error, Result};
use crate::grid::{Grid, Size};

/// An empty cell becomes NaN.
pub(super) fn parse<T: Float>(text: &str) -> Result<Grid<T>> {
    let mut sheet = Sheet::new(text);
    let (mut rows, mut width, mut labels) = (Vec::<Vec<T>>::new(), None, 0);
    let (mut has_gaps, mut used) = (false, 0);
    while let Some(row) = sheet.next_row()? {
        if width.is_none() && is_index_header(&row) {
            labels = 1;
            continue;
        }
        if row.used() == 0 {
            rows.extend(width.map(|_| Vec::new()));
            continue;
        }
        if width.is_none() && is_heading(&row) {
            continue;
        }
        if *width.get_or_insert(row.width()) != row.width() && row.used() != used + labels {
            return Err(row.error(format!(
                "it has {} cells, but the rows above have {}",
                row.used(),
                used + labels
            )));
        }
        let mut values = Vec::with_capacity(row.used());
        for column in labels..row.used() {
            let value = cell(&row, column)?;
            has_gaps |= value.is_nan();
            values.push(T::from_f64(value));
        }
        has_gaps |= used != 0 && used != values.len();
        used = used.max(values.len());
        rows.push(values);
    }
    // A row of empty cells is a row with no data only in a grid that has other empty cells.
    rows.truncate(rows.iter().rposition(|row| !row.is_empty()).map_or(0, |last| last + 1));
    rows.retain(|row| has_gaps || !row.is_empty());
    if rows.is_empty() {
        return Err(Error::format("it is in no known format, and holds no rows of numbers"));
    }
    let no_data = T::from_f64(f64::NAN);
    Ok(Grid::from_fn(Size::new(used, rows.len())?, |at| {
        rows[at.y].get(at.x).copied().unwrap_or(no_data)
    }))
}

fn cell(row: &Row, column: usize) -> Result<f64> {
    row.number(column)
        .map(|value| value.unwrap_or(f64::NAN))
        .or_else(|error| word_value(row.cell(column)).ok_or(error))
}

fn word_value(word: &str) -> Option<f64> {
    match word.to_ascii_lowercase().as_str() {
        "true" => Some(1.0),
        "false" => Some(0.0),
        "na" | "n/a" | "#n/a" | "null" => Some(f64::NAN),
        _ => None,
    }
}

/// A title or the names of columns: it begins with a word, and is not mostly numbers.
fn is_heading(row: &Row) -> bool {
    let is_value =
        |&column: &usize| row.is_number(column) || word_value(row.cell(column)).is_some();
    let first = (0..row.used()).find(|&column| !row.cell(column).is_empty());
    first.is_some_and(|first| !is_value(&first))
        && 2 * (0..row.used()).filter(is_value).count() <= row.used()
}

/// The `,0,1,2` that pandas writes above a matrix whose rows it has numbered.
fn is_index_header(row: &Row) -> bool {
    row.used() > 2
        && row.cell(0).is_empty()
        && row.cells().skip(1).zip(0..).all(|(cell, i)| cell.parse() == Ok(i))
}
