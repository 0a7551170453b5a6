//! The models that fit a matrix.

mod contract;
mod fixtures;
mod linear;
mod logistic;
mod shortcuts;
