//! A drawn problem: awkward columns, a response, weights, folds and a pipeline.

use std::fmt;

use fitcheck::prelude::*;
use fitcheck::{Model, Predictions, View};
use ndarray::Axis;

pub(super) const FOLDS: usize = 4;

#[derive(Clone)]
pub(super) struct Case {
    /// Multiples of 2⁻²⁰, so that adding an offset rounds nothing.
    pub(super) x: Array2<f64>,
    pub(super) y: Vec<f64>,
    pub(super) weights: Option<Vec<f64>>,
    pub(super) folds: Vec<usize>,
    pub(super) pipeline: Pipeline,
    /// 0 for a regression.
    pub(super) classes: usize,
    /// Alpha, or 1/C.
    pub(super) penalty: f64,
    pub(super) shapes: Vec<Shape>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Shape {
    Normal,
    HeavyTailed,
    Skewed,
    RareDummy,
    Count,
    NearCopy,
    Copy,
}

pub(super) fn pick<T: Copy>(random: &mut Random, items: &[T]) -> T {
    items[random.below(items.len())]
}

impl Shape {
    fn draw(self, random: &mut Random, rows: usize, previous: f64) -> f64 {
        let value = match self {
            Self::Normal => random.normal(),
            Self::HeavyTailed => random.normal() / random.normal(),
            Self::Skewed => (2.0 * random.normal()).exp(),
            Self::RareDummy => f64::from(random.below(rows) < 5),
            Self::Count => random.below(3) as f64,
            Self::NearCopy => previous + 1e-3 * random.normal(),
            Self::Copy => 1.0 - 2.0 * previous,
        };
        (value * 1_048_576.0).round() / 1_048_576.0
    }
}

impl Case {
    pub(super) fn draw(seed: u64) -> Self {
        use Shape::*;
        let random = &mut Random::new(seed);
        let all = [Normal, Normal, Normal, HeavyTailed, Skewed, RareDummy, Count, NearCopy, Copy];
        let shapes: Vec<_> = (0..=random.below(8)).map(|_| pick(random, &all)).collect();
        let rows = pick(random, &[shapes.len() + 4, 40, 40, 150, 150, 1400]) + random.below(9);
        let rows = if seed % 64 == 63 { 24_000 } else { rows };
        let mut x = Array2::zeros((rows, shapes.len()));
        for mut row in x.rows_mut() {
            let mut previous = 0.0;
            for (cell, shape) in row.iter_mut().zip(&shapes) {
                previous = shape.draw(random, rows, previous);
                *cell = previous;
            }
        }
        // The strongest signal all but separates the classes.
        let slopes = Array1::from(random.normals(shapes.len())) * pick(random, &[0.1, 1.0, 8.0]);
        let classes = pick(random, &[0, 0, 2, 2, 3]);
        let respond = |score: &f64| match (score + random.normal(), classes) {
            (value, 0) => value,
            (value, 2) => f64::from(value > 0.0),
            (value, _) => f64::from(value > -0.5) + f64::from(value > 0.5),
        };
        let y = x.dot(&slopes).iter().map(respond).collect();
        let spread = pick(random, &[0.0, 0.0, 1.0, 4.0]);
        let weights = random.normals(rows).iter().map(|z| (spread * z).exp()).collect();
        let penalty = pick(random, &[0.0, 0.0, 1e-3, 1.0]);
        let pipeline = match classes {
            0 => Pipeline::new(Ridge::new(penalty)),
            _ => Pipeline::new(LogisticRegression::new().c(1.0 / penalty)),
        };
        let scale = random.below(2) == 0;
        Self {
            pipeline: pipeline.scale(scale).pca((random.below(4) == 0).then(Pca::all)),
            folds: (0..rows).map(|row| row % FOLDS).collect(),
            weights: (spread > 0.0).then_some(weights),
            x,
            y,
            classes,
            penalty,
            shapes,
        }
    }

    pub(super) fn at_rows(&self, rows: &[usize]) -> Self {
        let gather = |values: &Vec<f64>| rows.iter().map(|&row| values[row]).collect();
        Self {
            x: self.x.select(Axis(0), rows),
            y: gather(&self.y),
            weights: self.weights.as_ref().map(gather),
            folds: rows.iter().map(|&row| self.folds[row]).collect(),
            ..self.clone()
        }
    }

    /// What the fit to all rows predicts for `x`, whatever pattern a row breaks.
    pub(super) fn predict(&self, x: &Array2<f64>) -> Result<Vec<f64>> {
        let fit = match &self.weights {
            Some(weights) => self.pipeline.fit_weighted(&self.x, &self.y, weights),
            None => self.pipeline.fit(&self.x, &self.y),
        };
        Ok(numbers(&fit?.predict_view(&View::new(&**x))?))
    }

    pub(super) fn validation(&self) -> Validation<'_> {
        let metric = if self.classes == 0 { Rmse } else { Brier };
        let validation = Validation::new(GivenFolds::by_row(&self.folds), metric);
        match &self.weights {
            Some(weights) => validation.weights(weights),
            None => validation,
        }
    }

    /// The score of each fold.
    pub(super) fn scores(&self) -> Result<Vec<f64>> {
        Ok(self.validation().cross_validate(&self.pipeline, &self.x, &self.y)?.scores.clone())
    }
}

/// The predicted numbers, or the probabilities row after row.
pub(super) fn numbers(predictions: &Predictions) -> Vec<f64> {
    match predictions.probabilities() {
        Ok(probabilities) => probabilities.iter().copied().collect(),
        Err(_) => predictions.numbers().unwrap().to_vec(),
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { x, shapes, classes, pipeline, weights, .. } = self;
        let heaviest = weights.iter().flatten().fold(1.0, |most, &weight| weight.max(most));
        write!(
            f,
            "{} rows of {shapes:?}, {classes} classes, weights to {heaviest:.0}, {pipeline}",
            x.nrows()
        )
    }
}
