//! Choosing settings by cross-validation.

mod results;

use std::collections::BTreeSet;
use std::fmt;
use std::sync::atomic::AtomicBool;

use fitcheck_core::{Estimator, Model, Predictions, Random, Result, Task, View, Warning, require};
use serde::Serialize;

pub use self::results::{Candidate, SearchResults};
use crate::run::Candidates;
use crate::split::{MOST_DRAWS, require_draws};
use crate::{Metric, Splitter, Validation};

/// An estimator that cross-validates each of its settings and refits the best to all its rows.
///
/// A setting is any value, such as a number, a tuple or a struct, that a closure turns into an
/// estimator. The best setting's own score is flattering, since it was chosen for it. For an honest
/// one, cross-validate the search itself.
///
/// ```
/// # use fitcheck_models::prelude::*;
/// # use fitcheck_validate::prelude::*;
/// # let x = ndarray::Array2::from_shape_fn((40, 1), |(row, _)| row as f64);
/// # let y: Vec<f64> = (0..40).map(|row| (row + [2, 0, 0, 2][row % 4]) as f64).collect();
/// # use fitcheck_core::Estimator;
/// let search = Search::grid([1e4, 1.0], Ridge::new, 5, Rmse);
/// assert_eq!(search.fit(&x, &y)?.setting, 1.0);
/// assert!(cross_validate(&search, &x, &y, 5, Rmse)?.estimate < 1.2);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Search<'a, S, E> {
    settings: Vec<S>,
    estimators: Vec<E>,
    /// How many settings were asked for, which may be more than a search holds.
    asked: usize,
    complexities: Option<Vec<f64>>,
    validation: Validation<'a>,
}

/// Every pair of one of `first` and one of `second`, as a grid for [`Search::grid`].
///
/// ```
/// assert_eq!(fitcheck_validate::combinations([1, 2], ['a']), [(1, 'a'), (2, 'a')]);
/// ```
pub fn combinations<A: Clone, B: Clone>(
    first: impl IntoIterator<Item = A>,
    second: impl IntoIterator<Item = B>,
) -> Vec<(A, B)> {
    let second: Vec<B> = second.into_iter().collect();
    first.into_iter().flat_map(|a| second.iter().map(move |b| (a.clone(), b.clone()))).collect()
}

impl<'a, S: Clone, E> Search<'a, S, E> {
    /// Tries the estimator that `make` builds from each of `settings`. A tie goes to the first.
    pub fn grid(
        settings: impl IntoIterator<Item = S>,
        make: impl Fn(S) -> E,
        splitter: impl Splitter + 'a,
        metric: Metric,
    ) -> Self {
        let settings = settings.into_iter();
        let promised = settings.size_hint().0;
        let held = if promised > MOST_DRAWS { 1 } else { MOST_DRAWS + 1 };
        let settings: Vec<S> = settings.take(held).collect();
        Self {
            estimators: settings.iter().cloned().map(make).collect(),
            asked: settings.len().max(promised),
            settings,
            complexities: None,
            validation: Validation::new(splitter, metric),
        }
    }

    /// Tries `count` settings that `draw` takes from a generator with this `seed`.
    ///
    /// Reference: Bergstra and Bengio (2012), *Journal of Machine Learning Research* 13, 281-305.
    pub fn random(
        count: usize,
        seed: u64,
        draw: impl Fn(&mut Random) -> S,
        make: impl Fn(S) -> E,
        splitter: impl Splitter + 'a,
        metric: Metric,
    ) -> Self {
        let mut random = Random::new(seed);
        Self::grid((0..count).map(|_| draw(&mut random)), make, splitter, metric)
    }

    /// Chooses the setting of least `complexity` that is within one standard error of the best.
    ///
    /// The standard error is that of the best setting's fold scores, `s / √folds`.
    /// Reference: Breiman, Friedman, Olshen and Stone (1984), *Classification and Regression Trees*.
    pub fn one_standard_error(self, complexity: impl Fn(S) -> f64) -> Self {
        Self { complexities: Some(self.settings.iter().cloned().map(complexity).collect()), ..self }
    }

