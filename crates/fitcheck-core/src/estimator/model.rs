//! Things that predict a response.

use rayon::prelude::*;

use super::{Fitted, Kind};
use crate::data::Dataset;
use crate::{Data, Predictions, Response, Result, Task, View, Warning};

/// One fit among many: settings, and the rows to fit them to.
pub struct Job<'a, E, D: ?Sized> {
    /// The estimator or step to fit.
    pub settings: &'a E,
    /// Its training rows.
    pub view: View<'a, D>,
}

/// Takes each model of [`Estimator::fit_many`] as it finishes, with the index of its job.
pub type Sink<'a, M> = dyn Fn(usize, Result<M>) + Sync + 'a;

/// What [`Estimator::fit`] returns for an estimator `E` and labels of type `L`.
type FitOf<E, L> = Fitted<<E as Estimator>::Model, <<E as Estimator>::Kind as Kind>::Output<L>>;

/// Settings from which a [`Model`] can be fitted.
///
/// Implement [`fit_view`](Self::fit_view), and pipelines, cross-validation and search all work.
pub trait Estimator: Sync + Sized {
    /// The predictors: [`Matrix`](crate::Matrix), or a table behind a formula.
    type Input: Data + ?Sized;
    /// [`Regression`](super::Regression) or [`Classification`](super::Classification).
    type Kind: Kind;
    /// What fitting yields.
    type Model: Model<Input = Self::Input>;

    /// Fits the rows of `view` to their response, using their weights if they have any.
    fn fit_view(&self, view: &View<'_, Self::Input>) -> Result<Self::Model>;

    /// Fits all rows of `x` to `y`.
    fn fit<Y>(&self, x: &Self::Input, y: &Y) -> Result<FitOf<Self, Y::Label>>
    where
        Y: Response<Self::Input> + ?Sized,
    {
        fit_dataset(self, Dataset::new(self, x, y, None)?)
    }

    /// Fits all rows of `x` to `y`. A whole weight counts like that many copies of its row.
    fn fit_weighted<Y>(
        &self,
        x: &Self::Input,
        y: &Y,
        weights: &[f64],
    ) -> Result<FitOf<Self, Y::Label>>
    where
        Y: Response<Self::Input> + ?Sized,
    {
        fit_dataset(self, Dataset::new(self, x, y, Some(weights))?)
    }

    /// Fits every job, and hands each outcome to `done` exactly once, from any thread.
    ///
    /// The default refits each in parallel. An override may share work between jobs, but must
    /// give the same models. It may hold O(rows) memory a job, so send at most
    /// [`BATCH`](crate::BATCH) at a time, and clone one [`Rows`](crate::Rows) for jobs that
    /// train on the same rows.
    fn fit_many(jobs: Vec<Job<'_, Self, Self::Input>>, done: &Sink<'_, Self::Model>) {
        jobs.into_par_iter().with_max_len(1).enumerate().for_each(|(index, job)| {
            done(index, job.view.check_cancelled().and_then(|()| job.settings.fit_view(&job.view)));
        });
    }

    /// The fit to all rows, and each row's prediction by the fit to all the others, if there is
    /// an exact shortcut.
    ///
    /// `rescaled` says that an earlier step would shift and scale the columns anew for each fit.
    fn leave_one_out(
        &self,
        _view: &View<'_, Self::Input>,
        _rescaled: bool,
    ) -> Result<Option<(Self::Model, Predictions)>> {
        Ok(None)
    }

    /// What it predicts. Only an estimator of [`EitherTask`](super::EitherTask) overrides this.
    fn task(&self) -> Task {
        Self::Kind::TASK
    }

    /// The rows of `data` that lack a value it needs. They are dropped, and reported.
    fn incomplete_rows(&self, _data: &Self::Input) -> Result<Vec<usize>> {
        Ok(Vec::new())
    }

    /// The left side of its formula, if it has one.
    fn formula_response(&self) -> Option<String> {
        None
    }
}

fn fit_dataset<E: Estimator, L>(
    estimator: &E,
    dataset: Dataset<'_, E::Input, L>,
) -> Result<FitOf<E, L>> {
    let model = estimator.fit_view(&dataset.view())?;
    let dropped = dataset.warning();
    Ok(Fitted::new(model, E::Kind::output(dataset.into_labels()), dropped))
}

/// What an [`Estimator`] has learned.
pub trait Model: Send + Sync {
    /// The predictors.
    type Input: Data + ?Sized;

    /// Predicts the rows of `view`.
    fn predict_view(&self, view: &View<'_, Self::Input>) -> Result<Predictions>;

    /// What happened in fitting that the user should know.
    fn warnings(&self) -> Vec<Warning> {
        Vec::new()
    }

    /// Fails if a row of `view` breaks the pattern of an aliased column, so that its prediction
    /// would depend on which column was set aside. Only a model that warns of such columns is asked.
    fn require_estimable(&self, _view: &View<'_, Self::Input>) -> Result<()> {
        Ok(())
    }

    /// The rows of `view` that hold a level which training lacked, as indices into its
    /// underlying data. Validation leaves them unscored.
    fn unseen_rows(&self, _view: &View<'_, Self::Input>) -> Result<Vec<usize>> {
        Ok(Vec::new())
    }
}
