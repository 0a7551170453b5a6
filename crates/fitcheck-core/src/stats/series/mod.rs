//! Values in sequence: smoothing and serial correlation.

mod correlation;
mod lowess;
mod moving;

pub use self::{
    correlation::{Autocorrelation, acf, autocorrelation, durbin_watson, ljung_box},
    lowess::{Smooth, lowess, lowess_with},
    moving::moving_average,
};

const THE_SERIES: &str = "the series";
