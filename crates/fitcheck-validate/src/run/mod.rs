//! Fitting estimators to folds and scoring them: what every procedure is built on.

mod engine;
mod fits;
mod ledger;
mod meter;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use fitcheck_core::data::Dataset;
use fitcheck_core::{Data, Estimator, Response, Result, View};

pub(crate) use self::{
    engine::{Run, batches, in_fold},
    fits::{Candidates, Fits, Lineup, checked},
    ledger::{Account, Ledger, mean_and_std, merged_warnings},
    meter::Meter,
};
use crate::{Metric, Splitter};

type Progress<'a> = dyn Fn(usize, usize) + Send + Sync + 'a;

/// How to validate: the folds, the metrics and any options. Its methods run the procedures.
///
/// All metrics are scored from one set of fits. Curves, searches and permutations use the first.
///
/// ```
/// # use fitcheck_models::prelude::*;
/// # use fitcheck_validate::prelude::*;
/// # let x = ndarray::Array2::from_shape_fn((40, 1), |(row, _)| row as f64);
/// # let y: Vec<f64> = (0..40).map(|row| (row + [2, 0, 0, 2][row % 4]) as f64).collect();
/// let weights = vec![2.0; 40];
/// let validation = Validation::new(KFold::new(5), [Rmse, Mae]).weights(&weights).train_scores();
/// let cv = validation.cross_validate(&Ridge::new(1.0), &x, &y)?;
/// assert!(cv.train_scores.is_some());
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Validation<'a> {
    pub(crate) splitter: Arc<dyn Splitter + 'a>,
    pub(crate) metrics: Vec<Metric>,
    pub(crate) weights: Option<&'a [f64]>,
    pub(crate) train_scores: bool,
    pub(crate) seed: u64,
    progress: Option<Arc<Progress<'a>>>,
    cancel: Option<&'a AtomicBool>,
}

impl<'a> Validation<'a> {
    /// Validation by these folds, or this number of them, and by one metric or a list.
    pub fn new(splitter: impl Splitter + 'a, metrics: impl AsRef<[Metric]>) -> Self {
        Self {
            splitter: Arc::new(splitter),
            metrics: metrics.as_ref().to_vec(),
            weights: None,
            train_scores: false,
            seed: 0,
            progress: None,
            cancel: None,
        }
    }

    /// Weights the rows, both in fitting and in scoring.
    pub fn weights(self, weights: &'a [f64]) -> Self {
        Self { weights: Some(weights), ..self }
    }

    /// Also scores each fit on its own training rows. Curves always do.
    pub fn train_scores(self) -> Self {
        Self { train_scores: true, ..self }
    }

    /// Seeds permutations and the subsets of a learning curve. The splitter has its own seed.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Calls `report` with the number of fits done and their total, one call at a time.
    pub fn progress(self, report: impl Fn(usize, usize) + Send + Sync + 'a) -> Self {
        Self { progress: Some(Arc::new(report)), ..self }
    }

    /// Stops with an error of kind `Cancelled` soon after `flag` is set.
    pub fn cancelled_by(self, flag: &'a AtomicBool) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// The rows that both the estimator and the splitter can use.
    pub(crate) fn dataset<'d, E: Estimator, Y: Response<E::Input> + ?Sized>(
        &self,
        estimator: &E,
        x: &'d E::Input,
        y: &Y,
    ) -> Result<Dataset<'d, E::Input, Y::Label>>
    where
        'a: 'd,
    {
        let mut dataset = Dataset::new(estimator, x, y, self.weights)?;
        dataset.drop_rows(self.splitter.incomplete_rows())?;
        Ok(dataset)
    }

    pub(crate) fn view<'v, D: Data + ?Sized, L>(
        &self,
        dataset: &'v Dataset<'_, D, L>,
    ) -> View<'v, D>
    where
        'a: 'v,
    {
        self.watching(dataset.view())
    }

    pub(crate) fn watching<'v, D: Data + ?Sized>(&self, view: View<'v, D>) -> View<'v, D>
    where
        'a: 'v,
    {
        match self.cancel {
            Some(flag) => view.cancelled_by(flag),
            None => view,
        }
    }

    pub(crate) fn meter(&self, total: usize) -> Meter<'_> {
        Meter::new(self.progress.as_deref(), total)
    }

    /// The same, for a procedure that goes by one metric.
    pub(crate) fn by_first_metric(&self) -> Self {
        Self { metrics: self.metrics.iter().take(1).cloned().collect(), ..self.clone() }
    }

    /// The same, for a run within a run that reports the progress itself.
    pub(crate) fn silent(self) -> Self {
        Self { progress: None, ..self }
    }
}

impl fmt::Debug for Validation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Validation").field("metrics", &self.metrics).finish_non_exhaustive()
    }
}
