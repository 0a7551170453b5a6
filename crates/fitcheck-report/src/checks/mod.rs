//! One judgement for each kind of finding.

mod calibration;
mod classes;
mod collinearity;
mod curvature;
mod duplicates;
mod influence;
mod judgement;
mod leak;
mod missing;
mod performance;
mod residuals;
mod spread;
mod words;

use fitcheck_core::{Error, ErrorKind, Task};
use fitcheck_models::inference::{Inference, Lm};
use fitcheck_validate::CrossValidation;

pub(crate) use self::{
    calibration::calibration_bins,
    collinearity::inflations,
    judgement::Outcome,
    words::{counted, quoted},
};
use self::{judgement::Judgement, words::percent};
use crate::FindingId;
use crate::study::{Reference, Study};

/// Why a check was not run.
pub(crate) struct Skip(pub(crate) String);

type Checked<T = Judgement> = Result<T, Skip>;

impl From<Error> for Skip {
    fn from(error: Error) -> Self {
        Self(words::sentence(error.problem()))
    }
}

fn skip<T>(reason: &str) -> Checked<T> {
    Err(Skip(reason.into()))
}

pub(crate) fn run(id: FindingId, study: &Study) -> Checked {
    match id {
        FindingId::TargetLeak => leak::judge(study),
        FindingId::DuplicateRows => duplicates::judge(study),
        FindingId::DroppedRows => missing::judge(study),
        FindingId::NoBetterThanBaseline => performance::baseline(study),
        FindingId::Overfitting => performance::overfitting(study),
        FindingId::Separation => classes::separation(study),
        FindingId::Nonlinearity => curvature::judge(study),
        FindingId::InfluentialRows => influence::judge(study),
        FindingId::Collinearity => collinearity::judge(study),
        FindingId::Heteroscedasticity => spread::judge(study),
        FindingId::NonNormalResiduals => residuals::normality(study),
        FindingId::Autocorrelation => residuals::independence(study),
        FindingId::Miscalibration => calibration::judge(study),
        FindingId::ClassImbalance => classes::imbalance(study),
    }
}

/// With fewer degrees of freedom than this, residuals show nothing.
const LEAST_DF: usize = 5;

/// What the checks need, or the reason to give for its absence.
impl Study {
    fn require_classes(&self) -> Checked<()> {
        match self.task() {
            Task::Classification => Ok(()),
            Task::Regression => skip("Applies to classifiers only."),
        }
    }

    fn residuals(&self) -> Checked<&Reference> {
        let reference = match &self.reference {
            Err(error) if error.kind() == ErrorKind::Separation => {
                return skip("Needs the fit without a penalty, which separation rules out.");
            }
            reference => reference.as_ref().map_err(Error::clone)?,
        };
        match reference.single() {
            Some(fit) if fit.df_residual() < LEAST_DF => {
                skip(&format!("Needs {LEAST_DF} more rows than coefficients."))
            }
            Some(fit) if leak::is_exact(fit) => skip("The fit is exact, so it has no residuals."),
            _ => Ok(reference),
        }
    }

    fn single_fit(&self) -> Checked<&Inference> {
        if self.classes.len() > 2 {
            return skip("Applies to numbers and to two classes only.");
        }
        Ok(self.residuals()?.single().expect("only three classes or more are fitted in pairs"))
    }

    fn linear_fit(&self) -> Checked<&Lm> {
        match self.task() {
            Task::Regression => match self.residuals()? {
                Reference::Linear(fit) => Ok(fit),
                _ => unreachable!("numbers are fitted by least squares"),
            },
            Task::Classification => skip("Applies to linear models only."),
        }
    }

    fn cross_validation(&self) -> Checked<&CrossValidation> {
        self.validation.as_ref().or(skip("Needs cross-validation, which could not be run."))
    }
}
