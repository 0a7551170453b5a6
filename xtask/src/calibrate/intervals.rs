//! Coverage of the cross-validation interval, and false rejections of the paired test.
//!
//! Predictors are normal, so the true score of each fitted model has a closed form.

use std::f64::consts::{E, SQRT_2, TAU};
use std::ops::Range;

use fitcheck::output::TextTable;
use fitcheck::prelude::*;
use fitcheck::stats::normal_cdf;
use fitcheck::validate::{CrossValidation, Score};
use fitcheck::{Matrix, View, WarningKind};
use rayon::prelude::*;

const RUNS: u64 = 2000;
const FOLDS: usize = 10;
const LEAST_COVERAGE: f64 = 0.92;
const MOST_WIDTH: f64 = 1.5;
const MOST_REJECTIONS: f64 = 0.07;

/// Rows and columns.
type Shape = (usize, usize);

const SHAPES: [Shape; 6] = [(50, 2), (50, 10), (100, 6), (200, 20), (500, 10), (2000, 20)];

/// Prints the figures and returns the goals that they miss.
pub(super) fn run() -> anyhow::Result<Vec<String>> {
    let mut report = Report::default();
    for accuracy in [0.7, 0.95] {
        let mut runs = Vec::new();
        for shape in SHAPES {
            let gap = gap_for(shape, accuracy)?;
            runs.push(simulate(shape, |random| classify(shape, gap, random))?);
        }
        report.coverage(&format!("accuracy {accuracy}"), &runs, &[Accuracy, LogLoss])?;
    }
    for noise in [Noise::Normal, Noise::T5, Noise::LogNormal] {
        let runs = SHAPES.map(|shape| simulate(shape, |random| regress(shape, noise, random)));
        let goals = if noise == Noise::LogNormal { vec![] } else { vec![Rmse] };
        report.coverage(noise.name(), &runs.into_iter().collect::<Result<Vec<_>>>()?, &goals)?;
    }
    for repeats in [1, 3] {
        report.rejections(repeats)?;
    }
    for (title, table) in &report.tables {
        println!("{title}\n{table}\n");
    }
    Ok(report.missed)
}

fn simulate<T: Send>(
    shape: Shape,
    run: impl Fn(&mut Random) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let seed = (shape.0 * 100 + shape.1) as u64;
    (0..RUNS).into_par_iter().map(|index| run(&mut Random::stream(seed, index))).collect()
}

/// A cross-validation's scores, and the true ones of the model fitted to all rows.
struct Trial {
    scores: Vec<Score>,
    truths: Vec<f64>,
    is_warned: bool,
}

impl Trial {
    fn new(cv: CrossValidation, truths: Vec<f64>) -> Self {
        let is_warned = cv.warnings.iter().any(|w| w.kind == WarningKind::HeavyTailedLoss);
        Self { scores: cv.metrics, truths, is_warned }
    }
}

/// Two equally likely classes, whose means lie `gap` either side of zero along the diagonal.
fn two_classes((rows, columns): Shape, gap: f64, random: &mut Random) -> (Array2<f64>, Vec<bool>) {
    let y: Vec<_> = (0..rows).map(|_| random.uniform() < 0.5).collect();
    let step = gap / (columns as f64).sqrt();
    let value = |(row, _)| random.normal() + if y[row] { step } else { -step };
    (Array2::from_shape_fn((rows, columns), value), y)
}

/// The true accuracy, log loss, ROC area and F1 of the logistic fit to these rows.
fn classifier_truths(x: &Matrix, y: &[bool], gap: f64) -> Result<Vec<f64>> {
    let fit = LogisticRegression::new().fit(x, y)?;
    let (slopes, intercept) = (fit.coefficients(), fit.intercepts()[0]);
    let (signal, spread) =
        (slopes.sum() * gap / (x.ncols() as f64).sqrt(), slopes.pow2().sum().sqrt());
    // Within each class, the margin by which the fit is right is normal about one of these.
    let margins = [signal + intercept, signal - intercept];
    let [recall, specificity] = margins.map(|margin| normal_cdf(margin / spread));
    let loss = |margin: f64| {
        let term = |z: f64| (-(margin + spread * z)).exp().ln_1p() * (-z * z / 2.0).exp();
        (-160..=160).map(|step| term(f64::from(step) / 20.0)).sum::<f64>() / 20.0 / TAU.sqrt()
    };
    Ok(vec![
        (recall + specificity) / 2.0,
        (loss(margins[0]) + loss(margins[1])) / 2.0,
        normal_cdf(SQRT_2 * signal / spread),
        2.0 * recall / (2.0 + recall - specificity),
    ])
}

