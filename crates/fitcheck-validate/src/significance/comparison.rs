//! Paired comparison of estimators on the same folds.

use std::fmt;

use fitcheck_core::data::Dataset;
use fitcheck_core::output::{TextTable, p_value};
use fitcheck_core::{Data, Error, ErrorKind, Estimator, Response, Result, Task, View};
use fitcheck_core::{Warning, WarningKind, require};
use serde::Serialize;

use super::CorrectedT;
use crate::run::{Candidates, Fits, Lineup, merged_warnings};
use crate::{CrossValidation, Metric, Score, Splitter, Validation, text};

/// Starts a comparison: `compare("a", &a).with("b", &b).run(&x, &y, 10, Rmse)`.
///
/// The estimators may differ in type. All are fitted to the same folds of the rows that all can
/// use, and are scored on the same rows. Each pair gets the corrected resampled t-test of its
/// differences `d` in `J` folds:
///
/// ```text
/// t = mean(d) / sqrt((1/J + test rows / training rows) var(d))    on J - 1 degrees of freedom
/// ```
///
/// Reference: Nadeau and Bengio (2003), *Machine Learning* 52, 239-281.
///
/// ```
/// # use fitcheck_models::prelude::*;
/// # use fitcheck_validate::prelude::*;
/// # let x = ndarray::Array2::from_shape_fn((40, 1), |(row, _)| row as f64);
/// # let y: Vec<f64> = (0..40).map(|row| (row + [2, 0, 0, 2][row % 4]) as f64).collect();
/// let line = LinearRegression::new();
/// let result = compare("line", &line).with("mean", &MeanBaseline).run(&x, &y, 10, Rmse)?;
/// assert!(result.tests[0].difference < 0.0 && result.tests[0].p_value < 0.001);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn compare<E: Estimator, L>(name: impl Into<String>, estimator: &E) -> Compare<'_, E, L> {
    Compare { names: vec![name.into()], first: estimator, others: Vec::new() }
}

/// The estimators to [`compare`]. `L`, the type of the labels, is inferred.
pub struct Compare<'a, E: Estimator, L> {
    names: Vec<String>,
    first: &'a E,
    others: Vec<&'a dyn Rival<E::Input, L>>,
}

/// An estimator of any type.
trait Rival<D: Data + ?Sized, L> {
    fn predicts(&self) -> Task;
    fn join(&self, dataset: &mut Dataset<'_, D, L>) -> Result<()>;
    fn on<'a>(&'a self, view: View<'a, D>) -> Box<dyn Fits + 'a>;
}

impl<E: Estimator, L> Rival<E::Input, L> for E {
    fn predicts(&self) -> Task {
        self.task()
    }

    fn join(&self, dataset: &mut Dataset<'_, E::Input, L>) -> Result<()> {
        dataset.admit(self)
    }

    fn on<'a>(&'a self, view: View<'a, E::Input>) -> Box<dyn Fits + 'a> {
        Box::new(Candidates::one(self, view))
    }
}

impl<'a, E: Estimator, L> Compare<'a, E, L> {
    /// Adds another estimator.
    pub fn with(
        mut self,
        name: impl Into<String>,
        estimator: &'a impl Estimator<Input = E::Input>,
    ) -> Self {
        self.names.push(name.into());
        self.others.push(estimator);
        self
    }

    /// Cross-validates the estimators, and tests each pair under each metric.
    pub fn run(
        &self,
        x: &E::Input,
        y: &(impl Response<E::Input, Label = L> + ?Sized),
        splitter: impl Splitter,
        metrics: impl AsRef<[Metric]>,
    ) -> Result<Comparison> {
        self.run_with(x, y, &Validation::new(splitter, metrics))
    }

    /// [`run`](Self::run) with the options of `validation`.
    pub fn run_with(
        &self,
        x: &E::Input,
        y: &(impl Response<E::Input, Label = L> + ?Sized),
        validation: &Validation<'_>,
    ) -> Result<Comparison> {
        require::at_least("the list of estimators", self.names.len(), 2)?;
        let mut dataset = validation.dataset(self.first, x, y)?;
        for (other, name) in self.others.iter().zip(&self.names[1..]) {
            if other.predicts() != self.first.task() {
                let problem = "a classifier cannot be compared with a regressor";
                return Err(Error::new(ErrorKind::WrongType, problem, "use one kind").within(name));
            }
            other.join(&mut dataset).map_err(|error| error.within(name))?;
        }
        let all = [self.first as &dyn Rival<_, L>].into_iter().chain(self.others.iter().copied());
        let lineup = Lineup(all.map(|rival| rival.on(validation.view(&dataset))).collect());
        Comparison::new(validation, &lineup, &self.names, dataset.warning())
    }
}

/// The result of [`compare`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// How many rows were used.
    pub n: usize,
    /// Each estimator's own results, in the order given.
    pub models: Vec<Compared>,
    /// The test of each pair, metric after metric.
    pub tests: Vec<PairedTest>,
    /// The warnings of all estimators, each thing once.
    pub warnings: Vec<Warning>,
}

