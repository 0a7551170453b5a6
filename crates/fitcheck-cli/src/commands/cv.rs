//! `cv`: how a model, or each of several, scores on rows that it has not seen.

use std::mem;
use std::path::PathBuf;

use clap::Args;
use fitcheck::prelude::*;
use fitcheck::validate::CrossValidation;
use serde_json::{Value, json};

use super::{FILE, FORMULA, described};
use crate::flags::{FoldFlags, ModelFlags};
use crate::session::{Answer, Body, Session, Setup};

/// Cross-validate a model, or compare several formulas on the same folds
#[derive(Args)]
#[command(after_help = "\
Examples:
  fitcheck cv wdbc.csv 'V2 ~ . - V1' --no-header --pca 2 --metric accuracy --metric roc_auc
  fitcheck cv mtcars.csv 'mpg ~ wt' 'mpg ~ wt + hp' --folds 5 --repeats 10")]
pub(crate) struct Cv {
    #[arg(help = FILE)]
    file: PathBuf,
    #[arg(help = FORMULA, value_name = "FORMULA", required = true)]
    formulas: Vec<String>,
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    folds: FoldFlags,
}

impl Cv {
    pub(super) fn run(self, setup: Setup) -> Result<()> {
        let formulas = self.formulas.iter().map(|text| self.folds.formula(text));
        let formulas = formulas.collect::<Result<Vec<_>>>()?;
        let imputing = formulas.iter().map(|one| one.clone().impute(self.model.impute()));
        setup.fitting(imputing, &[&self.folds.group]).run(&self.file, |session| {
            let pipeline = self.model.single(&formulas[0], &session.table)?;
            let validation = self.folds.validation(session, self.folds.metrics(pipeline.task()))?;
            match &formulas[..] {
                [formula] => score(session, &validation, &pipeline, formula),
                _ => rank(session, &validation, &pipeline, &formulas),
            }
        })
    }
}

fn score(
    session: &Session,
    validation: &Validation<'_>,
    pipeline: &Pipeline,
    formula: &Formula,
) -> Result<()> {
    let mut result =
        validation.cross_validate(&pipeline.after(formula), &session.table, formula)?;
    let warnings = mem::take(&mut result.warnings);
    session.present(Answer {
        body: Body::Text(described(&result, Some(formula), pipeline)),
        json: &|| scores_json(&result, formula, pipeline),
        figure: &|| result.plot().disclosing(&warnings),
        warnings: &warnings,
    })
}

fn rank(
    session: &Session,
    validation: &Validation<'_>,
    pipeline: &Pipeline,
    formulas: &[Formula],
) -> Result<()> {
    let estimators: Vec<_> = formulas.iter().map(|formula| pipeline.after(formula)).collect();
    let mut rivals = compare(formulas[0].to_string(), &estimators[0]);
    for (formula, estimator) in formulas.iter().zip(&estimators).skip(1) {
        rivals = rivals.with(formula.to_string(), estimator);
    }
    let mut result = rivals.run_with(&session.table, &formulas[0], validation)?;
    let warnings = mem::take(&mut result.warnings);
    session.present(Answer {
        body: Body::Text(described(&result, None, pipeline)),
        json: &|| {
            let models = result.models.iter().zip(formulas);
            let models: Value =
                models.map(|(model, formula)| scores_json(&model.result, formula, pipeline)).collect();
            json!({ "n": result.n, "model": pipeline.to_string(), "models": models, "tests": result.tests })
        },
        figure: &|| result.plot().disclosing(&warnings),
        warnings: &warnings,
    })
}

/// All of the result but its prediction for every row.
fn scores_json(result: &CrossValidation, formula: &Formula, pipeline: &Pipeline) -> Value {
    let metrics = result.metrics.iter().map(|score| (score.metric.to_string(), json!(score)));
    json!({
        "n": result.n,
        "formula": formula.to_string(),
        "model": pipeline.to_string(),
        "splitter": result.splitter,
        "classes": result.classes,
        "metrics": metrics.collect::<Value>(),
        "folds": result.folds,
    })
}
