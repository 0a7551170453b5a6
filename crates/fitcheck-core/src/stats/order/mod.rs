//! What follows from putting a sample in order.

mod buckets;
mod ecdf;
mod pairs;
mod quantile;
mod select;
mod sort;

pub(super) use self::quantile::{quantile_of_sorted, select};
pub use self::{
    ecdf::{Ecdf, EcdfBand, ecdf},
    pairs::exceedance,
    quantile::{median, quantile, quantiles},
    sort::{sort_key, sorted, sorted_by_key},
};
pub(crate) use self::{quantile::between, select::neighbours};
