//! A formula as a pipeline step and as a response, and its schema as the fitted step.

use std::sync::Arc;

use fitcheck_core::estimator::Learns;
use fitcheck_core::{
    Error, ErrorKind, Label, Response, Result, Target, Task, Transform, Transformer, View,
};
use fitcheck_table::Table;
use ndarray::Array2;

use crate::schema::{LeftSide, SingleLevel, incomplete_rows};
use crate::terms::Plan;
use crate::variables::Variable;
use crate::{Formula, Schema};

impl Transformer for Formula {
    type Input = Table;
    type Transform = Schema;

    fn fit_view(&self, view: &View<'_, Table>) -> Result<Schema> {
        let is_whole = *view.rows() == *View::new(view.underlying()).rows();
        let single = if is_whole { SingleLevel::Refuse } else { SingleLevel::Allow };
        let schema = Schema::learn(self, view, single)?;
        require_only_columns(&schema.0.plan)?;
        Ok(schema)
    }

    fn same_settings(&self, other: &Self) -> bool {
        self == other
    }

    fn learns(&self, view: &View<'_, Table>) -> Result<Learns> {
        let schema = self.fit_view(view)?;
        let (plan, design) = (&schema.0.plan, schema.design(view.underlying())?);
        let (frame, rows) = (design.frame(), view.rows());
        let is_filled = |input: usize| {
            frame.fill(input).is_some()
                && rows.iter().any(|row| frame.columns[input].is_missing(row))
        };
        let factors = plan.variables.iter().filter_map(Variable::factor);
        let mut tallies =
            factors.filter(|f| !f.is_plain_logical()).flat_map(|f| f.tally(frame, rows));
        if (0..frame.columns.len()).any(is_filled) || tallies.any(|(_, count)| count == 1) {
            return Ok(Learns::More);
        }
        let of_member = |variable: usize, alone: bool| match plan.variables[variable].learns {
            Learns::Scales if !alone => Learns::More,
            learns => learns,
        };
        let members =
            plan.terms.iter().flat_map(|t| t.iter().map(|m| of_member(m.variable, t.len() == 1)));
        Ok(members.max().unwrap_or(Learns::Nothing))
    }

    fn incomplete_rows(&self, table: &Table) -> Result<Vec<usize>> {
        let plan = self.plan(table)?;
        require_only_columns(&plan)?;
        incomplete_rows(&plan.program, self.impute.is_some(), table)
    }

    fn formula_response(&self) -> Option<String> {
        self.response_name()
    }
}

/// Refuses what a step cannot tell the model after it.
fn require_only_columns(plan: &Plan) -> Result<()> {
    let (problem, remedy) = if !plan.offsets.is_empty() {
        (
            "a formula in a pipeline cannot pass an offset to the model",
            "use `lm` or `logit`, or subtract it from the response, as in `I(y - z) ~ x`",
        )
    } else if !plan.intercept && !plan.spans_constant() {
        (
            "a formula in a pipeline cannot switch off the model's intercept",
            "remove the `0 +` or `- 1`, or use `lm` or `logit`",
        )
    } else {
        return Ok(());
    };
    Err(Error::new(ErrorKind::InvalidValue, problem, remedy))
}

impl Transform for Schema {
    type Input = Table;

    fn transform_view(&self, view: &View<'_, Table>) -> Result<Array2<f64>> {
        self.design(view.underlying())?.to_array(view.rows())
    }

    fn same_output(&self, other: &Self, table: &Table) -> bool {
        let (ours, theirs) = (&self.0.learned, &other.0.learned);
        let fills = self.0.plan.program.inputs.iter().zip(ours.fills.iter().zip(&theirs.fills));
        ours.numbers == theirs.numbers
            && ours.levels == theirs.levels
            && self.0.has_plan_of(&other.0)
            && fills.filter(|(_, (a, b))| a != b).all(|(input, _)| {
                table.column(&input.name).is_ok_and(|column| !column.has_missing())
            })
    }

    fn output_names(&self, _: &View<'_, Table>) -> Option<Arc<[String]>> {
        Some(self.0.names.clone())
    }

    fn unseen_rows(&self, view: &View<'_, Table>) -> Result<Vec<usize>> {
        Ok(self.design(view.underlying())?.unseen_rows(view.rows()))
    }
}

impl Response<Table> for Formula {
    type Label = Label;

    fn encode(&self, table: &Table, task: Task) -> Result<(Target, Vec<Label>)> {
        let left = LeftSide::required(self, table)?;
        if let Some(learner) = left.program.learners.first() {
            let label = fitcheck_core::output::printable(&learner.label);
            let problem = format!("`{label}` in the response would learn from the test rows too");
            let remedy = "use the column as it is, or write the numbers, as in `I((y - 10) / 2)`";
            return Err(Error::new(ErrorKind::InvalidValue, problem, remedy));
        }
        let dropped = || incomplete_rows(&self.plan(table)?.program, self.impute.is_some(), table);
        let target = left.encode(table, &[], task, dropped)?;
        let labels = target.classes().map_or_else(|_| Vec::new(), |classes| classes.to_vec());
        Ok((target, labels))
    }

    fn formula_response(&self) -> Option<String> {
        self.response_name()
    }
}
