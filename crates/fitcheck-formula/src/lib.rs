//! R-style model formulas and their design matrices.

/// The names that most programs need.
pub mod prelude {}
