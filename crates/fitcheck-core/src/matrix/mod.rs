//! Arithmetic on views of a matrix.

/// A shift and a linear map.
pub struct Affine;
#[derive(Clone)]
pub(crate) struct SharedRows;

impl crate::View<'_> {
    /// The view's rows as a new row-major matrix.
    pub fn to_array(&self) -> ndarray::Array2<f64> {
        self.data.select(ndarray::Axis(0), &self.rows.to_vec())
    }

    pub(crate) fn is_projected(&self) -> bool {
        false
    }
}
