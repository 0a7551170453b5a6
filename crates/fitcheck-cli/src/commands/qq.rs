//! `qq`: a column against a distribution, or against another column.

use std::path::PathBuf;

use clap::Args;
use fitcheck::output::{TextTable, p_value, printable, significant};
use fitcheck::prelude::*;
use fitcheck::{Response, Task, Warning};
use serde_json::{Value, json};

use super::FILE;
use crate::session::{Answer, Body, Setup};

/// Compare a column with a distribution, or with another column, by its quantiles
#[derive(Args)]
#[command(after_help = "\
Examples:
  fitcheck qq http_speed.csv --column bytes_per_second --dist lognormal --plot qq.png
  fitcheck qq mtcars.csv --column 'log(hp / wt)'")]
pub(crate) struct Qq {
    #[arg(help = FILE)]
    file: PathBuf,
    /// The column of numbers, or arithmetic on columns as on a formula's left side
    #[arg(long)]
    column: String,
    /// A second column, which goes on the y axis
    #[arg(long, value_name = "COLUMN", conflicts_with = "dist")]
    against: Option<String>,
    /// normal, lognormal, exponential, uniform, weibull, gamma, t:DF or chisq:DF
    #[arg(long, value_name = "FAMILY", default_value = "normal")]
    dist: Family,
}

impl Qq {
    pub(super) fn run(self, setup: Setup) -> Result<()> {
        let given = || [&self.column].into_iter().chain(&self.against).map(String::as_str);
        let formulas: Vec<_> = given().filter_map(as_left_side).collect();
        let read = formulas.iter().flat_map(Formula::response_columns);
        setup.using(given().chain(read)).run(&self.file, |session| {
            let first = Present::of(&session.table, &self.column)?;
            let second = self.against.as_ref().map(|name| Present::of(&session.table, name));
            let second = second.transpose()?;
            let qq = match &second {
                Some(second) => qqplot(&first.values, &second.values).map_err(|error| {
                    let is_second = error.to_string().contains("the second sample");
                    if is_second { second.locate(error) } else { first.locate(error) }
                })?,
                None => probplot_against(&first.values, self.dist).map_err(|error| first.locate(error))?,
            };
            let (band, tests) = (qq.band()?, qq.tests()?);
            let mut warnings: Vec<_> = [&first].into_iter().chain(&second).filter_map(Present::warning).collect();
            for warning in warnings.iter_mut().filter(|_| second.is_some()) {
                warning.message = format!("`{}`: {warning}", warning.names[0]);
            }

            let axes = match &self.against {
                Some(second) => [self.column.clone(), second.clone()],
                None => [qq.x_label(), self.column.clone()],
            };
            let [x, y] = axes.each_ref().map(|label| printable(label));
            let mut text = qq.to_string().replacen('\n', &format!("\nx: {x}; y: {y}\n\n"), 1);
            text.extend(band.as_ref().map(|band| format!("\n{band}")));
            let mut table = TextTable::new(["test", "statistic", "p"]);
            for test in &tests {
                table.row([test.name.into(), significant(test.statistic, 4), p_value(test.p_value)]);
            }
            text.extend((!tests.is_empty()).then(|| format!("\n\n{table}")));
            session.present(Answer {
                body: Body::Text(text),
                json: &|| {
                    let line = qq.fit();
                    json!({
                        "n": first.values.len(),
                        "n_against": second.as_ref().map(|second| second.values.len()),
                        "distribution": qq.distribution(),
                        "slope": line.slope,
                        "intercept": line.intercept,
                        "r": line.r,
                        "r_squared": line.r_squared,
                        "outside_band": band.as_ref().map(|band| band.outside),
                        "tests": tests.iter().map(|test| (test.key(), json!(test))).collect::<Value>(),
                    })
                },
                figure: &|| qq.plot().axis_labels(&axes[0], &axes[1]).disclosing(&warnings),
                warnings: &warnings,
            })
        })
    }
}

fn as_left_side(text: &str) -> Option<Formula> {
    Formula::parse(&format!("{text} ~ 1")).ok()
}

/// A column's numbers without its gaps.
struct Present {
    column: Column,
    values: Vec<f64>,
}

impl Present {
    fn of(table: &Table, name: &str) -> Result<Self> {
        let column = match (table.position(name), as_left_side(name)) {
            (None, Some(formula)) => {
                Column::new(name, formula.encode(table, Task::Regression)?.0.numbers()?)
            }
            _ => table.column(name)?.clone(),
        };
        let mut values = column.to_numbers()?;
        values.retain(|value| !value.is_nan());
        Ok(Self { column, values })
    }

    /// Moves an error about the values to the column and its rows.
    fn locate(&self, error: Error) -> Error {
        let mut rows = (0..self.column.len()).filter(|&row| !self.column.is_missing(row));
        let row = error.place().row.and_then(|position| rows.nth(position));
        let error = Error::new(error.kind(), error.problem(), error.remedy());
        row.into_iter().fold(error.in_column(self.column.name()), Error::at_row)
    }

    fn warning(&self) -> Option<Warning> {
        let rows = self.column.missing_rows();
        let names = vec![self.column.name().into()];
        (!rows.is_empty()).then(|| Warning::dropped_rows(rows, self.column.len()).with_names(names))
    }
}
