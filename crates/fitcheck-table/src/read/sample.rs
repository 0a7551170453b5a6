//! The first rows as text, and the delimiter that splits them most evenly.

use std::borrow::Cow;

use fitcheck_core::{Error, ErrorKind, Result, require};
use rustc_hash::FxHashMap;

use super::CsvReader;
use super::cursor::{BadQuote, Cursor, Dialect, NO_DELIMITER};
use super::number::is_number;

/// The most columns.
const COLUMNS: usize = 1_000_000;
/// The rows that decide the delimiter.
const DELIMITER_ROWS: usize = 200;
/// The rows that decide the header, the decimal mark and which columns are parsed as numbers.
const SAMPLE_ROWS: usize = 2000;
/// The most that rows times columns may be in a sample, which is walked column by column.
const SAMPLE_CELLS: usize = 4 * COLUMNS;

/// A row that is not blank.
pub(super) struct Record<'a> {
    pub(super) cells: Vec<Cow<'a, str>>,
    /// The row as written.
    pub(super) raw: &'a str,
    /// The offset in the head at which it starts.
    pub(super) offset: usize,
    /// How many line breaks lie before it and before the next line.
    pub(super) lines: (usize, usize),
    pub(super) follows_blank: bool,
    /// What stopped it at its last cell.
    pub(super) fault: Option<BadQuote>,
}

impl Record<'_> {
    /// The cell at `position`; empty past the end.
    pub(super) fn cell(&self, position: usize) -> &str {
        self.cells.get(position).map_or("", |cell| cell)
    }

    /// Whether a quote stands inside a bare cell, as when the wrong delimiter splits a quoted one.
    fn has_loose_quote(&self) -> bool {
        let is_loose = |cell: &Cow<str>| matches!(cell, Cow::Borrowed(bare) if bare.contains('"'));
        self.fault != Some(BadQuote::Unclosed) && self.cells.iter().any(is_loose)
    }

    /// How many cells are not empty.
    pub(super) fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

fn records(text: &str, dialect: Dialect, most: usize) -> Result<Vec<Record<'_>>> {
    let mut cursor = Cursor::new(text, dialect);
    let (mut records, mut follows_blank, mut widest) = (Vec::<Record>::new(), false, 1);
    while !cursor.rest().is_empty() && records.len() < most.min(SAMPLE_CELLS / widest) {
        if cursor.blank_cells().is_some() {
            cursor.skip_line();
            follows_blank = true;
            continue;
        }
        let (offset, line, mut fault) = (cursor.offset, cursor.line, None);
        let mut cells = Vec::with_capacity(records.last().map_or(0, |last| last.cells.len()));
        cursor.row_ended = false;
        while !cursor.row_ended && fault.is_none() {
            cells.push(cursor.cell().unwrap_or_else(|found| {
                fault = Some(found);
                cursor.skip_line().into()
            }));
            if cells.len() > COLUMNS {
                let problem = format!("a row has more than {COLUMNS} cells");
                let remedy = "give a table with a line for each row";
                return Err(Error::new(ErrorKind::LimitExceeded, problem, remedy));
            }
        }
        widest = widest.max(cells.len());
        let (raw, lines) = (&text[offset..cursor.offset], (line, cursor.line));
        records.push(Record { cells, raw, offset, lines, follows_blank, fault });
        follows_blank = false;
    }
    Ok(records)
}

/// The commonest of `widths` and its count; a tie goes to the widest.
pub(super) fn commonest(widths: impl Iterator<Item = usize>) -> Option<(usize, usize)> {
    let mut counts = FxHashMap::<usize, usize>::default();
    widths.for_each(|width| *counts.entry(width).or_default() += 1);
    counts.into_iter().max_by_key(|&(width, count)| (count, width))
}

/// The dialect of `text`, and its first rows without Excel's `sep=` line.
pub(super) fn sample<'a>(text: &'a str, options: &CsvReader) -> Result<(Dialect, Vec<Record<'a>>)> {
    let hint = match text.as_bytes() {
        [b's', b'e', b'p', b'=', delimiter, b'\n' | b'\r', ..] => Some(char::from(*delimiter)),
        _ => None,
    };
    let delimiter = match options.delimiter.or(hint) {
        Some(given) => {
            let valid =
                given.is_ascii() && !given.is_alphanumeric() && !"\0\"\n\r.+-".contains(given);
            require::setting(
                "the delimiter",
                format!("{given:?}"),
                valid,
                "one such as , ; | or a tab",
            )?;
            given as u8
        }
        None => infer_delimiter(text, options)?,
    };
    let dialect = Dialect { delimiter, has_quotes: !options.no_quotes };
    let mut records = records(text, dialect, SAMPLE_ROWS)?;
    records.drain(..usize::from(hint.is_some()).min(records.len()));
    Ok((dialect, records))
}

fn infer_delimiter(text: &str, options: &CsvReader) -> Result<u8> {
    let mut best = ((false, 0), NO_DELIMITER);
    // The comma loses a tie, since it also stands inside numbers and text.
    for delimiter in *b"\t;|," {
        if memchr::memchr(delimiter, text.as_bytes()).is_none() {
            continue;
        }
        let dialect = Dialect { delimiter, has_quotes: !options.no_quotes };
        let mut rows = records(text, dialect, DELIMITER_ROWS)?;
        rows.retain(|row| !row.raw.starts_with('#') || row.cells.len() > 1);
        let widths = rows.iter().map(|row| row.cells.len()).filter(|&width| width > 1);
        let Some((_, count)) = commonest(widths) else { continue };
        let splits_enough = 2 * count >= rows.len() || rows[0].cells.len() > 1;
        let merit = (!rows.iter().any(Record::has_loose_quote), count);
        if splits_enough && merit > best.0 && !(delimiter == b',' && is_one_column(&rows, options))
        {
            best = (merit, delimiter);
        }
    }
    Ok(best.1)
}

/// Whether the commas in `rows` are those of a single column of numbers.
fn is_one_column(rows: &[Record], options: &CsvReader) -> bool {
    let all_numbers =
        |rows: &[Record]| rows.iter().all(|row| row.cells.len() == 1 || is_number(row.raw.trim()));
    match options.header {
        Some(false) => options.decimal == Some(',') && all_numbers(rows),
        _ => rows[0].cells.len() == 1 && all_numbers(&rows[1..]),
    }
}
