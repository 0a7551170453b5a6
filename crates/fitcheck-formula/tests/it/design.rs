//! Writing designs, in training and on new data.

use fitcheck_core::{ErrorKind, Label, Result, Rows, Target, Task, Transform};
use fitcheck_table::{Column, Table};
use ndarray::{Axis, array};

use crate::support::{learn, refused, small};

fn only(name: &str, cells: impl IntoIterator<Item: fitcheck_table::Cell>) -> Result<Table> {
    Table::new().with_column(name, cells)
}

#[test]
fn levels_of_training_code_new_data() -> Result<()> {
    let schema = learn("y ~ g", &small()?)?;
    assert_eq!(schema.transform(&only("g", ["c", "b"])?)?, array![[0.0, 1.0], [1.0, 0.0]]);
    let unseen = schema.transform(&only("g", ["a", "d"])?);
    refused(unseen, ErrorKind::UnseenLevel, &["row index 1, column `g`", "\"d\"", "a, b, c"]);

    let unseen = learn("y ~ factor(x)", &small()?)?.transform(&only("x", [2.5])?);
    refused(unseen, ErrorKind::UnseenLevel, &["column `x`", "\"2.5\""]);
    Ok(())
}

#[test]
fn transforms_of_training_apply_to_a_single_new_row() -> Result<()> {
    // For x = 1..6 the deviations are x - 3.5, and their squares sum to 17.5.
    let design =
        learn("y ~ scale(x) + poly(x, 2) + I(x - mean(x)) + I(x/sd(x) - median(x^2))", &small()?)?
            .transform(&only("x", [8])?)?;
    let (sd, quadratic) = (3.5_f64.sqrt(), (4.5 * 4.5 - 17.5 / 6.0) / (112.0_f64 / 3.0).sqrt());
    let expected = [4.5 / sd, 4.5 / 17.5_f64.sqrt(), quadratic, 4.5, 8.0 / sd - 12.5];
    assert!(design.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-14), "{design}");
    Ok(())
}

#[test]
fn bases_do_not_depend_on_offset_or_units() -> Result<()> {
    let formula = "~ scale(x) + poly(x, 3) + ns(x, 2)";
    let expected = learn(formula, &small()?)?.transform(&small()?)?;
    for (shift, factor) in [(1.8e9, 10.0), (0.0, 1e-200), (0.0, 1e200)] {
        let table = only("x", (1..=6).map(|x| shift + factor * f64::from(x)))?;
        let design = learn(formula, &table)?.transform(&table)?;
        assert!((design - &expected).iter().all(|gap| gap.abs() < 1e-14), "{shift} {factor}");
    }
    Ok(())
}

#[test]
fn raw_powers_are_correctly_rounded() -> Result<()> {
    // The tenth powers of these fit in 128 bits, and converting an integer rounds correctly.
    let bases = 5_000..7_000_u32;
    let table = only("x", bases.clone().map(|base| -f64::from(base) / 1024.0))?;
    let design = learn("~ poly(x, 10, raw = TRUE) + I(x^10)", &table)?.transform(&table)?;
    for (row, base) in design.rows().into_iter().zip(bases) {
        for (&value, degree) in row.iter().zip((1..=10).chain([10])) {
            let exact = u128::from(base).pow(degree) as f64 / (-1024_i128).pow(degree) as f64;
            assert_eq!(value, exact, "{base}^{degree}");
        }
    }
    Ok(())
}

#[test]
fn only_columns_in_use_make_a_row_incomplete() -> Result<()> {
    let table = small()?
        .with_column("g", [None, Some("b"), Some("c"), Some("a"), Some("z"), Some("c")])?
        .with_column("x", [1.0, f64::NAN, 3.0, 4.0, 5.0, 6.0])?
        .with_column("y", [2.0, 3.0, 7.0, 6.0, f64::NAN, 12.0])?;
    for formula in ["y ~ x", "y ~ . - g", "y ~ poly(x, 2)"] {
        let schema = learn(formula, &table)?;
        assert_eq!(schema.predictors(), ["x"]);
        assert_eq!(schema.incomplete_rows(&table)?, [1]);
        assert_eq!(schema.response(&table, Task::Regression)?.missing_rows(), [4]);
        refused(
            schema.transform(&table),
            ErrorKind::NotFinite,
            &["row index 1, column `x`", "missing"],
        );
    }
    // Levels `b` and `z` occur only in rows that are dropped.
    let schema = learn("y ~ g + x", &table)?;
    assert_eq!(schema.column_names(), ["gc", "x"]);
    assert_eq!(schema.incomplete_rows(&table)?, [0, 1]);
    Ok(())
}

