//! Whether a score beats what shuffled responses get.

use std::fmt;

use fitcheck_core::output::{TextTable, p_value};
use fitcheck_core::{
    Error, Estimator, Random, Response, Result, Rows, Target, Warning, WarningKind,
};
use rayon::prelude::*;
use serde::Serialize;

use crate::run::{Candidates, Fits, Ledger, Run, mean_and_std};
use crate::split::{Dependence, Population, require_draws};
use crate::{Metric, Validation, text};

/// The result of [`Validation::permutation_test`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PermutationTest {
    /// How many rows were used.
    pub n: usize,
    /// The folds, in words.
    pub splitter: String,
    /// The metric.
    pub metric: Metric,
    /// The [estimate](crate::Score::estimate) for the real response.
    pub score: f64,
    /// The estimate for each shuffled response; NaN where undefined.
    pub permuted_scores: Vec<f64>,
    /// The chance of a score at least as good, were the response unrelated to the predictors.
    pub p_value: f64,
    /// The warnings for the real response, and a count of undefined scores.
    pub warnings: Vec<Warning>,
}

/// Cross-validates on the given response, which has a value for each of the caller's rows.
type Rerun<'a> = dyn Fn(&Validation<'_>, &Target) -> Result<Ledger> + Sync + 'a;

impl Validation<'_> {
    /// Tests whether the score beats chance, by cross-validating on `count` shuffles of `y`.
    ///
    /// ```text
    /// p = (1 + shuffles that score at least as well) / (1 + count)
    /// ```
    ///
    /// With group folds, `y` is shuffled within groups, or among them if each has one value.
    /// Reference: Ojala and Garriga (2010), *Journal of Machine Learning Research* 11, 1833-1863.
    ///
    /// ```
    /// # use fitcheck_models::prelude::*;
    /// # use fitcheck_validate::prelude::*;
    /// # let x = ndarray::Array2::from_shape_fn((40, 1), |(row, _)| row as f64);
    /// # let y: Vec<f64> = (0..40).map(|row| (row + [2, 0, 0, 2][row % 4]) as f64).collect();
    /// let test = Validation::new(5, Rmse).permutation_test(&Ridge::new(1.0), &x, &y, 99)?;
    /// assert_eq!(test.p_value, 0.01);
    /// # Ok::<(), fitcheck_core::Error>(())
    /// ```
    pub fn permutation_test<E: Estimator>(
        &self,
        estimator: &E,
        x: &E::Input,
        y: &(impl Response<E::Input> + ?Sized),
        count: usize,
    ) -> Result<PermutationTest> {
        let dataset = self.dataset(estimator, x, y)?;
        let view = self.view(&dataset);
        let rerun = |validation: &Validation<'_>, target: &Target| {
            validation.ledger(&Candidates::one(estimator, view.clone().with_target(target)?))
        };
        self.permute(&Population::of(&view)?, &rerun, count, dataset.warning())
    }

    fn ledger(&self, fits: &dyn Fits) -> Result<Ledger> {
        Ok(Run::new(self, fits, &fits.population()?)?.evaluate()?.remove(0))
    }

    fn permute(
        &self,
        population: &Population,
        rerun: &Rerun<'_>,
        count: usize,
        dropped: Option<Warning>,
    ) -> Result<PermutationTest> {
        require_draws("the number of permutations", count, 1)?;
        let plan = self.splitter.plan(population)?;
        let meter = self.meter((count + 1) * plan.count);
        let mut inner = self.by_first_metric().silent();
        inner.train_scores = false;
        let run = |sources: &[u32]| {
            let mut by_row = vec![0; population.total];
            population.rows.iter().zip(sources).for_each(|(row, &source)| by_row[row] = source);
            let ledger = rerun(&inner, &population.target.gather(&by_row.into()))?;
            meter.advance(plan.count);
            Ok::<_, Error>(ledger)
        };
        let in_place: Vec<u32> = (0..population.len() as u32).collect();
        let real = run(&in_place)?;
        let metric = real.accounts[0].metric.clone();
        let score = real.accounts[0].test.estimate(&metric).map_err(|why| why.error(&metric))?;

        let groups = match &plan.dependence {
            Dependence::Groups(groups) => groups,
            _ => std::slice::from_ref(&in_place),
        };
        let among = groups.len() > 1 && groups.iter().all(|group| is_constant(population, group));
        let permuted = |index: usize| {
            let sources = shuffle(groups, among, Random::stream(!self.seed, index as u64));
            let ledger =
                run(&sources).map_err(|e| e.within(format!("permutation {}", index + 1)))?;
            Ok(ledger.accounts[0].estimate())
        };
        // Rounds bound the memory, since a thread that waits inside one run may start another.
        let round = ((1 << 20) / population.len()).clamp(1, 64);
        let mut permuted_scores = Vec::with_capacity(count);
        for start in (0..count).step_by(round) {
            let scores: Vec<_> =
                (start..count.min(start + round)).into_par_iter().map(permuted).collect();
            permuted_scores.extend(scores.into_iter().collect::<Result<Vec<f64>>>()?);
        }

        let is_worse = |&&other: &&f64| metric.better().gain(score, other) > 1e-12 * score.abs();
        let as_good = count - permuted_scores.iter().filter(is_worse).count();
        let mut warnings: Vec<_> = dropped.into_iter().chain(real.warnings()).collect();
        let undefined = permuted_scores.iter().filter(|score| score.is_nan()).count();
        if undefined > 0 {
            let message = format!(
                "{metric} is undefined for {undefined} of {count} shuffles, which count as scoring \
                 at least as well"
            );
            warnings.push(Warning::new(WarningKind::UndefinedScore, message));
        }
        Ok(PermutationTest {
            n: population.len(),
            splitter: plan.description.clone(),
            metric,
            score,
            permuted_scores,
            p_value: (1 + as_good) as f64 / (1 + count) as f64,
            warnings,
        })
    }
}

fn is_constant(population: &Population, group: &[u32]) -> bool {
    let values = |positions: Vec<u32>| population.target.gather(&Rows::from(positions));
    values(group.to_vec()) == values(vec![group[0]; group.len()])
}

/// The position that each position takes its response from: in its group, or `among` groups.
fn shuffle(groups: &[Vec<u32>], among: bool, mut random: Random) -> Vec<u32> {
    let mut sources = vec![0; groups.iter().map(Vec::len).sum()];
    let mut donors: Vec<_> = groups.iter().collect();
    if among {
        random.shuffle(&mut donors);
    }
    for (group, donor) in groups.iter().zip(donors) {
        let mut donor = donor.clone();
        random.shuffle(&mut donor);
        for (&position, &source) in group.iter().zip(donor.iter().cycle()) {
            sources[position as usize] = source;
        }
    }
    sources
}

impl fmt::Display for PermutationTest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table =
            TextTable::new(["metric", "estimate", "shuffles", "their mean", "their sd", "p"]);
        let (mean, std) = mean_and_std(&self.permuted_scores);
        let [score, mean, std] = [self.score, mean, std].map(text::number);
        let count = self.permuted_scores.len().to_string();
        table.row([self.metric.to_string(), score, count, mean, std, p_value(self.p_value)]);
        write!(f, "Permutation test on {} rows by {}\n\n{table}", self.n, self.splitter)?;
        text::warnings(f, &self.warnings)
    }
}
