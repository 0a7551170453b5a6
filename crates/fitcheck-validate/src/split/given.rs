//! Folds that the caller chose.

use fitcheck_core::{Error, ErrorKind, Response, Result, Rows, Target, Task, require};

use super::{Dependence, Fold, Plan, Population, Split, Splitter, groups};

/// Folds that the caller chose. Rows that are dropped for missing values leave them.
///
/// ```
/// use fitcheck_validate::prelude::*;
///
/// let splits = GivenFolds::by_row(&[1, 0, 1]).split(&[0.5, 1.5, 2.5])?;
/// assert_eq!((&splits[0].train, &splits[0].test), (&vec![0, 2], &vec![1]));
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GivenFolds(Given);

#[derive(Clone, Debug)]
enum Given {
    ByRow(Result<Target>),
    Splits(Vec<Split>),
}

impl GivenFolds {
    /// These training and test sets, which must not overlap within a split.
    pub fn new(splits: impl IntoIterator<Item = Split>) -> Self {
        Self(Given::Splits(splits.into_iter().collect()))
    }

    /// One fold for each distinct value of `fold_of_row`, in sorted order.
    ///
    /// Given the names of groups, this leaves one group out at a time.
    pub fn by_row(fold_of_row: &(impl Response<()> + ?Sized)) -> Self {
        Self(Given::ByRow(fold_of_row.encode(&(), Task::Classification).map(|(codes, _)| codes)))
    }
}

impl Splitter for GivenFolds {
    fn plan<'a>(&'a self, population: &'a Population) -> Result<Plan<'a>> {
        let plan = match &self.0 {
            Given::ByRow(folds) => {
                let tests = groups::members(folds.as_ref().map_err(Error::clone)?, population)?;
                require::at_least("the list of distinct folds", tests.len(), 2)?;
                let (count, rows) = (tests.len(), population.len());
                let make = move |fold: usize| Fold::testing(tests[fold].clone(), rows);
                Plan::each(count, format!("{count} given folds"), make).training_on_rest()
            }
            Given::Splits(splits) => {
                require::at_least("the list of splits", splits.len(), 1)?;
                let mut positions = vec![Vec::new(); population.total];
                for (position, row) in population.rows.iter().enumerate() {
                    positions[row].push(position);
                }
                for (fold, split) in splits.iter().enumerate() {
                    check(split, &positions).map_err(|error| error.in_fold(fold))?;
                }
                let make = move |fold: usize| {
                    let locate = |rows: &[usize]| -> Rows {
                        rows.iter().flat_map(|&row| positions[row].iter().copied()).collect()
                    };
                    Fold { train: locate(&splits[fold].train), test: locate(&splits[fold].test) }
                };
                Plan::each(splits.len(), format!("{} given splits", splits.len()), make)
            }
        };
        Ok(plan.depending(Dependence::Folds))
    }

    fn incomplete_rows(&self) -> Vec<usize> {
        match &self.0 {
            Given::ByRow(Ok(folds)) => folds.missing_rows(),
            _ => Vec::new(),
        }
    }
}

fn check(split: &Split, positions: &[Vec<usize>]) -> Result<()> {
    for (side, rows) in [("training", &split.train), ("test", &split.test)] {
        if let Some(&row) = rows.iter().find(|&&row| row >= positions.len()) {
            let problem = format!("there are only {} rows", positions.len());
            let error = Error::new(ErrorKind::InvalidValue, problem, "count row indices from 0");
            return Err(error.at_row(row));
        }
        let usable = rows.iter().map(|&row| positions[row].len()).sum();
        require::at_least(&format!("the {side} set"), usable, 1)?;
    }
    let mut trained = vec![false; positions.len()];
    split.train.iter().for_each(|&row| trained[row] = true);
    split.test.iter().find(|&&row| trained[row]).map_or(Ok(()), |&row| {
        let problem = "the row is in both the training and the test set";
        Err(Error::new(ErrorKind::InvalidValue, problem, "keep it on one side").at_row(row))
    })
}
