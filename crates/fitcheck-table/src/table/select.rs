//! Choosing columns and rows.

use std::ops::{Bound, Range, RangeBounds, RangeFrom, RangeFull, RangeInclusive};
use std::ops::{RangeTo, RangeToInclusive};
use std::sync::Arc;

use fitcheck_core::data::CopyRows;
use fitcheck_core::{Error, ErrorKind, Result, Rows, require};

use rayon::prelude::*;

use super::{TASK_CELLS, Table};
use crate::Column;

/// A choice of columns: one name, a list of names, or a range of indices counted from 0.
pub trait Selection {
    /// The indices of the chosen columns of `table`.
    fn positions(&self, table: &Table) -> Result<Vec<usize>>;
}

impl Selection for str {
    fn positions(&self, table: &Table) -> Result<Vec<usize>> {
        Ok(vec![table.find(self)?])
    }
}

impl Selection for String {
    fn positions(&self, table: &Table) -> Result<Vec<usize>> {
        self.as_str().positions(table)
    }
}

impl<S: Selection + ?Sized> Selection for &S {
    fn positions(&self, table: &Table) -> Result<Vec<usize>> {
        (**self).positions(table)
    }
}

macro_rules! lists {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        impl<S: AsRef<str>, $($generics)*> Selection for $type {
            fn positions(&self, table: &Table) -> Result<Vec<usize>> {
                self.iter().map(|name| table.find(name.as_ref())).collect()
            }
        }
    )*};
}

lists!([] [S], [] Vec<S>, [const N: usize] [S; N]);

macro_rules! ranges {
    ($($type:ty),*) => {$(
        impl Selection for $type {
            fn positions(&self, table: &Table) -> Result<Vec<usize>> {
                span(self, table.column_count())
            }
        }
    )*};
}

ranges!(Range<usize>, RangeFrom<usize>, RangeInclusive<usize>, RangeFull);
ranges!(RangeTo<usize>, RangeToInclusive<usize>);

fn span(range: &impl RangeBounds<usize>, count: usize) -> Result<Vec<usize>> {
    let start = if let Bound::Included(&start) = range.start_bound() { start } else { 0 };
    let end = match range.end_bound() {
        Bound::Included(&last) => last.saturating_add(1),
        Bound::Excluded(&end) => end,
        Bound::Unbounded => count,
    };
    if start > end || end > count {
        let problem = format!("{start}..{end} is not a range of the table's {count} columns");
        return Err(Error::new(ErrorKind::InvalidValue, problem, "count column indices from 0"));
    }
    Ok((start..end).collect())
}

impl Table {
    /// Only the chosen columns, in the order given: `select(["x", "y"])` or `select(2..)`.
    pub fn select(&self, columns: impl Selection) -> Result<Self> {
        let positions = columns.positions(self)?;
        self.holding(positions.iter().filter_map(|&at| self.columns.get(at).cloned()).collect())
    }

    /// All but the chosen columns: `without("id")` or `without(..2)`.
    pub fn without(&self, columns: impl Selection) -> Result<Self> {
        let mut unwanted = columns.positions(self)?;
        unwanted.sort_unstable();
        let kept = (0..self.column_count()).filter(|at| unwanted.binary_search(at).is_err());
        self.holding(kept.map(|at| self.columns[at].clone()).collect())
    }

    /// A copy of the rows with these indices, in the order given. An index may repeat.
    pub fn select_rows(&self, rows: impl IntoIterator<Item = usize>) -> Result<Self> {
        let checked = |row| match row < self.row_count {
            true => Ok(row),
            false => {
                let problem = format!("there are only {} rows", self.row_count);
                let remedy = "count row indices from 0";
                Err(Error::new(ErrorKind::InvalidValue, problem, remedy).at_row(row))
            }
        };
        Ok(self.gather(&rows.into_iter().map(checked).collect::<Result<_>>()?))
    }

    /// A copy of the first `count` rows, or of all if there are fewer.
    pub fn head(&self, count: usize) -> Self {
        self.gather(&Rows::all(count.min(self.row_count)))
    }

    /// A copy of the last `count` rows, or of all if there are fewer.
    pub fn tail(&self, count: usize) -> Self {
        self.gather(&(self.row_count.saturating_sub(count)..self.row_count).into())
    }

    /// A copy of the rows for which `keep`, with a verdict for each row, is true.
    ///
    /// ```
    /// let table = fitcheck_table::Table::new().with_column("x", [1, 5, 3])?;
    /// let small = table.filter(table.numbers("x")?.iter().map(|&x| x < 4.0))?;
    /// assert_eq!(small.numbers("x")?, [1.0, 3.0]);
    /// # Ok::<(), fitcheck_core::Error>(())
    /// ```
    pub fn filter(&self, keep: impl IntoIterator<Item = bool>) -> Result<Self> {
        let keep: Vec<_> = keep.into_iter().take(self.row_count + 1).collect();
        require::same_length(("the table", self.row_count), ("the filter", keep.len()))?;
        Ok(self.gather(&Rows::kept(&keep)))
    }

    /// A copy of the rows that have a value in each of the chosen columns; `..` chooses all.
    ///
    /// ```
    /// let table = fitcheck_table::Table::new().with_column("x", [Some(1), None, Some(3)])?;
    /// assert_eq!(table.drop_missing(..)?.numbers("x")?, [1.0, 3.0]);
    /// # Ok::<(), fitcheck_core::Error>(())
    /// ```
    pub fn drop_missing(&self, columns: impl Selection) -> Result<Self> {
        let chosen = columns.positions(self)?.into_iter().filter_map(|at| self.columns.get(at));
        let mut keep = vec![true; self.row_count];
        chosen.flat_map(Column::missing).for_each(|&row| keep[row as usize] = false);
        Ok(self.gather(&Rows::kept(&keep)))
    }

    pub(super) fn gather(&self, rows: &Rows) -> Self {
        let columns = self.columns.par_iter().with_min_len(TASK_CELLS / rows.len().max(1));
        Self {
            columns: columns.map(|column| column.gather(rows)).collect(),
            positions: self.positions.clone(),
            row_count: rows.len(),
            warnings: self.warnings.clone(),
            source: self.source.as_ref().map(|source| Arc::new(source.gather(rows))),
        }
    }
}

impl CopyRows for Table {
    type Owned = Self;

    fn height(&self) -> usize {
        self.row_count
    }

    fn copy_rows(&self, rows: &Rows) -> Self {
        self.gather(rows)
    }
}

impl CopyRows for Column {
    type Owned = Self;

    fn height(&self) -> usize {
        self.len()
    }

    fn copy_rows(&self, rows: &Rows) -> Self {
        self.gather(rows)
    }
}
