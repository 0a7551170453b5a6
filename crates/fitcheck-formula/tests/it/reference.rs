//! Agreement with R's `model.matrix`, in training and on new data.

use fitcheck_core::{Result, Rows, Task, Transform};
use fitcheck_formula::Schema;
use fitcheck_table::Table;
use ndarray::Array2;
use serde::Deserialize;

use crate::support::{dataset, learn, made};

#[derive(Deserialize)]
struct Case {
    data: String,
    formula: String,
    rows: usize,
    intercept: bool,
    terms: Vec<String>,
    assign: Vec<usize>,
    names: Vec<String>,
    design: Vec<f64>,
    new_design: Vec<f64>,
    response: [f64; 1],
    offset: Option<[f64; 1]>,
}

fn table(name: &str) -> Result<Table> {
    match name {
        "made" => made(),
        "mtcars" => dataset(name)?.without("model"),
        "odd" => {
            let names = ["産量", "soil type", "größe", "if", "2x", "a`b"];
            Table::from_columns(made()?.columns().iter().zip(names).map(|(c, n)| c.renamed(n)))
        }
        _ => dataset(name),
    }
}

/// Three rows with only the predictors, some of them stretched to beyond their range.
fn new_data(name: &str, table: &Table, schema: &Schema) -> Result<Table> {
    let stretched: &[&str] = match name {
        "mtcars" => &["disp", "hp", "wt", "qsec"],
        "iris" => &["Sepal.Width", "Petal.Length"],
        "penguins" => &["bill_length_mm", "flipper_length_mm"],
        "sim1" => &["x"],
        "sim3" => &["x1"],
        "sim4" => &["x1", "x2"],
        "made" => &["x", "z"],
        "odd" => &["2x"],
        _ => &[],
    };
    let mut new = table.select_rows([0, table.row_count() / 2 - 1, table.row_count() - 1])?;
    for name in stretched {
        let values = new.numbers(name)?.iter().zip([0.5, 1.03, 1.7]).map(|(x, by)| x * by);
        new = new.with_column(name, values)?;
    }
    new.select(schema.predictors())
}

/// Compares a column's weighted sum with R's, of which 14 digits were kept.
fn assert_digest<'a>(column: impl IntoIterator<Item = &'a f64>, expected: f64, what: &str) {
    let weighted = column.into_iter().zip(2..).map(|(value, row)| value * f64::from(row).sqrt());
    let (sum, size) =
        weighted.fold((0.0, 0.0), |(sum, size), term| (sum + term, size + term.abs()));
    assert!((sum - expected).abs() <= 1e-12 * size, "{what}: {sum} is not {expected}");
}

fn assert_digests(design: &Array2<f64>, expected: &[f64], what: &str) {
    assert_eq!(design.ncols(), expected.len(), "{what}");
    for (column, &expected) in design.columns().into_iter().zip(expected) {
        assert_digest(column, expected, what);
    }
}

fn check(case: &Case, table: &Table) -> Result<()> {
    let what = &case.formula;
    let schema = learn(what, table)?;
    assert_eq!(schema.column_names(), case.names, "{what}");
    assert_eq!(schema.has_intercept(), case.intercept, "{what}");
    let terms = schema.terms().iter();
    assert_eq!(terms.clone().map(|term| &*term.label).collect::<Vec<_>>(), case.terms, "{what}");
    let assign =
        terms.zip(1..).flat_map(|(term, number)| term.columns.clone().map(move |_| number));
    assert_eq!(assign.collect::<Vec<usize>>(), case.assign, "{what}");

    let response = schema.response(table, Task::Regression)?;
    let rows = Rows::all(table.row_count()).without(&schema.incomplete_rows(table)?);
    let rows = rows.without(&response.missing_rows());
    assert_eq!(rows.len(), case.rows, "{what}");
    assert_digest(response.gather(&rows).numbers()?, case.response[0], what);

    let design = schema.design(table)?;
    let matrix = design.to_array(&rows)?;
    assert_digests(&matrix, &case.design, what);
    assert_eq!(schema.has_offset(), case.offset.is_some(), "{what}");
    if let Some([expected]) = case.offset {
        assert_digest(&design.offset(&rows)?.expect("an offset"), expected, what);
    }
    let new = new_data(&case.data, table, &schema)?;
    assert_digests(&schema.transform(&new)?, &case.new_design, &format!("{what}, on new data"));

    let saved = serde_json::to_string(&schema).expect("a schema serialises");
    let loaded: Schema = serde_json::from_str(&saved).expect("a saved schema loads");
    assert_eq!(loaded, schema, "{what}");
    assert_eq!(loaded.design(table)?.to_array(&rows)?, matrix, "{what}");
    Ok(())
}

#[test]
fn names_terms_and_designs_match_r_and_survive_saving() -> Result<()> {
    let lines = include_str!("../fixtures/model_matrix.jsonl").lines();
    let cases: Vec<Case> = lines.map(|line| serde_json::from_str(line).expect(line)).collect();
    assert!(cases.len() > 300);
    for same_data in cases.chunk_by(|a, b| a.data == b.data) {
        let table = table(&same_data[0].data)?;
        for case in same_data {
            check(case, &table).map_err(|error| error.within(&case.formula))?;
        }
    }
    Ok(())
}
