//! Reading a caller's own observations and predictions.

use fitcheck_core::data::{Predicted, encode_labels};
use fitcheck_core::output::listing;
use fitcheck_core::{
    Error, ErrorKind, Label, Predictions, Response, Result, Rows, Target, Task, bulk, require,
};
use ndarray::Array2;

use super::outcomes::{class_code, positive_class};
use super::{Metric, Outcomes, Reads, check_predictions, gather};

/// Observed numbers or labels: a slice, vector, array or table column, or one that is [`Weighted`].
pub trait Observed {
    /// The values as `task` needs them, and their weights.
    fn observed(&self, task: Task) -> Result<(Target, Option<&[f64]>)>;
}

impl<Y: Response<()> + ?Sized> Observed for Y {
    fn observed(&self, task: Task) -> Result<(Target, Option<&[f64]>)> {
        Ok((self.encode(&(), task)?.0, None))
    }
}

/// Observations with a weight for each, for any metric or curve.
///
/// ```
/// use fitcheck_validate::prelude::*;
///
/// assert_eq!(Accuracy.score(&Weighted(&["a", "b"], &[3.0, 1.0]), &["a", "a"])?, 0.75);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Weighted<'a, Y: ?Sized>(pub &'a Y, pub &'a [f64]);

impl<Y: Response<()> + ?Sized> Observed for Weighted<'_, Y> {
    fn observed(&self, task: Task) -> Result<(Target, Option<&[f64]>)> {
        Ok((self.0.encode(&(), task)?.0, Some(self.1)))
    }
}

/// [`Outcomes`] that own their values.
pub(crate) struct Given {
    pub(crate) observed: Target,
    pub(crate) predicted: Predictions,
    pub(crate) weights: Option<Vec<f64>>,
}

impl Given {
    pub(crate) fn for_metric(
        metric: &Metric,
        observed: &(impl Observed + ?Sized),
        predicted: &(impl Predicted + ?Sized),
    ) -> Result<Self> {
        let positive = if let Metric::OfClass(_, class) = metric { Some(class) } else { None };
        let read = |reads| Self::new(reads, positive, observed, predicted);
        match metric.reads() {
            Some(reads) => read(reads),
            // A closure gets numbers if both sides are numbers, and otherwise classes.
            None => read(Reads::Numbers).or_else(|error| match error.kind() {
                ErrorKind::WrongType => read(Reads::Classes),
                _ => Err(error),
            }),
        }
    }

    /// A plain list of scores is taken to be for the class `positive`, or else for the second.
    pub(super) fn new(
        reads: Reads,
        positive: Option<&Label>,
        observed: &(impl Observed + ?Sized),
        predicted: &(impl Predicted + ?Sized),
    ) -> Result<Self> {
        let task = |numeric| if numeric { Task::Regression } else { Task::Classification };
        let (observed, weights) = observed.observed(task(reads == Reads::Numbers))?;
        let predicted = predicted
            .predicted(task(reads != Reads::Classes), observed.classes().ok())
            .map_err(|error| as_fault_of_predictions(&error))?;
        Self { observed, predicted, weights: weights.map(<[f64]>::to_vec) }.checked(reads, positive)
    }

    fn checked(mut self, reads: Reads, positive: Option<&Label>) -> Result<Self> {
        const WHAT: &str = "the list of observations";
        let count = self.observed.len();
        require::same_length((WHAT, count), ("the list of predictions", self.predicted.len()))?;
        require::at_least(WHAT, count, 1)?;
        if let Some(&row) = self.observed.missing_rows().first() {
            return Err(require::not_finite(f64::NAN).at_row(row).within("the observations"));
        }
        let codes = self.predicted.codes().unwrap_or_default();
        if let Some(row) = bulk::find(codes, |&code| code == Target::MISSING) {
            return Err(require::not_finite(f64::NAN).at_row(row).within("the predictions"));
        }
        if let Some(weights) = &self.weights {
            require::weights(weights, count)?;
        }
        match (&self.predicted, reads) {
            (Predictions::Numbers(scores), Reads::Scores) => {
                require::finite("the predictions", scores)?;
                if positive.is_none() {
                    positive_class(&self.observed, &"a score of one list")?;
                }
                return Ok(self);
            }
            (Predictions::Numbers(chances), Reads::Probabilities) => {
                self.predicted = self.spread(chances, positive)?;
            }
            _ => self.share_classes()?,
        }
        check_predictions(&self.predicted, count, &self.observed)?;
        Ok(self)
    }

