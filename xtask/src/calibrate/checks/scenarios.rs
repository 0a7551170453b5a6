//! Simulated data: models that are right, and models with one planted fault.

use fitcheck::prelude::*;
use fitcheck::report::FindingId::{self, *};

use self::Kind::{Linear, Logistic};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Linear,
    Logistic,
}

/// A data set in the making. It starts as four independent normal predictors, one of no effect.
pub(super) struct Draft {
    kind: Kind,
    random: Random,
    x: Vec<Vec<f64>>,
    /// The mean, or the log odds.
    signal: Vec<f64>,
    /// What is added to the signal: normal, or logistic and then cut at 0.
    noise: Vec<f64>,
    others: Vec<Column>,
    copies: usize,
    formula: &'static str,
    check: Check<'static>,
}

pub(super) type Change = fn(&mut Draft);

impl Draft {
    /// R² is about 0.6, and the area under the ROC curve about 0.87.
    pub(super) fn new(kind: Kind, n: usize, mut random: Random) -> Self {
        let x: Vec<_> = (0..4).map(|_| random.normals(n)).collect();
        let strength = if kind == Linear { 1.0 } else { 1.5 };
        let signal = (0..n).map(|i| strength * (x[0][i] + 0.6 * x[1][i] - 0.5 * x[2][i])).collect();
        let noise = match kind {
            Linear => random.normals(n),
            Logistic => (0..n).map(|_| (1.0 / random.uniform() - 1.0).ln()).collect(),
        };
        let check = Check::new().curve_sizes(0);
        Self {
            kind,
            random,
            x,
            signal,
            noise,
            others: Vec::new(),
            copies: 0,
            formula: "y ~ .",
            check,
        }
    }

    pub(super) fn report(self) -> Result<Report> {
        let predictors = (1..).zip(&self.x).map(|(j, x)| Column::new(format!("x{j}"), x));
        let y = Column::new("y", self.response());
        let table = Table::from_columns(predictors.chain(self.others.iter().cloned()).chain([y]))?;
        let originals = self.n() - self.copies;
        self.check.run(self.formula, &table.select_rows((0..originals).chain(0..self.copies))?)
    }

    fn n(&self) -> usize {
        self.signal.len()
    }

    fn response(&self) -> Vec<f64> {
        let cut = |sum: f64| if self.kind == Linear { sum } else { f64::from(sum > 0.0) };
        self.signal.iter().zip(&self.noise).map(|(signal, noise)| cut(signal + noise)).collect()
    }

    fn add(&mut self, term: impl Fn(&[Vec<f64>], usize) -> f64) {
        (0..self.n()).for_each(|i| self.signal[i] += term(&self.x, i));
    }

    fn spread(&mut self, factor: impl Fn(&[Vec<f64>], usize) -> f64) {
        (0..self.n()).for_each(|i| self.noise[i] *= factor(&self.x, i));
    }

    fn draw(&mut self, mut one: impl FnMut(&mut Random) -> f64) -> Vec<f64> {
        (0..self.n()).map(|_| one(&mut self.random)).collect()
    }

    fn add_noise_predictors(&mut self, count: usize) {
        let n = self.n();
        self.x.extend((0..count).map(|_| self.random.normals(n)));
    }

    /// A standard normal series with this correlation between neighbours.
    fn series(&mut self, correlation: f64) -> Vec<f64> {
        let mut last = self.random.normal();
        self.draw(|random| {
            last = correlation * last + (1.0 - correlation * correlation).sqrt() * random.normal();
            last
        })
    }

    fn collinear(&mut self) {
        self.x[3] = self.x[0].iter().zip(&self.x[3]).map(|(a, b)| 0.97 * a + 0.243 * b).collect();
    }

    fn blank_out(&mut self) {
        self.x[1].iter_mut().take(75).for_each(|x| *x = f64::NAN);
    }
}

/// Designs under which the checked model is the true one.
pub(super) const CORRECT: &[(&str, Change)] = &[
    ("normal", |_| ()),
    ("mixed", |d| {
        let n = d.n();
        let skewed = d.draw(|random| (0.6 * random.normal()).exp());
        let group: Vec<_> = (0..n).map(|_| d.random.below(3)).collect();
        d.add(|x, i| 0.4 * (skewed[i] - 1.2) + 0.4 * (group[i] as f64 - 1.0) + 0.5 * x[2][i]);
        d.x = vec![d.x[0].clone(), d.x[1].clone(), skewed];
        d.others.push(Column::new("g", group.iter().map(|&level| ["a", "b", "c"][level])));
    }),
    ("discrete", |d| {
        let step = |x: f64| x.round().clamp(-2.0, 2.0);
        d.x.iter_mut().flatten().for_each(|x| *x = step(*x));
        let strength = if d.kind == Linear { 1.0 } else { 1.5 };
        d.signal.fill(0.0);
        d.add(|x, i| strength * (x[0][i] + 0.6 * x[1][i] - 0.5 * x[2][i]));
    }),
    ("curved", |d| {
        d.add(|x, i| 0.3 * (x[0][i].powi(2) - 1.0) + 0.3 * x[1][i] * x[2][i]);
        d.x[0].iter_mut().for_each(|x| *x += 10.0);
        d.formula = "y ~ x1 + I(x1^2) + x2 * x3";
    }),
    ("many", |d| d.add_noise_predictors((d.n() / 20).clamp(4, 30) - 4)),
];

