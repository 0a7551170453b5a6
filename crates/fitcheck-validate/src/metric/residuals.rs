//! The errors of predicted numbers.

use fitcheck_core::Result;

use super::{Given, Observed, Outcomes, Predicted, Reads};

/// Each observed number less its prediction, ready for a plot or a test.
///
/// ```
/// assert_eq!(fitcheck_validate::residuals(&[3.0, 5.0], &[2.5, 6.0])?, [0.5, -1.0]);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn residuals(
    observed: &(impl Observed + ?Sized),
    predicted: &(impl Predicted + ?Sized),
) -> Result<Vec<f64>> {
    Given::new(Reads::Numbers, None, observed, predicted)?.outcomes().residuals()
}

impl Outcomes<'_> {
    /// See [`residuals`].
    pub fn residuals(&self) -> Result<Vec<f64>> {
        let pairs = self.observed.numbers()?.iter().zip(self.predicted.numbers()?);
        Ok(pairs.map(|(observed, predicted)| observed - predicted).collect())
    }
}
