//! A table's head as terminal text.

use std::fmt;

use fitcheck_core::Label;
use fitcheck_core::output::{TextTable, listing, significant};

use super::Table;
use crate::{Column, ColumnType};

/// A table of up to twice this many rows prints whole.
const HEAD_ROWS: usize = 10;
const SHOWN_COLUMNS: usize = 12;
const CELL_CHARACTERS: usize = 40;
const DIGITS: usize = 6;

/// Prints the size, the column types, the first rows and the counts of missing cells.
///
/// The alternate form, `{:#}`, prints every row and column.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole = f.alternate();
        let rows =
            if whole || self.row_count <= 2 * HEAD_ROWS { self.row_count } else { HEAD_ROWS };
        let width =
            if whole { self.column_count() } else { self.column_count().min(SHOWN_COLUMNS) };
        let (shown, hidden) = self.columns.split_at(width);

        let size = (counted(self.row_count, "row"), counted(self.column_count(), "column"));
        write!(f, "{}, {}", size.0, size.1)?;
        if !shown.is_empty() {
            let texts = (0..width).filter(|&at| shown[at].kind() == ColumnType::Text);
            let mut text = TextTable::new(shown.iter().map(Column::name)).left_aligned(texts);
            text.row(shown.iter().map(|column| format!("<{}>", column.kind())));
            for row in 0..rows {
                text.row(shown.iter().map(|column| cell_text(column.get(row))));
            }
            write!(f, "\n{text}")?;
        }
        if rows < self.row_count {
            write!(f, "\n... {}", counted(self.row_count - rows, "more row"))?;
        }
        if !hidden.is_empty() {
            let names: Vec<_> = hidden
                .iter()
                .map(|column| format!("{} <{}>", column.name(), column.kind()))
                .collect();
            write!(f, "\n... {}: {}", counted(hidden.len(), "more column"), listing(&names))?;
        }
        let missing: Vec<_> = self
            .missing_counts()
            .iter()
            .map(|(name, count)| format!("{count} in {name}"))
            .collect();
        if !missing.is_empty() {
            write!(f, "\nMissing cells: {}", listing(&missing))?;
        }
        self.warnings().iter().try_for_each(|warning| write!(f, "\nWarning: {warning}"))
    }
}

/// Prints as a table of one column.
impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Table { columns: vec![self.clone()], row_count: self.len(), ..Table::new() }.fmt(f)
    }
}

/// `count` and its `noun`, in the plural where needed.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The start of a long `text`, or the whole of a short one.
pub(crate) fn shortened(text: &str) -> String {
    match text.char_indices().nth(CELL_CHARACTERS) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}

fn cell_text(cell: Option<Label>) -> String {
    match cell {
        None => "NA".into(),
        Some(Label::Number(value)) => {
            let (exact, rounded) = (value.to_string(), significant(value, DIGITS));
            if exact.len() < rounded.len() { exact } else { rounded }
        }
        Some(Label::Text(text)) if text == "NA" => "\"NA\"".into(),
        Some(label) => shortened(&label.to_string()),
    }
}
