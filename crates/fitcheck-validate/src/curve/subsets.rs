//! Nested subsets of a fold's training rows.

use std::ops::Range;

use fitcheck_core::{Error, ErrorKind, Random, Result, Rows, Target, require};

use crate::split::{Population, require_draws, share_of};

/// The training sizes of a learning curve.
///
/// A plain number is that many even steps; a list of `f64` gives shares of the smallest training
/// set, rounded down; a list of `usize` gives numbers of rows. Equal sizes are merged.
#[derive(Clone, Debug, PartialEq)]
pub struct Sizes {
    steps: Steps,
    pub(super) prefixes: bool,
}

#[derive(Clone, Debug, PartialEq)]
enum Steps {
    Even(usize),
    Shares(Vec<f64>),
    Rows(Vec<usize>),
}

impl Sizes {
    /// Takes the first rows of each training set, as scikit-learn does by default.
    ///
    /// Otherwise the subsets are random, and stratified for a classifier.
    pub fn prefixes(sizes: impl Into<Self>) -> Self {
        Self { prefixes: true, ..sizes.into() }
    }

    /// The sizes, ascending, when every training set has at least `most` rows.
    pub(super) fn rows(&self, most: usize) -> Result<Vec<usize>> {
        let mut sizes = match &self.steps {
            &Steps::Even(count) => {
                require_draws("the number of sizes", count, 1)?;
                (1..=count).map(|step| (most * step / count).max(1)).collect()
            }
            Steps::Shares(shares) => {
                let rows = |&share: &f64| {
                    let wanted = "one above 0 and at most 1";
                    require::setting(
                        "a training share",
                        share,
                        share > 0.0 && share <= 1.0,
                        wanted,
                    )?;
                    Ok((share_of(most, share) as usize).max(1))
                };
                shares.iter().map(rows).collect::<Result<_>>()?
            }
            Steps::Rows(rows) => rows.clone(),
        };
        require::at_least("the list of training sizes", sizes.len(), 1)?;
        if let Some(size) = sizes.iter().find(|size| !(1..=most).contains(size)) {
            let remedy = format!("give 1 to {most}, the size of the smallest training set");
            return Err(Error::new(
                ErrorKind::InvalidValue,
                format!("a training size is {size}"),
                remedy,
            ));
        }
        sizes.sort_unstable();
        sizes.dedup();
        Ok(sizes)
    }
}

macro_rules! sizes_from {
    ($([$($generics:tt)*] $type:ty => $steps:expr),*) => {$(
        impl<$($generics)*> From<$type> for Sizes {
            fn from(sizes: $type) -> Self {
                Self { steps: $steps(sizes.into()), prefixes: false }
            }
        }
    )*};
}

sizes_from!(
    [] usize => Steps::Even,
    [] Vec<f64> => Steps::Shares, [const N: usize] [f64; N] => Steps::Shares,
    [] Vec<usize> => Steps::Rows, [const N: usize] [usize; N] => Steps::Rows
);

/// One random order of each class's rows, shared by all folds and sizes.
///
/// Subsets then overlap as far as they can, which lets models share their work.
pub(super) struct Priority<'a> {
    population: &'a Population,
    /// The positions, class after class.
    order: Vec<u32>,
    classes: Vec<Range<usize>>,
}

impl<'a> Priority<'a> {
    pub(super) fn new(population: &'a Population, seed: u64) -> Self {
        let mut order: Vec<u32> = (0..population.len() as u32).collect();
        Random::new(seed).shuffle(&mut order);
        let mut counts = vec![order.len()];
        if let Target::Classes { codes, .. } = &population.target {
            order.sort_by_key(|&position| codes[position as usize]);
            counts = population.class_counts(&Rows::all(order.len()));
        }
        let mut end = 0;
        let span = |count| {
            end += count;
            end - count..end
        };
        Self { population, order, classes: counts.into_iter().map(span).collect() }
    }

    /// The `size` rows of `train` that come first, in their order there.
    pub(super) fn subset(&self, train: &Rows, size: usize) -> Rows {
        let mut copies = vec![0u32; self.order.len()];
        train.iter().for_each(|position| copies[position] += 1);
        let counts = match self.population.target {
            Target::Numbers(_) => vec![train.len()],
            Target::Classes { .. } => self.population.class_counts(train),
        };
        for (class, mut wanted) in self.classes.iter().zip(quotas(&counts, size)) {
            for &position in &self.order[class.clone()] {
                let taken = wanted.min(copies[position as usize] as usize);
                copies[position as usize] = taken as u32;
                wanted -= taken;
            }
        }
        let (mut subset, mut filled) = (vec![0; size + 1], 0);
        train.iter().for_each(|position| {
            let is_taken = copies[position] > 0;
            subset[filled] = position as u32;
            filled += usize::from(is_taken);
            copies[position] -= u32::from(is_taken);
        });
        subset.truncate(size);
        subset.into()
    }
}

/// Shares `size` rows among classes in proportion to their `counts`, by Adams' method.
///
/// Every class gets a row before any gets two, and none loses a row as the size grows.
fn quotas(counts: &[usize], size: usize) -> Vec<usize> {
    let total: usize = counts.iter().sum();
    let sure = size.saturating_sub(counts.len());
    let mut quotas: Vec<_> = counts.iter().map(|count| (count * sure).div_ceil(total)).collect();
    for _ in quotas.iter().sum()..size {
        let open = (0..counts.len()).filter(|&class| quotas[class] < counts[class]);
        let neediest = open.min_by(|&a, &b| (quotas[a] * counts[b]).cmp(&(quotas[b] * counts[a])));
        neediest.into_iter().for_each(|class| quotas[class] += 1);
    }
    quotas
}
