//! A figure for each result of the other crates.

use crate::Figure;

/// A result that has a picture.
pub trait Plot {
    /// The usual picture of this result, which you can retitle, resize or add layers to.
    fn plot(&self) -> Figure;
}
