//! The corrected resampled t statistic of Nadeau and Bengio (2003).

use fitcheck_core::Result;
use fitcheck_core::stats::Distribution;

use crate::run::mean_and_std;

/// The mean of `J` fold values, with the variance `(1/J + test rows / training rows) s²`.
pub(crate) struct CorrectedT {
    pub(crate) mean: f64,
    pub(crate) standard_error: f64,
    pub(crate) df: usize,
}

impl CorrectedT {
    /// Folds whose value is NaN are left out.
    pub(crate) fn new(values: &[f64], test_to_train: f64) -> Self {
        let values: Vec<_> = values.iter().copied().filter(|value| !value.is_nan()).collect();
        let (count, (mean, std)) = (values.len() as f64, mean_and_std(&values));
        let standard_error = std * ((1.0 + count * test_to_train) / (count - 1.0)).sqrt();
        Self { mean, standard_error, df: values.len().saturating_sub(1) }
    }

    /// `None` unless the values vary by more than rounding.
    fn distribution(&self) -> Result<Option<Distribution>> {
        let varies = self.standard_error > 1e-14 * self.mean.abs();
        varies.then(|| Distribution::t(self.df as f64)).transpose()
    }

    /// The 95% interval of the mean.
    pub(crate) fn interval(&self) -> Result<Option<(f64, f64)>> {
        let Some(t) = self.distribution()? else { return Ok(None) };
        let margin = t.quantile(0.975)? * self.standard_error;
        Ok(Some((self.mean - margin, self.mean + margin)))
    }

    /// The statistic and the two-sided p-value for a mean of zero; NaN where undefined.
    pub(crate) fn test(&self) -> Result<(f64, f64)> {
        let statistic = self.mean / self.standard_error;
        Ok(match self.distribution()? {
            Some(t) => (statistic, t.two_sided(statistic)),
            None if self.mean == 0.0 && self.df > 0 => (0.0, 1.0),
            None => (f64::NAN, f64::NAN),
        })
    }
}
