//! Logistic regression.

use fitcheck_core::{ErrorKind, Result};
use fitcheck_models::prelude::*;
use ndarray::{Array1, Array2, Axis, concatenate};

use super::fixtures::{assert_near, assert_relative, column, sample};

fn unpenalised() -> LogisticRegression {
    LogisticRegression::new().c(f64::INFINITY)
}

fn one_to(last: u8) -> Array2<f64> {
    column((1..=last).map(f64::from))
}

const MIXED: [u8; 8] = [0, 0, 1, 0, 1, 0, 1, 1];

#[test]
fn separation_is_named_and_a_penalty_cures_it() -> Result<()> {
    let full = unpenalised().fit(&one_to(6), &[0, 0, 0, 1, 1, 1]).unwrap_err();
    let x = column([0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0]);
    let partial = unpenalised().fit(&x, &[0, 1, 0, 1, 1, 1, 1]).unwrap_err();
    assert_eq!((full.kind(), partial.kind()), (ErrorKind::Separation, ErrorKind::Separation));
    assert!(full.problem().starts_with("complete") && partial.problem().starts_with("partial"));

    let fit = LogisticRegression::new().fit(&one_to(6), &[0, 0, 0, 1, 1, 1])?;
    assert_relative(fit.intercepts()[0], -3.9221336, 1e-6);
    assert_relative(fit.coefficients()[[0, 0]], 1.1206096, 1e-6);
    Ok(())
}

#[test]
fn one_rare_level_of_one_class_is_separation_at_any_size() {
    for (rows, seed) in [(60, 1), (500, 2), (500, 3), (40_000, 4)] {
        let data = sample(rows, 4, seed);
        for classes in [data.two.iter().map(|&class| u8::from(class)).collect(), data.three] {
            let rare: Vec<_> = (0..rows).filter(|&row| classes[row] == 1).take(2).collect();
            let dummy = column((0..rows).map(|row| f64::from(rare.contains(&row))));
            let error =
                unpenalised().fit(&concatenate![Axis(1), data.x, dummy], &classes).unwrap_err();
            assert_eq!(
                (error.kind(), error.place().column),
                (ErrorKind::Separation, Some(4)),
                "{error}"
            );
        }
    }
}

#[test]
fn extreme_but_finite_fits_are_not_taken_for_separation() -> Result<()> {
    // A far point on the side of its own class adds nothing to the likelihood.
    for far in [1e3, 1e6, 1e10] {
        let x = concatenate![Axis(0), one_to(8), column([far])];
        let fit = unpenalised().fit(&x, &[&MIXED[..], &[1]].concat())?;
        assert_relative(fit.coefficients()[[0, 0]], 0.59408436, 1e-6);
    }
    // Two rows overlap by 2e-6, so by symmetry the slope b has 1e-6 σ(1e-6 b) = σ(-b).
    let fit = unpenalised().fit(&column([-1.0, 1e-6, -1e-6, 1.0]), &[0, 0, 1, 1])?;
    let slope = fit.coefficients()[[0, 0]];
    assert_relative(1.0 / (1.0 + slope.exp()), 1e-6 / (1.0 + (-1e-6 * slope).exp()), 1e-6);
    Ok(())
}

#[test]
fn scale_and_offset_change_only_the_units_of_the_answer() -> Result<()> {
    let plain = unpenalised().fit(&one_to(8), &MIXED)?;
    assert_relative(plain.intercepts()[0], -2.67337962, 1e-7);
    let expected = plain.predict_proba(&one_to(8))?;
    for (scale, shift) in [(1.0, 0.0), (1e8, 0.0), (1e-8, 0.0), (1.0, 1e6)] {
        let x = one_to(8) * scale + shift;
        let fit = unpenalised().fit(&x, &MIXED)?;
        assert_relative(fit.coefficients()[[0, 0]] * scale, 0.59408436, 1e-7);
        assert_near(
            fit.predict_proba(&x)?.as_slice().unwrap(),
            expected.as_slice().unwrap(),
            1e-8,
            "p",
        );
    }
    Ok(())
}

#[test]
fn classes_are_sorted_and_come_back_as_they_went_in() -> Result<()> {
    let (mut x, mut y) = (one_to(7), ["yes", "no", "no", "yes", "no", "no", "no"]);
    for _ in 0..2 {
        let (text, truth) =
            (unpenalised().fit(&x, &y)?, unpenalised().fit(&x, &y.map(|y| y == "yes"))?);
        assert_eq!((text.classes(), truth.classes()), (&["no", "yes"][..], &[false, true][..]));
        assert!(text.to_string().contains("log odds of yes"));
        assert_eq!(text.predict(&column([0.0, 9.0]))?, ["yes", "no"]);
        assert_eq!(text.coefficients(), truth.coefficients());
        assert_relative(text.intercepts()[0], 1.35878955, 1e-6);
        assert_relative(text.coefficients()[[0, 0]], -0.65270843, 1e-6);
        x.invert_axis(Axis(0));
        y.reverse();
    }
    assert_eq!(LogisticRegression::new().fit(&one_to(3), &[10, 2, 1])?.classes(), [1, 2, 10]);
    Ok(())
}

