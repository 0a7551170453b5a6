//! Residuals that can be read although the response is only 0 or 1.

use fitcheck_core::stats::{Sample, normal_ppf, sort_key, sorted_by_key};
use fitcheck_core::{Error, ErrorKind, Random, Result, require};
use serde::Serialize;

use crate::inference::Logit;
use crate::saved::logistic;

/// The mean residual of rows that are near each other.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ResidualBin {
    /// How many rows it holds.
    pub count: usize,
    /// The mean of the values that were binned.
    pub x: f64,
    /// The share observed less the mean probability.
    pub residual: f64,
    /// The standard error of that if the model is right, `√(Σ w p (1 - p)) / Σ w`.
    pub std_error: f64,
}

impl Logit {
    /// Residuals that are standard normal if the model is right.
    ///
    /// ```text
    /// Φ⁻¹(u),   u uniform on (0, 1 - p) for a 0, and on (1 - p, 1) for a 1
    /// ```
    ///
    /// They are undefined where a row stands for several cases, as in a weighted fit.
    /// Reference: Dunn and Smyth (1996), *J. Comput. Graph. Stat.* 5(3), 236-244.
    ///
    /// ```
    /// # use fitcheck_models::prelude::*;
    /// # use fitcheck_table::Table;
    /// let table = Table::new().with_column("x", 1..=8)?.with_column("y", [0, 0, 1, 0, 1, 0, 1, 1])?;
    /// let residuals = logit("y ~ 1", &table)?.quantile_residuals(0)?;
    /// assert!(residuals[0] < 0.0 && residuals[2] > 0.0);
    /// # Ok::<(), fitcheck_core::Error>(())
    /// ```
    pub fn quantile_residuals(&self, seed: u64) -> Result<Vec<f64>> {
        if self.weights().is_some_and(|weights| weights.iter().any(|&weight| weight != 1.0)) {
            let problem = "quantile residuals need one case a row, but the fit is weighted";
            return Err(Error::new(ErrorKind::Undefined, problem, "use binned residuals"));
        }
        // A stream of its own, since callers simulate their data from plain seeds.
        let mut random = Random::stream(seed, u64::from_le_bytes(*b"quantile"));
        let residual = |(&observed, &score): (&f64, &f64)| {
            let sign = 1.0 - 2.0 * observed;
            sign * normal_ppf((random.uniform() * logistic(-sign * score)).max(f64::MIN_POSITIVE))
        };
        Ok(self.observed().iter().zip(self.linear_predictor()).map(residual).collect())
    }

    /// The mean residual in about `√n` bins of the fitted probability, and at most 100.
    ///
    /// About 95% lie within two standard errors of 0 if the model is right.
    /// Reference: Gelman and Hill (2007), *Data Analysis Using Regression*, 5.6.
    ///
    /// ```
    /// # use fitcheck_models::prelude::*;
    /// # use fitcheck_table::Table;
    /// let table = Table::new().with_column("x", 1..=8)?.with_column("y", [0, 0, 1, 0, 1, 0, 1, 1])?;
    /// let bins = logit("y ~ 1", &table)?.binned_residuals();
    /// assert!((bins[0].std_error - 0.5 / 8f64.sqrt()).abs() < 1e-12);
    /// # Ok::<(), fitcheck_core::Error>(())
    /// ```
    pub fn binned_residuals(&self) -> Vec<ResidualBin> {
        self.bins(self.fitted(), self.n().isqrt().min(100))
    }

    /// The mean residual in up to `bins` bins of `x`, which has a value for each row used.
    ///
    /// Bins hold equal numbers of rows, except that equal values stay together. Rows where `x` is
    /// NaN are left out.
    pub fn binned_residuals_by(&self, x: impl Sample, bins: usize) -> Result<Vec<ResidualBin>> {
        let x = x.to_values();
        require::same_length(("the fit", self.n()), ("the values to bin by", x.len()))?;
        let known: Vec<_> = x.iter().map(|&x| if x.is_nan() { 0.0 } else { x }).collect();
        require::finite("the values to bin by", &known)?;
        require::setting("the number of bins", bins, bins > 0, "1 or more")?;
        Ok(self.bins(&x, bins))
    }

    fn bins(&self, x: &[f64], count: usize) -> Vec<ResidualBin> {
        let known: Vec<_> = (0..x.len()).filter(|&i| !x[i].is_nan()).collect();
        let (order, count) = (sorted_by_key(&known, |&i| sort_key(x[i])), count.min(known.len()));
        let end = |bin: usize| {
            let last = x[order[bin * order.len() / count - 1]];
            order.partition_point(|&i| x[i] <= last)
        };
        let mut ends: Vec<_> = [0].into_iter().chain((1..=count).map(end)).collect();
        ends.dedup();
        let residuals = self.residuals();
        let bin = |ends: &[usize]| {
            let members = &order[ends[0]..ends[1]];
            let sum = |value: &dyn Fn(usize) -> f64| -> f64 {
                members.iter().map(|&i| self.frame.weight(i) * value(i)).sum()
            };
            let weight = sum(&|_| 1.0);
            ResidualBin {
                count: members.len(),
                x: sum(&|i| x[i]) / weight,
                residual: sum(&|i| residuals[i]) / weight,
                std_error: sum(&|i| self.variance(i)).sqrt() / weight,
            }
        };
        ends.windows(2).map(bin).collect()
    }
}
