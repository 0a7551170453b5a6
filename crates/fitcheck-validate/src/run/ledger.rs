//! What is kept of one estimator's folds, as they finish.

use fitcheck_core::{Predictions, Result, Rows, Warning, WarningKind};
use rustc_hash::FxHashMap;

use super::engine::Unscored;
use crate::cross::Assembly;
use crate::metric::{Outcomes, Tally, Undefined, gather, losses};
use crate::split::Population;
use crate::{FoldSummary, Metric, text};

/// One scored fit. Each list has a tally for every metric, or is empty.
pub(super) struct Entry {
    summary: FoldSummary,
    unscored: Vec<usize>,
    pub(super) test: Vec<Tally>,
    pub(super) baseline: Vec<Tally>,
    pub(super) train: Vec<Tally>,
    pub(super) predicted: Option<(Rows, Predictions)>,
}

impl Entry {
    pub(super) fn new(summary: FoldSummary, unscored: Vec<usize>) -> Self {
        let (test, baseline, train) = Default::default();
        Self { summary, unscored, test, baseline, train, predicted: None }
    }
}

pub(crate) struct Ledger {
    pub(crate) folds: Vec<FoldSummary>,
    pub(crate) accounts: Vec<Account>,
    pub(crate) assembly: Option<Assembly>,
    pub(super) unscored: Unscored,
    /// Warnings that hold for every fold.
    common: Vec<Warning>,
}

/// The scores under one metric.
pub(crate) struct Account {
    pub(crate) metric: Metric,
    pub(crate) test: Scores,
    pub(crate) baseline: Scores,
    pub(crate) train: Scores,
}

pub(crate) struct Scores {
    /// NaN where undefined.
    pub(crate) by_fold: Vec<f64>,
    pooled: Tally,
    why_undefined: Option<Undefined>,
}

impl Scores {
    const NEW: Self = Self { by_fold: Vec::new(), pooled: Tally::EMPTY, why_undefined: None };

    fn record(&mut self, metric: &Metric, tally: Tally) {
        self.by_fold.push(tally.value(metric).unwrap_or_else(|why| {
            self.why_undefined.get_or_insert(why);
            f64::NAN
        }));
        self.pooled.add(tally);
    }

    /// Records each row of a regression as a fold of its own.
    pub(super) fn record_each_row(&mut self, metric: &Metric, all: Outcomes<'_>) -> Result<()> {
        let alone = |row: usize| {
            let rows = Rows::from(row..row + 1);
            let (observed, predicted) =
                (&all.observed.gather(&rows), &gather(all.predicted, &rows));
            let weights = all.weights.map(|weights| &weights[row..=row]);
            Tally::of(metric, Outcomes { observed, predicted, weights }).map_err(|e| e.in_fold(row))
        };
        if !metric.pools() {
            return (0..all.observed.len())
                .try_for_each(|row| alone(row).map(|one| self.record(metric, one)));
        }
        (self.pooled, self.by_fold) = (Tally::of(metric, all)?, losses(metric, all)?);
        for (row, score) in self.by_fold.iter_mut().enumerate() {
            *score = match metric {
                _ if all.weight(row) == 0.0 => f64::NAN,
                Metric::R2 => f64::NAN,
                Metric::Rmse => score.sqrt(),
                _ => *score,
            };
        }
        if let Some(row) = self.by_fold.iter().position(|score| score.is_nan()) {
            self.why_undefined = alone(row)?.value(metric).err();
        }
        Ok(())
    }

    /// The score of all folds together.
    pub(crate) fn estimate(&self, metric: &Metric) -> Result<f64, Undefined> {
        self.pooled.value(metric)
    }
}

impl Account {
    /// NaN where undefined.
    pub(crate) fn estimate(&self) -> f64 {
        self.test.estimate(&self.metric).unwrap_or(f64::NAN)
    }

    fn warning(&self) -> Option<Warning> {
        let (metric, scores) = (&self.metric, &self.test.by_fold);
        let why = self.test.why_undefined?.0;
        let folds: Vec<_> = (0..scores.len()).filter(|&fold| scores[fold].is_nan()).collect();
        let is_everywhere = folds.len() == scores.len();
        let place = if is_everywhere { "every fold".into() } else { text::folds(&folds) };
        let outcome = match metric.pools() {
            true if self.estimate().is_nan() => "",
            true => "; the estimate pools the rows of all folds",
            false if is_everywhere => "",
            false => "; the estimate is the mean of the other folds",
        };
        let message = format!("{metric} is undefined in {place}, as {why}{outcome}");
        Some(
            Warning::new(WarningKind::UndefinedScore, message).with_names(vec![metric.to_string()]),
        )
    }
}

impl Ledger {
    /// With `detail`, it assembles out-of-fold predictions for that population.
    pub(super) fn new(metrics: &[Metric], detail: Option<&Population>) -> Self {
        let account = |metric: &Metric| Account {
            metric: metric.clone(),
            test: Scores::NEW,
            baseline: Scores::NEW,
            train: Scores::NEW,
        };
        Self {
            folds: Vec::new(),
            accounts: metrics.iter().map(account).collect(),
            assembly: detail.map(Assembly::new),
            unscored: Unscored::new(),
            common: Vec::new(),
        }
    }

