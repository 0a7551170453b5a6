use fitcheck_core::stats::{
    Distribution, Family, Positions, moving_average, probplot, probplot_against, probplot_with,
    qqplot,
};
use fitcheck_core::{ErrorKind, Random, Result};
use serde_json::Value;

use super::{assert_all_close, assert_close, column, field, from_r, from_scipy, numbers};

#[test]
fn points_sit_at_the_stated_positions() -> Result<()> {
    let qq = probplot([5.0, 1.0, 9.0, 2.0, 4.0])?;
    let found = [qq.x()[4], qq.y()[4], qq.fit().slope, qq.fit().intercept, qq.fit().r];
    assert_all_close(&found, &[1.1289975353, 9.0, 3.472022563, 4.2, 0.9688157134], 1e-10);
    for case in from_r::<Vec<Value>>("samples") {
        let qq = probplot_with(numbers(&case, "x"), Family::Normal, Positions::R)?;
        assert_close(qq.x()[qq.x().len() - 1], field(&case, "qqnorm_last"), 1e-12);
    }
    Ok(())
}

#[test]
fn two_samples_keep_their_axes_and_match_r() -> Result<()> {
    for case in from_r::<Vec<Value>>("pairs") {
        let qq = qqplot(numbers(&case, "x"), numbers(&case, "y"))?;
        assert_all_close(qq.x(), &numbers(&case, "qq_x"), 1e-12);
        assert_all_close(qq.y(), &numbers(&case, "qq_y"), 1e-12);
        assert_eq!((qq.band()?, qq.expected_line()), (None, (0.0, 1.0)));
    }
    Ok(())
}

#[test]
fn smoothed_network_speeds_give_the_known_lines() -> Result<()> {
    let bytes = column("http_speed.csv", "bytes_per_second");
    let speeds: Vec<f64> = bytes.iter().map(|speed| speed / 1024.0 / 1024.0).collect();
    let rounded = |values: &[f64]| values.iter().map(|v| (v * 100.0).round() / 100.0).collect();
    let (raw, smooth): (Vec<f64>, Vec<f64>) =
        (rounded(&speeds), rounded(&moving_average(&speeds, -2..=1)?));
    let line = *qqplot(&raw, &smooth)?.fit();
    let expected = [0.7874698225106594, 0.3774779953006453, 0.9916353680204552];
    assert_all_close(&[line.slope, line.intercept, line.r], &expected, 1e-13);
    assert_close(line.p_value, 3.7719237693107215e-79, 1e-9);
    assert_close(probplot(&raw)?.fit().slope, 0.3394909304912059, 1e-13);
    Ok(())
}

#[test]
fn estimates_and_lines_match_scipy_for_every_family() -> Result<()> {
    let sample: Vec<f64> = from_scipy("sample");
    for case in from_scipy::<Vec<Value>>("families") {
        let qq = probplot_against(&sample, field::<String>(&case, "family").parse::<Family>()?)?;
        let parameters: Vec<_> =
            qq.distribution().unwrap().parameters().iter().map(|p| p.1).collect();
        // SciPy finds some of them by a simplex search.
        assert_all_close(&parameters, &numbers(&case, "parameters"), 1e-7);
        let line = [qq.fit().slope, qq.fit().intercept, qq.fit().r];
        assert_all_close(&line, &numbers(&case, "line"), 1e-7);
    }
    Ok(())
}

#[test]
fn interpolated_quantiles_equal_direct_ones() -> Result<()> {
    let n = 30_001;
    let sample = Random::new(1).normals(n);
    let probabilities = Positions::Filliben.probabilities(n);
    let laws =
        [Distribution::normal(0.0, 1.0)?, Distribution::gamma(0.2, 1.0)?, Distribution::t(1.0)?];
    for law in laws {
        let qq = probplot_against(&sample, law)?;
        for index in (0..n / 2).step_by(7) {
            assert_close(qq.x()[index], law.quantile(probabilities[index])?, 1e-10);
            assert_close(qq.x()[n - 1 - index], law.upper_quantile(probabilities[index])?, 1e-10);
        }
    }
    Ok(())
}

#[test]
fn the_detrended_form_subtracts_the_fitted_quantiles() -> Result<()> {
    let sample: Vec<f64> = from_scipy("sample");
    for family in [Family::Normal, Family::Weibull, Family::Uniform] {
        let qq = probplot_against(&sample, family)?;
        let (detrended, band) = (qq.detrended()?, qq.band()?.unwrap());
        let expected = family.fit(&sample)?.quantile(Positions::Filliben.probabilities(40)[30])?;
        assert_close(detrended.y[30], qq.y()[30] - expected, 1e-9);
        assert_close(detrended.band.unwrap().upper[30], band.upper[30] - expected, 1e-9);
    }
    Ok(())
}

#[test]
fn a_reference_that_cannot_apply_is_refused() {
    let error = probplot_against([3.0, 1.0, 0.0, 2.0], Family::LogNormal).unwrap_err();
    assert_eq!((error.kind(), error.place().row), (ErrorKind::InvalidValue, Some(2)));
    assert!(probplot_against([3.0, 1.0, 2.0], |p: f64| -p).is_err());
    assert!(probplot_against([3.0, 1.0, 2.0], |p: f64| (p - 0.5).sqrt()).is_err());
    for text in ["", "t", "t:0", "t:x", "normal:3", "cauchy"] {
        assert!(text.parse::<Family>().is_err(), "{text}");
    }
}

#[test]
fn a_plot_prints_and_serialises() -> Result<()> {
    let qq = probplot([5.0, 1.0, 9.0, 2.0, 4.0])?;
    let text = "QQ plot of 5 points against the estimated normal(mean = 4.200, sd = 3.114)\n\
                Line: slope 3.472, intercept 4.200, r 0.9688, R² 0.9386";
    assert_eq!((qq.to_string().as_str(), qq.x_label().as_str()), (text, "Normal quantiles"));
    let json = serde_json::to_value(&qq).unwrap();
    assert_eq!(
        (&json["slope"], &json["distribution"]["family"]),
        (&qq.fit().slope.into(), &"normal".into())
    );
    Ok(())
}
