//! Label encoding, scaling, PCA and imputation as fitcheck pipeline steps.

/// The names that most programs need.
pub mod prelude {}
