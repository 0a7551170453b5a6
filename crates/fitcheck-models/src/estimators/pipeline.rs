//! The usual pipeline, assembled at run time.

use std::fmt;

use fitcheck_core::estimator::{EitherTask, Job, Sink, Then, ThenFit};
use fitcheck_core::matrix::Impute;
use fitcheck_core::{
    Estimator, Matrix, Model, Predictions, Result, Task, Transformer, View, Warning,
};
use fitcheck_preprocess::{Imputer, ImputerFit, Pca, PcaFit, ScalerFit, StandardScaler};
use serde::{Deserialize, Serialize};

use super::{AnyFit, AnyModel};

/// Imputation, scaling and PCA, each optional, and then a model.
///
/// It is as fast as the same steps joined by `then`, but has one type whatever it holds.
///
/// ```
/// use fitcheck_models::prelude::*;
///
/// let pipeline = Pipeline::new(Ridge::new(0.5)).scale(true);
/// assert_eq!(pipeline.to_string(), "scale, then ridge regression (alpha = 0.5)");
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pipeline {
    /// How to fill in missing numbers, if at all.
    pub impute: Option<Impute>,
    /// Whether to standardise the columns.
    pub scale: bool,
    /// The components to keep, if any.
    pub pca: Option<Pca>,
    /// The model.
    pub model: AnyModel,
}

type Steps = Then<Then<Then<Option<Imputer>, Option<StandardScaler>>, Option<Pca>>, AnyModel>;
type FittedSteps = <Steps as Estimator>::Model;

impl Pipeline {
    /// The `model` alone.
    pub fn new(model: impl Into<AnyModel>) -> Self {
        Self { impute: None, scale: false, pca: None, model: model.into() }
    }

    /// Fills in missing numbers first, or with `None` does not.
    pub fn impute(self, impute: impl Into<Option<Impute>>) -> Self {
        Self { impute: impute.into(), ..self }
    }

    /// Sets whether to standardise the columns.
    pub fn scale(self, scale: bool) -> Self {
        Self { scale, ..self }
    }

    /// Fits the model to principal components, or with `None` to the columns.
    pub fn pca(self, pca: impl Into<Option<Pca>>) -> Self {
        Self { pca: pca.into(), ..self }
    }

    fn steps(&self) -> Steps {
        let scaler = self.scale.then(StandardScaler::new);
        self.impute.map(Imputer).then(scaler).then(self.pca).then(self.model.clone())
    }
}

impl<M: Into<AnyModel>> From<M> for Pipeline {
    fn from(model: M) -> Self {
        Self::new(model)
    }
}

/// A fitted [`Pipeline`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Parts", into = "Parts")]
pub struct PipelineFit(FittedSteps);

/// The steps by name, which reads better in a file than their nesting.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Parts {
    imputer: Option<ImputerFit>,
    scaler: Option<ScalerFit>,
    pca: Option<PcaFit>,
    model: AnyFit,
}

impl From<PipelineFit> for Parts {
    fn from(PipelineFit(ThenFit { first: steps, second: model }): PipelineFit) -> Self {
        Self { imputer: steps.first.first, scaler: steps.first.second, pca: steps.second, model }
    }
}

impl From<Parts> for PipelineFit {
    fn from(Parts { imputer, scaler, pca, model }: Parts) -> Self {
        let steps = ThenFit { first: ThenFit { first: imputer, second: scaler }, second: pca };
        Self(ThenFit { first: steps, second: model })
    }
}

impl PipelineFit {
    /// The fitted imputer, if there is one.
    pub fn imputer(&self) -> Option<&ImputerFit> {
        self.0.first.first.first.as_ref()
    }

    /// The fitted scaler, if there is one.
    pub fn scaler(&self) -> Option<&ScalerFit> {
        self.0.first.first.second.as_ref()
    }

    /// The fitted PCA, if there is one.
    pub fn pca(&self) -> Option<&PcaFit> {
        self.0.first.second.as_ref()
    }

    /// The fitted model, whose coefficients are for the output of the last step.
    pub fn model(&self) -> &AnyFit {
        &self.0.second
    }
}

impl Estimator for Pipeline {
    type Input = Matrix;
    type Kind = EitherTask;
    type Model = PipelineFit;

    fn fit_view(&self, view: &View<'_>) -> Result<PipelineFit> {
        self.steps().fit_view(view).map(PipelineFit)
    }

    fn fit_many(jobs: Vec<Job<'_, Self, Matrix>>, done: &Sink<'_, PipelineFit>) {
        let steps: Vec<_> = jobs.iter().map(|job| job.settings.steps()).collect();
        let jobs = steps.iter().zip(jobs).map(|(settings, job)| Job { settings, view: job.view });
        Steps::fit_many(jobs.collect(), &|index, fit| done(index, fit.map(PipelineFit)));
    }

    fn leave_one_out(
        &self,
        view: &View<'_>,
        rescaled: bool,
    ) -> Result<Option<(PipelineFit, Predictions)>> {
        Ok(self
            .steps()
            .leave_one_out(view, rescaled)?
            .map(|(fit, predictions)| (PipelineFit(fit), predictions)))
    }

    fn task(&self) -> Task {
        self.model.task()
    }
}

impl Model for PipelineFit {
    type Input = Matrix;

    fn predict_view(&self, view: &View<'_>) -> Result<Predictions> {
        self.0.predict_view(view)
    }

    fn require_estimable(&self, view: &View<'_>) -> Result<()> {
        self.0.require_estimable(view)
    }

    fn warnings(&self) -> Vec<Warning> {
        self.0.warnings()
    }
}

impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let impute = self.impute.map(|impute| match impute {
            Impute::Mean => "impute means".into(),
            Impute::Median => "impute medians".into(),
        });
        let steps =
            [impute, self.scale.then(|| "scale".into()), self.pca.map(|pca| pca.to_string())];
        steps.iter().flatten().try_for_each(|step| write!(f, "{step}, then "))?;
        self.model.fmt(f)
    }
}

impl fmt::Display for PipelineFit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps = [
            self.imputer().map(ToString::to_string),
            self.scaler().map(ToString::to_string),
            self.pca().map(ToString::to_string),
        ];
        steps.iter().flatten().try_for_each(|step| write!(f, "{step}\n\n"))?;
        self.model().fmt(f)
    }
}
