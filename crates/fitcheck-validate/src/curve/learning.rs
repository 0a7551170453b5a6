//! Scores as the training set grows.

use std::fmt;
use std::ops::Deref;

use fitcheck_core::{Estimator, Response, Result, Warning};
use serde::Serialize;

use super::subsets::Priority;
use super::{Curve, Sizes};
use crate::run::{Candidates, Fits, Run, batches};
use crate::split::Fold;
use crate::{Metric, Splitter, Validation};

/// The result of [`learning_curve`]. It dereferences to the scores, a [`Curve`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LearningCurve {
    /// The number of training rows at each point, ascending.
    pub train_sizes: Vec<usize>,
    /// The scores.
    #[serde(flatten)]
    pub curve: Curve,
}

/// Cross-validates on growing subsets of each training set, to show whether more rows would help.
///
/// The subsets are nested and random, and stratified for a classifier. See [`Sizes`].
///
/// ```
/// # use fitcheck_models::prelude::*;
/// # use fitcheck_validate::prelude::*;
/// # let x = ndarray::Array2::from_shape_fn((40, 1), |(row, _)| row as f64);
/// # let y: Vec<f64> = (0..40).map(|row| (row + [2, 0, 0, 2][row % 4]) as f64).collect();
/// let curve = learning_curve(&Ridge::new(100.0), &x, &y, 4, Rmse, 3)?;
/// assert_eq!(curve.train_sizes, [10, 20, 30]);
/// assert!(curve.test_mean[2] < curve.test_mean[0]);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn learning_curve<E: Estimator>(
    estimator: &E,
    x: &E::Input,
    y: &(impl Response<E::Input> + ?Sized),
    splitter: impl Splitter,
    metric: Metric,
    sizes: impl Into<Sizes>,
) -> Result<LearningCurve> {
    Validation::new(splitter, metric).learning_curve(estimator, x, y, sizes)
}

impl Validation<'_> {
    /// [`learning_curve`] with these options.
    pub fn learning_curve<E: Estimator>(
        &self,
        estimator: &E,
        x: &E::Input,
        y: &(impl Response<E::Input> + ?Sized),
        sizes: impl Into<Sizes>,
    ) -> Result<LearningCurve> {
        let dataset = self.dataset(estimator, x, y)?;
        let fits = Candidates::one(estimator, self.view(&dataset));
        self.by_first_metric().train_scores().learn(&fits, &sizes.into(), dataset.warning())
    }

    fn learn(
        &self,
        fits: &dyn Fits,
        sizes: &Sizes,
        dropped: Option<Warning>,
    ) -> Result<LearningCurve> {
        let population = fits.population()?;
        let run = Run::new(self, fits, &population)?;
        let folds = batches(run.plan.count, population.len()).flat_map(|some| run.plan.folds(some));
        let train_sizes = sizes.rows(folds.map(|fold| fold.train.len()).min().unwrap_or(0))?;
        let names: Vec<_> =
            train_sizes.iter().map(|size| format!("training size {size}")).collect();
        let priority = (!sizes.prefixes).then(|| Priority::new(&population, self.seed));
        let subset = |point: usize, fold: &Fold| match &priority {
            Some(priority) => priority.subset(&fold.train, train_sizes[point]),
            None => fold.train.slice(0..train_sizes[point]),
        };
        let run = run.of_series(&names).on_subsets(&subset);
        let curve = Curve::new(&run, &run.evaluate()?, &names, dropped);
        Ok(LearningCurve { train_sizes: train_sizes.clone(), curve })
    }
}

impl Deref for LearningCurve {
    type Target = Curve;

    fn deref(&self) -> &Curve {
        &self.curve
    }
}

impl fmt::Display for LearningCurve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, ["Learning curve", "rows"], self.train_sizes.iter().map(usize::to_string))
    }
}