#[test]
fn no_function_hides_a_missing_value() -> Result<()> {
    let gap = only("x", [f64::NAN])?;
    for term in
        ["I(x^0)", "I(1^x)", "pmax(x, 0)", "pmin(0, x)", "I(x > 1 | TRUE)", "I(!x)", "I(x %in% 1)"]
    {
        let schema = learn(&format!("~ {term}"), &small()?)?;
        refused(schema.transform(&gap), ErrorKind::NotFinite, &["column `x`", "missing"]);
    }
    Ok(())
}

#[test]
fn a_response_may_be_undefined_only_in_a_dropped_row() -> Result<()> {
    let table = only("y", [1, 0, 0])?.with_column("x", [Some(1), None, Some(3)])?;
    let schema = learn("log(y) ~ x", &table)?;
    let whole = schema.response(&table, Task::Regression);
    refused(whole, ErrorKind::NotFinite, &["row index 2", "`log(y)` is -inf where `y` is 0"]);
    assert_eq!(schema.response(&table.head(2), Task::Regression)?.missing_rows(), [1]);
    Ok(())
}

#[test]
fn responses_of_any_type_become_sorted_classes() -> Result<()> {
    let table = small()?;
    let classes = |formula| learn(formula, &table)?.response(&table, Task::Classification);
    let expected = |codes: [u32; 6], classes: &[Label]| Target::Classes {
        codes: codes.into(),
        classes: classes.into(),
    };
    assert_eq!(
        classes("g ~ x")?,
        expected([0, 1, 2, 0, 1, 2], &["a", "b", "c"].map(|c| Label::Text(c.into())))
    );
    assert_eq!(
        classes("g == 'b' ~ x")?,
        expected([0, 1, 0, 0, 1, 0], &[false, true].map(Label::Bool))
    );
    assert_eq!(
        classes("factor(y %% 2) ~ x")?,
        expected([0, 1, 1, 0, 1, 0], &[0, 1].map(Label::Integer))
    );
    refused(
        learn("g ~ x", &table)?.response(&table, Task::Regression),
        ErrorKind::WrongType,
        &["`g`"],
    );
    Ok(())
}

#[test]
fn a_few_new_rows_may_read_as_another_type() -> Result<()> {
    let training = only("g", ["007", "1", "1.0", "F", "M"])?.with_column("x", 1..=5)?;
    let schema = learn("~ 0 + g + x", &training)?;
    let with = |g: Column| schema.transform(&only("x", [9])?.with_columns([g])?);
    assert_eq!(with(Column::new("g", [7]))?, array![[1.0, 0.0, 0.0, 0.0, 0.0, 9.0]]);
    assert_eq!(with(Column::new("g", [false]))?, array![[0.0, 0.0, 0.0, 1.0, 0.0, 9.0]]);
    refused(with(Column::new("g", [1])), ErrorKind::UnseenLevel, &["read the column as text"]);
    refused(with(Column::new("g", [f64::NAN])), ErrorKind::NotFinite, &["`g`", "missing"]);
    let text = schema.transform(&training.with_column("x", ["a"; 5])?);
    refused(text, ErrorKind::WrongType, &["column `x`"]);
    Ok(())
}

#[test]
fn any_rows_in_any_blocks_give_the_cells_computed_one_by_one() -> Result<()> {
    let count = 5_000;
    let cell = |row: usize, column: usize| (row * 31 + column * 17) as f64 % 101.0;
    let numbers = (0..15).map(|j| Column::new(format!("x{j}"), (0..count).map(|i| cell(i, j))));
    let plain = Table::from_columns(numbers)?;
    let mixed = plain.with_column("g", (0..count).map(|row| ["a", "b"][row % 2]))?;
    let expected = ndarray::Array2::from_shape_fn((count, 17), |(row, column)| match column {
        15 => (row % 2) as f64,
        16 => cell(row, 0) * cell(row, 1),
        _ => cell(row, column),
    });
    let scattered: Rows = (0..count).map(|row| row * row % count).collect();
    for (formula, table, width) in [("~ .", &plain, 15), ("~ . + x0:x1", &mixed, 17)] {
        let schema = learn(formula, table)?;
        let design = schema.design(table)?;
        for rows in [Rows::all(count), (7..1_500).into(), scattered.clone(), Rows::all(0)] {
            let expected = expected.slice(ndarray::s![.., ..width]).select(Axis(0), &rows.to_vec());
            assert_eq!(design.to_array(&rows)?, expected);
            let mut used_buffer = vec![f64::NAN; expected.len()];
            design.write(&rows, &mut used_buffer)?;
            assert!(used_buffer.iter().eq(&expected));
        }
        refused(design.write(&Rows::all(2), &mut [0.0]), ErrorKind::ShapeMismatch, &["buffer"]);
        refused(design.to_array(&Rows::all(count + 1)), ErrorKind::InvalidValue, &["5000 rows"]);
    }
    Ok(())
}
