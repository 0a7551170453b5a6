//! `curve`: the scores as the training set grows.

use std::mem;
use std::path::PathBuf;

use clap::Args;
use fitcheck::prelude::*;
use serde_json::json;

use super::{FILE, FORMULA, described};
use crate::flags::{FoldFlags, ModelFlags};
use crate::session::{Answer, Body, Setup};

/// Draw the learning curve, which shows whether more rows would help
#[derive(Args)]
#[command(after_help = "\
Example:
  fitcheck curve wdbc.csv 'V2 ~ . - V1' --no-header --plot curve.svg")]
pub(crate) struct Curve {
    #[arg(help = FILE)]
    file: PathBuf,
    #[arg(help = FORMULA)]
    formula: String,
    /// How many even steps; or a list of shares (0.1,0.5,1) or of rows (50,100,200)
    #[arg(long, default_value = "10", value_parser = sizes)]
    sizes: Sizes,
    /// Train on the first rows of each training set, as scikit-learn does, not on random ones
    #[arg(long)]
    prefixes: bool,
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    folds: FoldFlags,
}

impl Curve {
    pub(super) fn run(self, setup: Setup) -> Result<()> {
        let formula = self.folds.formula(&self.formula)?;
        let setup =
            setup.fitting([formula.clone().impute(self.model.impute())], &[&self.folds.group]);
        let sizes = if self.prefixes { Sizes::prefixes(self.sizes) } else { self.sizes };
        setup.run(&self.file, |session| {
            let pipeline = self.model.single(&formula, &session.table)?;
            let validation =
                self.folds.validation(session, self.folds.only_metric(pipeline.task())?)?;
            let mut result = validation.learning_curve(
                &pipeline.after(&formula),
                &session.table,
                &formula,
                sizes,
            )?;
            let warnings = mem::take(&mut result.curve.warnings);
            session.present(Answer {
                body: Body::Text(described(&result, Some(&formula), &pipeline)),
                json: &|| {
                    let mut object = json!(result);
                    object["formula"] = formula.to_string().into();
                    object["model"] = pipeline.to_string().into();
                    object
                },
                figure: &|| result.plot().disclosing(&warnings),
                warnings: &warnings,
            })
        })
    }
}

fn sizes(text: &str) -> Result<Sizes, &'static str> {
    let items = || text.split(',').map(str::trim);
    let rows: Result<Vec<usize>, _> = items().map(str::parse).collect();
    let shares: Result<Vec<f64>, _> = items().map(str::parse).collect();
    match (rows, shares) {
        (Ok(rows), _) if rows.len() == 1 => Ok(rows[0].into()),
        (Ok(rows), _) => Ok(rows.into()),
        (_, Ok(shares)) => Ok(shares.into()),
        _ => Err("give one whole number, or numbers with commas between them"),
    }
}
