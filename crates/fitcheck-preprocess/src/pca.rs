//! Principal component analysis.

use std::fmt;

use fitcheck_core::matrix::{Affine, Order, PrincipalAxes, share_moments};
use fitcheck_core::output::{TextTable, significant};
use fitcheck_core::{Error, ErrorKind, Matrix, Result, Transform, Transformer, View, require};
use ndarray::{Array1, Array2, ArrayViewMut1};
use serde::{Deserialize, Serialize};

/// Projects centred rows onto the directions of greatest variance.
///
/// ```text
/// scores = (x - mean) Vᵀ,   V = leading eigenvectors of the covariance matrix
/// ```
///
/// Columns are not scaled: put a [`StandardScaler`](crate::StandardScaler) first if their units
/// differ. Each component's largest loading is positive; a near tie goes to the first.
/// Reference: Jolliffe (2002), *Principal Component Analysis*, chapter 3.
///
/// ```
/// use fitcheck_preprocess::prelude::*;
///
/// let pca = Pca::new(1).fit(&ndarray::array![[0.0, 0.0], [3.0, 4.0], [6.0, 8.0]])?;
/// assert!((pca.explained_variance()[0] - 25.0).abs() < 1e-12);
/// assert!((pca.components()[[0, 1]] - 0.8).abs() < 1e-12);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Pca(Keep);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Keep {
    Count(usize),
    Share(f64),
    All,
}

impl Pca {
    /// Keeps this many components.
    pub fn new(components: usize) -> Self {
        Self(Keep::Count(components))
    }

    /// Keeps the fewest components that explain at least `share` of the variance, as in 0.95.
    pub fn explaining(share: f64) -> Self {
        Self(Keep::Share(share))
    }

    /// Keeps every component.
    pub fn all() -> Self {
        Self(Keep::All)
    }

    fn count(&self, ratios: &[f64]) -> Result<usize> {
        match self.0 {
            Keep::All => Ok(ratios.len()),
            Keep::Count(count) => {
                let wanted =
                    format!("1 to {}, which is all that these rows and columns hold", ratios.len());
                require::setting(
                    "the number of components",
                    count,
                    (1..=ratios.len()).contains(&count),
                    &wanted,
                )?;
                Ok(count)
            }
            Keep::Share(share) => {
                require::setting(
                    "the share of variance",
                    share,
                    share > 0.0 && share <= 1.0,
                    "a share above 0 and at most 1",
                )?;
                let mut explained = 0.0;
                let last = ratios.iter().position(|ratio| {
                    explained += ratio;
                    explained >= share - 1e-13
                });
                Ok(last.map_or(ratios.len(), |last| last + 1))
            }
        }
    }
}

impl fmt::Display for Pca {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Keep::Count(count) => write!(f, "PCA({count})"),
            Keep::Share(share) => write!(f, "PCA({share} of the variance)"),
            Keep::All => f.write_str("PCA"),
        }
    }
}

/// The components that a [`Pca`] learned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PcaFit {
    means: Array1<f64>,
    components: Array2<f64>,
    explained_variance: Array1<f64>,
    explained_variance_ratio: Array1<f64>,
}

impl Transformer for Pca {
    type Input = Matrix;
    type Transform = PcaFit;

    fn fit_view(&self, view: &View<'_>) -> Result<PcaFit> {
        require::at_least("the data", view.row_count(), 2)?;
        require::at_least("each row", view.column_count(), 1)?;
        let wanted = if let Keep::Count(count @ 1..) = self.0 { count } else { usize::MAX };
        let axes = PrincipalAxes::of(view, wanted)?;
        let (moments, total) = (axes.moments(), axes.moments().squares().sum());
        if total == 0.0 {
            let remedy = "give rows that differ";
            return Err(Error::new(ErrorKind::Degenerate, "every column is constant", remedy));
        }
        let mut ratios: Vec<f64> = axes.squares().iter().map(|squares| squares / total).collect();
        ratios.truncate(self.count(&ratios)?);
        let mut components = axes.leading(ratios.len());
        components.rows_mut().into_iter().for_each(fix_sign);
        // Weights count as copies of rows; where they average under 1, they are only proportions.
        let (weight, count) = (moments.weight(), moments.count() as f64);
        let divisor = weight - (weight / count).min(1.0);
        Ok(PcaFit {
            means: moments.means(),
            components,
            explained_variance: axes.squares()[..ratios.len()]
                .iter()
                .map(|squares| squares / divisor)
                .collect(),
            explained_variance_ratio: ratios.into(),
        })
    }

    fn same_settings(&self, other: &Self) -> bool {
        self == other
    }

    fn prepare(&self, views: &mut [View<'_>]) {
        share_moments(views, Order::Covariances);
    }
}

fn fix_sign(mut component: ArrayViewMut1<'_, f64>) {
    let largest = component.fold(0.0, |largest: f64, loading| largest.max(loading.abs()));
    let leader = component.iter().find(|loading| loading.abs() >= largest * (1.0 - 1e-8));
    if leader.is_some_and(|&loading| loading < 0.0) {
        component.mapv_inplace(|loading| 0.0 - loading);
    }
}

impl PcaFit {
    /// Each column's mean.
    pub fn means(&self) -> &Array1<f64> {
        &self.means
    }

    /// The loadings: a row of unit length for each component.
    pub fn components(&self) -> &Array2<f64> {
        &self.components
    }

    /// The variance along each component, with divisor n - 1.
    pub fn explained_variance(&self) -> &Array1<f64> {
        &self.explained_variance
    }

    /// Each component's share of the variance of all columns.
    pub fn explained_variance_ratio(&self) -> &Array1<f64> {
        &self.explained_variance_ratio
    }

    /// The rows, in the original columns, that have these `scores`.
    pub fn inverse_transform(&self, scores: &Matrix) -> Result<Array2<f64>> {
        let map =
            Affine::projection(Array1::zeros(self.components.nrows()), self.components.clone())?;
        View::new(scores).mapped(map.shifted(&self.means)?)?.to_finite_array()
    }

    fn apply<'a>(&self, view: &View<'a>) -> Result<View<'a>> {
        let names = (1..=self.components.nrows()).map(component_name).collect();
        view.mapped(Affine::projection(self.means.clone(), self.components.t().to_owned())?)?
            .with_names(names)
    }
}

fn component_name(number: usize) -> String {
    format!("PC{number}")
}

impl Transform for PcaFit {
    type Input = Matrix;

    fn transform_view(&self, view: &View<'_>) -> Result<Array2<f64>> {
        self.apply(view)?.to_finite_array()
    }

    fn compose<'a>(&self, view: &View<'a>) -> Result<Option<View<'a>>> {
        self.apply(view).map(Some)
    }
}

impl fmt::Display for PcaFit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = TextTable::new(["component", "variance", "share", "cumulative"]);
        let mut cumulative = 0.0;
        let components = self.explained_variance.iter().zip(&self.explained_variance_ratio);
        for (number, (&variance, share)) in (1..).zip(components) {
            cumulative += share;
            table.row([
                component_name(number),
                significant(variance, 4),
                format!("{share:.4}"),
                format!("{cumulative:.4}"),
            ]);
        }
        write!(f, "PCA of {} columns\n{table}", self.means.len())
    }
}
