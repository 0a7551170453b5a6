//! Tests of the public interface.

mod optimize;
mod stats;
