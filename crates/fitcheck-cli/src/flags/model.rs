//! The pipeline that is cross-validated.

use std::fmt;

use clap::{Args, ValueEnum};
use fitcheck::Task;
use fitcheck::prelude::*;
use fitcheck::report::task_of;

use super::misuse;

/// What `tune` tries when it is given no list.
const USUAL_C: [f64; 7] = [0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0];
const USUAL_ALPHA: [f64; 7] = [1000.0, 100.0, 10.0, 1.0, 0.1, 0.01, 0.0];

#[derive(Args)]
#[command(next_help_heading = "Model")]
pub(crate) struct ModelFlags {
    /// [default: logistic for a text, boolean or two-valued response]
    #[arg(long)]
    model: Option<ModelName>,
    /// Fill in missing numbers from the training rows, instead of dropping their rows
    #[arg(long, value_name = "HOW")]
    impute: Option<Filling>,
    /// Do not standardise the predictors
    #[arg(long)]
    no_scale: bool,
    /// Fit to K principal components, or to a share of the variance such as 0.95
    #[arg(long, value_name = "K", value_delimiter = ',', value_parser = components)]
    pca: Vec<Pca>,
    /// The inverse of the logistic penalty; `inf` for none [default: 1]
    #[arg(long, value_delimiter = ',', value_parser = c, allow_negative_numbers = true)]
    c: Vec<f64>,
    /// The ridge penalty of a linear model [default: 0]
    #[arg(long, value_name = "A", value_delimiter = ',', value_parser = alpha)]
    #[arg(allow_negative_numbers = true)]
    alpha: Vec<f64>,
}

#[derive(Clone, Copy, ValueEnum)]
enum ModelName {
    Linear,
    Logistic,
}

#[derive(Clone, Copy, ValueEnum)]
enum Filling {
    Mean,
    Median,
}

/// One choice from each list.
#[derive(Clone, Copy)]
pub(crate) struct Setting {
    pub(crate) task: Task,
    /// C for a classifier, and alpha otherwise.
    pub(crate) penalty: f64,
    pub(crate) pca: Option<Pca>,
}

impl ModelFlags {
    /// The one pipeline of a command that takes no lists.
    pub(crate) fn single(&self, formula: &Formula, table: &Table) -> Result<Pipeline> {
        if let Some(flag) = self.listed() {
            let remedy = "give one, or let `fitcheck tune` choose";
            return Err(misuse(format!("{flag} has several values"), remedy));
        }
        Ok(self.pipeline(self.settings(formula, table, [&[1.0], &[0.0]])?[0]))
    }

    /// Every combination of the lists. With no list and no penalty, a range of penalties.
    pub(crate) fn grid(&self, formula: &Formula, table: &Table) -> Result<Vec<Setting>> {
        match self.listed() {
            Some(_) => self.settings(formula, table, [&[1.0], &[0.0]]),
            None => self.settings(formula, table, [&USUAL_C, &USUAL_ALPHA]),
        }
    }

    pub(crate) fn pipeline(&self, setting: Setting) -> Pipeline {
        let model = match setting.task {
            Task::Classification => Pipeline::new(LogisticRegression::new().c(setting.penalty)),
            Task::Regression => Pipeline::new(Ridge::new(setting.penalty)),
        };
        model.impute(self.impute()).scale(!self.no_scale).pca(setting.pca)
    }

    pub(crate) fn impute(&self) -> Option<Impute> {
        self.impute.map(|filling| match filling {
            Filling::Mean => Impute::Mean,
            Filling::Median => Impute::Median,
        })
    }

    /// The first flag that has several values.
    fn listed(&self) -> Option<&'static str> {
        let counts =
            [("--c", self.c.len()), ("--alpha", self.alpha.len()), ("--pca", self.pca.len())];
        counts.into_iter().find(|(_, count)| *count > 1).map(|(flag, _)| flag)
    }

    fn settings(
        &self,
        formula: &Formula,
        table: &Table,
        [default_c, default_alpha]: [&[f64]; 2],
    ) -> Result<Vec<Setting>> {
        let task = match self.model {
            Some(ModelName::Linear) => Task::Regression,
            Some(ModelName::Logistic) => Task::Classification,
            None => task_of(formula, table)?,
        };
        let (given, default) = match task {
            Task::Classification if !self.alpha.is_empty() => {
                let problem = "--alpha is a linear model's penalty, and this model is logistic";
                return Err(misuse(problem, "use --c, or --model linear"));
            }
            Task::Regression if !self.c.is_empty() => {
                let problem = "--c is a logistic model's penalty, and this model is linear";
                return Err(misuse(problem, "use --alpha, or --model logistic"));
            }
            Task::Classification => (&self.c, default_c),
            Task::Regression => (&self.alpha, default_alpha),
        };
        let penalties = if given.is_empty() { default } else { given };
        let pcas = self.pca.iter().copied().map(Some).chain(self.pca.is_empty().then_some(None));
        let pairs = combinations(pcas, penalties.iter().copied());
        Ok(pairs.into_iter().map(|(pca, penalty)| Setting { task, penalty, pca }).collect())
    }
}

impl Setting {
    /// The name of the penalty, as a flag and as a key.
    pub(crate) fn penalty_name(&self) -> &'static str {
        if self.task == Task::Classification { "c" } else { "alpha" }
    }
}

/// A search labels its settings in this form.
impl fmt::Debug for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pca.iter().try_for_each(|pca| write!(f, "{pca}, "))?;
        let name = if self.task == Task::Classification { "C" } else { "alpha" };
        write!(f, "{name} = {}", self.penalty)
    }
}

/// A number of principal components, or the share of the variance that they must explain.
pub(crate) fn components(text: &str) -> Result<Pca, &'static str> {
    match (text.trim().parse(), text.trim().parse()) {
        (Ok(count @ 1..), _) => Ok(Pca::new(count)),
        (_, Ok(share)) if share > 0.0 && share < 1.0 => Ok(Pca::explaining(share)),
        _ => Err("give a whole number from 1, or a share between 0 and 1"),
    }
}

fn c(text: &str) -> Result<f64, &'static str> {
    let c = text.trim().parse().ok().filter(|&c| c > 0.0);
    c.ok_or("give a number above 0, or `inf` for no penalty")
}

fn alpha(text: &str) -> Result<f64, &'static str> {
    let alpha = text.trim().parse().ok().filter(|alpha| (0.0..f64::INFINITY).contains(alpha));
    alpha.ok_or("give a finite number, 0 or more")
}
