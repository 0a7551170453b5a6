//! Times fitcheck and its peers on the same data, and checks that their answers agree.

mod peers;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use fitcheck::output::significant;
use fitcheck::plot::{Figure, Layer};
use fitcheck_benches::{Goal, Inputs, Shape, Workload, workloads};

use self::peers::Timing;

/// Times fitcheck against scikit-learn, SciPy, polars and others, and fails if a target is missed.
#[derive(Parser)]
#[command(bin_name = "cargo xtask compare")]
struct Options {
    /// Workloads to run, such as `ols_cv`, or `ols_cv/` for its variations [default: the headline table]
    names: Vec<String>,
    /// Run the variations too
    #[arg(long)]
    all: bool,
    /// Reuse the peers' times from their last run
    #[arg(long)]
    reuse: bool,
    /// Give each workload at most this many rows
    #[arg(long)]
    rows: Option<usize>,
    /// Draw the ratios to this .svg or .png file; with --all, those of the headline table
    #[arg(long)]
    chart: Option<PathBuf>,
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

fn main() -> Result<()> {
    let options = Options::parse();
    let chosen: Vec<_> =
        workloads().into_iter().filter(|workload| options.wants(workload)).collect();
    ensure!(!chosen.is_empty(), "no workload has that name; see benches/src/catalogue.rs");
    peers::install()?;
    println!(
        "| Workload | Size | fitcheck, ms | Fastest peer | ms | Ratio | Target | Difference |"
    );
    println!("|---|---|--:|---|--:|--:|--:|--:|");
    let mut ratios = Vec::new();
    for workload in &chosen {
        let mut shape = workload.shape;
        shape.rows = shape.rows.min(options.rows.unwrap_or(usize::MAX));
        let (inputs, Shape { rows, columns, .. }) = (Inputs::new(shape)?, shape);
        let (seconds, answer) = time(workload, &inputs).context(workload.name)?;
        let mut rest = "none | | | |".to_string();
        if let Some(goal) = workload.goal {
            let timings = peers::time(workload, &inputs, &answer, options.reuse)?;
            let (peer, gap) = fastest(timings, &answer, goal).context(workload.name)?;
            let (ratio, theirs) = (peer.seconds / seconds, milliseconds(peer.seconds));
            rest = format!("{} | {theirs} | {ratio:.1} | {} | {gap:.0e}", peer.peer, goal.ratio);
            ratios.push((workload.name, ratio, goal.ratio));
        }
        println!(
            "| `{}` | {rows} × {columns} | {} | {rest} |",
            workload.name,
            milliseconds(seconds)
        );
    }
    if let Some(path) = &options.chart {
        let shown = ratios.iter().filter(|(name, ..)| !(options.all && name.contains('/')));
        chart(&shown.copied().collect::<Vec<_>>()).save(path)?;
    }
    let missed: Vec<_> =
        ratios.iter().filter(|(_, ratio, goal)| ratio < goal).map(|missed| missed.0).collect();
    ensure!(missed.is_empty(), "targets missed: {}", missed.join(", "));
    Ok(())
}

fn milliseconds(seconds: f64) -> String {
    significant(1e3 * seconds, 3)
}

/// The fastest peer that gets our answer, and how far it is from it.
fn fastest(mut timings: Vec<Timing>, ours: &[f64], goal: Goal) -> Result<(Timing, f64)> {
    timings.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    for timing in timings {
        let gap = difference(ours, &timing.answer);
        if gap <= goal.tolerance {
            return Ok((timing, gap));
        }
        eprintln!(
            "{} took {} ms but is off by {gap:.0e}",
            timing.peer,
            milliseconds(timing.seconds)
        );
    }
    bail!("no peer agrees with our answer")
}

fn chart(ratios: &[(&str, f64, f64)]) -> Figure {
    let (names, ratios): (Vec<_>, Vec<_>) =
        ratios.iter().map(|&(name, ratio, _)| (name, ratio)).unzip();
    Figure::new()
        .with(Layer::bars(names, ratios))
        .with(Layer::vertical(1.0).dashed())
        .title("fitcheck against the fastest peer")
        .axis_labels("Times as fast (dashed: equal)", "")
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
