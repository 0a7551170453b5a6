use fitcheck_core::stats::{
    Distribution, Family, TestResult, anderson_darling, ks_test, ks_two_sample, lilliefors,
    probplot, probplot_against, qqplot, shapiro_wilk,
};
use fitcheck_core::{ErrorKind, Random, Result};
use serde_json::Value;

use super::{assert_close, field, from_r, from_scipy, numbers};

#[track_caller]
fn assert_test(found: &TestResult, [statistic, p_value]: [f64; 2], tolerance: f64) {
    assert_close(found.statistic, statistic, tolerance);
    assert_close(found.p_value, p_value, tolerance);
}

#[test]
fn normality_tests_match_r() -> Result<()> {
    for case in from_r::<Vec<Value>>("samples") {
        let x = numbers(&case, "x");
        let tests = [
            ("shapiro", shapiro_wilk(&x)),
            ("anderson", anderson_darling(&x)),
            ("lilliefors", lilliefors(&x)),
        ];
        for (key, found) in &tests {
            match field(&case, key) {
                Some(expected) => assert_test(found.as_ref().unwrap(), expected, 1e-9),
                None => assert_eq!(found.as_ref().unwrap_err().kind(), ErrorKind::TooFewValues),
            }
        }
        let (together, apart) = (probplot(&x)?.tests()?, tests.map(|(_, test)| test.ok()));
        assert_eq!(together.len(), apart.iter().flatten().count());
        for (found, alone) in together.iter().zip(apart.iter().flatten()) {
            assert_test(found, [alone.statistic, alone.p_value], 1e-10);
        }
    }
    Ok(())
}

#[test]
fn shapiro_wilk_holds_at_its_edges() -> Result<()> {
    let v = [1.0, 2.0, 4.0, 8.0, 9.0, 15.0, 31.0];
    for form in [v, v.map(|v| v + 1e12), v.map(|v| v * 1e-25), v.map(|v| v * 1e300)] {
        assert_test(&shapiro_wilk(form)?, [0.83537836, 0.08993992], 1e-6);
    }
    let tied = shapiro_wilk([2.0, 2.0, 7.0])?;
    assert_close(tied.statistic, 0.75, 1e-12);
    assert!((0.0..=1e-6).contains(&tied.p_value));
    assert_eq!(shapiro_wilk([3.0; 6]).unwrap_err().kind(), ErrorKind::Degenerate);
    let long = Random::new(1).normals(5001);
    assert_eq!(shapiro_wilk(&long).unwrap_err().kind(), ErrorKind::LimitExceeded);
    let keys: Vec<_> = probplot(&long)?.tests()?.iter().map(TestResult::key).collect();
    assert_eq!(keys, ["anderson_darling", "lilliefors"]);
    Ok(())
}

#[test]
fn a_wild_outlier_gives_a_tiny_p_value() -> Result<()> {
    let mut sample = Random::new(1).normals(4000);
    sample[0] = 1e12;
    for test in probplot(&sample)?.tests()? {
        assert!(test.statistic.is_finite() && (0.0..1e-20).contains(&test.p_value), "{test}");
    }
    Ok(())
}

#[test]
fn one_sample_kolmogorov_smirnov_matches_scipy() -> Result<()> {
    for (n, factor, d, p) in from_scipy::<Vec<(u32, f64, f64, f64)>>("kolmogorov") {
        let x: Vec<f64> = (0..n).map(|i| factor * (f64::from(i) + 0.5) / f64::from(n)).collect();
        let test = ks_test(x, Distribution::uniform(0.0, 1.0)?)?;
        assert_close(test.statistic, d, 1e-11);
        // SciPy is exact up to n = 140, and has five digits beyond.
        let allowed = match n {
            ..=140 => 1e-9 * p,
            141..=1000 => 1e-5 * p,
            _ => (1e-3 * p).min(1e-4),
        };
        assert!((test.p_value - p).abs() <= allowed, "n = {n}: {} for {p}", test.p_value);
    }
    Ok(())
}

#[test]
fn two_sample_kolmogorov_smirnov_matches_r_with_and_without_ties() -> Result<()> {
    for case in from_r::<Vec<Value>>("pairs") {
        let (x, y) = (numbers(&case, "x"), numbers(&case, "y"));
        assert_test(&ks_two_sample(&x, &y)?, field(&case, "ks"), 1e-9);
        assert_test(&qqplot(&y, &x)?.tests()?[0], field(&case, "ks"), 1e-9);
    }
    assert_test(&ks_two_sample([1.0, 1.0], [1.0])?, [0.0, 1.0], 1e-15);
    Ok(())
}

#[test]
fn the_large_two_sample_approximation_joins_the_exact_value() -> Result<()> {
    let p_value = |n: u32| {
        let from = |start: f64| (0..n).map(|i| start + f64::from(i)).collect::<Vec<_>>();
        ks_two_sample(from(0.0), from(179.5)).map(|test| test.p_value)
    };
    assert_close(p_value(10_001)?, p_value(10_000)?, 0.02);
    Ok(())
}

#[test]
fn bootstrapped_tests_agree_with_scipy() -> Result<()> {
    let sample: Vec<f64> = from_scipy("sample");
    for (family, expected) in from_scipy::<Vec<(String, [[f64; 2]; 2])>>("bootstrap") {
        let tests = probplot_against(&sample, family.parse::<Family>()?)?.tests()?;
        for (index, [statistic, p]) in expected.into_iter().enumerate() {
            assert_close(tests[index].statistic, statistic, 1e-9);
            // Three standard errors of a share of 1,000 runs.
            assert!((tests[index].p_value - p).abs() < 3.0 * (p * (1.0 - p) / 1000.0).sqrt());
        }
    }
    Ok(())
}
