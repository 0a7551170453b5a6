//! The standard normal distribution.

use std::f64::consts::{SQRT_2, TAU};

use super::Tails;
use crate::kernels::vectorized;

/// The standard normal probability below `z`. The upper tail is `normal_cdf(-z)`.
///
/// ```text
/// Φ(z) = erfc(-z / √2) / 2
/// ```
///
/// ```
/// assert!((fitcheck_core::stats::normal_cdf(-12.0) / 1.776482112e-33 - 1.0).abs() < 1e-9);
/// ```
pub fn normal_cdf(z: f64) -> f64 {
    vectorized(
        #[inline(always)]
        || Tails::normal(z).lower,
    )
}

/// The standard normal quantile: the inverse of [`normal_cdf`], and NaN outside 0 to 1.
///
/// ```
/// assert!((fitcheck_core::stats::normal_ppf(0.975) - 1.959963984540054).abs() < 1e-14);
/// ```
pub fn normal_ppf(p: f64) -> f64 {
    if !(0.0..=1.0).contains(&p) {
        return f64::NAN;
    }
    0.0 - SQRT_2 * statrs::function::erf::erfc_inv(2.0 * p)
}

pub(super) fn normal_density(z: f64) -> f64 {
    (-0.5 * z * z).exp() / TAU.sqrt()
}
