//! modelr's verbs that need no fitted model: tables in, tables out.

mod grid;
mod matrix;

pub use self::{
    grid::{Axes, data_grid, seq_range},
    matrix::model_matrix,
};
