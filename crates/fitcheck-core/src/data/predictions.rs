//! What a model says about rows.

use ndarray::{Array2, ArrayBase, Ix2};
use serde::{Deserialize, Serialize};

use super::{Classes, Matrix, Response, Target, Task, target::wrong_task};
use crate::{Error, ErrorKind, Result, bulk};

/// A model's predictions, one for each row of a view and in its order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Predictions {
    /// The numbers that a regressor predicts.
    Numbers(Vec<f64>),
    /// The classes that a classifier predicts.
    Classes {
        /// Each row's position in `classes`.
        codes: Vec<u32>,
        /// Every class of the response, also those that training lacked.
        classes: Classes,
        /// A row for each row and a column for each class, if the model gives them.
        probabilities: Option<Array2<f64>>,
    },
}

impl Predictions {
    /// Predicts each row's likeliest class; a tie goes to the first.
    pub fn from_probabilities(classes: Classes, probabilities: Array2<f64>) -> Self {
        let ordered = probabilities.as_standard_layout();
        let cells = ordered.as_slice().unwrap_or_default();
        let likeliest = |row: &[f64]| {
            (1..row.len()).fold(0, |best, class| if row[class] > row[best] { class } else { best })
        };
        let codes = match ordered.ncols() {
            // With a fixed width, the commonest case vectorises.
            2 => bulk::mapped(cells.as_chunks().0, |[first, second]| u32::from(second > first)),
            width => cells.chunks(width.max(1)).map(|row| likeliest(row) as u32).collect(),
        };
        Self::Classes { codes, classes, probabilities: Some(probabilities) }
    }

    /// How many rows were predicted.
    pub fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Classes { codes, .. } => codes.len(),
        }
    }

    /// Whether no row was predicted.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A regressor's numbers.
    pub fn numbers(&self) -> Result<&[f64]> {
        match self {
            Self::Numbers(numbers) => Ok(numbers),
            Self::Classes { .. } => Err(wrong_task(Task::Regression)),
        }
    }

    /// Each row's predicted class, as its position in the list of classes.
    pub fn codes(&self) -> Result<&[u32]> {
        match self {
            Self::Classes { codes, .. } => Ok(codes),
            Self::Numbers(_) => Err(wrong_task(Task::Classification)),
        }
    }

    /// Each row's probability of each class.
    pub fn probabilities(&self) -> Result<&Array2<f64>> {
        match self {
            Self::Classes { probabilities: Some(probabilities), .. } => Ok(probabilities),
            Self::Classes { .. } => Err(Error::new(
                ErrorKind::Undefined,
                "the model gives no probabilities",
                "judge it by its predicted classes, as accuracy does",
            )),
            Self::Numbers(_) => Err(wrong_task(Task::Classification)),
        }
    }
}

/// Predicted numbers, labels or scores in a list or a table's column; a matrix of probabilities; or
/// a model's [`Predictions`].
pub trait Predicted {
    /// The predictions, with a plain list read as `task` needs it. A matrix has `classes`.
    fn predicted(&self, task: Task, classes: Option<&Classes>) -> Result<Predictions>;
}

impl<Y: Response<()> + ?Sized> Predicted for Y {
    fn predicted(&self, task: Task, _: Option<&Classes>) -> Result<Predictions> {
        Ok(match self.encode(&(), task)?.0 {
            Target::Numbers(numbers) => Predictions::Numbers(numbers),
            Target::Classes { codes, classes } => {
                Predictions::Classes { codes, classes, probabilities: None }
            }
        })
    }
}

impl Predicted for Matrix {
    fn predicted(&self, _: Task, classes: Option<&Classes>) -> Result<Predictions> {
        let classes = classes.cloned().unwrap_or_default();
        Ok(Predictions::from_probabilities(classes, self.to_owned()))
    }
}

impl<S: ndarray::Data<Elem = f64>> Predicted for ArrayBase<S, Ix2> {
    fn predicted(&self, task: Task, classes: Option<&Classes>) -> Result<Predictions> {
        (**self).predicted(task, classes)
    }
}

impl Predicted for Predictions {
    fn predicted(&self, _: Task, _: Option<&Classes>) -> Result<Predictions> {
        Ok(self.clone())
    }
}
