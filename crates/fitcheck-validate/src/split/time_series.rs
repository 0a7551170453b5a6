//! Splits that test only on rows later than those they train on.

use fitcheck_core::{Error, ErrorKind, Result, require};

use super::{Dependence, Fold, Plan, Population, Splitter};

/// Consecutive test blocks at the end of rows in time order, each trained on the rows before it.
///
/// ```
/// use fitcheck_validate::prelude::*;
///
/// let splits = TimeSeriesSplit::new(2).gap(1).split(&[0.5; 9])?;
/// assert_eq!((&splits[0].train, &splits[0].test), (&vec![0, 1], &vec![3, 4, 5]));
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct TimeSeriesSplit {
    count: usize,
    gap: usize,
    test_size: Option<usize>,
    max_train_size: usize,
}

impl TimeSeriesSplit {
    /// `count` test blocks, each of `rows / (count + 1)` rows.
    pub fn new(count: usize) -> Self {
        Self { count, gap: 0, test_size: None, max_train_size: usize::MAX }
    }

    /// Leaves this many rows unused between each training set and its test block.
    pub fn gap(self, rows: usize) -> Self {
        Self { gap: rows, ..self }
    }

    /// Gives each test block this many rows.
    pub fn test_size(self, rows: usize) -> Self {
        Self { test_size: Some(rows), ..self }
    }

    /// Trains on at most this many of the latest rows: a sliding window.
    pub fn max_train_size(self, rows: usize) -> Self {
        Self { max_train_size: rows, ..self }
    }
}

impl Splitter for TimeSeriesSplit {
    fn plan<'a>(&'a self, population: &'a Population) -> Result<Plan<'a>> {
        let Self { count, gap, test_size, max_train_size } = *self;
        require::setting("the number of folds", count, count >= 1, "at least 1")?;
        require::setting("the test size", 0, test_size != Some(0), "at least 1")?;
        require::setting("the largest training size", 0, max_train_size != 0, "at least 1")?;
        let rows = population.len();
        let block = test_size.unwrap_or(rows / count.saturating_add(1)).max(1);
        let first_test = rows.saturating_sub(block.saturating_mul(count));
        if first_test <= gap {
            let problem = format!(
                "{count} test blocks of {block} and a gap of {gap} leave none of {rows} rows to \
                 train on"
            );
            let remedy = "use fewer folds, smaller blocks or a smaller gap";
            return Err(Error::new(ErrorKind::TooFewValues, problem, remedy));
        }
        let make = move |fold: usize| {
            let start = first_test + fold * block;
            let end = start - gap;
            Fold {
                train: (end.saturating_sub(max_train_size)..end).into(),
                test: (start..start + block).into(),
            }
        };
        let gap = if gap > 0 { format!(", gap {gap}") } else { String::new() };
        let plan = Plan::each(count, format!("{count} time-series folds{gap}"), make);
        Ok(plan.depending(Dependence::Folds))
    }
}
