//! What a formula has learned from its training rows.

mod layout;
mod learn;
mod response;
mod saved;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use fitcheck_core::output::{TextTable, listing};
use fitcheck_core::{Label, Result, Target, Task};
use fitcheck_table::Table;
use serde::{Deserialize, Serialize};

pub(crate) use self::{
    learn::{SingleLevel, incomplete_rows, required_columns},
    response::LeftSide,
};
use crate::terms::Plan;
use crate::{Design, Formula};

/// A formula with the terms, levels and transforms that it learned. Clones share them.
///
/// It gives the same design for the same row in any table, also after saving and loading. Loading
/// checks everything, so an inconsistent file is an error there and no schema is ever invalid.
///
/// ```
/// use fitcheck_core::{Task, View};
/// use fitcheck_formula::Formula;
/// use fitcheck_table::Table;
///
/// let table = Table::new().with_column("y", [1, 4, 9])?.with_column("g", ["a", "b", "c"])?;
/// let schema = Formula::parse("sqrt(y) ~ g")?.learn(&View::new(&table))?;
/// assert_eq!(schema.column_names(), ["gb", "gc"]);
/// assert_eq!(schema.terms()[0].columns, 0..2);
/// assert_eq!(schema.response(&table, Task::Regression)?.numbers()?, [1.0, 2.0, 3.0]);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "saved::Saved", into = "saved::Saved")]
pub struct Schema(pub(crate) Arc<Parts>);

#[derive(Debug)]
pub(crate) struct Parts {
    pub(crate) formula: Formula,
    pub(crate) plan: Plan,
    pub(crate) learned: Learned,
    pub(crate) terms: Vec<Term>,
    pub(crate) names: Arc<[String]>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Learned {
    /// For each input, the value that stands in for a missing one.
    pub(crate) fills: Vec<Option<f64>>,
    /// For each learner, its numbers.
    pub(crate) numbers: Vec<Vec<f64>>,
    /// For each variable, its levels; none unless it is a factor.
    pub(crate) levels: Vec<Vec<Label>>,
    /// For each learner of the left side, its numbers.
    pub(crate) response: Vec<Vec<f64>>,
}

/// One term of a [`Schema`]: a row of an analysis of variance.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Term {
    /// R's name for it, such as `log(x):g`.
    pub label: String,
    /// Its columns in the design.
    pub columns: Range<usize>,
}

impl Schema {
    fn new(formula: Formula, plan: Plan, learned: Learned) -> Result<Self> {
        let (terms, names) = layout::lay_out(&plan, &learned.levels)?;
        Ok(Self(Arc::new(Parts { formula, plan, learned, terms, names: names.into() })))
    }

    /// The formula.
    pub fn formula(&self) -> &Formula {
        &self.0.formula
    }

    /// Whether the model has an intercept. The design has no column for it.
    pub fn has_intercept(&self) -> bool {
        self.0.plan.intercept
    }

    /// Whether the formula has an `offset`.
    pub fn has_offset(&self) -> bool {
        !self.0.plan.offsets.is_empty()
    }

    /// R's names for the columns of the design, without `(Intercept)`.
    pub fn column_names(&self) -> &[String] {
        &self.0.names
    }

    /// The terms, in the order of their columns.
    pub fn terms(&self) -> &[Term] {
        &self.0.terms
    }

    /// The columns of a table that the terms and offsets read.
    pub fn predictors(&self) -> Vec<&str> {
        self.0.plan.program.inputs.iter().map(|input| &*input.name).collect()
    }

    /// The rows of `table` that lack a predictor which is not imputed, in order.
    pub fn incomplete_rows(&self, table: &Table) -> Result<Vec<usize>> {
        incomplete_rows(&self.0.plan.program, self.0.formula.impute.is_some(), table)
    }

    /// The left side of the formula for every row of `table`, missing where its columns are.
    pub fn response(&self, table: &Table, task: Task) -> Result<Target> {
        let left = LeftSide::required(self.formula(), table)?;
        left.encode(table, &self.0.learned.response, task, || self.incomplete_rows(table))
    }

    /// Finds the predictors in `table` by name, ready to write any of its rows.
    pub fn design<'a>(&'a self, table: &'a Table) -> Result<Design<'a>> {
        Design::new(&self.0, table).map_err(|error| table.locate(error))
    }
}

impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        self.0.has_plan_of(&other.0)
            && self.0.formula == other.0.formula
            && self.0.learned == other.0.learned
    }
}

impl Parts {
    pub(crate) fn has_plan_of(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.plan.program.inputs, &other.plan.program.inputs);
        self.formula.syntax.text == other.formula.syntax.text
            && self.plan.dot == other.plan.dot
            && ours.iter().map(|i| (&i.name, i.kind)).eq(theirs.iter().map(|i| (&i.name, i.kind)))
    }
}

impl fmt::Display for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = TextTable::new(["term", "columns"]).left_aligned([0, 1]);
        for term in self.terms() {
            table.row([term.label.clone(), listing(&self.0.names[term.columns.clone()])]);
        }
        write!(f, "{}\n\n{table}", self.0.formula)
    }
}
