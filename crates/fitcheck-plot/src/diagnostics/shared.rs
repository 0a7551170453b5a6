//! The parts that linear and logistic diagnostics have in common.

use fitcheck_core::stats::{lowess_with, probplot};
use fitcheck_core::{Error, ErrorKind, Result};
use fitcheck_models::inference::Inference;

use crate::{Color, Figure, Layer, Plot};

/// How many of the most extreme rows are named.
const NAMED: usize = 3;

/// The pairs in which both numbers are finite.
fn finite(x: &[f64], y: &[f64]) -> (Vec<f64>, Vec<f64>) {
    x.iter().zip(y).filter(|(x, y)| x.is_finite() && y.is_finite()).unzip()
}

/// A row's name, its line in the file, or its index.
fn row_label(fit: &Inference, place: usize) -> String {
    let (table, row) = (fit.table(), fit.rows().at(place));
    match (table.row_names().and_then(|names| names.get(row)), table.line(row)) {
        (Some(name), _) => name.to_string(),
        (None, Some(line)) => format!("line {line}"),
        (None, None) => format!("row {row}"),
    }
}

/// A point for each row, with labels on those of the largest absolute `interest`.
pub(super) fn scatter(fit: &Inference, x: &[f64], y: &[f64], interest: &[f64]) -> Figure {
    let is_placed = |&i: &usize| x[i].is_finite() && y[i].is_finite() && interest[i].abs() > 0.0;
    let mut named = Vec::with_capacity(NAMED + 1);
    for place in (0..x.len()).filter(is_placed) {
        let rank = named.partition_point(|&i: &usize| interest[i].abs() >= interest[place].abs());
        named.insert(rank, place);
        named.truncate(NAMED);
    }
    let at = |values: &[f64]| named.iter().map(|&i| values[i]).collect::<Vec<_>>();
    let labels = Layer::labels(at(x), at(y), named.iter().map(|&i| row_label(fit, i)));
    Figure::new().with(Layer::points(x, y)).with(labels.color(Color::GRAY))
}

/// Adds a lowess line. It has no robust passes, so that it follows the mean, as the model should.
pub(super) fn smoothed(figure: Figure, x: &[f64], y: &[f64]) -> Figure {
    let (x, y) = finite(x, y);
    let line = lowess_with(x, y, 2.0 / 3.0, 0).map(|smooth| Layer::line(smooth.x, smooth.y));
    line.map(|line| line.color(Color::RED)).into_iter().fold(figure, Figure::with)
}

/// The values of `column` at the rows of the fit; NaN where it has none.
pub(super) fn numbers_of(fit: &Inference, column: &str) -> Result<Vec<f64>> {
    Ok(fit.rows().gather(&fit.table().column(column)?.to_numbers()?))
}

/// The label of each row of the fit, if `column` is text.
pub(super) fn levels_of(fit: &Inference, column: &str) -> Result<Option<Vec<String>>> {
    let column = fit.table().column(column)?;
    let label = |row| column.get(row).map_or_else(|| "NA".into(), |label| label.to_string());
    Ok(column.to_numbers().is_err().then(|| fit.rows().iter().map(label).collect()))
}

/// The error for a picture of residuals, if the fit leaves none.
pub(super) fn require_residuals(residuals: &[f64]) -> Result<()> {
    match residuals.iter().any(|residual| residual.is_finite()) {
        true => Ok(()),
        false => Err(Error::new(
            ErrorKind::Undefined,
            "the fit passes through every row",
            "drop terms or add rows",
        )),
    }
}

pub(super) fn normal_qq(mut residuals: Vec<f64>, name: &str) -> Result<Figure> {
    require_residuals(&residuals)?;
    residuals.retain(|residual| residual.is_finite());
    let figure = probplot(residuals)?.plot().title("Normal QQ plot").y_label(name);
    Ok(figure.subtitle("Normal errors stay within the band"))
}

/// `residuals` must be those that Cook's distance is made of.
pub(super) fn leverage(fit: &Inference, residuals: &[f64], name: &str) -> Result<Figure> {
    require_residuals(residuals)?;
    let (leverage, rank) = (fit.leverage(), fit.rank() as f64);
    let most = finite(leverage, residuals).0.into_iter().fold(0.0, f64::max);
    let steps: Vec<_> = (1..=120).map(|step| (most * f64::from(step) / 100.0).min(1.0)).collect();
    let contour = |(distance, side): (f64, f64)| {
        let heights = steps.iter().map(|h| side * (distance * rank * (1.0 - h) / h).sqrt());
        let color = if distance < 1.0 { Color::ORANGE } else { Color::RED };
        let line = Layer::line(&steps, heights).backdrop().dashed().color(color);
        line.name(format!("Cook's distance {distance}"))
    };
    let contours = [(0.5, 1.0), (0.5, -1.0), (1.0, 1.0), (1.0, -1.0)].map(contour);
    let figure =
        scatter(fit, leverage, residuals, &fit.cooks_distance()).with(Layer::horizontal(0.0));
    Ok(contours
        .into_iter()
        .fold(figure, Figure::with)
        .title("Residuals against leverage")
        .subtitle("A row beyond a contour sways the fit")
        .axis_labels("Leverage", name))
}
