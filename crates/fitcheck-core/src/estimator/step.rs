//! Pipeline steps: things that turn predictors into a matrix.

use std::sync::Arc;

use ndarray::Array2;

use super::{Feeder, Job, Then, feed};
use crate::{Data, Result, View, Warning, require};

/// How a step's output depends on which rows it was fitted to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Learns {
    /// Not at all.
    Nothing,
    /// Only through a shift and a scale for each column.
    Scales,
    /// In some other way.
    More,
}

/// Settings from which a [`Transform`] can be fitted.
///
/// Implement [`fit_view`](Self::fit_view); the other methods are conveniences and shortcuts.
pub trait Transformer: Sync + Sized {
    /// What it reads: [`Matrix`](crate::Matrix), or a table for a formula.
    type Input: Data + ?Sized;
    /// What fitting yields.
    type Transform: Transform<Input = Self::Input>;

    /// Learns from the rows of `view`. Within a pipeline the view also holds their response.
    fn fit_view(&self, view: &View<'_, Self::Input>) -> Result<Self::Transform>;

    /// Learns from all rows of `x`.
    fn fit(&self, x: &Self::Input) -> Result<Self::Transform> {
        require::rows(x.row_count())?;
        self.fit_view(&View::new(x))
    }

    /// Learns from all rows of `x`, and transforms them.
    fn fit_transform(&self, x: &Self::Input) -> Result<Array2<f64>> {
        self.fit(x)?.transform(x)
    }

    /// The pipeline of this step and the `next` step or model.
    fn then<N>(self, next: N) -> Then<Self, N> {
        Then { first: self, second: next }
    }

    /// Whether the two are sure to learn the same from the same rows, so one fit serves both.
    fn same_settings(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }

    /// Does work that fits to all of `views` can share, before each is fitted.
    fn prepare(&self, _views: &mut [View<'_, Self::Input>]) {}

    /// Fits every job, and passes the transformed rows on to `next` in batches.
    ///
    /// Only steps that hold other steps override this.
    fn feed_many(jobs: Vec<Job<'_, Self, Self::Input>>, next: &Feeder<'_, Self::Transform>) {
        feed::fit_and_feed(jobs, next);
    }

    /// How its output would change if any one row of `view` were left out of fitting.
    fn learns(&self, _view: &View<'_, Self::Input>) -> Result<Learns> {
        Ok(Learns::More)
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

/// What a [`Transformer`] has learned.
pub trait Transform: Clone + Send + Sync {
    /// What it reads.
    type Input: Data + ?Sized;

    /// Writes one row of output for each row of `view`.
    fn transform_view(&self, view: &View<'_, Self::Input>) -> Result<Array2<f64>>;

    /// Writes one row of output for each row of `x`.
    fn transform(&self, x: &Self::Input) -> Result<Array2<f64>> {
        require::rows(x.row_count())?;
        self.transform_view(&View::new(x))
    }

    /// The output as a view of the same matrix, where that can be had without writing it.
    fn compose<'a>(&self, _view: &View<'a, Self::Input>) -> Result<Option<View<'a>>> {
        Ok(None)
    }

    /// Calls `then` on the output, which is written only if it cannot be a view.
    ///
    /// Only steps that hold other steps override this.
    fn pass_on<R>(
        &self,
        view: &View<'_, Self::Input>,
        then: impl FnOnce(View<'_>) -> Result<R>,
    ) -> Result<R> {
        feed::through(self, view, then)
    }

    /// Whether the two are sure to give the same output for every row of `data`, so that one
    /// written matrix serves both.
    fn same_output(&self, _other: &Self, _data: &Self::Input) -> bool {
        false
    }

    /// The names of the columns that it writes for `view`, for use in messages.
    fn output_names(&self, _view: &View<'_, Self::Input>) -> Option<Arc<[String]>> {
        None
    }

    /// What happened in fitting that the user should know.
    fn warnings(&self) -> Vec<Warning> {
        Vec::new()
    }

    /// See [`Model::unseen_rows`](super::Model::unseen_rows).
    fn unseen_rows(&self, _view: &View<'_, Self::Input>) -> Result<Vec<usize>> {
        Ok(Vec::new())
    }
}
