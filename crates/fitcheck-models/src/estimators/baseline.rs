//! Models that ignore the predictors: the score to beat.

use std::fmt;

use fitcheck_core::estimator::{Classification, Regression};
use fitcheck_core::matrix::Impute;
use fitcheck_core::output::{TextTable, significant};
use fitcheck_core::{
    Classes, Error, ErrorKind, Estimator, Matrix, Model, Predictions, Result, View, require,
};
use ndarray::Array2;
use serde::{Deserialize, Serialize};

/// Predicts the (weighted) mean of the training response.
///
/// ```
/// use fitcheck_models::prelude::*;
///
/// let x = ndarray::Array2::zeros((3, 1));
/// assert_eq!(MeanBaseline.fit(&x, &[1, 2, 6])?.predict(&x)?[0], 3.0);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeanBaseline;

/// A fitted [`MeanBaseline`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MeanFit {
    mean: f64,
}

fn nothing_to_learn() -> Error {
    Error::new(ErrorKind::TooFewValues, "no training row has any weight", "give at least one")
}

impl Estimator for MeanBaseline {
    type Input = Matrix;
    type Kind = Regression;
    type Model = MeanFit;

    fn fit_view(&self, view: &View<'_>) -> Result<MeanFit> {
        let mean = Impute::Mean.value(view.target()?.numbers()?, view.weights().as_deref());
        Ok(MeanFit { mean: mean.ok_or_else(nothing_to_learn)? })
    }
}

impl Model for MeanFit {
    type Input = Matrix;

    fn predict_view(&self, view: &View<'_>) -> Result<Predictions> {
        Ok(Predictions::Numbers(vec![self.mean; view.row_count()]))
    }
}

impl fmt::Display for MeanFit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Always the mean, {}", significant(self.mean, 6))
    }
}

/// Predicts the commonest training class, with the classes' shares as probabilities.
///
/// ```
/// use fitcheck_models::prelude::*;
///
/// let x = ndarray::Array2::zeros((4, 1));
/// let fit = MajorityBaseline.fit(&x, &['a', 'b', 'b', 'b'])?;
/// assert_eq!((fit.predict(&x)?[0], fit.predict_proba(&x)?[[0, 1]]), ('b', 0.75));
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MajorityBaseline;

/// A fitted [`MajorityBaseline`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MajorityFit {
    classes: Classes,
    shares: Vec<f64>,
}

impl Estimator for MajorityBaseline {
    type Input = Matrix;
    type Kind = Classification;
    type Model = MajorityFit;

    fn fit_view(&self, view: &View<'_>) -> Result<MajorityFit> {
        let totals = view.class_totals()?;
        let sum = Some(totals.iter().sum::<f64>())
            .filter(|&sum| sum > 0.0)
            .ok_or_else(nothing_to_learn)?;
        let shares = totals.iter().map(|total| total / sum).collect();
        Ok(MajorityFit { classes: view.classes()?.clone(), shares })
    }
}

impl Model for MajorityFit {
    type Input = Matrix;

    fn predict_view(&self, view: &View<'_>) -> Result<Predictions> {
        require::columns(self.shares.len(), self.classes.len())?;
        let shape = (view.row_count(), self.shares.len());
        let probabilities = Array2::from_shape_fn(shape, |(_, class)| self.shares[class]);
        Ok(Predictions::from_probabilities(self.classes.clone(), probabilities))
    }
}

impl fmt::Display for MajorityFit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = TextTable::new(["class", "share"]);
        for (class, share) in self.classes.iter().zip(&self.shares) {
            table.row([class.to_string(), format!("{share:.4}")]);
        }
        write!(f, "Always the commonest class\n{table}")
    }
}
