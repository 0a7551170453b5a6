//! What follows from putting a sample in order.

mod ecdf;
mod pairs;
mod quantile;
mod sort;

pub(crate) use self::quantile::between;
pub(super) use self::quantile::{quantile_of_sorted, select};
pub use self::{
    ecdf::{Ecdf, EcdfBand, ecdf},
    pairs::exceedance,
    quantile::{median, quantile, quantiles},
    sort::{sort_key, sorted, sorted_by_key},
};
