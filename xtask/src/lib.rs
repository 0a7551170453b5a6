//! Compiles the Rust snippets of the manual, as doctests.
#![cfg(doctest)]

#[doc = include_str!("../../docs/guide.md")]
mod guide {}

#[doc = include_str!("../../docs/coming-from.md")]
mod coming_from {}

#[doc = include_str!("../../docs/tables.md")]
mod tables {}

#[doc = include_str!("../../docs/formulas.md")]
mod formulas {}

#[doc = include_str!("../../docs/distributions.md")]
mod distributions {}

#[doc = include_str!("../../docs/validation.md")]
mod validation {}

#[doc = include_str!("../../docs/plots.md")]
mod plots {}

#[doc = include_str!("../../docs/inference.md")]
mod inference {}

#[doc = include_str!("../../docs/check.md")]
mod check {}

#[doc = include_str!("../../docs/models.md")]
mod models {}

#[doc = include_str!("../../docs/saved-models.md")]
mod saved_models {}

#[doc = include_str!("../../README.md")]
mod readme {}
