//! What a sample is plotted against.

use std::fmt;
use std::sync::Arc;

use super::curve::tabulate;
use crate::stats::distribution::Tails;
use crate::stats::{Distribution, Family};

/// What a sample is plotted against. A [`Family`], a [`Distribution`] and a closure all convert.
#[derive(Clone)]
pub enum Reference {
    /// A family whose parameters are estimated from the sample.
    Estimated(Family),
    /// A distribution with given parameters.
    Given(Distribution),
    /// The quantile function of a distribution with given parameters.
    Quantiles(Arc<dyn Fn(f64) -> f64 + Send + Sync>),
}

impl From<Family> for Reference {
    fn from(family: Family) -> Self {
        Self::Estimated(family)
    }
}

impl From<Distribution> for Reference {
    fn from(distribution: Distribution) -> Self {
        Self::Given(distribution)
    }
}

impl<F: Fn(f64) -> f64 + Send + Sync + 'static> From<F> for Reference {
    fn from(quantile: F) -> Self {
        Self::Quantiles(Arc::new(quantile))
    }
}

impl fmt::Debug for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Estimated(family) => f.debug_tuple("Estimated").field(family).finish(),
            Self::Given(distribution) => f.debug_tuple("Given").field(distribution).finish(),
            Self::Quantiles(_) => f.write_str("Quantiles(..)"),
        }
    }
}

/// The distribution's quantiles for the tails at each of `n` indices.
pub(super) fn quantiles_of(
    distribution: Distribution,
    n: usize,
    tails: impl Fn(f64) -> Tails + Sync,
) -> Vec<f64> {
    tabulate(n, &|index| distribution.point(tails(index)))
}

/// The same for a caller's function, which may have jumps and so is called at every index.
pub(super) fn quantiles_by(
    quantile: &dyn Fn(f64) -> f64,
    n: usize,
    tails: impl Fn(f64) -> Tails,
) -> Vec<f64> {
    (0..n).map(|index| quantile(tails(index as f64).lower)).collect()
}
