//! The response, encoded once for every fit that uses it.

use ndarray::{ArrayBase, ArrayRef1, ArrayView1, Ix1};
use serde::{Deserialize, Serialize};

use super::label::encode_small_labels;
use super::{Classes, Label, LabelType, Rows, encode_labels};
use crate::{Error, ErrorKind, Result, bulk, require};

/// What an estimator predicts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    /// A number.
    Regression,
    /// One of a list of classes.
    Classification,
}

/// A response as estimators and metrics see it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// One number a row; NaN where it is missing.
    Numbers(Vec<f64>),
    /// One class a row.
    Classes {
        /// Each row's position in `classes`, or [`Target::MISSING`].
        codes: Vec<u32>,
        /// The classes, sorted.
        classes: Classes,
    },
}

impl Target {
    /// The code of a row whose class is missing.
    pub const MISSING: u32 = u32::MAX;

    /// How many rows there are.
    pub fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Classes { codes, .. } => codes.len(),
        }
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The numbers of a regression.
    pub fn numbers(&self) -> Result<&[f64]> {
        match self {
            Self::Numbers(numbers) => Ok(numbers),
            Self::Classes { .. } => Err(wrong_task(Task::Regression)),
        }
    }

    /// Each row's position in [`classes`](Self::classes).
    pub fn codes(&self) -> Result<&[u32]> {
        match self {
            Self::Classes { codes, .. } => Ok(codes),
            Self::Numbers(_) => Err(wrong_task(Task::Classification)),
        }
    }

    /// The sorted classes.
    pub fn classes(&self) -> Result<&Classes> {
        match self {
            Self::Classes { classes, .. } => Ok(classes),
            Self::Numbers(_) => Err(wrong_task(Task::Classification)),
        }
    }

    /// The rows whose response is missing.
    pub fn missing_rows(&self) -> Vec<usize> {
        match self {
            Self::Numbers(numbers) => positions(numbers, |value| value.is_nan()),
            Self::Classes { codes, .. } => positions(codes, |&code| code == Self::MISSING),
        }
    }

    /// The response at `rows`, with the whole list of classes.
    ///
    /// # Panics
    /// If a row is past the end, as indexing a slice does.
    pub fn gather(&self, rows: &Rows) -> Self {
        match self {
            Self::Numbers(numbers) => Self::Numbers(rows.gather(numbers)),
            Self::Classes { codes, classes } => {
                Self::Classes { codes: rows.gather(codes), classes: classes.clone() }
            }
        }
    }
}

fn positions<T: Sync>(values: &[T], test: impl Fn(&T) -> bool + Sync) -> Vec<usize> {
    bulk::find(values, &test).map_or_else(Vec::new, |_| bulk::positions(values, test))
}

pub(super) fn wrong_task(wanted: Task) -> Error {
    let (problem, remedy) = match wanted {
        Task::Regression => (
            "numbers are needed here, but these are classes",
            "use a model and a metric for classification",
        ),
        Task::Classification => (
            "classes are needed here, but these are numbers",
            "use a model and a metric for regression",
        ),
    };
    Error::new(ErrorKind::WrongType, problem, remedy)
}

/// Anything that can be the `y` of a fit to data of type `D`.
///
/// Slices, vectors and arrays of numbers, strings or booleans are responses, and so are a table's
/// column and a formula. Only those last two may have missing values.
pub trait Response<D: ?Sized> {
    /// The type in which predicted classes come back.
    type Label: LabelType;

    /// The response for `task`, and for classification its classes in the caller's own type.
    fn encode(&self, data: &D, task: Task) -> Result<(Target, Vec<Self::Label>)>;

    /// The left side of the formula that this response comes from, if it comes from one.
    fn formula_response(&self) -> Option<String> {
        None
    }
}

fn encode<L: LabelType>(values: ArrayView1<'_, L>, task: Task) -> Result<(Target, Vec<L>)> {
    let values = values.as_standard_layout();
    let values = values.as_slice().unwrap_or_default();
    if task == Task::Classification {
        let (labels, codes) =
            encode_small_labels(values).map_or_else(|| encode_labels(values), Ok)?;
        let classes = labels.iter().map(L::to_label).collect();
        return Ok((Target::Classes { codes, classes }, labels));
    }
    let (numbers, is_finite) = bulk::filled_finite(values.len(), bulk::TASK, |start, part| {
        for (number, value) in part.iter_mut().zip(&values[start..]) {
            *number = value.to_number().unwrap_or(f64::NAN);
        }
    });
    if !is_finite {
        if values.iter().any(|value| value.to_number().is_none()) {
            return Err(wrong_task(task).within("the response"));
        }
        require::finite("the response", &numbers)?;
    }
    Ok((Target::Numbers(numbers), Vec::new()))
}

macro_rules! responses {
    ($view:expr; $([$($generics:tt)*] $type:ty),*) => {$(
        impl<D: ?Sized, L: LabelType, $($generics)*> Response<D> for $type {
            type Label = L;

            fn encode(&self, _: &D, task: Task) -> Result<(Target, Vec<L>)> {
                encode($view(self), task)
            }
        }
    )*};
}

responses!(ndarray::aview1; [] [L], [] Vec<L>, [const N: usize] [L; N]);
responses!(ArrayRef1::view; [] ArrayRef1<L>, [S: ndarray::Data<Elem = L>] ArrayBase<S, Ix1>);

impl<D: ?Sized> Response<D> for Target {
    type Label = Label;

    fn encode(&self, _: &D, task: Task) -> Result<(Target, Vec<Label>)> {
        let labels = match task {
            Task::Regression => self.numbers().map(|_| Vec::new())?,
            Task::Classification => self.classes()?.to_vec(),
        };
        Ok((self.clone(), labels))
    }
}
