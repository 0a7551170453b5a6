//! Least squares and ridge.

use fitcheck_core::{ErrorKind, Result, WarningKind};
use fitcheck_models::prelude::*;
use ndarray::{Array1, Array2, Axis, concatenate};

use super::fixtures::{assert_relative, column, sample};

const Y: [f64; 6] = [2.0, 3.0, 7.0, 6.0, 11.0, 12.0];

fn one_to_six() -> Array2<f64> {
    column((1..=6).map(f64::from))
}

#[test]
fn a_combination_of_earlier_columns_is_reported_and_takes_no_share() -> Result<()> {
    let x = one_to_six();
    let fit = LinearRegression::new().fit(&concatenate![Axis(1), x, &x * 0.1 + 0.3], &Y)?;
    assert_eq!((fit.aliased(), fit.coefficients()[1]), (&[1][..], 0.0));
    assert_eq!(fit.warnings()[0].kind, WarningKind::AliasedColumns);
    assert_relative(fit.intercept(), -7.0 / 15.0, 1e-14);
    assert_relative(fit.coefficients()[0], 73.0 / 35.0, 1e-15);
    assert_relative(fit.std_errors().unwrap()[0].unwrap(), 0.3094871773, 1e-9);
    Ok(())
}

#[test]
fn all_dummies_beside_an_intercept_lose_the_last_at_any_size() -> Result<()> {
    for rows in [30, 30_000] {
        let data = sample(rows, 3, 1);
        let dummies = Array2::from_shape_fn((rows, 3), |(row, level)| f64::from(row % 3 == level));
        let fit = LinearRegression::new().fit(&concatenate![Axis(1), dummies, data.x], &data.y)?;
        assert_eq!(fit.aliased(), [2]);
    }
    Ok(())
}

#[test]
fn neither_a_large_offset_nor_a_tiny_scale_passes_for_collinearity() -> Result<()> {
    let fit = LinearRegression::new().fit(&(one_to_six() * 10.0 + 1_799_999_990.0), &Y)?;
    assert_relative(fit.coefficients()[0], 7.3 / 35.0, 1e-14);
    assert_relative(fit.std_errors().unwrap()[0].unwrap(), 0.03094871773, 1e-9);
    assert_relative(fit.intercept(), -375428569.81, 1e-10);
    let fit = LinearRegression::new().fit(&(one_to_six() * 1e-12), &Y)?;
    assert_relative(fit.coefficients()[0], 73.0 / 35.0 * 1e12, 1e-14);
    Ok(())
}

#[test]
fn a_line_through_the_origin_has_the_textbook_slope() -> Result<()> {
    let fit = LinearRegression::new().without_intercept().fit(&one_to_six(), &Y)?;
    assert_eq!((fit.intercept(), fit.coefficients()[0]), (0.0, 180.0 / 91.0));
    Ok(())
}

#[test]
fn an_exact_polynomial_is_recovered_in_full_at_any_size() -> Result<()> {
    for rows in [40, 20_000] {
        let x = Array2::from_shape_fn((rows, 7), |(row, power)| {
            ((row % 40) as f64).powi(power as i32 + 1)
        });
        let fit = LinearRegression::new().fit(&x, &(x.sum_axis(Axis(1)) + 1.0))?;
        assert_relative(fit.intercept(), 1.0, 1e-14);
        fit.coefficients().for_each(|&slope| assert_relative(slope, 1.0, 1e-14));
    }
    Ok(())
}

/// At the minimum, `Xᵀ W r` equals `alpha b`, and the weighted residuals sum to 0.
#[test]
fn ridge_meets_its_normal_equations_on_tall_and_wide_data() -> Result<()> {
    for (rows, columns, alpha) in
        [(50, 5, 3.0), (20_000, 9, 0.0), (20_000, 9, 500.0), (30, 400, 20.0), (900, 300, 1.0)]
    {
        let data = sample(rows, columns, 2);
        let fit = Ridge::new(alpha).fit_weighted(&data.x, &data.y, &data.weights)?;
        let fitted = data.x.dot(&fit.coefficients()) + fit.intercept();
        let residuals = (Array1::from(data.y) - fitted) * Array1::from(data.weights);
        let imbalance = residuals.dot(&data.x) - &fit.coefficients() * alpha;
        // Columns reach 100 in size, and each sum has a term for each row.
        let tolerance = 1e-10 * rows as f64;
        assert!(residuals.sum().abs() < tolerance, "{rows} x {columns}");
        assert!(
            imbalance.iter().all(|gap| gap.abs() < tolerance),
            "{rows} x {columns}: {imbalance}"
        );
    }
    Ok(())
}

#[test]
fn hopeless_input_is_refused() {
    let kind = |x: &Array2<f64>| LinearRegression::new().fit(x, &Y).unwrap_err().kind();
    assert_eq!(kind(&Array2::ones((6, 5000))), ErrorKind::Degenerate);
    assert_eq!(kind(&(one_to_six() * 1e200)), ErrorKind::LimitExceeded);
    assert_eq!(kind(&(one_to_six() * 1e-200)), ErrorKind::LimitExceeded);
    assert_eq!(
        Ridge::new(-1.0).fit(&one_to_six(), &Y).unwrap_err().kind(),
        ErrorKind::InvalidValue
    );
    assert_eq!(
        Ridge::new(1.0).fit(&one_to_six(), &["a"; 6]).unwrap_err().kind(),
        ErrorKind::WrongType
    );
}
