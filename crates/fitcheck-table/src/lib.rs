//! Tables of named, typed columns, read from CSV files as people save them.
//!
//! Invariant: this crate computes no statistic.
//! Invariant: a table never changes, so its clones and selections share their columns.

mod column;
mod read;
mod table;
mod write;

pub use crate::{
    column::{Cell, Column, ColumnType, Values},
    read::{CsvReader, Layout},
    table::{Selection, Table},
};

/// The names that most programs need.
pub mod prelude {
    pub use crate::{Column, ColumnType, CsvReader, Table};
}
