//! Tests of normality with the mean and standard deviation estimated.

use std::f64::consts::{FRAC_PI_3, PI};

use super::TestResult;
use super::distance::Distances;
use crate::bulk::pair_sums;
use crate::stats::distribution::Tails;
use crate::stats::sample::{Sample, THE_SAMPLE, checked};
use crate::stats::spread::Spread;
use crate::stats::{normal_cdf, normal_ppf, sorted};
use crate::{Error, ErrorKind, Result};

/// The sizes for which each approximation of a p-value was fitted.
const SHAPIRO_MOST: usize = 5000;
const ANDERSON_LEAST: usize = 8;
const LILLIEFORS_LEAST: usize = 5;

/// The Shapiro-Wilk test of normality, for 3 to 5,000 values.
///
/// ```text
/// W = (Σ a(i) x(i))² / Σ (x - mean)²
/// ```
///
/// The weights a and the p-value follow Royston (1992), *Statistics and Computing* 2, 117-119.
///
/// ```
/// let test = fitcheck_core::stats::shapiro_wilk([1.0, 2.0, 4.0, 8.0, 9.0, 15.0, 31.0])?;
/// assert!((test.statistic - 0.835378).abs() < 1e-6 && (test.p_value - 0.089940).abs() < 1e-6);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn shapiro_wilk(sample: impl Sample) -> Result<TestResult> {
    let values = checked(THE_SAMPLE, &sample, 3)?;
    if values.len() > SHAPIRO_MOST {
        let problem = format!("Shapiro-Wilk has no known p-value above {SHAPIRO_MOST} values");
        return Err(Error::new(ErrorKind::LimitExceeded, problem, "use `anderson_darling`"));
    }
    Ok(shapiro(&sorted(&values), Spread::of_varying(THE_SAMPLE, &values)?))
}

/// The Anderson-Darling test of normality, for 8 or more values.
///
/// ```text
/// A² = -n - Σ (2i - 1) (ln Φ(z(i)) + ln(1 - Φ(z(n + 1 - i)))) / n
/// ```
///
/// The p-value follows D'Agostino and Stephens (1986), *Goodness-of-Fit Techniques*, table 4.9,
/// and never falls below 3.8e-24, where that formula ends.
///
/// ```
/// let skewed: Vec<f64> = (0..30).map(|i| 1.3_f64.powi(i)).collect();
/// assert!(fitcheck_core::stats::anderson_darling(&skewed)?.p_value < 1e-6);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn anderson_darling(sample: impl Sample) -> Result<TestResult> {
    let values = sorted(checked(THE_SAMPLE, &sample, ANDERSON_LEAST)?);
    Ok(anderson(values.len(), distances(&values, Spread::of_varying(THE_SAMPLE, &values)?)))
}

/// Lilliefors's test: Kolmogorov-Smirnov against the normal fitted to the same 5 or more values.
///
/// P-values under 0.1 follow Dallal and Wilkinson (1986), *The American Statistician* 40(4),
/// 294-296. Larger ones come from the modified statistic of Stephens (1974), *JASA* 69(347),
/// 730-737, with the curve that R's nortest package fits to it.
///
/// ```
/// let skewed: Vec<f64> = (0..30).map(|i| 1.3_f64.powi(i)).collect();
/// assert!(fitcheck_core::stats::lilliefors(&skewed)?.p_value < 1e-4);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn lilliefors(sample: impl Sample) -> Result<TestResult> {
    let values = sorted(checked(THE_SAMPLE, &sample, LILLIEFORS_LEAST)?);
    Ok(dallal(values.len(), distances(&values, Spread::of_varying(THE_SAMPLE, &values)?)))
}

/// Each test that applies to this many `sorted` values, of which there are at least 3.
pub(in crate::stats) fn normality_tests(sorted: &[f64], spread: Spread) -> Vec<TestResult> {
    let (n, distances) = (sorted.len(), distances(sorted, spread));
    let tests = [
        (n <= SHAPIRO_MOST).then(|| shapiro(sorted, spread)),
        (n >= ANDERSON_LEAST).then(|| anderson(n, distances)),
        (n >= LILLIEFORS_LEAST).then(|| dallal(n, distances)),
    ];
    tests.into_iter().flatten().collect()
}

fn distances(sorted: &[f64], spread: Spread) -> Distances {
    let sd = spread.scaled_sd();
    Distances::new(
        sorted,
        #[inline(always)]
        move |x| Tails::normal(spread.deviation(x) / sd),
    )
}

