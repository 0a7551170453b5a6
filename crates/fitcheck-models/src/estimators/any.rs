//! A model whose sort is chosen at run time.

use std::fmt;

use fitcheck_core::estimator::{EitherTask, Job, Sink};
use fitcheck_core::{Estimator, Matrix, Model, Predictions, Result, Task, View, Warning};
use serde::{Deserialize, Serialize};

use super::{LinearFit, LinearRegression, LogisticFit, LogisticRegression, Ridge};

/// A linear or a logistic model. It takes the same shortcuts as the one that it holds.
#[derive(Clone, Debug, PartialEq)]
pub enum AnyModel {
    /// Least squares, with or without a penalty.
    Linear(Ridge),
    /// Logistic regression.
    Logistic(LogisticRegression),
}

/// A fitted [`AnyModel`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AnyFit {
    /// Least squares, with or without a penalty.
    Linear(LinearFit),
    /// Logistic regression.
    Logistic(LogisticFit),
}

impl From<LinearRegression> for AnyModel {
    fn from(model: LinearRegression) -> Self {
        Self::Linear(model.into())
    }
}

impl From<Ridge> for AnyModel {
    fn from(model: Ridge) -> Self {
        Self::Linear(model)
    }
}

impl From<LogisticRegression> for AnyModel {
    fn from(model: LogisticRegression) -> Self {
        Self::Logistic(model)
    }
}

impl AnyModel {
    /// Whether the model has a penalty.
    pub fn is_penalized(&self) -> bool {
        match self {
            Self::Linear(model) => model.alpha() > 0.0,
            Self::Logistic(model) => model.c.is_finite(),
        }
    }
}

impl Estimator for AnyModel {
    type Input = Matrix;
    type Kind = EitherTask;
    type Model = AnyFit;

    fn fit_view(&self, view: &View<'_>) -> Result<AnyFit> {
        match self {
            Self::Linear(model) => model.fit_view(view).map(AnyFit::Linear),
            Self::Logistic(model) => model.fit_view(view).map(AnyFit::Logistic),
        }
    }

    fn fit_many(jobs: Vec<Job<'_, Self, Matrix>>, done: &Sink<'_, AnyFit>) {
        let (mut linear, mut logistic) = (Vec::new(), Vec::new());
        for (index, Job { settings, view }) in jobs.into_iter().enumerate() {
            match settings {
                Self::Linear(settings) => linear.push((index, Job { settings, view })),
                Self::Logistic(settings) => logistic.push((index, Job { settings, view })),
            }
        }
        fit_part(linear, AnyFit::Linear, done);
        fit_part(logistic, AnyFit::Logistic, done);
    }

    fn leave_one_out(
        &self,
        view: &View<'_>,
        rescaled: bool,
    ) -> Result<Option<(AnyFit, Predictions)>> {
        let Self::Linear(model) = self else { return Ok(None) };
        Ok(model
            .leave_one_out(view, rescaled)?
            .map(|(fit, predictions)| (AnyFit::Linear(fit), predictions)))
    }

    fn task(&self) -> Task {
        match self {
            Self::Linear(model) => model.task(),
            Self::Logistic(model) => model.task(),
        }
    }
}

fn fit_part<E: Estimator<Input = Matrix>>(
    jobs: Vec<(usize, Job<'_, E, Matrix>)>,
    wrap: fn(E::Model) -> AnyFit,
    done: &Sink<'_, AnyFit>,
) {
    let (indices, jobs): (Vec<_>, _) = jobs.into_iter().unzip();
    E::fit_many(jobs, &|job, model| done(indices[job], model.map(wrap)));
}

impl AnyFit {
    fn model(&self) -> &dyn Model<Input = Matrix> {
        match self {
            Self::Linear(fit) => fit,
            Self::Logistic(fit) => fit,
        }
    }
}

impl Model for AnyFit {
    type Input = Matrix;

    fn predict_view(&self, view: &View<'_>) -> Result<Predictions> {
        self.model().predict_view(view)
    }

    fn require_estimable(&self, view: &View<'_>) -> Result<()> {
        self.model().require_estimable(view)
    }

    fn warnings(&self) -> Vec<Warning> {
        self.model().warnings()
    }
}

impl fmt::Display for AnyModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, self.is_penalized()) {
            (Self::Linear(_), false) => f.write_str("linear regression (no penalty)"),
            (Self::Linear(model), true) => {
                write!(f, "ridge regression (alpha = {})", model.alpha())
            }
            (Self::Logistic(_), false) => f.write_str("logistic regression (no penalty)"),
            (Self::Logistic(model), true) => write!(f, "logistic regression (C = {})", model.c),
        }
    }
}

impl fmt::Display for AnyFit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Linear(fit) => fit.fmt(f),
            Self::Logistic(fit) => fit.fmt(f),
        }
    }
}
