//! Tests of the public interface.

mod bulk;
mod optimize;
mod stats;