    /// See [`Validation::progress`].
    pub fn progress(self, report: impl Fn(usize, usize) + Send + Sync + 'a) -> Self {
        Self { validation: self.validation.progress(report), ..self }
    }

    /// See [`Validation::cancelled_by`].
    pub fn cancelled_by(self, flag: &'a AtomicBool) -> Self {
        Self { validation: self.validation.cancelled_by(flag), ..self }
    }
}

impl<S: Clone + fmt::Debug + Send + Sync, E: Estimator> Estimator for Search<'_, S, E> {
    type Input = E::Input;
    type Kind = E::Kind;
    type Model = Tuned<S, E::Model>;

    fn fit_view(&self, view: &View<'_, E::Input>) -> Result<Self::Model> {
        require_draws("the number of settings", self.asked, 1)?;
        let view = self.validation.watching(view.clone());
        let settings = self.settings.iter().map(|setting| format!("{setting:?}")).collect();
        let fits = Candidates::new(&self.estimators, view.clone());
        let results = self.validation.search(&fits, settings, self.complexities.as_deref())?;
        let model = self.estimators[results.chosen].fit_view(&view)?;
        Ok(Tuned { setting: self.settings[results.chosen].clone(), model, results })
    }

    fn task(&self) -> Task {
        self.estimators.first().map_or(<E::Kind as fitcheck_core::estimator::Kind>::TASK, E::task)
    }

    /// Those of any setting, so that all are judged on the same rows, and those without a group.
    fn incomplete_rows(&self, data: &E::Input) -> Result<Vec<usize>> {
        require_draws("the number of settings", self.asked, 1)?;
        let (response, task) = (self.formula_response(), self.task());
        let mut rows = BTreeSet::from_iter(self.validation.splitter.incomplete_rows());
        for (estimator, setting) in self.estimators.iter().zip(&self.settings) {
            let is_alike = estimator.task() == task
                && estimator.formula_response().is_none_or(|own| Some(own) == response);
            let problem = format_args!("{setting:?}, which predicts something else than the first");
            require::setting(
                "a setting",
                problem,
                is_alike,
                "settings with one response and task",
            )?;
            rows.extend(estimator.incomplete_rows(data)?);
        }
        Ok(rows.into_iter().collect())
    }

    fn formula_response(&self) -> Option<String> {
        self.estimators.iter().find_map(E::formula_response)
    }
}

/// A fitted [`Search`]. It predicts as its model does.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Tuned<S, M> {
    /// The chosen setting.
    pub setting: S,
    /// Its model, fitted to all rows.
    pub model: M,
    /// The scores of every setting.
    pub results: SearchResults,
}

impl<S: Send + Sync, M: Model> Model for Tuned<S, M> {
    type Input = M::Input;

    fn predict_view(&self, view: &View<'_, M::Input>) -> Result<Predictions> {
        self.model.predict_view(view)
    }

    fn warnings(&self) -> Vec<Warning> {
        let mut warnings = self.model.warnings();
        let in_search = self.results.warnings.iter().filter(|warning| !warnings.contains(warning));
        let mut in_search: Vec<_> = in_search.cloned().collect();
        in_search.iter_mut().for_each(|warning| warning.message.insert_str(0, "in the search, "));
        warnings.extend(in_search);
        warnings
    }

    fn require_estimable(&self, view: &View<'_, M::Input>) -> Result<()> {
        self.model.require_estimable(view)
    }

    fn unseen_rows(&self, view: &View<'_, M::Input>) -> Result<Vec<usize>> {
        self.model.unseen_rows(view)
    }
}

/// Whatever takes a fit of the model, such as saving, takes a fitted search too.
impl<S, M> std::borrow::Borrow<M> for Tuned<S, M> {
    fn borrow(&self) -> &M {
        &self.model
    }
}

/// The table of settings. The fit that holds it adds the warnings.
impl<S, M> fmt::Display for Tuned<S, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.results.write_table(f)
    }
}
