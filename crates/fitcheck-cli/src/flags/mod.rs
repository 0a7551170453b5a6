//! The options that several commands share.

mod folds;
mod model;
mod read;

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};
use fitcheck::{Error, ErrorKind};

pub(crate) use self::{
    folds::FoldFlags,
    model::{ModelFlags, Setting, components},
    read::ReadFlags,
};

/// Where a result goes, and in which form.
#[derive(Args)]
#[command(next_help_heading = "Output", next_display_order = 100)]
pub(crate) struct OutputFlags {
    /// Print one JSON object, at full precision
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// Draw the result in a .svg or .png file
    #[arg(long, global = true, value_name = "PATH")]
    #[arg(value_parser = PathBufValueParser::new().try_map(picture))]
    pub(crate) plot: Option<PathBuf>,
    /// Report the seconds spent reading and computing
    #[arg(long, global = true)]
    pub(crate) timings: bool,
    /// Use this many threads; the result is the same [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub(crate) threads: Option<u16>,
}

/// Refuses a name before the work that it would otherwise waste.
fn picture(path: PathBuf) -> Result<PathBuf, &'static str> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("svg" | "png") => Ok(path),
        _ => Err("end it in .svg or .png"),
    }
}

/// The level of an interval.
pub(crate) fn level(text: &str) -> Result<f64, &'static str> {
    let level = text.parse().ok().filter(|&level| level > 0.0 && level < 1.0);
    level.ok_or("give a number between 0 and 1, such as 0.95")
}

/// An error for flags that cannot go together, or with this file.
pub(crate) fn misuse(problem: impl Into<String>, remedy: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidValue, problem, remedy)
}
