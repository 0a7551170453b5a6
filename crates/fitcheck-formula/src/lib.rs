//! R-style model formulas and their design matrices.
//!
//! A [`Formula`] is text. From the rows of a table it learns a [`Schema`]: terms, levels and
//! transforms. A schema laid over any table is a [`Design`], which writes the numbers.
//!
//! ```
//! use fitcheck_core::{Transform, Transformer};
//! use fitcheck_formula::Formula;
//! use fitcheck_table::Table;
//!
//! let table = Table::new().with_column("x", [1, 2, 3])?.with_column("g", ["a", "b", "a"])?;
//! let schema = Formula::parse("~ x * g")?.fit(&table)?;
//! assert_eq!(schema.column_names(), ["x", "gb", "x:gb"]);
//!
//! let new = Table::new().with_column("g", ["b"])?.with_column("x", [8])?;
//! assert_eq!(schema.transform(&new)?, ndarray::array![[8.0, 1.0, 8.0]]);
//! # Ok::<(), fitcheck_core::Error>(())
//! ```
//!
//! Invariant: this crate fits no model.
//! Invariant: a schema learns nothing from new data, and a row's design depends on no other row.

mod basis;
mod design;
mod formula;
mod limits;
mod schema;
mod step;
mod syntax;
mod terms;
mod variables;
mod verbs;

pub use crate::{
    design::Design,
    formula::Formula,
    schema::{Schema, Term},
    verbs::{Axes, data_grid, model_matrix, seq_range},
};

/// The names that most programs need.
pub mod prelude {
    pub use fitcheck_table::{CsvReader, Table};

    pub use crate::{Formula, data_grid, model_matrix, seq_range};
}
