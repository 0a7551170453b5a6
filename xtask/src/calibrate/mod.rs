//! Seeded simulations behind the figures in `docs/calibration/`.

mod bands;
mod checks;
mod intervals;

use anyhow::{Result, ensure};
use clap::ValueEnum;

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Part {
    /// Simultaneous QQ bands
    Bands,
    /// Cross-validation intervals and the paired test
    Intervals,
    /// False alarms and power of `check`
    Checks,
}

pub(crate) fn run(only: Option<Part>) -> Result<()> {
    let parts = only.as_ref().map_or(Part::value_variants(), std::slice::from_ref);
    let mut missed = Vec::new();
    for part in parts {
        missed.extend(match part {
            Part::Bands => bands::run()?,
            Part::Intervals => intervals::run()?,
            Part::Checks => checks::run()?,
        });
    }
    ensure!(missed.is_empty(), "goals missed:\n{}", missed.join("\n"));
    Ok(())
}
