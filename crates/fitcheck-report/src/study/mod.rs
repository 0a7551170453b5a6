//! The rows, fits and scores that the checks share.

mod estimates;
mod predictor;
mod reference;
mod validation;

use fitcheck_core::{
    Classes, Error, ErrorKind, Estimator, Result, Rows, Target, Task, View, Warning, WarningKind,
    require,
};
use fitcheck_formula::{Formula, Schema};
use fitcheck_models::{LinearRegression, LogisticRegression, Pipeline, PipelineFit};
use fitcheck_table::{Column, Table};
use fitcheck_validate::{CrossValidation, LearningCurve, Metric};

pub use self::estimates::{Estimate, Estimates};
pub(crate) use self::{
    predictor::{Groups, Predictor},
    reference::Reference,
};
use crate::checks::quoted;
use crate::{Check, task_of};

/// A part that the data did not allow holds the error that says why.
#[derive(Clone, Debug)]
pub(crate) struct Study {
    pub(crate) table: Table,
    pub(crate) schema: Schema,
    pub(crate) pipeline: Pipeline,

    /// The rows that are used.
    pub(crate) rows: Rows,
    /// The rows that lack a value.
    pub(crate) dropped: Vec<usize>,
    /// The response of each used row; for classes, its code.
    pub(crate) response: Vec<f64>,
    pub(crate) classes: Classes,
    /// A weight for each row of the table, 0 where it is missing.
    pub(crate) weights: Option<Vec<f64>>,
    pub(crate) weights_name: Option<String>,
    /// The response of each row of the table, missing unless the row is used.
    target: Target,
    /// The pipeline on all rows, where the reference fit cannot stand in for it.
    pub(crate) fit: Option<PipelineFit>,
    pub(crate) reference: Result<Reference>,
    /// What the solver said, if no estimate exists without a penalty.
    pub(crate) separation: Option<Error>,
    pub(crate) validation: Result<CrossValidation>,
    pub(crate) curve: Option<LearningCurve>,
}

impl Study {
    pub(crate) fn new(settings: &Check<'_>, formula: Formula, table: &Table) -> Result<Self> {
        let mut study = Self::unfitted(settings, formula, table)?;
        study.fit_reference()?;
        study.validate(settings)?;
        match (&study.reference, &study.validation) {
            (Err(error), Err(_)) if study.separation.is_none() && study.fit.is_none() => {
                Err(error.clone())
            }
            _ => Ok(study),
        }
    }

    fn unfitted(settings: &Check<'_>, formula: Formula, table: &Table) -> Result<Self> {
        let count = table.row_count();
        require::at_least("the table", count, 1)?;
        let formula = formula.excluding(&settings.weights);
        let pipeline = match &settings.pipeline {
            Some(pipeline) => pipeline.clone(),
            None => match task_of(&formula, table)? {
                Task::Regression => Pipeline::new(LinearRegression::new()).scale(true),
                Task::Classification => Pipeline::new(LogisticRegression::new()).scale(true),
            },
        };
        let formula = pipeline.impute.into_iter().fold(formula, Formula::impute);
        let column = settings.weights.as_ref().map(|name| table.column(name)).transpose()?;
        let weights = column.map(|column| column.to_weights(count)).transpose()?;
        let mut dropped = column.map(Column::missing_rows).unwrap_or_default();
        let ungrouped = settings.splitter.iter().flat_map(|splitter| splitter.incomplete_rows());
        dropped.extend(ungrouped.filter(|&row| row < count));
        let schema = formula.learn(&View::new(table).without_rows(&dropped))?;
        let target = schema.response(table, pipeline.task())?;
        dropped.extend([schema.incomplete_rows(table)?, target.missing_rows()].concat());
        dropped.sort_unstable();
        dropped.dedup();
        let counts = |&row: &usize| weights.as_ref().is_none_or(|weights| weights[row] > 0.0);
        let rows: Rows = Rows::all(count).without(&dropped).iter().filter(counts).collect();
        require::at_least("the table, without rows that lack a value,", rows.len(), 2)?;

        let (target, response, classes) = restricted(&target, &rows);
        if response.iter().all(|&value| value == response[0]) {
            let name = quoted(&formula.response_name().unwrap_or_default());
            let problem = format!("the response {name} is the same in every row that is used");
            return Err(Error::new(ErrorKind::Degenerate, problem, "give rows where it differs"));
        }
        let pending = Error::new(ErrorKind::Undefined, "the model is not fitted", "fit it");
        Ok(Self {
            table: table.clone(),
            schema,
            pipeline,

            rows,
            dropped,
            response,
            classes,
            weights,
            weights_name: settings.weights.clone(),
            target,
            fit: None,
            reference: Err(pending.clone()),
            separation: None,
            validation: Err(pending),
            curve: None,
        })
    }

