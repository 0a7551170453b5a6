//! Observations beside their predictions.

use std::fmt::Display;

use fitcheck_core::data::LabelType;
use fitcheck_core::output::listing;
use fitcheck_core::{Error, ErrorKind, Label, Predictions, Result, Rows, Target, bulk, require};
use ndarray::{Array2, Axis};

use super::{Given, Metric, Tally};

/// What a metric scores: one observation, one prediction and perhaps one weight for each row.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Outcomes<'a> {
    /// What was observed.
    pub observed: &'a Target,
    /// What was predicted, with the same list of classes.
    pub predicted: &'a Predictions,
    /// The weights, if there are any.
    pub weights: Option<&'a [f64]>,
}

impl Outcomes<'_> {
    /// The score of these rows together.
    pub fn score(self, metric: &Metric) -> Result<f64> {
        Tally::of(metric, self)?.value(metric).map_err(|undefined| undefined.error(metric))
    }

    #[inline]
    pub(crate) fn weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row])
    }

    /// The two-class outcomes of `class` against all others.
    pub(crate) fn one_against_rest(self, class: &Label) -> Result<Given> {
        let all = self.observed.classes()?;
        let chosen = class_code(all, class)?;
        let classes = [Label::Text(format!("not {class}")), class.clone()].into();
        let recode = |codes: &[u32]| codes.iter().map(|&code| u32::from(code == chosen)).collect();
        let merge = |all: &Array2<f64>| {
            let mut two = Array2::zeros((all.nrows(), 2));
            for ((row, class), probability) in all.indexed_iter() {
                two[[row, usize::from(class == chosen as usize)]] += probability;
            }
            two
        };
        let predicted = match self.predicted {
            Predictions::Numbers(scores) => Predictions::Numbers(scores.clone()),
            Predictions::Classes { codes, probabilities, .. } => Predictions::Classes {
                codes: recode(codes),
                classes: Clone::clone(&classes),
                probabilities: probabilities.as_ref().map(merge),
            },
        };
        let observed = Target::Classes { codes: recode(self.observed.codes()?), classes };
        Ok(Given { observed, predicted, weights: self.weights.map(<[f64]>::to_vec) })
    }
}

/// The second of two classes. `what` names the thing that any other number is refused for.
pub(super) fn positive_class<'a>(observed: &'a Target, what: &dyn Display) -> Result<&'a Label> {
    match &observed.classes()?[..] {
        [_, positive] => Ok(positive),
        [only] => Err(Error::new(
            ErrorKind::Undefined,
            format!("{what} is undefined, as every row has the class {}", listing(&[only])),
            "include rows of both classes",
        )),
        classes => Err(Error::new(
            ErrorKind::WrongType,
            format!("{what} is for two classes, but there are {}", classes.len()),
            "choose one class to set against the rest, or use a macro or weighted average",
        )),
    }
}

pub(super) fn class_code(classes: &[Label], class: &Label) -> Result<u32> {
    let found = classes.iter().position(|known| known.order(class).is_eq());
    found.map(|code| code as u32).ok_or_else(|| {
        let problem = format!("no class is called {}", listing(&[class]));
        Error::new(ErrorKind::UnseenLevel, problem, format!("choose from {}", listing(classes)))
    })
}

/// The predictions at `positions`.
pub(crate) fn gather(predictions: &Predictions, positions: &Rows) -> Predictions {
    match predictions {
        Predictions::Numbers(numbers) => Predictions::Numbers(positions.gather(numbers)),
        Predictions::Classes { codes, classes, probabilities } => Predictions::Classes {
            codes: positions.gather(codes),
            classes: classes.clone(),
            probabilities: probabilities
                .as_ref()
                .map(|all| all.select(Axis(0), &positions.to_vec())),
        },
    }
}

/// Checked predictions of one response, end to end. Probabilities stay if every part has them.
pub(crate) fn concatenate(parts: &[Predictions]) -> Result<Predictions> {
    let Some(Predictions::Classes { classes, .. }) = parts.first() else {
        let numbers = parts.iter().map(Predictions::numbers).collect::<Result<Vec<_>>>()?;
        return Ok(Predictions::Numbers(numbers.concat()));
    };
    let codes = parts.iter().map(Predictions::codes).collect::<Result<Vec<_>>>()?.concat();
    let shares: Option<Vec<_>> =
        parts.iter().map(|part| Some(part.probabilities().ok()?.view())).collect();
    let probabilities = shares.and_then(|shares| ndarray::concatenate(Axis(0), &shares).ok());
    Ok(Predictions::Classes { codes, classes: classes.clone(), probabilities })
}

/// Refuses predictions that are not `count` sound answers of the same kind as `target`.
pub(crate) fn check_predictions(
    predictions: &Predictions,
    count: usize,
    target: &Target,
) -> Result<()> {
    const WHAT: &str = "the predictions";
    require::same_length(("the data", count), ("the list of predictions", predictions.len()))?;
    let Target::Classes { classes, .. } = target else {
        return require::finite(WHAT, predictions.numbers().map_err(|error| error.within(WHAT))?);
    };
    let invalid = |problem: String, remedy| Error::new(ErrorKind::InvalidValue, problem, remedy);
    let codes = predictions.codes().map_err(|error| error.within(WHAT))?;
    if matches!(predictions, Predictions::Classes { classes: own, .. } if own != classes) {
        let remedy = "list every class of the response, also those that training lacks";
        return Err(invalid("the predictions have another list of classes".into(), remedy));
    }
    if let Some(row) = bulk::find(codes, |&code| code as usize >= classes.len()) {
        let problem = format!("the predicted class code {} has no class", codes[row]);
        return Err(invalid(problem, "predict positions in the list of classes").at_row(row));
    }
    let Predictions::Classes { probabilities: Some(probabilities), .. } = predictions else {
        return Ok(());
    };
    if probabilities.dim() != (count, classes.len()) {
        let (rows, columns) = probabilities.dim();
        let problem = format!("the probabilities have {rows} rows and {columns} columns");
        let remedy = format!("give {count} rows, and a column for each of {}", listing(classes));
        return Err(Error::new(ErrorKind::ShapeMismatch, problem, remedy));
    }
    // Loose enough for probabilities that were kept in single precision.
    const SLACK: f64 = 1e-6;
    let is_sound = |row: &[f64]| {
        let (total, is_positive) =
            row.iter().fold((0.0, true), |(total, all), &p| (total + p, all & (p >= 0.0)));
        is_positive & ((total - 1.0).abs() <= SLACK)
    };
    let ordered = probabilities.as_standard_layout();
    let all = ordered.as_slice().unwrap_or_default();
    // With a fixed width and no early exit, the commonest case vectorises.
    if classes.len() == 2 && bulk::find(all.as_chunks::<2>().0, |row| !is_sound(row)).is_none() {
        return Ok(());
    }
    all.chunks(classes.len().max(1)).position(|row| !is_sound(row)).map_or(Ok(()), |row| {
        let problem =
            format!("the probabilities are {}", listing(&probabilities.row(row).to_vec()));
        Err(invalid(problem, "give numbers from 0 to 1 that sum to 1").at_row(row))
    })
}
