//! Models that fit a matrix, alone or at the end of a pipeline.

mod any;
mod baseline;
mod columns;
mod linear;
mod logistic;
mod pipeline;

pub(crate) use self::columns::Columns;
pub use self::{
    any::{AnyFit, AnyModel},
    baseline::{MajorityBaseline, MajorityFit, MeanBaseline, MeanFit},
    linear::{LinearFit, LinearRegression, Ridge},
    logistic::{ClassWeights, LogisticFit, LogisticRegression},
    pipeline::{Pipeline, PipelineFit},
};
