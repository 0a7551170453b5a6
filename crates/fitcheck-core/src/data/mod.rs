//! Data on its way into and out of an estimator.

mod columns;
mod dataset;
mod label;
mod predictions;
mod rows;
mod target;
mod view;

pub use self::{
    columns::Columns,
    dataset::Dataset,
    label::{Classes, Label, LabelType, encode_labels},
    predictions::Predictions,
    rows::Rows,
    target::{Response, Target, Task},
    view::{Data, Matrix, View},
};
