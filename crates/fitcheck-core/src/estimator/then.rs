//! Pipelines: a step, then another step or a model.

use std::fmt;
use std::sync::Arc;

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::{Estimator, Fed, Feeder, Job, Learns, Model, Sink, Transform, Transformer};
use crate::{Data, Error, Matrix, Predictions, Result, Task, View, Warning};

/// A pipeline, made by [`Transformer::then`]. It is a step or an estimator, as its last part is.
///
/// Every part is fitted afresh to each training set, so nothing leaks from test rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Then<A, B> {
    /// The earlier steps.
    pub first: A,
    /// The last step, or the estimator.
    pub second: B,
}

/// A fitted pipeline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ThenFit<A, B> {
    /// The earlier steps.
    pub first: A,
    /// The last step, or the model.
    pub second: B,
}

/// Runs the jobs through their first part, and gives `rest` each batch of jobs for the second,
/// with the original index and fitted first part of each.
fn feed_first<A: Transformer, B: Sync>(
    jobs: Vec<Job<'_, Then<A, B>, A::Input>>,
    fail: impl Fn(usize, Error) + Sync,
    rest: impl Fn(Vec<Job<'_, B, Matrix>>, &[(usize, A::Transform)]) + Sync,
) {
    let seconds: Vec<&B> = jobs.iter().map(|job| &job.settings.second).collect();
    let firsts = jobs.into_iter().map(|job| Job { settings: &job.settings.first, view: job.view });
    A::feed_many(firsts.collect(), &|batch: Vec<Fed<'_, A::Transform>>| {
        let (mut jobs, mut origins) = (Vec::new(), Vec::new());
        for (index, outcome) in batch {
            match outcome {
                Ok((transform, view)) => {
                    jobs.push(Job { settings: seconds[index], view });
                    origins.push((index, transform));
                }
                Err(error) => fail(index, error),
            }
        }
        rest(jobs, &origins);
    });
}

fn fit_both<D: Data + ?Sized, A: Transformer<Input = D>, B>(
    first: &A,
    view: &View<'_, D>,
    fit_second: impl FnOnce(&View<'_>) -> Result<B>,
) -> Result<ThenFit<A::Transform, B>> {
    let first = first.fit_view(view)?;
    let second = first.pass_on(view, |output| fit_second(&output))?;
    Ok(ThenFit { first, second })
}

impl<A: Transformer, B: Transformer<Input = Matrix>> Transformer for Then<A, B> {
    type Input = A::Input;
    type Transform = ThenFit<A::Transform, B::Transform>;

    fn fit_view(&self, view: &View<'_, A::Input>) -> Result<Self::Transform> {
        fit_both(&self.first, view, |output| self.second.fit_view(output))
    }

    fn feed_many(jobs: Vec<Job<'_, Self, A::Input>>, next: &Feeder<'_, Self::Transform>) {
        let fail = |index, error| next(vec![(index, Err(error))]);
        feed_first(jobs, fail, |jobs, origins| {
            B::feed_many(jobs, &|batch: Vec<Fed<'_, B::Transform>>| {
                let joined = batch.into_iter().map(|(job, outcome)| {
                    let (index, first) = origins[job].clone();
                    (index, outcome.map(|(second, view)| (ThenFit { first, second }, view)))
                });
                next(joined.collect());
            });
        });
    }

    fn learns(&self, view: &View<'_, A::Input>) -> Result<Learns> {
        match self.first.learns(view)? {
            Learns::More => Ok(Learns::More),
            first => Ok(fit_both(&self.first, view, |x| self.second.learns(x))?.second.max(first)),
        }
    }

    fn incomplete_rows(&self, data: &A::Input) -> Result<Vec<usize>> {
        self.first.incomplete_rows(data)
    }

    fn formula_response(&self) -> Option<String> {
        self.first.formula_response()
    }
}

