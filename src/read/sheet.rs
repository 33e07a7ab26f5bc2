//! Rows of cells from text as a spreadsheet or a person saves it.

use super::input::{at_line, lines};
use super::number::Notation;
use crate::error::{Error, Result};

/// In order of trust: a comma may be a decimal mark, and a space may be part of a name.
const SEPARATORS: [u8; 5] = *b"\t;|, ";

const MOST_TITLE_ROWS: usize = 20;

pub(super) struct Sheet<'a> {
    reader: csv::Reader<&'a [u8]>,
    text: &'a str,
    record: csv::StringRecord,
    separator: u8,
    notation: Notation,
}

/// One row, which may be all empty cells.
pub(super) struct Row<'a> {
    cells: &'a csv::StringRecord,
    text: &'a str,
    notation: Notation,
}

impl<'a> Sheet<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut sheet = Self::with_separator(text, separator(text));
        // Where commas separate cells, only a quoted cell can hold one.
        if text.contains(if sheet.separator == b',' { '"' } else { ',' }) {
            let mut survey = Self::with_separator(text, sheet.separator);
            while let Ok(Some(row)) = survey.next_row() {
                row.cells().for_each(|cell| sheet.notation.observe(cell));
            }
            // Semicolons are what spreadsheets use where the comma is the decimal mark.
            sheet.notation.comma |= sheet.separator == b';' && !sheet.notation.point;
        }
        sheet
    }

    fn with_separator(text: &'a str, separator: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        let reader = builder
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        Self {
            reader,
            text,
            record: csv::StringRecord::new(),
            separator,
            notation: Notation::default(),
        }
    }

    fn rewind(&mut self) {
        *self = Self { notation: self.notation, ..Self::with_separator(self.text, self.separator) };
    }

    /// Goes past the first row that `recognise` accepts, if one is near the top.
    pub fn find_header<T>(&mut self, recognise: impl Fn(&Row) -> Option<T>) -> Result<Option<T>> {
        self.rewind();
        for _ in 0..MOST_TITLE_ROWS {
            if let Some(found) = self.next_row()?.and_then(|row| recognise(&row)) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Goes to the first row that is not a title: a lone cell of words, or nothing at all.
    pub fn skip_titles(&mut self) -> Result<()> {
        self.rewind();
        let mut titles = 0;
        while self.next_row()?.is_some_and(|row| row.used() <= 1 && !row.is_number(0)) {
            titles += 1;
        }
        self.rewind();
        (0..titles).try_for_each(|_| self.next_row().map(drop))
    }

    /// The next row, passing over blank lines.
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>> {
        while self.reader.read_record(&mut self.record).map_err(Error::format)? {
            if self.separator == b' ' {
                let position = self.record.position().cloned();
                self.record = self.record.iter().filter(|cell| !cell.is_empty()).collect();
                self.record.set_position(position);
            }
            if self.record.len() > 1
                || self.record.get(0).is_some_and(|only| !only.trim().is_empty())
            {
                return Ok(Some(Row {
                    cells: &self.record,
                    text: self.text,
                    notation: self.notation,
                }));
            }
        }
        Ok(None)
    }
}

impl Row<'_> {
    /// The cell in a column, trimmed. Beyond the row's end it is empty.
    #[inline]
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", str::trim)
    }

    /// A cell that holds a name, less the apostrophe that keeps a spreadsheet from running it.
    #[inline]
    pub fn name(&self, column: usize) -> &str {
        let cell = self.cell(column);
        cell.strip_prefix('\'')
            .filter(|rest| rest.starts_with(['=', '+', '-', '@']))
            .unwrap_or(cell)
    }

    /// A header's cell in lower-case letters and digits, less any unit in brackets.
    pub fn key(&self, column: usize) -> String {
        let words = self.cell(column).split(['(', '[']).next().unwrap_or_default();
        words.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
    }

    /// The column of this header that has the earliest of `keys`.
    pub fn column(&self, keys: &[&str]) -> Option<usize> {
        let own: Vec<_> = (0..self.width().min(256)).map(|column| self.key(column)).collect();
        keys.iter().find_map(|key| own.iter().position(|own| own == key))
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(str::trim)
    }

    /// The number of cells, empty ones too.
    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// The number of cells up to the last that holds something.
    #[inline]
    pub fn used(&self) -> usize {
        (0..self.cells.len())
            .rfind(|&column| !self.cell(column).is_empty())
            .map_or(0, |last| last + 1)
    }

    pub fn is_number(&self, column: usize) -> bool {
        Notation::EITHER_MARK.parse(self.cell(column)).is_ok()
    }

    /// The number in a column, or `None` if the cell is empty.
    #[inline]
    pub fn number(&self, column: usize) -> Result<Option<f64>> {
        match self.cell(column) {
            "" => Ok(None),
            cell => self.notation.parse(cell).map(Some).map_err(|problem| self.error(problem)),
        }
    }

    /// An error that names this row's line.
    pub fn error(&self, problem: impl std::fmt::Display) -> Error {
        // The reader's own count is of where it began to look, before any blank lines.
        let start = self.cells.position().map_or(0, |position| position.byte() as usize);
        let rest = self.text.get(start..).unwrap_or_default().trim_start_matches(['\r', '\n']);
        let before = &self.text[..self.text.len() - rest.len()];
        at_line(1 + before.matches('\n').count().max(before.matches('\r').count()), problem)
    }
}

/// The separator that Excel's `sep=` line names, or else the one that most lines have.
fn separator(text: &str) -> u8 {
    let sample: Vec<&str> = lines(text).map(|(_, line)| line).take(64).collect();
    if let Some([b's', b'e', b'p', b'=', named]) = sample.first().map(|line| line.as_bytes()) {
        return *named;
    }
    let has = |line: &str, separator: u8| {
        line.split('"').step_by(2).any(|unquoted| unquoted.as_bytes().contains(&separator))
    };
    let lines_with = |separator: u8| sample.iter().filter(|line| has(line, separator)).count();
    let most = SEPARATORS.map(lines_with).into_iter().max().unwrap_or(0);
    SEPARATORS
        .into_iter()
        .find(|&separator| most > 0 && 2 * lines_with(separator) > most)
        .unwrap_or(b',')
}
