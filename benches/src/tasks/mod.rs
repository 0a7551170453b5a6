//! What is timed. Each task returns numbers that its peer of the same name must reproduce.

mod command;
mod fits;
mod formulas;
mod metrics;
mod plots;
mod resampling;
mod statistics;
mod tables;

pub(crate) use self::{
    command::*, fits::*, formulas::*, metrics::*, plots::*, resampling::*, statistics::*, tables::*,
};

pub(crate) type Answer = fitcheck::Result<Vec<f64>>;

/// The first, middle and last of a long result.
fn glimpse(values: &[f64]) -> Vec<f64> {
    vec![values[0], values[values.len() / 2], values[values.len() - 1]]
}

fn tested(test: fitcheck::Result<fitcheck::stats::TestResult>) -> Answer {
    Ok(vec![test?.statistic])
}
