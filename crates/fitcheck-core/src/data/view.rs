//! Training and test data as a view of the caller's.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ndarray::{Array2, ArrayRef2};

use super::{Classes, Rows, Target};
use crate::matrix::{Affine, SharedRows};
use crate::{Error, ErrorKind, Result, require};

/// Any two-dimensional `f64` array or view, in any memory layout: a row for each observation.
pub type Matrix = ArrayRef2<f64>;

/// Data that can be resampled, by taking [`View`]s of its rows.
pub trait Data: Sync + 'static {
    /// How many rows there are.
    fn row_count(&self) -> usize;
}

impl Data for Matrix {
    fn row_count(&self) -> usize {
        self.nrows()
    }
}

/// Some rows of the caller's data, with their weights and response. Nothing is copied.
///
/// A view of a matrix may also carry an [`Affine`] map, left there by a scaler or a PCA; read it
/// through [`to_array`](View::to_array), which applies the map.
pub struct View<'a, D: ?Sized = Matrix> {
    pub(crate) data: &'a D,
    pub(crate) rows: Rows,
    /// Indexed like `data`, as is `target`.
    pub(crate) weights: Option<&'a [f64]>,
    pub(crate) target: Option<&'a Target>,
    pub(crate) map: Option<Arc<Affine>>,
    pub(crate) names: Option<Arc<[String]>>,
    pub(crate) shared: Option<SharedRows>,
    cancel: Option<&'a AtomicBool>,
}

impl<D: ?Sized> Clone for View<'_, D> {
    fn clone(&self) -> Self {
        Self {
            rows: self.rows.clone(),
            map: self.map.clone(),
            names: self.names.clone(),
            shared: self.shared.clone(),
            ..*self
        }
    }
}

impl<'a, D: Data + ?Sized> View<'a, D> {
    /// All rows of `data`, unweighted and without a response.
    pub fn new(data: &'a D) -> Self {
        Self {
            data,
            rows: Rows::all(data.row_count()),
            weights: None,
            target: None,
            map: None,
            names: None,
            shared: None,
            cancel: None,
        }
    }

    /// Attaches one weight for each row of the underlying data, or removes the weights.
    pub fn with_weights(self, weights: Option<&'a [f64]>) -> Result<Self> {
        if let Some(weights) = weights {
            require::weights(weights, self.data.row_count())?;
        }
        Ok(Self { weights, shared: None, ..self })
    }

    /// Attaches one response for each row of the underlying data.
    pub fn with_target(self, target: &'a Target) -> Result<Self> {
        require::same_length(("the data", self.data.row_count()), ("the response", target.len()))?;
        Ok(Self { target: Some(target), shared: None, ..self })
    }

    /// Removes the response, so that a model asked to predict cannot see it.
    pub fn without_target(self) -> Self {
        Self { target: None, shared: None, ..self }
    }

    /// Makes fits to this view, and to views taken from it, stop once `flag` is set.
    pub fn cancelled_by(self, flag: &'a AtomicBool) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// Fails if the caller has cancelled the run. A long fit should ask now and then.
    pub fn check_cancelled(&self) -> Result<()> {
        match self.cancel.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            true => Err(Error::new(ErrorKind::Cancelled, "the run was cancelled", "run it again")),
            false => Ok(()),
        }
    }

    /// The view of the rows at `positions` in this one.
    pub fn subset(&self, positions: &Rows) -> Result<Self> {
        match positions.end() {
            end if end <= self.row_count() => Ok(self.at_rows(self.rows.pick(positions))),
            end => Err(Error::new(
                ErrorKind::InvalidValue,
                format!("there are only {} rows", self.row_count()),
                "count row indices from 0",
            )
            .at_row(end - 1)),
        }
    }

    /// The view without the `unwanted` rows of the underlying data.
    pub fn without_rows(&self, unwanted: &[usize]) -> Self {
        self.at_rows(self.rows.without(unwanted))
    }

    /// The view of other rows of the underlying data, which the caller has checked.
    pub(crate) fn at_rows(&self, rows: Rows) -> Self {
        Self { rows, shared: None, ..self.clone() }
    }

    /// The whole underlying data. Of it, only [`rows`](Self::rows) belong to the view.
    pub fn underlying(&self) -> &'a D {
        self.data
    }

    /// The view's rows, as indices into the underlying data.
    pub fn rows(&self) -> &Rows {
        &self.rows
    }

    /// How many rows the view has.
    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// The weights of the view's rows, if it has any.
    pub fn weights(&self) -> Option<Vec<f64>> {
        self.weights.map(|weights| self.rows.gather(weights))
    }

    /// The response of the view's rows.
    pub fn target(&self) -> Result<Target> {
        Ok(self.whole_target()?.gather(&self.rows))
    }

    /// Every class of the response, also those that these rows lack.
    pub fn classes(&self) -> Result<&'a Classes> {
        self.whole_target()?.classes()
    }

    /// The summed weight of each class among the view's rows.
    pub fn class_totals(&self) -> Result<Vec<f64>> {
        let codes = self.whole_target()?.codes()?;
        if self.weights.is_none() && self.classes()?.len() == 2 {
            // With two classes, the sum of the codes counts the second.
            let add = |(sum, any), row: usize| (sum + codes[row] as usize, any | codes[row]);
            if let (second, 0..=1) = self.rows.iter().fold((0, 0), add) {
                return Ok(vec![(self.row_count() - second) as f64, second as f64]);
            }
        }
        // Several tallies, so that successive rows of one class do not wait on each other.
        let mut tallies = vec![[0.0; 4]; self.classes()?.len()];
        let mut unknown = None;
        self.rows.iter().enumerate().for_each(|(position, row)| {
            match tallies.get_mut(codes[row] as usize) {
                Some(tally) => tally[position % 4] += self.weights.map_or(1.0, |w| w[row]),
                None => unknown = Some(row),
            }
        });
        match unknown {
            Some(row) => Err(require::not_finite(f64::NAN).at_row(row).within("the response")),
            None => Ok(tallies.iter().map(|tally| tally.iter().sum()).collect()),
        }
    }

    pub(crate) fn whole_target(&self) -> Result<&'a Target> {
        let remedy = "fit a step that needs one as part of a pipeline";
        self.target.ok_or_else(|| Error::new(ErrorKind::WrongType, "there is no response", remedy))
    }

    /// Whether the two look at the same data in the same way, whatever their rows.
    pub(crate) fn has_source_of(&self, other: &Self) -> bool {
        std::ptr::eq(self.data, other.data)
            && self.weights.map(<[f64]>::as_ptr) == other.weights.map(<[f64]>::as_ptr)
            && self.target.map(std::ptr::from_ref) == other.target.map(std::ptr::from_ref)
    }

    pub(crate) fn has_map_of(&self, other: &Self) -> bool {
        self.map.as_ref().map(Arc::as_ptr) == other.map.as_ref().map(Arc::as_ptr)
    }

    /// Calls `then` on a view of `written`, a matrix with one row for each row of this view.
    pub(crate) fn rewritten<T>(
        &self,
        written: &Array2<f64>,
        names: Option<Arc<[String]>>,
        then: impl FnOnce(View<'_>) -> T,
    ) -> Result<T> {
        require::same_length(
            ("a step's input", self.row_count()),
            ("its output", written.nrows()),
        )?;
        let weights = self.weights();
        let target = self.target.map(|target| target.gather(&self.rows));
        Ok(then(View {
            weights: weights.as_deref(),
            target: target.as_ref(),
            names,
            cancel: self.cancel,
            ..View::new(&**written)
        }))
    }
}
