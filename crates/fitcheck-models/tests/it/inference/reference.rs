//! Every output against R, from the fixtures that xtask/reference/inference.R writes.

use std::collections::BTreeMap;

use fitcheck_core::Result;
use fitcheck_models::inference::{Anova, Coefficient, Coefficients, Inference};
use fitcheck_models::prelude::*;
use fitcheck_table::Table;
use serde::Deserialize;

use super::{dataset, is_close, pair};

#[derive(Deserialize)]
struct Case {
    data: String,
    formula: String,
    weights: Option<String>,
    terms: Vec<String>,
    /// The rows at which per-row values were taken.
    rows: Vec<usize>,
    glance: BTreeMap<String, Option<f64>>,
    expected: BTreeMap<String, Vec<Option<f64>>>,
}

fn cases(lines: &str) -> Vec<Case> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

impl Case {
    fn at_rows(&self, table: &Table, name: &str) -> Result<Vec<f64>> {
        let values = table.numbers(name)?;
        Ok(self.rows.iter().map(|&row| values[row]).collect())
    }

    /// The outputs that both kinds of fit have.
    fn output(&self, name: &str, fit: &Inference, anova: &Anova) -> Result<Vec<f64>> {
        let each =
            |lines: Coefficients, cell: fn(&Coefficient) -> f64| lines.iter().map(cell).collect();
        let upper = |interval| self.at_rows(&fit.predict_interval(fit.table(), interval)?, "upper");
        Ok(match name {
            "estimate" => fit.tidy().numbers("estimate")?.to_vec(),
            "std_error" => fit.tidy().numbers("std.error")?.to_vec(),
            "p_value" => fit.tidy().numbers("p.value")?.to_vec(),
            "lower" => each(fit.coefficients().at_level(0.9)?, |line| line.lower),
            "anova_df" => anova.terms.iter().map(|term| term.df as f64).collect(),
            "anova_deviance" => anova.terms.iter().map(|term| term.deviance).collect(),
            "anova_p" => anova.terms.iter().map(|term| term.p_value).collect(),
            "vif" => fit.vif().iter().map(|term| term.vif).collect(),
            "confidence" => upper(Interval::Confidence(0.9))?,
            "prediction" => upper(Interval::Prediction(0.9))?,
            "reset" => pair(fit.reset()?),
            _ if name.starts_with("HC") => each(fit.robust(name.parse()?)?, |line| line.std_error),
            _ => self.at_rows(&fit.augment()?, name)?,
        })
    }

    /// A line for each output that is not R's.
    fn faults(
        &self,
        fit: &Inference,
        glance: &Table,
        tolerance: f64,
        output: impl Fn(&str) -> Result<Vec<f64>>,
    ) -> Vec<String> {
        assert!(
            fit.coefficients().iter().map(|line| &line.term).eq(&self.terms),
            "{}",
            self.formula
        );
        let statistics = self
            .glance
            .iter()
            .map(|(name, &value)| (name, glance.numbers(name).map(<[f64]>::to_vec), vec![value]));
        let outputs =
            self.expected.iter().map(|(name, values)| (name, output(name), values.clone()));
        let fault = |(name, found, expected): (&String, Result<Vec<f64>>, Vec<Option<f64>>)| {
            let expected: Vec<f64> =
                expected.iter().map(|value| value.unwrap_or(f64::NAN)).collect();
            // A value that is 0 but for rounding has no relative precision.
            let is_near = |(&a, &b): (&f64, &f64)| {
                is_close(a, b, tolerance)
                    || (!matches!(&**name, "p_value" | "p.value" | "anova_p")
                        && a.abs() + b.abs() < 1e-12)
            };
            let agrees = |found: &Vec<f64>| {
                found.len() == expected.len() && found.iter().zip(&expected).all(is_near)
            };
            (!found.as_ref().is_ok_and(agrees)).then(|| {
                format!("{} on {}, {name}: {found:?} is not {expected:?}", self.formula, self.data)
            })
        };
        statistics.chain(outputs).filter_map(fault).collect()
    }
}

#[test]
fn lm_matches_r() -> Result<()> {
    let (cases, mut faults) = (cases(include_str!("fixtures/lm.jsonl")), Vec::new());
    assert!(cases.len() >= 60);
    for case in cases {
        let table = dataset(&case.data)?;
        let fit = match &case.weights {
            Some(weights) => lm_weighted(&case.formula, &table, weights)?,
            None => lm(&case.formula, &table)?,
        };
        faults.extend(case.faults(&fit, &fit.glance(), 1e-8, |name| match name {
            "studentised" => {
                case.at_rows(
                    &table.with_column("t", fit.by_row(&fit.studentized_residuals()))?,
                    "t",
                )
            }
            "durbin_watson" => fit.durbin_watson().map(pair),
            "breusch_pagan" => fit.breusch_pagan().map(pair),
            _ => case.output(name, &fit, &fit.anova()),
        }));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}

#[test]
fn logit_matches_r() -> Result<()> {
    let (cases, mut faults) = (cases(include_str!("fixtures/logit.jsonl")), Vec::new());
    assert!(cases.len() >= 15);
    for case in cases {
        let table = dataset(&case.data)?;
        let fit = match &case.weights {
            Some(weights) => logit_weighted(&case.formula, &table, weights)?,
            None => logit(&case.formula, &table)?,
        };
        let anova = fit.anova()?;
        faults
            .extend(case.faults(&fit, &fit.glance(), 1e-6, |name| case.output(name, &fit, &anova)));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}
