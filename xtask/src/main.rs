//! The project's measurements and checks.

mod calibrate;
mod nist;
mod smoke;
mod tidy;

use std::path::{Path, PathBuf};
use std::process;

use anyhow::{Context, ensure};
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
    /// Time fitcheck against scikit-learn, SciPy, polars and others
    #[command(disable_help_flag = true)]
    Compare {
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        options: Vec<String>,
    },
    /// Count correct digits on NIST's Statistical Reference Datasets
    Nist {
        /// The folder with the CSV files and certified.json
        folder: PathBuf,
    },
    /// Package the crates, and use them and the command from outside the checkout
    Smoke,
    /// Check that each crate uses only the layers below it
    Tidy,
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Calibrate { part } => calibrate::run(part),
        Command::Compare { options } => compare(&options),
        Command::Nist { folder } => nist::run(&folder),
        Command::Smoke => smoke::run(),
        Command::Tidy => tidy::run(),
    }
}

/// The comparison lives beside the workloads, in `benches/`.
fn compare(options: &[String]) -> anyhow::Result<()> {
    let mut cargo = process::Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--release", "--package", "fitcheck-benches", "--"]);
    process::exit(cargo.args(options).status()?.code().unwrap_or(1))
}

/// The top folder of the workspace.
fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

/// What `command` prints, if it succeeds. Its complaints go to the terminal.
fn output_of(command: &mut process::Command) -> anyhow::Result<Vec<u8>> {
    let output = command.stderr(process::Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(output.stdout)
}
