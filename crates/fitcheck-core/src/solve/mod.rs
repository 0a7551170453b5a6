//! The solvers beneath every linear-family model.
//!
//! Invariant: no threshold depends on a column's scale or offset, and penalties apply in the
//! units of the view that the caller passes.

mod least_squares;
mod logistic;

pub use self::{
    least_squares::{Decomposition, LeastSquares, LeastSquaresSolution},
    logistic::{Intercept, Logistic, LogisticSolution},
};
