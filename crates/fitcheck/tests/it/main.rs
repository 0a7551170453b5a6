//! Tests that need several crates.

mod limits;
mod properties;
mod tutorials;
mod validation;
