//! A classifier and a pipeline step of your own, cross-validated and tuned like the built-in ones.

use fitcheck_core::estimator::Classification;
use fitcheck_core::prelude::*;
use fitcheck_core::{Classes, Matrix, Model, Predictions, View};
use fitcheck_validate::prelude::*;
use ndarray::{Array2, Axis};

/// Predicts the class whose mean is nearest.
struct NearestMean;

struct Means {
    classes: Classes,
    means: Array2<f64>,
}

impl Estimator for NearestMean {
    type Input = Matrix;
    type Kind = Classification;
    type Model = Means;

    fn fit_view(&self, view: &View<'_>) -> Result<Means> {
        let (x, y, totals) = (view.to_finite_array()?, view.target()?, view.class_totals()?);
        let weights = view.weights().unwrap_or(vec![1.0; x.nrows()]);
        let mut means = Array2::zeros((totals.len(), x.ncols()));
        for ((row, &class), weight) in x.outer_iter().zip(y.codes()?).zip(weights) {
            means.row_mut(class as usize).scaled_add(weight / totals[class as usize], &row);
        }
        // A class that these rows lack is never the nearest.
        for class in (0..totals.len()).filter(|&class| totals[class] == 0.0) {
            means.row_mut(class).fill(f64::INFINITY);
        }
        Ok(Means { classes: view.classes()?.clone(), means })
    }
}

impl Model for Means {
    type Input = Matrix;

    fn predict_view(&self, view: &View<'_>) -> Result<Predictions> {
        let x = view.to_finite_array()?;
        let nearest = x.outer_iter().map(|row| {
            let distances = (&self.means - &row).pow2().sum_axis(Axis(1));
            (0..).zip(distances).min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(class, _)| class)
        });
        let (codes, classes) = (nearest.collect(), self.classes.clone());
        Ok(Predictions::Classes { codes, classes, probabilities: None })
    }
}

/// Pulls this share of each column's training values in from either end.
struct Winsorise(f64);

#[derive(Clone)]
struct Limits(Vec<(f64, f64)>);

impl Transformer for Winsorise {
    type Input = Matrix;
    type Transform = Limits;

    fn fit_view(&self, view: &View<'_>) -> Result<Limits> {
        let x = view.to_finite_array()?;
        let limits = x
            .axis_iter(Axis(1))
            .map(|column| Ok((quantile(column, self.0)?, quantile(column, 1.0 - self.0)?)));
        Ok(Limits(limits.collect::<Result<_>>()?))
    }
}

impl Transform for Limits {
    type Input = Matrix;

    fn transform_view(&self, view: &View<'_>) -> Result<Array2<f64>> {
        let mut x = view.to_finite_array()?;
        for (mut column, &(low, high)) in x.axis_iter_mut(Axis(1)).zip(&self.0) {
            column.mapv_inplace(|value| value.max(low).min(high));
        }
        Ok(x)
    }
}

fn main() -> Result<()> {
    // Two classes a step apart in every column, under noise with wild outliers.
    let mut random = Random::new(1);
    let y: Vec<_> = (0..300).map(|row| ["near", "far"][row % 2]).collect();
    let x = Array2::from_shape_fn((300, 5), |(row, _)| {
        (row % 2) as f64 + 0.5 * random.normal() / random.normal()
    });

    let shares = [0.0, 0.05, 0.2];
    let search = Search::grid(shares, |share| Winsorise(share).then(NearestMean), 5, Accuracy);
    println!("{}\n", search.fit(&x, &y)?);
    println!(
        "{}",
        compare("tuned", &search).with("plain", &NearestMean).run(&x, &y, 10, Accuracy)?
    );
    Ok(())
}
