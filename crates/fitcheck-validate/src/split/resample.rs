//! Splitters whose folds are made one at a time.

use fitcheck_core::{Random, Result, Rows, require};

use super::holdout::Holdout;
use super::{Fold, Plan, Population, Splitter, require_draws};

/// Independent random splits. The first has the rows of [`train_test_split`](super::train_test_split).
///
/// ```
/// use fitcheck_validate::prelude::*;
///
/// let splits = ShuffleSplit::new(1, 0.4).seed(42).split(&[0.5; 5])?;
/// assert_eq!(splits[0].test, [1, 4]);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ShuffleSplit {
    count: usize,
    test_share: f64,
    seed: u64,
    stratified: bool,
}

impl ShuffleSplit {
    /// `count` splits that each test `test_share` of the rows, rounded up.
    pub fn new(count: usize, test_share: f64) -> Self {
        Self { count, test_share, seed: 0, stratified: false }
    }

    /// Draws with this seed instead of 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Keeps the share of each class, or of each decile of a number, on both sides.
    pub fn stratified(self) -> Self {
        Self { stratified: true, ..self }
    }
}

impl Splitter for ShuffleSplit {
    fn plan<'a>(&'a self, population: &'a Population) -> Result<Plan<'a>> {
        require_draws("the number of splits", self.count, 1)?;
        let mut holdout = Holdout::new(population.len(), self.test_share)?;
        if self.stratified {
            holdout = holdout.stratified(population)?;
        }
        let make = move |index| {
            let [_, mut test] = holdout.draw(self.seed, index);
            test.sort_unstable();
            Fold::testing(test, population.len())
        };
        let kind = if self.stratified { "stratified" } else { "random" };
        let description = format!("{} {kind} splits with seed {}", self.count, self.seed);
        Ok(Plan::each(self.count, description, make).training_on_rest())
    }
}

/// Tests each row alone. Least squares and ridge need no refitting where a closed form is exact.
#[derive(Clone, Copy, Debug)]
pub struct LeaveOneOut;

impl Splitter for LeaveOneOut {
    fn plan<'a>(&'a self, population: &'a Population) -> Result<Plan<'a>> {
        let rows = population.len();
        require::at_least("the data", rows, 2)?;
        let make = move |row| Fold::testing(vec![row as u32], rows);
        let mut plan = Plan::each(rows, "leave-one-out".into(), make).training_on_rest();
        plan.is_leave_one_out = true;
        Ok(plan)
    }
}

/// Samples of the rows drawn with replacement.
///
/// As a splitter, it trains on each sample and tests on the rows that the sample missed. It also
/// gives confidence intervals.
#[derive(Clone, Copy, Debug)]
pub struct Bootstrap {
    pub(crate) count: usize,
    pub(crate) seed: u64,
}

impl Bootstrap {
    /// `count` samples.
    pub fn new(count: usize) -> Self {
        Self { count, seed: 0 }
    }

    /// Draws with this seed instead of 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// `rows` positions drawn with replacement, ascending, and those never drawn.
    pub(crate) fn draw(random: &mut Random, rows: usize) -> Fold {
        let mut times = vec![0u32; rows];
        (0..rows).for_each(|_| times[random.below(rows)] += 1);
        // Each position is written where its run starts, and the running maximum fills the runs.
        let (mut sample, mut missed) = (vec![0; rows + 1], vec![0; rows + 1]);
        let (mut drawn, mut skipped) = (0, 0);
        for (position, &times) in (0u32..).zip(&times) {
            (sample[drawn], missed[skipped]) = (position, position);
            drawn += times as usize;
            skipped += usize::from(times == 0);
        }
        sample.truncate(rows);
        missed.truncate(skipped);
        let mut latest = 0;
        for position in &mut sample {
            latest = latest.max(*position);
            *position = latest;
        }
        Fold { train: Rows::from(sample), test: Rows::from(missed) }
    }
}

impl Splitter for Bootstrap {
    fn plan<'a>(&'a self, population: &'a Population) -> Result<Plan<'a>> {
        require_draws("the number of samples", self.count, 1)?;
        require::at_least("the data", population.len(), 2)?;
        let make = move |index| {
            let mut random = Random::stream(self.seed, index as u64);
            loop {
                let fold = Self::draw(&mut random, population.len());
                if !fold.test.is_empty() {
                    return fold;
                }
            }
        };
        let description = format!("{} bootstrap samples with seed {}", self.count, self.seed);
        Ok(Plan::each(self.count, description, make))
    }
}
