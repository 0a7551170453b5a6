//! What the reader inferred and skipped.

use std::fmt;

use fitcheck_core::{Warning, WarningKind};
use serde::Serialize;

use super::quoted;
use crate::table::counted;

/// How a file was laid out, whether inferred or given as options. Lines count from 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Layout {
    /// The character between cells; none if the file has one column.
    pub delimiter: Option<char>,
    /// The decimal mark.
    pub decimal: char,
    /// The line of the column names, if there is one.
    pub header_line: Option<usize>,
    /// The number and text of each line taken for a title or a row of totals.
    pub skipped_lines: Vec<(usize, String)>,
    /// How many blank rows were skipped below the header.
    pub blank_rows: usize,
    /// What was left out or is in doubt.
    pub warnings: Vec<Warning>,
}

impl Layout {
    /// Records that a line was left out for being `what`.
    pub(super) fn skip(&mut self, lines: Vec<(usize, String)>, what: &str) {
        let (Some((first, text)), Some((last, _))) = (lines.first(), lines.last()) else { return };
        let text = quoted(text);
        self.warnings.push(warning(match lines.len() {
            1 => format!("line {first} ({text}) was skipped as {what}"),
            _ => format!("lines {first} ({text}) to {last} were skipped as {what}"),
        }));
        self.skipped_lines.extend(lines);
    }
}

pub(super) fn warning(message: String) -> Warning {
    Warning::new(WarningKind::FileLayout, message)
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.delimiter {
            Some(delimiter) => write!(f, "delimiter {delimiter:?}")?,
            None => write!(f, "one column")?,
        }
        write!(f, ", decimal mark {:?}", self.decimal)?;
        match self.header_line {
            Some(line) => write!(f, ", header on line {line}")?,
            None => write!(f, ", no header")?,
        }
        if self.blank_rows > 0 {
            write!(f, ", {} skipped", counted(self.blank_rows, "blank row"))?;
        }
        self.warnings.iter().try_for_each(|warning| write!(f, "\nWarning: {warning}"))
    }
}
