//! Maps that a view can carry instead of a written matrix.

use ndarray::{Array1, Array2, Axis};

use crate::{Result, require};

/// The map `x ↦ (x - centre) L + shift` on rows, where `L` scales or projects.
///
/// The centre is kept apart from the shift, so that a large offset cancels before it can
/// round anything.
#[derive(Clone, Debug)]
pub struct Affine {
    pub(crate) centre: Array1<f64>,
    pub(crate) linear: Linear,
    pub(crate) shift: Array1<f64>,
}

#[derive(Clone, Debug)]
pub(crate) enum Linear {
    /// A factor for each column.
    Scale(Array1<f64>),
    /// A row for each input and a column for each output.
    Project(Array2<f64>),
}

impl Affine {
    /// Subtracts `centre` and multiplies each column by its factor, which must not be zero.
    pub fn scaling(centre: Array1<f64>, factors: Array1<f64>) -> Result<Self> {
        require::columns(factors.len(), centre.len())?;
        for &factor in &factors {
            require::setting(
                "a scale factor",
                factor,
                factor.is_normal(),
                "a finite, non-zero one",
            )?;
        }
        Ok(Self { shift: Array1::zeros(centre.len()), centre, linear: Linear::Scale(factors) })
    }

    /// Subtracts `centre` and multiplies by `matrix`, which has a row for each input column.
    pub fn projection(centre: Array1<f64>, matrix: Array2<f64>) -> Result<Self> {
        require::columns(matrix.nrows(), centre.len())?;
        Ok(Self { shift: Array1::zeros(matrix.ncols()), centre, linear: Linear::Project(matrix) })
    }

    /// Adds `shift` to the output.
    pub fn shifted(self, shift: &Array1<f64>) -> Result<Self> {
        require::columns(shift.len(), self.shift.len())?;
        Ok(Self { shift: self.shift + shift, ..self })
    }

    pub(crate) fn identity(columns: usize) -> Self {
        let zeros = Array1::zeros(columns);
        Self { centre: zeros.clone(), linear: Linear::Scale(Array1::ones(columns)), shift: zeros }
    }

    /// The factor on each column, unless the map projects.
    pub(crate) fn factors(&self) -> Option<&Array1<f64>> {
        match &self.linear {
            Linear::Scale(factors) => Some(factors),
            Linear::Project(_) => None,
        }
    }

    /// The image of a point.
    pub(crate) fn of(&self, point: &[f64]) -> Array1<f64> {
        self.of_centred(&(&ndarray::aview1(point) - &self.centre))
    }

    /// The factors of a map that does not project, and the point that it takes to 0.
    pub(crate) fn factors_and_zero(&self) -> (&Array1<f64>, Array1<f64>) {
        let factors = self.factors().expect("projected views are written out first");
        (factors, &self.centre - &self.shift / factors)
    }

    /// The image of a point that has already had the centre subtracted.
    pub(crate) fn of_centred(&self, centred: &Array1<f64>) -> Array1<f64> {
        &self.shift
            + match &self.linear {
                Linear::Scale(factors) => centred * factors,
                Linear::Project(matrix) => centred.dot(matrix),
            }
    }

    /// How large each output could be, were each input that far from the centre.
    pub(crate) fn reach(&self, gaps: &Array1<f64>) -> Array1<f64> {
        match &self.linear {
            Linear::Scale(factors) => gaps.abs() * factors.abs(),
            Linear::Project(matrix) => gaps.abs().dot(&matrix.abs()),
        }
    }

    /// This map and then `next`, whose input size the caller has checked.
    pub(crate) fn then(&self, next: &Self) -> Self {
        let linear = match (&self.linear, &next.linear) {
            (Linear::Scale(a), Linear::Scale(b)) => Linear::Scale(a * b),
            (Linear::Scale(a), Linear::Project(b)) => {
                Linear::Project(b * &a.view().insert_axis(Axis(1)))
            }
            (Linear::Project(a), Linear::Scale(b)) => Linear::Project(a * b),
            (Linear::Project(a), Linear::Project(b)) => Linear::Project(a.dot(b)),
        };
        let shift = next.of_centred(&(&self.shift - &next.centre));
        Self { centre: self.centre.clone(), linear, shift }
    }
}
