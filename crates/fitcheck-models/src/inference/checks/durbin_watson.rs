//! The Durbin-Watson test, with the null distribution that the design gives it.

use std::f64::consts::PI;

use fitcheck_core::Result;
use fitcheck_core::matrix::symmetric_eigenvalues;
use fitcheck_core::stats::{TestResult, durbin_watson, normal_cdf};
use ndarray::{Array2, s};

use super::undefined;
use crate::inference::Lm;

const NAME: &str = "Durbin-Watson";

/// From this many rows on, the p-value is from the normal with the exact mean and variance.
const LARGE: usize = 100;

/// The autocorrelation that a test looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alternative {
    /// Neighbouring residuals are alike.
    Positive,
    /// Neighbouring residuals alternate.
    Negative,
    /// Either.
    TwoSided,
}

impl Lm {
    /// Tests for positive autocorrelation of the residuals in row order, as `lmtest::dwtest`.
    ///
    /// ```text
    /// d = Σ (eᵢ - eᵢ₋₁)² / Σ eᵢ²
    /// ```
    ///
    /// The p-value is exact below 100 rows. The residuals of a weighted fit are times `√w`.
    /// Reference: Durbin and Watson (1971), *Biometrika* 58(1), 1-19.
    ///
    /// ```
    /// # use fitcheck_models::prelude::*;
    /// # use fitcheck_table::Table;
    /// let table = Table::new().with_column("x", 1..=6)?.with_column("y", [2, 3, 7, 6, 11, 12])?;
    /// let p = lm("y ~ x", &table)?.durbin_watson()?.p_value;
    /// assert!((p - 0.9869).abs() < 1e-4);
    /// # Ok::<(), fitcheck_core::Error>(())
    /// ```
    pub fn durbin_watson(&self) -> Result<TestResult> {
        self.durbin_watson_against(Alternative::Positive)
    }

    /// Like [`durbin_watson`](Self::durbin_watson), for another alternative.
    pub fn durbin_watson_against(&self, alternative: Alternative) -> Result<TestResult> {
        self.require_residuals(NAME, 2)?;
        let statistic = durbin_watson(self.pearson_residuals())?;
        let roots = self.frame.each(|i| self.frame.weight(i).sqrt());
        let (below, above) = if self.n() < LARGE {
            self.exact_tails(statistic, &roots)?
        } else {
            let (mean, variance) = self.null_moments(&roots)?;
            let z = (statistic - mean) / variance.sqrt();
            (normal_cdf(z), normal_cdf(-z))
        };
        let p_value = match alternative {
            Alternative::Positive => below,
            Alternative::Negative => above,
            Alternative::TwoSided => 2.0 * below.min(above),
        };
        Ok(TestResult::new(NAME, statistic, p_value))
    }

    /// With `M` the residual projection and `D` the differencing matrix, `d` is a mean of the
    /// eigenvalues of `M DᵀD M`, weighted by independent χ²₁ variables.
    fn exact_tails(&self, statistic: f64, roots: &[f64]) -> Result<(f64, f64)> {
        let basis = self.coordinates(roots)?(0..self.n())?;
        let steps = differences(&(Array2::eye(self.n()) - basis.dot(&basis.t())));
        let mut values = symmetric_eigenvalues(steps.t().dot(&steps))?;
        values.truncate(self.df_residual());
        if values[0] - values[values.len() - 1] < 1e-9 {
            return Err(undefined(
                NAME,
                "the design leaves the statistic only one value",
                "add rows",
            ));
        }
        // Only the smaller tail is integrated, so that it keeps its relative precision.
        let is_low = statistic * (values.len() as f64) < values.iter().sum();
        let sign = if is_low { 1.0 } else { -1.0 };
        let tail = chance_negative(
            &values.iter().map(|value| sign * (value - statistic)).collect::<Vec<_>>(),
        );
        Ok(if is_low { (tail, 1.0 - tail) } else { (1.0 - tail, tail) })
    }

