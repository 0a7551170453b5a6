//! Metrics of the order in which scores put the rows.

use std::borrow::Cow;

use fitcheck_core::stats::{exceedance, sort_key, sorted_by_key};
use fitcheck_core::{Predictions, Result, bulk};

use super::{Metric, Outcomes, Undefined};

/// The rows in falling order of their score for one class.
pub(super) struct Ranking {
    rows: Vec<Ranked>,
    pub(super) steps: Vec<Step>,
    pub(super) positives: f64,
    pub(super) negatives: f64,
}

/// A row's score, its index, and whether it is positive.
type Ranked = (f64, u32, bool);

/// The weight of the rows that score at least `score`.
#[derive(Clone, Copy, Default)]
pub(super) struct Step {
    pub(super) score: f64,
    pub(super) positives: f64,
    pub(super) negatives: f64,
}

impl Step {
    pub(super) fn precision(&self) -> f64 {
        self.positives / (self.positives + self.negatives)
    }
}

/// Each row's score for `class`.
///
/// Probabilities run out of digits near 1, so there a row is ranked by the reciprocal of the other
/// classes' probability. [`threshold`] undoes that.
fn scores(predicted: &Predictions, class: usize) -> Result<Cow<'_, [f64]>> {
    if let Predictions::Numbers(scores) = predicted {
        return Ok(scores.into());
    }
    let all = predicted.probabilities()?;
    let score = |(row, &own): (usize, &f64)| {
        if own < 1.0 - 1e-12 {
            return own;
        }
        let others = (0..all.ncols()).filter(|&other| other != class);
        others.map(|other| all[[row, other]]).sum::<f64>().max(f64::MIN_POSITIVE).recip()
    };
    Ok(all.column(class).iter().enumerate().map(score).collect())
}

/// A step's score in the caller's terms.
pub(super) fn threshold(predicted: &Predictions, score: f64) -> f64 {
    match predicted {
        Predictions::Classes { .. } if score > 1.0 => 1.0 - score.recip(),
        _ => score,
    }
}

/// The classes that are each set against the rest.
fn positive_classes(outcomes: Outcomes<'_>) -> Result<std::ops::Range<usize>> {
    let count = outcomes.observed.classes()?.len();
    Ok(usize::from(count == 2)..count)
}

/// The area under the ROC or the precision-recall curve.
pub(super) fn area(metric: &Metric, outcomes: Outcomes<'_>) -> Result<Result<f64, Undefined>> {
    let classes = positive_classes(outcomes)?;
    let mut total = 0.0;
    for class in classes.clone() {
        let area = if *metric == Metric::RocAuc && outcomes.weights.is_none() {
            exceedance(
                &scores(outcomes.predicted, class)?,
                outcomes.observed.codes()?,
                class as u32,
            )
        } else {
            Ranking::new(outcomes, class)?.map(|ranking| ranking.area(metric))
        };
        let Some(area) = area else { return Ok(Err(Undefined::ONE_CLASS)) };
        total += area;
    }
    Ok(Ok(total / classes.len() as f64))
}

/// The area, where it is defined, and how fast it changes with each row's weight.
pub(super) fn area_and_slopes(
    metric: &Metric,
    outcomes: Outcomes<'_>,
) -> Result<Option<(f64, Vec<f64>)>> {
    let (classes, codes) = (positive_classes(outcomes)?, outcomes.observed.codes()?);
    let (mut total, mut slopes) = (0.0, vec![0.0; codes.len()]);
    for class in classes.clone() {
        let Some(ranking) = Ranking::new(outcomes, class)? else { return Ok(None) };
        let area = ranking.area(metric);
        total += area;
        for (tied, by_side) in ranking.ties().zip(ranking.slopes(metric, area)) {
            for &(_, row, is_positive) in tied {
                slopes[row as usize] += by_side[usize::from(is_positive)] / classes.len() as f64;
            }
        }
    }
    Ok(Some((total / classes.len() as f64, slopes)))
}

