//! Quantile-quantile plots, as numbers.

mod band;
mod curve;
mod envelope;
mod plot;
mod positions;
mod reference;

pub use self::{
    band::Band,
    plot::{Detrended, Qq, probplot, probplot_against, probplot_with, qqplot},
    positions::Positions,
    reference::Reference,
};
