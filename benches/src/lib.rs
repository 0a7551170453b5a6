//! The timed workloads.
