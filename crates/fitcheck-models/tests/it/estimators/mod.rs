//! The models that fit a matrix.