impl<A: Transformer, B: Estimator<Input = Matrix>> Estimator for Then<A, B> {
    type Input = A::Input;
    type Kind = B::Kind;
    type Model = ThenFit<A::Transform, B::Model>;

    fn fit_view(&self, view: &View<'_, A::Input>) -> Result<Self::Model> {
        fit_both(&self.first, view, |output| self.second.fit_view(output))
    }

    fn fit_many(jobs: Vec<Job<'_, Self, A::Input>>, done: &Sink<'_, Self::Model>) {
        let fail = |index, error| done(index, Err(error));
        feed_first(jobs, fail, |jobs, origins| {
            B::fit_many(jobs, &|job, model| {
                let (index, first) = origins[job].clone();
                done(index, model.map(|second| ThenFit { first, second }));
            });
        });
    }

    fn leave_one_out(
        &self,
        view: &View<'_, A::Input>,
        rescaled: bool,
    ) -> Result<Option<(Self::Model, Predictions)>> {
        let rescaled = match self.first.learns(view)? {
            Learns::Nothing => rescaled,
            Learns::Scales => true,
            Learns::More => return Ok(None),
        };
        let ThenFit { first, second } =
            fit_both(&self.first, view, |x| self.second.leave_one_out(x, rescaled))?;
        Ok(second.map(|(second, predictions)| (ThenFit { first, second }, predictions)))
    }

    fn task(&self) -> Task {
        self.second.task()
    }

    fn incomplete_rows(&self, data: &A::Input) -> Result<Vec<usize>> {
        self.first.incomplete_rows(data)
    }

    fn formula_response(&self) -> Option<String> {
        self.first.formula_response()
    }
}

impl<A: Transform, B: Transform<Input = Matrix>> Transform for ThenFit<A, B> {
    type Input = A::Input;

    fn transform_view(&self, view: &View<'_, A::Input>) -> Result<Array2<f64>> {
        self.first.pass_on(view, |output| self.second.transform_view(&output))
    }

    fn compose<'a>(&self, view: &View<'a, A::Input>) -> Result<Option<View<'a>>> {
        self.first.compose(view)?.map_or(Ok(None), |output| self.second.compose(&output))
    }

    fn pass_on<R>(
        &self,
        view: &View<'_, A::Input>,
        then: impl FnOnce(View<'_>) -> Result<R>,
    ) -> Result<R> {
        self.first.pass_on(view, |output| self.second.pass_on(&output, then))
    }

    fn output_names(&self, view: &View<'_, A::Input>) -> Option<Arc<[String]>> {
        let no_rows = view.at_rows(crate::Rows::all(0));
        let names = |output: View<'_>| match self.second.compose(&output)? {
            Some(composed) => Ok(composed.names),
            None => Ok(self.second.output_names(&output)),
        };
        self.first.pass_on(&no_rows, names).ok().flatten()
    }

    fn warnings(&self) -> Vec<Warning> {
        [self.first.warnings(), self.second.warnings()].concat()
    }

    fn unseen_rows(&self, view: &View<'_, A::Input>) -> Result<Vec<usize>> {
        self.first.unseen_rows(view)
    }
}

impl<A: Transform, B: Model<Input = Matrix>> Model for ThenFit<A, B> {
    type Input = A::Input;

    fn predict_view(&self, view: &View<'_, A::Input>) -> Result<Predictions> {
        self.first.pass_on(view, |output| self.second.predict_view(&output))
    }

    fn require_estimable(&self, view: &View<'_, A::Input>) -> Result<()> {
        self.first.pass_on(view, |output| self.second.require_estimable(&output))
    }

    fn warnings(&self) -> Vec<Warning> {
        [self.first.warnings(), self.second.warnings()].concat()
    }

    fn unseen_rows(&self, view: &View<'_, A::Input>) -> Result<Vec<usize>> {
        self.first.unseen_rows(view)
    }
}

impl<A: fmt::Display, B: fmt::Display> fmt::Display for ThenFit<A, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n\n{}", self.first, self.second)
    }
}
