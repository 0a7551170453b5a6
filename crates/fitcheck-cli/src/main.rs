//! The `fitcheck` command: arguments in, results out.
//!
//! Invariant: this crate computes no statistic.
//! Invariant: standard output holds only the result, and no file is written over an input.

mod commands; // one file for each command
mod flags; // the options that commands share
mod output; // text, JSON, pictures, messages and progress
mod session; // one run, from reading the file to presenting the answer

use std::process::ExitCode;

use clap::Parser;
use clap::error::{ContextKind, ContextValue};
use fitcheck::{Error, ErrorKind, Result};

use crate::commands::Command;
use crate::flags::{OutputFlags, ReadFlags};
use crate::session::Setup;

/// The exit status for bad input or no estimate, which clap uses too.
const FAILURE: u8 = 2;

/// Fit linear-family models to a CSV file, and learn whether to trust them.
#[derive(Parser)]
#[command(
    name = "fitcheck",
    version,
    after_help = "\
Example:
  fitcheck check penguins.csv 'body_mass_g ~ flipper_length_mm + species' --html report.html

Formulas are R's. `fitcheck COMMAND --help` has more options and an example.
Exit status: 0; 1 if `check` reaches --fail-on; 2 for bad input or no estimate."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    read: ReadFlags,
}

fn main() -> ExitCode {
    let arguments = Arguments::try_parse().unwrap_or_else(|error| with_tip(error).exit());
    run(arguments).unwrap_or_else(|error| {
        output::report_error(&error);
        ExitCode::from(FAILURE)
    })
}

/// A stray word is most often part of a formula that the shell has split.
fn with_tip(mut error: clap::Error) -> clap::Error {
    let is_stray =
        error.get(ContextKind::InvalidArg).is_some_and(|word| !word.to_string().starts_with("--"));
    if error.kind() == clap::error::ErrorKind::UnknownArgument && is_stray {
        let tip = "put a formula in quotes, and write a list with commas and no spaces";
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

fn run(Arguments { command, output, read }: Arguments) -> Result<ExitCode> {
    if let Some(threads) = output.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global().map_err(
            |cause| Error::new(ErrorKind::LimitExceeded, cause.to_string(), "give fewer --threads"),
        )?;
    }
    command.run(Setup::new(read.reader(), output))
}
