//! K-fold splitters: every row is tested once in each repeat.

use std::ops::Range;
use std::sync::Arc;

use fitcheck_core::{Error, ErrorKind, Random, Response, Result, Target, Task, require};
use rayon::prelude::*;

use super::{Dependence, Fold, Plan, Population, Splitter, groups, require_draws};

/// The default splitter: shuffled with seed 0, and stratified when the response is classes.
#[derive(Clone, Debug)]
pub struct Folds(Rule);

/// K-fold splitting that ignores the response. It is shuffled unless [`in_order`](Self::in_order).
#[derive(Clone, Debug)]
pub struct KFold(Rule);

/// K-fold splitting that gives every fold its share of each class, or of each bin of a number.
///
/// ```
/// use fitcheck_validate::prelude::*;
///
/// let splits = StratifiedKFold::new(2).in_order().split(&["a", "a", "b", "b"])?;
/// assert_eq!(splits[0].test, [0, 2]);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct StratifiedKFold(Rule);

/// K-fold splitting that keeps each group of rows, such as one patient's, on one side.
#[derive(Clone, Debug)]
pub struct GroupKFold(Rule);

/// [`GroupKFold`] that also evens out the classes, as far as the groups allow.
#[derive(Clone, Debug)]
pub struct StratifiedGroupKFold(Rule);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stratify {
    Never,
    Classes,
    Always { bins: Option<usize> },
}

#[derive(Clone, Debug)]
struct Rule {
    count: usize,
    stratify: Stratify,
    shuffled: bool,
    seed: u64,
    repeats: usize,
    /// A fault in the groups waits here until there is a `Result` to return it in.
    groups: Option<Result<Arc<Target>>>,
}

impl Folds {
    /// `count` folds.
    pub fn new(count: usize) -> Self {
        Self(Rule::new(count, Stratify::Classes))
    }

    /// Keeps the rows of each group on one side. A row whose group is missing is dropped.
    pub fn groups(self, groups: &(impl Response<()> + ?Sized)) -> Self {
        Self(self.0.grouped(groups))
    }

    pub(super) fn into_plan(self, population: &Population) -> Result<Plan<'_>> {
        self.0.plan(population)
    }
}

/// Ten folds.
impl Default for Folds {
    fn default() -> Self {
        Self::new(10)
    }
}

impl KFold {
    /// `count` folds.
    pub fn new(count: usize) -> Self {
        Self(Rule::new(count, Stratify::Never))
    }
}

impl StratifiedKFold {
    /// `count` folds.
    pub fn new(count: usize) -> Self {
        Self(Rule::new(count, Stratify::Always { bins: None }))
    }

    /// Cuts a numeric response into this many bins of equal count, instead of ten.
    pub fn bins(self, bins: usize) -> Self {
        Self(Rule { stratify: Stratify::Always { bins: Some(bins) }, ..self.0 })
    }
}

impl GroupKFold {
    /// `count` folds. `groups` names the group of every row.
    pub fn new(count: usize, groups: &(impl Response<()> + ?Sized)) -> Self {
        Self(Rule::new(count, Stratify::Never).grouped(groups))
    }
}

impl StratifiedGroupKFold {
    /// `count` folds. `groups` names the group of every row.
    pub fn new(count: usize, groups: &(impl Response<()> + ?Sized)) -> Self {
        Self(Rule::new(count, Stratify::Always { bins: None }).grouped(groups))
    }
}

macro_rules! shared_options {
    ($($splitter:ty),*) => {$(
        impl $splitter {
            /// Shuffles with this seed instead of 0.
            pub fn seed(self, seed: u64) -> Self {
                Self(Rule { seed, ..self.0 })
            }

            /// Does not shuffle, as scikit-learn does not by default.
            pub fn in_order(self) -> Self {
                Self(Rule { shuffled: false, ..self.0 })
            }

            /// Splits this many times, each with a new shuffle.
            pub fn repeats(self, repeats: usize) -> Self {
                Self(Rule { repeats, ..self.0 })
            }
        }

        impl Splitter for $splitter {
            fn plan<'a>(&'a self, population: &'a Population) -> Result<Plan<'a>> {
                self.0.plan(population)
            }

            fn incomplete_rows(&self) -> Vec<usize> {
                self.0.groups.iter().flatten().flat_map(|groups| groups.missing_rows()).collect()
            }
        }
    )*};
}

shared_options!(Folds, KFold, StratifiedKFold, GroupKFold, StratifiedGroupKFold);

impl Rule {
    fn new(count: usize, stratify: Stratify) -> Self {
        Self { count, stratify, shuffled: true, seed: 0, repeats: 1, groups: None }
    }

    fn grouped(self, groups: &(impl Response<()> + ?Sized)) -> Self {
        let groups = groups.encode(&(), Task::Classification).map(|(codes, _)| Arc::new(codes));
        Self { groups: Some(groups), ..self }
    }

