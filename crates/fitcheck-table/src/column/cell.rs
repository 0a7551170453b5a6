//! Turning a program's own values into a column's cells.

use std::sync::OnceLock;

use fitcheck_core::Label;
use fitcheck_core::data::LabelType;

use super::{Coded, Texts};

/// The owned form of [`Values`](super::Values). It is not exported, which seals [`Cell`].
#[derive(Debug)]
#[allow(unreachable_pub)]
pub enum Cells {
    Numbers(Vec<f64>),
    Booleans(Vec<Option<bool>>),
    Text(Coded),
    /// Text with so many values, as ids have, that it is coded only if someone asks. An empty
    /// cell is missing.
    FreeText(Texts, OnceLock<Coded>),
}

/// A value that a column can hold: a number, boolean, string or [`Label`], a reference to one, or
/// an `Option` of one.
pub trait Cell: Sized {
    #[doc(hidden)]
    fn collect(cells: impl Iterator<Item = Option<Self>>) -> Cells;
}

macro_rules! number_cells {
    ($($type:ty),*) => {$(
        impl Cell for $type {
            fn collect(cells: impl Iterator<Item = Option<Self>>) -> Cells {
                Cells::Numbers(cells.map(|cell| cell.map_or(f64::NAN, |v| v as f64)).collect())
            }
        }
    )*};
}

number_cells!(f64, f32, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

impl Cell for bool {
    fn collect(cells: impl Iterator<Item = Option<Self>>) -> Cells {
        Cells::Booleans(cells.collect())
    }
}

fn text(cells: impl Iterator<Item = Option<impl AsRef<str>>>) -> Cells {
    Cells::Text(Coded::of(cells))
}

impl Cell for &str {
    fn collect(cells: impl Iterator<Item = Option<Self>>) -> Cells {
        text(cells)
    }
}

impl Cell for String {
    fn collect(cells: impl Iterator<Item = Option<Self>>) -> Cells {
        text(cells)
    }
}

/// Labels of several types become text.
impl Cell for Label {
    fn collect(cells: impl Iterator<Item = Option<Self>>) -> Cells {
        let cells: Vec<_> = cells.collect();
        let all = |test: fn(&Label) -> bool| cells.iter().flatten().all(test);
        if all(|label| matches!(label, Label::Integer(_) | Label::Number(_))) {
            f64::collect(cells.iter().map(|cell| cell.as_ref()?.to_number()))
        } else if all(|label| matches!(label, Label::Bool(_))) {
            bool::collect(cells.iter().map(|cell| Some(*cell.as_ref()? == Label::Bool(true))))
        } else {
            text(cells.iter().map(|cell| cell.as_ref().map(Label::to_string)))
        }
    }
}

impl<T: Cell> Cell for Option<T> {
    fn collect(cells: impl Iterator<Item = Option<Self>>) -> Cells {
        T::collect(cells.map(Option::flatten))
    }
}

impl<T: Cell + Clone> Cell for &T {
    fn collect(cells: impl Iterator<Item = Option<Self>>) -> Cells {
        T::collect(cells.map(Option::<&T>::cloned))
    }
}
