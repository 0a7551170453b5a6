//! Sequential analysis of variance or deviance, and the test of nested models.

use std::fmt;
use std::ops::Deref;

use fitcheck_core::output::{TextTable, p_value, significant};
use fitcheck_core::stats::{Distribution, TestResult};
use fitcheck_core::{Error, ErrorKind, Result};
use fitcheck_formula::Term;
use fitcheck_table::{Column, Table};
use serde::Serialize;

use super::{Inference, Lm, Logit};

/// What one term adds to the terms before it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AnovaRow {
    /// The term.
    pub term: String,
    /// Its estimable columns.
    pub df: usize,
    /// The fall in deviance, which for `lm` is the sum of squares.
    pub deviance: f64,
    /// F for `lm`, and chi-squared for `logit`.
    pub statistic: f64,
    /// The p-value against the model of the earlier terms.
    pub p_value: f64,
}

/// R's `anova` of one model: each term in turn, without those that are wholly aliased.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Anova {
    /// The terms, in order.
    pub terms: Vec<AnovaRow>,
    /// The degrees of freedom left after the last.
    pub df_residual: usize,
    /// The deviance left after the last.
    pub deviance: f64,
    #[serde(skip)]
    is_logit: bool,
}

impl Lm {
    /// The sequential (type I) analysis of variance.
    ///
    /// ```text
    /// F = (sum of squares / df) / σ²
    /// ```
    ///
    /// ```
    /// # use fitcheck_models::prelude::*;
    /// # use fitcheck_table::Table;
    /// let table = Table::new().with_column("x", 1..=6)?.with_column("y", [2, 3, 7, 6, 11, 12])?;
    /// let f = lm("y ~ x", &table)?.anova().terms[0].statistic;
    /// assert!((f - 45.4176).abs() < 1e-4);
    /// # Ok::<(), fitcheck_core::Error>(())
    /// ```
    pub fn anova(&self) -> Anova {
        let squares = |term: &Term| self.squares[term.columns.clone()].iter().sum();
        self.analysis(self.schema().terms().iter().map(squares).collect())
    }
}

impl Logit {
    /// The sequential analysis of deviance, with likelihood-ratio tests. It refits once a term.
    pub fn anova(&self) -> Result<Anova> {
        let terms = self.schema().terms();
        let mut deviances = self.deviances(terms.iter().map(|term| term.columns.start))?;
        deviances.push(self.deviance);
        Ok(self.analysis(deviances.windows(2).map(|pair| (pair[0] - pair[1]).max(0.0)).collect()))
    }
}

impl Inference {
    /// Tests the larger of this model and `other` against the smaller, as R's `anova(a, b)`: by F
    /// for `lm`, and by the likelihood ratio for `logit`.
    ///
    /// It is an error unless both use the same rows, response and weights, and the larger can
    /// reproduce the smaller.
    ///
    /// ```
    /// # use fitcheck_models::prelude::*;
    /// # use fitcheck_table::Table;
    /// let table = Table::new().with_column("x", 1..=6)?.with_column("y", [2, 3, 7, 6, 11, 12])?;
    /// let f = lm("y ~ x + I(x^2)", &table)?.nested_test(&lm("y ~ x", &table)?)?.statistic;
    /// assert!((f - 0.0877).abs() < 1e-4);
    /// # Ok::<(), fitcheck_core::Error>(())
    /// ```
    pub fn nested_test(&self, other: &impl Deref<Target = Self>) -> Result<TestResult> {
        let other = &**other;
        let (small, large) =
            if self.rank() <= other.rank() { (self, other) } else { (other, self) };
        let refuse = |problem, remedy| Err(Error::new(ErrorKind::InvalidValue, problem, remedy));
        if small.rows() != large.rows() {
            let remedy = "fit both to the rows that are complete for the larger";
            return refuse("the models use different rows", remedy);
        }
        let is_alike = small.is_logit() == large.is_logit()
            && small.observed() == large.observed()
            && small.weights() == large.weights();
        if !is_alike {
            return refuse(
                "the models differ in kind, response or weights",
                "fit both the same way",
            );
        }
        if small.rank() == large.rank() || !large.reproduces(small)? {
            let remedy = "compare them by AIC or cross-validation";
            return refuse("neither model is the other with terms added", remedy);
        }
        Ok(large.test(small.deviance - large.deviance, large.rank() - small.rank()))
    }

