//! Text for people. anstream removes the colour unless it goes to a terminal.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use clap::builder::styling::{AnsiColor, Style};
use fitcheck::Error;
use fitcheck::output::printable;
use same_file::Handle;

use super::wording::for_command;

const HEADING: Style = Style::new().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const ERROR: Style = AnsiColor::Red.on_default().bold();

/// Whether standard output and standard error go to one place, such as a terminal.
pub(crate) fn streams_meet() -> bool {
    (io::stdout().is_terminal() && io::stderr().is_terminal())
        || matches!((Handle::stdout(), Handle::stderr()), (Ok(out), Ok(err)) if out == err)
}

/// Prints a result. It ends with its warnings if it parts company with standard error.
pub(crate) fn print_text(text: &str, warnings: &[String]) -> io::Result<()> {
    let (heading, rest) = text.split_once('\n').unwrap_or((text, ""));
    let mut text = format!("{HEADING}{heading}{HEADING:#}\n{rest}\n");
    if !streams_meet() {
        text.extend(warnings.iter().map(|warning| format!("Warning: {warning}\n")));
    }
    anstream::stdout().write_all(text.as_bytes())
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub(crate) fn report(line: impl Display) {
    let _ = writeln!(anstream::stderr(), "{line}");
}

/// Tells a person at a terminal that a file was written. A script knows what it asked for.
pub(crate) fn report_written(path: &Path) {
    if io::stderr().is_terminal() {
        report(format_args!("Wrote {}", printable(&path.to_string_lossy())));
    }
}

pub(crate) fn report_warning(sentence: &str) {
    report(format_args!("{WARNING}warning:{WARNING:#} {sentence}"));
}

pub(crate) fn report_error(error: &Error) {
    report(format_args!("{ERROR}error:{ERROR:#} {}", for_command(error)));
}
