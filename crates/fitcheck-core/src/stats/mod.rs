//! Order statistics, distributions, QQ plots and tests.
//!
//! Every function takes any [`Sample`], and refuses NaN and infinity with an error that names the
//! row.

mod distribution;
mod order;
mod sample;

pub use self::{
    distribution::{Distribution, normal_cdf, normal_ppf},
    order::{Ecdf, ecdf, median, quantile, quantiles, sort_key, sorted, sorted_by_key},
    sample::Sample,
};

pub(crate) mod prelude {
    pub use super::{Distribution, ecdf, median, quantile, quantiles};
}