    fn reproduces(&self, other: &Self) -> Result<bool> {
        let scores = other.linear_predictor();
        let wanted = self.frame.each(|i| scores[i] - self.frame.offset(i));
        let solution = self.frame.solve(&self.frame.regression(&wanted))?;
        let size: f64 = (0..self.n()).map(|i| self.frame.weight(i) * scores[i].powi(2)).sum();
        Ok(solution.residual_squares <= 1e-12 * solution.total_squares + 1e-28 * size)
    }

    /// Tests a fall in deviance, on `df` degrees of freedom, that ends at this model.
    pub(super) fn test(&self, fall: f64, df: usize) -> TestResult {
        match self.is_logit() {
            true => chi_squared_test("Likelihood ratio", fall.max(0.0), df),
            false => f_test("F test", (fall.max(0.0), df), (self.deviance, self.df_residual())),
        }
    }

    fn analysis(&self, falls: Vec<f64>) -> Anova {
        let line = |(term, deviance): (&Term, f64)| {
            let df =
                term.columns.clone().filter(|j| self.aliased.binary_search(j).is_err()).count();
            let TestResult { statistic, p_value, .. } = self.test(deviance, df);
            (df > 0).then(|| AnovaRow {
                term: term.label.clone(),
                df,
                deviance,
                statistic,
                p_value,
            })
        };
        Anova {
            terms: self.schema().terms().iter().zip(falls).filter_map(line).collect(),
            df_residual: self.df_residual(),
            deviance: self.deviance,
            is_logit: self.is_logit(),
        }
    }
}

/// Compares two sums of squares, each with its degrees of freedom.
pub(super) fn f_test(
    name: &'static str,
    explained: (f64, usize),
    left: (f64, usize),
) -> TestResult {
    let (above, below) = (explained.1 as f64, left.1 as f64);
    let statistic = (explained.0 / above) / (left.0 / below);
    let p_value = Distribution::f(above, below).map_or(f64::NAN, |f| f.sf(statistic));
    TestResult::new(name, statistic, p_value).with_df([above, below])
}

pub(super) fn chi_squared_test(name: &'static str, statistic: f64, df: usize) -> TestResult {
    let p_value = Distribution::chi_squared(df as f64).map_or(f64::NAN, |chi| chi.sf(statistic));
    TestResult::new(name, statistic, p_value).with_df([df as f64])
}

impl Anova {
    /// A table with broom's columns, and a last row for the residuals.
    pub fn to_table(&self) -> Table {
        let column = |name, cell: fn(&AnovaRow) -> f64, last: f64| {
            Column::new(name, self.terms.iter().map(cell).chain([last]))
        };
        let columns = [
            Column::new("term", self.terms.iter().map(|row| &*row.term).chain(["Residuals"])),
            column("df", |row| row.df as f64, self.df_residual as f64),
            column(
                if self.is_logit { "deviance" } else { "sumsq" },
                |row| row.deviance,
                self.deviance,
            ),
            column("statistic", |row| row.statistic, f64::NAN),
            column("p.value", |row| row.p_value, f64::NAN),
        ];
        Table::from_columns(columns).expect("the names differ and the lengths agree")
    }
}

impl fmt::Display for Anova {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = match self.is_logit {
            true => TextTable::new(["term", "df", "deviance", "p"]),
            false => TextTable::new(["term", "df", "sum of squares", "mean square", "F", "p"]),
        };
        let mut add = |term: &str, df: usize, deviance: f64, test: Option<(f64, f64)>| {
            let mut cells = vec![term.into(), df.to_string(), significant(deviance, 5)];
            if !self.is_logit {
                cells.push(significant(deviance / df as f64, 5));
                cells.extend(test.map(|(statistic, _)| significant(statistic, 4)));
            }
            table.row(cells.into_iter().chain(test.map(|(_, p)| p_value(p))));
        };
        for row in &self.terms {
            add(&row.term, row.df, row.deviance, Some((row.statistic, row.p_value)));
        }
        add("Residuals", self.df_residual, self.deviance, None);
        table.fmt(f)
    }
}
