//! A formula and its settings, before it meets any data.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use fitcheck_core::matrix::Impute;
use fitcheck_core::{Error, Result, View};
use fitcheck_table::{Column, Table};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::Schema;
use crate::schema::{LeftSide, SingleLevel, required_columns};
use crate::syntax::{Syntax, parse};
use crate::terms::Plan;

/// A model formula in R's notation, such as `log(y) ~ x * g + poly(z, 2)`.
///
/// It is a pipeline step that turns a table into a matrix, and it is that table's response.
///
/// Reference: Wilkinson and Rogers (1973), *Applied Statistics* 22(3), 392-399.
///
/// ```
/// let formula = fitcheck_formula::Formula::parse("log(y)~x*g")?;
/// assert_eq!(formula.to_string(), "log(y) ~ x * g");
/// assert_eq!(formula.response_name().as_deref(), Some("log(y)"));
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Settings", into = "Settings")]
pub struct Formula {
    pub(crate) syntax: Arc<Syntax>,
    excluded: Vec<String>,
    pub(crate) impute: Option<Impute>,
}

impl Formula {
    /// Reads a formula. The left side may be empty, as in `~ x + g`.
    pub fn parse(text: &str) -> Result<Self> {
        Ok(Self { syntax: Arc::new(parse(text)?), excluded: Vec::new(), impute: None })
    }

    /// Leaves these columns, such as weights and groups, out of `.`.
    pub fn excluding(mut self, columns: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.excluded.extend(columns.into_iter().map(|name| name.as_ref().to_owned()));
        self
    }

    /// Fills in missing numeric predictors from the training rows, before any term is evaluated.
    ///
    /// A column that is given to `factor` holds levels, not amounts, and is not filled in.
    pub fn impute(self, impute: impl Into<Option<Impute>>) -> Self {
        Self { impute: impute.into(), ..self }
    }

    /// The same right side and settings, with the left side written as `response`.
    pub fn with_response(&self, response: &str) -> Result<Self> {
        let right = &self.syntax.text[self.syntax.predictors.at..];
        Ok(Self { syntax: Arc::new(parse(&format!("{response} ~ {right}"))?), ..self.clone() })
    }

    /// The left side as R would print it, if there is one.
    pub fn response_name(&self) -> Option<String> {
        self.syntax.response.as_ref().map(ToString::to_string)
    }

    /// The columns that the left side reads.
    pub fn response_columns(&self) -> Vec<&str> {
        let mut names = Vec::new();
        self.syntax.response.iter().for_each(|response| response.collect_names(&mut names));
        names
    }

    /// The columns that either side names, or `None` if a `.` stands for more.
    ///
    /// ```
    /// use fitcheck_formula::Formula;
    ///
    /// assert_eq!(Formula::parse("log(y) ~ x * g")?.named_columns(), Some(vec!["y", "x", "g"]));
    /// assert_eq!(Formula::parse("y ~ . - id")?.named_columns(), None);
    /// # Ok::<(), fitcheck_core::Error>(())
    /// ```
    pub fn named_columns(&self) -> Option<Vec<&str>> {
        let mut names = self.response_columns();
        self.syntax.predictors.collect_names(&mut names);
        (!self.syntax.has_dot).then_some(names)
    }

    /// The columns of `table` in which a missing value drops its row: all that are read, but for
    /// those that are imputed.
    pub fn required_columns<'t>(&self, table: &'t Table) -> Result<Vec<&'t Column>> {
        let left = LeftSide::new(self, table)?;
        required_columns(&self.plan(table)?.program, left.as_ref(), self.impute.is_some(), table)
    }

    /// Learns the schema for a model that heeds the formula's intercept and offset itself.
    ///
    /// As in R, `scale`, `poly` and `ns` learn from every row of `view` that has their argument,
    /// and levels come from the rows that have everything, the response included. For any other
    /// model use [`Transformer::fit`](fitcheck_core::Transformer::fit), which refuses what a
    /// matrix cannot carry.
    pub fn learn(&self, view: &View<'_, Table>) -> Result<Schema> {
        Schema::learn(self, view, SingleLevel::Refuse)
    }

    /// The terms that the formula has on `table`.
    pub(crate) fn plan(&self, table: &Table) -> Result<Plan> {
        let mut skipped: FxHashSet<&str> = self.response_columns().into_iter().collect();
        let mut dot = Vec::new();
        if self.syntax.has_dot {
            for name in &self.excluded {
                skipped.insert(table.column(name)?.name());
            }
            let others = table.names().into_iter().filter(|name| !skipped.contains(name));
            dot.extend(others.map(String::from));
        }
        Plan::new(&self.syntax, dot, &|name| crate::variables::kind_in(table, name))
    }
}

impl FromStr for Formula {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        (&self.syntax.text, &self.excluded, self.impute)
            == (&other.syntax.text, &other.excluded, other.impute)
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let left = self.response_name().map_or_else(String::new, |name| name + " ");
        let text = format!("{left}~ {}", self.syntax.predictors);
        f.pad(&fitcheck_core::output::printable(&text))
    }
}

impl fmt::Debug for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Formula")
            .field("text", &self.syntax.text)
            .field("excluded", &self.excluded)
            .field("impute", &self.impute)
            .finish()
    }
}

/// A formula as it is saved.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    text: String,
    excluded: Vec<String>,
    impute: Option<Impute>,
}

impl From<Formula> for Settings {
    fn from(Formula { syntax, excluded, impute }: Formula) -> Self {
        Self { text: syntax.text.clone(), excluded, impute }
    }
}

impl TryFrom<Settings> for Formula {
    type Error = Error;

    fn try_from(Settings { text, excluded, impute }: Settings) -> Result<Self> {
        Ok(Self { excluded, impute, ..Self::parse(&text)? })
    }
}
