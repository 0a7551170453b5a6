//! Predictors, response and weights, checked against each other.

use super::{Data, Response, Target, View};
use crate::{Error, ErrorKind, Estimator, Result, Warning, require};

/// What a supervised fit starts from: the encoded response, and the rows that can be used.
pub struct Dataset<'a, D: ?Sized, L> {
    complete: View<'a, D>,
    target: Target,
    labels: Vec<L>,
    response: Option<String>,
    dropped: Vec<usize>,
}

impl<'a, D: Data + ?Sized, L> Dataset<'a, D, L> {
    /// Encodes `y` for the estimator's task, and drops the rows that lack a value it needs.
    pub fn new<E, Y>(estimator: &E, x: &'a D, y: &Y, weights: Option<&'a [f64]>) -> Result<Self>
    where
        E: Estimator<Input = D>,
        Y: Response<D, Label = L> + ?Sized,
    {
        let count = x.row_count();
        require::rows(count)?;
        let (target, labels) = y.encode(x, estimator.task())?;
        require::same_length(("the data", count), ("the response", target.len()))?;
        require::at_least("the data", count, 1)?;
        let mut dataset = Self {
            complete: View::new(x).with_weights(weights)?,
            dropped: target.missing_rows(),
            target,
            labels,
            response: y.formula_response(),
        };
        dataset.admit(estimator)?;
        Ok(dataset)
    }

    /// Drops the rows that another estimator cannot use, so that both see the same ones.
    pub fn admit(&mut self, estimator: &impl Estimator<Input = D>) -> Result<()> {
        if let Some(own) = estimator.formula_response() {
            let shared = self.response.get_or_insert_with(|| own.clone());
            if *shared != own {
                let problem = format!("one formula explains `{shared}` and another `{own}`");
                let remedy = "give them the same left side";
                return Err(Error::new(ErrorKind::InvalidValue, problem, remedy));
            }
        }
        self.drop_rows(estimator.incomplete_rows(self.complete.data)?)
    }

    /// Drops these rows too, as lacking a value.
    pub fn drop_rows(&mut self, rows: Vec<usize>) -> Result<()> {
        if rows.is_empty() && self.complete.row_count() + self.dropped.len() == self.target.len() {
            return Ok(());
        }
        self.dropped.extend(rows.into_iter().filter(|&row| row < self.target.len()));
        self.dropped.sort_unstable();
        self.dropped.dedup();
        self.complete = self.complete.without_rows(&self.dropped);
        if self.complete.row_count() == 0 {
            let remedy = "leave out the columns with most missing values, or impute them";
            let problem = "every row has a missing value";
            return Err(Error::new(ErrorKind::TooFewValues, problem, remedy));
        }
        self.forget_dropped_classes();
        Ok(())
    }

    fn forget_dropped_classes(&mut self) {
        let Target::Classes { codes, classes } = &mut self.target else { return };
        let mut renamed = vec![Target::MISSING; classes.len()];
        for row in self.complete.rows.iter() {
            if let Some(code) = renamed.get_mut(codes[row] as usize) {
                *code = 0;
            }
        }
        let kept: Vec<_> = (0..classes.len()).filter(|&class| renamed[class] == 0).collect();
        for (code, &class) in kept.iter().enumerate() {
            renamed[class] = code as u32;
        }
        for code in codes {
            *code = renamed.get(*code as usize).copied().unwrap_or(Target::MISSING);
        }
        *classes = kept.iter().map(|&class| classes[class].clone()).collect();
        let mut verdicts = renamed.iter();
        self.labels.retain(|_| verdicts.next() != Some(&Target::MISSING));
    }

    /// The usable rows, with their response and weights.
    pub fn view(&self) -> View<'_, D> {
        let mut view = self.complete.clone();
        view.target = Some(&self.target);
        view
    }

    /// Says which rows were dropped, if any were.
    pub fn warning(&self) -> Option<Warning> {
        let total = self.target.len();
        (!self.dropped.is_empty()).then(|| Warning::dropped_rows(self.dropped.clone(), total))
    }

    /// The classes in the caller's own type; none for regression.
    pub fn into_labels(self) -> Vec<L> {
        self.labels
    }
}
