//! Tests and residuals that check a fit's assumptions.

mod auxiliary;
mod binary;
mod durbin_watson;

use fitcheck_core::{Error, ErrorKind, Result, WarningKind};

pub use self::{binary::ResidualBin, durbin_watson::Alternative};
use super::Inference;

fn undefined(test: &str, reason: &str, remedy: &str) -> Error {
    Error::new(ErrorKind::Undefined, format!("the {test} test is undefined: {reason}"), remedy)
}

impl Inference {
    /// Refuses a `test` of residuals that are only rounding, or have under `least` degrees of freedom.
    fn require_residuals(&self, test: &str, least: usize) -> Result<()> {
        if self.df_residual() < least {
            let reason = format!("it needs {least} more rows than coefficients");
            return Err(undefined(test, &reason, "drop terms or add rows"));
        }
        match self.warnings.iter().any(|warning| warning.kind == WarningKind::PerfectFit) {
            true => {
                Err(undefined(test, "the fit is exact", "check that no predictor is the response"))
            }
            false => Ok(()),
        }
    }
}
