//! Choosing between a linear and a logistic model.

use fitcheck_core::output::printable;
use fitcheck_core::{Error, ErrorKind, Result, Target, Task, View};
use fitcheck_models::inference::ToFormula;
use fitcheck_table::Table;

/// Whole numbers with up to this many values could as well be classes as amounts.
const FEW_VALUES: usize = 10;

/// Whether the response of `formula` calls for a linear or a logistic model.
///
/// Text, booleans, a `factor` and any two values are classes. Whole numbers with 3 to 10 values could
/// be either, which is an error of kind [`ErrorKind::Ambiguous`]. All other numbers are amounts.
///
/// ```
/// use fitcheck_core::Task;
/// use fitcheck_report::task_of;
///
/// let table = fitcheck_table::Table::new().with_column("x", 1..=3)?.with_column("y", [4, 6, 8])?;
/// assert_eq!(task_of("log(y) ~ x", &table)?, Task::Regression);
/// assert_eq!(task_of("factor(y) ~ x", &table)?, Task::Classification);
/// assert!(task_of("y ~ x", &table).is_err());
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn task_of(formula: impl ToFormula, table: &Table) -> Result<Task> {
    let formula = formula.to_formula()?;
    let schema = formula.learn(&View::new(table)).map_err(|error| table.locate(error))?;
    let numbers = match schema.response(table, Task::Regression) {
        Ok(Target::Numbers(numbers)) => numbers,
        Err(error) if error.kind() != ErrorKind::WrongType => return Err(error),
        _ => return Ok(Task::Classification),
    };
    let name = printable(&formula.response_name().unwrap_or_default());
    let present = numbers.into_iter().filter(|value| !value.is_nan());
    match few_values(present, FEW_VALUES) {
        Some(values) if values.len() == 2 => Ok(Task::Classification),
        Some(values) if values.len() > 2 && values.iter().all(|value| value.fract() == 0.0) => {
            let count = values.len();
            let problem = format!(
                "the response `{name}` is whole numbers with {count} values, which could be amounts or classes"
            );
            let remedy =
                "choose with --model linear or --model logistic (in Rust, give a pipeline)";
            Err(table.locate(Error::new(ErrorKind::Ambiguous, problem, remedy)))
        }
        _ => Ok(Task::Regression),
    }
}

/// The distinct `values` in rising order, unless there are more than `most`.
pub(crate) fn few_values(values: impl Iterator<Item = f64>, most: usize) -> Option<Vec<f64>> {
    let mut distinct = Vec::new();
    for value in values {
        if !distinct.contains(&value) {
            if distinct.len() == most {
                return None;
            }
            distinct.push(value);
        }
    }
    distinct.sort_by(f64::total_cmp);
    Some(distinct)
}
