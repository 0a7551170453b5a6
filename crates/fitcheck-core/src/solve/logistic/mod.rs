//! Binary and multinomial logistic regression.

mod batch;
mod descent;
mod objective;
mod pass;
mod separation;

use ndarray::Array1;
use rayon::prelude::*;

use self::objective::Objective;
use super::LeastSquares;
use crate::estimator::{Sink, group};
use crate::matrix::{Affine, LinearForm, Order, Relation, RowSpace, share_moments};
use crate::{Error, ErrorKind, Result, View, require};

/// The most classes in a model. More are usually the values of a measurement, or identifiers.
const MOST_CLASSES: usize = 500;

/// The most numbers in the curvature, which has a square of the columns for each class but one.
const MOST_CURVATURE: usize = 500_000_000;

/// What a logistic model does about its intercept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intercept {
    /// It is fitted without a penalty.
    Free,
    /// It is penalised like a slope, as in liblinear.
    Penalised,
    /// It is 0.
    Absent,
}

/// Minimises the summed, weighted log loss plus `penalty / 2` times the squared coefficients.
///
/// With more than two classes the model is multinomial, and every class's coefficients are
/// penalised alike. The method is Newton's, with L-BFGS updates between Hessians.
#[derive(Clone, Debug, PartialEq)]
pub struct Logistic<'a> {
    /// 1/C; 0 for maximum likelihood.
    pub penalty: f64,
    /// What to do about the intercept.
    pub intercept: Intercept,
    /// A factor on the weights of each class's rows.
    pub class_weights: Option<Vec<f64>>,
    /// A known term of the log odds for each row of the underlying matrix. Two classes only.
    pub offset: Option<&'a [f64]>,
    /// The error allowed in a standardised coefficient, relative to it where it exceeds 1.
    pub tolerance: f64,
}

impl Default for Logistic<'_> {
    fn default() -> Self {
        let intercept = Intercept::Free;
        Self { penalty: 0.0, intercept, class_weights: None, offset: None, tolerance: 2e-8 }
    }
}

/// What [`Logistic`] finds.
#[derive(Clone, Debug, PartialEq)]
pub struct LogisticSolution {
    /// The log odds of each later class in `present` to the first. An aliased column has slope 0.
    pub form: LinearForm,
    /// The codes of the classes that have training rows.
    pub present: Vec<usize>,
    /// The columns that are constant, or combinations of earlier ones. None under a penalty.
    pub aliased: Vec<usize>,
    /// For each of those, the equation that it keeps with the earlier ones.
    pub relations: Vec<Relation>,
}

/// A fit that is ready to run, or one that had to be run on other coordinates.
enum Plan<'a> {
    Direct(Box<Objective<'a>>),
    Solved(Box<LogisticSolution>),
}

impl<'a> Logistic<'a> {
    /// Fits the rows of `view` to their classes.
    ///
    /// Separation and non-convergence are errors of those kinds.
    pub fn solve(&self, view: &View<'a>) -> Result<LogisticSolution> {
        match self.plan(view, true)? {
            Plan::Direct(objective) => batch::solve_alone(&objective),
            Plan::Solved(solution) => Ok(*solution),
        }
    }

