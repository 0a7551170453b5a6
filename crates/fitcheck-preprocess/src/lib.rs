//! Label encoding, scaling, PCA and imputation, as steps of a pipeline.
//!
//! Invariant: a step learns only from the rows of the view that it is fitted to.

mod imputer;
mod labels;
mod pca;
mod scaler;

pub use crate::{
    imputer::{Imputer, ImputerFit},
    labels::LabelEncoder,
    pca::{Pca, PcaFit},
    scaler::{ScalerFit, StandardScaler},
};

/// The names that most programs need.
pub mod prelude {
    pub use fitcheck_core::{Transform, Transformer};

    pub use crate::{Imputer, LabelEncoder, Pca, StandardScaler};
}
