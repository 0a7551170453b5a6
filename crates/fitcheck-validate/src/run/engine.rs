//! Sending folds to estimators in batches, and scoring each model as it arrives.

use std::collections::BTreeMap;
use std::ops::Range;

use fitcheck_core::output::listing;
use fitcheck_core::{BATCH, Error, ErrorKind, Predictions, Result, Rows, Target};
use fitcheck_core::{Warning, WarningKind, require};
use rayon::prelude::*;

use super::fits::Predictor;
use super::ledger::Entry;
use super::{Account, Fits, Ledger, Meter, Validation, checked};
use crate::FoldSummary;
use crate::metric::{Baseline, Outcomes, Tally, Training};
use crate::split::{Fold, Plan, Population};

/// The training rows that a series takes from a fold.
type Subsets<'a> = dyn Fn(usize, &Fold) -> Rows + Sync + 'a;

/// The caller's rows that go unscored, by fold.
pub(super) type Unscored = BTreeMap<usize, Vec<usize>>;

/// Cross-validation of one or more series on the same folds.
///
/// A series is one of the estimators, or else the only estimator on one choice of training rows.
pub(crate) struct Run<'a> {
    validation: &'a Validation<'a>,
    fits: &'a dyn Fits,
    pub(crate) population: &'a Population,
    pub(crate) plan: Plan<'a>,
    /// What errors and warnings call each series; nothing if there is only one.
    names: &'a [String],
    subsets: Option<&'a Subsets<'a>>,
    /// Present when out-of-fold predictions and baselines are wanted.
    baseline: Option<Baseline<'a>>,
    class_counts: Vec<usize>,
}

impl<'a> Run<'a> {
    pub(crate) fn new(
        validation: &'a Validation<'a>,
        fits: &'a dyn Fits,
        population: &'a Population,
    ) -> Result<Self> {
        let metrics = &validation.metrics;
        require::at_least("the list of metrics", metrics.len(), 1)?;
        for (index, metric) in metrics.iter().enumerate() {
            metric.require_fit_for(&population.target)?;
            if metrics[..index].iter().any(|other| other.to_string() == metric.to_string()) {
                let problem = format!("the metric {metric} is listed twice");
                return Err(Error::new(ErrorKind::InvalidValue, problem, "list it once"));
            }
        }
        Ok(Self {
            validation,
            fits,
            population,
            plan: validation.splitter.plan(population)?,
            names: &[],
            subsets: None,
            baseline: None,
            class_counts: population.class_counts(&Rows::all(population.len())),
        })
    }

    pub(crate) fn of_series(self, names: &'a [String]) -> Self {
        Self { names, ..self }
    }

    pub(crate) fn on_subsets(self, subsets: &'a Subsets<'a>) -> Self {
        Self { subsets: Some(subsets), ..self }
    }

    pub(crate) fn in_detail(self) -> Self {
        Self { baseline: Some(Baseline::new(self.population, &self.validation.metrics)), ..self }
    }

    /// One ledger for each series.
    pub(crate) fn evaluate(&self) -> Result<Vec<Ledger>> {
        let ledgers = self.pass(&Unscored::new())?;
        let agree = ledgers.iter().all(|ledger| ledger.unscored == ledgers[0].unscored);
        if agree || self.subsets.is_some() {
            return Ok(ledgers);
        }
        // Rivals must be judged on the same rows, and which those are is known only now.
        let mut skipped = Unscored::new();
        for (&fold, rows) in ledgers.iter().flat_map(|ledger| &ledger.unscored) {
            skipped.entry(fold).or_default().extend(rows);
        }
        self.pass(&skipped)
    }

