use fitcheck_core::stats::{
    acf, autocorrelation, durbin_watson, ljung_box, lowess, lowess_with, moving_average,
};
use fitcheck_core::{Random, Result};
use serde_json::Value;

use super::{assert_all_close, assert_close, column, field, from_r, numbers};

#[test]
fn the_moving_average_is_the_mean_of_each_window() -> Result<()> {
    let offsets = [0, 1, 2, 7, 12, 30];
    for (n, back) in [1, 11, 6200].into_iter().flat_map(|n| offsets.map(|back| (n, back))) {
        let series = Random::new(1).normals(n);
        for ahead in offsets {
            let mean = |row: usize| {
                let window = &series[row.saturating_sub(back)..(row + ahead + 1).min(n)];
                window.iter().sum::<f64>() / window.len() as f64
            };
            let found = moving_average(&series, -(back as isize)..=ahead as isize)?;
            assert_all_close(&found, &(0..n).map(mean).collect::<Vec<_>>(), 1e-14);
        }
    }
    assert_eq!(moving_average([1e308, 1e308, 1.0, 3.0], -1..=0)?, [1e308, 1e308, 5e307, 2.0]);
    assert_eq!(moving_average([1.0, 3.0], isize::MIN..=isize::MAX)?, [2.0, 2.0]);
    assert!(moving_average([1.0, 3.0], 1..=3).is_err());
    Ok(())
}

#[test]
fn serial_correlation_matches_r() -> Result<()> {
    for case in from_r::<Vec<Value>>("samples") {
        let x = numbers(&case, "x");
        assert_all_close(&acf(&x)?.values, &numbers(&case, "acf"), 1e-12);
        let (test, expected) = (ljung_box(&x, 5.min(x.len() - 1))?, numbers(&case, "ljung_box"));
        assert_close(test.statistic, expected[0], 1e-11);
        // R takes the p-value as one minus the lower tail.
        assert!((test.p_value - expected[1]).abs() < 1e-12);
    }
    assert_close(durbin_watson([1e200, 2e200, -2e200])?, 17.0 / 9.0, 1e-15);
    Ok(())
}

#[test]
fn lowess_matches_r() -> Result<()> {
    for case in from_r::<Vec<Value>>("smooths") {
        let file: String = field(&case, "file");
        let [x, y] = field::<[String; 2]>(&case, "columns").map(|name| column(&file, &name));
        let curve = lowess_with(x, y, field(&case, "span"), field(&case, "passes"))?;
        let found: Vec<f64> = numbers(&case, "x").iter().map(|&x| curve.at(x)).collect();
        // R rounds weights within a thousandth of the ends of their range.
        assert_all_close(&found, &numbers(&case, "y"), 1e-6);
    }
    Ok(())
}

#[test]
fn lowess_of_many_points_spans_them_and_finds_their_trend() -> Result<()> {
    let mut random = Random::new(2);
    let mut x = random.normals(100_000);
    (x[7], x[70_001]) = (-6.0, 7.0);
    let y: Vec<f64> = x.iter().map(|x| 1.0 + 2.0 * x + 0.1 * random.normal()).collect();
    let curve = lowess(&x, &y)?;
    assert_eq!((curve.x[0], curve.x[curve.x.len() - 1]), (-6.0, 7.0));
    assert!(curve.x.iter().zip(&curve.y).all(|(x, y)| (y - 1.0 - 2.0 * x).abs() < 0.02));
    assert_eq!(lowess([2.0, 2.0], [1.0, 3.0])?.y, [2.0]);
    Ok(())
}

#[test]
fn a_long_series_has_the_correlations_of_the_definition() -> Result<()> {
    for (n, lags) in [(17, 16), (9000, 8999), (70_003, 40)] {
        let series = Random::new(3).normals(n);
        let mean = series.iter().sum::<f64>() / n as f64;
        let product = |lag: usize| -> f64 {
            series.iter().zip(&series[lag..]).map(|(a, b)| (a - mean) * (b - mean)).sum()
        };
        let found = autocorrelation(&series, lags)?.values;
        for lag in [1, 15, 16, lags] {
            assert!((found[lag] - product(lag) / product(0)).abs() < 1e-14, "{n}, {lag}");
        }
    }
    Ok(())
}
