//! `lm` and `logit`: formulas, with the tables that R prints.
//!
//! Invariant: a value that is undefined is NaN. It prints as `NA` and serialises as `null`.
//! Invariant: what takes a pass over the rows is computed when it is first asked for.

mod anova;
mod arguments;
mod checks;
mod coefficients;
mod collinearity;
mod fit;
mod frame;
mod linear;
mod logit;
mod summary;

pub use self::{
    anova::{Anova, AnovaRow},
    arguments::{ToFormula, Weights},
    checks::{Alternative, ResidualBin},
    coefficients::{Coefficient, Coefficients, Robust},
    collinearity::{Inflation, Inflations},
    fit::Inference,
    linear::{Lm, lm, lm_matrix, lm_weighted},
    logit::{Logit, logit, logit_weighted},
    summary::{LmSummary, LogitSummary},
};

pub(crate) mod prelude {
    pub use super::{Robust, lm, lm_matrix, lm_weighted, logit, logit_weighted};
}
