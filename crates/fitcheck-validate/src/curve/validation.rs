//! Scores as one setting varies.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;

use fitcheck_core::data::LabelType;
use fitcheck_core::{Error, ErrorKind, Estimator, Response, Result, Warning, require};
use serde::Serialize;

use super::Curve;
use crate::run::{Candidates, Fits, Run};
use crate::{Metric, Splitter, Validation, text};

/// The result of [`validation_curve`]. It dereferences to the scores, a [`Curve`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ValidationCurve {
    /// The setting at each point, in the order given.
    pub values: Vec<f64>,
    /// The scores.
    #[serde(flatten)]
    pub curve: Curve,
}

/// Cross-validates the estimator that `make` builds from each of the numbers in `values`.
///
/// The best score on the curve flatters its setting; see [`Search`](crate::Search).
///
/// ```
/// # use fitcheck_models::prelude::*;
/// # use fitcheck_validate::prelude::*;
/// # let x = ndarray::Array2::from_shape_fn((40, 1), |(row, _)| row as f64);
/// # let y: Vec<f64> = (0..40).map(|row| (row + [2, 0, 0, 2][row % 4]) as f64).collect();
/// let curve = validation_curve([1.0, 1e4], |alpha| Ridge::new(alpha), &x, &y, 4, Rmse)?;
/// assert!(curve.test_mean[0] < curve.test_mean[1]);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn validation_curve<V: LabelType, E: Estimator>(
    values: impl IntoIterator<Item = V>,
    make: impl Fn(V) -> E,
    x: &(impl Borrow<E::Input> + ?Sized),
    y: &(impl Response<E::Input> + ?Sized),
    splitter: impl Splitter,
    metric: Metric,
) -> Result<ValidationCurve> {
    Validation::new(splitter, metric).validation_curve(values, make, x, y)
}

impl Validation<'_> {
    /// [`validation_curve`] with these options.
    pub fn validation_curve<V: LabelType, E: Estimator>(
        &self,
        values: impl IntoIterator<Item = V>,
        make: impl Fn(V) -> E,
        x: &(impl Borrow<E::Input> + ?Sized),
        y: &(impl Response<E::Input> + ?Sized),
    ) -> Result<ValidationCurve> {
        let (values, estimators): (Vec<_>, Vec<_>) =
            values.into_iter().map(|value| (value.to_number(), make(value))).unzip();
        require::at_least("the list of settings", estimators.len(), 1)?;
        let mut dataset = self.dataset(&estimators[0], x.borrow(), y)?;
        estimators[1..].iter().try_for_each(|estimator| dataset.admit(estimator))?;
        let fits = Candidates::new(&estimators, self.view(&dataset));
        self.by_first_metric().train_scores().vary(&fits, values, dataset.warning())
    }

    fn vary(
        &self,
        fits: &dyn Fits,
        values: Vec<Option<f64>>,
        dropped: Option<Warning>,
    ) -> Result<ValidationCurve> {
        let values: Vec<f64> = values.into_iter().collect::<Option<_>>().ok_or_else(|| {
            Error::new(ErrorKind::WrongType, "a setting is text", "give numbers, or use a search")
        })?;
        let names: Vec<_> = values.iter().map(|value| format!("setting {value}")).collect();
        let population = fits.population()?;
        let run = Run::new(self, fits, &population)?.of_series(&names);
        Ok(ValidationCurve { values, curve: Curve::new(&run, &run.evaluate()?, &names, dropped) })
    }
}

impl Deref for ValidationCurve {
    type Target = Curve;

    fn deref(&self) -> &Curve {
        &self.curve
    }
}

impl fmt::Display for ValidationCurve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(
            f,
            ["Validation curve", "setting"],
            self.values.iter().copied().map(text::number),
        )
    }
}
