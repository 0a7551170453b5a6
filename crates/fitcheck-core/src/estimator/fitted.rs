//! A fitted model that answers in the caller's own types.

use std::fmt;
use std::ops::Deref;

use ndarray::{Array1, Array2};
use serde::{Deserialize, Serialize};

use super::Model;
use crate::{Error, ErrorKind, Predictions, Result, Task, View, Warning, WarningKind, require};

/// An estimator's task as a type, which decides what `predict` returns.
pub trait Kind {
    /// The task.
    const TASK: Task;
    /// What a fitted model keeps in order to answer with labels of type `L`.
    type Output<L>;
    /// Keeps what is needed of the sorted `labels`.
    fn output<L>(labels: Vec<L>) -> Self::Output<L>;
}

/// The [`Kind`] of an estimator that predicts numbers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Regression;

/// The [`Kind`] of an estimator that predicts classes.
#[derive(Clone, Copy, Debug)]
pub struct Classification;

/// The [`Kind`] of an estimator whose task is chosen at run time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct EitherTask;

/// A classifier's sorted labels, in the caller's type.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Labeled<L>(Vec<L>);

impl Kind for Regression {
    const TASK: Task = Task::Regression;
    type Output<L> = Self;
    fn output<L>(_: Vec<L>) -> Self {
        Self
    }
}

impl Kind for Classification {
    const TASK: Task = Task::Classification;
    type Output<L> = Labeled<L>;
    fn output<L>(labels: Vec<L>) -> Labeled<L> {
        Labeled(labels)
    }
}

impl Kind for EitherTask {
    const TASK: Task = Task::Regression;
    type Output<L> = Self;
    fn output<L>(_: Vec<L>) -> Self {
        Self
    }
}

/// The result of [`Estimator::fit`](super::Estimator::fit). It dereferences to the model `M`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fitted<M, O = Regression> {
    model: M,
    output: O,
    dropped: Option<Warning>,
}

/// A fitted classifier whose labels have type `L`.
pub type Classifier<M, L> = Fitted<M, Labeled<L>>;

impl<M: Model, O> Fitted<M, O> {
    pub(super) fn new(model: M, output: O, dropped: Option<Warning>) -> Self {
        Self { model, output, dropped }
    }

    /// What happened in fitting that the user should know, dropped rows included.
    pub fn warnings(&self) -> Vec<Warning> {
        self.dropped.iter().cloned().chain(self.model.warnings()).collect()
    }

    /// The rows that were left out of fitting for their missing values.
    pub fn dropped_rows(&self) -> &[usize] {
        self.dropped.as_ref().map_or(&[], |dropped| &dropped.rows)
    }

    /// The model alone.
    pub fn into_model(self) -> M {
        self.model
    }

    fn predictions(&self, x: &M::Input) -> Result<Predictions> {
        let view = View::new(x);
        require::rows(view.row_count())?;
        let predictions = self.model.predict_view(&view)?;
        if self.model.warnings().iter().any(|warning| warning.kind == WarningKind::AliasedColumns) {
            self.model.require_estimable(&view)?;
        }
        Ok(predictions)
    }
}

impl<M: Model> Fitted<M, Regression> {
    /// The predicted number for each row of `x`.
    pub fn predict(&self, x: &M::Input) -> Result<Array1<f64>> {
        match self.predictions(x)? {
            Predictions::Numbers(numbers) => Ok(numbers.into()),
            other => Ok(other.numbers()?.to_vec().into()),
        }
    }
}

impl<M: Model, L: Clone> Classifier<M, L> {
    /// The classes, sorted. With two, coefficients are for the second.
    pub fn classes(&self) -> &[L] {
        &self.output.0
    }

    /// The predicted class of each row of `x`.
    pub fn predict(&self, x: &M::Input) -> Result<Vec<L>> {
        let decode = |&code: &u32| {
            self.classes().get(code as usize).cloned().ok_or_else(|| {
                let problem = format!("the model predicts class code {code}, which has no label");
                Error::new(ErrorKind::InvalidValue, problem, "fit it again")
            })
        };
        self.predictions(x)?.codes()?.iter().map(decode).collect()
    }

    /// Each row's probability of each of the [`classes`](Self::classes).
    pub fn predict_proba(&self, x: &M::Input) -> Result<Array2<f64>> {
        match self.predictions(x)? {
            Predictions::Classes { probabilities: Some(probabilities), .. } => Ok(probabilities),
            other => other.probabilities().cloned(),
        }
    }
}

impl<M: Model> Fitted<M, EitherTask> {
    /// The predictions for each row of `x`.
    pub fn predict(&self, x: &M::Input) -> Result<Predictions> {
        self.predictions(x)
    }
}

impl<M, O> Deref for Fitted<M, O> {
    type Target = M;

    fn deref(&self) -> &M {
        &self.model
    }
}

impl<M: Model + fmt::Display, O> fmt::Display for Fitted<M, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.model.fmt(f)?;
        self.warnings().iter().try_for_each(|warning| write!(f, "\nWarning: {warning}"))
    }
}