impl Ranking {
    /// `None` unless both `class` and the rest have some weight.
    pub(super) fn new(outcomes: Outcomes<'_>, class: usize) -> Result<Option<Self>> {
        let (codes, scores) = (outcomes.observed.codes()?, scores(outcomes.predicted, class)?);
        let mut rows = bulk::filled(scores.len(), bulk::TASK, |start, rows: &mut [Ranked]| {
            for (ranked, row) in rows.iter_mut().zip(start..) {
                // Adding zero turns -0 into 0.
                *ranked = (scores[row] + 0.0, row as u32, codes[row] as usize == class);
            }
        });
        if let Some(weights) = outcomes.weights.filter(|weights| weights.contains(&0.0)) {
            rows.retain(|&(_, row, _)| weights[row as usize] > 0.0);
        }
        let rows = sorted_by_key(&rows, |&(score, ..)| !sort_key(score));
        let weights =
            outcomes.weights.map(|all| bulk::mapped(&rows, |&(_, row, _)| all[row as usize]));
        let (mut steps, mut step) = (bulk::room(rows.len()), Step::default());
        for (place, &(score, _, is_positive)) in rows.iter().enumerate() {
            let (weight, positive) =
                (weights.as_ref().map_or(1.0, |all| all[place]), f64::from(is_positive));
            step.score = score;
            step.positives += weight * positive;
            step.negatives += weight * (1.0 - positive);
            if rows.get(place + 1).is_none_or(|next| next.0 != score) {
                steps.push(step);
            }
        }
        let Step { positives, negatives, .. } = step;
        Ok((positives > 0.0 && negatives > 0.0).then_some(Self {
            rows,
            steps,
            positives,
            negatives,
        }))
    }

    fn ties(&self) -> impl Iterator<Item = &[Ranked]> {
        self.rows.chunk_by(|a, b| a.0 == b.0)
    }

    /// Each step, with the one before it.
    fn rises(&self) -> impl DoubleEndedIterator<Item = (Step, Step)> {
        let before =
            |step: usize| step.checked_sub(1).map_or_else(Step::default, |i| self.steps[i]);
        (0..self.steps.len()).map(move |step| (before(step), self.steps[step]))
    }

    /// The share of the negatives that the positives at this step outrank.
    fn outranked(&self, (before, step): (Step, Step)) -> f64 {
        1.0 - (before.negatives + step.negatives) / 2.0 / self.negatives
    }

    pub(super) fn area(&self, metric: &Metric) -> f64 {
        let slice = |(before, step): (Step, Step)| {
            let height = match metric {
                Metric::RocAuc => self.outranked((before, step)),
                _ => step.precision(),
            };
            (step.positives - before.positives) * height
        };
        (self.rises().map(slice).sum::<f64>() / self.positives).min(1.0)
    }

    /// The area's derivative by the weight of a negative and of a positive row, at each step.
    ///
    /// For ROC these are the placements of DeLong, DeLong and Clarke-Pearson (1988).
    fn slopes(&self, metric: &Metric, area: f64) -> Vec<[f64; 2]> {
        // What a row does to the precision at its own step and at all later ones.
        let (mut harm, mut help) = (0.0, 0.0);
        let slope = |(before, step): (Step, Step)| {
            if *metric == Metric::RocAuc {
                let above = (before.positives + step.positives) / 2.0 / self.positives;
                let below = self.outranked((before, step));
                return [(above - area) / self.negatives, (below - area) / self.positives];
            }
            let pull = (step.positives - before.positives) / (step.positives + step.negatives);
            harm += pull * step.precision();
            help += pull * (1.0 - step.precision());
            [-harm / self.positives, (step.precision() - area + help) / self.positives]
        };
        let mut slopes: Vec<_> = self.rises().rev().map(slope).collect();
        slopes.reverse();
        slopes
    }
}
