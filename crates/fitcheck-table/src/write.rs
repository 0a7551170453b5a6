//! Writing a table as CSV.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use fitcheck_core::Result;
use fitcheck_core::bulk::prefetch_all;
use fitcheck_core::output::write_file;
use rayon::prelude::*;

use crate::column::Cells;
use crate::{Column, Table};

/// The cells that one task formats.
const TASK_CELLS: usize = 1 << 14;

/// The rows that are formatted together: a few cache lines of each column.
const TILE_ROWS: usize = 64;

impl Table {
    /// Writes the table to a CSV file, whole or not at all.
    ///
    /// Numbers read back bit for bit, and missing cells are empty. Text that a spreadsheet would
    /// run as a formula gets an apostrophe in front, which [`read_csv`](Self::read_csv) removes.
    pub fn write_csv(&self, path: impl AsRef<Path>) -> Result<()> {
        write_file(path.as_ref(), |file| self.write_csv_to(file))
    }

    /// Writes the table as [`write_csv`](Self::write_csv) does, to any writer.
    ///
    /// ```
    /// let table = fitcheck_table::Table::new().with_column("note", ["=1+1", "a,b"])?;
    /// let mut text = Vec::new();
    /// table.write_csv_to(&mut text)?;
    /// assert_eq!(text, b"note\n'=1+1\n\"a,b\"\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn write_csv_to(&self, mut writer: impl Write) -> io::Result<()> {
        let names: Vec<_> = self.columns().iter().map(|column| field(column.name())).collect();
        writeln!(writer, "{}", names.join(","))?;
        let fields = |column: &Column| match column.cells() {
            Cells::Text(coded) => coded.levels.iter().map(|level| field(level).into()).collect(),
            _ => Vec::new(),
        };
        let levels: Vec<_> = self.columns().iter().map(fields).collect();
        let step = TASK_CELLS.div_ceil(self.column_count().max(1));
        let starts: Vec<_> = (0..self.row_count()).step_by(step).collect();
        let format = |(text, &start): (&mut String, &usize)| {
            text.clear();
            let (end, mut digits) = (self.row_count().min(start + step), Vec::new());
            for first in (start..end).step_by(TILE_ROWS) {
                self.push_rows(first..end.min(first + TILE_ROWS), &levels, &mut digits, text);
            }
        };
        // One batch is written while the next is formatted.
        let count = (8 * rayon::current_num_threads()).min(starts.len()).max(1);
        let (mut ready, mut next) = (Vec::<String>::new(), Vec::new());
        let mut write =
            |texts: &[String]| texts.iter().try_for_each(|text| writer.write_all(text.as_bytes()));
        for batch in starts.chunks(count) {
            next.resize_with(batch.len(), String::new);
            let mut fill = || next.par_iter_mut().zip(batch).for_each(format);
            match ready.is_empty() {
                true => fill(),
                false => rayon::in_place_scope(|scope| {
                    scope.spawn(|_| fill());
                    write(&ready)
                })?,
            }
            std::mem::swap(&mut ready, &mut next);
        }
        write(&ready)?;
        writer.flush()
    }

    /// Spelling all cells before joining any keeps the copying from waiting on the digits.
    fn push_rows(
        &self,
        rows: Range<usize>,
        levels: &[Vec<String>],
        digits: &mut Vec<zmij::Buffer>,
        text: &mut String,
    ) {
        let (height, width) = (rows.len(), self.column_count());
        digits.resize_with(height * width, zmij::Buffer::new);
        let mut cells: Vec<Cow<'_, str>> = Vec::with_capacity(height * width);
        for column in self.columns() {
            if let Cells::Numbers(numbers) = column.cells() {
                prefetch_all(&numbers[rows.end..numbers.len().min(rows.end + height)]);
            }
        }
        for ((column, levels), digits) in
            self.columns().iter().zip(levels).zip(digits.chunks_mut(height))
        {
            cells.extend(rows.clone().zip(digits).map(|(row, digits)| match column.cells() {
                _ if column.is_missing(row) => "".into(),
                Cells::Numbers(numbers) => {
                    let shortest = digits.format(numbers[row]);
                    let is_whole = numbers[row] == numbers[row] as i64 as f64;
                    if is_whole {
                        shortest.strip_suffix(".0").unwrap_or(shortest)
                    } else {
                        shortest
                    }
                    .into()
                }
                Cells::Booleans(booleans) if booleans[row] == Some(true) => "TRUE".into(),
                Cells::Booleans(_) => "FALSE".into(),
                Cells::Text(coded) => levels[coded.codes[row] as usize].as_str().into(),
                Cells::FreeText(texts, _) => field(texts.get(row)),
            }));
        }
        for row in 0..height {
            let cells = (0..width).map(|column| &cells[column * height + row]);
            // Without the quotes this would be a blank row, which readers skip.
            if cells.clone().all(|cell| cell.is_empty()) {
                text.push_str("\"\"");
            }
            for (column, cell) in cells.enumerate() {
                if column > 0 {
                    text.push(',');
                }
                text.push_str(cell);
            }
            text.push('\n');
        }
    }
}

/// Whether `text` needs an apostrophe to stay text in a spreadsheet.
///
/// Text that already has apostrophes gets one more, so that removing one always restores it.
pub(crate) fn needs_apostrophe(text: &str) -> bool {
    let bare = text.trim_start_matches('\'').trim_start();
    bare.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        && !bare.parse().is_ok_and(f64::is_finite)
}

fn field(text: &str) -> Cow<'_, str> {
    let apostrophe = if needs_apostrophe(text) { "'" } else { "" };
    // Every likely delimiter is quoted, since the reader may expect any of them.
    match text.is_empty() || text.contains([',', ';', '\t', '|', '"', '\n', '\r']) {
        true => format!("\"{apostrophe}{}\"", text.replace('"', "\"\"")).into(),
        false if apostrophe.is_empty() => text.into(),
        false => format!("{apostrophe}{text}").into(),
    }
}
