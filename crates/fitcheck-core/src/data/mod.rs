//! Data on its way into and out of an estimator.

mod columns;
mod copy;
mod dataset;
mod label;
mod predictions;
mod rows;
mod target;
mod view;

pub use self::{
    columns::Columns,
    copy::CopyRows,
    dataset::Dataset,
    label::{Classes, Label, LabelType, encode_labels},
    predictions::{Predicted, Predictions},
    rows::Rows,
    target::{Response, Target, Task},
    view::{Data, Matrix, View},
};
