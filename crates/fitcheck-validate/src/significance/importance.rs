//! How much a model's score on held-out rows depends on each column.

use std::borrow::Borrow;
use std::fmt;

use fitcheck_core::data::Columns;
use fitcheck_core::output::TextTable;
use fitcheck_core::{Estimator, Model, Random, Response, Result, Rows, View, Warning, require};
use rayon::prelude::*;
use serde::Serialize;

use crate::metric::Tally;
use crate::run::{Candidates, Fits, Run, batches, checked, in_fold, mean_and_std};
use crate::split::{Population, require_draws};
use crate::{Metric, Outcomes, Validation, text};

/// The result of [`Validation::permutation_importance`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Importance {
    /// How many rows were used.
    pub n: usize,
    /// The folds, in words.
    pub splitter: String,
    /// The metric.
    pub metric: Metric,
    /// The [estimate](crate::Score::estimate) with no column shuffled.
    pub score: f64,
    /// The columns, in the data's order.
    pub columns: Vec<ColumnImportance>,
    /// Dropped and unscored rows, undefined scores, and what the folds' models reported.
    pub warnings: Vec<Warning>,
}

/// How much worse the score gets when one column is shuffled; NaN where undefined.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ColumnImportance {
    /// The column's name.
    pub name: String,
    /// The worsening under each shuffle. It is positive for a useful column under any metric.
    pub drops: Vec<f64>,
    /// Their mean.
    pub mean: f64,
    /// Their standard deviation, dividing by the number of shuffles.
    pub std: f64,
}

impl Validation<'_> {
    /// Shuffles each column among each fold's test rows `repeats` times, and scores again.
    ///
    /// Columns that carry the same information hide each other's importance.
    /// Reference: Breiman (2001), *Machine Learning* 45, 5-32.
    ///
    /// ```
    /// # use fitcheck_models::prelude::*;
    /// # use fitcheck_validate::prelude::*;
    /// # let x = ndarray::Array2::from_shape_fn((40, 1), |(row, _)| row as f64);
    /// # let y: Vec<f64> = (0..40).map(|row| (row + [2, 0, 0, 2][row % 4]) as f64).collect();
    /// let found = Validation::new(2, Rmse).permutation_importance(&Ridge::new(1.0), &x, &y, 5)?;
    /// assert!(found.columns[0].mean > 10.0);
    /// # Ok::<(), fitcheck_core::Error>(())
    /// ```
    pub fn permutation_importance<E: Estimator<Input: Columns>>(
        &self,
        estimator: &E,
        x: &E::Input,
        y: &(impl Response<E::Input> + ?Sized),
        repeats: usize,
    ) -> Result<Importance> {
        let names = x.column_labels();
        require_draws(
            "the number of columns times repeats",
            names.len().saturating_mul(repeats),
            1,
        )?;
        let dataset = self.dataset(estimator, x, y)?;
        let view = self.view(&dataset);
        let fits = Candidates::one(estimator, view.clone());
        let (population, quiet) = (fits.population()?, self.by_first_metric().silent());
        let run = Run::new(&quiet, &fits, &population)?;
        let plain = run.evaluate()?.remove(0);
        let metric = &plain.accounts[0].metric;
        let score = plain.accounts[0].test.estimate(metric).map_err(|why| why.error(metric))?;

        let unlabelled = view.without_target();
        let shuffler = Shuffler { population: &population, metric, columns: names.len(), repeats };
        let mut pooled = vec![Tally::EMPTY; names.len() * repeats];
        let meter = self.meter(run.plan.count);
        for indices in batches(run.plan.count, population.len().max(8 * pooled.len())) {
            let folds = run.plan.folds(indices.clone());
            let trains: Vec<_> = folds.iter().map(|fold| fold.train.clone()).collect();
            let jobs: Vec<_> = (0..folds.len()).map(|fold| (0, fold)).collect();
            let tallies = meter.collect(jobs.len(), |collect| {
                fits.fit_models(&trains, &jobs, &|job, model| {
                    let random = Random::stream(!self.seed, (indices.start + job) as u64);
                    let test = &folds[job].test;
                    collect(job, model.and_then(|m| shuffler.score(&m, &unlabelled, test, random)));
                })
            })?;
            for (fold, tallies) in indices.zip(tallies) {
                let tallies = tallies.map_err(|error| in_fold(error, fold))?;
                pooled.iter_mut().zip(tallies).for_each(|(all, own)| all.add(own));
            }
        }
        let column = |(name, shuffled): (String, &[Tally])| {
            let worsening = |tally: &Tally| {
                metric.better().gain(score, tally.value(metric).unwrap_or(f64::NAN))
            };
            let drops: Vec<_> = shuffled.iter().map(worsening).collect();
            let (mean, std) = mean_and_std(&drops);
            ColumnImportance { name, drops, mean, std }
        };
        Ok(Importance {
            n: population.len(),
            splitter: run.plan.description.clone(),
            metric: metric.clone(),
            score,
            columns: names.into_iter().zip(pooled.chunks(repeats)).map(column).collect(),
            warnings: dataset.warning().into_iter().chain(plain.warnings()).collect(),
        })
    }
}

