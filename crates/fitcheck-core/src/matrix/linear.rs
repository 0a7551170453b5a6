//! Linear scores: what a linear or logistic model computes for each row.

use std::borrow::Cow;

use ndarray::{Array1, Array2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::affine::{Affine, Linear};
use crate::kernels::{Panel, Reader, blocks, large_zeros, project, softmax, task_rows};
use crate::{Error, Result, View, require};

/// One or more scores `level + (x - centre) · slopes` of a row `x`.
///
/// Scores are taken from a centre among the data, so that a large offset costs no digits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct LinearForm {
    pub(crate) centre: Array1<f64>,
    /// A row for each score.
    pub(crate) slopes: Array2<f64>,
    pub(crate) levels: Array1<f64>,
}

/// A form as read from a file, which may be damaged.
#[derive(Deserialize)]
struct Unchecked {
    centre: Array1<f64>,
    slopes: Array2<f64>,
    levels: Array1<f64>,
}

impl TryFrom<Unchecked> for LinearForm {
    type Error = Error;

    fn try_from(Unchecked { centre, slopes, levels }: Unchecked) -> Result<Self, Self::Error> {
        Self::new(centre, slopes, levels)
    }
}

impl LinearForm {
    /// The form with a row of `slopes` for each of the `levels`, which are the scores at `centre`.
    pub fn new(centre: Array1<f64>, slopes: Array2<f64>, levels: Array1<f64>) -> Result<Self> {
        require::at_least("the list of levels", levels.len(), 1)?;
        require::same_length(("the slopes", slopes.nrows()), ("the list of levels", levels.len()))?;
        require::columns(slopes.ncols(), centre.len())?;
        Ok(Self { centre, slopes, levels })
    }

    /// Each score at the centre.
    pub fn levels(&self) -> &Array1<f64> {
        &self.levels
    }

    /// The point from which scores are taken.
    pub fn centre(&self) -> &Array1<f64> {
        &self.centre
    }

    /// The slopes, with a row for each score and a column for each predictor.
    pub fn slopes(&self) -> &Array2<f64> {
        &self.slopes
    }

    /// Each score where all predictors are zero.
    pub fn intercepts(&self) -> Array1<f64> {
        self.levels_at(&Array1::zeros(self.centre.len()))
    }

    /// The scores of each row of `view`, row after row.
    pub fn scores(&self, view: &View<'_>) -> Result<Vec<f64>> {
        let count = self.levels.len();
        self.evaluate(view, count, &|scores, output| match count {
            1 => output.copy_from_slice(scores.values()),
            _ => (output.chunks_exact_mut(count).zip(scores.rows()))
                .for_each(|(to, from)| to.copy_from_slice(&from[..count])),
        })
    }

    /// Class probabilities, taking the scores as the log odds of each later class to the first.
    pub fn probabilities(&self, view: &View<'_>) -> Result<Array2<f64>> {
        let classes = self.levels.len() + 1;
        let values = self.evaluate(view, classes, &|scores, output| {
            softmax(scores.values(), scores.stride(), classes, output);
        })?;
        Ok(Array2::from_shape_vec((view.row_count(), classes), values).expect("sized above"))
    }

    /// The same scores, as a form on the matrix that underlies `view`.
    pub fn beneath(&self, view: &View<'_>) -> Result<Cow<'_, Self>> {
        require::columns(view.column_count(), self.centre.len())?;
        Ok(view.map.as_ref().map_or(Cow::Borrowed(self), |map| Cow::Owned(self.before(map))))
    }

    fn levels_at(&self, point: &Array1<f64>) -> Array1<f64> {
        &self.levels + self.slopes.dot(&(point - &self.centre))
    }

    /// The same scores, as a form on the input of `map`.
    pub(crate) fn before(&self, map: &Affine) -> Self {
        let slopes = match &map.linear {
            Linear::Scale(factors) => &self.slopes * factors,
            Linear::Project(matrix) => self.slopes.dot(&matrix.t()),
        };
        Self { centre: map.centre.clone(), slopes, levels: self.levels_at(&map.shift) }
    }

    /// Has `finish` turn each block of scores into `width` outputs a row.
    fn evaluate(
        &self,
        view: &View<'_>,
        width: usize,
        finish: &(dyn Fn(&Panel, &mut [f64]) + Sync),
    ) -> Result<Vec<f64>> {
        let columns = view.data.ncols();
        let form = self.beneath(view)?;
        let coefficients = Panel::from_fn(columns + 1, form.levels.len(), |column, score| {
            if column < columns { form.slopes[[score, column]] } else { form.levels[score] }
        });
        let centre = form.centre.to_vec();
        let task = task_rows(columns);
        let score = |(index, output): (usize, &mut [f64])| {
            let rows = view.rows.slice(index * task..(index + 1) * task);
            let mut reader = Reader::new(view.data, &rows, &centre);
            let size = reader.capacity();
            let mut scores = Panel::zeros(size, form.levels.len());
            blocks(0..rows.len(), size).zip(output.chunks_mut(size * width)).all(
                |(block, output)| {
                    project(&mut scores, reader.load(block).0, &coefficients);
                    finish(&scores, output);
                    scores.values().iter().fold(true, |all, score| all & score.is_finite())
                },
            )
        };
        let mut output = large_zeros(view.row_count() * width);
        match output.par_chunks_mut(task * width).enumerate().all(score) {
            true => Ok(output),
            false => Err(view.why_not_finite()),
        }
    }
}
