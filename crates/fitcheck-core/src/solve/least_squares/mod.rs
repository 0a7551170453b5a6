//! Least squares and ridge regression.

mod gram;
mod precise;
mod quick;

use ndarray::{Array1, Array2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::gram::Gram;
use crate::estimator::{Sink, group};
use crate::kernels::{dot, vectorized};
use crate::matrix::{Affine, LinearForm, Moments, Order, Relation, RowSpace, share_moments};
use crate::{Error, ErrorKind, Result, View, require};

/// Up to this many rows times squared columns, double-double costs too little to notice.
const SMALL_WORK: usize = 1 << 19;

/// The most columns for which too few rows give aliased columns, as in R, and not an error.
const MOST_UNDETERMINED_COLUMNS: usize = 512;

/// Minimises `Σ w (y - a - x·b)² + penalty ‖b‖²`.
///
/// One pass gives the centred cross-products. These square the condition number, so small and
/// ill-conditioned problems are solved in double-double from the original values instead.
///
/// ```
/// use fitcheck_core::{Target, View, solve::LeastSquares};
///
/// let (x, y) = (ndarray::array![[1.0], [2.0], [4.0]], Target::Numbers(vec![5.0, 7.0, 11.0]));
/// let line = LeastSquares::default().solve(&View::new(&*x).with_target(&y)?)?;
/// assert_eq!((line.intercept, line.form.slopes()[[0, 0]]), (3.0, 2.0));
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LeastSquares {
    /// Whether to fit the intercept `a`, which is never penalised.
    pub intercept: bool,
    /// The ridge penalty; 0 for ordinary least squares.
    pub penalty: f64,
}

impl Default for LeastSquares {
    fn default() -> Self {
        Self { intercept: true, penalty: 0.0 }
    }
}

/// What [`LeastSquares`] finds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LeastSquaresSolution {
    /// The fitted plane. An aliased column has slope 0.
    pub form: LinearForm,
    /// The intercept, to more digits than `form` can give it.
    pub intercept: f64,
    /// The columns that are constant, or combinations of earlier ones.
    pub aliased: Vec<usize>,
    /// For each of those, the equation that it keeps with the earlier ones.
    pub relations: Vec<Relation>,
    /// The minimum: the weighted sum of squared residuals, plus the penalty.
    pub residual_squares: f64,
    /// The response's weighted sum of squares about its mean, or about 0 without an intercept.
    pub total_squares: f64,
    /// How many rows have a positive weight.
    pub count: usize,
    /// The summed weight.
    pub weight: f64,
    /// What inference needs. A ridge fit to wide data has none.
    pub decomposition: Option<Decomposition>,
}

/// The columns, made orthonormal from left to right.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decomposition {
    /// The upper triangular `U` for which `(x - form.centre()) U` is orthonormal under the
    /// weights (and the penalty), with zeros for aliased columns. The slopes' covariance is
    /// `σ² U Uᵀ`.
    pub whitener: Array2<f64>,
    /// The response's coordinate on each of those columns. Squared, these are the sequential
    /// sums of squares.
    pub effects: Array1<f64>,
}

/// The outcome of solving in plain arithmetic.
enum Attempt {
    Solved(Box<LeastSquaresSolution>),
    /// The problem, which has these moments, is one for double-double.
    Delicate(Moments),
}

impl LeastSquares {
    /// Fits the rows of `view` to their numeric response.
    pub fn solve(&self, view: &View<'_>) -> Result<LeastSquaresSolution> {
        match self.attempt(view)? {
            Attempt::Solved(solution) => Ok(*solution),
            Attempt::Delicate(moments) => precise::solve(self, view, moments),
        }
    }

