//! The Kolmogorov-Smirnov tests.

use std::f64::consts::{PI, TAU};

use super::TestResult;
use super::distance::Distances;
use crate::Result;
use crate::stats::sample::{Sample, THE_SAMPLE, checked};
use crate::stats::{Distribution, sorted};

const NAME: &str = "Kolmogorov-Smirnov";

/// The two-sided Kolmogorov-Smirnov test against a distribution fixed in advance.
///
/// ```text
/// D = max |ECDF(x) - F(x)|
/// ```
///
/// The p-value is exact up to 1,000 values, and within 1e-4 beyond. It is far too large if the
/// parameters came from the same sample: use [`lilliefors`](crate::stats::lilliefors) or
/// [`Qq::tests`](crate::stats::Qq::tests) then.
/// Reference: Simard and L'Ecuyer (2011), *Journal of Statistical Software* 39(11).
///
/// ```
/// use fitcheck_core::stats::{Distribution, ks_test};
///
/// let test = ks_test([0.1, 0.2], Distribution::uniform(0.0, 1.0)?)?;
/// assert!((test.statistic - 0.8).abs() < 1e-12 && (test.p_value - 0.08).abs() < 1e-12);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn ks_test(sample: impl Sample, distribution: Distribution) -> Result<TestResult> {
    let values = sorted(checked(THE_SAMPLE, &sample, 1)?);
    let d = Distances::new(&values, |x| distribution.tails(x)).largest;
    Ok(TestResult::new(NAME, d, one_sample_tail(values.len(), d)))
}

/// The two-sided Kolmogorov-Smirnov test that two samples share one distribution.
///
/// ```text
/// D = max |ECDF₁(x) - ECDF₂(x)|
/// ```
///
/// While the product of the sizes is at most 10⁸, the p-value is exact, and allows for ties.
/// Reference: Schröer and Trenkler (1995), *Computational Statistics & Data Analysis* 20(2).
///
/// ```
/// let test = fitcheck_core::stats::ks_two_sample([1.0, 2.0, 3.0], [4.0, 5.0, 6.0])?;
/// assert!(test.statistic == 1.0 && (test.p_value - 0.1).abs() < 1e-12);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn ks_two_sample(first: impl Sample, second: impl Sample) -> Result<TestResult> {
    let first = sorted(checked("the first sample", &first, 1)?);
    Ok(two_sample(&first, &sorted(checked("the second sample", &second, 1)?)))
}

fn two_sample(first: &[f64], second: &[f64]) -> TestResult {
    let (m, n) = (first.len(), second.len());
    // Whether the pooled values change after the first k, so that the functions can be compared.
    let mut steps = vec![true; m + n + 1];
    let (mut i, mut j, mut widest) = (0, 0, 0);
    let at = |values: &[f64], index| values.get(index).copied().unwrap_or(f64::INFINITY);
    for step in &mut steps[1..] {
        let (a, b) = (at(first, i), at(second, j));
        (i, j) = (i + usize::from(a <= b), j + usize::from(a > b));
        *step = at(first, i).min(at(second, j)) > a.min(b);
        widest = widest.max(if *step { gap(m, n, i, j) } else { 0 });
    }
    let pairs = m as f64 * n as f64;
    let d = widest as f64 / pairs;
    let p_value = match pairs <= 1e8 {
        true => crossing_chance(m, n, widest, &steps),
        false => one_sample_tail((pairs / (m + n) as f64).round() as usize, d),
    };
    TestResult::new(NAME, d, p_value)
}

/// mn times the distance between the functions after i of m and j of n values.
fn gap(m: usize, n: usize, i: usize, j: usize) -> u64 {
    (i as u64 * n as u64).abs_diff(j as u64 * m as u64)
}

/// The chance that a random split of the pooled values reaches a gap of `widest` at a step.
fn crossing_chance(m: usize, n: usize, widest: u64, steps: &[bool]) -> f64 {
    // The chance of having drawn i of the first sample without a crossing, for i in `live`.
    let mut chances = vec![0.0; m + 2];
    chances[0] = 1.0;
    let (mut live, mut crossed) = (0..1, 0.0);
    for (drawn, &step) in steps[1..].iter().enumerate() {
        let per_left = 1.0 / (m + n - drawn) as f64;
        let mut carried = 0.0;
        for (i, chance) in live.clone().zip(&mut chances[live.clone()]) {
            let share = *chance * per_left;
            *chance = carried + share * (n + i - drawn) as f64;
            carried = share * (m - i) as f64;
        }
        chances[live.end] = carried;
        live.end += 1;
        let mut ends = |i: usize| {
            let over = chances[i] < 1e-305 || step && gap(m, n, i, drawn + 1 - i) >= widest;
            crossed += if over { chances[i] } else { 0.0 };
            over
        };
        live.start += live.clone().take_while(|&i| ends(i)).count();
        live.end -= live.clone().rev().take_while(|&i| ends(i)).count();
        if live.is_empty() {
            break;
        }
    }
    crossed.min(1.0)
}

