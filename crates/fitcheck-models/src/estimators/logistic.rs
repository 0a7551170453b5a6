//! Logistic regression with an L2 penalty.

use std::fmt;

use fitcheck_core::data::LabelType;
use fitcheck_core::estimator::{Classification, Job, Sink};
use fitcheck_core::matrix::LinearForm;
use fitcheck_core::output::{TextTable, listing, printable, significant};
use fitcheck_core::solve::{Intercept, Logistic, LogisticSolution};
use fitcheck_core::{
    Classes, Error, ErrorKind, Estimator, Label, Matrix, Model, Predictions, Result, View, Warning,
    WarningKind, require,
};
use ndarray::{Array1, Array2, Axis, concatenate};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::columns::Columns;

/// Logistic regression: binary for two classes, multinomial for more.
///
/// ```text
/// minimise C Σ w · log loss + ‖b‖² / 2
/// ```
///
/// C means what it does in scikit-learn. Coefficients are within 1e-6 of the optimum on the
/// standardised scale; a fit that cannot get there is an error.
/// Reference: Hastie, Tibshirani and Friedman (2009), *The Elements of Statistical Learning*, 4.4.
///
/// ```
/// use fitcheck_models::prelude::*;
///
/// let x = ndarray::array![[1.0], [2.0], [3.0], [4.0], [5.0], [6.0]];
/// let fit = LogisticRegression::new().fit(&x, &["no", "no", "no", "yes", "yes", "yes"])?;
/// assert!((fit.coefficients()[[0, 0]] - 1.1206096).abs() < 1e-6);
/// assert_eq!(fit.predict(&ndarray::array![[3.6]])?, ["yes"]);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct LogisticRegression {
    pub(super) c: f64,
    intercept: Intercept,
    class_weights: Option<ClassWeights>,
}

/// A factor on the weight of each class's rows.
#[derive(Clone, Debug, PartialEq)]
pub enum ClassWeights {
    /// Every class gets the same total weight, from each fit's own training rows.
    Balanced,
    /// These classes get these factors, and the others 1.
    Given(Vec<(Label, f64)>),
}

impl ClassWeights {
    /// These factors, as in `ClassWeights::given([("M", 5.0)])`.
    pub fn given<L: LabelType>(factors: impl IntoIterator<Item = (L, f64)>) -> Self {
        Self::Given(factors.into_iter().map(|(class, factor)| (class.to_label(), factor)).collect())
    }

    fn factors(&self, view: &View<'_>) -> Result<Vec<f64>> {
        let Self::Given(given) = self else {
            let totals = view.class_totals()?;
            let each = totals.iter().sum::<f64>()
                / totals.iter().filter(|&&total| total > 0.0).count() as f64;
            return Ok(totals
                .iter()
                .map(|&total| if total > 0.0 { each / total } else { 1.0 })
                .collect());
        };
        let classes = view.classes()?;
        let mut factors = vec![1.0; classes.len()];
        for (label, factor) in given {
            let class = classes.iter().position(|class| class == label).ok_or_else(|| {
                let problem =
                    format!("there is a weight for {:?}, which is not a class", label.to_string());
                Error::new(ErrorKind::UnseenLevel, problem, format!("use {}", listing(classes)))
            })?;
            let is_valid = factor.is_finite() && *factor >= 0.0;
            require::setting(
                &format!("the weight of class {label}"),
                factor,
                is_valid,
                "a finite number, 0 or more",
            )?;
            factors[class] = *factor;
        }
        Ok(factors)
    }
}

impl Default for LogisticRegression {
    fn default() -> Self {
        Self { c: 1.0, intercept: Intercept::Free, class_weights: None }
    }
}

impl LogisticRegression {
    /// C = 1, with an intercept that is not penalised.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets C, the inverse of the penalty. `f64::INFINITY` gives maximum likelihood.
    pub fn c(self, c: f64) -> Self {
        Self { c, ..self }
    }

    /// Penalises the intercept like a slope, as liblinear does.
    pub fn penalize_intercept(self) -> Self {
        Self { intercept: Intercept::Penalised, ..self }
    }

    /// Fixes the intercept at 0.
    pub fn without_intercept(self) -> Self {
        Self { intercept: Intercept::Absent, ..self }
    }

    /// Weights the classes. Probabilities then describe the reweighted population.
    pub fn class_weights(self, weights: ClassWeights) -> Self {
        Self { class_weights: Some(weights), ..self }
    }

    fn problem(&self, view: &View<'_>) -> Result<Logistic<'static>> {
        require::setting(
            "C",
            self.c,
            self.c >= 1e-100,
            "a positive number, or infinity for no penalty",
        )?;
        Ok(Logistic {
            penalty: 1.0 / self.c,
            intercept: self.intercept,
            class_weights: self
                .class_weights
                .as_ref()
                .map(|weights| weights.factors(view))
                .transpose()?,
            ..Logistic::default()
        })
    }
}

impl Estimator for LogisticRegression {
    type Input = Matrix;
    type Kind = Classification;
    type Model = LogisticFit;

    fn fit_view(&self, view: &View<'_>) -> Result<LogisticFit> {
        LogisticFit::new(self.problem(view)?.solve(view)?, view)
    }