    fn pass(&self, skipped: &Unscored) -> Result<Vec<Ledger>> {
        let (count, rows) = (self.names.len().max(1), self.population.len());
        let meter = self.validation.meter(count.saturating_mul(self.plan.count));
        let detail = self.baseline.as_ref().map(|_| self.population);
        let mut ledgers: Vec<_> =
            (0..count).map(|_| Ledger::new(&self.validation.metrics, detail)).collect();
        let mut refitted = Vec::new();
        for (series, ledger) in ledgers.iter_mut().enumerate() {
            let shortcut = match skipped.is_empty() {
                true => self.closed_form(series, ledger),
                false => Ok(false),
            };
            match shortcut.map_err(|error| self.in_series(error, series))? {
                true => meter.advance(self.plan.count),
                false => refitted.push(series),
            }
        }
        if refitted.is_empty() {
            return Ok(ledgers);
        }
        for indices in batches(self.plan.count, rows) {
            let folds = self.plan.folds(indices.clone());
            // Estimators share a fold's list of rows, but subsets each need their own.
            let room = if self.subsets.is_some() { batch_size(rows) } else { BATCH };
            for series in refitted.chunks((room / folds.len()).max(1)) {
                let entries = self.batch(series, indices.start, &folds, skipped, &meter)?;
                for (job, entry) in entries.into_iter().enumerate() {
                    let (own, fold) =
                        (series[job / folds.len()], indices.start + job % folds.len());
                    let entry = entry.map_err(|error| self.in_series(in_fold(error, fold), own))?;
                    ledgers[own].record(entry);
                }
            }
        }
        Ok(ledgers)
    }

    fn batch(
        &self,
        series: &[usize],
        first: usize,
        folds: &[Fold],
        skipped: &Unscored,
        meter: &Meter<'_>,
    ) -> Result<Vec<Result<Entry>>> {
        let count = series.len() * folds.len();
        let (series_of, fold_of) = (|job| series[job / folds.len()], |job| job % folds.len());
        let (trains, jobs): (Vec<_>, Vec<_>) = match self.subsets {
            Some(subsets) => {
                let own = |job| (subsets(series_of(job), &folds[fold_of(job)]), (0, job));
                (0..count).into_par_iter().map(own).unzip()
            }
            None => (
                folds.iter().map(|fold| fold.train.clone()).collect(),
                (0..count).map(|job| (series_of(job), fold_of(job))).collect(),
            ),
        };
        meter.collect(count, |collect| {
            self.fits.fit(&trains, &jobs, &|job, model| {
                let Some(&(_, train)) = jobs.get(job) else { return };
                let fold =
                    Fold { train: trains[train].clone(), test: folds[fold_of(job)].test.clone() };
                let skipped = skipped.get(&(first + fold_of(job))).map_or(&[][..], Vec::as_slice);
                collect(job, model.and_then(|model| self.score(model, &fold, skipped)));
            })
        })
    }

    fn score(&self, model: &dyn Predictor, fold: &Fold, skipped: &[usize]) -> Result<Entry> {
        let mut unscored = model.unseen_rows(&fold.test)?;
        unscored.extend(skipped);
        unscored.sort_unstable();
        unscored.dedup();
        let scored = self.population.without(&fold.test, &unscored);
        let is_rest = self.plan.trains_on_rest && self.subsets.is_none();
        let training =
            if is_rest { Training::AllBut(&fold.test) } else { Training::Only(&fold.train) };
        let mut entry = Entry::new(self.summary(fold, is_rest, model.warnings()), unscored);
        if self.validation.train_scores {
            let predicted = model.predict(&fold.train, self.population)?;
            entry.train = self.tallies(&fold.train, &predicted, None)?.0;
        }
        if !scored.is_empty() {
            let predicted = model.predict(&scored, self.population)?;
            (entry.test, entry.baseline) = self.tallies(&scored, &predicted, Some(training))?;
            entry.predicted = self.baseline.is_some().then_some((scored, predicted));
        }
        Ok(entry)
    }

    /// Each metric's tally of the predictions and, if wanted, of the baseline learned in `training`.
    fn tallies(
        &self,
        positions: &Rows,
        predicted: &Predictions,
        training: Option<Training<'_>>,
    ) -> Result<(Vec<Tally>, Vec<Tally>)> {
        let (observed, weights) = self.population.gather(positions);
        let outcomes = Outcomes { observed: &observed, predicted, weights: weights.as_deref() };
        let (mut own, mut constant) = (Vec::new(), Vec::new());
        for metric in &self.validation.metrics {
            own.push(Tally::of(metric, outcomes)?);
            if let Some((baseline, training)) = self.baseline.as_ref().zip(training) {
                let predicted = &baseline.predict(metric, training, positions.len())?;
                constant.push(Tally::of(metric, Outcomes { predicted, ..outcomes })?);
            }
        }
        Ok((own, constant))
    }

