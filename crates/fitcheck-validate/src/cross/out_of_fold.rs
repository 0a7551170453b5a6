//! Each row's prediction by a model that did not train on it.

use fitcheck_core::data::LabelType;
use fitcheck_core::{Error, ErrorKind, Predictions, Result, Rows, Target};
use ndarray::Array2;
use serde::Serialize;

use crate::metric::gather;
use crate::split::{Dependence, Population};
use crate::{CalibrationCurve, ConfusionMatrix, Metric, Outcomes, PrecisionRecallCurve, RocCurve};

/// Each tested row's prediction by a model that did not train on it.
///
/// A row that is tested more than once has the prediction of its first fold. All lists run parallel
/// to `rows`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct OutOfFold {
    /// The indices of the rows in the caller's data, ascending.
    pub rows: Vec<usize>,
    /// The index of the fold that tested each.
    pub folds: Vec<u32>,
    /// What was observed.
    pub observed: Target,
    /// What was predicted. Probabilities have a column for every class of the response.
    pub predicted: Predictions,
    /// The weights, if there are any.
    pub weights: Option<Vec<f64>>,
}

impl OutOfFold {
    /// The score of all these rows together.
    pub fn score(&self, metric: Metric) -> Result<f64> {
        self.outcomes().score(&metric)
    }

    /// See [`residuals`](crate::residuals).
    pub fn residuals(&self) -> Result<Vec<f64>> {
        self.outcomes().residuals()
    }

    /// See [`confusion_matrix`](crate::confusion_matrix).
    pub fn confusion_matrix(&self) -> Result<ConfusionMatrix> {
        self.outcomes().confusion_matrix()
    }

    /// See [`roc_curve`](crate::roc_curve).
    pub fn roc_curve(&self) -> Result<RocCurve> {
        self.outcomes().roc_curve()
    }

    /// See [`precision_recall_curve`](crate::precision_recall_curve).
    pub fn precision_recall_curve(&self) -> Result<PrecisionRecallCurve> {
        self.outcomes().precision_recall_curve()
    }

    /// See [`calibration_curve`](crate::calibration_curve).
    pub fn calibration_curve(&self, bins: usize) -> Result<CalibrationCurve> {
        self.outcomes().calibration_curve(bins)
    }

    /// The two-class problem of `class` against all others, for the curves.
    pub fn of_class(&self, class: impl LabelType) -> Result<Self> {
        let two = self.outcomes().one_against_rest(&class.to_label())?;
        let (rows, folds) = (self.rows.clone(), self.folds.clone());
        Ok(Self {
            rows,
            folds,
            observed: two.observed,
            predicted: two.predicted,
            weights: two.weights,
        })
    }

    pub(super) fn outcomes(&self) -> Outcomes<'_> {
        let weights = self.weights.as_deref();
        Outcomes { observed: &self.observed, predicted: &self.predicted, weights }
    }
}

/// Out-of-fold predictions under construction, by position.
pub(crate) struct Assembly {
    folds: Vec<u32>,
    predicted: Predictions,
}

const UNTESTED: u32 = u32::MAX;

impl Assembly {
    pub(crate) fn new(population: &Population) -> Self {
        let count = population.len();
        let predicted = match &population.target {
            Target::Numbers(_) => Predictions::Numbers(vec![0.0; count]),
            Target::Classes { classes, .. } => Predictions::Classes {
                codes: vec![0; count],
                classes: classes.clone(),
                probabilities: None,
            },
        };
        Self { folds: vec![UNTESTED; count], predicted }
    }

    /// Takes a fold's checked predictions, for the rows that have none yet.
    pub(crate) fn place(&mut self, fold: usize, positions: &Rows, predicted: &Predictions) {
        let folds = &mut self.folds;
        match (&mut self.predicted, predicted) {
            (Predictions::Numbers(all), Predictions::Numbers(own)) => {
                claim(folds, fold, positions, |row, position| all[position] = own[row]);
            }
            (
                Predictions::Classes { codes, probabilities, .. },
                Predictions::Classes { codes: own_codes, probabilities: own, .. },
            ) => {
                // Probabilities are kept only if every fold gives them.
                match own {
                    None => *probabilities = None,
                    Some(own)
                        if probabilities.is_none() && folds.iter().all(|&f| f == UNTESTED) =>
                    {
                        *probabilities =
                            Some(fitcheck_core::matrix::zeros(folds.len(), own.ncols()));
                    }
                    Some(_) => {}
                }
                let (own, width) =
                    own.as_ref().map(|own| (own.as_standard_layout(), own.ncols())).unzip();
                let own = own.as_ref().and_then(|own| own.as_slice()).unwrap_or_default();
                let all = probabilities.as_mut().and_then(Array2::as_slice_mut);
                let (all, width) = all.zip(width).unwrap_or_default();
                claim(folds, fold, positions, |row, position| {
                    codes[position] = own_codes[row];
                    (0..width)
                        .for_each(|class| all[position * width + class] = own[row * width + class]);
                });
            }
            _ => {}
        }
    }

    /// Takes the predictions of a leave-one-out run.
    pub(crate) fn fill(&mut self, predicted: Predictions) {
        self.folds.iter_mut().zip(0..).for_each(|(fold, index)| *fold = index);
        self.predicted = predicted;
    }

    /// The tested rows, and the cluster of each if their errors may move together.
    pub(super) fn finish(
        mut self,
        population: &Population,
        dependence: &Dependence,
    ) -> Result<(OutOfFold, Option<Vec<u32>>)> {
        let (mut tested, mut rows) = (Rows::all(self.folds.len()), population.rows.to_vec());
        if self.folds.contains(&UNTESTED) {
            tested = tested.iter().filter(|&position| self.folds[position] != UNTESTED).collect();
            self.predicted = gather(&self.predicted, &tested);
            (self.folds, rows) = (tested.gather(&self.folds), tested.gather(&rows));
        }
        if tested.is_empty() {
            let problem = "every test row has a level that its training rows lack";
            let remedy = "leave out the column that names rows or groups";
            return Err(Error::new(ErrorKind::UnseenLevel, problem, remedy));
        }
        let clusters = match dependence {
            Dependence::None => None,
            Dependence::Folds => Some(self.folds.clone()),
            Dependence::Groups(groups) => {
                let mut group_of = vec![0; population.len()];
                for (members, group) in groups.iter().zip(0..) {
                    members.iter().for_each(|&position| group_of[position as usize] = group);
                }
                Some(tested.gather(&group_of))
            }
        };
        let (observed, weights) = population.gather(&tested);
        let Self { folds, predicted } = self;
        Ok((OutOfFold { rows, folds, observed, predicted, weights }, clusters))
    }
}

/// Gives the untested `positions` to `fold`, and calls `copy` with each one's index and position.
fn claim(folds: &mut [u32], fold: usize, positions: &Rows, mut copy: impl FnMut(usize, usize)) {
    positions.iter().enumerate().for_each(|(row, position)| {
        if folds[position] == UNTESTED {
            folds[position] = fold as u32;
            copy(row, position);
        }
    });
}
