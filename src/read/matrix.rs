//! A grid of numbers in CSV, with or without a title, column names and row labels.

use super::csv_reader::{CsvReader, Row, error_at};
use crate::error::{Error, Result};
use crate::grid::{Grid, Size};

/// An empty cell becomes NaN.
pub(super) fn parse(text: &str) -> Result<Grid<f64>> {
    let mut reader = CsvReader::new(text);
    reader.learn_notation(|_| true);
    let (mut heading, mut start, mut labels, mut width) = (None, text.len(), 0, 0);
    while let Some(row) = reader.next_row()? {
        match Heading::of(&row) {
            Some(found) => heading = Some(found),
            None if row.used() == 0 => {}
            None => {
                labels = usize::from(heading.is_some_and(|heading| heading.labels_rows(&row)));
                (start, width) = (row.start, row.width());
                break;
            }
        }
    }
    let read = |row: &Row| {
        let values =
            (labels..row.used()).map(|column| cell(row, column)).collect::<Result<Vec<_>>>()?;
        Ok((values, [row.start, row.width(), row.used()]))
    };
    let (mut rows, mut has_gaps, mut used) = (Vec::new(), false, 0);
    for (values, [start, own_width, found]) in reader.map_rows(start, read)? {
        let expected = used + labels;
        if found > 0 && own_width != width && found != expected {
            return Err(error_at(
                text,
                start,
                format!("it has {found} cells, but the rows above have {expected}"),
            ));
        }
        has_gaps |= values.iter().any(|value| value.is_nan())
            || found > 0 && used != 0 && used != values.len();
        used = used.max(values.len());
        rows.push(values);
    }
    // A row of empty cells is a row with no data only in a grid that has other empty cells.
    rows.truncate(rows.iter().rposition(|row| !row.is_empty()).map_or(0, |last| last + 1));
    rows.retain(|row| has_gaps || !row.is_empty());
    if rows.is_empty() {
        return Err(Error::format("it is in no known format, and holds no rows of numbers"));
    }
    let size = Size::new(used, rows.len())?;
    crate::grid::require_memory(8 * size.area())?;
    Ok(Grid::from_fn(size, |at| rows[at.y].get(at.x).copied().unwrap_or(f64::NAN)))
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

/// A title, or the names of columns.
struct Heading {
    names: usize,
    /// Whether the first cell is over the rows' labels.
    has_corner: bool,
}

impl Heading {
    /// It begins with a word and is not mostly numbers, or it numbers the columns after an empty cell.
    fn of(row: &Row) -> Option<Self> {
        let is_value =
            |column: usize| row.is_number(column) || word_value(row.cell(column)).is_some();
        let first = (0..row.used()).find(|&column| !row.cell(column).is_empty())?;
        let has_words = !is_value(first)
            && 2 * (0..row.used()).filter(|&column| is_value(column)).count() <= row.used();
        let counts_from =
            |start: usize| row.cells().skip(1).zip(start..).all(|(cell, i)| cell.parse() == Ok(i));
        let is_numbered =
            first == 1 && (row.used() > 2 && counts_from(0) || row.used() > 4 && counts_from(1));
        let has_corner = first == 1
            || ["id", "row", "index", "rowname", "rownames"].contains(&row.key(0).as_str());
        let is_full = row.used() > 1 && (1..row.used()).all(|column| !row.cell(column).is_empty());
        (has_words || is_numbered)
            .then_some(Self { names: if is_full { row.used() } else { 0 }, has_corner })
    }

    /// pandas and R leave a corner over the labels, or else name one column too few.
    fn labels_rows(&self, first: &Row) -> bool {
        self.names > 0
            && (self.has_corner || first.used() == self.names + 1 && first.cell(0) == "1")
    }
}
