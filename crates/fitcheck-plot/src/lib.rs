//! SVG and PNG pictures of fitcheck's results.

/// The names that most programs need.
pub mod prelude {}
