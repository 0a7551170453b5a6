//! Least squares in double-double, which keeps 16 digits after the condition number is squared.

use ndarray::{Array1, Array2};

use super::gram::Gram;
use super::{Decomposition, LeastSquares, LeastSquaresSolution, mixed_spreads, plane};
use crate::kernels::{Double, vectorized};
use crate::matrix::{Cells, Moments, Order, Relation};
use crate::{Result, View};

/// A column is aliased if earlier ones leave less than this share of its spread...
const LEAST_OWN_SHARE: f64 = 1e-10;

/// ...or less than this share of the terms that cancel, which their own rounding could explain.
const ROUNDING: f64 = 4.0 * f64::EPSILON;

/// A new row keeps an aliased column's relation if it misses by less than this share of the spread.
const RELATION_TOLERANCE: f64 = 1e-6;

/// A column that adds less than this share of the spread to a relation is left out of it.
const LEAST_PART: f64 = 1e-13;

/// The size of the values that a column was mixed from. It carries their rounding.
#[derive(Clone, Copy, Default)]
pub(super) struct Source {
    offset: f64,
    spread: f64,
}

/// Solves from the rows of `view`, for its response if its `moments` have one.
pub(super) fn solve(
    problem: &LeastSquares,
    view: &View<'_>,
    moments: Moments,
) -> Result<LeastSquaresSolution> {
    let with_response = moments.columns() > view.column_count();
    let solve_plain = |view: &View<'_>, sources: &[Source]| {
        let response = with_response.then(|| view.whole_target()?.numbers()).transpose()?;
        let parts = Gram::of_cells(&Cells::single(&view.rows), view, response);
        let order = if with_response { Order::WithResponse } else { Order::Variances };
        let moments = if view.map.is_some() { view.underlying_moments(order)? } else { moments };
        solve_from(problem, view, &moments, &parts, sources)
    };
    if !view.is_projected() {
        return solve_plain(view, &[]);
    }
    let map = view.affine();
    let sizes = map.reach(&map.centre).into_iter().zip(mixed_spreads(view)?);
    let sources: Vec<_> = sizes.map(|(offset, spread)| Source { offset, spread }).collect();
    view.written(|written| solve_plain(&written, &sources))
}

