//! Splitters, metrics, cross-validation, curves and search for any fitcheck estimator.

/// The names that most programs need.
pub mod prelude {}
