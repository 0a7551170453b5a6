//! Linear, ridge and logistic regression: as estimators for pipelines, and with R-style inference.
//!
//! Invariant: this crate scores nothing out of sample and draws nothing.

mod estimators;
pub mod inference;
pub mod saved;

pub use crate::estimators::*;

/// The names that most programs need.
pub mod prelude {
    pub use fitcheck_table::{CsvReader, Table};

    pub use fitcheck_core::Estimator;

    pub use crate::inference::prelude::*;
    pub use crate::saved::{Interval, Save, SavedModel};
    pub use crate::{
        ClassWeights, LinearRegression, LogisticRegression, MajorityBaseline, MeanBaseline,
        Pipeline, Ridge,
    };
}
