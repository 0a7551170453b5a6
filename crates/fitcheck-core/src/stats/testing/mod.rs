//! Tests of fit to a distribution.

mod distance;
mod kolmogorov;
mod normality;
mod result;
mod simulated;

pub use self::{
    kolmogorov::{ks_test, ks_two_sample},
    normality::{anderson_darling, lilliefors, shapiro_wilk},
    result::TestResult,
};
pub(super) use self::{normality::normality_tests, simulated::simulated_tests};
