//! Tests of the public interface.

mod estimators;
mod inference;
mod saved;
