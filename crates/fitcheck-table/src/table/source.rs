//! Where a table's rows stood in its file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use fitcheck_core::{Error, Rows};

use super::Table;
use crate::{Column, Layout};

/// The origin of a table that was read.
#[derive(Debug)]
pub(crate) struct Source {
    file: Option<PathBuf>,
    lines: Arc<Lines>,
    /// The place of each row among those that were read.
    rows: Rows,
    row_names: Option<Column>,
    pub(super) layout: Arc<Layout>,
}

impl Source {
    pub(crate) fn new(
        file: Option<&Path>,
        lines: Lines,
        row_count: usize,
        row_names: Option<Column>,
        layout: Layout,
    ) -> Self {
        let (lines, layout) = (Arc::new(lines), Arc::new(layout));
        Self { file: file.map(Into::into), lines, rows: Rows::all(row_count), row_names, layout }
    }

    pub(super) fn gather(&self, rows: &Rows) -> Self {
        Self {
            file: self.file.clone(),
            lines: self.lines.clone(),
            rows: self.rows.pick(rows),
            row_names: self.row_names.as_ref().map(|names| names.gather(rows)),
            layout: self.layout.clone(),
        }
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

    /// Adds the rows of `other`, moved down by so many `rows` and `lines`.
    pub(crate) fn append(&mut self, other: &Self, rows: usize, lines: usize) {
        other.0.iter().for_each(|&(row, line)| self.record(rows + row, lines + line));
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

    /// What the reader inferred and skipped, if the table was read.
    pub fn layout(&self) -> Option<&Layout> {
        self.source.as_ref().map(|source| &*source.layout)
    }

    /// The file's unnamed first column, if it held row names or numbers as R and pandas write them.
    ///
    /// It is called `row`, and is not among the table's columns, so that `y ~ .` leaves it out.
    pub fn row_names(&self) -> Option<&Column> {
        self.source.as_ref()?.row_names.as_ref()
    }

    /// The line, counted from 1, on which `row` starts in the text that the table was read from.
    pub fn line(&self, row: usize) -> Option<usize> {
        let source = self.source.as_ref().filter(|source| row < source.rows.len())?;
        Some(source.lines.of(source.rows.at(row)))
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