/// One estimator of a [`Comparison`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Compared {
    /// The name it was given.
    pub name: String,
    /// Its cross-validation.
    #[serde(flatten)]
    pub result: CrossValidation,
}

/// The corrected resampled t-test of two estimators; NaN where undefined.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PairedTest {
    /// The metric.
    pub metric: Metric,
    /// The name of the earlier estimator.
    pub first: String,
    /// The name of the later one.
    pub second: String,
    /// The mean over folds of the first's score minus the second's.
    pub difference: f64,
    /// Its 95% confidence interval.
    pub interval: Option<(f64, f64)>,
    /// The t statistic.
    pub statistic: f64,
    /// Its degrees of freedom.
    pub df: usize,
    /// The two-sided p-value.
    pub p_value: f64,
    /// The p-value allowing for the number of pairs under this metric, by Holm's method.
    pub adjusted_p_value: f64,
}

impl Comparison {
    fn new(
        validation: &Validation<'_>,
        fits: &dyn Fits,
        names: &[String],
        dropped: Option<Warning>,
    ) -> Result<Self> {
        let (results, test_to_train) = validation.cross_validate_each(fits, names, dropped)?;
        let warnings: Vec<_> = results.iter().map(|result| result.warnings.clone()).collect();
        let mut warnings = merged_warnings(&warnings, names);
        let named = names.iter().cloned().zip(results);
        let models: Vec<_> = named.map(|(name, result)| Compared { name, result }).collect();
        let mut tests = Vec::new();
        for metric in 0..validation.metrics.len() {
            let start = tests.len();
            for (index, first) in models.iter().enumerate() {
                for second in &models[index + 1..] {
                    tests.push(PairedTest::new([first, second], metric, test_to_train)?);
                }
            }
            adjust(&mut tests[start..]);
        }
        for PairedTest { metric, first, second, .. } in tests.iter().filter(|t| t.p_value.is_nan())
        {
            let message = format!(
                "{first} and {second} cannot be tested on {metric}, which takes differences that \
                 vary over two or more folds"
            );
            warnings.push(Warning::new(WarningKind::UndefinedScore, message));
        }
        Ok(Self { n: models[0].result.n, models, tests, warnings })
    }
}

impl PairedTest {
    fn new(pair: [&Compared; 2], metric: usize, test_to_train: f64) -> Result<Self> {
        let [first, second] = pair.map(|model| &model.result.metrics[metric]);
        // Two forms of one model differ by rounding alone, which is no evidence.
        let difference =
            |(a, b): (&f64, &f64)| if (a - b).abs() <= 1e-11 * a.abs() { 0.0 } else { a - b };
        let differences: Vec<_> = first.scores.iter().zip(&second.scores).map(difference).collect();
        let t = CorrectedT::new(&differences, test_to_train);
        let (statistic, p_value) = t.test()?;
        Ok(Self {
            metric: first.metric.clone(),
            first: pair[0].name.clone(),
            second: pair[1].name.clone(),
            difference: t.mean,
            interval: t.interval()?,
            statistic,
            df: t.df,
            p_value,
            adjusted_p_value: p_value,
        })
    }
}

/// Holm (1979), *Scandinavian Journal of Statistics* 6, 65-70.
fn adjust(tests: &mut [PairedTest]) {
    let mut tests: Vec<_> = tests.iter_mut().filter(|test| !test.p_value.is_nan()).collect();
    tests.sort_by(|a, b| a.p_value.total_cmp(&b.p_value));
    let mut adjusted: f64 = 0.0;
    for (left, test) in (1..=tests.len()).rev().zip(tests) {
        adjusted = adjusted.max(left as f64 * test.p_value).min(1.0);
        test.adjusted_p_value = adjusted;
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let first = &self.models[0].result;
        write!(f, "Comparison on {} rows by {}", self.n, first.splitter)?;
        let shown = if self.models.len() > 2 { 6 } else { 5 };
        for (index, Score { metric, .. }) in first.metrics.iter().enumerate() {
            let scores = self.models.iter().map(|m| (m.name.clone(), &m.result.metrics[index]));
            let header = ["pair", "difference", "95% interval", "t", "p", "adjusted p"];
            let mut pairs = TextTable::new(&header[..shown]);
            for test in self.tests.iter().filter(|test| test.metric == *metric) {
                let cells = [
                    format!("{} minus {}", test.first, test.second),
                    text::number(test.difference),
                    text::interval(test.interval),
                    text::number(test.statistic),
                    p_value(test.p_value),
                    p_value(test.adjusted_p_value),
                ];
                pairs.row(&cells[..shown]);
            }
            write!(f, "\n\n{}\n\n{pairs}", Score::table(&metric.to_string(), scores))?;
        }
        text::warnings(f, &self.warnings)
    }
}
