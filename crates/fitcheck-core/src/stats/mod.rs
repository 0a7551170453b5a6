//! Order statistics, distributions, QQ plots and tests.
//!
//! Every function takes any [`Sample`], and refuses NaN and infinity with an error that names the
//! row.

mod count;
mod distribution;
mod line;
mod order;
mod qq;
mod sample;
mod series;
mod spread;
mod testing;

pub(crate) use self::order::{between, neighbours};
pub use self::{
    count::{bincount, bincount_weighted},
    distribution::{Distribution, Family, normal_cdf, normal_ppf},
    line::{LineFit, linregress},
    order::{
        Ecdf, EcdfBand, ecdf, exceedance, median, quantile, quantiles, sort_key, sorted,
        sorted_by_key,
    },
    qq::{
        Band, Detrended, Positions, Qq, Reference, probplot, probplot_against, probplot_with,
        qqplot,
    },
    sample::Sample,
    series::{
        Autocorrelation, Smooth, acf, autocorrelation, durbin_watson, ljung_box, lowess,
        lowess_with, moving_average,
    },
    spread::{mean, std_dev},
    testing::{TestResult, anderson_darling, ks_test, ks_two_sample, lilliefors, shapiro_wilk},
};

pub(crate) mod prelude {
    pub use super::{
        Distribution, Family, Positions, acf, anderson_darling, autocorrelation, bincount,
        bincount_weighted, durbin_watson, ecdf, ks_test, ks_two_sample, lilliefors, linregress,
        ljung_box, lowess, mean, median, moving_average, normal_cdf, normal_ppf, probplot,
        probplot_against, probplot_with, qqplot, quantile, quantiles, shapiro_wilk, std_dev,
    };
}
