use fitcheck_core::stats::{Distribution, normal_ppf};
use fitcheck_core::{ErrorKind, Result};

use super::assert_close;

#[test]
fn tails_and_quantiles_match_mpmath() -> Result<()> {
    let rows: Vec<(String, f64, f64, f64, f64, f64)> =
        serde_json::from_str(include_str!("fixtures/distributions.json")).unwrap();
    assert!(rows.len() > 300);
    for (family, first, second, x, lower, upper) in rows {
        let law = match family.as_str() {
            "chi-squared" => Distribution::chi_squared(first),
            "t" => Distribution::t(first),
            "F" => Distribution::f(first, second),
            "beta" => Distribution::beta(first, second),
            "gamma" => Distribution::gamma(first, second),
            _ => Distribution::normal(first, second),
        }?;
        let back = if lower < upper { law.quantile(lower) } else { law.upper_quantile(upper) }?;
        for (found, expected) in [(law.cdf(x), lower), (law.sf(x), upper), (back, x)] {
            let error = (found / expected - 1.0).abs();
            assert!(error < 1e-9, "{law} at {x:e}: found {found:e}, expected {expected:e}");
        }
    }
    Ok(())
}

#[test]
fn far_tails_and_huge_degrees_of_freedom_keep_their_digits() -> Result<()> {
    assert_close(Distribution::STANDARD_NORMAL.sf(12.0), 1.776482112e-33, 1e-9);
    assert_close(normal_ppf(1e-100), -21.27345356, 1e-9);
    assert_close(Distribution::t(20.0)?.two_sided(40.0), 1.457469655e-20, 1e-9);
    assert_close(Distribution::t(4.0)?.quantile(0.1)?, -1.533206274, 1e-9);
    assert_close(Distribution::t(5.0)?.quantile(1e-60)?, -1.568392559e12, 1e-9);
    assert_close(Distribution::t(3e6)?.quantile(0.975)?, 1.959964775, 1e-9);
    assert_close(Distribution::t(1e100)?.quantile(0.975)?, 1.959963985, 1e-9);
    assert_close(Distribution::f(3e6, 3e6)?.cdf(1.0), 0.5, 1e-9);
    Ok(())
}

#[test]
fn closed_forms_invert_their_tails() -> Result<()> {
    let cases = [
        (Distribution::exponential(2.0)?, 3.0, (-1.5_f64).exp()),
        (Distribution::weibull(2.0, 3.0)?, 6.0, (-4.0_f64).exp()),
        (Distribution::uniform(1.0, 5.0)?, 2.0, 0.75),
        (Distribution::log_normal(1.0, 2.0)?, 3.0_f64.exp(), 0.158655253931457),
        (Distribution::t(1.0)?.rescaled(10.0, 2.0)?, 12.0, 0.25),
    ];
    for (law, x, upper) in cases {
        assert_close(law.sf(x), upper, 1e-13);
        assert_close(law.cdf(x), 1.0 - upper, 1e-13);
        assert_close(law.upper_quantile(upper)?, x, 1e-13);
    }
    Ok(())
}

#[test]
fn every_extreme_gives_an_ordered_answer() -> Result<()> {
    let sizes = [1e-3, 0.5, 1.0, 3.0, 1e3, 1.99e7, 1e9, 1e30, 1e100];
    let mut laws = Vec::new();
    for a in sizes {
        laws.extend([Distribution::t(a)?, Distribution::chi_squared(a)?]);
        for b in sizes {
            laws.extend([Distribution::f(a, b)?, Distribution::beta(a, b)?]);
        }
    }
    for law in laws {
        let xs = [f64::NEG_INFINITY, -1e300, 0.0, 5e-324, 1e-300, 0.5, 1.0, 1e9, 1e300, f64::MAX];
        let heights = xs.map(|x| law.cdf(x));
        assert!(heights.is_sorted() && heights[0] == 0.0 && heights[9] <= 1.0, "{law} {heights:?}");
        assert_eq!(law.sf(f64::INFINITY), 0.0, "{law}");
        assert!(law.cdf(f64::NAN).is_nan() && law.two_sided(f64::NAN).is_nan());
        let mut last = f64::NEG_INFINITY;
        for p in [0.0, 1e-300, 1e-9, 0.3, 0.5, 0.99, 1.0 - 1e-16, 1.0] {
            let point = law.quantile(p)?;
            assert!(point >= last || point / last > 1.0 - 1e-14, "{law} at {p}");
            last = point;
        }
    }
    Ok(())
}

#[test]
fn bad_parameters_and_probabilities_are_errors() {
    for bad in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        let laws =
            [Distribution::t(bad), Distribution::f(1.0, bad), Distribution::normal(0.0, bad)];
        assert!(laws.iter().all(|law| law.as_ref().unwrap_err().kind() == ErrorKind::InvalidValue));
    }
    for bad in [-0.1, 1.1, f64::NAN] {
        assert!(Distribution::STANDARD_NORMAL.quantile(bad).is_err());
        assert!(normal_ppf(bad).is_nan());
    }
}

#[test]
fn a_list_gives_what_each_of_its_values_does() -> Result<()> {
    let levels: Vec<f64> = (0..=1500).map(|step| f64::from(step) / 1500.0).collect();
    for law in
        [Distribution::normal(2.0, 3.0)?, Distribution::t(2.5)?, Distribution::gamma(4.0, 2.0)?]
    {
        let points = law.quantile_each(&levels)?;
        let (lower, upper) = (law.cdf_each(&points), law.sf_each(&points));
        for (row, &point) in points.iter().enumerate() {
            assert_eq!(
                [point, lower[row], upper[row]],
                [law.quantile(levels[row])?, law.cdf(point), law.sf(point)]
            );
        }
        assert_eq!(law.quantile_each([0.5, 1.5]).unwrap_err().place().row, Some(1));
    }
    Ok(())
}
