//! Tables of named, typed columns, read from CSV files as people save them.

/// The names that most programs need.
pub mod prelude {}
