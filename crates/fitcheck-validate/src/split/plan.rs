//! A splitter applied to particular rows.
#![allow(unreachable_pub, reason = "the sealed method of `Splitter` names these types")]

use std::ops::Range;
use std::sync::Arc;

use fitcheck_core::data::LabelType;
use fitcheck_core::{Data, Error, ErrorKind, Result, Rows, Target, View, require};
use rayon::prelude::*;

/// The most resamples, repeats or permutations of any one run.
pub(crate) const MOST_DRAWS: usize = 1_000_000;

/// The usable rows. Everything inside this crate counts positions among them.
pub struct Population {
    /// The caller's index of each.
    pub(crate) rows: Rows,
    /// How many rows the caller's data has, usable or not.
    pub(crate) total: usize,
    pub(crate) target: Target,
    pub(crate) weights: Option<Vec<f64>>,
}

impl Population {
    pub(crate) fn of<D: Data + ?Sized>(view: &View<'_, D>) -> Result<Self> {
        Ok(Self {
            rows: view.rows().clone(),
            total: view.underlying().row_count(),
            target: view.target()?,
            weights: view.weights(),
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    /// The caller's indices of the rows at `positions`.
    pub(crate) fn original(&self, positions: &Rows) -> Vec<usize> {
        let mut rows = positions.to_vec();
        if self.rows != Rows::all(self.total) {
            rows.iter_mut().for_each(|row| *row = self.rows.at(*row));
        }
        rows
    }

    /// The `positions` but for those of the caller's rows `unwanted`, which are sorted.
    pub(crate) fn without(&self, positions: &Rows, unwanted: &[usize]) -> Rows {
        if unwanted.is_empty() {
            return positions.clone();
        }
        positions.iter().filter(|&at| unwanted.binary_search(&self.rows.at(at)).is_err()).collect()
    }

    /// The response and the weights at `positions`.
    pub(crate) fn gather(&self, positions: &Rows) -> (Target, Option<Vec<f64>>) {
        (self.target.gather(positions), self.weights.as_ref().map(|all| positions.gather(all)))
    }

    #[inline]
    pub(crate) fn weight(&self, position: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[position])
    }

    /// How many of the rows at `positions` each class has; nothing for a numeric response.
    pub(crate) fn class_counts(&self, positions: &Rows) -> Vec<usize> {
        let Target::Classes { codes, classes } = &self.target else { return Vec::new() };
        if classes.len() == 2 {
            let second: usize = positions.iter().map(|position| codes[position] as usize).sum();
            return vec![positions.len() - second, second];
        }
        let mut counts = vec![0; classes.len()];
        positions.iter().for_each(|position| counts[codes[position] as usize] += 1);
        counts
    }

    /// The positions in each class, or in each of `bins` quantile bins of a numeric response.
    pub(crate) fn strata(&self, bins: Option<usize>) -> Result<Vec<Vec<u32>>> {
        let codes = match (&self.target, bins) {
            (Target::Classes { codes, .. }, None) => return Ok(members(codes)),
            (Target::Numbers(numbers), _) => binned(numbers, bins.unwrap_or(10))?,
            (Target::Classes { codes, classes }, Some(bins)) => {
                let numbers = codes.iter().map(|&code| classes[code as usize].to_number());
                let numbers: Vec<f64> = numbers.collect::<Option<_>>().ok_or_else(|| {
                    let problem = "a response of text cannot be cut into bins";
                    Error::new(ErrorKind::WrongType, problem, "leave out `bins`")
                })?;
                binned(&numbers, bins)?
            }
        };
        Ok(members(&codes))
    }
}

/// The positions that hold each code that occurs, in order of code.
pub(super) fn members(codes: &[u32]) -> Vec<Vec<u32>> {
    let mut members = vec![Vec::new(); codes.iter().max().map_or(0, |&last| last as usize + 1)];
    for (position, &code) in codes.iter().enumerate() {
        members[code as usize].push(position as u32);
    }
    members.retain(|positions| !positions.is_empty());
    members
}

fn binned(numbers: &[f64], bins: usize) -> Result<Vec<u32>> {
    require::setting("the number of bins", bins, bins >= 1, "at least 1")?;
    let sorted = fitcheck_core::stats::sorted(numbers);
    let bins = bins.min(sorted.len() / 2);
    let cuts: Vec<f64> = (1..bins).map(|bin| sorted[bin * sorted.len() / bins]).collect();
    Ok(numbers.iter().map(|value| cuts.partition_point(|cut| cut <= value) as u32).collect())
}

/// The positions of one training set and its test set.
#[derive(Clone)]
pub(crate) struct Fold {
    pub(crate) train: Rows,
    pub(crate) test: Rows,
}

impl Fold {
    /// The fold that tests the ascending positions `test`, and trains on the rest of `count`.
    pub(crate) fn testing(test: Vec<u32>, count: usize) -> Self {
        // Writing whole runs, and then overwriting the excess, avoids a branch for each row.
        const RUN: usize = 16;
        let mut train = vec![0; count - test.len() + RUN];
        let (mut filled, mut next) = (0, 0);
        for end in test.iter().map(|&position| position as usize).chain([count]) {
            let mut done = 0;
            loop {
                let first = (next + done) as u32;
                for (slot, step) in train[filled + done..][..RUN].iter_mut().zip(0..) {
                    *slot = first.wrapping_add(step);
                }
                done += RUN;
                if next + done >= end {
                    break;
                }
            }
            filled += end - next;
            next = end + 1;
        }
        train.truncate(filled);
        Self { train: train.into(), test: test.into() }
    }
}

/// Which rows may have errors that move together.
#[derive(Clone)]
pub(crate) enum Dependence {
    None,
    /// Those of one group; each group is a list of positions.
    Groups(Arc<Vec<Vec<u32>>>),
    /// Those of one test set, for all that is known.
    Folds,
}

type Maker<'a> = dyn Fn(Range<usize>) -> Vec<Fold> + Sync + 'a;

/// Folds that are made a few at a time, so that memory does not grow with their number.
pub struct Plan<'a> {
    pub(crate) count: usize,
    pub(crate) description: String,
    pub(crate) dependence: Dependence,
    /// Whether each fold trains on exactly the rows that it does not test.
    pub(crate) trains_on_rest: bool,
    /// Whether fold `i` tests position `i` alone.
    pub(crate) is_leave_one_out: bool,
    make: Box<Maker<'a>>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(
        count: usize,
        description: String,
        make: impl Fn(Range<usize>) -> Vec<Fold> + Sync + 'a,
    ) -> Self {
        Self {
            count,
            description,
            dependence: Dependence::None,
            trains_on_rest: false,
            is_leave_one_out: false,
            make: Box::new(make),
        }
    }

    /// A plan whose folds are made independently of each other.
    pub(super) fn each(
        count: usize,
        description: String,
        make: impl Fn(usize) -> Fold + Sync + 'a,
    ) -> Self {
        Self::new(count, description, move |folds| folds.into_par_iter().map(&make).collect())
    }

    pub(super) fn training_on_rest(mut self) -> Self {
        self.trains_on_rest = true;
        self
    }

    pub(super) fn depending(mut self, dependence: Dependence) -> Self {
        self.dependence = dependence;
        self
    }

    pub(crate) fn folds(&self, indices: Range<usize>) -> Vec<Fold> {
        (self.make)(indices)
    }
}

/// Refuses a number of resamples, repeats or permutations below `least` or beyond the limit.
pub(crate) fn require_draws(name: &str, count: usize, least: usize) -> Result<()> {
    require::setting(name, count, count >= least, &format!("at least {least}"))?;
    if count > MOST_DRAWS {
        let remedy = format!("give at most {MOST_DRAWS}");
        return Err(Error::new(ErrorKind::LimitExceeded, format!("{name} is {count}"), remedy));
    }
    Ok(())
}
