//! The empirical distribution function.

use std::fmt;

use serde::Serialize;

use super::quantile::quantile_of_sorted;
use super::sorted;
use crate::Result;
use crate::output::{TextTable, significant};
use crate::stats::sample::{Sample, THE_SAMPLE, checked, require_level};

/// The empirical distribution function of a sample; see [`ecdf`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Ecdf {
    values: Vec<f64>,
}

/// The empirical distribution function: F(x) is the share of the sample at or below x.
///
/// ```
/// let f = fitcheck_core::stats::ecdf([4.0, 1.0, 3.0, 3.0, 9.0])?;
/// assert_eq!([f.at(2.99), f.at(3.0), f.at(9.0)], [0.2, 0.6, 1.0]);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn ecdf(sample: impl Sample) -> Result<Ecdf> {
    Ok(Ecdf { values: sorted(checked(THE_SAMPLE, &sample, 1)?) })
}

impl Ecdf {
    /// The share of the sample at or below `x`; NaN for NaN.
    pub fn at(&self, x: f64) -> f64 {
        if x.is_nan() {
            return x;
        }
        self.values.partition_point(|&value| value <= x) as f64 / self.values.len() as f64
    }

    /// The sample in ascending order.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// Each distinct value, ascending, with the height that the function reaches there.
    pub fn steps(&self) -> impl Iterator<Item = (f64, f64)> + Clone + '_ {
        self.values.chunk_by(|a, b| a == b).scan(0, |seen, ties| {
            *seen += ties.len();
            Some((ties[0], *seen as f64 / self.values.len() as f64))
        })
    }

    /// A band that holds the whole true distribution function with probability at least `level`.
    ///
    /// ```text
    /// half-width = √(ln(2 / (1 - level)) / 2n)
    /// ```
    ///
    /// Reference: Massart (1990), *The Annals of Probability* 18(3), 1269-1283.
    ///
    /// ```
    /// let sample = fitcheck_core::Random::new(1).normals(100);
    /// let band = fitcheck_core::stats::ecdf(&sample)?.band(0.95)?;
    /// assert!((band.half_width - 0.13581).abs() < 1e-5);
    /// assert_eq!(band.around(0.1).0, 0.0);
    /// # Ok::<(), fitcheck_core::Error>(())
    /// ```
    pub fn band(&self, level: f64) -> Result<EcdfBand> {
        require_level(level)?;
        let half_width = ((2.0 / (1.0 - level)).ln() / (2.0 * self.values.len() as f64)).sqrt();
        Ok(EcdfBand { level, half_width })
    }
}

/// A simultaneous confidence band around an [`Ecdf`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EcdfBand {
    /// The confidence level.
    pub level: f64,
    /// How far the band reaches above and below the function.
    pub half_width: f64,
}

impl EcdfBand {
    /// The lower and upper edge where the function has this `height`.
    pub fn around(&self, height: f64) -> (f64, f64) {
        ((height - self.half_width).max(0.0), (height + self.half_width).min(1.0))
    }
}

impl fmt::Display for Ecdf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = TextTable::new(["min", "25%", "median", "75%", "max"]).left_aligned([]);
        let at = |p| significant(quantile_of_sorted(&self.values, p, 7), 4);
        table.row([0.0, 0.25, 0.5, 0.75, 1.0].map(at));
        write!(f, "Empirical distribution, n = {}\n{table}", self.values.len())
    }
}
