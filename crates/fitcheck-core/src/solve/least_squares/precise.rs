//! Least squares in double-double, which keeps 16 digits after the condition number is squared.

use ndarray::{Array1, Array2, s};

use super::{Decomposition, LeastSquares, LeastSquaresSolution, plane};
use crate::kernels::{Double, Panel, add_double_gram, blocks, reduce, task_rows, vectorized};
use crate::matrix::Moments;
use crate::{Result, View};

/// A column is aliased if earlier ones leave less than this share of its spread...
const LEAST_OWN_SHARE: f64 = 1e-10;

/// ...or less than this share of the terms that cancel, which their own rounding could explain.
const ROUNDING: f64 = 4.0 * f64::EPSILON;

/// Solves from the rows of `view`, for its response if `moments` has one.
pub(super) fn solve(
    problem: &LeastSquares,
    view: &View<'_>,
    moments: &Moments,
) -> Result<LeastSquaresSolution> {
    let columns = view.column_count();
    let (means, squares) = (moments.means(), moments.squares());
    let response = match moments.columns() > columns {
        true => Some(view.whole_target()?.numbers()?),
        false => None,
    };
    // Variable 0 is the intercept, and the last is the response.
    let size = columns + 2;
    let variable = |values: &Array1<f64>, i: usize| *values.get(i.wrapping_sub(1)).unwrap_or(&0.0);
    let shifts: Vec<f64> =
        (0..size).map(|i| variable(&means, i) * f64::from(problem.intercept)).collect();
    let norm =
        |i| variable(&squares, i).sqrt().hypot(variable(&means, i) * moments.weight().sqrt());
    let norms: Vec<f64> = (0..size).map(norm).collect();

    let mut table = gram(view, response, &shifts);
    let mut total_squares = table[size * size - 1].high;
    for i in 1..=columns {
        table[i * size + i] = table[i * size + i] + problem.penalty.into();
    }
    let (mut effects, mut whitener) = (Array1::zeros(columns), Array2::zeros((columns, columns)));
    let mut aliased = Vec::new();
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
            aliased.push(column);
            continue;
        }
        effects[column] = row[size - 1].high / left;
        recipe.iter().enumerate().for_each(|(i, part)| whitener[[i, column]] = part.high / left);
        whitener[[column, column]] = 1.0 / left;
        eliminate(&mut table, size, column + 1);
    }

    // The response's row now holds the recipe of its residual: minus the coefficients.
    let last = &table[(size - 1) * size..];
    let level = Double::from(shifts[size - 1]) - last[0];
    let intercept = (1..=columns).fold(level, |sum, i| sum + last[i] * shifts[i].into());
    let slopes = last[1..=columns].iter().map(|part| 0.0 - part.high).collect();
    let centre = &means.slice(s![..columns]) * f64::from(problem.intercept);
    Ok(LeastSquaresSolution {
        form: plane(centre, slopes, level.high),
        intercept: intercept.high,
        aliased,
        residual_squares: last[size - 1].high.max(0.0),
        total_squares,
        count: moments.count(),
        weight: moments.weight(),
        decomposition: Some(Decomposition { whitener, effects }),
    })
}

/// The upper triangle of the cross-products of `[1, x, y] - shifts`, with zeros below it.
fn gram(view: &View<'_>, response: Option<&[f64]>, shifts: &[f64]) -> Vec<Double> {
    let size = shifts.len();
    let leaf = |positions| {
        let mut gram = vec![Double::default(); size * size];
        for block in blocks(positions, 64) {
            let block = view.at_rows(view.rows.slice(block));
            let (values, count) = (block.to_array(), block.row_count());
            let (mut high, mut low) = (Panel::zeros(count, size), Panel::zeros(count, size));
            let targets = high.rows_mut().zip(low.rows_mut());
            for ((high, low), (values, row)) in
                targets.zip(values.rows().into_iter().zip(block.rows.iter()))
            {
                let y = response.map_or(0.0, |response| response[row]);
                let values = values.to_slice().expect("a new array is row-major");
                for (i, value) in [1.0].iter().chain(values).chain([&y]).enumerate() {
                    Double { high: high[i], low: low[i] } = Double::sum(*value, -shifts[i]);
                }
            }
            add_double_gram(
                &mut gram,
                &high,
                &low,
                &block.weights().unwrap_or_else(|| vec![1.0; count]),
            );
        }
        gram
    };
    let merge = |left: Vec<Double>, right: Vec<Double>| {
        left.into_iter().zip(right).map(|(a, b)| a + b).collect()
    };
    let mut gram = reduce(0..view.row_count(), task_rows(size), &leaf, &merge);
    gram.chunks_mut(size).enumerate().for_each(|(i, row)| row[..i].fill(Double::default()));
    gram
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
