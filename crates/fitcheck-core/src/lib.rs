//! The mathematics of fitcheck, and the traits that its other crates share.
//!
//! Invariant: this crate reads no file and draws nothing.
//! Invariant: the same input and seed give the same bits at any thread count.

pub mod bulk;
pub mod data;
pub mod estimator;
pub mod matrix;
pub mod optimize;
pub mod output;
pub mod require;
pub mod solve;
pub mod stats;

mod error;
mod kernels;
mod linalg;
mod random;
mod warning;

pub use crate::{
    data::{Classes, Data, Label, Matrix, Predictions, Response, Rows, Target, Task, View},
    error::{Error, ErrorKind, Place, Result},
    estimator::{Estimator, Model, Transform, Transformer},
    random::Random,
    warning::{Warning, WarningKind},
};

pub use ndarray;

/// The most jobs that one call of [`Estimator::fit_many`] can share work between.
pub const BATCH: usize = 128;

/// The names that most programs need.
pub mod prelude {
    pub use crate::matrix::Impute;
    pub use crate::optimize::prelude::*;
    pub use crate::stats::prelude::*;
    pub use crate::{Error, Estimator, Random, Result, Transform, Transformer};
}
