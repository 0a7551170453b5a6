//! Bad and extreme input, through every statistic.

use fitcheck_core::stats::*;
use fitcheck_core::{ErrorKind, Result};

const FAMILIES: [&str; 9] = [
    "normal",
    "lognormal",
    "exponential",
    "uniform",
    "weibull",
    "gamma",
    "t:3",
    "t:0.5",
    "chisq:2",
];

fn outcomes(x: &[f64]) -> Vec<Result<String>> {
    fn shown<T: std::fmt::Debug>(result: Result<T>) -> Result<String> {
        result.map(|value| format!("{value:?}"))
    }
    let rows: Vec<f64> = (0..x.len()).map(|row| row as f64).collect();
    let mut all = vec![
        shown(mean(x)),
        shown(std_dev(x)),
        shown(median(x)),
        shown(quantiles(x, [0.3], 8)),
        shown(ecdf(x)),
        shown(linregress(x, &rows).map(|line| line.slope)),
        shown(qqplot(x, &rows).and_then(|qq| qq.tests())),
        shown(moving_average(x, -1..=1)),
        shown(lowess(x, &rows)),
        shown(lowess(&rows, x)),
        shown(acf(x)),
        shown(ljung_box(x, 1)),
        shown(durbin_watson(x)),
        shown(shapiro_wilk(x)),
        shown(anderson_darling(x)),
        shown(lilliefors(x)),
        shown(ks_test(x, Distribution::STANDARD_NORMAL)),
    ];
    for family in FAMILIES {
        let qq = probplot_against(x, family.parse::<Family>().unwrap());
        all.push(shown(qq.and_then(|qq| Ok((qq.fit().r, qq.band()?, qq.tests()?)))));
    }
    all
}

#[test]
fn a_value_that_is_not_finite_is_named() {
    for bad in [f64::NAN, f64::INFINITY] {
        for outcome in outcomes(&[4.0, bad, 1.0, 3.0, 3.0, 9.0, 2.0, 5.0]) {
            let error = outcome.unwrap_err();
            assert_eq!((error.kind(), error.place().row), (ErrorKind::NotFinite, Some(1)));
        }
    }
}

#[test]
fn an_empty_sample_is_an_error() {
    for outcome in outcomes(&[]) {
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::TooFewValues);
    }
}

#[test]
fn extreme_samples_give_an_error_or_numbers() {
    let ramp = [1.0, 2.0, 3.0, 5.0, 8.0, 9.0, 13.0, 17.0];
    let samples: [&[f64]; 9] = [
        &[1.0],
        &[1.0, 2.0, 4.0],
        &[3.0; 8],
        &[1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 2.0],
        &ramp.map(|x| x * 1e307),
        &ramp.map(|x| (x - 9.0) * 2e307),
        &ramp.map(|x| x * 5e-324),
        &ramp.map(|x| 1.0 + x * f64::EPSILON),
        &ramp.map(|x| 1e30_f64.powf(x - 9.0)),
    ];
    for sample in samples {
        for (index, outcome) in outcomes(sample).iter().enumerate() {
            let sound = !outcome.as_ref().is_ok_and(|text| text.contains("NaN"));
            assert!(sound, "call {index} on {sample:?}: {outcome:?}");
        }
    }
}
