//! Counts, means and centred cross-products that merge.

use ndarray::{Array1, Array2, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use super::affine::{Affine, Linear};
use crate::kernels::vectorized;
use crate::{Error, ErrorKind, Result, require};

/// Which [`Moments`] to compute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Each column's sum of squares.
    Variances,
    /// Every pair of columns' sum of products.
    Covariances,
    /// The same, with the numeric response as a last column.
    WithResponse,
}

/// The count, weight, means and centred cross-products of some rows.
///
/// The moments of two sets of rows [`merge`](Self::merge) into those of their union:
///
/// ```text
/// C = C₁ + C₂ + δ δᵀ w₁ w₂ / (w₁ + w₂),   δ = mean₂ - mean₁
/// ```
///
/// Reference: Chan, Golub and LeVeque (1983), *The American Statistician* 37(3), 242-247.
///
/// ```
/// use fitcheck_core::{View, matrix::Order};
/// use ndarray::array;
///
/// let mut moments = View::new(&*array![[1.0], [2.0]]).moments(Order::Variances)?;
/// moments.merge(&View::new(&*array![[6.0]]).moments(Order::Variances)?)?;
/// assert_eq!((moments.means()[0], moments.squares()[0]), (3.0, 14.0));
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Parts", into = "Parts")]
pub struct Moments(pub(super) Parts);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Parts {
    pub(super) count: usize,
    pub(super) weight: f64,
    /// A mean is `origin + offset`, unrounded: rounding it would spoil δ under a large offset.
    pub(super) origin: Vec<f64>,
    pub(super) offset: Vec<f64>,
    /// The diagonal alone, or the whole square.
    pub(super) products: Vec<f64>,
}

impl From<Moments> for Parts {
    fn from(moments: Moments) -> Self {
        moments.0
    }
}

impl TryFrom<Parts> for Moments {
    type Error = Error;

    fn try_from(parts: Parts) -> Result<Self> {
        let size = parts.origin.len();
        require::columns(parts.offset.len(), size)?;
        if parts.products.len() != size {
            require::columns(parts.products.len(), size * size)?;
        }
        Ok(Self(parts))
    }
}

impl Moments {
    /// How many rows have a positive weight.
    pub fn count(&self) -> usize {
        self.0.count
    }

    /// The summed weight of the rows.
    pub fn weight(&self) -> f64 {
        self.0.weight
    }

    /// Each column's mean.
    pub fn means(&self) -> Array1<f64> {
        self.0.origin.iter().zip(&self.0.offset).map(|(origin, offset)| origin + offset).collect()
    }

    /// Each column's sum of squares about its mean: exactly 0 for a constant column.
    pub fn squares(&self) -> Array1<f64> {
        let step = if self.is_square() { self.columns() + 1 } else { 1 };
        self.0.products.iter().step_by(step).map(|square| square.max(0.0)).collect()
    }

    /// The sums of products about the means, unless only variances were computed.
    pub fn products(&self) -> Option<ArrayView2<'_, f64>> {
        ArrayView2::from_shape((self.columns(), self.columns()), &self.0.products).ok()
    }

    /// Becomes the moments of its own rows and those of `other` together.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        require::columns(other.columns(), self.columns())?;
        if self.0.products.len() != other.0.products.len() {
            let problem = "the moments are of different orders";
            return Err(Error::new(ErrorKind::ShapeMismatch, problem, "compute both the same way"));
        }
        self.absorb(other);
        Ok(())
    }

    pub(super) fn absorb(&mut self, other: &Self) {
        if other.0.weight == 0.0 && other.is_finite() {
            return;
        }
        if self.0.weight == 0.0 && self.is_finite() {
            return self.clone_from(other);
        }
        let is_square = self.is_square();
        let (ours, theirs) = (&mut self.0, &other.0);
        let gap =
            |j: usize| (theirs.origin[j] - ours.origin[j]) + (theirs.offset[j] - ours.offset[j]);
        let gaps: Vec<f64> = (0..ours.origin.len()).map(gap).collect();
        let share = theirs.weight / (ours.weight + theirs.weight);
        let factor = ours.weight * share;
        let size = gaps.len().max(1);
        let rows = ours.products.chunks_exact_mut(size).zip(theirs.products.chunks_exact(size));
        vectorized(
            #[inline(always)]
            || {
                for ((sums, added), &row_gap) in rows.zip(&gaps) {
                    for ((sum, added), &gap) in sums.iter_mut().zip(added).zip(&gaps) {
                        *sum += added + factor * (gap * if is_square { row_gap } else { gap });
                    }
                }
            },
        );
        ours.offset.iter_mut().zip(&gaps).for_each(|(offset, gap)| *offset += share * gap);
        ours.weight += theirs.weight;
        ours.count += theirs.count;
    }

    pub(crate) fn columns(&self) -> usize {
        self.0.origin.len()
    }

    fn is_square(&self) -> bool {
        self.0.products.len() != self.columns()
    }

    pub(super) fn is_finite(&self) -> bool {
        self.0.products.iter().chain(&self.0.offset).all(|value| value.is_finite())
    }

    /// How far each true mean lies from `point`, with no rounding of the mean.
    pub(crate) fn means_from(&self, point: &Array1<f64>) -> Array1<f64> {
        let parts = self.0.origin.iter().zip(&self.0.offset);
        parts.zip(point).map(|((origin, offset), point)| (origin - point) + offset).collect()
    }

    /// Keeps the first `columns`, and their products only if `square`.
    pub(super) fn narrowed(mut self, columns: usize, square: bool) -> Self {
        let size = self.columns();
        if !square {
            self.0.products = self.squares().iter().take(columns).copied().collect();
        } else if columns < size {
            let rows = self.0.products.chunks(size).take(columns);
            self.0.products = rows.flat_map(|row| &row[..columns]).copied().collect();
        }
        self.0.origin.truncate(columns);
        self.0.offset.truncate(columns);
        self
    }

    /// The moments after `map` is applied to the leading columns. A projection needs products.
    pub(super) fn mapped(self, map: &Affine) -> Self {
        let (inputs, size) = (map.centre.len(), self.columns());
        let means = map.of_centred(&self.means_from(&map.centre));
        let outputs = means.len();
        let products = match &map.linear {
            Linear::Scale(factors) => {
                let factors: Vec<_> = (0..size).map(|j| *factors.get(j).unwrap_or(&1.0)).collect();
                let mut products = self.0.products.clone();
                for (row, &row_factor) in products.chunks_mut(size.max(1)).zip(&factors) {
                    for (product, &factor) in row.iter_mut().zip(&factors) {
                        *product *= factor * if self.is_square() { row_factor } else { factor };
                    }
                }
                products
            }
            Linear::Project(matrix) => {
                let extended = Array2::from_shape_fn((size, outputs + size - inputs), |(i, j)| {
                    *matrix.get([i, j]).unwrap_or(&f64::from(i >= inputs && j >= outputs))
                });
                let products = self.products().expect("a projection is given products");
                let mapped = extended.t().dot(&products.dot(&extended));
                mapped.axis_iter(Axis(0)).flatten().copied().collect()
            }
        };
        let Parts { count, weight, origin, offset, .. } = self.0;
        let origin = means.iter().chain(&origin[inputs..]).copied().collect();
        let offset = vec![0.0; outputs].iter().chain(&offset[inputs..]).copied().collect();
        Self(Parts { count, weight, origin, offset, products })
    }
}
