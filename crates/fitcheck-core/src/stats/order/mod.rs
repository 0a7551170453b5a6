//! What follows from putting a sample in order.

mod ecdf;
mod quantile;
mod sort;

pub use self::{
    ecdf::{Ecdf, ecdf},
    quantile::{median, quantile, quantiles},
    sort::{sort_key, sorted, sorted_by_key},
};
