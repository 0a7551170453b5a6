//! `tune`: the best of several settings, refitted to all rows.

use std::path::PathBuf;

use clap::Args;
use fitcheck::prelude::*;
use serde_json::{Value, json};

use super::{FILE, FORMULA, described};
use crate::flags::{FoldFlags, ModelFlags, Setting};
use crate::session::{Answer, Body, Setup};

/// Choose the penalty and the number of components by cross-validation
#[derive(Args)]
#[command(after_help = "\
--c, --alpha and --pca take lists. Without any, seven penalties are tried.

Example:
  fitcheck tune wdbc.csv 'V2 ~ . - V1' --no-header --c 0.1,1,10 --pca 2,5,10 --save model.json")]
pub(crate) struct Tune {
    #[arg(help = FILE)]
    file: PathBuf,
    #[arg(help = FORMULA)]
    formula: String,
    /// Save the chosen model, fitted to all rows, for `fitcheck predict`
    #[arg(long, value_name = "MODEL")]
    save: Option<PathBuf>,
    /// Also cross-validate the whole search, for a score that the choice does not flatter
    #[arg(long)]
    nested: bool,
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    folds: FoldFlags,
}

impl Tune {
    pub(super) fn run(self, setup: Setup) -> Result<()> {
        let formula = self.folds.formula(&self.formula)?;
        let setup =
            setup.fitting([formula.clone().impute(self.model.impute())], &[&self.folds.group]);
        setup.writing("--save", self.save.as_deref()).run(&self.file, |session| {
            let table = &session.table;
            let settings = self.model.grid(&formula, table)?;
            let metric = self.folds.only_metric(settings[0].task)?;
            let make = |setting| self.model.pipeline(setting).after(&formula);
            let search =
                Search::grid(settings.clone(), make, self.folds.splitter(table)?, metric.clone());
            let tuned = search.clone().progress(session.progress.counter()).fit(table, &formula)?;
            let nested = || {
                self.folds.validation(session, &metric)?.cross_validate(&search, table, &formula)
            };
            let nested = self.nested.then(nested).transpose()?;
            if let Some(path) = &self.save {
                tuned.save(path)?;
            }

            let mut warnings = tuned.warnings();
            for warning in nested.iter().flat_map(|nested| &nested.warnings) {
                if !warnings.contains(warning) {
                    warnings.push(warning.clone());
                }
            }
            let mut results = tuned.results.clone();
            results.warnings.clear();
            let (chosen, nested) = (self.model.pipeline(tuned.setting), nested.as_deref());
            let outlook = match nested {
                Some(score) => format!("The whole search, cross-validated\n{score}"),
                None => {
                    "The best of several scores flatters; --nested gives one that does not.".into()
                }
            };
            session.present(Answer {
                body: Body::Text(format!(
                    "{}\n\n{outlook}",
                    described(&results, Some(&formula), &chosen)
                )),
                json: &|| {
                    let mut object = json!(results);
                    for (index, setting) in settings.iter().enumerate() {
                        object["candidates"][index]["parameters"] = parameters(setting);
                    }
                    object["parameters"] = parameters(&tuned.setting);
                    object["formula"] = formula.to_string().into();
                    object["model"] = chosen.to_string().into();
                    object["nested"] = json!(nested);
                    object
                },
                figure: &|| results.plot().disclosing(&warnings),
                warnings: &warnings,
            })
        })
    }
}

/// The setting as numbers. No penalty, which JSON cannot hold as an infinite C, is `null`.
fn parameters(setting: &Setting) -> Value {
    json!({ setting.penalty_name(): setting.penalty, "pca": setting.pca })
}
