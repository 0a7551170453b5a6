//! The timed workloads, shared by `cargo bench` and `cargo xtask compare`.

mod catalogue;
mod inputs;
mod tasks;

pub use crate::{
    catalogue::{Goal, Workload, workloads},
    inputs::{Inputs, Layout, Shape, root},
};

/// Whether `cargo bench` runs this with no filter, which would be meant for criterion's benchmarks.
pub fn is_unfiltered_bench() -> bool {
    std::env::args().skip(1).eq(["--bench"])
}
