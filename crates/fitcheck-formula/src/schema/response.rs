//! The left side of a formula.

use fitcheck_core::{Error, ErrorKind, Response, Result, Rows, Target, Task};
use fitcheck_table::{Column, Table};

use super::incomplete_rows;
use super::saved::check;
use crate::Formula;
use crate::syntax::malformed;
use crate::variables::{Compiler, Factor, Frame, Program, Shape, Source, Variable, kind_in};

/// The left side, compiled for one table.
pub(crate) struct LeftSide {
    pub(crate) program: Program,
    variable: Variable,
}

impl LeftSide {
    pub(crate) fn new(formula: &Formula, table: &Table) -> Result<Option<Self>> {
        let Some(expr) = &formula.syntax.response else { return Ok(None) };
        let (text, kind_of) = (&formula.syntax.text, |name: &str| kind_in(table, name));
        let mut compiler = Compiler::new(text, &kind_of);
        let variable = compiler.variable(expr.to_string(), expr)?;
        let program = compiler.finish();
        let (problem, remedy) = match &variable.shape {
            _ if program.inputs.is_empty() => ("the response reads no column", "name one"),
            Shape::Powers { .. } | Shape::Basis { .. } => {
                ("the response must be one column", "use this as a predictor")
            }
            Shape::Factor(factor) if !factor.order.is_empty() => (
                "the classes of a response are always sorted",
                "choose the class to model as in `y == \"yes\" ~ x`",
            ),
            _ => return Ok(Some(Self { program, variable })),
        };
        Err(malformed(text, expr.at, problem, remedy))
    }

    pub(crate) fn required(formula: &Formula, table: &Table) -> Result<Self> {
        let absent = || {
            malformed(&formula.syntax.text, 0, "there is no response", "name one before the `~`")
        };
        Self::new(formula, table)?.ok_or_else(absent)
    }

    /// The response of every row. In a row that is `dropped` anyway, it may be undefined.
    pub(crate) fn encode(
        &self,
        table: &Table,
        learned: &[Vec<f64>],
        task: Task,
        dropped: impl FnOnce() -> Result<Vec<usize>>,
    ) -> Result<Target> {
        if task == Task::Regression && self.variable.factor().is_some_and(|f| f.declared) {
            let (problem, remedy) =
                ("the response is a factor", "use a classifier, or drop `factor`");
            return Err(Error::new(ErrorKind::WrongType, problem, remedy));
        }
        let column = self.column(table, learned, dropped);
        let encoded = column.and_then(|column| column.encode(table, task));
        encoded.map(|(target, _)| target).map_err(|error| table.locate(error))
    }

    fn column(
        &self,
        table: &Table,
        learned: &[Vec<f64>],
        dropped: impl FnOnce() -> Result<Vec<usize>>,
    ) -> Result<Column> {
        check(
            "transforms of the response",
            &self.program.learners,
            learned,
            |learner, numbers| learner.statistic.could_learn(numbers),
        )?;
        let frame =
            Frame { learned: learned.into(), ..Frame::new(&self.program, table, |_| Vec::new())? };
        let calculation = self.variable.calculation(&self.program);
        let Some(calculation) = calculation.filter(|of| of.as_input().is_none()) else {
            return Ok(frame.columns[0].as_ref().clone());
        };

        let label = &self.variable.label;
        let mut values = frame.evaluate(calculation, &Rows::all(table.row_count())).into_owned();
        if values.iter().any(|value| !value.is_finite()) {
            let excused = [incomplete_rows(&self.program, false, table)?, dropped()?];
            for (row, value) in values.iter_mut().enumerate().filter(|(_, v)| !v.is_finite()) {
                if excused.iter().all(|rows| rows.binary_search(&row).is_err()) {
                    return Err(frame.not_finite(label, &[calculation], row, *value));
                }
                *value = f64::NAN;
            }
        }
        Ok(match self.variable.factor() {
            Some(Factor { source: Source::Logical(_), .. }) => {
                Column::new(label, values.iter().map(|&v| (!v.is_nan()).then_some(v == 1.0)))
            }
            _ => Column::new(label, values),
        })
    }
}
