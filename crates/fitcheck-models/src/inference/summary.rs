//! A fit as a whole: for printing, for JSON and as a table.

use std::fmt;

use fitcheck_core::output::{p_value, printable, significant};
use fitcheck_core::{Label, Warning};
use fitcheck_table::{Column, Table};
use serde::{Serialize, Serializer};

use super::{Coefficients, Lm, Logit};

/// What an [`Lm`] prints and serialises. Replace `terms` to show robust errors.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LmSummary {
    /// The formula.
    pub formula: String,
    /// The name of the weights, if there are any.
    pub weights: Option<String>,
    /// The rows used.
    pub n: usize,
    /// The coefficients.
    pub terms: Coefficients,
    /// The estimable coefficients besides the intercept.
    pub df_model: usize,
    /// The rows less the estimable coefficients.
    pub df_residual: usize,
    /// See [`Lm::sigma`].
    pub sigma: f64,
    /// See [`Lm::r_squared`].
    pub r_squared: f64,
    /// See [`Lm::adj_r_squared`].
    pub adj_r_squared: f64,
    /// Whether R² is about the mean, as it is with an intercept, and not about 0.
    pub centered: bool,
    /// The statistic of [`Lm::f_test`], which assumes a constant variance.
    pub f_statistic: f64,
    /// Its p-value.
    pub f_p_value: f64,
    /// The weighted sum of squared residuals.
    pub deviance: f64,
    /// See [`Lm::log_likelihood`].
    pub log_likelihood: f64,
    /// See [`Lm::aic`].
    pub aic: f64,
    /// See [`Lm::bic`].
    pub bic: f64,
    /// Dropped rows, aliased columns and an exact fit.
    pub warnings: Vec<Warning>,
}

/// What a [`Logit`] prints and serialises. Replace `terms` to show robust errors.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LogitSummary {
    /// The formula.
    pub formula: String,
    /// The name of the weights, if there are any.
    pub weights: Option<String>,
    /// The two classes. The model is for the second.
    pub classes: [Label; 2],
    /// The rows used.
    pub n: usize,
    /// The coefficients, as log odds.
    pub terms: Coefficients,
    /// The estimable coefficients besides the intercept.
    pub df_model: usize,
    /// The rows less the estimable coefficients.
    pub df_residual: usize,
    /// Minus twice the log-likelihood.
    pub deviance: f64,
    /// See [`Logit::null_deviance`].
    pub null_deviance: f64,
    /// The statistic of [`Logit::likelihood_ratio_test`].
    pub lr_statistic: f64,
    /// Its p-value.
    pub lr_p_value: f64,
    /// See [`Logit::log_likelihood`].
    pub log_likelihood: f64,
    /// See [`Logit::aic`].
    pub aic: f64,
    /// See [`Logit::bic`].
    pub bic: f64,
    /// Dropped rows and aliased columns.
    pub warnings: Vec<Warning>,
}

impl Lm {
    /// The coefficients and the statistics of the fit.
    pub fn summary(&self) -> LmSummary {
        let test = self.f_test();
        LmSummary {
            formula: self.schema().formula().to_string(),
            weights: self.frame.weights_name.clone(),
            n: self.n(),
            terms: self.coefficients(),
            df_model: self.df_model(),
            df_residual: self.df_residual(),
            sigma: self.sigma(),
            r_squared: self.r_squared(),
            adj_r_squared: self.adj_r_squared(),
            centered: self.schema().has_intercept(),
            f_statistic: test.statistic,
            f_p_value: test.p_value,
            deviance: self.deviance(),
            log_likelihood: self.log_likelihood(),
            aic: self.aic(),
            bic: self.bic(),
            warnings: self.warnings(),
        }
    }

    /// The statistics of the fit as one row, with broom's columns.
    pub fn glance(&self) -> Table {
        let test = self.f_test();
        one_row(&[
            ("r.squared", self.r_squared()),
            ("adj.r.squared", self.adj_r_squared()),
            ("sigma", self.sigma()),
            ("statistic", test.statistic),
            ("p.value", test.p_value),
            ("df", self.df_model() as f64),
            ("logLik", self.log_likelihood()),
            ("AIC", self.aic()),
            ("BIC", self.bic()),
            ("deviance", self.deviance()),
            ("df.residual", self.df_residual() as f64),
            ("nobs", self.n() as f64),
        ])
    }
}

