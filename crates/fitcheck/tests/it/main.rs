//! Tests that need several crates.

mod validation;
