//! Minimisers over any closure from a point to a number.
//!
//! NaN counts as worse than every number, so a closure can use it to rule a point out.

mod search;
mod simplex;

pub use self::{
    search::{Trial, Trials, minimize_grid, minimize_random},
    simplex::{Minimum, NelderMead, nelder_mead},
};

pub(crate) mod prelude {
    pub use super::{minimize_grid, minimize_random, nelder_mead};
}
