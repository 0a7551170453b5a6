//! Real use fits within the limits, and what does not is refused by name.

use fitcheck_core::ErrorKind::{LimitExceeded, Syntax};
use fitcheck_core::{Result, Transform};
use fitcheck_formula::Formula;
use fitcheck_table::{Column, Table};

use crate::support::{dataset, learn, refused, small};

fn wide(width: usize) -> Result<Table> {
    Table::from_columns((0..width).map(|j| Column::new(format!("x{j}"), [j, j + 1])))
}

#[test]
fn twenty_thousand_columns_can_be_written_out() -> Result<()> {
    let table = wide(20_000)?;
    let design = learn(&format!("~ {}", table.names().join(" + ")), &table)?.transform(&table)?;
    assert_eq!(design, table.to_array()?);
    Ok(())
}

#[test]
fn the_deepest_nesting_works_and_deeper_is_refused() -> Result<()> {
    let table = small()?;
    for (open, close) in
        [("(", ")"), ("abs(", ")"), ("scale(", ")"), ("-", ""), ("1^", ""), ("(", ")^1*1+1>0&1|1")]
    {
        let nested = |depth| format!("y ~ I({}x{})", open.repeat(depth), close.repeat(depth));
        assert_eq!(learn(&nested(61), &table)?.transform(&table)?.dim(), (6, 1));
        refused(Formula::parse(&nested(10_000)), LimitExceeded, &["nests more than 64"]);
    }
    refused(Formula::parse(&" ".repeat(1_000_001)), LimitExceeded, &["longer than"]);
    Ok(())
}

#[test]
fn an_explosion_of_terms_is_refused() -> Result<()> {
    refused(learn("~ .^2", &wide(500)?), LimitExceeded, &["100000 terms"]);
    assert_eq!(learn("~ .^1000000000", &wide(4)?)?.terms().len(), 15);
    refused(learn("~ poly(x0, 101, raw = TRUE)", &wide(1)?), LimitExceeded, &["at most 100"]);
    Ok(())
}

#[test]
fn long_products_ranges_and_names_are_refused() -> Result<()> {
    let table = wide(3_000)?;
    refused(
        learn(&format!("~ .:{}", table.names().join(":")), &table),
        LimitExceeded,
        &["products"],
    );
    refused(learn("~ ns(x0, knots = 0:1000)", &table), Syntax, &["less than 1000 apart"]);
    let level = |row: usize| format!("{}{}", "x".repeat(1_000), row % 300);
    let table = Table::from_columns(["a", "b"].map(|name| Column::new(name, (0..600).map(level))))?;
    refused(learn("~ a:b", &table), LimitExceeded, &["100000000 bytes"]);
    Ok(())
}

#[test]
fn an_id_column_is_named_as_the_cause() -> Result<()> {
    let cars = dataset("mtcars")?;
    refused(learn("mpg ~ .", &cars), LimitExceeded, &["term `model`", "ID column"]);
    assert_eq!(learn("mpg ~ factor(model)", &cars)?.column_names().len(), 31);

    let ids = |period: usize| {
        Column::new(format!("id{period}"), (0..30_000).map(move |row| row % period))
    };
    let table = Table::from_columns([ids(6_000), ids(400), ids(300), ids(250)])?;
    refused(learn("~ factor(id6000)", &table), LimitExceeded, &["id6000", "6000 levels"]);
    refused(learn("~ factor(id400):factor(id300)", &table), LimitExceeded, &["400 × 300 columns"]);
    let tall = learn("~ factor(id400):factor(id250)", &table)?.transform(&table);
    refused(tall, LimitExceeded, &["factor(id400):factor(id250)", "24.0 GB"]);
    Ok(())
}
