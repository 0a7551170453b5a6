//! Variance inflation factors.

use std::fmt;
use std::ops::Deref;

use fitcheck_core::output::{TextTable, significant};
use fitcheck_formula::Term;
use ndarray::{Array2, Axis, s};
use serde::Serialize;

use super::Inference;

/// How much the other terms inflate the variance of one term's coefficients.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Inflation {
    /// The term.
    pub term: String,
    /// Its estimable columns.
    pub df: usize,
    /// The VIF, generalised where `df` exceeds 1. It is infinite if no column is estimable.
    pub vif: f64,
    /// `vif^(1 / 2df)`: the factor on a standard error, which compares across terms.
    pub error_factor: f64,
}

/// The [`Inflation`] of each term. It dereferences and serialises as a list.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Inflations(Vec<Inflation>);

impl Inference {
    /// Each term's variance inflation factor, as `car::vif`.
    ///
    /// ```text
    /// GVIF = det(C₁₁) det((C⁻¹)₁₁)
    /// ```
    ///
    /// `C` is the covariance of the slopes, and `₁₁` takes the term's rows and columns.
    /// Reference: Fox and Monette (1992), *JASA* 87(417), 178-183.
    ///
    /// ```
    /// # use fitcheck_models::prelude::*;
    /// # use fitcheck_table::Table;
    /// let table = Table::new().with_column("x", 1..=6)?.with_column("y", [2, 3, 7, 6, 11, 12])?;
    /// let vif = lm("y ~ x + I(x^2)", &table)?.vif()[0].vif;
    /// assert!((vif - 23.9688).abs() < 1e-4);
    /// # Ok::<(), fitcheck_core::Error>(())
    /// ```
    pub fn vif(&self) -> Inflations {
        let whitener = &self.uncertainty().basis.whitener;
        let kept: Vec<_> = (0..whitener.nrows()).filter(|&j| whitener[[j, j]] != 0.0).collect();
        let root = whitener.select(Axis(1), &kept).select(Axis(0), &kept);
        let inverse = invert_upper(&root);
        let inflation = |term: &Term| {
            let place = |column: usize| kept.partition_point(|&kept| kept < column);
            let own = place(term.columns.start)..place(term.columns.end);
            let log_factor = match own.len() {
                0 => f64::INFINITY,
                _ => {
                    log_volume(root.slice(s![own.clone(), ..]).to_owned())
                        + log_volume(
                            inverse
                                .slice(s![.., own.clone()])
                                .t()
                                .as_standard_layout()
                                .into_owned(),
                        )
                }
            };
            Inflation {
                term: term.label.clone(),
                df: own.len(),
                vif: (2.0 * log_factor).exp(),
                error_factor: (log_factor / own.len() as f64).exp(),
            }
        };
        Inflations(self.schema().terms().iter().map(inflation).collect())
    }
}

fn invert_upper(matrix: &Array2<f64>) -> Array2<f64> {
    let mut inverse = Array2::eye(matrix.nrows());
    for i in (0..matrix.nrows()).rev() {
        let (mut row, below) = inverse.multi_slice_mut((s![i, ..], s![i + 1.., ..]));
        for (solved, &entry) in below.rows().into_iter().zip(matrix.slice(s![i, i + 1..])) {
            row.scaled_add(-entry, &solved);
        }
        row /= matrix[[i, i]];
    }
    inverse
}

/// The logarithm of the volume that the rows span, by Gram-Schmidt.
fn log_volume(mut rows: Array2<f64>) -> f64 {
    let count = rows.nrows();
    let side = |i: usize| {
        let (row, mut later) = rows.multi_slice_mut((s![i, ..], s![i + 1.., ..]));
        let square = row.dot(&row);
        for mut other in later.rows_mut() {
            let share = other.dot(&row) / square;
            other.scaled_add(-share, &row);
        }
        square.ln() / 2.0
    };
    (0..count).map(side).sum()
}

impl Deref for Inflations {
    type Target = [Inflation];

    fn deref(&self) -> &[Inflation] {
        &self.0
    }
}

impl fmt::Display for Inflations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = TextTable::new(["term", "VIF", "df", "error factor"]);
        for Inflation { term, df, vif, error_factor } in self.iter() {
            table.row([
                term,
                &significant(*vif, 4),
                &df.to_string(),
                &significant(*error_factor, 4),
            ]);
        }
        table.fmt(f)
    }
}
