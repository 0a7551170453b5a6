//! Columns of one length, with distinct names.

mod array;
mod display;
mod select;
mod shuffle;
mod source;

use std::sync::Arc;

use fitcheck_core::output::{listing, printable};
use fitcheck_core::{Data, Error, ErrorKind, Result, Warning, require};
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

pub use self::select::Selection;
pub(crate) use self::{
    display::{counted, shortened},
    source::{Lines, Source},
};
use crate::{Cell, Column};

/// The fewest cells worth handing to another thread.
const TASK_CELLS: usize = 1 << 16;

/// Named, typed columns of one length. Cloning it or selecting columns copies no cell.
///
/// ```
/// use fitcheck_table::Table;
///
/// let table = Table::new()
///     .with_column("dose", [0.5, 1.0, 2.0])?
///     .with_column("length", [Some(4.2), None, Some(23.6)])?
///     .with_column("diet", ["juice", "acid", "juice"])?;
/// assert_eq!(table.numbers("dose")?, [0.5, 1.0, 2.0]);
/// assert_eq!(table.without("diet")?.to_array()?.dim(), (3, 2));
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Table {
    columns: Vec<Column>,
    positions: Arc<FxHashMap<String, usize>>,
    /// Kept apart from the columns, since a selection of none still has rows.
    row_count: usize,
    source: Option<Arc<Source>>,
    warnings: Arc<[Warning]>,
}

impl Table {
    /// A table with no columns, to which [`with_column`](Self::with_column) adds.
    pub fn new() -> Self {
        Self::default()
    }

    /// A table of these columns, which must have one length and distinct names.
    pub fn from_columns(columns: impl IntoIterator<Item = Column>) -> Result<Self> {
        Self::new().holding(columns.into_iter().collect())
    }

    /// A table of `row_count` rows that were read from `source`.
    pub(crate) fn from_source(
        columns: Vec<Column>,
        row_count: usize,
        source: Source,
    ) -> Result<Self> {
        let warnings = source.layout.warnings.as_slice().into();
        Self { row_count, source: Some(Arc::new(source)), warnings, ..Self::new() }.holding(columns)
    }

    /// The same rows with other columns.
    fn holding(&self, columns: Vec<Column>) -> Result<Self> {
        let row_count = match columns.first() {
            Some(first) if self.columns.is_empty() && self.row_count == 0 => first.len(),
            _ => self.row_count,
        };
        require::rows(row_count)?;
        let mut positions = FxHashMap::default();
        for (position, column) in columns.iter().enumerate() {
            let place = |error: Error| error.in_column(printable(column.name()));
            require::same_length(("the table", row_count), ("the column", column.len()))
                .map_err(place)?;
            if positions.insert(column.name().to_owned(), position).is_some() {
                let (problem, remedy) = ("two columns have this name", "give each its own");
                return Err(place(Error::new(ErrorKind::InvalidValue, problem, remedy)));
            }
        }
        // Rows that fill an empty table are not those of its file.
        let source = self.source.clone().filter(|_| row_count == self.row_count);
        let warnings = self.warnings.clone();
        Ok(Self { columns, positions: Arc::new(positions), row_count, source, warnings })
    }

    /// The table with a column of these cells at its end, or in place of the one of that name.
    pub fn with_column(
        &self,
        name: impl AsRef<str>,
        cells: impl IntoIterator<Item: Cell>,
    ) -> Result<Self> {
        self.with_columns([Column::new(name, cells)])
    }

    /// The table with these columns at its end, or in place of those of the same names.
    pub fn with_columns(&self, added: impl IntoIterator<Item = Column>) -> Result<Self> {
        let mut columns = self.columns.clone();
        for column in added {
            match self.position(column.name()) {
                Some(position) => columns[position] = column,
                None => columns.push(column),
            }
        }
        self.holding(columns)
    }

    /// The table with more [`warnings`](Self::warnings).
    pub fn with_warnings(self, added: impl IntoIterator<Item = Warning>) -> Self {
        Self { warnings: self.warnings.iter().cloned().chain(added).collect(), ..self }
    }

    /// What the reader left out or has doubts about, and why predictions are empty. Printing the
    /// table shows these too.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// How many rows there are.
    pub fn row_count(&self) -> usize {
        self.row_count
    }

    /// How many columns there are.
    pub fn column_count(&self) -> usize {
        self.columns.len()
    }

    /// The columns, in order.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The columns' names, in order.
    pub fn names(&self) -> Vec<&str> {
        self.columns.iter().map(Column::name).collect()
    }

    /// The index of the column called `name`, if there is one.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    /// The column called `name`. If there is none, the error suggests the nearest name.
    pub fn column(&self, name: &str) -> Result<&Column> {
        Ok(&self.columns[self.find(name)?])
    }

    /// The cells of the column of numbers called `name`; NaN where missing.
    pub fn numbers(&self, name: &str) -> Result<&[f64]> {
        self.column(name)?.numbers().map_err(|error| self.locate(error))
    }

    fn find(&self, name: &str) -> Result<usize> {
        self.position(name).ok_or_else(|| self.locate(unknown_column(name, &self.names())))
    }

    /// The name and number of missing cells of each column that has any.
    pub fn missing_counts(&self) -> Vec<(&str, usize)> {
        let incomplete = self.columns.iter().filter(|column| column.has_missing());
        incomplete.map(|column| (column.name(), column.missing_count())).collect()
    }
}

/// The error for a `name` that is not among `names`.
pub(crate) fn unknown_column(name: &str, names: &[&str]) -> Error {
    // Edit distance is quadratic, and a name's start is enough to compare.
    let folded =
        |name: &str| name.chars().take(64).flat_map(char::to_lowercase).collect::<String>();
    let wanted = folded(name);
    let nearest = names
        .iter()
        .map(|name| (strsim::osa_distance(&wanted, &folded(name)), name))
        .filter(|(distance, _)| *distance <= (wanted.chars().count() + 1) / 3)
        .min_by_key(|(distance, _)| *distance);
    let remedy = match nearest {
        Some((_, nearest)) => format!("did you mean `{}`?", printable(nearest)),
        None if names.is_empty() => "the table has no columns".into(),
        None => format!("the columns are {}", listing(names)),
    };
    let problem = format!("there is no column `{}`", printable(name));
    Error::new(ErrorKind::UnknownColumn, problem, remedy)
}

impl Data for Table {
    fn row_count(&self) -> usize {
        self.row_count
    }
}

/// Tables are equal when their columns are, wherever they came from.
impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        self.row_count == other.row_count && self.columns == other.columns
    }
}

/// A table serialises as a map from each column's name to its cells.
impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.columns.iter().map(|column| (column.name(), column)))
    }
}