    fn fit_many(jobs: Vec<Job<'_, Self, Matrix>>, done: &Sink<'_, LogisticFit>) {
        let posed = jobs.par_iter().enumerate().filter_map(|(index, job)| {
            let problem = job.settings.problem(&job.view).map_err(|error| done(index, Err(error)));
            Some((index, (problem.ok()?, job.view.clone())))
        });
        let (indices, problems): (Vec<_>, Vec<_>) = posed.unzip();
        Logistic::solve_many(problems, &|problem, solution| {
            let index = indices[problem];
            done(
                index,
                solution.and_then(|solution| LogisticFit::new(solution, &jobs[index].view)),
            );
        });
    }
}

/// A fitted [`LogisticRegression`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogisticFit {
    /// The log odds of each later class in `present` to the first.
    form: LinearForm,
    classes: Classes,
    present: Vec<usize>,
    pub(crate) columns: Columns,
}

impl LogisticFit {
    fn new(solution: LogisticSolution, view: &View<'_>) -> Result<Self> {
        let LogisticSolution { form, present, aliased, relations } = solution;
        Ok(Self {
            form,
            classes: view.classes()?.clone(),
            present,
            columns: Columns::new(view, aliased, relations),
        })
    }

    /// The classes that the rows of [`coefficients`](Self::coefficients) are for: the second of
    /// two, or each of more.
    pub fn modeled_classes(&self) -> Vec<Label> {
        self.present_classes().into_iter().skip(usize::from(self.present.len() == 2)).collect()
    }

    /// The slopes, laid out as scikit-learn's `coef_`: one row for two classes, and otherwise a
    /// row for each class, summing to 0.
    pub fn coefficients(&self) -> Array2<f64> {
        per_class(self.form.slopes().clone())
    }

    /// The intercept for each row of [`coefficients`](Self::coefficients).
    pub fn intercepts(&self) -> Array1<f64> {
        per_class(self.form.intercepts().insert_axis(Axis(1))).remove_axis(Axis(1))
    }

    /// The columns that are not estimable, which happens only without a penalty.
    pub fn aliased(&self) -> &[usize] {
        &self.columns.aliased
    }

    /// The name of a column: a formula's term, a component, or `x[index]`.
    pub fn column_name(&self, column: usize) -> String {
        self.columns.name(column)
    }

    /// The log odds of each later class with training rows to the first.
    pub(crate) fn form(&self) -> &LinearForm {
        &self.form
    }

    pub(crate) fn present_classes(&self) -> Vec<Label> {
        self.present.iter().filter_map(|&class| self.classes.get(class).cloned()).collect()
    }

    fn absent(&self) -> Vec<String> {
        let absent = (0..self.classes.len()).filter(|class| !self.present.contains(class));
        absent.map(|class| self.classes[class].to_string()).collect()
    }
}

/// Turns rows relative to the first class into a row for each class, unless there are only two.
fn per_class(relative: Array2<f64>) -> Array2<f64> {
    if relative.nrows() == 1 {
        return relative;
    }
    let all = concatenate![Axis(0), Array2::zeros((1, relative.ncols())), relative];
    &all - all.sum_axis(Axis(0)) / all.nrows() as f64
}

impl Model for LogisticFit {
    type Input = Matrix;

    fn predict_view(&self, view: &View<'_>) -> Result<Predictions> {
        let mut probabilities = self.form.probabilities(view)?;
        let is_whole = probabilities.ncols() == self.present.len()
            && self.present.is_sorted_by(|a, b| a < b)
            && self.present.last().is_some_and(|&last| last < self.classes.len());
        if !is_whole {
            let problem = "the model's classes do not match its coefficients";
            return Err(Error::new(ErrorKind::ShapeMismatch, problem, "fit it again"));
        }
        if self.present.len() < self.classes.len() {
            let mut all = Array2::zeros((probabilities.nrows(), self.classes.len()));
            for (&class, column) in self.present.iter().zip(probabilities.columns()) {
                all.column_mut(class).assign(&column);
            }
            probabilities = all;
        }
        Ok(Predictions::from_probabilities(self.classes.clone(), probabilities))
    }

    fn require_estimable(&self, view: &View<'_>) -> Result<()> {
        self.columns.require_estimable(view)
    }

    fn warnings(&self) -> Vec<Warning> {
        let absent = self.absent();
        let absent = (!absent.is_empty()).then(|| {
            let message = format!(
                "no training row is of class {}, so its probability is 0",
                listing(&absent)
            );
            Warning::new(WarningKind::AbsentClass, message).with_names(absent)
        });
        absent.into_iter().chain(self.columns.warning()).collect()
    }
}

impl fmt::Display for LogisticFit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let classes: Vec<_> = self.modeled_classes().iter().map(Label::to_string).collect();
        let mut table = TextTable::new(["term".into()].iter().chain(&classes));
        let mut add_row = |name: String, values: Array1<f64>| {
            table.row([name].into_iter().chain(values.iter().map(|&value| significant(value, 6))));
        };
        add_row("(Intercept)".into(), self.intercepts());
        for (column, slopes) in self.coefficients().columns().into_iter().enumerate() {
            add_row(
                self.columns.name(column),
                slopes.mapv(|slope| self.columns.estimate(column, slope)),
            );
        }
        match classes.as_slice() {
            [class] => {
                write!(f, "Logistic regression for the log odds of {}\n{table}", printable(class))
            }
            _ => write!(f, "Multinomial logistic regression\n{table}"),
        }
    }
}