/// The chance that D reaches `d` in a sample of `n`.
fn one_sample_tail(n: usize, d: f64) -> f64 {
    let size = n as f64;
    let tail = if d >= 1.0 || size * d <= 0.5 {
        f64::from(d < 1.0)
    } else if n <= 100_000 && (d >= 0.5 || size * d * d > 3.5) {
        // Crossing on both sides is too rare to count.
        2.0 * one_sided_tail(n, d)
    } else if n <= 1000 {
        1.0 - exact_cdf(n, d)
    } else {
        // Vrbik (2018), Pioneer Journal of Theoretical and Applied Statistics 15, 15-23.
        let x = size.sqrt() * d;
        limiting_tail(x + 1.0 / (6.0 * size.sqrt()) + (x - 1.0) / (4.0 * size))
    };
    tail.clamp(0.0, 1.0)
}

/// Birnbaum and Tingey (1951), *The Annals of Mathematical Statistics* 22(4), 592-596.
fn one_sided_tail(n: usize, d: f64) -> f64 {
    let n = n as f64;
    let mut log_choose = 0.0;
    let term = |j: f64| {
        let reach = d + j / n;
        let log_term = log_choose + (n - j) * (1.0 - reach).ln() + (j - 1.0) * reach.ln();
        log_choose += ((n - j) / (j + 1.0)).ln();
        log_term.exp()
    };
    d * (0..).map(f64::from).take_while(|j| d + j / n < 1.0).map(term).sum::<f64>()
}

/// Durbin's matrix formula, as stated by Marsaglia, Tsang and Wang (2003), *Journal of Statistical
/// Software* 8(18). The matrix is applied n times to a vector, without its negligible diagonals.
fn exact_cdf(n: usize, d: f64) -> f64 {
    const DIAGONALS: usize = 20;
    let k = (n as f64 * d).ceil();
    let (h, size) = (k - n as f64 * d, 2 * k as usize - 1);
    let entry = |row: usize, jump: usize| {
        let (first_column, last_row) = (jump == row + 1, row + 1 == size);
        let edges = f64::from(first_column) + f64::from(last_row);
        let corner =
            f64::from(first_column && last_row) * (2.0 * h - 1.0).max(0.0).powi(jump as i32);
        (1.0 - edges * h.powi(jump as i32) + corner) / libm::tgamma(jump as f64 + 1.0)
    };
    let band = |row: usize| (row + 2).saturating_sub(DIAGONALS)..(row + 2).min(size);
    let rows: Vec<Vec<f64>> = (0..size)
        .map(|row| band(row).map(|column| entry(row, row + 1 - column)).collect())
        .collect();
    let mut state = vec![0.0; size];
    state[size / 2] = 1.0;
    for step in 0..n {
        // The factors of n! / nⁿ, taken from both ends in turn so that nothing overflows.
        let factor = if step % 2 == 0 { n - step / 2 } else { step / 2 + 1 } as f64 / n as f64;
        let dot =
            |row: usize| rows[row].iter().zip(&state[band(row)]).map(|(a, b)| a * b).sum::<f64>();
        state = (0..size).map(|row| factor * dot(row)).collect();
    }
    state[size / 2]
}

/// Kolmogorov's limiting distribution, by whichever of its two series converges faster.
fn limiting_tail(x: f64) -> f64 {
    let terms = (1..=6).map(f64::from);
    if x < 1.0 {
        let sum: f64 = terms.map(|k| (-((2.0 * k - 1.0) * PI / x).powi(2) / 8.0).exp()).sum();
        return 1.0 - TAU.sqrt() / x * sum;
    }
    terms.rev().fold(0.0, |rest, k| 2.0 * (-2.0 * (k * x).powi(2)).exp() - rest)
}
