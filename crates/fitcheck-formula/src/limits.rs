//! The sizes past which a formula is refused at once.

use fitcheck_core::{Error, ErrorKind};

/// The bytes in a formula's text.
pub(crate) const TEXT: usize = 1_000_000;
/// The depth of brackets, calls and operators inside each other.
pub(crate) const NESTING: usize = 64;
/// The terms that a formula expands to.
pub(crate) const TERMS: usize = 100_000;
/// The variables in all the terms made on the way there, repeats included.
pub(crate) const EXPANSION: usize = 5_000_000;
/// The levels of one factor.
pub(crate) const LEVELS: usize = 5_000;
/// The rows of a text column that has a level for each row, unless it is inside `factor()`.
pub(crate) const IDENTIFIERS: usize = 20;
/// The degree of `poly`, and the columns of `ns`.
pub(crate) const BASIS: usize = 100;
/// The numbers in a range such as `1:3`.
pub(crate) const RANGE: u64 = 1_000;
/// The columns of a design.
pub(crate) const COLUMNS: usize = 100_000;
/// The bytes in the names of all those columns.
pub(crate) const NAMES: usize = 100_000_000;
/// The cells of a design matrix that is written whole.
pub(crate) const CELLS: u64 = 1 << 31;
/// The rows of a grid.
pub(crate) const GRID: usize = 10_000_000;

pub(crate) fn exceeded(problem: impl Into<String>, remedy: impl Into<String>) -> Error {
    Error::new(ErrorKind::LimitExceeded, problem, remedy)
}
