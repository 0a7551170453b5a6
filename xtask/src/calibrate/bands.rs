//! How often true samples leave the 95% QQ band, and how long a band takes.

use std::time::Instant;

use anyhow::{Context, Result};
use fitcheck::Random;
use fitcheck::output::TextTable;
use fitcheck::stats::{Distribution, Family, Reference, probplot_against};
use rayon::prelude::*;

const SIZES: [usize; 3] = [20, 100, 1000];
const SAMPLES: u64 = 2000;
/// Among so many cells one may miss by chance, so a miss is judged on this many samples.
const MORE_SAMPLES: u64 = 20_000;
/// The goal for the percentage of true samples with a point outside.
const GOAL: std::ops::RangeInclusive<f64> = 3.5..=6.5;
const TIMED_SIZES: [usize; 4] = [20, 100, 1000, 1_000_000];

/// Prints the figures and returns the goals that they miss.
pub(super) fn run() -> Result<Vec<String>> {
    let normal = Distribution::normal(10.0, 3.0)?;
    let cases = [
        (normal, Family::Normal.into()),
        (normal, Reference::Given(normal)),
        (Distribution::log_normal(1.0, 0.8)?, Family::LogNormal.into()),
        (Distribution::exponential(2.0)?, Family::Exponential.into()),
        (Distribution::uniform(-1.0, 4.0)?, Family::Uniform.into()),
        (Distribution::weibull(1.5, 2.0)?, Family::Weibull.into()),
        (Distribution::gamma(2.0, 3.0)?, Family::Gamma.into()),
        (Distribution::t(4.0)?, Family::T(4.0).into()),
        (Distribution::chi_squared(3.0)?, Family::ChiSquared(3.0).into()),
    ];
    let mut missed = Vec::new();
    let times = table(&cases, &TIMED_SIZES, |truth, reference, n, seed| {
        let seconds = seconds_for_band(&draw(truth, n + 2, &mut Random::new(seed))?, reference)?;
        if seconds >= 1.0 {
            missed.push(format!("{truth}, n = {n}: the band took {seconds:.2} s"));
        }
        Ok(format!("{:.1}", seconds * 1e3))
    })?;
    println!("Milliseconds for a QQ plot with its band\n{times}\n");
    let rates = table(&cases, &SIZES, |truth, reference, n, seed| {
        let mut percent = percent_leaving(truth, reference, n, seed, SAMPLES)?;
        let mut cell = format!("{percent:.2}%");
        if !GOAL.contains(&percent) {
            percent = percent_leaving(truth, reference, n, seed, MORE_SAMPLES)?;
            cell += &format!(" ({percent:.2}% of {MORE_SAMPLES})");
        }
        if !GOAL.contains(&percent) {
            missed.push(format!("{truth}, n = {n}: {percent}% of samples left the band"));
        }
        Ok(cell)
    })?;
    println!("Share of {SAMPLES} true samples that leave the 95% band\n{rates}");
    Ok(missed)
}

/// A row for each case and a column for each size. Every cell gets a seed of its own.
fn table(
    cases: &[(Distribution, Reference)],
    sizes: &[usize],
    mut cell: impl FnMut(&Distribution, &Reference, usize, u64) -> Result<String>,
) -> Result<TextTable> {
    let header = ["truth", "parameters"].map(String::from).into_iter();
    let header = header.chain(sizes.iter().map(|n| format!("n = {n}")));
    let mut table = TextTable::new(header).left_aligned([0, 1]);
    for (case, (truth, reference)) in (1..).zip(cases) {
        let given = matches!(reference, Reference::Given(_));
        let mut row = vec![truth.to_string(), if given { "given" } else { "estimated" }.into()];
        for &n in sizes {
            row.push(cell(truth, reference, n, case * 10_000 + n as u64)?);
        }
        table.row(row);
    }
    Ok(table)
}

fn draw(truth: &Distribution, n: usize, random: &mut Random) -> fitcheck::Result<Vec<f64>> {
    (0..n).map(|_| truth.quantile(random.uniform())).collect()
}

fn leaves_band(sample: &[f64], reference: &Reference) -> Result<bool> {
    let band = probplot_against(sample, reference.clone())?.band()?;
    Ok(band.context("a plot against a reference has a band")?.outside > 0)
}

fn percent_leaving(
    truth: &Distribution,
    reference: &Reference,
    n: usize,
    seed: u64,
    samples: u64,
) -> Result<f64> {
    let leaves = |run| {
        let sample = draw(truth, n, &mut Random::stream(seed, run))?;
        leaves_band(&sample, reference).map(u32::from)
    };
    let left = (0..samples).into_par_iter().map(leaves).sum::<Result<u32>>()?;
    Ok(100.0 * f64::from(left) / samples as f64)
}

/// The best of three times from the unsorted sample to the count of points outside. Each has one
/// value fewer, so that none reuses a simulation.
fn seconds_for_band(sample: &[f64], reference: &Reference) -> Result<f64> {
    (0..3).try_fold(f64::INFINITY, |best, skipped| {
        let start = Instant::now();
        leaves_band(&sample[skipped..], reference)?;
        Ok(start.elapsed().as_secs_f64().min(best))
    })
}
