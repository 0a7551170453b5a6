//! The commands.

mod check;
mod curve;
mod cv;
mod pca;
mod predict;
mod qq;
mod regression;
mod tune;

use std::fmt::Display;
use std::process::ExitCode;

use clap::Subcommand;
use fitcheck::prelude::*;

use crate::session::Setup;

#[derive(Subcommand)]
pub(crate) enum Command {
    Check(check::CheckCommand),
    Lm(regression::LmCommand),
    Logit(regression::LogitCommand),
    Cv(cv::Cv),
    Curve(curve::Curve),
    Tune(tune::Tune),
    Predict(predict::Predict),
    Qq(qq::Qq),
    Pca(pca::Components),
}

/// The help of the arguments that commands share.
const FILE: &str = "A CSV or TSV file, or - for standard input";
const FORMULA: &str =
    "A formula as in R, in quotes: 'y ~ x + log(z)', or 'y ~ .' for all other columns";

impl Command {
    pub(crate) fn run(self, setup: Setup) -> Result<ExitCode> {
        match self {
            Self::Check(command) => return command.run(setup),
            Self::Lm(command) => command.run(setup),
            Self::Logit(command) => command.run(setup),
            Self::Cv(command) => command.run(setup),
            Self::Curve(command) => command.run(setup),
            Self::Tune(command) => command.run(setup),
            Self::Predict(command) => command.run(setup),
            Self::Qq(command) => command.run(setup),
            Self::Pca(command) => command.run(setup),
        }
        .map(|()| ExitCode::SUCCESS)
    }
}

/// A result's text, with what was fitted under its heading.
fn described(result: &dyn Display, formula: Option<&Formula>, pipeline: &Pipeline) -> String {
    let formula = formula.map_or_else(String::new, |formula| format!("\nFormula: {formula}"));
    result.to_string().replacen('\n', &format!("{formula}\nModel: {pipeline}\n"), 1)
}
