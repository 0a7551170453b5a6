//! Checks of arguments, worded the same way everywhere.

use crate::{Error, ErrorKind, Result, Rows, bulk};

/// The error for a `value` that is NaN or infinite.
pub fn not_finite(value: f64) -> Error {
    let remedy = match value.is_nan() {
        true => "drop the row or fill in the value",
        false => "drop the row or correct the value",
    };
    Error::new(ErrorKind::NotFinite, format!("the value is {value}"), remedy)
}

/// Refuses NaN and infinity among the `values` of `what`, naming the first.
pub fn finite(what: &str, values: &[f64]) -> Result<()> {
    let row = bulk::find(values, |value| !value.is_finite());
    row.map_or(Ok(()), |row| Err(not_finite(values[row]).at_row(row).within(what)))
}

/// Refuses fewer than `least` values in `what`.
pub fn at_least(what: &str, count: usize, least: usize) -> Result<()> {
    if count >= least {
        return Ok(());
    }
    let problem = match count {
        0 => format!("{what} is empty"),
        1 => format!("{what} has only 1 value"),
        _ => format!("{what} has only {count} values"),
    };
    Err(Error::new(ErrorKind::TooFewValues, problem, format!("give at least {least}")))
}

/// Refuses two inputs, each a name and a length, that do not pair up row by row.
pub fn same_length(first: (&str, usize), second: (&str, usize)) -> Result<()> {
    if first.1 == second.1 {
        return Ok(());
    }
    let problem = format!("{} has {} rows but {} has {}", first.0, first.1, second.0, second.1);
    Err(Error::new(ErrorKind::ShapeMismatch, problem, "give one value for each row"))
}

/// Refuses a matrix of `found` columns where training had `expected`.
pub fn columns(found: usize, expected: usize) -> Result<()> {
    if found == expected {
        return Ok(());
    }
    let problem = format!("the data has {found} columns but the fit expects {expected}");
    let remedy = "give the same columns as in training, in the same order";
    Err(Error::new(ErrorKind::ShapeMismatch, problem, remedy))
}

/// Refuses the `value` of the setting `name` unless it is `valid`; `wanted` describes a good one.
pub fn setting(name: &str, value: impl std::fmt::Display, valid: bool, wanted: &str) -> Result<()> {
    if valid {
        return Ok(());
    }
    Err(Error::new(ErrorKind::InvalidValue, format!("{name} is {value}"), format!("give {wanted}")))
}

/// Refuses weights that are not one finite, non-negative number a row, or that are all zero.
pub fn weights(weights: &[f64], rows: usize) -> Result<()> {
    same_length(("the data", rows), ("the list of weights", weights.len()))?;
    finite("the weights", weights)?;
    if let Some(row) = bulk::find(weights, |&weight| weight < 0.0) {
        let problem = format!("the weight is {}", weights[row]);
        return Err(Error::new(ErrorKind::InvalidValue, problem, "give 0 or more").at_row(row));
    }
    let heaviest = weights.iter().fold(0.0, |most, &weight| weight.max(most));
    if heaviest > 0.0 && !(1e-140..=1e140).contains(&heaviest) {
        let row = weights.iter().position(|&weight| weight == heaviest).unwrap_or(0);
        return Err(out_of_range(heaviest).at_row(row).within("the weights"));
    }
    setting(
        "the sum of the weights",
        heaviest,
        rows == 0 || heaviest > 0.0,
        "weights with a positive, finite sum",
    )
}

/// The error for a finite `value` whose square a computation cannot hold.
pub(crate) fn out_of_range(value: f64) -> Error {
    let problem = format!("the value {value:e} is too far from 1 to compute with");
    let remedy =
        "change the units, so that values and weights lie between 1e-140 and 1e140 in size";
    Error::new(ErrorKind::LimitExceeded, problem, remedy)
}

/// Refuses more than [`Rows::LIMIT`] rows.
pub fn rows(count: usize) -> Result<()> {
    if count <= Rows::LIMIT {
        return Ok(());
    }
    let problem = format!("there are {count} rows, over the limit of {}", Rows::LIMIT);
    Err(Error::new(ErrorKind::LimitExceeded, problem, "use a sample of them"))
}
