//! Bootstrap confidence intervals.

use std::fmt;

use fitcheck_core::data::{CopyRows, Dataset};
use fitcheck_core::stats::{normal_cdf, normal_ppf, quantiles};
use fitcheck_core::{Error, ErrorKind, Estimator, Random, Response, Result, Rows, require};
use rayon::prelude::*;
use serde::Serialize;

use crate::metric::Given;
use crate::run::{Candidates, Meter, batches, mean_and_std};
use crate::split::{Fold, require_draws};
use crate::{Bootstrap, Metric, Observed, Predicted, text};

/// A statistic with its bias-corrected and accelerated (BCa) 95% bootstrap interval.
///
/// With `z` the normal quantile of the share of replicates below the estimate, and `a` a sixth of
/// the skewness that the jackknife finds, the bound at level `α` is the replicates' quantile at
///
/// ```text
/// Φ(z + (z + zα) / (1 - a (z + zα)))
/// ```
///
/// Reference: Efron (1987), *Journal of the American Statistical Association* 82, 171-185.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BootstrapInterval {
    /// The statistic of the original rows.
    pub estimate: f64,
    /// The interval; none if the replicates are all equal or all on one side of the estimate.
    pub interval: Option<(f64, f64)>,
    /// The standard deviation of the replicates.
    pub standard_error: f64,
    /// The statistic of each sample.
    pub replicates: Vec<f64>,
}

/// Computes the statistics of each set of rows.
type Statistics<'a> = dyn Fn(&[Rows]) -> Result<Vec<Result<Vec<f64>>>> + 'a;

impl Bootstrap {
    /// The interval for any `statistic` of independent `items`: a list, or the rows of a matrix or
    /// table.
    ///
    /// ```
    /// use fitcheck_core::stats::mean;
    /// use fitcheck_validate::prelude::*;
    ///
    /// let values = [2.0, 3.0, 5.0, 7.0, 11.0, 13.0, 17.0, 22.0];
    /// let found = Bootstrap::new(2000).interval(&values, |sample| mean(sample))?;
    /// assert!(found.interval.is_some_and(|(low, high)| low < 10.0 && 10.0 < high));
    /// # Ok::<(), fitcheck_core::Error>(())
    /// ```
    pub fn interval<X: CopyRows + Sync + ?Sized>(
        &self,
        items: &X,
        statistic: impl Fn(&X::Owned) -> Result<f64> + Sync,
    ) -> Result<BootstrapInterval> {
        self.of_rows(items.height(), &|rows| statistic(&items.copy_rows(rows)))
    }

    /// The interval for the score of fixed predictions, such as those for a test set.
    pub fn score_interval(
        &self,
        metric: Metric,
        observed: &(impl Observed + ?Sized),
        predicted: &(impl Predicted + ?Sized),
    ) -> Result<BootstrapInterval> {
        let given = Given::for_metric(&metric, observed, predicted)?;
        self.of_rows(given.observed.len(), &|rows| given.gather(rows).outcomes().score(&metric))
    }

    /// The interval for each number, such as a coefficient, that `read` takes from a fitted model.
    pub fn model_intervals<E: Estimator, V: IntoIterator<Item = f64>>(
        &self,
        estimator: &E,
        x: &E::Input,
        y: &(impl Response<E::Input> + ?Sized),
        read: impl Fn(&E::Model) -> V + Sync,
    ) -> Result<Vec<BootstrapInterval>> {
        let dataset = Dataset::new(estimator, x, y, None)?;
        let fits = Candidates::one(estimator, dataset.view());
        self.intervals(dataset.view().row_count(), &|sets| {
            let jobs: Vec<_> = (0..sets.len()).map(|set| (0, set)).collect();
            Meter::new(None, 0).collect(jobs.len(), |collect| {
                fits.fit_models(sets, &jobs, &|job, model| {
                    collect(job, model.map(|model| read(&model).into_iter().collect()));
                })
            })
        })
    }

    fn of_rows(
        &self,
        rows: usize,
        statistic: &(dyn Fn(&Rows) -> Result<f64> + Sync),
    ) -> Result<BootstrapInterval> {
        let each =
            |sets: &[Rows]| Ok(sets.par_iter().map(|set| Ok(vec![statistic(set)?])).collect());
        Ok(self.intervals(rows, &each)?.remove(0))
    }

