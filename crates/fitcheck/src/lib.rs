#![doc = include_str!("../README.md")]

pub use fitcheck_core::*;
pub use fitcheck_formula as formula;
pub use fitcheck_models as models;
#[cfg(feature = "plot")]
pub use fitcheck_plot as plot;
pub use fitcheck_preprocess as preprocess;
#[cfg(feature = "report")]
pub use fitcheck_report as report;
pub use fitcheck_table as table;
pub use fitcheck_validate as validate;

/// The names that most programs need.
pub mod prelude {
    pub use fitcheck_core::prelude::*;
    pub use fitcheck_formula::prelude::*;
    pub use fitcheck_models::prelude::*;
    #[cfg(feature = "plot")]
    pub use fitcheck_plot::prelude::*;
    pub use fitcheck_preprocess::prelude::*;
    #[cfg(feature = "report")]
    pub use fitcheck_report::prelude::*;
    pub use fitcheck_table::prelude::*;
    pub use fitcheck_validate::prelude::*;
    pub use ndarray::{Array1, Array2, array};
}
