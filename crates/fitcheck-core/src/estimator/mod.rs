//! The traits that models and pipeline steps implement.
//!
//! Settings and what was learned from data are different types: an [`Estimator`] yields a
//! [`Model`], and a [`Transformer`] yields a [`Transform`].

mod feed;
mod fitted;
mod model;
mod optional;
mod step;
mod then;

pub(crate) use self::feed::group;

pub use self::{
    feed::{Fed, Feeder},
    fitted::{Classification, Classifier, EitherTask, Fitted, Kind, Labeled, Regression},
    model::{Estimator, Job, Model, Sink},
    step::{Learns, Transform, Transformer},
    then::{Then, ThenFit},
};