    /// Records the next fold.
    pub(super) fn record(&mut self, entry: Entry) {
        let fold = self.folds.len();
        self.folds.push(entry.summary);
        if !entry.unscored.is_empty() {
            self.unscored.insert(fold, entry.unscored);
        }
        if let Some((assembly, (positions, predicted))) =
            self.assembly.as_mut().zip(entry.predicted)
        {
            assembly.place(fold, &positions, &predicted);
        }
        let [mut test, mut baseline, mut train] =
            [entry.test, entry.baseline, entry.train].map(Vec::into_iter);
        for account in &mut self.accounts {
            account.test.record(&account.metric, test.next().unwrap_or(Tally::EMPTY));
            account.baseline.record(&account.metric, baseline.next().unwrap_or(Tally::EMPTY));
            if let Some(tally) = train.next() {
                account.train.record(&account.metric, tally);
            }
        }
    }

    /// Records all but the scores of one fold for each of the `predicted` rows.
    pub(super) fn record_leave_one_out(&mut self, predicted: Predictions, warnings: Vec<Warning>) {
        let count = predicted.len();
        let fold = FoldSummary { train_size: count - 1, test_size: 1, ..FoldSummary::default() };
        (self.folds, self.common) = (vec![fold; count], warnings);
        if let Some(assembly) = &mut self.assembly {
            assembly.fill(predicted);
        }
    }

    /// The mean number of test rows for each distinct training row, out of `rows`.
    pub(crate) fn test_to_train_ratio(&self, rows: usize) -> f64 {
        let tested: usize = self.folds.iter().map(|fold| fold.test_size).sum();
        tested as f64 / self.folds.len() as f64 / self.train_size(rows)
    }

    /// The mean number of distinct training rows, out of `rows`.
    pub(crate) fn train_size(&self, rows: usize) -> f64 {
        let distinct =
            |fold: &FoldSummary| fold.train_size.min(rows.saturating_sub(fold.test_size));
        self.folds.iter().map(distinct).sum::<usize>().max(1) as f64 / self.folds.len() as f64
    }

    /// Everything to disclose about the folds, each thing once.
    pub(crate) fn warnings(&self) -> Vec<Warning> {
        let by_fold = self.folds.iter().map(|fold| &fold.warnings[..]);
        let mut warnings = self.common.clone();
        warnings.extend(merged(by_fold, text::folds));
        if !self.unscored.is_empty() {
            let mut rows: Vec<_> = self.unscored.values().flatten().copied().collect();
            rows.sort_unstable();
            rows.dedup();
            let message = format!(
                "{} test {} unscored in {}, for a level that the training rows lack",
                rows.len(),
                if rows.len() == 1 { "row went" } else { "rows went" },
                text::folds(&self.unscored.keys().copied().collect::<Vec<_>>())
            );
            warnings.push(Warning::new(WarningKind::UnscoredRows, message).with_rows(rows));
        }
        warnings.extend(self.accounts.iter().filter_map(Account::warning));
        warnings
    }
}

/// The warnings of the series with these `names`, each thing once.
pub(crate) fn merged_warnings(lists: &[Vec<Warning>], names: &[String]) -> Vec<Warning> {
    merged(lists.iter().map(Vec::as_slice), |series| {
        let names: Vec<_> = series.iter().map(|&series| &names[series]).collect();
        fitcheck_core::output::listing(&names)
    })
}

/// Each distinct warning of the `lists`, headed by its `place` unless every list has it.
fn merged<'a>(
    lists: impl ExactSizeIterator<Item = &'a [Warning]>,
    place: impl Fn(&[usize]) -> String,
) -> Vec<Warning> {
    let count = lists.len();
    let mut distinct: Vec<(Warning, Vec<usize>)> = Vec::new();
    let mut seen = FxHashMap::default();
    for (list, warning) in lists.enumerate().flat_map(|(i, all)| all.iter().map(move |w| (i, w))) {
        let index = *seen.entry(&warning.message).or_insert(distinct.len());
        if index == distinct.len() {
            distinct.push((warning.clone(), Vec::new()));
        }
        let (first, sources) = &mut distinct[index];
        if first.rows != warning.rows {
            first.rows.extend(&warning.rows);
            first.rows.sort_unstable();
            first.rows.dedup();
        }
        if sources.last() != Some(&list) {
            sources.push(list);
        }
    }
    let headed = |(mut warning, sources): (Warning, Vec<usize>)| {
        if sources.len() < count {
            warning.message = format!("{}: {}", place(&sources), warning.message);
        }
        warning
    };
    distinct.into_iter().map(headed).collect()
}

/// The mean and the standard deviation, with divisor `n`.
pub(crate) fn mean_and_std(scores: &[f64]) -> (f64, f64) {
    let (count, origin) = (scores.len() as f64, scores.first().copied().unwrap_or(f64::NAN));
    let shift = scores.iter().map(|score| score - origin).sum::<f64>() / count;
    let squares: f64 = scores.iter().map(|score| (score - origin - shift).powi(2)).sum();
    (origin + shift, (squares / count).sqrt())
}
