//! What every hypothesis test returns.

use std::fmt;

use serde::Serialize;

use crate::output::{p_value, significant};

/// The outcome of a hypothesis test.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TestResult {
    /// The name of the test, such as "Shapiro-Wilk".
    pub name: &'static str,
    /// The test statistic.
    pub statistic: f64,
    /// The chance of so extreme a statistic if the hypothesis is true.
    pub p_value: f64,
    /// The degrees of freedom: none, one for t and chi-squared, two for F.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub df: Vec<f64>,
}

impl TestResult {
    /// A result without degrees of freedom.
    pub fn new(name: &'static str, statistic: f64, p_value: f64) -> Self {
        Self { name, statistic, p_value, df: Vec::new() }
    }

    /// Records the degrees of freedom.
    pub fn with_df(self, df: impl Into<Vec<f64>>) -> Self {
        Self { df: df.into(), ..self }
    }

    /// The name as a key for programs, such as `shapiro_wilk`.
    pub fn key(&self) -> String {
        self.name.to_lowercase().replace(['-', ' '], "_")
    }
}

impl fmt::Display for TestResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: statistic {}", self.name, significant(self.statistic, 4))?;
        if !self.df.is_empty() {
            let df: Vec<_> = self.df.iter().map(f64::to_string).collect();
            write!(f, " on {} df", df.join(" and "))?;
        }
        write!(f, ", p-value {}", p_value(self.p_value))
    }
}
