//! Runs the built binary as a user would. Expected values come from xtask/reference/command_line.py.

mod check;
mod distributions;
mod errors;
mod files;
mod harness;
mod output;
mod predict;
mod reading;
mod regression;
mod validation;
