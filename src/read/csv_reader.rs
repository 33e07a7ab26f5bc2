//! Rows of cells from text as a spreadsheet or a person saves it.

use std::ops::Range;

use rayon::prelude::*;

use super::input::{at_line, lines};
use super::number::Notation;
use crate::error::{Error, Result};

/// In order of trust: a comma may be a decimal mark, and a space may be part of a name.
const SEPARATORS: [u8; 5] = *b"\t;|, ";

const MOST_TITLE_ROWS: usize = 20;
/// A thread takes about this many bytes at a time.
const PART: usize = 1 << 20;

pub(super) struct CsvReader<'a> {
    reader: csv::Reader<&'a [u8]>,
    text: &'a str,
    /// The byte of the text at which the reader began.
    start: usize,
    record: csv::StringRecord,
    separator: u8,
    notation: Notation,
}

/// One row, which may be all empty cells.
pub(super) struct Row<'a> {
    cells: &'a csv::StringRecord,
    text: &'a str,
    /// The byte at which the reader began to look for it.
    pub start: usize,
    notation: Notation,
}

impl<'a> CsvReader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self::with_separator(text, separator(text))
    }

    /// Finds the decimal mark from the columns that hold numbers. A comma in a name says nothing.
    pub fn learn_notation(&mut self, holds_numbers: impl Fn(usize) -> bool) {
        // Where commas separate cells, only a quoted cell can hold one.
        if !self.text.contains(if self.separator == b',' { '"' } else { ',' }) {
            return;
        }
        let (mut all, mut has_comma) = (Self::with_separator(self.text, self.separator), false);
        while let Ok(Some(row)) = all.next_row() {
            for column in (0..row.used()).filter(|&column| holds_numbers(column)) {
                self.notation.observe(row.cell(column));
                has_comma |= row.cell(column).contains(',') && row.is_number(column);
            }
        }
        // Semicolons are what spreadsheets use where the comma is the decimal mark.
        self.notation.comma |= has_comma && self.separator == b';' && !self.notation.point;
    }

    fn with_separator(text: &'a str, separator: u8) -> Self {
        Self::of_part(text, 0..text.len(), separator)
    }

    fn of_part(text: &'a str, part: Range<usize>, separator: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        let reader = builder
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(&text.as_bytes()[part.clone()]);
        Self {
            reader,
            text,
            start: part.start,
            record: csv::StringRecord::new(),
            separator,
            notation: Notation::default(),
        }
    }

    fn rewind(&mut self) {
        *self = Self { notation: self.notation, ..Self::with_separator(self.text, self.separator) };
    }

    /// Goes past any titles, and past the header if `recognise` finds one near the top. It is given
    /// each row, and whether only titles have come before: a title is a lone cell of words, or nothing.
    pub fn find_header<T>(
        &mut self,
        recognise: impl Fn(&Row, bool) -> Option<T>,
    ) -> Result<Option<T>> {
        self.rewind();
        let (mut titles, mut is_first) = (0, true);
        for seen in 0.. {
            let Some(row) = self.next_row()?.filter(|_| is_first || seen < MOST_TITLE_ROWS) else {
                break;
            };
            if let Some(found) = recognise(&row, is_first) {
                return Ok(Some(found));
            }
            is_first &= row.used() <= 1 && !row.is_number(0);
            titles += usize::from(is_first);
        }
        self.rewind();
        (0..titles).try_for_each(|_| self.next_row().map(drop))?;
        Ok(None)
    }

    /// Goes to the first row that is not a title.
    pub fn skip_titles(&mut self) -> Result<()> {
        self.find_header(|_, _| None::<()>).map(drop)
    }

    /// What `read` makes of each row from the one with this start on, working on several threads.
    pub fn map_rows<T: Send>(
        &self,
        start: usize,
        read: impl Fn(&Row) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        // Within quotes, a line's end need not be a row's.
        let share = if self.text.contains('"') { self.text.len() } else { PART };
        let cut = |&at: &usize| {
            let rest = self.text.as_bytes().get(at + share..)?;
            Some(at + share + 1 + rest.iter().position(|&byte| byte == b'\n')?)
        };
        let cuts: Vec<_> =
            std::iter::successors(Some(start), cut).chain([self.text.len()]).collect();
        let part = |ends: &[usize]| {
            let mut reader = Self {
                notation: self.notation,
                ..Self::of_part(self.text, ends[0]..ends[1], self.separator)
            };
            std::iter::from_fn(|| reader.next_row().transpose().map(|row| read(&row?))).collect()
        };
        let parts: Vec<Result<Vec<T>>> = cuts.par_windows(2).map(part).collect();
        Ok(parts.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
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
                    start: self.start
                        + self.record.position().map_or(0, |position| position.byte() as usize),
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

    /// A cell that holds a name, less the apostrophe that keeps a spreadsheet from running it, and
    /// the `.0` that a table of floats puts on a whole number.
    #[inline]
    pub fn name(&self, column: usize) -> &str {
        let cell = crate::network::without_point(self.cell(column));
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
        error_at(self.text, self.start, problem)
    }
}

/// An error that names the line of the row with this start.
pub(super) fn error_at(text: &str, start: usize, problem: impl std::fmt::Display) -> Error {
    let rest = text.get(start..).unwrap_or_default().trim_start_matches(['\r', '\n']);
    let before = &text[..text.len() - rest.len()];
    at_line(1 + before.matches('\n').count().max(before.matches('\r').count()), problem)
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