    fn plan<'a>(&self, population: &Population) -> Result<Plan<'a>> {
        let (count, rows) = (self.count, population.len());
        require::setting("the number of folds", count, count >= 2, "at least 2")?;
        require_draws("the number of repeats", self.repeats, 1)?;
        if self.repeats > 1 && !self.shuffled {
            let problem = "repeats of unshuffled folds would all be the same";
            return Err(Error::new(ErrorKind::InvalidValue, problem, "shuffle, or do not repeat"));
        }
        let groups = self.groups.clone().transpose().map_err(|error| error.within("the groups"))?;
        let groups = groups.map(|groups| groups::members(&groups, population)).transpose()?;
        let groups = groups.or_else(|| groups::copies(population));
        let (units, unit) = groups.as_ref().map_or((rows, "rows"), |all| (all.len(), "groups"));
        if count > units {
            let problem = format!("{count} folds need at least {count} {unit}, not {units}");
            let remedy = format!("use fewer folds or more {unit}");
            return Err(Error::new(ErrorKind::TooFewValues, problem, remedy));
        }
        let strata = match (self.stratify, &population.target) {
            (Stratify::Never, _) | (Stratify::Classes, Target::Numbers(_)) => None,
            (Stratify::Classes, _) => Some(population.strata(None)?),
            (Stratify::Always { bins }, _) => Some(population.strata(bins)?),
        };
        let description = self.describe(strata.is_some());
        let dependence = groups.clone().map_or(Dependence::None, Dependence::Groups);
        let (shuffled, seed) = (self.shuffled, self.seed);
        let assign = move |repeat: usize| {
            let mut random = shuffled.then(|| Random::stream(seed, repeat as u64));
            match (&groups, &strata) {
                (Some(groups), _) => groups::assign(groups, strata.as_deref(), count, random),
                (None, Some(strata)) => deal_strata(strata, count, random),
                (None, None) => deal(0..rows, count, random.as_mut()),
            }
        };
        let make = move |wanted: Range<usize>| {
            let repeats = (wanted.start / count..wanted.end.div_ceil(count)).into_par_iter();
            let folds = repeats.flat_map(|repeat| {
                let local = |index: usize| index.saturating_sub(repeat * count).min(count);
                let tests =
                    test_sets(&assign(repeat), local(wanted.start)..local(wanted.end), count);
                let together = (1 << 16) / rows + 1;
                tests.into_par_iter().with_min_len(together).map(|test| Fold::testing(test, rows))
            });
            folds.collect()
        };
        let plan = Plan::new(count * self.repeats, description, make);
        Ok(plan.training_on_rest().depending(dependence))
    }

    fn describe(&self, stratified: bool) -> String {
        let repeats = if self.repeats > 1 { format!("{} x ", self.repeats) } else { String::new() };
        format!(
            "{repeats}{} {}{}folds, {}",
            self.count,
            if stratified { "stratified " } else { "" },
            if self.groups.is_some() { "group " } else { "" },
            if self.shuffled {
                format!("shuffled with seed {}", self.seed)
            } else {
                "in order".into()
            }
        )
    }
}

/// The folds of the `cards` of a deal that goes round `count` folds, sorted or shuffled.
fn deal(cards: Range<usize>, count: usize, random: Option<&mut Random>) -> Vec<u32> {
    let mut folds = Vec::with_capacity(cards.len());
    for fold in 0..count {
        let dealt = |cards: usize| cards / count + usize::from(fold < cards % count);
        folds.resize(folds.len() + dealt(cards.end) - dealt(cards.start), fold as u32);
    }
    if let Some(random) = random {
        random.shuffle(&mut folds);
    }
    folds
}

/// One deal runs through all strata, so that their spare rows go to different folds.
fn deal_strata(strata: &[Vec<u32>], count: usize, mut random: Option<Random>) -> Vec<u32> {
    let mut by_first_row: Vec<_> = strata.iter().collect();
    by_first_row.sort_unstable_by_key(|members| members[0]);
    let mut fold_of = vec![0; strata.iter().map(Vec::len).sum()];
    let mut dealt = 0;
    for members in by_first_row {
        let folds = deal(dealt..dealt + members.len(), count, random.as_mut());
        members.iter().zip(folds).for_each(|(&position, fold)| fold_of[position as usize] = fold);
        dealt += members.len();
    }
    fold_of
}

fn test_sets(fold_of: &[u32], wanted: Range<usize>, count: usize) -> Vec<Vec<u32>> {
    let usual = fold_of.len().div_ceil(count);
    let mut tests: Vec<_> = wanted.clone().map(|_| Vec::with_capacity(usual)).collect();
    for (position, &fold) in fold_of.iter().enumerate() {
        if let Some(test) = tests.get_mut((fold as usize).wrapping_sub(wanted.start)) {
            test.push(position as u32);
        }
    }
    tests
}
