//! The confusion matrix.

use std::fmt;

use fitcheck_core::output::{TextTable, significant};
use fitcheck_core::{Error, ErrorKind, Label, Result};
use serde::Serialize;

use super::{Given, Observed, Outcomes, Predicted, Reads};

const MOST_CLASSES: usize = 2000;

/// How often each observed class was predicted as each class.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ConfusionMatrix {
    /// The classes, sorted.
    pub classes: Vec<Label>,
    /// The count or weight of rows, by observed class and then by predicted class.
    pub counts: Vec<Vec<f64>>,
}

/// The confusion matrix, with a row for each observed class.
///
/// ```
/// let matrix = fitcheck_validate::confusion_matrix(&["b", "a", "b"], &["a", "a", "b"])?;
/// assert_eq!(matrix.counts, [[1.0, 0.0], [1.0, 1.0]]);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn confusion_matrix(
    observed: &(impl Observed + ?Sized),
    predicted: &(impl Predicted + ?Sized),
) -> Result<ConfusionMatrix> {
    Given::new(Reads::Classes, None, observed, predicted)?.outcomes().confusion_matrix()
}

impl Outcomes<'_> {
    pub(crate) fn confusion_matrix(self) -> Result<ConfusionMatrix> {
        let classes = self.observed.classes()?.to_vec();
        if classes.len() > MOST_CLASSES {
            let problem = format!("there are {} classes, more than {MOST_CLASSES}", classes.len());
            let remedy = "check that the values are labels and not measurements";
            return Err(Error::new(ErrorKind::LimitExceeded, problem, remedy));
        }
        let mut counts = vec![vec![0.0; classes.len()]; classes.len()];
        let pairs = self.observed.codes()?.iter().zip(self.predicted.codes()?);
        for (row, (&observed, &predicted)) in pairs.enumerate() {
            counts[observed as usize][predicted as usize] += self.weight(row);
        }
        Ok(ConfusionMatrix { classes, counts })
    }
}

impl fmt::Display for ConfusionMatrix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header = self.classes.iter().map(Label::to_string);
        let mut table = TextTable::new(["observed \\ predicted".into()].into_iter().chain(header));
        for (class, counts) in self.classes.iter().zip(&self.counts) {
            let cells = counts.iter().map(|&count| count_text(count));
            table.row([class.to_string()].into_iter().chain(cells));
        }
        table.fmt(f)
    }
}

/// A count, which weights may have made fractional.
pub(super) fn count_text(count: f64) -> String {
    if count.fract() == 0.0 && count < 1e15 { count.to_string() } else { significant(count, 4) }
}
