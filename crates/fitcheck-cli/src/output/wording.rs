//! The library's messages, in terms of flags and lines.

use fitcheck::output::{listing, printable};
use fitcheck::table::Table;
use fitcheck::{Error, Warning, WarningKind};

/// Phrases of the library's errors, and what they mean on the command line.
const PHRASES: &[(&str, &str)] = &[
    ("(a finite C)", "(a finite --c)"),
    ("(a smaller C)", "(a smaller --c)"),
    ("a logistic pipeline", "`fitcheck tune` or `fitcheck cv`"),
    ("a penalised pipeline", "`fitcheck tune`"),
    ("a pipeline has no", "a model from `tune` has no"),
    ("a formula in a pipeline", "in this command a formula"),
    ("use a classifier,", "use `fitcheck logit` or --model logistic,"),
    (
        "use a model and a metric for regression",
        "give a --metric such as rmse, or --model logistic",
    ),
    ("use a model and a metric for classification", "give a --metric such as accuracy or log_loss"),
    (
        "choose one class to set against the rest,",
        "set one class against the rest, as in `y == \"a\" ~ x`,",
    ),
    ("or impute them", "or give --impute"),
    ("the emptiest columns", "the emptiest columns, or give --impute to cv, curve, tune or check"),
    ("use fewer folds", "give fewer --folds"),
    ("shuffle, or do not repeat", "leave out --in-order or --repeats"),
    ("value, or read the column as text", "value, or give --type COLUMN=text"),
];

/// `error` with columns counted from 1, and a remedy that can be typed.
pub(super) fn for_command(error: &Error) -> String {
    let mut remedy = error.remedy().to_owned();
    // Some remedies name a flag and then, in brackets, what to do in Rust.
    while let Some(aside) = remedy.find("in Rust")
        && let (Some(start), Some(end)) = (remedy[..aside].rfind(" ("), remedy[aside..].find(')'))
    {
        remedy.replace_range(start..=aside + end, "");
    }
    let text = format!("{}; {remedy}", error.problem());
    let text = PHRASES.iter().fold(text, |text, (from, to)| text.replace(from, to));

    let mut place = error.place().clone();
    let column = place.column.take().filter(|_| place.column_name.is_none());
    let parts = [Some(place.to_string()), column.map(|column| format!("column {}", column + 1))];
    let parts: Vec<_> = parts.into_iter().flatten().filter(|part| !part.is_empty()).collect();
    printable(&if parts.is_empty() { text } else { format!("{}: {text}", parts.join(", ")) })
}

/// A warning with the lines that it concerns and, for dropped rows, the columns that they lack.
pub(crate) fn sentence(warning: &Warning, table: &Table) -> String {
    let mut sentence = printable(&warning.message);
    if warning.kind == WarningKind::DroppedRows && !warning.names.is_empty() {
        let columns = warning.names.iter().filter_map(|name| table.column(name).ok());
        let gaps = columns.map(|column| format!("{} in {}", column.missing_count(), column.name()));
        sentence += &format!(" ({})", listing(&gaps.collect::<Vec<_>>()));
    }
    let lines: Vec<_> = warning.rows.iter().filter_map(|&row| table.line(row)).collect();
    match lines.len() {
        0 => sentence,
        1 => format!("{sentence}: line {}", lines[0]),
        _ => format!("{sentence}: lines {}", listing(&lines)),
    }
}