    fn intervals(
        &self,
        rows: usize,
        statistics: &Statistics<'_>,
    ) -> Result<Vec<BootstrapInterval>> {
        // Leaving out random groups finds the same skewness as leaving out each row.
        const JACKKNIFE_GROUPS: usize = 256;
        require_draws("the number of samples", self.count, 100)?;
        require::at_least("the data", rows, 2)?;
        let estimates = statistics(&[Rows::all(rows)])?.remove(0)?;
        require::finite("the statistic", &estimates)?;
        let columns = |count: usize, noun: &str, make: &(dyn Fn(usize) -> Rows + Sync)| {
            let mut columns = vec![Vec::with_capacity(count); estimates.len()];
            for indices in batches(count, rows) {
                let sets: Vec<_> = indices.clone().into_par_iter().map(make).collect();
                for (index, values) in indices.zip(statistics(&sets)?) {
                    let values = values.and_then(|values| sound(values, estimates.len()));
                    let values =
                        values.map_err(|error| error.within(format!("{noun} {}", index + 1)))?;
                    columns.iter_mut().zip(values).for_each(|(column, value)| column.push(value));
                }
            }
            Ok::<_, Error>(columns)
        };
        let sample = |index| Self::draw(&mut Random::stream(self.seed, index as u64), rows).train;
        let replicates = columns(self.count, "bootstrap sample", &sample)?;
        let groups = rows.min(JACKKNIFE_GROUPS);
        let mut order: Vec<u32> = (0..rows as u32).collect();
        Random::new(self.seed).shuffle(&mut order);
        let without_group = |group: usize| {
            let mut left_out: Vec<_> = order[group..].iter().step_by(groups).copied().collect();
            left_out.sort_unstable();
            Fold::testing(left_out, rows).train
        };
        let jackknife = columns(groups, "jackknife sample", &without_group)?;
        let each = estimates.iter().zip(replicates).zip(jackknife);
        each.map(|((&estimate, own), jackknife)| BootstrapInterval::new(estimate, own, &jackknife))
            .collect()
    }
}

fn sound(values: Vec<f64>, count: usize) -> Result<Vec<f64>> {
    if values.len() == count && values.iter().all(|value| value.is_finite()) {
        return Ok(values);
    }
    let problem = "a number that the original rows give is missing or undefined";
    Err(Error::new(ErrorKind::Undefined, problem, "merge rare levels, or use more rows"))
}

impl BootstrapInterval {
    fn new(estimate: f64, replicates: Vec<f64>, jackknife: &[f64]) -> Result<Self> {
        let count = replicates.len() as f64;
        let standard_error = mean_and_std(&replicates).1 * (count / (count - 1.0)).sqrt();
        let halves = |&value: &f64| usize::from(value < estimate) + usize::from(value <= estimate);
        let bias = normal_ppf(replicates.iter().map(halves).sum::<usize>() as f64 / 2.0 / count);
        let (centre, spread) = mean_and_std(jackknife);
        let cubes: f64 = jackknife.iter().map(|value| ((centre - value) / spread).powi(3)).sum();
        let acceleration =
            if spread > 0.0 { cubes / 6.0 / (jackknife.len() as f64).powf(1.5) } else { 0.0 };
        let levels = [0.025, 0.975].map(|level| {
            let z = bias + normal_ppf(level);
            normal_cdf(bias + z / (1.0 - acceleration * z))
        });
        let bounds = bias.is_finite().then(|| quantiles(&replicates, levels, 7)).transpose()?;
        let interval = bounds.map(|bounds| (bounds[0], bounds[1])).filter(|(low, high)| low < high);
        Ok(Self { estimate, interval, standard_error, replicates })
    }
}

impl fmt::Display for BootstrapInterval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} (95% interval {}, standard error {}, from {} bootstrap samples)",
            text::number(self.estimate),
            text::interval(self.interval),
            text::number(self.standard_error),
            self.replicates.len()
        )
    }
}
