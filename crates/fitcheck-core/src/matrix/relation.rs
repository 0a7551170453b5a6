//! The equations that aliased columns keep.

use ndarray::Array1;
use serde::{Deserialize, Serialize};

use super::affine::Linear;
use crate::{Result, View, require};

/// The share of its terms by which rounding can make a row miss a relation.
const ROUNDING: f64 = 1e-14;

/// An equation `constant + Σ factor · x[column] = 0` that every training row keeps.
///
/// The rows say nothing of how the response changes across it, so a fit without a penalty has no
/// prediction for a new row that breaks it.
/// Reference: Searle (1971), *Linear Models*, 5.4, on estimable functions.
///
/// ```
/// use fitcheck_core::{Target, View, solve::LeastSquares};
/// use ndarray::array;
///
/// let (x, y) = (array![[1.0, 2.0], [2.0, 4.0], [4.0, 8.0]], Target::Numbers(vec![5.0, 7.0, 11.0]));
/// let fit = LeastSquares::default().solve(&View::new(&*x).with_target(&y)?)?;
/// assert_eq!(fit.relations[0].factors, [(0, -2.0), (1, 1.0)]);
/// assert!(fit.relations[0].holds(&[9.0, 18.0]) && !fit.relations[0].holds(&[9.0, 17.0]));
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Relation {
    /// The term that has no column.
    pub constant: f64,
    /// The index and factor of each column that takes part.
    pub factors: Vec<(usize, f64)>,
    /// How far from 0 the sum may be, besides its own rounding.
    pub tolerance: f64,
}

impl Relation {
    /// Whether `row` keeps the equation. One that lacks a column does not.
    pub fn holds(&self, row: &[f64]) -> bool {
        let term = |&(column, factor): &(usize, f64)| factor * row.get(column).unwrap_or(&f64::NAN);
        let terms = self.factors.iter().map(term).chain([self.constant]);
        let (sum, size) =
            terms.fold((0.0, 0.0), |(sum, size), term| (sum + term, size + term.abs()));
        f64::abs(sum) <= self.tolerance + ROUNDING * size
    }

    /// The same equation, on the matrix that underlies `view`.
    pub fn beneath(&self, view: &View<'_>) -> Result<Self> {
        let (map, width) = (view.affine(), view.column_count());
        let (mut constant, mut factors) = (self.constant, Array1::zeros(map.centre.len()));
        for &(column, factor) in &self.factors {
            require::columns(width, width.max(column.saturating_add(1)))?;
            constant += factor * map.shift[column];
            match &map.linear {
                Linear::Scale(scales) => factors[column] += factor * scales[column],
                Linear::Project(matrix) => factors.scaled_add(factor, &matrix.column(column)),
            }
        }
        constant -= factors.dot(&map.centre);
        let factors = factors.into_iter().enumerate().filter(|&(_, factor)| factor != 0.0);
        Ok(Self { constant, factors: factors.collect(), tolerance: self.tolerance })
    }
}