    /// Fits every job, and hands each outcome to `done` once. One pass over the rows serves all
    /// jobs on a matrix, and one more all those that need double-double.
    pub fn solve_many(mut jobs: Vec<(Self, View<'_>)>, done: &Sink<'_, LeastSquaresSolution>) {
        share_moments(jobs.iter_mut().map(|(_, view)| view), Order::WithResponse);
        let delicate =
            jobs.par_iter().enumerate().with_max_len(1).filter(|&(index, (problem, view))| {
                match view.check_cancelled().and_then(|()| problem.attempt(view)) {
                    Ok(Attempt::Solved(solution)) => done(index, Ok(*solution)),
                    Ok(Attempt::Delicate(_)) if view.shared.is_some() && !view.is_projected() => {
                        return true;
                    }
                    Ok(Attempt::Delicate(moments)) => {
                        done(index, precise::solve(problem, view, moments))
                    }
                    Err(error) => done(index, Err(error)),
                }
                false
            });
        for same in group(delicate.collect(), |(_, a), (_, b)| a.1.has_cells_of(&b.1)) {
            let first = &same[0].1.1;
            let response = first.target.and_then(|target| target.numbers().ok());
            let grams =
                first.shared.as_ref().map(|shared| Gram::of_cells(&shared.cells, first, response));
            same.into_par_iter().for_each(|(index, (problem, view))| {
                let own =
                    view.shared.iter().zip(&grams).flat_map(|(shared, grams)| shared.own(grams));
                let moments = view.underlying_moments(Order::WithResponse);
                done(
                    index,
                    moments.and_then(|all| precise::solve_from(problem, view, &all, own, &[])),
                );
            });
        }
    }

    fn attempt(&self, view: &View<'_>) -> Result<Attempt> {
        let penalty = self.penalty;
        let is_valid = penalty >= 0.0 && penalty.is_finite();
        require::setting("the penalty", penalty, is_valid, "a finite number, 0 or more")?;
        if view.is_wide() && penalty > 0.0 {
            return Ok(Attempt::Solved(self.solve_in_row_space(view)?.into()));
        }
        refuse_undetermined(view)?;
        let moments = view.moments(Order::WithResponse)?;
        let is_small = view.row_count() * moments.columns().pow(2) <= SMALL_WORK;
        if (!is_small || view.shared.is_some())
            && !quick::hides_rounding(self, view, &moments)?
            && let Some(mut solution) = quick::solve(self, &moments, view.column_count())
        {
            if !quick::has_sound_residual(&solution, &moments) {
                solution.residual_squares = self.objective(&solution.form, view)?;
            }
            return Ok(Attempt::Solved(solution.into()));
        }
        Ok(Attempt::Delicate(moments))
    }

    /// Fits from [`Order::WithResponse`] moments alone, as when the rows come in chunks.
    ///
    /// Gives `None` where the moments do not hold enough digits; then call
    /// [`solve`](Self::solve). That is the call for small data too, being more precise there.
    pub fn solve_moments(&self, moments: &Moments) -> Option<LeastSquaresSolution> {
        let solution = quick::solve(self, moments, moments.columns().checked_sub(1)?)?;
        quick::has_sound_residual(&solution, moments).then_some(solution)
    }

    /// Makes the columns of `view` orthonormal, and says whether they were ill-conditioned.
    pub(super) fn decompose(&self, view: &View<'_>) -> Result<(LeastSquaresSolution, bool)> {
        refuse_undetermined(view)?;
        let moments = view.moments(Order::Covariances)?;
        let is_sound = !quick::hides_rounding(self, view, &moments)?;
        match is_sound.then(|| quick::solve(self, &moments, view.column_count())).flatten() {
            Some(solution) => Ok((solution, false)),
            None => Ok((precise::solve(self, view, moments)?, true)),
        }
    }

    fn solve_in_row_space(&self, view: &View<'_>) -> Result<LeastSquaresSolution> {
        let centre = view.moments(Order::Variances)?.means() * f64::from(self.intercept);
        let space = RowSpace::of(view, centre)?;
        let basis = space.basis();
        let inner = view.rewritten(&basis.coordinates, None, |inner| self.solve(&inner))??;
        let form = space.expand(&basis, &inner.form);
        let intercept = form.intercepts()[0];
        Ok(LeastSquaresSolution {
            form,
            intercept,
            aliased: Vec::new(),
            relations: Vec::new(),
            decomposition: None,
            ..inner
        })
    }

    fn objective(&self, form: &LinearForm, view: &View<'_>) -> Result<f64> {
        let response = view.whole_target()?.numbers()?;
        let loss = |(row, fitted): (usize, f64)| {
            view.weights.map_or(1.0, |weights| weights[row]) * (response[row] - fitted).powi(2)
        };
        let squares: f64 = view.rows.iter().zip(form.scores(view)?).map(loss).sum();
        Ok(squares + self.penalty * form.slopes.iter().map(|slope| slope * slope).sum::<f64>())
    }

    /// The variance of the fitted value at each row of `view`, in units of σ².
    ///
    /// Times its weight, this is a training row's leverage. `None` for a wide ridge fit.
    pub fn fitted_variances(
        &self,
        solution: &LeastSquaresSolution,
        view: &View<'_>,
    ) -> Result<Option<Vec<f64>>> {
        let Some(Decomposition { whitener, .. }) = &solution.decomposition else { return Ok(None) };
        let base = if self.intercept { 1.0 / solution.weight } else { 0.0 };
        let white =
            view.mapped(Affine::projection(solution.form.centre.clone(), whitener.clone())?)?;
        let variances = white.map_blocks(&|block, variances| {
            let rows = block.rows().zip(variances);
            vectorized(
                #[inline(always)]
                || {
                    for (row, variance) in rows {
                        *variance = base + dot(row, row);
                    }
                },
            );
        });
        match variances.iter().all(|variance| variance.is_finite()) {
            true => Ok(Some(variances)),
            false => Err(view.why_not_finite()),
        }
    }
}

fn refuse_undetermined(view: &View<'_>) -> Result<()> {
    let (rows, columns) = (view.row_count(), view.column_count());
    if rows == 0 || columns <= rows.max(MOST_UNDETERMINED_COLUMNS) {
        return Ok(());
    }
    let problem = format!("{rows} rows cannot determine the coefficients of {columns} columns");
    Err(Error::new(ErrorKind::Degenerate, problem, "add a penalty, or reduce the columns by PCA"))
}

/// For each column of a projected view, the spread that it would have if nothing cancelled.
fn mixed_spreads(view: &View<'_>) -> Result<Array1<f64>> {
    let moments = view.underlying_moments(Order::Variances)?;
    Ok(view.affine().reach(&(moments.squares() / moments.weight()).sqrt()))
}

/// A single score.
fn plane(centre: Array1<f64>, slopes: Array1<f64>, level: f64) -> LinearForm {
    let slopes = slopes.insert_axis(ndarray::Axis(0));
    LinearForm { centre, slopes, levels: Array1::from_elem(1, level) }
}