    pub(crate) fn task(&self) -> Task {
        self.pipeline.task()
    }

    /// The metric that the checks judge by.
    pub(crate) fn loss(&self) -> Metric {
        match self.task() {
            Task::Regression => Metric::Rmse,
            Task::Classification => Metric::LogLoss,
        }
    }

    /// How many columns the model itself is given.
    pub(crate) fn width(&self) -> usize {
        let components = self.fit.as_ref().and_then(PipelineFit::pca);
        components.map_or(self.schema.column_names().len(), |pca| pca.components().nrows())
    }

    /// Whether the model has as many coefficients as rows, so that it can fit anything.
    pub(crate) fn is_saturated(&self) -> bool {
        match &self.reference {
            Ok(Reference::Linear(fit)) => fit.df_residual() == 0,
            _ => self.width() + 1 >= self.rows.len(),
        }
    }

    /// The columns of the table that the formula reads, at the used rows.
    pub(crate) fn predictors(&self) -> Result<Vec<Predictor<'_>>> {
        Predictor::all(&self.schema, &self.table, &self.rows)
    }

    /// A weight for each row of the table, which is 0 unless it is the used row at a `wanted` place.
    pub(crate) fn weights_where(&self, wanted: impl Fn(usize) -> bool) -> Vec<f64> {
        let mut weights = vec![0.0; self.table.row_count()];
        for (_, row) in self.rows.iter().enumerate().filter(|&(place, _)| wanted(place)) {
            weights[row] = self.weights.as_ref().map_or(1.0, |own| own[row]);
        }
        weights
    }

    /// The weight of each class.
    pub(crate) fn class_totals(&self) -> Vec<f64> {
        let mut totals = vec![0.0; self.classes.len()];
        for (row, &code) in self.rows.iter().zip(&self.response) {
            totals[code as usize] += self.weights.as_ref().map_or(1.0, |own| own[row]);
        }
        totals
    }

    /// `name`, with dots in front until no column of the table has it.
    pub(crate) fn fresh_name(&self, name: &str) -> String {
        match self.table.position(name) {
            Some(_) => self.fresh_name(&format!(".{name}")),
            None => name.into(),
        }
    }

    pub(crate) fn warnings(&self) -> Vec<Warning> {
        let dropped = (!self.dropped.is_empty())
            .then(|| Warning::dropped_rows(self.dropped.clone(), self.table.row_count()));
        let of_fit = match &self.reference {
            Ok(reference) if self.shows_reference() => reference.single().map(|fit| fit.warnings()),
            _ => None,
        };
        let of_folds = match &self.validation {
            Ok(validation) => validation.warnings.clone(),
            Err(error) => {
                let message = format!("the model could not be cross-validated: {error}");
                vec![Warning::new(WarningKind::UndefinedScore, message)]
            }
        };
        let mut all: Vec<_> = dropped.into_iter().collect();
        for warning in of_fit.into_iter().flatten().chain(of_folds) {
            let repeats =
                |known: &Warning| known.kind == warning.kind && known.names == warning.names;
            if warning.kind != WarningKind::DroppedRows && !all.iter().any(repeats) {
                all.push(warning);
            }
        }
        all
    }
}

/// Whether an error says that the data do not allow something, and not that the caller erred.
fn is_limit_of_data(error: &Error) -> bool {
    use ErrorKind::{Degenerate, NotConverged, Separation, TooFewValues, Undefined, UnseenLevel};
    matches!(
        error.kind(),
        Degenerate | NotConverged | Separation | TooFewValues | Undefined | UnseenLevel
    )
}

/// The target with all other rows missing, its values at `rows`, and the classes that occur there.
fn restricted(target: &Target, rows: &Rows) -> (Target, Vec<f64>, Classes) {
    match target {
        Target::Numbers(all) => {
            let mut kept = vec![f64::NAN; all.len()];
            rows.iter().for_each(|row| kept[row] = all[row]);
            (Target::Numbers(kept), rows.gather(all), Classes::default())
        }
        Target::Classes { codes: all, classes } => {
            let mut occurs = vec![false; classes.len()];
            rows.iter().for_each(|row| occurs[all[row] as usize] = true);
            let present: Vec<_> = (0..classes.len()).filter(|&code| occurs[code]).collect();
            let mut codes = vec![Target::MISSING; all.len()];
            for row in rows.iter() {
                codes[row] = present.partition_point(|&code| code < all[row] as usize) as u32;
            }
            let classes: Classes = present.iter().map(|&code| classes[code].clone()).collect();
            let response = rows.iter().map(|row| codes[row].into()).collect();
            (Target::Classes { codes, classes: classes.clone() }, response, classes)
        }
    }
}