#[test]
fn nearly_and_exactly_collinear_columns_give_the_fit_of_their_span() -> Result<()> {
    let data = sample(300, 2, 5);
    let expected = unpenalised().fit(&data.x, &data.two)?.predict_proba(&data.x)?;
    let (first, second) = data.x.view().split_at(Axis(1), 1);
    let x = concatenate![Axis(1), first, &first + &second * 1e-8, &first * 3.0];
    let fit = unpenalised().fit(&x, &data.two)?;
    assert_eq!(fit.aliased(), [2]);
    // The second column keeps eight of its digits.
    assert_near(
        fit.predict_proba(&x)?.as_slice().unwrap(),
        expected.as_slice().unwrap(),
        1e-7,
        "p",
    );
    Ok(())
}

/// The gradient of the documented objective, in plain arithmetic, per row and standardised.
fn assert_optimal(
    model: LogisticRegression,
    c: f64,
    intercept_penalty: f64,
    x: &Array2<f64>,
    y: &[u8],
    weights: &[f64],
) {
    let fit = model.c(c).fit_weighted(x, y, weights).unwrap();
    let mut odds = (x.dot(&fit.coefficients().t()) + fit.intercepts()).exp();
    let is_binary = odds.ncols() == 1;
    for ((mut row, &class), weight) in odds.rows_mut().into_iter().zip(y).zip(weights) {
        row /= row.sum() + f64::from(is_binary);
        if let Some(own) = usize::from(class).checked_sub(usize::from(is_binary)) {
            row[own] -= 1.0;
        }
        row *= *weight;
    }
    let slopes = (odds.t().dot(x) + fit.coefficients() / c) / x.std_axis(Axis(0), 0.0);
    let levels = odds.sum_axis(Axis(0)) + fit.intercepts() * intercept_penalty / c;
    let worst = slopes.iter().chain(&levels).fold(0.0, |worst: f64, entry| worst.max(entry.abs()));
    assert!(worst / (y.len() as f64) < 1e-7, "{:?}, C = {c}: {worst}", x.dim());
}

#[test]
fn every_route_reaches_the_optimum_of_the_documented_objective() {
    for (rows, columns) in [(200, 6), (20_000, 6), (40, 300), (700, 520)] {
        let data = sample(rows, columns, 6);
        let two: Vec<u8> = data.two.iter().map(|&class| class.into()).collect();
        for y in [&two, &data.three] {
            for c in [1e-3, 1.0, 1e3].into_iter().take(if columns > 500 { 1 } else { 3 }) {
                assert_optimal(LogisticRegression::new(), c, 0.0, &data.x, y, &data.weights);
                assert_optimal(
                    LogisticRegression::new().penalize_intercept(),
                    c,
                    1.0,
                    &data.x,
                    y,
                    &data.weights,
                );
            }
            if columns < 10 {
                assert_optimal(
                    LogisticRegression::new(),
                    f64::INFINITY,
                    0.0,
                    &data.x,
                    y,
                    &data.weights,
                );
            }
        }
    }
}

#[test]
fn class_weights_are_row_weights_by_class() -> Result<()> {
    let data = sample(120, 3, 7);
    let count = |class| data.three.iter().filter(|&&other| other == class).count() as f64;
    let balanced: Vec<f64> = data.three.iter().map(|&class| 40.0 / count(class)).collect();
    let given: Vec<f64> =
        data.three.iter().map(|&class| if class == 2 { 5.0 } else { 1.0 }).collect();
    for (setting, weights) in
        [(ClassWeights::Balanced, balanced), (ClassWeights::given([(2, 5.0)]), given)]
    {
        let found = LogisticRegression::new().class_weights(setting).fit(&data.x, &data.three)?;
        let expected = LogisticRegression::new().fit_weighted(&data.x, &data.three, &weights)?;
        let flat = |values: Array2<f64>| Array1::from_iter(values).to_vec();
        assert_near(&flat(found.coefficients()), &flat(expected.coefficients()), 1e-7, "slopes");
    }
    Ok(())
}

#[test]
fn one_class_or_a_measured_response_is_refused() {
    let error = LogisticRegression::new().fit(&one_to(3), &["a"; 3]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Degenerate);
    let data = sample(600, 2, 8);
    assert_eq!(
        LogisticRegression::new().fit(&data.x, &data.y).unwrap_err().kind(),
        ErrorKind::LimitExceeded
    );
    assert_eq!(
        LogisticRegression::new().c(0.0).fit(&data.x, &data.two).unwrap_err().kind(),
        ErrorKind::InvalidValue
    );
}

#[test]
fn the_last_rows_of_a_small_multinomial_fit_count() -> Result<()> {
    // Few enough rows to stay in the cache, with enough classes that a Hessian is worth splitting.
    let mut random = fitcheck_core::Random::new(4);
    let x = Array2::from_shape_fn((2000, 20), |(row, column)| match column {
        0 => f64::from(row >= 1990),
        _ => random.normal(),
    });
    let y: Vec<usize> = (0..2000).map(|row| row % 10).collect();
    let chances = unpenalised().fit(&x, &y)?.predict_proba(&x)?;
    // At the maximum, the marked rows are expected to hold each class once, as they do.
    assert!(x.column(0).dot(&chances).iter().all(|expected| (expected - 1.0).abs() < 1e-6));
    Ok(())
}
