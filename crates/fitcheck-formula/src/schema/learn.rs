//! Learning a schema from the rows of a view.

use fitcheck_core::matrix::Impute;
use fitcheck_core::output::{listing, printable};
use fitcheck_core::{Error, ErrorKind, Label, Result, Rows, View, bulk, require};
use fitcheck_table::{Column, Table};
use rayon::prelude::*;

use super::{Learned, LeftSide, Schema};
use crate::Formula;
use crate::variables::{Factor, Frame, Input, Program, Variable};

/// What to do with a factor that has only one level in the training rows.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SingleLevel {
    Refuse,
    /// A fold may lack a rare level; the factor then has no contrasts.
    Allow,
}

impl Schema {
    pub(crate) fn learn(
        formula: &Formula,
        view: &View<'_, Table>,
        single: SingleLevel,
    ) -> Result<Self> {
        learn(formula, view, single).map_err(|error| match error.kind() {
            ErrorKind::Syntax => error,
            _ => view.underlying().locate(error),
        })
    }
}

fn learn(formula: &Formula, view: &View<'_, Table>, single: SingleLevel) -> Result<Schema> {
    let (table, rows) = (view.underlying(), view.rows());
    let left = LeftSide::new(formula, table)?;
    let plan = formula.plan(table)?;
    require::at_least("the table", rows.len(), 1)?;

    let mut needed =
        required_columns(&plan.program, left.as_ref(), formula.impute.is_some(), table)?;
    needed.retain(|column| column.has_missing());
    let dropped = rows_with_gaps(&needed, table.row_count());
    let complete = rows.without(&dropped);
    if complete.is_empty() {
        return Err(no_complete_row(needed));
    }

    let fills = match formula.impute {
        Some(impute) => learn_fills(impute, &plan.program, view)?,
        None => vec![None; plan.program.inputs.len()],
    };
    let mut frame = Frame { fills: &fills, ..Frame::new(&plan.program, table, |_| Vec::new())? };
    learn_numbers(&mut frame, rows, &dropped)?;
    let levels_of = |variable| learn_levels(variable, &frame, &complete, table, single);
    let levels = plan.variables.iter().map(levels_of).collect::<Result<_>>()?;
    let numbers = frame.learned.into_owned();

    let mut response = Vec::new();
    if let Some(left) = &left {
        let mut frame = Frame::new(&left.program, table, |_| Vec::new())?;
        learn_numbers(&mut frame, rows, &dropped)?;
        response = frame.learned.into_owned();
    }
    Schema::new(formula.clone(), plan, Learned { fills, numbers, levels, response })
}

/// The rows of `table` that lack a value which `program` needs.
pub(crate) fn incomplete_rows(
    program: &Program,
    imputing: bool,
    table: &Table,
) -> Result<Vec<usize>> {
    Ok(rows_with_gaps(&needed_columns(program, imputing, table)?, table.row_count()))
}

/// The columns in which either side needs a value. Only the `right` one may be `imputing`.
pub(crate) fn required_columns<'t>(
    right: &Program,
    left: Option<&LeftSide>,
    imputing: bool,
    table: &'t Table,
) -> Result<Vec<&'t Column>> {
    let mut needed = needed_columns(right, imputing, table)?;
    if let Some(left) = left {
        needed.extend(needed_columns(&left.program, false, table)?);
    }
    Ok(needed)
}

fn needed_columns<'t>(
    program: &Program,
    imputing: bool,
    table: &'t Table,
) -> Result<Vec<&'t Column>> {
    let needed = program.inputs.iter().filter(|input| !(imputing && input.imputable));
    let columns: Vec<_> = needed.map(|input| table.column(&input.name)).collect::<Result<_>>()?;
    // Columns remember their count, so only the first call on a large table has work to share.
    if table.row_count() > 50_000 {
        columns.par_iter().for_each(|column| _ = column.missing_count());
    }
    Ok(columns)
}

fn rows_with_gaps(columns: &[&Column], row_count: usize) -> Vec<usize> {
    let mut lacking = Vec::new();
    for column in columns.iter().filter(|column| column.has_missing()) {
        lacking.resize(row_count, false);
        column.missing_rows().into_iter().for_each(|row| lacking[row] = true);
    }
    bulk::positions(&lacking, |&lacks| lacks)
}

fn no_complete_row(mut columns: Vec<&Column>) -> Error {
    columns.sort_by_key(|column| std::cmp::Reverse(column.missing_count()));
    let counts: Vec<_> =
        columns.iter().map(|c| format!("{} in `{}`", c.missing_count(), c.name())).collect();
    let problem = format!("every row has a missing value ({})", listing(&counts));
    Error::new(ErrorKind::TooFewValues, problem, "leave out the emptiest columns")
}

fn learn_fills(
    impute: Impute,
    program: &Program,
    view: &View<'_, Table>,
) -> Result<Vec<Option<f64>>> {
    let weights = view.weights();
    let fill = |input: &Input| {
        if !input.imputable {
            return Ok(None);
        }
        let numbers = view.underlying().numbers(&input.name)?;
        let fill = impute.value(&view.rows().gather(numbers), weights.as_deref());
        let error = match fill {
            Some(fill) if fill.is_finite() => return Ok(Some(fill)),
            Some(fill) => match view.rows().iter().find(|&row| numbers[row].is_infinite()) {
                Some(row) => require::not_finite(numbers[row]).at_row(row),
                None => require::not_finite(fill).with_remedy("change the column's units"),
            },
            None => Error::new(
                ErrorKind::TooFewValues,
                "there is no value to impute from",
                "leave the column out",
            ),
        };
        Err(error.in_column(printable(&input.name)))
    };
    let columns_in_a_job = 20_000 / view.row_count() + 1;
    let fills: Vec<_> =
        program.inputs.par_iter().with_min_len(columns_in_a_job).map(fill).collect();
    fills.into_iter().collect()
}

/// Runs each learner on the `rows` that give it a value. Only a `dropped` row may fail to.
fn learn_numbers(frame: &mut Frame<'_>, rows: &Rows, dropped: &[usize]) -> Result<()> {
    for learner in &frame.program.learners {
        let mut values = frame.evaluate(&learner.argument, rows).into_owned();
        let is_fault = |&(row, value): &(usize, &f64)| {
            !value.is_finite() && dropped.binary_search(&row).is_err()
        };
        if let Some((row, &value)) = rows.iter().zip(&values).find(is_fault) {
            return Err(frame.not_finite(&learner.label, &[&learner.argument], row, value));
        }
        values.retain(|value| value.is_finite());
        let numbers = learner.statistic.learn(values).map_err(|e| in_term(e, &learner.label))?;
        frame.learned.to_mut().push(numbers);
    }
    Ok(())
}

fn learn_levels(
    variable: &Variable,
    frame: &Frame<'_>,
    rows: &Rows,
    table: &Table,
    single: SingleLevel,
) -> Result<Vec<Label>> {
    let Some(factor) = variable.factor() else { return Ok(Vec::new()) };
    let levels = factor.learn(frame, rows, table.row_count()).and_then(|levels| {
        let problem = match &levels[..] {
            [] => "the factor has no finite value".into(),
            [only] if single == SingleLevel::Refuse => {
                printable(&format!("the factor has only one level, \"{}\"", Factor::name(only)))
            }
            _ => return Ok(levels),
        };
        Err(Error::new(ErrorKind::Degenerate, problem, "leave it out"))
    });
    levels.map_err(|error| in_term(error, &variable.label))
}

fn in_term(error: Error, label: &str) -> Error {
    error.within(format!("term `{}`", printable(label)))
}
