//! Correct digits on NIST's Statistical Reference Datasets, with default settings.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use fitcheck::output::TextTable;
use fitcheck::prelude::*;
use fitcheck::stats::{autocorrelation, mean, std_dev};
use serde::Deserialize;

const LINEAR_SETS: usize = 11;

/// Certified values keep NIST's decimal text.
#[derive(Deserialize)]
struct Certified {
    linear: BTreeMap<String, Linear>,
    univariate: BTreeMap<String, Univariate>,
}

#[derive(Deserialize)]
struct Linear {
    intercept: bool,
    predictors: Vec<String>,
    degree: usize,
    coefficients: Vec<String>,
    std_errors: Vec<String>,
    residual_sd: String,
    r_squared: String,
}

#[derive(Deserialize)]
struct Univariate {
    mean: String,
    sd: String,
    lag1_autocorrelation: String,
}

/// The digits wanted in every coefficient. Rounding Filip's powers to `f64` leaves under 8.
fn goal(name: &str) -> f64 {
    if name == "Filip" { 7.0 } else { 13.0 }
}

pub(crate) fn run(folder: &Path) -> Result<()> {
    let path = folder.join("certified.json");
    let text = std::fs::read_to_string(&path).with_context(|| path.display().to_string())?;
    let certified: Certified = serde_json::from_str(&text)?;
    ensure!(certified.linear.len() == LINEAR_SETS, "the suite has {LINEAR_SETS} linear sets");
    let read = |name: &str| Table::read_csv(folder.join(format!("{name}.csv")));

    let mut table =
        TextTable::new(["linear set", "coefficients", "std. errors", "sigma", "R²", "goal"]);
    let mut missed = Vec::new();
    for (name, set) in &certified.linear {
        let found = set.digits(&read(name)?)?;
        if found[0] < goal(name) {
            missed.push(name.as_str());
        }
        table.row(line(name, found.into_iter().chain([goal(name)])));
    }
    println!("{table}\n");

    let mut table = TextTable::new(["univariate set", "mean", "sd", "autocorrelation"]);
    for (name, set) in &certified.univariate {
        table.row(line(name, set.digits(read(name)?.numbers("y")?)?));
    }
    println!("{table}");
    ensure!(missed.is_empty(), "too few correct digits on {}", missed.join(", "));
    Ok(())
}

fn line(name: &str, digits: impl IntoIterator<Item = f64>) -> Vec<String> {
    [name.into()]
        .into_iter()
        .chain(digits.into_iter().map(|digits| format!("{digits:.1}")))
        .collect()
}

impl Linear {
    fn digits(&self, table: &Table) -> Result<[f64; 4]> {
        let powers = |name| format!(" + poly({name}, {}, raw = TRUE)", self.degree);
        let terms: String = self.predictors.iter().map(powers).collect();
        let fit = lm(format!("y ~ {}{terms}", u8::from(self.intercept)), table)?;
        let tidy = fit.tidy();
        Ok([
            least_digits(tidy.numbers("estimate")?, &self.coefficients)?,
            least_digits(tidy.numbers("std.error")?, &self.std_errors)?,
            digits(fit.sigma(), &self.residual_sd)?,
            digits(fit.r_squared(), &self.r_squared)?,
        ])
    }
}

impl Univariate {
    fn digits(&self, values: &[f64]) -> Result<[f64; 3]> {
        Ok([
            digits(mean(values)?, &self.mean)?,
            digits(std_dev(values)?, &self.sd)?,
            digits(autocorrelation(values, 1)?.values[1], &self.lag1_autocorrelation)?,
        ])
    }
}

fn least_digits(found: &[f64], certified: &[String]) -> Result<f64> {
    ensure!(found.len() == certified.len(), "the number of coefficients is not NIST's");
    found
        .iter()
        .zip(certified)
        .try_fold(15.0, |least, (&found, text)| Ok(digits(found, text)?.min(least)))
}

/// The log relative error, or the log absolute error from 0, within 0 and 15. NaN has no digits.
fn digits(found: f64, certified: &str) -> Result<f64> {
    let certified: f64 = certified.parse()?;
    let error = (found - certified).abs() / if certified == 0.0 { 1.0 } else { certified.abs() };
    Ok(if error.is_nan() { 0.0 } else { (-error.log10()).clamp(0.0, 15.0) })
}

#[cfg(test)]
mod tests {
    use super::least_digits;

    #[test]
    fn the_worst_coefficient_counts_and_a_dropped_one_has_no_digits() {
        let certified = [".2E+01".to_owned(), "0".to_owned()];
        let least = |found: [f64; 2]| least_digits(&found, &certified).unwrap().round();
        assert_eq!([[2.0, 0.0], [2.002, 1e-9], [2.0, f64::NAN]].map(least), [15.0, 3.0, 0.0]);
    }
}
