//! Ways to divide rows into training and test sets. Only indices are made here.

mod folds;
mod given;
mod groups;
mod holdout;
mod plan;
mod resample;
mod time_series;

use fitcheck_core::{Error, ErrorKind, Label, Response, Result, Rows, Target, Task, bulk};
use rayon::prelude::*;
use serde::Serialize;

pub use self::{
    folds::{Folds, GroupKFold, KFold, StratifiedGroupKFold, StratifiedKFold},
    given::GivenFolds,
    holdout::{stratified_train_test_split, train_test_split},
    resample::{Bootstrap, LeaveOneOut, ShuffleSplit},
    time_series::TimeSeriesSplit,
};
pub(crate) use self::{
    holdout::share_of,
    plan::{Dependence, Fold, MOST_DRAWS, Plan, Population, require_draws},
};

/// The most indices that [`Splitter::split`] returns.
const MOST_LISTED: usize = 500_000_000;

/// The row indices of one training set and its test set.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Split {
    /// The rows to fit.
    pub train: Vec<usize>,
    /// The rows to score.
    pub test: Vec<usize>,
}

/// A rule for dividing rows into training and test sets.
///
/// A plain number stands for that many [`Folds`]. Hold a `Box<dyn Splitter>` to choose at run
/// time, and use [`GivenFolds`] for a rule of your own.
pub trait Splitter: Send + Sync {
    #[doc(hidden)]
    fn plan<'a>(&'a self, population: &'a Population) -> Result<Plan<'a>>;

    /// The rows whose group or fold is missing. They are dropped, and reported.
    fn incomplete_rows(&self) -> Vec<usize> {
        Vec::new()
    }

    /// The splits of the rows whose response is `y`.
    ///
    /// `y` counts as numeric if it holds a fraction, and otherwise as classes.
    ///
    /// ```
    /// use fitcheck_validate::prelude::*;
    ///
    /// let splits = KFold::new(2).in_order().split(&[0.5, 1.5, 2.5])?;
    /// assert_eq!((&splits[0].test, &splits[1].test), (&vec![0, 1], &vec![2]));
    /// # Ok::<(), fitcheck_core::Error>(())
    /// ```
    fn split(&self, y: &(impl Response<()> + ?Sized)) -> Result<Vec<Split>>
    where
        Self: Sized,
    {
        splits(self, &population_of(y, self.incomplete_rows())?)
    }
}

/// The rows that have a response, but for those that are `dropped`.
fn population_of(y: &(impl Response<()> + ?Sized), mut dropped: Vec<usize>) -> Result<Population> {
    // Coding measurements as classes is slow, so plain fractions are looked for first.
    let is_fraction = |value: &f64| (value - value.round_ties_even()).abs() > 0.0;
    let numbers = y.encode(&(), Task::Regression).map(|(numbers, _)| numbers);
    let mut target = match numbers {
        Ok(Target::Numbers(all)) if bulk::find(&all, is_fraction).is_some() => Target::Numbers(all),
        _ => y.encode(&(), Task::Classification)?.0,
    };
    if target.classes().is_ok_and(|all| all.iter().any(|label| matches!(label, Label::Number(_)))) {
        target = y.encode(&(), Task::Regression)?.0;
    }
    dropped.extend(target.missing_rows());
    let rows = Rows::all(target.len()).without(&dropped);
    Ok(Population { total: target.len(), target: target.gather(&rows), weights: None, rows })
}

fn splits(splitter: &dyn Splitter, population: &Population) -> Result<Vec<Split>> {
    let plan = splitter.plan(population)?;
    if plan.count.saturating_mul(population.len()) > MOST_LISTED {
        let problem =
            format!("{} splits of {} rows are too many to list", plan.count, population.len());
        let remedy = "pass the splitter itself to cross-validation, which makes a few at a time";
        return Err(Error::new(ErrorKind::LimitExceeded, problem, remedy));
    }
    let split = |fold: Fold| Split {
        train: population.original(&fold.train),
        test: population.original(&fold.test),
    };
    Ok(plan
        .folds(0..plan.count)
        .into_par_iter()
        .with_min_len((1 << 16) / population.len().max(1))
        .map(split)
        .collect())
}

impl Splitter for usize {
    fn plan<'a>(&'a self, population: &'a Population) -> Result<Plan<'a>> {
        Folds::new(*self).into_plan(population)
    }
}

impl<S: Splitter + ?Sized> Splitter for &S {
    fn plan<'a>(&'a self, population: &'a Population) -> Result<Plan<'a>> {
        (**self).plan(population)
    }

    fn incomplete_rows(&self) -> Vec<usize> {
        (**self).incomplete_rows()
    }
}

impl<S: Splitter + ?Sized> Splitter for Box<S> {
    fn plan<'a>(&'a self, population: &'a Population) -> Result<Plan<'a>> {
        (**self).plan(population)
    }

    fn incomplete_rows(&self) -> Vec<usize> {
        (**self).incomplete_rows()
    }
}