/// The number of rows at which faults are planted.
pub(super) const FAULTY_ROWS: usize = 500;

/// Each fault, with the finding that should name it.
pub(super) const FAULTS: &[(Kind, FindingId, &str, Change)] = &[
    (Linear, Nonlinearity, "0.25 x1² omitted", |d| d.add(|x, i| 0.25 * x[0][i].powi(2))),
    (Linear, Nonlinearity, "0.25 x4² omitted", |d| d.add(|x, i| 0.25 * x[3][i].powi(2))),
    (Linear, Nonlinearity, "0.5 x1 x2 omitted", |d| d.add(|x, i| 0.5 * x[0][i] * x[1][i])),
    (Linear, Heteroscedasticity, "error SD is exp(0.3 x1)", |d| {
        d.spread(|x, i| (0.3 * x[0][i]).exp());
    }),
    (Linear, Heteroscedasticity, "error SD doubles where x4 > 0", |d| {
        d.spread(|x, i| if x[3][i] > 0.0 { 2.0 } else { 1.0 });
    }),
    (Linear, NonNormalResiduals, "t errors, 3 df", |d| {
        d.noise = d.draw(|r| r.normal() / r.normals(3).iter().map(|z| z * z).sum::<f64>().sqrt());
    }),
    (Linear, NonNormalResiduals, "gamma errors, skewness 1", |d| {
        d.noise = d.draw(|r| (0..4).map(|_| -0.5 * r.uniform().ln()).sum());
    }),
    (Linear, Autocorrelation, "AR(1) errors, 0.3", |d| d.noise = d.series(0.3)),
    (Linear, InfluentialRows, "one row with x4 = 6 and an error of 8 SD", |d| {
        (d.x[3][7], d.noise[7]) = (6.0, 8.0);
    }),
    (Linear, Collinearity, "two predictors correlate at 0.97", Draft::collinear),
    (Linear, Overfitting, "100 useless predictors", |d| d.add_noise_predictors(100)),
    (Linear, NoBetterThanBaseline, "no signal", |d| d.signal.fill(0.0)),
    (Linear, DuplicateRows, "5% of rows are copies", |d| d.copies = 25),
    (Linear, TargetLeak, "a predictor is y, with 5% noise", |d| {
        let noise = d.draw(|random| 0.08 * random.normal());
        d.x[3] = d.response().iter().zip(noise).map(|(y, noise)| y + noise).collect();
    }),
    (Linear, DroppedRows, "15% of rows lack x2", Draft::blank_out),
    (Logistic, Nonlinearity, "0.6 x4² omitted", |d| d.add(|x, i| 0.6 * (x[3][i].powi(2) - 1.0))),
    (Logistic, Nonlinearity, "0.75 x1² omitted", |d| d.add(|x, i| 0.75 * (x[0][i].powi(2) - 1.0))),
    (Logistic, Autocorrelation, "AR(1) latent errors, 0.7", |d| {
        d.noise = d.series(0.7).iter().map(|z| 1.7 * z).collect();
    }),
    (Logistic, InfluentialRows, "one row of class 0 with x1 = 10", |d| {
        (d.x[0][7], d.signal[7]) = (10.0, -100.0);
    }),
    (Logistic, Collinearity, "two predictors correlate at 0.97", Draft::collinear),
    (Logistic, Separation, "a level of 25 rows, all of class 1", |d| {
        d.signal[..].iter_mut().step_by(20).for_each(|signal| *signal = 100.0);
        d.others.push(Column::new("g", (0..d.n()).map(|i| if i % 20 == 0 { "b" } else { "a" })));
    }),
    (Logistic, Miscalibration, "C = 0.01 halves the log odds", |d| {
        d.check = d.check.clone().pipeline(Pipeline::new(LogisticRegression::new().c(0.01)));
    }),
    (Logistic, Miscalibration, "balanced class weights, 25% positives", |d| {
        d.add(|_, _| -1.75);
        let model = LogisticRegression::new().class_weights(ClassWeights::Balanced);
        d.check = d.check.clone().pipeline(model);
    }),
    (Logistic, ClassImbalance, "10% positives", |d| d.add(|_, _| -3.3)),
    (Logistic, Overfitting, "60 useless predictors", |d| d.add_noise_predictors(60)),
    (Logistic, NoBetterThanBaseline, "no signal", |d| d.signal.fill(0.0)),
    (Logistic, DuplicateRows, "5% of rows are copies", |d| d.copies = 25),
    (Logistic, TargetLeak, "a predictor is y, wrong in 1% of rows", |d| {
        let flip = |(i, y): (usize, &f64)| if i % 100 == 0 { 1.0 - y } else { *y };
        d.x[3] = d.response().iter().enumerate().map(flip).collect();
    }),
    (Logistic, DroppedRows, "15% of rows lack x2", Draft::blank_out),
];
