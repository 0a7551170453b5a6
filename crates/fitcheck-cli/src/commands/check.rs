//! `check`: a model's assumptions and its score on new rows, with a verdict.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use fitcheck::prelude::*;
use serde_json::json;

use super::{FILE, FORMULA};
use crate::flags::{FoldFlags, ModelFlags};
use crate::session::{Answer, Body, Setup};

/// Say what is wrong with a model, and what to do about it
#[derive(Args)]
#[command(after_help = "\
Example:
  fitcheck check penguins.csv 'body_mass_g ~ flipper_length_mm + species' --html report.html")]
pub(crate) struct CheckCommand {
    #[arg(help = FILE)]
    file: PathBuf,
    #[arg(help = FORMULA)]
    formula: String,
    /// Write the report, with its plots, as one self-contained page
    #[arg(long, value_name = "PAGE")]
    html: Option<PathBuf>,
    /// Exit with status 1 if a finding is this severe, or worse
    #[arg(long, value_name = "SEVERITY")]
    fail_on: Option<Gate>,
    /// Weight the rows by this column, which `.` leaves out
    #[arg(long, value_name = "COLUMN")]
    weights: Option<String>,
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    folds: FoldFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Gate {
    Warning,
    Problem,
}

impl CheckCommand {
    pub(super) fn run(self, setup: Setup) -> Result<ExitCode> {
        let formula = self.folds.formula(&self.formula)?.excluding(&self.weights);
        let setup = setup.fitting(
            [formula.clone().impute(self.model.impute())],
            &[&self.folds.group, &self.weights],
        );
        let shows_curve = self.html.is_some() || setup.flags.json || setup.flags.plot.is_some();
        setup.writing("--html", self.html.as_deref()).run(&self.file, |session| {
            let pipeline = self.model.single(&formula, &session.table)?;
            let mut check = Check::new()
                .metrics(self.folds.metrics(pipeline.task()))
                .pipeline(pipeline)
                .seed(self.folds.seed)
                .progress(session.progress.counter());
            check = self.weights.iter().fold(check, Check::weights);
            // The library's own folds shrink to fit a tiny table.
            if self.folds.chooses_folds() {
                check = check.folds(self.folds.splitter(&session.table)?);
            }
            if !shows_curve {
                check = check.curve_sizes(0);
            }
            let report = check.run(&formula, &session.table)?;
            if let Some(path) = &self.html {
                session.progress.describe("Writing the page");
                report.save_html(path)?;
            }
            session.present(Answer {
                body: Body::Report(format!("{report:#}")),
                json: &|| json!(report),
                figure: &|| report.plot(),
                warnings: &report.warnings,
            })?;
            let gate = self.fail_on.map(|gate| match gate {
                Gate::Warning => Severity::Warning,
                Gate::Problem => Severity::Problem,
            });
            Ok(ExitCode::from(u8::from(gate.is_some() && report.worst() >= gate)))
        })
    }
}
