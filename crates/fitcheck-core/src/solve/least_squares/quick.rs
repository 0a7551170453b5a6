//! Least squares from moments, by Cholesky factorisation.

use ndarray::{Array1, Array2, s};

use super::{Decomposition, LeastSquares, LeastSquaresSolution, mixed_spreads, plane};
use crate::linalg::Cholesky;
use crate::matrix::{Moments, Relation};
use crate::{Result, View};

/// Above this variance inflation, cross-products leave the slopes fewer than nine digits.
const MOST_INFLATION: f64 = 1e6;

/// A spread below this share of the mean may be mostly rounding in the data.
const LEAST_RELATIVE_SPREAD: f64 = 1e-11;

/// Whether a column of `view` may be little but rounding, which its map has centred or mixed so
/// that its own `moments` cannot show it.
pub(super) fn hides_rounding(
    problem: &LeastSquares,
    view: &View<'_>,
    moments: &Moments,
) -> Result<bool> {
    let Some(map) = view.map.as_ref().filter(|_| problem.penalty == 0.0) else { return Ok(false) };
    let mut least = map.reach(&map.centre) * LEAST_RELATIVE_SPREAD;
    if view.is_projected() {
        least += &(mixed_spreads(view)? / MOST_INFLATION.sqrt());
    }
    let is_faint = |(least, square): (&f64, f64)| {
        (square > 0.0 || view.is_projected()) && square < moments.weight() * least * least
    };
    Ok(least.iter().zip(moments.squares()).any(is_faint))
}

/// Solves for the first `columns`; a further one is the response. `None` if ill-conditioned.
pub(super) fn solve(
    problem: &LeastSquares,
    moments: &Moments,
    columns: usize,
) -> Option<LeastSquaresSolution> {
    let (centred, means, weight) = (moments.products()?, moments.means(), moments.weight());
    let product = |i: usize, j: usize| {
        let uncentring = if problem.intercept { 0.0 } else { weight * means[i] * means[j] };
        centred.get([i, j]).map_or(0.0, |product| product + uncentring)
    };
    let has_response = moments.columns() > columns;
    let diagonal = |j: usize| product(j, j) + problem.penalty;
    let (kept, aliased): (Vec<_>, Vec<_>) = (0..columns).partition(|&j| diagonal(j) > 0.0);
    let is_faint = |&j: &usize| product(j, j) < weight * (LEAST_RELATIVE_SPREAD * means[j]).powi(2);
    if problem.penalty == 0.0 && kept.iter().any(is_faint) {
        return None;
    }

    let scales: Vec<f64> = kept.iter().map(|&j| 1.0 / diagonal(j).sqrt()).collect();
    let correlations = Array2::from_shape_fn((kept.len(), kept.len()), |(a, b)| {
        if a == b { 1.0 } else { product(kept[a], kept[b]) * scales[a] * scales[b] }
    });
    let factor = Cholesky::new(correlations)?;
    let inverse = factor.inverse_factor()?;
    if !inverse.rows().into_iter().all(|row| row.dot(&row) <= MOST_INFLATION) {
        return None;
    }

    let toward_response =
        |(&j, scale): (&usize, &f64)| if has_response { product(j, columns) * scale } else { 0.0 };
    let mut solved: Vec<f64> = kept.iter().zip(&scales).map(toward_response).collect();
    let (mut effects, mut slopes) = (Array1::zeros(columns), Array1::zeros(columns));
    let mut whitener = Array2::zeros((columns, columns));
    factor.solve_transposed(&mut solved);
    kept.iter().zip(&solved).for_each(|(&j, &effect)| effects[j] = effect);
    factor.solve_upper(&mut solved);
    for (a, &i) in kept.iter().enumerate() {
        slopes[i] = solved[a] * scales[a];
        (a..kept.len()).for_each(|b| whitener[[i, kept[b]]] = inverse[[a, b]] * scales[a]);
    }

    let centre = &means.slice(s![..columns]) * f64::from(problem.intercept);
    let level = match problem.intercept && has_response {
        true => means[columns] - moments.means_from(&centre).dot(&slopes),
        false => 0.0,
    };
    let total_squares = if has_response { product(columns, columns) } else { 0.0 };
    let constancy =
        |&j: &usize| Relation { constant: 0.0 - means[j], factors: vec![(j, 1.0)], tolerance: 0.0 };
    Some(LeastSquaresSolution {
        intercept: level - centre.dot(&slopes),
        form: plane(centre, slopes, level),
        relations: aliased.iter().map(constancy).collect(),
        aliased,
        residual_squares: total_squares - effects.dot(&effects),
        total_squares,
        count: moments.count(),
        weight,
        decomposition: Some(Decomposition { whitener, effects }),
    })
}

/// Whether the residual sum of squares, a difference of large terms, has kept nine digits.
pub(super) fn has_sound_residual(solution: &LeastSquaresSolution, moments: &Moments) -> bool {
    let about_centre =
        moments.means_from(&solution.form.centre).mapv(|gap| gap * gap * solution.weight);
    let squares = &moments.squares().slice(s![..about_centre.len()]) + &about_centre;
    let terms = solution.form.slopes.row(0).mapv(|slope| slope * slope).dot(&squares);
    solution.residual_squares >= 1e-6 * terms.max(solution.total_squares)
}