    fn summary(&self, fold: &Fold, is_rest: bool, mut warnings: Vec<Warning>) -> FoldSummary {
        let test_counts = self.population.class_counts(&fold.test);
        let train_counts = match is_rest {
            true => {
                self.class_counts.iter().zip(&test_counts).map(|(all, own)| all - own).collect()
            }
            false => self.population.class_counts(&fold.train),
        };
        let classes = self.population.target.classes().map_or(&[][..], |classes| classes);
        let absent = classes.iter().zip(&train_counts).filter(|&(_, &count)| count == 0);
        let absent: Vec<_> = absent.map(|(class, _)| class.to_string()).collect();
        let is_told = warnings.iter().any(|warning| warning.kind == WarningKind::AbsentClass);
        if !absent.is_empty() && !is_told {
            let message = format!("no training row has the class {}", listing(&absent));
            warnings.push(Warning::new(WarningKind::AbsentClass, message).with_names(absent));
        }
        let (train_size, test_size) = (fold.train.len(), fold.test.len());
        FoldSummary { train_size, test_size, train_counts, test_counts, warnings }
    }

    /// Fills the ledger of a leave-one-out run without refitting, if the estimator can.
    fn closed_form(&self, series: usize, ledger: &mut Ledger) -> Result<bool> {
        let is_plain = self.subsets.is_none() && !self.validation.train_scores;
        let (true, Target::Numbers(observed)) =
            (self.plan.is_leave_one_out && is_plain, &self.population.target)
        else {
            return Ok(false);
        };
        let Some((predicted, warnings)) = self.fits.leave_one_out(series)? else {
            return Ok(false);
        };
        let all = Rows::all(observed.len());
        let predicted = checked(predicted, &all, self.population)?;
        let weights = self.population.weights.as_deref();
        let outcomes =
            Outcomes { observed: &self.population.target, predicted: &predicted, weights };
        for Account { metric, test, baseline: constant, .. } in &mut ledger.accounts {
            test.record_each_row(metric, outcomes)?;
            if let Some(baseline) = &self.baseline {
                let without =
                    |row| baseline.number(metric, Training::AllBut(&(row..row + 1).into()));
                let numbers = (0..all.len()).into_par_iter().with_min_len(1 << 12).map(without);
                let predicted = &Predictions::Numbers(numbers.collect::<Result<_>>()?);
                constant.record_each_row(metric, Outcomes { predicted, ..outcomes })?;
            }
        }
        ledger.record_leave_one_out(predicted, warnings);
        Ok(true)
    }

    fn in_series(&self, error: Error, series: usize) -> Error {
        match self.names.get(series) {
            Some(name) if error.kind() != ErrorKind::Cancelled => error.within(name),
            _ => error,
        }
    }
}

/// Names the fold, and keeps the name of any fold of a validation nested within it.
pub(crate) fn in_fold(error: Error, fold: usize) -> Error {
    match error.place().fold {
        _ if error.kind() == ErrorKind::Cancelled => error,
        Some(inner) => error.within(format!("inner fold {}", inner + 1)).in_fold(fold),
        None => error.in_fold(fold),
    }
}

/// How many training sets out of `rows` rows may be held at once.
fn batch_size(rows: usize) -> usize {
    const INDICES: usize = 1 << 23;
    (INDICES / rows.max(1)).clamp(16, BATCH)
}

/// `0..count` in batches of about equal size.
pub(crate) fn batches(count: usize, rows: usize) -> impl Iterator<Item = Range<usize>> {
    let size = count.div_ceil(count.div_ceil(batch_size(rows)).max(1)).max(1);
    (0..count).step_by(size).map(move |start| start..count.min(start + size))
}
