//! Serial correlation and its tests.

use std::fmt;

use faer::MatRef;
use serde::Serialize;

use super::THE_SERIES;
use crate::bulk::{pair_sums, sums};
use crate::kernels::{Panel, Part, add_wide_product, blocks, reduce, vectorized};
use crate::output::{TextTable, significant};
use crate::stats::sample::{Sample, checked};
use crate::stats::spread::Spread;
use crate::stats::{Distribution, TestResult, normal_ppf};
use crate::{Error, ErrorKind, Result, require};

const MOST_LAGS: usize = 10_000;

/// The correlation of a series with its own past; see [`autocorrelation`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Autocorrelation {
    /// The correlation at each lag, starting with 1 at lag 0.
    pub values: Vec<f64>,
    /// 1.96 / √n: for independent values, each lag stays within ± this 95% of the time.
    pub limit: f64,
    /// The length of the series.
    pub n: usize,
}

/// The [`autocorrelation`] up to R's default of 10 log₁₀ n lags.
pub fn acf(series: impl Sample) -> Result<Autocorrelation> {
    let values = series.to_values();
    let lags = (10.0 * (values.len() as f64).log10()) as usize;
    autocorrelation(&values, lags.min(values.len().saturating_sub(1)))
}

/// The autocorrelation at lags 0 to `lags`, which is at most 10,000 and under the length.
///
/// ```text
/// r(k) = Σ (x[t] - mean)(x[t + k] - mean) / Σ (x[t] - mean)²
/// ```
///
/// ```
/// let found = fitcheck_core::stats::autocorrelation([1.0, 2.0, 3.0, 4.0], 2)?;
/// assert_eq!(found.values, [1.0, 0.25, -0.3]);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn autocorrelation(series: impl Sample, lags: usize) -> Result<Autocorrelation> {
    let values = checked(THE_SERIES, &series, 2)?;
    let (n, most) = (values.len(), MOST_LAGS.min(values.len() - 1));
    require::setting(
        "the number of lags",
        lags,
        (1..=most).contains(&lags),
        &format!("1 to {most}"),
    )?;
    let spread = Spread::of_varying(THE_SERIES, &values)?;
    let products = lagged_products(&values, spread, lags);
    let values = products.iter().map(|product| product / products[0]).collect();
    Ok(Autocorrelation { values, limit: normal_ppf(0.975) / (n as f64).sqrt(), n })
}

/// `Σ x[t] x[t + k]` of the deviations x, for each lag k up to `lags`.
///
/// Cut into rows, the series meets its own overlapping windows in one matrix product, whose
/// diagonals add up to these sums.
fn lagged_products(values: &[f64], spread: Spread, lags: usize) -> Vec<f64> {
    const ROW: usize = 16;
    const BLOCK: usize = 1 << 13;
    let window = ROW + lags;
    let leaf = |part: std::ops::Range<usize>| {
        let (mut sums, mut centred) = (Panel::zeros(ROW, window), Vec::new());
        for rows in blocks(part, BLOCK / ROW) {
            let reached = &values[rows.start * ROW..values.len().min(rows.end * ROW + lags)];
            centred.clear();
            centred.resize(rows.len() * ROW + lags, 0.0);
            vectorized(
                #[inline(always)]
                || {
                    centred
                        .iter_mut()
                        .zip(reached)
                        .for_each(|(to, &from)| *to = spread.deviation(from))
                },
            );
            let [early, late] = [ROW, window].map(|length| {
                MatRef::from_column_major_slice_with_stride(&centred, length, rows.len(), ROW)
            });
            add_wide_product(&mut sums, early, late, Part::All);
        }
        sums
    };
    let sums = reduce(0..values.len().div_ceil(ROW), 4 * BLOCK / ROW, &leaf, &Panel::plus);
    (0..=lags).map(|lag| (0..ROW).map(|row| sums.row(row)[row + lag]).sum()).collect()
}

/// The Ljung-Box test that the first `lags` autocorrelations are all zero.
///
/// ```text
/// Q = n (n + 2) Σ r(k)² / (n - k),  against chi-squared with `lags` degrees of freedom
/// ```
///
/// Reference: Ljung and Box (1978), *Biometrika* 65(2), 297-303.
///
/// ```
/// let test = fitcheck_core::stats::ljung_box([1.0, 2.0, 3.0, 4.0], 1)?;
/// assert_eq!(test.statistic, 0.5);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn ljung_box(series: impl Sample, lags: usize) -> Result<TestResult> {
    let Autocorrelation { values, n, .. } = autocorrelation(series, lags)?;
    let sum: f64 = (1..=lags).map(|lag| values[lag].powi(2) / (n - lag) as f64).sum();
    let (statistic, df) = (n as f64 * (n as f64 + 2.0) * sum, lags as f64);
    let p_value = Distribution::chi_squared(df)?.sf(statistic);
    Ok(TestResult::new("Ljung-Box", statistic, p_value).with_df([df]))
}

/// The Durbin-Watson statistic: near 2 for independent residuals, near 0 if neighbours agree.
///
/// ```text
/// d = Σ (e[t] - e[t - 1])² / Σ e[t]²
/// ```
///
/// Reference: Durbin and Watson (1950), *Biometrika* 37(3/4), 409-428.
///
/// ```
/// assert_eq!(fitcheck_core::stats::durbin_watson([1.0, -1.0, 1.0, -1.0])?, 3.0);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn durbin_watson(residuals: impl Sample) -> Result<f64> {
    let values = checked("the list of residuals", &residuals, 2)?;
    let scale = 1.0 / Spread::of(&values).unit;
    let [squares] = sums(&values, |value| [(value * scale).powi(2)]);
    if squares == 0.0 {
        let remedy = "a perfect fit has no serial correlation to measure";
        return Err(Error::new(ErrorKind::Degenerate, "every residual is 0", remedy));
    }
    let (earlier, later) = (&values[..values.len() - 1], &values[1..]);
    Ok(pair_sums(earlier, later, |a, b| [(b * scale - a * scale).powi(2)])[0] / squares)
}

impl fmt::Display for Autocorrelation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = TextTable::new(["lag", "correlation", ""]).left_aligned([2]);
        for (lag, value) in self.values.iter().enumerate().skip(1) {
            let mark = if value.abs() > self.limit { "beyond the limits" } else { "" };
            table.row([&lag.to_string(), &format!("{value:.3}"), mark]);
        }
        let limit = significant(self.limit, 3);
        write!(f, "Autocorrelation, n = {}, 95% limits ±{limit}\n{table}", self.n)
    }
}
