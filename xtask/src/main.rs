//! The project's measurements and checks.

mod calibrate;
mod compare;
mod nist;

use std::path::{Path, PathBuf};

use clap::Parser;

/// The project's measurements and checks. Each fails if its goal is missed.
#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Command {
    /// Simulate the coverage of intervals and bands, and the error rates of tests and checks
    Calibrate {
        /// Run only this part
        part: Option<calibrate::Part>,
    },
    /// Time fitcheck against scikit-learn, SciPy and polars
    Compare(compare::Options),
    /// Count correct digits on NIST's Statistical Reference Datasets
    Nist {
        /// The folder with the CSV files and certified.json
        folder: PathBuf,
    },
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Calibrate { part } => calibrate::run(part),
        Command::Compare(options) => compare::run(&options),
        Command::Nist { folder } => nist::run(&folder),
    }
}

/// The top folder of the workspace.
fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}