    /// Fits every job, and hands each outcome to `done` once. Large jobs on one matrix start
    /// from a common fit, and each pass over the rows serves them all.
    pub fn solve_many(jobs: Vec<(Self, View<'a>)>, done: &Sink<'_, LogisticSolution>) {
        let (problems, mut views): (Vec<_>, Vec<_>) = jobs.into_iter().unzip();
        let needs_rank = problems.iter().any(|problem| problem.penalty == 0.0);
        share_moments(&mut views, if needs_rank { Order::Covariances } else { Order::Variances });
        let plans = problems.par_iter().zip(views).enumerate().with_max_len(1);
        let waiting = plans.filter_map(|(index, (problem, view))| {
            match view.check_cancelled().and_then(|()| problem.plan(&view, true)) {
                Ok(Plan::Direct(objective)) if batch::gains(&objective) => {
                    return Some((index, *objective));
                }
                Ok(Plan::Direct(objective)) => done(index, batch::solve_alone(&objective)),
                Ok(Plan::Solved(solution)) => done(index, Ok(*solution)),
                Err(error) => done(index, Err(error)),
            }
            None
        });
        for jobs in group(waiting.collect(), |a, b| batch::can_share(&a.1, &b.1)) {
            batch::solve_together(jobs, done);
        }
    }

    fn plan(&self, view: &View<'a>, may_whiten: bool) -> Result<Plan<'a>> {
        let totals = self.checked_class_totals(view)?;
        require_room(view, totals.len())?;
        let (mut aliased, mut relations) = (Vec::new(), Vec::new());
        if self.penalty == 0.0 && may_whiten {
            let least_squares =
                LeastSquares { intercept: self.intercept != Intercept::Absent, penalty: 0.0 };
            let (basis, is_ill_conditioned) = least_squares.decompose(view)?;
            (aliased, relations) = (basis.aliased, basis.relations);
            if let Some(decomposition) = basis.decomposition.filter(|_| is_ill_conditioned) {
                let kept: Vec<_> =
                    (0..view.column_count()).filter(|j| !aliased.contains(j)).collect();
                let whitener = decomposition.whitener.select(ndarray::Axis(1), &kept);
                let map = Affine::projection(basis.form.centre, whitener)?;
                // Each new column is what an old one adds to those before it, so it keeps the name.
                let names = kept.iter().map(|&column| view.column_name(column)).collect();
                let white = view.mapped(map.clone())?.with_names(names)?;
                let inner = white.written(|white| self.solve_copy(view, white, false))?;
                return Ok(Plan::Solved(Box::new(LogisticSolution {
                    form: inner.form.before(&map),
                    aliased,
                    relations,
                    ..inner
                })));
            }
        }
        if view.is_projected() {
            return view
                .written(|written| self.solve_copy(view, written, may_whiten))
                .map(|solution| Plan::Solved(solution.into()));
        }
        if view.is_wide() && self.penalty > 0.0 {
            let is_centred = self.intercept == Intercept::Free;
            let space = RowSpace::of(
                view,
                view.moments(Order::Variances)?.means() * f64::from(is_centred),
            )?;
            let basis = space.basis();
            let inner = view.rewritten(&basis.coordinates, None, |inner| {
                self.solve_copy(view, inner, false)
            })??;
            return Ok(Plan::Solved(Box::new(LogisticSolution {
                form: space.expand(&basis, &inner.form),
                ..inner
            })));
        }
        Ok(Plan::Direct(Box::new(Objective::new(self, view, &totals, aliased, relations)?)))
    }

    /// Fits `copy`, a matrix with one row for each row of `original`.
    fn solve_copy(
        &self,
        original: &View<'_>,
        copy: View<'_>,
        may_whiten: bool,
    ) -> Result<LogisticSolution> {
        let offset = self.offset.map(|offset| original.rows.gather(offset));
        match (Logistic { offset: offset.as_deref(), ..self.clone() }).plan(&copy, may_whiten)? {
            Plan::Direct(objective) => batch::solve_alone(&objective),
            Plan::Solved(solution) => Ok(*solution),
        }
    }

    /// The weight of each class in the loss, once the settings and classes are found sound.
    fn checked_class_totals(&self, view: &View<'_>) -> Result<Array1<f64>> {
        let (penalty, tolerance) = (self.penalty, self.tolerance);
        let is_valid = penalty >= 0.0 && penalty.is_finite();
        require::setting("the penalty", penalty, is_valid, "a finite number, 0 or more")?;
        require::setting("the tolerance", tolerance, tolerance >= 1e-13, "1e-13 or more")?;
        require::at_least("the data", view.row_count(), 1)?;
        let classes = view.classes()?;
        if classes.len() > MOST_CLASSES {
            let problem = format!(
                "the response has {} classes, over the limit of {MOST_CLASSES}",
                classes.len()
            );
            let remedy = "use linear regression for a measured response, or merge rare classes";
            return Err(Error::new(ErrorKind::LimitExceeded, problem, remedy));
        }
        let mut totals = Array1::from(view.class_totals()?);
        if let Some(factors) = &self.class_weights {
            require::weights(factors, classes.len())
                .map_err(|error| error.within("the class weights"))?;
            totals *= &ndarray::aview1(factors);
        }
        if let Some(offset) = self.offset {
            require::same_length(("the data", view.data.nrows()), ("the offset", offset.len()))?;
            require::finite("the offset", offset)?;
            require::setting(
                "the number of classes",
                classes.len(),
                classes.len() <= 2,
                "two, or no offset",
            )?;
        }
        let mut present = classes.iter().zip(&totals).filter(|&(_, &total)| total > 0.0);
        let problem = match (present.next(), present.next()) {
            (_, Some(_)) => return Ok(totals),
            (Some((class, _)), None) => {
                format!("every training row is of class {:?}", class.to_string())
            }
            (None, None) => "no training row has any weight".into(),
        };
        let remedy = "give rows of at least two classes; stratified splits keep them in every part";
        Err(Error::new(ErrorKind::Degenerate, problem, remedy))
    }
}

fn require_room(view: &View<'_>, classes: usize) -> Result<()> {
    let (rows, columns) = (view.row_count(), view.column_count());
    let size = (classes - 1).saturating_mul(columns.min(rows).saturating_pow(2));
    if size <= MOST_CURVATURE {
        return Ok(());
    }
    let problem = format!(
        "{classes} classes on {columns} columns need a Hessian of {size} numbers, over the limit of {MOST_CURVATURE}"
    );
    Err(Error::new(
        ErrorKind::LimitExceeded,
        problem,
        "reduce the columns by PCA, or merge classes",
    ))
}
