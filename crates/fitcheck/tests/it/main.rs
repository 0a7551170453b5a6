//! Tests that need several crates.

mod tutorials;
mod validation;
