//! Where a table's rows stood in its file.

use std::path::{Path, PathBuf};

use fitcheck_core::{Error, Rows};

use super::Table;

/// The origin of a table that was read.
#[derive(Debug)]
pub(crate) struct Source {
    pub(crate) file: Option<PathBuf>,
    pub(crate) lines: Lines,
}

impl Source {
    pub(super) fn gather(&self, rows: &Rows) -> Self {
        let mut lines = Lines::default();
        for (row, old) in rows.iter().enumerate() {
            lines.record(row, self.lines.of(old));
        }
        Self { file: self.file.clone(), lines }
    }
}

/// The line of each row, kept as the first row and line of each run of consecutive lines.
#[derive(Debug, Default)]
pub(crate) struct Lines(Vec<(usize, usize)>);

impl Lines {
    /// Notes the line of `row`, which follows all earlier ones.
    #[inline]
    pub(crate) fn record(&mut self, row: usize, line: usize) {
        if self.0.last().is_none_or(|&(first, start)| start + (row - first) != line) {
            self.0.push((row, line));
        }
    }

    pub(crate) fn of(&self, row: usize) -> usize {
        let runs = &self.0[..self.0.partition_point(|&(first, _)| first <= row)];
        runs.last().map_or(0, |&(first, start)| start + (row - first))
    }
}

impl Table {
    /// The file that the table was read from, if any.
    pub fn file(&self) -> Option<&Path> {
        self.source.as_ref()?.file.as_deref()
    }

    /// The line, counted from 1, on which `row` starts in the text that the table was read from.
    pub fn line(&self, row: usize) -> Option<usize> {
        self.source.as_ref().filter(|_| row < self.row_count).map(|source| source.lines.of(row))
    }

    /// Adds the table's file to an error about its data, and the line if the error names a row.
    ///
    /// An error that already names a file or a line keeps it.
    pub fn locate(&self, mut error: Error) -> Error {
        if error.place().file.is_some() || error.place().line.is_some() {
            return error;
        }
        if let Some(line) = error.place().row.and_then(|row| self.line(row)) {
            error = error.at_line(line);
        }
        match self.file() {
            Some(file) => error.in_file(file),
            None => error,
        }
    }
}
