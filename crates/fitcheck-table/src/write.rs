//! Writing a table as CSV.

use std::io::{self, Write};
use std::path::Path;

use fitcheck_core::Result;
use fitcheck_core::output::write_file;
use rayon::prelude::*;

use crate::{Column, Table, Values};

/// The cells that one task formats.
const TASK_CELLS: usize = 1 << 14;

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
        let fields = |column: &Column| match column.values() {
            Values::Text { levels, .. } => levels.iter().map(|level| field(level)).collect(),
            _ => Vec::new(),
        };
        let levels: Vec<_> = self.columns().iter().map(fields).collect();
        let step = TASK_CELLS.div_ceil(self.column_count().max(1));
        let starts: Vec<_> = (0..self.row_count()).step_by(step).collect();
        let format = |&start: &usize| {
            let mut text = String::new();
            for row in start..self.row_count().min(start + step) {
                self.push_row(row, &levels, &mut text);
            }
            text
        };
        for batch in starts.chunks(8 * rayon::current_num_threads()) {
            for text in batch.par_iter().map(format).collect::<Vec<_>>() {
                writer.write_all(text.as_bytes())?;
            }
        }
        writer.flush()
    }

    fn push_row(&self, row: usize, levels: &[Vec<String>], text: &mut String) {
        // Without the quotes this would be a blank row, which readers skip.
        if self.columns().iter().all(|column| column.is_missing(row)) {
            text.push_str("\"\"");
        }
        let mut digits = zmij::Buffer::new();
        for (position, (column, levels)) in self.columns().iter().zip(levels).enumerate() {
            if position > 0 {
                text.push(',');
            }
            text.push_str(match column.values() {
                _ if column.is_missing(row) => "",
                Values::Numbers(numbers) => {
                    let shortest = digits.format(numbers[row]);
                    shortest.strip_suffix(".0").unwrap_or(shortest)
                }
                Values::Booleans(booleans) if booleans[row] == Some(true) => "TRUE",
                Values::Booleans(_) => "FALSE",
                Values::Text { codes, .. } => &levels[codes[row] as usize],
            });
        }
        text.push('\n');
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

fn field(text: &str) -> String {
    let apostrophe = if needs_apostrophe(text) { "'" } else { "" };
    // Every likely delimiter is quoted, since the reader may expect any of them.
    match text.is_empty() || text.contains([',', ';', '\t', '|', '"', '\n', '\r']) {
        true => format!("\"{apostrophe}{}\"", text.replace('"', "\"\"")),
        false => format!("{apostrophe}{text}"),
    }
}