    /// Probabilities for every class, from those of the positive one.
    fn spread(&self, chances: &[f64], positive: Option<&Label>) -> Result<Predictions> {
        let classes = self.observed.classes()?;
        let positive = match positive {
            Some(class) if classes.len() > 1 => class,
            _ => positive_class(&self.observed, &"a score of one list")?,
        };
        let positive = class_code(classes, positive)? as usize;
        let others = (classes.len() - 1) as f64;
        let width = classes.len();
        let cells = bulk::filled(chances.len() * width, 8192 * width, |start, cells| {
            for (row, &chance) in cells.chunks_exact_mut(width).zip(&chances[start / width..]) {
                row.fill((1.0 - chance) / others);
                row[positive] = chance;
            }
        });
        let probabilities =
            Array2::from_shape_vec((chances.len(), width), cells).expect("each row is whole");
        Ok(Predictions::from_probabilities(classes.clone(), probabilities))
    }

    /// Codes both sides by the classes that either has.
    fn share_classes(&mut self) -> Result<()> {
        let (
            Target::Classes { codes: observed, classes: seen },
            Predictions::Classes { codes, classes, probabilities },
        ) = (&mut self.observed, &mut self.predicted)
        else {
            return Ok(());
        };
        if seen == classes {
            return Ok(());
        }
        let is_comparable = |label: &&Label| {
            seen.iter().any(|other| std::mem::discriminant(other) == std::mem::discriminant(label))
        };
        if let Some(label) = classes.iter().find(|label| !is_comparable(label)) {
            let (label, seen) = (listing(&[label]), listing(seen));
            let problem = format!("the prediction {label} is unlike the observed classes {seen}");
            return Err(Error::new(ErrorKind::WrongType, problem, "give labels of the same type"));
        }
        let (union, renamed) = encode_labels(seen.iter().chain(classes.iter()))?;
        let (for_observed, for_predicted) = renamed.split_at(seen.len());
        let rename = |codes: &mut [u32], names: &[u32]| {
            for code in codes {
                *code = names.get(*code as usize).copied().unwrap_or(Target::MISSING);
            }
        };
        rename(observed, for_observed);
        rename(codes, for_predicted);
        if let Some(own) = probabilities.as_mut().filter(|own| own.ncols() == classes.len()) {
            let mut wider = Array2::zeros((own.nrows(), union.len()));
            for (column, &class) in own.columns().into_iter().zip(for_predicted) {
                wider.column_mut(class as usize).assign(&column);
            }
            *own = wider;
        }
        *seen = union.into();
        *classes = seen.clone();
        Ok(())
    }

    pub(crate) fn outcomes(&self) -> Outcomes<'_> {
        let weights = self.weights.as_deref();
        Outcomes { observed: &self.observed, predicted: &self.predicted, weights }
    }

    pub(crate) fn gather(&self, rows: &Rows) -> Self {
        Self {
            observed: self.observed.gather(rows),
            predicted: gather(&self.predicted, rows),
            weights: self.weights.as_ref().map(|weights| rows.gather(weights)),
        }
    }
}

/// Lists of predictions are encoded as responses are, whose errors would blame the response.
fn as_fault_of_predictions(error: &Error) -> Error {
    let own = Error::new(error.kind(), error.problem(), error.remedy()).within("the predictions");
    error.place().row.into_iter().fold(own, Error::at_row)
}