impl Logit {
    /// The coefficients and the statistics of the fit.
    pub fn summary(&self) -> LogitSummary {
        let test = self.likelihood_ratio_test();
        LogitSummary {
            formula: self.schema().formula().to_string(),
            weights: self.frame.weights_name.clone(),
            classes: [0, 1].map(|code| self.classes()[code].clone()),
            n: self.n(),
            terms: self.coefficients(),
            df_model: self.df_model(),
            df_residual: self.df_residual(),
            deviance: self.deviance(),
            null_deviance: self.null_deviance(),
            lr_statistic: test.statistic,
            lr_p_value: test.p_value,
            log_likelihood: self.log_likelihood(),
            aic: self.aic(),
            bic: self.bic(),
            warnings: self.warnings(),
        }
    }

    /// The statistics of the fit as one row, with broom's columns.
    pub fn glance(&self) -> Table {
        one_row(&[
            ("null.deviance", self.null_deviance()),
            ("df.null", (self.df_model() + self.df_residual()) as f64),
            ("logLik", self.log_likelihood()),
            ("AIC", self.aic()),
            ("BIC", self.bic()),
            ("deviance", self.deviance()),
            ("df.residual", self.df_residual() as f64),
            ("nobs", self.n() as f64),
        ])
    }
}

fn one_row(cells: &[(&str, f64)]) -> Table {
    let columns = cells.iter().map(|&(name, value)| Column::new(name, [value]));
    Table::from_columns(columns).expect("the names differ")
}

fn heading(kind: &str, formula: &str, n: usize, weights: Option<&String>) -> String {
    let weights =
        weights.map_or(String::new(), |name| format!(", weighted by {}", printable(name)));
    format!("{kind}: {} ({n} row{}{weights})", printable(formula), if n == 1 { "" } else { "s" })
}

fn criteria(f: &mut fmt::Formatter<'_>, values: [f64; 3], warnings: &[Warning]) -> fmt::Result {
    let [log_likelihood, aic, bic] = values.map(|value| match value.is_nan() {
        true => "NA".into(),
        false => format!("{value:.2}"),
    });
    write!(f, "Log-likelihood {log_likelihood}, AIC {aic}, BIC {bic}")?;
    warnings.iter().try_for_each(|warning| write!(f, "\nWarning: {warning}"))
}

impl fmt::Display for LmSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { df_model, df_residual, terms, .. } = self;
        let [sigma, r_squared, adjusted, statistic] =
            [self.sigma, self.r_squared, self.adj_r_squared, self.f_statistic]
                .map(|value| significant(value, 4));
        writeln!(
            f,
            "{}\n\n{terms}\n",
            heading("Linear model", &self.formula, self.n, self.weights.as_ref())
        )?;
        writeln!(f, "Residual standard error {sigma} on {df_residual} df")?;
        if *df_model > 0 {
            let name = if self.centered { "R²" } else { "Uncentred R²" };
            writeln!(f, "{name} {r_squared}, adjusted {adjusted}")?;
            writeln!(
                f,
                "F {statistic} on {df_model} and {df_residual} df, p {}",
                p_value(self.f_p_value)
            )?;
        }
        criteria(f, [self.log_likelihood, self.aic, self.bic], &self.warnings)
    }
}

impl fmt::Display for LogitSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { df_model, df_residual, terms, .. } = self;
        let [first, second] = self.classes.each_ref().map(|class| printable(&class.to_string()));
        let [deviance, null, statistic] = [self.deviance, self.null_deviance, self.lr_statistic]
            .map(|value| significant(value, 5));
        writeln!(f, "{}", heading("Logistic model", &self.formula, self.n, self.weights.as_ref()))?;
        writeln!(f, "Log odds of {second} against {first}\n\n{terms}\n")?;
        writeln!(
            f,
            "Deviance {deviance} on {df_residual} df, null {null} on {} df",
            df_model + df_residual
        )?;
        if *df_model > 0 {
            writeln!(
                f,
                "Likelihood ratio {statistic} on {df_model} df, p {}",
                p_value(self.lr_p_value)
            )?;
        }
        criteria(f, [self.log_likelihood, self.aic, self.bic], &self.warnings)
    }
}

macro_rules! shown_as_summary {
    ($($type:ty),*) => {$(
        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.summary().fmt(f)
            }
        }

        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.summary().serialize(serializer)
            }
        }
    )*};
}

shown_as_summary!(Lm, Logit);
