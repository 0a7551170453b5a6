//! The timed workloads, shared by `cargo bench` and `cargo xtask compare`.

mod catalogue;
mod inputs;
mod tasks;

pub use crate::{
    catalogue::{Goal, Workload, workloads},
    inputs::{Inputs, Layout, Shape, root},
};