fn shapiro(sorted: &[f64], spread: Spread) -> TestResult {
    let n = sorted.len() as f64;
    let weights = shapiro_weights(sorted.len());
    let [product] = pair_sums(&weights, sorted, |a, x| [a * spread.deviation(x)]);
    let w = (product * product / spread.squares).min(1.0);
    let log_gap = (1.0 - w).ln();
    let p_value = match sorted.len() {
        3 => (6.0 / PI * (w.sqrt().asin() - FRAC_PI_3)).clamp(0.0, 1.0),
        ..=11 => {
            let normalised = -(0.459 * n - 2.273 - log_gap).ln();
            let mean = polynomial(&[0.544, -0.39978, 0.025054, -6.714e-4], n);
            let sd = polynomial(&[1.3822, -0.77857, 0.062767, -0.0020322], n).exp();
            normal_cdf((mean - normalised) / sd)
        }
        _ => {
            let mean = polynomial(&[-1.5861, -0.31082, -0.083751, 0.0038915], n.ln());
            let sd = polynomial(&[-0.4803, -0.082676, 0.0030302], n.ln()).exp();
            normal_cdf((mean - log_gap) / sd)
        }
    };
    TestResult::new("Shapiro-Wilk", w, p_value)
}

/// Normal scores scaled to length 1, with the outermost one or two pairs corrected.
fn shapiro_weights(n: usize) -> Vec<f64> {
    const CORRECTIONS: [[f64; 6]; 2] = [
        [0.0, 0.221157, -0.147981, -2.07119, 4.434685, -2.706056],
        [0.0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633],
    ];
    let score = |index| -normal_ppf((index as f64 + 0.625) / (n as f64 + 0.25));
    let length = |half: &[f64]| (2.0 * half.iter().map(|a| a * a).sum::<f64>()).sqrt();
    let mut half: Vec<f64> = (0..n / 2).map(score).collect();
    let whole = length(&half);
    let (outer, inner) = half.split_at_mut(((n - 2) / 2).min(2));
    for (weight, correction) in outer.iter_mut().zip(&CORRECTIONS) {
        *weight = *weight / whole + polynomial(correction, 1.0 / (n as f64).sqrt());
    }
    let factor = (1.0 - length(outer).powi(2)).sqrt() / length(inner);
    inner.iter_mut().for_each(|weight| *weight *= factor);
    let middle = (n % 2 == 1).then_some(0.0);
    half.iter().map(|a| -a).chain(middle).chain(half.iter().rev().copied()).collect()
}

fn anderson(n: usize, distances: Distances) -> TestResult {
    let a = distances.weighted * polynomial(&[1.0, 0.75, 2.25], 1.0 / n as f64);
    let p_value = match a {
        ..0.2 => 1.0 - polynomial(&[-13.436, 101.14, -223.73], a).exp(),
        ..0.34 => 1.0 - polynomial(&[-8.318, 42.796, -59.938], a).exp(),
        ..0.6 => polynomial(&[0.9177, -4.279, -1.38], a).exp(),
        _ => polynomial(&[1.2937, -5.709, 0.0186], a.min(10.0)).exp(),
    };
    TestResult::new("Anderson-Darling", distances.weighted, p_value)
}

fn dallal(n: usize, distances: Distances) -> TestResult {
    let (n, d) = (n as f64, distances.largest);
    // The published exponent of 0.49 drifts without limit, though √n D has settled by n = 1,000.
    let (size, settled) = (n.min(100.0), n.min(1000.0));
    let scaled = d * (n / settled).sqrt() * (settled / size).powf(0.49) * (size + 2.78019).sqrt();
    let constant = polynomial(&[-0.122119, 0.974598, 1.67997], 1.0 / size.sqrt());
    let small = polynomial(&[constant, 2.99587, -7.01256], scaled).exp();
    let k = d * (n.sqrt() - 0.01 + 0.85 / n.sqrt());
    let p_value = match k {
        _ if small <= 0.1 && k > 0.5 => small,
        ..=0.302 => 1.0,
        ..=0.5 => polynomial(&[2.76773, -19.828315, 80.709644, -138.55152, 81.218052], k),
        ..=0.9 => polynomial(&[-4.901232, 40.662806, -97.490286, 94.029866, -32.355711], k),
        _ => small,
    };
    TestResult::new("Lilliefors", d, p_value.min(1.0))
}

/// The polynomial with these coefficients, the constant first.
fn polynomial(coefficients: &[f64], x: f64) -> f64 {
    coefficients.iter().rev().fold(0.0, |sum, coefficient| sum * x + coefficient)
}
