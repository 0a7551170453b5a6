//! Predicting every row of a table.

use fitcheck_core::output::printable;
use fitcheck_core::{Error, ErrorKind, Predictions, Result, require};
use fitcheck_table::{Column, Table};
use ndarray::Array2;

use super::{Chunks, ModelKind, SavedModel, Uncertainty, reach};

/// What an interval around a prediction is for, and the chance that it holds that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Interval {
    /// The mean response, or the probability of the second class.
    Confidence(f64),
    /// The response of one new row.
    Prediction(f64),
}

/// The probability for these log odds, to full relative precision however small it is.
pub(crate) fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-log_odds))
}

impl SavedModel {
    /// A row for each row of `table`, whose columns are found by name. It needs no response.
    ///
    /// The column `prediction` holds the number, or the likeliest class; then each class has a
    /// column `probability_CLASS`. A row that lacks a predictor is empty, unless the model imputes.
    /// So is one that breaks the pattern of an aliased column. The table's warnings count both.
    pub fn predict(&self, table: &Table) -> Result<Table> {
        self.predict_with(table, None)
    }

    /// Like [`predict`](Self::predict), with the columns `lower` and `upper`.
    ///
    /// ```text
    /// confidence   ŷ ± t σ √v          v = xᵀ (XᵀWX)⁻¹ x
    /// prediction   ŷ ± t σ √(v + 1/w)
    /// ```
    ///
    /// After a weighted fit, a prediction interval takes `w` from the column of weights. For
    /// `logit` the interval is made for the log odds, and given as probabilities.
    pub fn predict_interval(&self, table: &Table, interval: Interval) -> Result<Table> {
        self.predict_with(table, Some(interval))
    }

    fn predict_with(&self, table: &Table, interval: Option<Interval>) -> Result<Table> {
        let (design, warnings) = self.predictable_rows(table)?;
        let design = &design;
        let mut columns = match self.classes.is_empty() {
            true => vec![Column::new("prediction", design.spread(self.scores(design)?))],
            false => self.class_columns(design)?,
        };
        if let Some(interval) = interval {
            columns.extend(self.bounds(design, interval)?);
        }
        Ok(Table::from_columns(columns)?.with_warnings(warnings))
    }

    /// The linear predictor of a model that has a single one.
    pub(crate) fn scores(&self, design: &Chunks<'_>) -> Result<Vec<f64>> {
        let mut scores = design.map(|view| self.form.scores(view))?;
        let offset = design.offset()?.unwrap_or_default();
        scores.iter_mut().zip(offset).for_each(|(score, offset)| *score += offset);
        Ok(scores)
    }

    /// The mean response at a linear predictor.
    pub(crate) fn mean(&self, score: f64) -> f64 {
        if self.kind == ModelKind::Logit { logistic(score) } else { score }
    }

    fn class_columns(&self, design: &Chunks<'_>) -> Result<Vec<Column>> {
        let cells = match self.kind {
            ModelKind::Logit => {
                self.scores(design)?.iter().flat_map(|&s| [logistic(-s), logistic(s)]).collect()
            }
            _ => design.map(|view| Ok(self.form.probabilities(view)?.into_iter().collect()))?,
        };
        let shape = (design.rows.len(), self.classes.len());
        let probabilities = Array2::from_shape_vec(shape, cells).expect("each class has a score");
        let predictions = Predictions::from_probabilities(self.classes.clone(), probabilities);

        let mut likeliest = vec![None; design.table.row_count()];
        for (row, &code) in design.rows.iter().zip(predictions.codes()?) {
            likeliest[row] = Some(&self.classes[code as usize]);
        }
        let shares = self.classes.iter().zip(predictions.probabilities()?.columns());
        let shares = shares.map(|(class, column)| {
            Column::new(format!("probability_{class}"), design.spread(column.iter().copied()))
        });
        Ok([Column::new("prediction", likeliest)].into_iter().chain(shares).collect())
    }

    fn bounds(&self, design: &Chunks<'_>, interval: Interval) -> Result<[Column; 2]> {
        let refuse = |problem, remedy| Err(Error::new(ErrorKind::Undefined, problem, remedy));
        let Some(uncertainty) = &self.uncertainty else {
            return refuse("a pipeline has no intervals", "fit the model with lm or logit");
        };
        let (level, noise) = match interval {
            Interval::Confidence(level) => (level, Vec::new()),
            Interval::Prediction(_) if self.kind == ModelKind::Logit => {
                return refuse(
                    "a class has no prediction interval",
                    "ask for a confidence interval",
                );
            }
            Interval::Prediction(level) => (level, uncertainty.noise(design)?),
        };
        let reach = reach(uncertainty.df, level)? * uncertainty.sigma;
        let mut variances = design.map(|view| uncertainty.basis.variances(view))?;
        variances.iter_mut().zip(noise).for_each(|(variance, noise)| *variance += noise);
        let scores = self.scores(design)?;
        Ok([("lower", -reach), ("upper", reach)].map(|(name, reach)| {
            let bound =
                |(score, variance): (&f64, &f64)| self.mean(score + reach * variance.sqrt());
            Column::new(name, design.spread(scores.iter().zip(&variances).map(bound)))
        }))
    }
}

impl Uncertainty {
    /// Each row's own variance in units of σ²: undefined where its weight is 0 or missing.
    fn noise(&self, design: &Chunks<'_>) -> Result<Vec<f64>> {
        let Some(name) = &self.weights else { return Ok(vec![1.0; design.rows.len()]) };
        let remedy =
            "add it: the prediction interval of a weighted fit depends on the row's weight";
        let column = design.table.column(name).map_err(|error| error.with_remedy(remedy))?;
        let weights = column.to_numbers()?;
        let noise = |row: usize| {
            let weight = weights[row];
            let is_valid = weight.is_nan() || (0.0..f64::INFINITY).contains(&weight);
            require::setting("the weight", weight, is_valid, "a finite number, 0 or more")
                .map_err(|error| error.at_row(row).in_column(printable(name)))?;
            Ok(if weight > 0.0 { 1.0 / weight } else { f64::NAN })
        };
        design
            .rows
            .iter()
            .map(noise)
            .collect::<Result<_>>()
            .map_err(|error| design.table.locate(error))
    }
}
