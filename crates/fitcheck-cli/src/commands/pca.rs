//! `pca`: the principal components of some columns.

use std::path::PathBuf;

use clap::Args;
use fitcheck::output::{TextTable, listing};
use fitcheck::prelude::*;
use fitcheck::preprocess::PcaFit;
use fitcheck::{ErrorKind, View, Warning, WarningKind};
use serde_json::{Value, json};

use super::FILE;
use crate::flags::components;
use crate::session::{Answer, Body, Setup};

/// More loadings than this do not fit across a terminal.
const SHOWN: usize = 6;

/// Find the principal components of the numeric columns
#[derive(Args)]
#[command(after_help = "\
Example:
  fitcheck pca mtcars.csv --scale --components 2 --scores scores.csv")]
pub(crate) struct Components {
    #[arg(help = FILE)]
    file: PathBuf,
    /// The columns to use [default: all that hold numbers]
    #[arg(long, value_name = "A,B,..", value_delimiter = ',')]
    columns: Vec<String>,
    /// Keep K components, or a share of the variance such as 0.95 [default: all]
    #[arg(long, value_name = "K", value_parser = components)]
    components: Option<Pca>,
    /// Standardise the columns first, as their units usually demand
    #[arg(long)]
    scale: bool,
    /// Write every row's components to this CSV file
    #[arg(long, value_name = "PATH")]
    scores: Option<PathBuf>,
}

impl Components {
    pub(super) fn run(self, setup: Setup) -> Result<()> {
        let setup = if self.columns.is_empty() { setup } else { setup.using(&self.columns) };
        setup.writing("--scores", self.scores.as_deref()).run(&self.file, |session| {
            let (table, left_out) = self.choose(&session.table)?;
            let mut dropped: Vec<_> = table.columns().iter().flat_map(Column::missing_rows).collect();
            dropped.sort_unstable();
            dropped.dedup();
            let (matrix, names) = (table.to_array()?, table.names());
            let view = View::new(&*matrix).without_rows(&dropped);
            if view.row_count() < 2 && !dropped.is_empty() {
                let problem = "fewer than two rows have a value in every column";
                return Err(table.locate(Error::new(ErrorKind::TooFewValues, problem, "choose fuller --columns")));
            }
            let steps = self.scale.then(StandardScaler::new).then(self.components.unwrap_or(Pca::all()));
            let name_column = |error: Error| match error.place().column {
                Some(column) => error.in_column(names[column]),
                None => error,
            };
            let fit = steps.fit_view(&view).map_err(name_column)?;
            if let Some(path) = &self.scores {
                let scores = fit.transform_view(&view)?;
                let columns = (1..).zip(scores.columns()).map(|(number, scores)| {
                    let mut cells = vec![f64::NAN; table.row_count()];
                    view.rows().iter().zip(scores).for_each(|(row, &score)| cells[row] = score);
                    Column::new(format!("PC{number}"), cells)
                });
                Table::from_columns(columns)?.write_csv(path)?;
            }

            let (pca, n) = (&fit.second, view.row_count());
            let dropped = (n < table.row_count()).then(|| Warning::dropped_rows(dropped.clone(), table.row_count()));
            let warnings: Vec<_> = left_out.into_iter().chain(dropped).collect();
            let scaling = if self.scale { "standardised" } else { "not scaled" };
            let variances = pca.to_string().replacen('\n', &format!(" and {n} rows, {scaling}\n\n"), 1);
            session.present(Answer {
                body: Body::Text(format!("{variances}\n\n{}", loadings(pca, &names))),
                json: &|| {
                    json!({
                        "n": n,
                        "columns": names,
                        "scaled": self.scale,
                        "explained_variance": pca.explained_variance().to_vec(),
                        "explained_variance_ratio": pca.explained_variance_ratio().to_vec(),
                        "components": pca.components().outer_iter().map(|one| one.to_vec()).collect::<Value>(),
                    })
                },
                figure: &|| pca.plot().disclosing(&warnings),
                warnings: &warnings,
            })
        })
    }

    /// The columns to use, and a warning if some were passed over without being asked.
    fn choose(&self, table: &Table) -> Result<(Table, Option<Warning>)> {
        if !self.columns.is_empty() {
            let names: Vec<_> = self.columns.iter().map(|name| name.trim()).collect();
            return Ok((table.select(names)?, None));
        }
        let lacks_numbers = |column: &&Column| {
            column.kind() != ColumnType::Number || column.missing_count() == column.len()
        };
        let others: Vec<_> = table
            .columns()
            .iter()
            .filter(lacks_numbers)
            .map(|column| column.name().to_owned())
            .collect();
        if others.len() == table.column_count() {
            let (problem, remedy) = ("no column holds numbers", "check --delimiter and --decimal");
            return Err(table.locate(Error::new(ErrorKind::WrongType, problem, remedy)));
        }
        let message = format!("left out for holding no numbers: {}", listing(&others));
        let warning = Warning::new(WarningKind::Other, message).with_names(others.clone());
        Ok((table.without(&others)?, (!others.is_empty()).then_some(warning)))
    }
}

fn loadings(pca: &PcaFit, names: &[&str]) -> String {
    let count = pca.components().nrows();
    let header = (1..=count.min(SHOWN)).map(|number| format!("PC{number}"));
    let mut table = TextTable::new(["loadings".into()].into_iter().chain(header));
    for (name, loadings) in names.iter().zip(pca.components().columns()) {
        let cells = loadings.iter().take(SHOWN).map(|loading| format!("{loading:.4}"));
        table.row([name.to_string()].into_iter().chain(cells));
    }
    match count > SHOWN {
        true => format!("{table}\n--json gives the loadings of all {count} components."),
        false => table.to_string(),
    }
}
