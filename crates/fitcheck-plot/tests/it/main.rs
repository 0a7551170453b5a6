//! Figures are drawn, then read back as a viewer would read them.

mod awkward;
mod diagnostics;
mod drawing;
mod files;
mod large;
mod picture;
mod results;
mod text;
