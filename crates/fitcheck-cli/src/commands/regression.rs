//! `lm` and `logit`: one fit to all rows, with its tests.

use std::fmt::Display;
use std::mem;
use std::path::PathBuf;

use clap::Args;
use fitcheck::models::inference::{Anova, Coefficients, Inference};
use fitcheck::prelude::*;
use serde_json::{Value, json};

use super::{FILE, FORMULA};
use crate::flags::level;
use crate::session::{Answer, Body, Session, Setup};

/// Fit a linear model by least squares, as R's lm
#[derive(Args)]
#[command(after_help = "\
Example:
  fitcheck lm mtcars.csv 'mpg ~ wt + hp + factor(cyl)' --anova --save mpg.json")]
pub(crate) struct LmCommand {
    #[command(flatten)]
    flags: FitFlags,
}

/// Fit a logistic model by maximum likelihood, as R's glm
#[derive(Args)]
#[command(after_help = "\
Example:
  fitcheck logit penguins.csv 'sex ~ body_mass_g + species' --odds-ratios")]
pub(crate) struct LogitCommand {
    #[command(flatten)]
    flags: FitFlags,
    /// Add the odds ratios
    #[arg(long)]
    odds_ratios: bool,
}

#[derive(Args)]
struct FitFlags {
    #[arg(help = FILE)]
    file: PathBuf,
    #[arg(help = FORMULA)]
    formula: String,
    /// Weight the rows by this column, which `.` leaves out
    #[arg(long, value_name = "COLUMN")]
    weights: Option<String>,
    /// Standard errors that allow unequal variances: hc0, hc1, hc2 or hc3
    #[arg(long, value_name = "KIND")]
    robust: Option<Robust>,
    /// The level of the intervals
    #[arg(long, default_value_t = 0.95, value_parser = level)]
    level: f64,
    /// Add the test of each term in turn
    #[arg(long)]
    anova: bool,
    /// Save the model for `fitcheck predict`
    #[arg(long, value_name = "MODEL")]
    save: Option<PathBuf>,
}

impl LmCommand {
    pub(super) fn run(self, setup: Setup) -> Result<()> {
        let flags = &self.flags;
        flags.run(setup, |session, formula| {
            let fit = match &flags.weights {
                Some(weights) => lm_weighted(formula, &session.table, weights)?,
                None => lm(formula, &session.table)?,
            };
            let mut summary = fit.summary();
            summary.terms = flags.terms(&fit)?;
            let warnings = mem::take(&mut summary.warnings);
            let anova = flags.anova.then(|| fit.anova());
            flags.save(&fit)?;
            session.present(Answer {
                body: Body::Text(paragraphs(&summary, None, anova.as_ref())),
                json: &|| flags.json(json!(summary), anova.as_ref()),
                figure: &|| flags.annotated(fit.plot()),
                warnings: &warnings,
            })
        })
    }
}

impl LogitCommand {
    pub(super) fn run(self, setup: Setup) -> Result<()> {
        let flags = &self.flags;
        flags.run(setup, |session, formula| {
            let fit = match &flags.weights {
                Some(weights) => logit_weighted(formula, &session.table, weights)?,
                None => logit(formula, &session.table)?,
            };
            let mut summary = fit.summary();
            summary.terms = flags.terms(&fit)?;
            let warnings = mem::take(&mut summary.warnings);
            let ratios = self.odds_ratios.then(|| summary.terms.clone().exponentiated());
            let anova = flags.anova.then(|| fit.anova()).transpose()?;
            flags.save(&fit)?;
            session.present(Answer {
                body: Body::Text(paragraphs(&summary, ratios.as_ref(), anova.as_ref())),
                json: &|| {
                    let mut object = flags.json(json!(summary), anova.as_ref());
                    object["odds_ratios"] = json!(ratios);
                    object
                },
                figure: &|| flags.annotated(fit.plot()),
                warnings: &warnings,
            })
        })
    }
}

impl FitFlags {
    fn run(&self, setup: Setup, work: impl FnOnce(&Session, &Formula) -> Result<()>) -> Result<()> {
        let formula = Formula::parse(&self.formula)?;
        let setup = setup.fitting([formula.clone()], &[&self.weights]);
        setup
            .writing("--save", self.save.as_deref())
            .run(&self.file, |session| work(session, &formula))
    }

    fn terms(&self, fit: &Inference) -> Result<Coefficients> {
        self.robust
            .map_or_else(|| Ok(fit.coefficients()), |kind| fit.robust(kind))?
            .at_level(self.level)
    }

    fn annotated(&self, figure: Figure) -> Figure {
        let note = self.robust.map(|_| "The coefficients' intervals here are not the robust ones");
        note.into_iter().fold(figure, Figure::note)
    }

    fn save(&self, fit: &Inference) -> Result<()> {
        self.save.iter().try_for_each(|path| fit.save(path))
    }

    fn json(&self, mut summary: Value, anova: Option<&Anova>) -> Value {
        summary["robust"] = json!(self.robust);
        summary["level"] = json!(self.level);
        summary["anova"] = json!(anova);
        summary
    }
}

fn paragraphs(
    summary: &dyn Display,
    ratios: Option<&Coefficients>,
    anova: Option<&Anova>,
) -> String {
    let ratios = ratios.map(|ratios| format!("\n\nOdds ratios\n{ratios}"));
    let anova = anova.map(|anova| format!("\n\nEach term, added in turn\n{anova}"));
    [Some(summary.to_string()), ratios, anova].into_iter().flatten().collect()
}
