//! `model_matrix`, `data_grid` and `seq_range`.

use fitcheck_core::{ErrorKind, Result};
use fitcheck_formula::{Formula, data_grid, model_matrix, seq_range};
use fitcheck_table::{Column, Table};

use crate::support::{dataset, refused, small};

#[test]
fn a_model_matrix_lines_up_with_its_table() -> Result<()> {
    let table = small()?.head(4).with_column("y", [Some(1), Some(2), None, Some(4)])?;
    let expected = Table::new()
        .with_column("(Intercept)", [Some(1), Some(1), None, Some(1)])?
        .with_column("gb", [Some(0), Some(1), None, Some(0)])?
        .with_column("I(x^2)", [Some(1), Some(4), None, Some(16)])?;
    assert_eq!(model_matrix(&table, "y ~ g + I(x^2)")?, expected);
    assert_eq!(model_matrix(&table, "~ x - 1")?, table.select("x")?);
    assert_eq!(model_matrix(&table, "~ 1")?.numbers("(Intercept)")?, [1.0; 4]);
    Ok(())
}

#[test]
fn a_grid_crosses_sorted_values_with_the_first_slowest() -> Result<()> {
    let expected = Table::new()
        .with_column("sex", ["female", "female", "female", "male", "male", "male"])?
        .with_column("year", [2007, 2008, 2009, 2007, 2008, 2009])?;
    assert_eq!(data_grid(&dataset("penguins")?, ["sex", "year"])?, expected);
    Ok(())
}

#[test]
fn a_formula_fills_a_grid_with_typical_values() -> Result<()> {
    let formula = Formula::parse(
        "body_mass_g ~ bill_depth_mm + island + factor(year) + log(flipper_length_mm)",
    )?;
    let depths = Column::new("bill_depth_mm", [20, 15]);
    let expected = Table::from_columns([depths.clone()])?
        .with_column("island", ["Biscoe"; 2])?
        .with_column("year", [2009; 2])?
        .with_column("flipper_length_mm", [197; 2])?;
    assert_eq!(data_grid(&dataset("penguins")?, (depths, &formula))?, expected);
    Ok(())
}

#[test]
fn a_range_reaches_both_ends_exactly() -> Result<()> {
    let range =
        |ends: [f64; 2], count| seq_range(&Table::new().with_column("x", ends)?, "x", count);
    assert_eq!(range([1.0, -1.0], 5)?.numbers("x")?, [-1.0, -0.5, 0.0, 0.5, 1.0]);
    assert_eq!(range([0.1, 0.9], 4)?.numbers("x")?[3], 0.9);
    assert_eq!(range([-1e308, 1e308], 3)?.numbers("x")?, [-1e308, 0.0, 1e308]);
    refused(range([f64::NAN; 2], 3), ErrorKind::TooFewValues, &["column `x`"]);
    refused(range([0.0, f64::INFINITY], 3), ErrorKind::NotFinite, &["row index 1"]);
    refused(range([0.0, 1.0], usize::MAX), ErrorKind::InvalidValue, &["from 2 to"]);
    Ok(())
}

#[test]
fn a_grid_that_cannot_be_made_says_why() -> Result<()> {
    let table = small()?;
    let (x, y) = (seq_range(&table, "x", 10_000)?, seq_range(&table, "y", 10_000)?);
    refused(data_grid(&table, [x, y]), ErrorKind::LimitExceeded, &["10000 of `x`, 10000 of `y`"]);
    refused(data_grid(&table, ["x", "x"]), ErrorKind::InvalidValue, &["two columns"]);
    refused(seq_range(&table, "g", 3), ErrorKind::WrongType, &["column `g`"]);
    Ok(())
}