/// The gap at which fitted models have this accuracy on average.
fn gap_for(shape: Shape, accuracy: f64) -> Result<f64> {
    let (mut low, mut high) = (0.0f64, 4.0);
    for _ in 0..10 {
        let gap = low.midpoint(high);
        let pilot = |seed| {
            let (x, y) = two_classes(shape, gap, &mut Random::new(seed));
            Ok(classifier_truths(&x, &y, gap)?[0])
        };
        match mean((0..50).map(pilot).collect::<Result<Vec<_>>>()?)? < accuracy {
            true => low = gap,
            false => high = gap,
        }
    }
    Ok(high)
}

fn classify(shape: Shape, gap: f64, random: &mut Random) -> Result<Trial> {
    let (x, y) = two_classes(shape, gap, random);
    let metrics = [Accuracy, LogLoss, RocAuc, F1];
    let cv = cross_validate(&LogisticRegression::new(), &x, &y, FOLDS, metrics)?;
    Ok(Trial::new(cv, classifier_truths(&x, &y, gap)?))
}

/// Errors of mean 0 and variance 1.
#[derive(Clone, Copy, PartialEq)]
enum Noise {
    Normal,
    T5,
    LogNormal,
}

impl Noise {
    fn name(self) -> &'static str {
        match self {
            Self::Normal => "normal errors",
            Self::T5 => "t(5) errors",
            Self::LogNormal => "log-normal errors",
        }
    }

    fn draw(self, random: &mut Random) -> f64 {
        let z = random.normal();
        match self {
            Self::Normal => z,
            Self::T5 => z * (3.0 / (0..5).map(|_| random.normal().powi(2)).sum::<f64>()).sqrt(),
            Self::LogNormal => (z.exp() - E.sqrt()) / (E * (E - 1.0)).sqrt(),
        }
    }
}

/// A plane with equal slopes that explains half the variance.
fn plane(shape: Shape, noise: Noise, random: &mut Random) -> (Array2<f64>, Vec<f64>) {
    let x = Array2::from_shape_simple_fn(shape, || random.normal());
    let y = x.outer_iter().map(|row| row.sum() / (shape.1 as f64).sqrt() + noise.draw(random));
    let y = y.collect();
    (x, y)
}

fn regress(shape: Shape, noise: Noise, random: &mut Random) -> Result<Trial> {
    let (x, y) = plane(shape, noise, random);
    let fit = LinearRegression::new().fit(&x, &y)?;
    let misses = &fit.coefficients() - (shape.1 as f64).sqrt().recip();
    let squared_error = 1.0 + fit.intercept().powi(2) + misses.pow2().sum();
    let cv = cross_validate(&LinearRegression::new(), &x, &y, FOLDS, [Rmse, R2])?;
    Ok(Trial::new(cv, vec![squared_error.sqrt(), 1.0 - squared_error / 2.0]))
}

/// A step that keeps some columns.
#[derive(Clone)]
struct Keep(Range<usize>);

impl Transformer for Keep {
    type Input = Matrix;
    type Transform = Self;

    fn fit_view(&self, _: &View<'_>) -> Result<Self> {
        Ok(self.clone())
    }
}

impl Transform for Keep {
    type Input = Matrix;

    fn transform_view(&self, view: &View<'_>) -> Result<Array2<f64>> {
        Ok(view.columns(self.0.clone()))
    }

    fn same_output(&self, other: &Self, _: &Matrix) -> bool {
        self.0 == other.0
    }
}

/// The p-values for one model on either half of the columns, which are equally informative.
fn true_nulls(shape: Shape, repeats: usize, random: &mut Random) -> Result<Vec<f64>> {
    let halves = [Keep(0..shape.1 / 2), Keep(shape.1 / 2..shape.1)];
    let folds = Folds::new(FOLDS).repeats(repeats);
    let (x, y) = plane(shape, Noise::Normal, random);
    let [left, right] = halves.clone().map(|half| half.then(LinearRegression::new()));
    let mut tests = compare("left", &left).with("right", &right).run(&x, &y, &folds, Rmse)?.tests;
    let (x, y) = two_classes(shape, 1.0, random);
    let [left, right] = halves.map(|half| half.then(LogisticRegression::new()));
    let both = compare("left", &left).with("right", &right);
    tests.extend(both.run(&x, &y, &folds, [Accuracy, LogLoss])?.tests);
    Ok(tests.iter().map(|test| test.p_value).collect())
}

