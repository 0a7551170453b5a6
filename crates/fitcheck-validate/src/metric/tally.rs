//! Sums from which a metric follows, and which add up across folds.

use fitcheck_core::{Error, ErrorKind, Result};
use rayon::prelude::*;

use super::counts::Counts;
use super::{Metric, Outcomes, ranking};

/// Why a score has no value. It is cheap, since every fold of a leave-one-out run may have one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Undefined(pub(crate) &'static str);

impl Undefined {
    pub(crate) const NO_ROWS: Self = Self("no scored row has any weight");
    pub(super) const ONE_CLASS: Self = Self("a class has no rows");

    pub(crate) fn error(self, metric: &Metric) -> Error {
        let problem = format!("{metric} is undefined, as {}", self.0);
        Error::new(ErrorKind::Undefined, problem, "score more rows together, or use another metric")
    }
}

/// What is kept of some scored rows.
#[derive(Clone, Debug)]
pub(crate) enum Tally {
    /// Nothing that can be scored.
    Empty(Undefined),
    /// A weighted sum of the rows' losses or, for a metric that does not pool, of fold scores.
    Mean {
        weight: f64,
        total: f64,
    },
    /// The sum of squared errors, and the spread of what was observed.
    Explained {
        errors: f64,
        spread: Spread,
    },
    Counts(Counts),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Spread {
    weight: f64,
    pub(super) mean: f64,
    pub(super) squares: f64,
}

impl Tally {
    pub(crate) const EMPTY: Self = Self::Empty(Undefined::NO_ROWS);

    pub(crate) fn of(metric: &Metric, outcomes: Outcomes<'_>) -> Result<Self> {
        let count = outcomes.observed.len();
        let weight =
            outcomes.weights.map_or(count as f64, |weights| sum(count, |row| weights[row]));
        if weight == 0.0 {
            return Ok(Self::EMPTY);
        }
        let of_fold = |score: Result<f64, Undefined>| {
            score.map_or_else(Self::Empty, |total| Self::Mean { weight: 1.0, total })
        };
        Ok(match metric {
            Metric::OfClass(metric, class) => {
                Self::of(metric, outcomes.one_against_rest(class)?.outcomes())?
            }
            Metric::Custom(custom) => of_fold(match (custom.score)(outcomes) {
                Ok(score) if score.is_finite() => Ok(score),
                Err(error) if error.kind() != ErrorKind::Undefined => return Err(error),
                _ => Err(Undefined("the closure gives no finite number")),
            }),
            Metric::RocAuc | Metric::AveragePrecision => of_fold(ranking::area(metric, outcomes)?),
            Metric::LogLoss | Metric::Brier | Metric::Rmse | Metric::Mse | Metric::Mae => {
                Self::Mean {
                    weight,
                    total: finite(with_losses(metric, outcomes, Total(outcomes))?)?,
                }
            }
            Metric::R2 => Self::Explained {
                errors: finite(with_losses(metric, outcomes, Total(outcomes))?)?,
                spread: Spread::of(outcomes, weight)?,
            },
            _ => Self::Counts(Counts::of(metric, outcomes)?),
        })
    }

    /// The spread of the observed values, if the metric is relative to it and there is any.
    pub(super) fn spread(metric: &Metric, outcomes: Outcomes<'_>) -> Result<Option<Spread>> {
        Ok(match (*metric == Metric::R2).then(|| Self::of(metric, outcomes)).transpose()? {
            Some(Self::Explained { spread, .. }) if spread.squares > 0.0 => Some(spread),
            _ => None,
        })
    }

    pub(crate) fn add(&mut self, other: Self) {
        match (self, other) {
            (own @ Self::Empty(_), other) => *own = other,
            (Self::Mean { weight, total }, Self::Mean { weight: more_weight, total: more }) => {
                *weight += more_weight;
                *total += more;
            }
            (
                Self::Explained { errors, spread },
                Self::Explained { errors: more, spread: other },
            ) => {
                *errors += more;
                spread.add(other);
            }
            (Self::Counts(counts), Self::Counts(more)) => counts.add(&more),
            _ => {}
        }
    }

