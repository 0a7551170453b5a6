//! From gathered columns to the table: totals, row names and empty columns are set aside.

use std::path::Path;

use fitcheck_core::{Label, Result};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::body::{Body, Gathered};
use super::layout::warning;
use super::plan::{ColumnPlan, Plan};
use super::text::typed;
use super::{Layout, quoted};
use crate::column::Cells;
use crate::table::{Source, unknown_column};
use crate::{Column, Table, Values};

/// What spreadsheets and people call a row of sums.
const TOTALS: [&str; 11] = [
    "total",
    "totals",
    "grand total",
    "sum",
    "totale",
    "totaal",
    "summe",
    "gesamt",
    "итого",
    "合计",
    "总计",
];
/// Fewer rows than this are typed on the calling thread.
const PARALLEL_ROWS: usize = 10_000;

pub(super) enum Reading {
    Settled(Table),
    /// The last row is called a total, and only a column that was skipped could show it to be one.
    MayEndInTotals(Table),
}

impl Reading {
    pub(super) fn into_table(self) -> Table {
        let (Self::Settled(table) | Self::MayEndInTotals(table)) = self;
        table
    }
}

pub(super) fn table(
    plan: &Plan,
    body: Body,
    mut layout: Layout,
    file: Option<&Path>,
) -> Result<Reading> {
    let Body { columns, row_count, blank_rows, lines, .. } = body;
    layout.blank_rows = blank_rows;
    let finish = |(gathered, column): (Gathered, &ColumnPlan)| {
        let (cells, doubt) = match gathered {
            Gathered::Numbers(mut numbers, excused) => {
                numbers.shrink_to_fit();
                let doubt = excused.map(|(row, cell)| {
                    column.excuse(
                        plan.notation.refusal(&cell, &column.name, false).problem(),
                        lines.of(row),
                    )
                });
                (Cells::Numbers(numbers), doubt)
            }
            Gathered::Text(words) => typed(plan, column, &lines, words)?,
            Gathered::Skipped => return Ok(None),
        };
        Ok(Some((Column::from_cells(&column.name, cells), doubt)))
    };
    let finished: Vec<Result<_>> = match row_count < PARALLEL_ROWS {
        true => columns.into_iter().zip(&plan.columns).map(finish).collect(),
        false => columns.into_par_iter().zip(&plan.columns).map(finish).collect(),
    };

    let (mut columns, mut wanted, mut row_names) = (Vec::new(), Vec::<Column>::new(), None);
    for (position, (finished, planned)) in finished.into_iter().zip(&plan.columns).enumerate() {
        let Some((column, doubt)) = finished? else { continue };
        let is_spare = planned.is_unnamed && planned.kind.is_none() && plan.columns.len() > 1;
        if is_spare && column.missing_count() == row_count {
            continue;
        }
        if is_spare && position == 0 && identifies_rows(&column) {
            if !counts_rows(&column) {
                let example = column.get(0).map_or_else(String::new, |name| name.to_string());
                layout.warnings.push(warning(format!(
                    "the unnamed first column ({}, ...) was set aside as row names; name it to use it",
                    quoted(&example)
                )));
            }
            row_names = Some(column.renamed("row"));
            continue;
        }
        layout.warnings.extend(doubt);
        wanted.extend(planned.is_wanted.then(|| column.clone()));
        columns.push(column);
    }

    // Whoever asked for only some columns must get each of them.
    let is_lost = |planned: &&ColumnPlan| {
        planned.is_wanted
            && planned.is_unnamed
            && !wanted.iter().any(|column| column.name() == planned.name)
    };
    if plan.is_selective
        && let Some(lost) = plan.columns.iter().find(is_lost)
    {
        let names = plan.columns.iter().filter(|column| !column.is_unnamed);
        return Err(unknown_column(
            &lost.name,
            &names.map(|column| &*column.name).collect::<Vec<_>>(),
        ));
    }
    let label = totals_label(&columns, row_names.as_ref(), row_count);
    let totals = label.as_ref().filter(|_| columns.iter().any(ends_in_sum));
    if let Some(label) = totals {
        layout.skip(vec![(lines.of(row_count - 1), label.clone())], "a row of totals");
    }
    let source = Source::new(file, lines, row_count, row_names, layout);
    let table = Table::from_source(wanted, row_count, source)?;
    Ok(match (totals, &label) {
        (Some(_), _) => Reading::Settled(table.head(row_count - 1)),
        (None, Some(_)) if plan.columns.iter().any(|column| column.is_skipped) => {
            Reading::MayEndInTotals(table)
        }
        _ => Reading::Settled(table),
    })
}

/// Whether `column` holds distinct whole numbers or distinct text.
fn identifies_rows(column: &Column) -> bool {
    match column.cells() {
        Cells::Numbers(numbers) => {
            let mut seen = FxHashSet::default();
            counts_rows(column)
                || numbers.iter().all(|&value| value.fract() == 0.0 && seen.insert(value as i64))
        }
        Cells::Booleans(_) => false,
        _ => {
            matches!(column.values(), Values::Text { codes, levels } if levels.len() == codes.len())
        }
    }
}

/// Whether `column` counts up from 0 or 1, so that it holds no information.
fn counts_rows(column: &Column) -> bool {
    let Ok(numbers @ &[first, ..]) = column.numbers() else { return false };
    (first == 0.0 || first == 1.0) && numbers.windows(2).all(|pair| pair[1] == pair[0] + 1.0)
}

/// The label of the last row, if it is called a total.
fn totals_label(
    columns: &[Column],
    row_names: Option<&Column>,
    row_count: usize,
) -> Option<String> {
    let last = row_count.checked_sub(1).filter(|&last| last >= 2)?;
    row_names.into_iter().chain(columns).find_map(|column| match column.get(last)? {
        Label::Text(text) => {
            TOTALS.contains(&&*text.trim_end_matches(':').to_lowercase()).then_some(text)
        }
        _ => None,
    })
}

fn ends_in_sum(column: &Column) -> bool {
    let Ok([above @ .., last]) = column.numbers() else { return false };
    let sum: f64 = above.iter().filter(|value| !value.is_nan()).sum();
    // The cells may have been rounded after they were added.
    (last - sum).abs() < 1e-3 * sum.abs()
}