#[derive(Default)]
struct Report {
    tables: Vec<(&'static str, TextTable)>,
    missed: Vec<String>,
}

impl Report {
    /// Adds a row, with a cell for each shape, to the table with this title.
    fn add(&mut self, title: &'static str, name: &str, cells: impl Iterator<Item = String>) {
        let index = self.tables.iter().position(|table| table.0 == title).unwrap_or_else(|| {
            let shapes = SHAPES.map(|(rows, columns)| format!("{rows} x {columns}"));
            self.tables.push((title, TextTable::new([String::new()].into_iter().chain(shapes))));
            self.tables.len() - 1
        });
        self.tables[index].1.row([name.to_owned()].into_iter().chain(cells));
    }

    fn percentages(&mut self, title: &'static str, name: &str, shares: &[f64]) {
        self.add(title, name, shares.iter().map(|share| format!("{:.1}", 100.0 * share)));
    }

    fn demand(&mut self, goal: &str, name: &str, figures: &[f64], is_met: impl Fn(f64) -> bool) {
        let misses = figures.iter().zip(SHAPES).filter(|&(&figure, _)| !is_met(figure));
        self.missed
            .extend(misses.map(|(figure, shape)| format!("{name}, {shape:?}: {goal} {figure}")));
    }

    fn coverage(&mut self, data: &str, runs: &[Vec<Trial>], goals: &[Metric]) -> Result<()> {
        let by_shape = |test: &dyn Fn(&Trial) -> bool| -> Vec<f64> {
            runs.iter().map(|trials| share(trials, test)).collect()
        };
        // The corrected t-interval's half-width for each unit of the folds' standard deviation.
        let folds = FOLDS as f64;
        let reach = Distribution::t(folds - 1.0)?.quantile(0.975)? * (2.0 * folds - 1.0).sqrt()
            / (folds - 1.0);
        for (index, Score { metric, .. }) in runs[0][0].scores.iter().enumerate() {
            let name = format!("{metric}, {data}");
            let covers = |trial: &Trial| {
                let truth = trial.truths[index];
                trial.scores[index]
                    .interval
                    .is_some_and(|(low, high)| low <= truth && truth <= high)
            };
            let t_covers = |trial: &Trial| {
                let score = &trial.scores[index];
                (score.mean - trial.truths[index]).abs() <= reach * score.std
            };
            let width = |trials: &Vec<Trial>| {
                let scores = trials.iter().map(|trial| &trial.scores[index]);
                let own = scores.clone().filter_map(|score| score.interval).map(|i| i.1 - i.0);
                let t = scores.map(|score| 2.0 * reach * score.std).filter(|width| !width.is_nan());
                Ok(median(own.collect::<Vec<_>>())? / median(t.collect::<Vec<_>>())?)
            };
            let (coverage, widths) =
                (by_shape(&covers), runs.iter().map(width).collect::<Result<Vec<_>>>()?);
            self.percentages("Coverage of the 95% interval, %", &name, &coverage);
            let cells = widths.iter().map(|width| format!("{width:.2}"));
            self.add("Median width over the corrected t-interval's", &name, cells);
            self.percentages(
                "Coverage of the corrected t-interval, %",
                &name,
                &by_shape(&t_covers),
            );
            if goals.contains(metric) {
                self.demand("coverage", &name, &coverage, |share| share >= LEAST_COVERAGE);
                self.demand("relative width", &name, &widths, |width| width <= MOST_WIDTH);
            }
            if *metric == Rmse {
                let warned = by_shape(&|trial| trial.is_warned);
                self.percentages("Runs with a heavy-tail warning, %", data, &warned);
                let misled = by_shape(&|trial| !trial.is_warned && !covers(trial));
                self.percentages("Runs that miss the true RMSE with no warning, %", data, &misled);
            }
        }
        Ok(())
    }

    fn rejections(&mut self, repeats: usize) -> Result<()> {
        let runs = SHAPES.map(|shape| simulate(shape, |random| true_nulls(shape, repeats, random)));
        let runs = runs.into_iter().collect::<Result<Vec<_>>>()?;
        for (index, metric) in [Rmse, Accuracy, LogLoss].iter().enumerate() {
            let name = format!("{metric}, {repeats} x {FOLDS} folds");
            let rates: Vec<_> = runs.iter().map(|all| share(all, |p| p[index] < 0.05)).collect();
            self.percentages("True nulls that the paired test rejects at 5%, %", &name, &rates);
            self.demand("rejection rate", &name, &rates, |rate| rate <= MOST_REJECTIONS);
        }
        Ok(())
    }
}

fn share<T>(items: &[T], test: impl Fn(&T) -> bool) -> f64 {
    items.iter().filter(|item| test(item)).count() as f64 / items.len() as f64
}
