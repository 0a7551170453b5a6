//! Figures that examine a fitted model.
