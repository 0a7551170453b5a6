//! Estimators behind trait objects, so that the procedures are compiled once and not for each.

use fitcheck_core::estimator::Job;
use fitcheck_core::{Estimator, Model, Predictions, Result, Rows, View, Warning};
use rayon::prelude::*;

use crate::metric::{check_predictions, concatenate};
use crate::split::Population;

/// A formula writes its design in order to predict, and this many rows of it stay in the cache.
const DESIGN_BLOCK: usize = 2048;

/// The index of an estimator, and that of the training set to fit it to.
pub(crate) type Pairing = (usize, usize);

type Done<'a> = dyn Fn(usize, Result<&dyn Predictor>) + Sync + 'a;

/// A list of estimators, with the data that they are fitted to.
pub(crate) trait Fits: Sync {
    fn population(&self) -> Result<Population>;

    /// Hands on each job's model, which lives only for that call.
    fn fit(&self, trains: &[Rows], jobs: &[Pairing], done: &Done<'_>) -> Result<()>;

    /// Leave-one-out predictions without refitting, and the warnings of a fit to all rows.
    fn leave_one_out(&self, estimator: usize) -> Result<Option<(Predictions, Vec<Warning>)>>;
}

/// A fitted model, with the data that it predicts.
pub(crate) trait Predictor {
    /// Its predictions, [`checked`] against the `population`.
    fn predict(&self, positions: &Rows, population: &Population) -> Result<Predictions>;

    /// The caller's indices of the rows that it cannot predict.
    fn unseen_rows(&self, positions: &Rows) -> Result<Vec<usize>>;

    fn warnings(&self) -> Vec<Warning>;
}

/// Estimators of one type, which can share work.
pub(crate) struct Candidates<'a, E: Estimator> {
    estimators: &'a [E],
    view: View<'a, E::Input>,
}

impl<'a, E: Estimator> Candidates<'a, E> {
    pub(crate) fn new(estimators: &'a [E], view: View<'a, E::Input>) -> Self {
        Self { estimators, view }
    }

    pub(crate) fn one(estimator: &'a E, view: View<'a, E::Input>) -> Self {
        Self::new(std::slice::from_ref(estimator), view)
    }

    pub(crate) fn fit_models(
        &self,
        trains: &[Rows],
        jobs: &[Pairing],
        done: &(dyn Fn(usize, Result<E::Model>) + Sync),
    ) -> Result<()> {
        self.view.check_cancelled()?;
        let together = (1 << 16) / self.view.row_count().max(1) + 1;
        let views = trains.par_iter().with_min_len(together).map(|rows| self.view.subset(rows));
        let views: Vec<_> = views.collect::<Result<_>>()?;
        let job = |&(estimator, train): &Pairing| Job {
            settings: &self.estimators[estimator],
            view: views[train].clone(),
        };
        E::fit_many(jobs.iter().map(job).collect(), done);
        self.view.check_cancelled()
    }
}

impl<E: Estimator> Fits for Candidates<'_, E> {
    fn population(&self) -> Result<Population> {
        Population::of(&self.view)
    }

    fn fit(&self, trains: &[Rows], jobs: &[Pairing], done: &Done<'_>) -> Result<()> {
        let unlabelled = self.view.clone().without_target();
        let has_formula = self.estimators.iter().any(|one| one.formula_response().is_some());
        let block = if has_formula { DESIGN_BLOCK } else { usize::MAX };
        self.fit_models(trains, jobs, &|job, model| match model {
            Ok(model) => done(job, Ok(&Applied { model, view: &unlabelled, block })),
            Err(error) => done(job, Err(error)),
        })
    }

    fn leave_one_out(&self, estimator: usize) -> Result<Option<(Predictions, Vec<Warning>)>> {
        self.view.check_cancelled()?;
        let shortcut = self.estimators[estimator].leave_one_out(&self.view, false)?;
        Ok(shortcut.map(|(model, predictions)| (predictions, model.warnings())))
    }
}

struct Applied<'a, M: Model> {
    model: M,
    view: &'a View<'a, M::Input>,
    /// The most rows to predict at once.
    block: usize,
}

impl<M: Model> Predictor for Applied<'_, M> {
    fn predict(&self, positions: &Rows, population: &Population) -> Result<Predictions> {
        let predict = |positions: &Rows| {
            checked(self.model.predict_view(&self.view.subset(positions)?)?, positions, population)
        };
        if positions.len() <= self.block {
            return predict(positions);
        }
        let starts = (0..positions.len()).into_par_iter().step_by(self.block);
        let parts: Vec<_> =
            starts.map(|at| predict(&positions.slice(at..at + self.block))).collect();
        concatenate(&parts.into_iter().collect::<Result<Vec<_>>>()?)
    }

    fn unseen_rows(&self, positions: &Rows) -> Result<Vec<usize>> {
        self.model.unseen_rows(&self.view.subset(positions)?)
    }

    fn warnings(&self) -> Vec<Warning> {
        self.model.warnings()
    }
}

/// Estimators of different types, each alone in its list, on the same rows. It is never empty.
pub(crate) struct Lineup<'a>(pub(crate) Vec<Box<dyn Fits + 'a>>);

impl Fits for Lineup<'_> {
    fn population(&self) -> Result<Population> {
        self.0[0].population()
    }

    fn fit(&self, trains: &[Rows], jobs: &[Pairing], done: &Done<'_>) -> Result<()> {
        let mut first = 0;
        for same in jobs.chunk_by(|a, b| a.0 == b.0) {
            let own: Vec<_> = same.iter().map(|&(_, train)| (0, train)).collect();
            self.0[same[0].0].fit(trains, &own, &|job, model| done(first + job, model))?;
            first += same.len();
        }
        Ok(())
    }

    fn leave_one_out(&self, estimator: usize) -> Result<Option<(Predictions, Vec<Warning>)>> {
        self.0[estimator].leave_one_out(0)
    }
}

/// Passes on what a model says of the rows at `positions`, unless it is unsound.
pub(crate) fn checked(
    predictions: Predictions,
    positions: &Rows,
    population: &Population,
) -> Result<Predictions> {
    let Err(error) = check_predictions(&predictions, positions.len(), &population.target) else {
        return Ok(predictions);
    };
    let row = error.place().row.map(|row| population.rows.at(positions.at(row)));
    Err(row.into_iter().fold(error, fitcheck_core::Error::at_row))
}
