//! Whether a score, a difference or a column amounts to more than chance.

mod bootstrap;
mod comparison;
mod corrected_t;
mod importance;
mod permutation;

pub(crate) use self::corrected_t::CorrectedT;
pub use self::{
    bootstrap::BootstrapInterval,
    comparison::{Compare, Compared, Comparison, PairedTest, compare},
    importance::{ColumnImportance, Importance},
    permutation::PermutationTest,
};