    pub(crate) fn value(&self, metric: &Metric) -> Result<f64, Undefined> {
        match (self, metric.inner()) {
            (Self::Empty(why), _) => Err(*why),
            (Self::Mean { weight, total }, Metric::Rmse) => Ok((total / weight).sqrt()),
            (Self::Mean { weight, total }, _) => Ok(total / weight),
            (Self::Explained { spread, .. }, _) if spread.squares == 0.0 => {
                Err(Undefined("the observed values are all equal"))
            }
            (Self::Explained { errors, spread }, _) => Ok(1.0 - errors / spread.squares),
            (Self::Counts(counts), metric) => counts.value(metric),
        }
    }
}

impl Spread {
    fn of(outcomes: Outcomes<'_>, weight: f64) -> Result<Self> {
        let values = outcomes.observed.numbers()?;
        // Measured from one of the values, a constant sample has exactly no spread.
        let origin = (0..values.len()).find(|&row| outcomes.weight(row) > 0.0);
        let origin = origin.map_or(0.0, |row| values[row]);
        let shift = Total(outcomes).visit(|row| values[row] - origin) / weight;
        let squares = Total(outcomes).visit(|row| (values[row] - origin - shift).powi(2));
        Ok(Self { weight, mean: origin + shift, squares: finite(squares)? })
    }

    fn add(&mut self, other: Self) {
        let (gap, share) = (other.mean - self.mean, other.weight / (self.weight + other.weight));
        self.squares += other.squares + gap * gap * self.weight * share;
        self.mean += gap * share;
        self.weight += other.weight;
    }
}

fn finite(total: f64) -> Result<f64> {
    let overflow = || {
        let problem = "the sum of the errors is too large to hold";
        Error::new(ErrorKind::NotFinite, problem, "give the response in larger units")
    };
    if total.is_finite() { Ok(total) } else { Err(overflow()) }
}

/// The sum of `count` terms, added in an order that does not depend on the threads.
#[inline]
pub(super) fn sum(count: usize, term: impl Fn(usize) -> f64 + Sync) -> f64 {
    const TASK: usize = 1 << 16;
    if count <= TASK {
        return sum_in_lanes(count, term);
    }
    let part = |start: usize| sum_in_lanes(TASK.min(count - start), |row| term(start + row));
    (0..count).into_par_iter().step_by(TASK).map(part).collect::<Vec<_>>().iter().sum()
}

/// Four lanes keep it from waiting on each addition.
#[inline]
fn sum_in_lanes(count: usize, term: impl Fn(usize) -> f64) -> f64 {
    let mut lanes = [0.0; 4];
    for block in 0..count / 4 {
        for (lane, total) in lanes.iter_mut().enumerate() {
            *total += term(4 * block + lane);
        }
    }
    (count / 4 * 4..count).fold((lanes[0] + lanes[1]) + (lanes[2] + lanes[3]), |a, b| a + term(b))
}

/// Something to do with the loss of each row. It is a trait so that each loss is inlined.
trait LossVisitor {
    type Output;
    fn visit(self, loss: impl Fn(usize) -> f64 + Sync) -> Self::Output;
}

/// The weighted sum.
struct Total<'a>(Outcomes<'a>);

impl LossVisitor for Total<'_> {
    type Output = f64;

    fn visit(self, loss: impl Fn(usize) -> f64 + Sync) -> f64 {
        match self.0.weights {
            Some(weights) => sum(weights.len(), |row| weights[row] * loss(row)),
            None => sum(self.0.observed.len(), loss),
        }
    }
}

/// The list of this many.
struct Collect(usize);

impl LossVisitor for Collect {
    type Output = Vec<f64>;

    fn visit(self, loss: impl Fn(usize) -> f64 + Sync) -> Vec<f64> {
        (0..self.0).map(loss).collect()
    }
}

/// Each row's loss under a metric that is built on them.
pub(crate) fn losses(metric: &Metric, outcomes: Outcomes<'_>) -> Result<Vec<f64>> {
    with_losses(metric, outcomes, Collect(outcomes.observed.len()))
}

fn with_losses<V: LossVisitor>(
    metric: &Metric,
    outcomes: Outcomes<'_>,
    visitor: V,
) -> Result<V::Output> {
    if matches!(metric, Metric::LogLoss | Metric::Brier) {
        let (codes, chances) = (outcomes.observed.codes()?, outcomes.predicted.probabilities()?);
        let half = if chances.ncols() == 2 { 0.5 } else { 1.0 };
        let miss = |row: usize, class: usize| {
            (chances[[row, class]] - f64::from(class == codes[row] as usize)).powi(2)
        };
        return Ok(match metric {
            Metric::LogLoss => visitor.visit(|row| {
                0.0 - chances[[row, codes[row] as usize]].clamp(f64::EPSILON, 1.0).ln()
            }),
            _ => visitor.visit(|row| {
                half * (0..chances.ncols()).map(|class| miss(row, class)).sum::<f64>()
            }),
        });
    }
    let (observed, predicted) = (outcomes.observed.numbers()?, outcomes.predicted.numbers()?);
    Ok(match metric {
        Metric::Mae => visitor.visit(|row| (observed[row] - predicted[row]).abs()),
        _ => visitor.visit(|row| (observed[row] - predicted[row]).powi(2)),
    })
}