/// Solves from the cross-products of `parts` of the rows of `view`, which is not projected.
///
/// It works in the underlying units, which are those of `moments` too. There the values are
/// exact, and only the answer is scaled.
pub(super) fn solve_from<'p>(
    problem: &LeastSquares,
    view: &View<'_>,
    moments: &Moments,
    parts: impl IntoIterator<Item = &'p Gram>,
    sources: &[Source],
) -> Result<LeastSquaresSolution> {
    let map = view.affine();
    let (means, squares, (factors, zero)) =
        (moments.means(), moments.squares(), map.factors_and_zero());
    // Variable 0 is the intercept, and the last is the response.
    let (columns, size) = (view.column_count(), view.column_count() + 2);
    let variable = |values: &Array1<f64>, i: usize| *values.get(i.wrapping_sub(1)).unwrap_or(&0.0);
    let source = |i: usize| sources.get(i.wrapping_sub(1)).copied().unwrap_or_default();
    let root_weight = moments.weight().sqrt();
    let shifts: Vec<f64> =
        (0..size).map(|i| variable(if problem.intercept { &means } else { &zero }, i)).collect();
    let norm = |i| {
        let size = variable(&means, i).abs().max(source(i).offset + source(i).spread);
        variable(&squares, i).sqrt().hypot(size * root_weight)
    };
    let norms: Vec<f64> = (0..size).map(norm).collect();

    let mut table = Gram::merged(shifts.clone(), parts).table;
    let mut total_squares = table[size * size - 1].high;
    for (i, factor) in (1..).zip(factors) {
        table[i * size + i] = table[i * size + i] + (problem.penalty / factor / factor).into();
    }
    let (mut effects, mut whitener) = (Array1::zeros(columns), Array2::zeros((columns, columns)));
    let (mut aliased, mut relations) = (Vec::new(), Vec::new());
    if problem.intercept {
        eliminate(&mut table, size, 0);
        total_squares = table[size * size - 1].high.max(0.0);
    }
    for column in 0..columns {
        view.check_cancelled()?;
        let row = &table[(column + 1) * size..][..size];
        let (recipe, left) = (&row[1..=column], row[column + 1].high.max(0.0).sqrt());
        let cancelled: f64 =
            recipe.iter().zip(&norms[1..]).map(|(part, norm)| part.high.abs() * norm).sum();
        let noise = (LEAST_OWN_SHARE * squares[column].sqrt())
            .max(ROUNDING * (cancelled + norms[column + 1]));
        if left <= if problem.penalty > 0.0 { 0.0 } else { noise } {
            let spread =
                |j: usize| squares[j].sqrt().hypot((means[j] - shifts[j + 1]) * root_weight);
            let parts = recipe.iter().map(|part| part.high).enumerate();
            let parts: Vec<_> = parts
                .filter(|&(j, part)| part.abs() * spread(j) > LEAST_PART * spread(column))
                .chain([(column, 1.0)])
                .collect();
            let level = if problem.intercept { row[0] } else { Double::default() };
            let constant = parts.iter().fold(level, |sum, &(j, part)| {
                sum - Double::from(part) * Double::sum(shifts[j + 1], -zero[j])
            });
            // No training row of average weight can miss by more than all that is left.
            let worst = left * (moments.count() as f64).sqrt();
            let size = squares[column].sqrt().max(source(column + 1).spread * root_weight);
            let slack = RELATION_TOLERANCE * size
                + 2.0 * worst
                + 4.0 * ROUNDING * (cancelled + norms[column + 1]);
            let own = factors[column];
            relations.push(Relation {
                constant: constant.high * own,
                factors: parts.iter().map(|&(j, part)| (j, part * own / factors[j])).collect(),
                tolerance: slack / root_weight * own.abs(),
            });
            aliased.push(column);
            continue;
        }
        effects[column] = row[size - 1].high / left;
        for (i, part) in recipe.iter().map(|part| part.high).chain([1.0]).enumerate() {
            whitener[[i, column]] = part / left / factors[i];
        }
        eliminate(&mut table, size, column + 1);
    }

    // The response's row now holds the recipe of its residual: minus the coefficients.
    let last = &table[(size - 1) * size..];
    let level = Double::from(shifts[size - 1]) - last[0];
    let intercept =
        (1..=columns).fold(level, |sum, i| sum + last[i] * Double::sum(shifts[i], -zero[i - 1]));
    let slopes: Array1<f64> =
        last[1..].iter().zip(factors).map(|(part, factor)| 0.0 - part.high / factor).collect();
    let centre = map.of(&shifts[1..=columns]);
    let numbers = relations.iter().flat_map(|relation| [relation.constant, relation.tolerance]);
    let mut numbers = numbers.chain([level.high, intercept.high]);
    if !(numbers.all(f64::is_finite)
        && slopes.iter().chain(&whitener).all(|value| value.is_finite()))
    {
        return Err(view.why_not_finite());
    }
    Ok(LeastSquaresSolution {
        form: plane(centre, slopes, level.high),
        intercept: intercept.high,
        aliased,
        relations,
        residual_squares: last[size - 1].high.max(0.0),
        total_squares,
        count: moments.count(),
        weight: moments.weight(),
        decomposition: Some(Decomposition { whitener, effects }),
    })
}

/// Regresses every later variable on variable `pivot`.
///
/// From its diagonal on, row `i` holds the cross-products of what is left of variable `i`. Before
/// it, the row holds the multiples of earlier variables that were added to leave that.
fn eliminate(table: &mut [Double], size: usize, pivot: usize) {
    let (done, later) = table.split_at_mut((pivot + 1) * size);
    let source = &done[pivot * size..];
    vectorized(
        #[inline(always)]
        || {
            for (row, i) in later.chunks_exact_mut(size).zip(pivot + 1..) {
                let factor = source[i] / source[pivot];
                for part in [0..pivot, i..size] {
                    for (entry, &source) in row[part.clone()].iter_mut().zip(&source[part]) {
                        *entry = *entry - factor * source;
                    }
                }
                row[pivot] = -factor;
            }
        },
    );
}
