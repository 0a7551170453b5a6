use fitcheck_core::stats::{bincount, bincount_weighted, linregress, mean, std_dev};
use fitcheck_core::{ErrorKind, Result};

use super::{assert_close, from_scipy};

#[test]
fn linregress_matches_scipy_at_any_scale() -> Result<()> {
    let (sample, expected): (Vec<f64>, [f64; 6]) = (from_scipy("sample"), from_scipy("line"));
    for scale in [1.0, 1e-200, 1e200] {
        let scaled: Vec<f64> = sample.iter().map(|value| value * scale).collect();
        let line = linregress(&scaled[..20], &scaled[20..])?;
        let (intercept, error) = (line.intercept / scale, line.intercept_std_error / scale);
        let found = [line.slope, intercept, line.r, line.p_value, line.slope_std_error, error];
        found.into_iter().zip(expected).for_each(|(a, b)| assert_close(a, b, 1e-12));
    }
    Ok(())
}

#[test]
fn a_degenerate_line_invents_no_number() -> Result<()> {
    let (constant, rising) = ([0.1; 3], [1.0, 2.0, 4.0]);
    assert_eq!(linregress(constant, rising).unwrap_err().kind(), ErrorKind::Degenerate);
    let flat = linregress(rising, constant)?;
    assert_eq!((flat.slope, flat.intercept), (0.0, 0.1));
    assert!(flat.r.is_nan() && flat.p_value.is_nan());
    let two = linregress([1.0, 3.0], [2.0, 8.0])?;
    assert_eq!((two.slope, two.intercept), (3.0, -1.0));
    assert!(
        two.slope_std_error.is_nan() && two.intercept_std_error.is_nan() && two.p_value.is_nan()
    );
    assert_eq!(linregress(rising, [1.0, 2.0]).unwrap_err().kind(), ErrorKind::ShapeMismatch);
    Ok(())
}

#[test]
fn mean_and_spread_survive_a_large_offset() -> Result<()> {
    let sample: Vec<f64> = (0..50_001).map(|i| 1e15 + f64::from(i % 3) - 1.0).collect();
    assert_eq!(mean(&sample)?, 1e15);
    assert_close(std_dev(&sample)?, (33_334.0_f64 / 50_000.0).sqrt(), 1e-14);
    assert_eq!(std_dev([0.1; 7])?, 0.0);
    Ok(())
}

#[test]
fn bincount_counts_and_weighs() -> Result<()> {
    assert_eq!(bincount(&vec![0_u32, 1, 1, 3, 2, 1, 7])?, [1, 3, 1, 1, 0, 0, 0, 1]);
    let weights = [0.25, 0.5, 0.25, 0.75, 1.0, -0.5];
    assert_eq!(bincount_weighted(&ndarray::array![0, 1, 1, 2, 2, 2], weights)?, [0.25, 0.75, 1.25]);
    assert_eq!(bincount(&[0, -1]).unwrap_err().place().row, Some(1));
    assert!(bincount(&[u64::MAX]).is_err() && bincount_weighted(&[1, 2], [1.0]).is_err());
    Ok(())
}

#[test]
fn outliers_that_mislead_the_first_guess_cost_no_digits() -> Result<()> {
    // The guess is from every 2,048th value. One in so many being d has variance d² p (1 - p).
    let sample: Vec<f64> = (0..65_536).map(|row| if row % 2048 == 0 { 0.1 } else { 0.0 }).collect();
    let share: f64 = 1.0 / 2048.0;
    let sd = 0.1 * (share * (1.0 - share) * 65_536.0 / 65_535.0).sqrt();
    // Rounding in a mean goes with the size of the deviations.
    assert!((mean(&sample)? - 0.1 * share).abs() < f64::EPSILON * sd);
    assert_close(std_dev(&sample)?, sd, 1e-14);
    Ok(())
}

#[test]
fn the_mean_of_whole_numbers_is_exact_at_any_length() -> Result<()> {
    for (count, lowest) in [(1000, 1), (100_001, -49_999), (100_002, 1), (77_777, 1_000_000)] {
        let sample: Vec<f64> = (lowest..lowest + count).map(f64::from).collect();
        assert_eq!(mean(&sample)?, f64::from(lowest) + f64::from(count - 1) / 2.0);
    }
    Ok(())
}
