//! SVG and PNG pictures of fitcheck's results.
//!
//! [`Plot::plot`] turns a result into a [`Figure`]. A figure is a list of [`Layer`]s on two axes,
//! so you can add to it, or build one from nothing:
//!
//! ```
//! use fitcheck_plot::prelude::*;
//!
//! let figure = Figure::new()
//!     .with(Layer::points([1.0, 2.0, 3.0], [2.1, 3.9, 6.2]))
//!     .with(Layer::straight(0.0, 2.0).name("y = 2x"))
//!     .axis_labels("dose", "response");
//! assert!(figure.to_svg()?.contains("y = 2x"));
//! # Ok::<(), fitcheck_core::Error>(())
//! ```
//!
//! Text is set in the embedded DejaVu Sans, whose notice is in `LICENSE-DEJAVU`.
//!
//! Invariant: this crate computes no statistic.
//! Invariant: plotters sees only finite pixel coordinates, never a range of the data.

mod diagnostics; // figures that examine a fitted model
mod figure; // what to draw
mod layout; // where it goes, as shapes in pixels
mod render; // shapes to SVG or PNG
mod results; // a figure for each result of the other crates

pub use crate::{
    diagnostics::{PlotFit, PlotLm, PlotLogit},
    figure::{Color, Figure, Font, Layer, Number},
    results::{Plot, PlotDetrended, PlotScores, TrialLines},
};

/// The names that most programs need.
pub mod prelude {
    pub use crate::{
        Color, Figure, Layer, Plot, PlotDetrended, PlotFit, PlotLm, PlotLogit, PlotScores,
        TrialLines,
    };
}
