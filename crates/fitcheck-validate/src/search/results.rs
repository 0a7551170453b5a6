//! The scores of a search's settings, and the choice among them.

use std::fmt;

use fitcheck_core::output::TextTable;
use fitcheck_core::{Result, Warning, require};
use serde::Serialize;

use crate::run::{Fits, Ledger, Run, mean_and_std, merged_warnings};
use crate::{Better, Metric, Validation, text};

/// The scores of every setting of a [`Search`](crate::Search).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SearchResults {
    /// How many rows were used.
    pub n: usize,
    /// The folds, in words.
    pub splitter: String,
    /// The metric.
    pub metric: Metric,
    /// Which way it improves.
    pub better: Better,
    /// The settings, in the order given.
    pub candidates: Vec<Candidate>,
    /// The index of the one with the best estimate.
    pub best: usize,
    /// The index of the one that was refitted: the best, unless a rule preferred a simpler one.
    pub chosen: usize,
    /// Unscored rows, undefined scores, and what the folds' models reported.
    pub warnings: Vec<Warning>,
}

/// The scores of one setting; NaN where undefined.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Candidate {
    /// The setting, as `Debug` prints it.
    pub setting: String,
    /// Its [estimate](crate::Score::estimate), by which settings are ranked.
    pub estimate: f64,
    /// Each fold's score on its test rows.
    pub scores: Vec<f64>,
    /// Their plain mean.
    pub mean: f64,
    /// Their standard deviation, dividing by the number of folds.
    pub std: f64,
    /// The standard error of their mean, as if folds were independent.
    pub standard_error: f64,
}

impl Validation<'_> {
    pub(super) fn search(
        &self,
        fits: &dyn Fits,
        settings: Vec<String>,
        complexities: Option<&[f64]>,
    ) -> Result<SearchResults> {
        let names: Vec<_> = settings.iter().map(|setting| format!("setting {setting}")).collect();
        let population = fits.population()?;
        let run = Run::new(self, fits, &population)?.of_series(&names);
        let ledgers = run.evaluate()?;
        let candidates: Vec<_> = settings.into_iter().zip(&ledgers).map(candidate).collect();
        let (metric, better) = (self.metrics[0].clone(), self.metrics[0].better());
        let gain = |a: usize, b: usize| better.gain(candidates[a].estimate, candidates[b].estimate);
        let defined = (0..candidates.len()).filter(|&index| !candidates[index].estimate.is_nan());
        let best =
            defined.clone().reduce(|best, next| if gain(next, best) > 0.0 { next } else { best });
        let best = match (best, ledgers[0].accounts[0].test.estimate(&metric)) {
            (None, Err(undefined)) => return Err(undefined.error(&metric).within("every setting")),
            (best, _) => best.unwrap_or(0),
        };
        let mut chosen = best;
        if let Some(complexities) = complexities {
            let slack = candidates[best].standard_error;
            let wanted = "two or more folds that each have a score";
            require::setting(
                "the best setting's standard error",
                "undefined",
                slack >= 0.0,
                wanted,
            )?;
            for index in defined.filter(|&index| gain(best, index) <= slack) {
                let is_level = complexities[index] == complexities[chosen];
                if complexities[index] < complexities[chosen]
                    || is_level && gain(index, chosen) > 0.0
                {
                    chosen = index;
                }
            }
        }
        let warnings: Vec<_> = ledgers.iter().map(Ledger::warnings).collect();
        Ok(SearchResults {
            n: population.len(),
            splitter: run.plan.description.clone(),
            metric,
            better,
            candidates,
            best,
            chosen,
            warnings: merged_warnings(&warnings, &names),
        })
    }
}

fn candidate((setting, ledger): (String, &Ledger)) -> Candidate {
    let account = &ledger.accounts[0];
    let scores = account.test.by_fold.clone();
    let (mean, std) = mean_and_std(&scores);
    let standard_error = std / (scores.len() as f64 - 1.0).sqrt();
    Candidate { setting, estimate: account.estimate(), scores, mean, std, standard_error }
}

impl SearchResults {
    /// The best estimate. Being the best of many, it flatters what new data will give.
    pub fn best_score(&self) -> f64 {
        self.candidates[self.best].estimate
    }

    pub(super) fn write_table(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header = ["setting", "estimate", "fold mean", "standard error", ""];
        let mut table = TextTable::new(header).left_aligned([0, 4]);
        for (index, candidate) in self.candidates.iter().enumerate() {
            let marks = [(self.best, "best"), (self.chosen, "chosen")];
            let marks: Vec<_> = marks.iter().filter(|mark| mark.0 == index).map(|m| m.1).collect();
            let numbers = [candidate.estimate, candidate.mean, candidate.standard_error];
            let cells = [candidate.setting.clone()].into_iter().chain(numbers.map(text::number));
            table.row(cells.chain([marks.join(", ")]));
        }
        write!(
            f,
            "Search for the best {} on {} rows by {}\n\n{table}",
            self.metric, self.n, self.splitter
        )
    }
}

impl fmt::Display for SearchResults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_table(f)?;
        text::warnings(f, &self.warnings)
    }
}