    /// The mean and variance of `d`, from traces in `A = DᵀD` and the orthonormal basis `Q`.
    fn null_moments(&self, roots: &[f64]) -> Result<(f64, f64)> {
        let (count, basis) = (self.n(), self.coordinates(roots)?);
        let leaf = |chunk: std::ops::Range<usize>| {
            let (start, end) = (chunk.start.saturating_sub(1), count.min(chunk.end + 1));
            let steps = differences(&basis(start..end)?);
            let own = steps.slice(s![chunk.start - start.., ..]);
            let squares =
                |values: ndarray::ArrayView2<'_, f64>| values.fold(0.0, |sum, v| sum + v * v);
            // A row of AQ is a difference of steps, but the first and last are steps themselves.
            let mut curvature = squares(differences(&steps).view());
            if chunk.start == 0 {
                curvature += squares(steps.slice(s![..1, ..]));
            }
            if chunk.end == count {
                curvature += squares(steps.slice(s![-1.., ..]));
            }
            Ok((own.t().dot(&own), curvature))
        };
        let (inner, curvature) =
            self.frame.design()?.reduce(leaf, |a, b| Ok((a.0 + b.0, a.1 + b.1)))?;
        let (n, df) = (count as f64, self.df_residual() as f64);
        let first = 2.0 * (n - 1.0) - inner.diag().sum();
        let second = 2.0 * (3.0 * n - 4.0) - 2.0 * curvature + (&inner * &inner).sum();
        Ok((first / df, 2.0 * (second - first * first / df) / (df * (df + 2.0))))
    }
}

fn differences(rows: &Array2<f64>) -> Array2<f64> {
    &rows.slice(s![1.., ..]) - &rows.slice(s![..-1, ..])
}

/// The chance that `Σ λ χ²₁` is negative, for weights `λ` whose sum is not.
///
/// The transform `E exp(-sQ) / s` is inverted along the vertical line through its saddle point,
/// where nothing cancels. Reference: Rice (1980), *SIAM J. Sci. Stat. Comput.* 1(4), 438-448.
fn chance_negative(weights: &[f64]) -> f64 {
    const STEP: f64 = 1.0 / 16.0;
    let least = weights.iter().copied().fold(0.0, f64::min);
    if least > -1e-14 {
        return 0.0;
    }
    let slope = |s: f64| weights.iter().map(|w| -w / (1.0 + 2.0 * w * s)).sum::<f64>() - 1.0 / s;
    let (mut saddle, mut high) = (0.0, -0.5 / least);
    for _ in 0..40 {
        let middle = (saddle + high) / 2.0;
        if slope(middle) < 0.0 { saddle = middle } else { high = middle }
    }
    // Each factor of the integrand is (1 + i rate t) to a power.
    let rates = weights.iter().map(|w| (2.0 * w / (1.0 + 2.0 * w * saddle), 0.5));
    let factors: Vec<_> = rates.chain([(1.0 / saddle, 1.0)]).collect();
    let width = factors.iter().map(|(rate, power)| power * rate * rate).sum::<f64>().sqrt().recip();
    // Under t = width sinh u the tails fall exponentially, and the trapezoid rule converges so too.
    let integrand = |u: f64| {
        let t = width * u.sinh();
        let (size, angle) = factors.iter().fold((0.0, 0.0), |(size, angle), (rate, power)| {
            (size - power * (rate * t).hypot(1.0).ln(), angle + power * (rate * t).atan())
        });
        size.exp() * angle.cos() * u.cosh()
    };
    let sum = 0.5 + (1..=640).map(|step| integrand(f64::from(step) * STEP)).sum::<f64>();
    let peak: f64 = weights.iter().map(|w| -0.5 * (2.0 * w * saddle).ln_1p()).sum();
    (peak.exp() / saddle * width * STEP * sum / PI).clamp(0.0, 1.0)
}
