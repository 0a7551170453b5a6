//! Cross-validation of one estimator.

mod out_of_fold;
mod result;

use fitcheck_core::{Estimator, Predictions, Response, Result, Warning, WarningKind};

pub(crate) use self::out_of_fold::Assembly;
pub use self::{
    out_of_fold::OutOfFold,
    result::{CrossValidation, FoldSummary, Score},
};
use crate::metric::{Design, Outcomes, Reads};
use crate::run::{Account, Candidates, Fits, Ledger, Run, mean_and_std};
use crate::significance::CorrectedT;
use crate::{Metric, Splitter, Validation};

/// Estimates how `estimator`, fitted to all rows, will score on new data.
///
/// Every step of it is fitted afresh to each training set and scored on the rows held out.
/// `splitter` may be a plain number of folds, and `metrics` one metric or a list. For weights and
/// other options, see [`Validation`].
///
/// Reference: Stone (1974), *Journal of the Royal Statistical Society B* 36, 111-147.
///
/// ```
/// # use fitcheck_models::prelude::*;
/// # use fitcheck_validate::prelude::*;
/// # let x = ndarray::Array2::from_shape_fn((40, 1), |(row, _)| row as f64);
/// # let y: Vec<f64> = (0..40).map(|row| (row + [2, 0, 0, 2][row % 4]) as f64).collect();
/// // `y` is a line in `x`, give or take 1.
/// let cv = cross_validate(&LinearRegression::new(), &x, &y, 10, [Rmse, R2])?;
/// assert!(cv.interval.is_some_and(|(low, high)| low < 1.1 && 1.0 < high));
/// assert!(cv.baseline > 11.0 && cv.metric(R2)?.estimate > 0.99);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn cross_validate<E: Estimator>(
    estimator: &E,
    x: &E::Input,
    y: &(impl Response<E::Input> + ?Sized),
    splitter: impl Splitter,
    metrics: impl AsRef<[Metric]>,
) -> Result<CrossValidation> {
    Validation::new(splitter, metrics).cross_validate(estimator, x, y)
}

impl Validation<'_> {
    /// [`cross_validate`] with these options.
    pub fn cross_validate<E: Estimator>(
        &self,
        estimator: &E,
        x: &E::Input,
        y: &(impl Response<E::Input> + ?Sized),
    ) -> Result<CrossValidation> {
        let dataset = self.dataset(estimator, x, y)?;
        let fits = Candidates::one(estimator, self.view(&dataset));
        Ok(self.cross_validate_each(&fits, &[], dataset.warning())?.0.remove(0))
    }

    /// A result for each of the named estimators, and the ratio of test to training rows.
    pub(crate) fn cross_validate_each(
        &self,
        fits: &dyn Fits,
        names: &[String],
        dropped: Option<Warning>,
    ) -> Result<(Vec<CrossValidation>, f64)> {
        let population = fits.population()?;
        let run = Run::new(self, fits, &population)?.of_series(names).in_detail();
        let ledgers = run.evaluate()?;
        let ratio = ledgers[0].test_to_train_ratio(population.len());
        let results = ledgers.into_iter().map(|ledger| conclude(&run, ledger, dropped.clone()));
        Ok((results.collect::<Result<_>>()?, ratio))
    }
}

fn conclude(
    run: &Run<'_>,
    mut ledger: Ledger,
    dropped: Option<Warning>,
) -> Result<CrossValidation> {
    let n = run.population.len();
    let mut warnings: Vec<_> = dropped.into_iter().chain(ledger.warnings()).collect();
    let assembly = ledger.assembly.take().expect("a run in detail assembles predictions");
    let (out_of_fold, clusters) = assembly.finish(run.population, &run.plan.dependence)?;
    let design = Design {
        outcomes: out_of_fold.outcomes(),
        clusters: clusters.as_deref(),
        train_size: ledger.train_size(n),
    };
    let ratio = ledger.test_to_train_ratio(n);
    let scores = ledger.accounts.into_iter().map(|one| score(one, &design, ratio, &mut warnings));
    Ok(CrossValidation {
        n,
        splitter: run.plan.description.clone(),
        classes: run.population.target.classes().map_or(Vec::new(), |classes| classes.to_vec()),
        metrics: scores.collect::<Result<_>>()?,
        folds: ledger.folds,
        out_of_fold,
        warnings,
    })
}

fn score(
    account: Account,
    design: &Design<'_>,
    test_to_train: f64,
    warnings: &mut Vec<Warning>,
) -> Result<Score> {
    let mut estimate = account.estimate();
    let Account { metric, test, baseline, train } = account;
    let mut warn = |kind, message: String| {
        warnings.push(Warning::new(kind, message).with_names(vec![metric.to_string()]));
    };
    let mut constant = baseline.estimate(&metric).unwrap_or(f64::NAN);
    if let Some(Ok(pooled)) = estimate.is_nan().then(|| design.outcomes.score(&metric)) {
        estimate = pooled;
        if metric.reads() == Some(Reads::Scores) {
            let predicted = &Predictions::Numbers(vec![0.0; design.outcomes.observed.len()]);
            constant = Outcomes { predicted, ..design.outcomes }.score(&metric)?;
        }
        let message = format!(
            "the estimate of {metric} pools the predictions of different fits, which can understate it"
        );
        warn(WarningKind::UndefinedScore, message);
    }
    let interval = match metric.custom_range() {
        _ if estimate.is_nan() => None,
        Some((lowest, highest)) => CorrectedT::new(&test.by_fold, test_to_train)
            .interval()?
            .map(|(low, high)| (low.max(lowest), high.min(highest))),
        None => {
            let uncertainty = design.uncertainty(&metric, estimate, constant)?;
            if uncertainty.is_heavy_tailed {
                let message = format!(
                    "a few rows carry much of the error, so the true {metric} may be worse than its \
                     interval allows; look at those rows, or transform the response"
                );
                warn(WarningKind::HeavyTailedLoss, message);
            }
            uncertainty.interval
        }
    };
    if interval.is_none() && !estimate.is_nan() {
        let message = format!("{metric} has no interval, as its scores show no variation");
        warn(WarningKind::UndefinedScore, message);
    }
    let (mean, std) = mean_and_std(&test.by_fold);
    Ok(Score {
        better: metric.better(),
        metric,
        scores: test.by_fold,
        mean,
        std,
        estimate,
        interval,
        baseline: constant,
        baseline_scores: baseline.by_fold,
        train_scores: Some(train.by_fold).filter(|scores| !scores.is_empty()),
    })
}