struct Shuffler<'a> {
    population: &'a Population,
    metric: &'a Metric,
    columns: usize,
    repeats: usize,
}

impl Shuffler<'_> {
    /// One fold's tallies, by column and then by shuffle.
    fn score<D: Columns + ?Sized>(
        &self,
        model: &dyn Model<Input = D>,
        all: &View<'_, D>,
        test: &Rows,
        random: Random,
    ) -> Result<Vec<Tally>> {
        require::at_least("the test set, within which a column is shuffled,", test.len(), 2)?;
        let mut unseen = model.unseen_rows(&all.subset(test)?)?;
        unseen.sort_unstable();
        let scored = self.population.without(test, &unseen);
        if scored.is_empty() {
            return Ok(Vec::new());
        }
        let (data, rows) = (all.underlying(), all.subset(&scored)?.rows().clone());
        let (observed, weights) = self.population.gather(&scored);
        let shuffle_each = |columns: &[usize]| {
            let (mut copy, mut tallies) = (data.copy_rows(&rows), Vec::new());
            for &column in columns {
                all.check_cancelled()?;
                let mut random = random.clone();
                for _ in 0..self.repeats {
                    data.refill(&mut copy, column, &shuffled(&rows, &mut random));
                    let predicted = model.predict_view(&View::new(copy.borrow()))?;
                    let predicted = &checked(predicted, &scored, self.population)?;
                    let weights = weights.as_deref();
                    let outcomes = Outcomes { observed: &observed, predicted, weights };
                    tallies.push(Tally::of(self.metric, outcomes)?);
                }
                data.refill(&mut copy, column, &rows);
            }
            Ok(tallies)
        };
        let columns: Vec<_> = (0..self.columns).collect();
        let share = columns.len().div_ceil(rayon::current_num_threads()).max(1);
        let tallies: Vec<Result<_>> = columns.par_chunks(share).map(shuffle_each).collect();
        Ok(tallies.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }
}

fn shuffled(rows: &Rows, random: &mut Random) -> Rows {
    let mut rows: Vec<u32> = rows.iter().map(|row| row as u32).collect();
    random.shuffle(&mut rows);
    rows.into()
}

/// The most important column comes first.
impl fmt::Display for Importance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut columns: Vec<_> = self.columns.iter().collect();
        columns.sort_by(|a, b| b.mean.total_cmp(&a.mean));
        let mut table = TextTable::new(["column", "worsens by", "sd"]);
        for column in columns {
            table.row([column.name.clone(), text::number(column.mean), text::number(column.std)]);
        }
        let (metric, score) = (&self.metric, text::number(self.score));
        write!(f, "Importance for {metric} {score} on {} rows by {}", self.n, self.splitter)?;
        write!(f, "\n\n{table}")?;
        text::warnings(f, &self.warnings)
    }
}
