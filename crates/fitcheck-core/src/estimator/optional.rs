//! A step that may be switched off, for pipelines chosen at run time.

use std::sync::Arc;

use ndarray::Array2;

use super::{Learns, Transform, Transformer};
use crate::{Matrix, Result, View, Warning};

/// `None` passes its input on unchanged.
impl<S: Transformer<Input = Matrix>> Transformer for Option<S> {
    type Input = Matrix;
    type Transform = Option<S::Transform>;

    fn fit_view(&self, view: &View<'_>) -> Result<Self::Transform> {
        self.as_ref().map(|step| step.fit_view(view)).transpose()
    }

    fn same_settings(&self, other: &Self) -> bool {
        match (self, other) {
            (Some(step), Some(other)) => step.same_settings(other),
            _ => self.is_none() && other.is_none(),
        }
    }

    fn prepare(&self, views: &mut [View<'_>]) {
        if let Some(step) = self {
            step.prepare(views);
        }
    }

    fn learns(&self, view: &View<'_>) -> Result<Learns> {
        self.as_ref().map_or(Ok(Learns::Nothing), |step| step.learns(view))
    }
}

impl<T: Transform<Input = Matrix>> Transform for Option<T> {
    type Input = Matrix;

    fn transform_view(&self, view: &View<'_>) -> Result<Array2<f64>> {
        self.as_ref().map_or_else(|| Ok(view.to_array()), |step| step.transform_view(view))
    }

    fn compose<'a>(&self, view: &View<'a>) -> Result<Option<View<'a>>> {
        self.as_ref().map_or_else(|| Ok(Some(view.clone())), |step| step.compose(view))
    }

    fn output_names(&self, view: &View<'_>) -> Option<Arc<[String]>> {
        self.as_ref()?.output_names(view)
    }

    fn warnings(&self) -> Vec<Warning> {
        self.as_ref().map_or_else(Vec::new, T::warnings)
    }
}
