//! Filling in missing values.

use std::fmt;
use std::sync::Arc;

use fitcheck_core::estimator::Learns;
use fitcheck_core::matrix::Impute;
use fitcheck_core::{
    Error, ErrorKind, Matrix, Result, Rows, Transform, Transformer, View, bulk, require,
};
use ndarray::Array2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// Replaces each NaN by the mean or median of its column's training values.
///
/// ```
/// use fitcheck_preprocess::prelude::*;
///
/// let x = ndarray::array![[1.0], [f64::NAN], [2.0], [9.0]];
/// assert_eq!(Imputer::median().fit_transform(&x)?[[1, 0]], 2.0);
/// assert_eq!(Imputer::mean().fit_transform(&x)?[[1, 0]], 4.0);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Imputer(pub Impute);

impl Imputer {
    /// Fills in each column's mean.
    pub fn mean() -> Self {
        Self(Impute::Mean)
    }

    /// Fills in each column's median.
    pub fn median() -> Self {
        Self(Impute::Median)
    }

    fn learn(&self, view: &View<'_>, column: usize, values: &[f64]) -> Result<f64> {
        if let Some(position) = bulk::find(values, |value| value.is_infinite()) {
            let error = require::not_finite(values[position]).at_row(view.rows().at(position));
            return Err(view.locate(error, column));
        }
        self.0.value(values, view.weights().as_deref()).ok_or_else(|| {
            let problem = "every training value is missing";
            view.locate(Error::new(ErrorKind::TooFewValues, problem, "drop the column"), column)
        })
    }
}

/// The values that an [`Imputer`] learned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ImputerFit {
    values: Vec<f64>,
}

impl Transformer for Imputer {
    type Input = Matrix;
    type Transform = ImputerFit;

    fn fit_view(&self, view: &View<'_>) -> Result<ImputerFit> {
        // One cache line of each row at a time.
        const SLAB: usize = 8;
        require::at_least("the data", view.row_count(), 1)?;
        let learn_slab = |first: usize| {
            let columns = view.column_lists(first..first + SLAB).into_iter().zip(first..);
            columns.map(|(values, column)| self.learn(view, column, &values))
        };
        let firsts = (0..view.column_count()).into_par_iter().step_by(SLAB);
        let values: Vec<Result<f64>> = firsts.flat_map_iter(learn_slab).collect();
        Ok(ImputerFit { values: values.into_iter().collect::<Result<_>>()? })
    }

    fn same_settings(&self, other: &Self) -> bool {
        self == other
    }

    fn learns(&self, view: &View<'_>) -> Result<Learns> {
        Ok(if is_complete(view) { Learns::Nothing } else { Learns::More })
    }
}

fn is_complete(view: &View<'_>) -> bool {
    let has_gap =
        |row: &[f64]| f64::from(row.iter().fold(false, |any, value| any | !value.is_finite()));
    // Where there are gaps, the first rows nearly always show one.
    let head = view.subset(&Rows::all(view.row_count().min(256)));
    !head.iter().chain([view]).any(|rows| rows.map_rows(&has_gap).contains(&1.0))
}

impl ImputerFit {
    /// The value that stands in for a missing one, in each column.
    pub fn values(&self) -> &[f64] {
        &self.values
    }
}

impl Transform for ImputerFit {
    type Input = Matrix;

    fn transform_view(&self, view: &View<'_>) -> Result<Array2<f64>> {
        require::columns(view.column_count(), self.values.len())?;
        let mut filled = view.to_array();
        let width = self.values.len().max(1);
        let rows = filled.as_slice_mut().unwrap_or_default().par_chunks_mut(width);
        let infinite = rows.with_min_len(bulk::TASK / width).position_first(|row| {
            let mut has_infinity = false;
            for (value, &fill) in row.iter_mut().zip(&self.values) {
                has_infinity |= value.is_infinite();
                *value = if value.is_nan() { fill } else { *value };
            }
            has_infinity
        });
        if let Some(position) = infinite {
            let row = filled.row(position);
            let column = row.iter().take_while(|value| !value.is_infinite()).count();
            let error = require::not_finite(row[column]).at_row(view.rows().at(position));
            return Err(view.locate(error, column));
        }
        Ok(filled)
    }

    fn compose<'a>(&self, view: &View<'a>) -> Result<Option<View<'a>>> {
        require::columns(view.column_count(), self.values.len())?;
        Ok(is_complete(view).then(|| view.clone()))
    }

    fn output_names(&self, view: &View<'_>) -> Option<Arc<[String]>> {
        view.names().cloned()
    }
}

impl fmt::Display for ImputerFit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Imputation of {} columns", self.values.len())
    }
}
