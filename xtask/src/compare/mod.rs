//! Times fitcheck and its peers on the same data, and checks that their answers agree.

mod peers;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Args;
use fitcheck::output::significant;
use fitcheck_benches::{Inputs, Workload, workloads};

#[derive(Args)]
pub(crate) struct Options {
    /// Workloads to run, such as `ols_cv`, or `ols_cv/` for its variations [default: the headline table]
    names: Vec<String>,
    /// Run the variations too
    #[arg(long)]
    all: bool,
    /// Reuse the peers' times from their last run
    #[arg(long)]
    reuse: bool,
}

impl Options {
    fn wants(&self, workload: &Workload) -> bool {
        let is_named = |name: &String| {
            workload.name == name || (name.ends_with('/') && workload.name.starts_with(name))
        };
        self.all
            || self.names.iter().any(is_named)
            || (self.names.is_empty() && !workload.name.contains('/'))
    }
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let chosen: Vec<_> =
        workloads().into_iter().filter(|workload| options.wants(workload)).collect();
    ensure!(!chosen.is_empty(), "no workload has that name; see benches/src/catalogue.rs");
    peers::install()?;
    println!(
        "| Workload | Size | fitcheck, ms | Fastest peer | ms | Ratio | Target | Difference |"
    );
    println!("|---|---|--:|---|--:|--:|--:|--:|");
    let mut missed = Vec::new();
    for workload in &chosen {
        let ratio = compare(workload, options.reuse).context(workload.name)?;
        if ratio < workload.target {
            missed.push(workload.name);
        }
    }
    ensure!(missed.is_empty(), "targets missed: {}", missed.join(", "));
    Ok(())
}

/// Prints one row, and returns the ratio to the fastest peer that gets the answer.
fn compare(workload: &Workload, reuse: bool) -> Result<f64> {
    let inputs = Inputs::new(workload.shape)?;
    let (seconds, answer) = time(workload, &inputs)?;
    let mut timings = peers::time(workload, &inputs, &answer, reuse)?;
    timings.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    let gap = |timing: &peers::Timing| difference(&answer, &timing.answer);
    let gaps: Vec<_> = timings.iter().map(|timing| (&timing.peer, gap(timing))).collect();
    let fastest = timings.iter().position(|timing| gap(timing) <= workload.tolerance);
    let fastest = fastest.with_context(|| format!("no peer agrees with our answer: {gaps:?}"))?;
    let milliseconds = |seconds: f64| significant(1e3 * seconds, 3);
    for wrong in &timings[..fastest] {
        eprintln!(
            "{}: {} took {} ms but is off by {:.0e}",
            workload.name,
            wrong.peer,
            milliseconds(wrong.seconds),
            gap(wrong)
        );
    }
    let (peer, (rows, columns)) = (&timings[fastest], workload.size());
    let ratio = peer.seconds / seconds;
    println!(
        "| `{}` | {rows} × {columns} | {} | {} | {} | {ratio:.1} | {} | {:.0e} |",
        workload.name,
        milliseconds(seconds),
        peer.peer,
        milliseconds(peer.seconds),
        workload.target,
        gap(peer),
    );
    Ok(ratio)
}

/// The best of up to seven runs, by the rule that the peers are timed by.
fn time(workload: &Workload, inputs: &Inputs) -> Result<(f64, Vec<f64>)> {
    let (begun, mut best, mut answer) = (Instant::now(), f64::INFINITY, Vec::new());
    for run in 0..7 {
        if run > 1 && begun.elapsed() > Duration::from_millis(1500) {
            break;
        }
        let start = Instant::now();
        answer = (workload.run)(inputs)?;
        best = best.min(start.elapsed().as_secs_f64());
    }
    Ok((best, answer))
}

/// The largest difference between two answers, as a share of the largest number in ours.
fn difference(ours: &[f64], theirs: &[f64]) -> f64 {
    if ours.len() != theirs.len() || !ours.iter().all(|value| value.is_finite()) {
        return f64::INFINITY;
    }
    let gap = ours.iter().zip(theirs).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
    gap / ours.iter().map(|value| value.abs()).fold(0.0, f64::max)
}
