//! `predict`: a saved model's answer for every row of a file.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use fitcheck::prelude::*;
use fitcheck::{Warning, WarningKind};
use serde_json::json;

use super::FILE;
use crate::flags::level;
use crate::session::{Answer, Body, Setup};

/// Predict every row of a file with a saved model, as CSV
#[derive(Args)]
#[command(after_help = "\
Columns are found by name, and the response may be absent.

Example:
  fitcheck predict mpg.json mtcars.csv --keep model --interval prediction")]
pub(crate) struct Predict {
    /// A file from --save
    model: PathBuf,
    #[arg(help = FILE)]
    file: PathBuf,
    /// Add the columns `lower` and `upper`, for a model from lm or logit
    #[arg(long, value_name = "KIND")]
    interval: Option<IntervalKind>,
    /// The level of the interval
    #[arg(long, default_value_t = 0.95, value_parser = level, requires = "interval")]
    level: f64,
    /// Copy these columns, such as an id, in front of the predictions
    #[arg(long, value_name = "A,B,..", value_delimiter = ',')]
    keep: Vec<String>,
    /// Write the CSV to this file instead of standard output
    #[arg(long, value_name = "PATH")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum IntervalKind {
    Confidence,
    Prediction,
}

impl Predict {
    pub(super) fn run(self, mut setup: Setup) -> Result<()> {
        let model = SavedModel::load(&self.model)?;
        setup.reader = setup.reader.keep_blank_rows();
        let is_for_one_row = matches!(self.interval, Some(IntervalKind::Prediction));
        let mut used = model.schema().predictors();
        used.extend(model.weights().filter(|_| is_for_one_row));
        // Otherwise ids would lose their leading zeros, and a country called NA its name.
        for name in self.keep.iter().filter(|name| !used.contains(&name.as_str())) {
            setup.reader = setup.reader.column_type(name, ColumnType::Text).missing_in(name, [""]);
        }
        let setup = setup
            .using(used)
            .copying(&self.keep)
            .reading(&self.model)
            .writing("--output", self.output.as_deref());
        setup.run(&self.file, |session| {
            let table = &session.table;
            let predictions = match self.interval {
                None => model.predict(table),
                Some(IntervalKind::Confidence) => model.predict_interval(table, Interval::Confidence(self.level)),
                Some(IntervalKind::Prediction) => model.predict_interval(table, Interval::Prediction(self.level)),
            }?;
            let n = table.row_count() - predictions.column("prediction")?.missing_count();
            let mut warnings = [predictions.warnings(), &model.warnings()].concat();
            warnings.extend(wholly_imputed(&model, table, &predictions)?);
            let columns = [table.select(&self.keep)?.columns(), predictions.columns()].concat();
            let sheet = Table::from_columns(columns).map_err(|error| error.with_remedy("leave it out of --keep"))?;
            self.output.iter().try_for_each(|path| sheet.write_csv(path))?;
            session.present(Answer {
                body: if self.output.is_some() { Body::Nothing } else { Body::Csv(&sheet) },
                json: &|| json!({ "n": n, "formula": model.schema().formula().to_string(), "predictions": sheet }),
                figure: &|| histograms(&model, &predictions).disclosing(&warnings),
                warnings: &warnings,
            })
        })
    }
}

/// Warns of rows that got a prediction from no data, as those left at the foot of a sheet do.
fn wholly_imputed(
    model: &SavedModel,
    table: &Table,
    predictions: &Table,
) -> Result<Option<Warning>> {
    let (predictors, predicted) =
        (table.select(model.schema().predictors())?, predictions.column("prediction")?);
    let mut rows = predictors.columns().first().map(Column::missing_rows).unwrap_or_default();
    rows.retain(|&row| {
        !predicted.is_missing(row)
            && predictors.columns().iter().all(|column| column.is_missing(row))
    });
    let message =
        format!("every predictor was imputed in {} of {} rows", rows.len(), table.row_count());
    Ok((!rows.is_empty()).then(|| Warning::new(WarningKind::Other, message).with_rows(rows)))
}

/// The spread of the predicted numbers, or of the probability of each class.
fn histograms(model: &SavedModel, predictions: &Table) -> Figure {
    // The first of two probabilities only mirrors the second.
    let shown = match model.classes().len() {
        0 => 0..1,
        2 => 2..3,
        classes => 1..1 + classes,
    };
    let across = shown.len().min(3);
    let panels = predictions.columns()[shown].iter().map(|column| {
        let values = column.numbers().unwrap_or_default().iter().filter(|value| !value.is_nan());
        Figure::new().with(Layer::histogram(values)).axis_labels(column.name(), "Rows")
    });
    Figure::panels(panels, across).title("Predictions").subtitle(model.schema().formula())
}
