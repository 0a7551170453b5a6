//! Pictures, from the data to the bytes of a file.

use fitcheck::prelude::*;

use super::Answer;
use crate::Inputs;

/// The width and height that the PNG's header gives.
fn png(figure: Figure) -> Answer {
    let bytes = figure.to_png()?;
    Ok(bytes[16..24].as_chunks().0.iter().map(|&side| u32::from_be_bytes(side).into()).collect())
}

fn scatter(inputs: &Inputs) -> Figure {
    Figure::new().with(Layer::points(inputs.second(), &inputs.y))
}

pub(crate) fn scatter_png(inputs: &Inputs) -> Answer {
    png(scatter(inputs))
}

pub(crate) fn scatter_svg(inputs: &Inputs) -> Answer {
    Ok(vec![scatter(inputs).to_svg()?.matches("</svg>").count() as f64])
}

pub(crate) fn line_png(inputs: &Inputs) -> Answer {
    png(Figure::new().with(Layer::line(0..inputs.y.len(), &inputs.y)))
}

pub(crate) fn histogram_png(inputs: &Inputs) -> Answer {
    png(Figure::new().with(Layer::histogram(&inputs.y)))
}

pub(crate) fn qq_png(inputs: &Inputs) -> Answer {
    png(probplot(&inputs.y)?.plot().size(640, 440))
}

pub(crate) fn roc_png(inputs: &Inputs) -> Answer {
    png(roc_curve(&inputs.labels, inputs.second())?.plot().size(640, 440))
}

pub(crate) fn diagnostics_png(inputs: &Inputs) -> Answer {
    png(inputs.prepared(|| lm("y ~ .", &inputs.table))?.clone().plot().size(960, 720))
}
