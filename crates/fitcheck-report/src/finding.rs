//! What a check can conclude.

use std::fmt;
use std::str::FromStr;

use fitcheck_core::output::{p_value, significant};
use fitcheck_core::stats::TestResult;
use fitcheck_core::{Error, ErrorKind, Label, Result};
use serde::{Serialize, Serializer};

macro_rules! finding_ids {
    ($($(#[$doc:meta])* $id:ident $key:literal $subject:literal $title:literal,)*) => {
        /// The name of a check, and of what it finds. It prints and serialises in snake case.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum FindingId {
            $($(#[$doc])* $id,)*
        }

        impl FindingId {
            /// Every check, in the order of a report: causes come before their symptoms.
            pub const ALL: &[Self] = &[$(Self::$id),*];

            /// The key, what the check is about, and what it means to fail it.
            pub(crate) fn words(self) -> [&'static str; 3] {
                match self {
                    $(Self::$id => [$key, $subject, $title],)*
                }
            }
        }
    };
}

finding_ids! {
    /// One predictor all but gives the response away.
    TargetLeak "target_leak" "Leaks" "A predictor may give the answer away",
    /// More rows repeat others than chance explains.
    DuplicateRows "duplicate_rows" "Duplicate rows" "Rows are duplicated",
    /// Rows with missing values were left out.
    DroppedRows "dropped_rows" "Missing values" "Rows were left out",
    /// Out of sample, the model does no better than a constant.
    NoBetterThanBaseline "no_better_than_baseline" "Baseline" "No better than a constant",
    /// The model does much worse on new rows than on its own.
    Overfitting "overfitting" "Overfitting" "The model overfits",
    /// The predictors split the classes, so only a penalty keeps the coefficients finite.
    Separation "separation" "Separation" "The classes are separated",
    /// Single rows move the fit.
    InfluentialRows "influential_rows" "Influence" "Single rows sway the fit",
    /// The residuals follow a curve.
    Nonlinearity "nonlinearity" "Linearity" "The model misses a curve",
    /// Predictors repeat each other.
    Collinearity "collinearity" "Collinearity" "Predictors overlap",
    /// The spread of the residuals changes.
    Heteroscedasticity "heteroscedasticity" "Constant spread" "The errors' spread is uneven",
    /// The residuals are skewed, or their tails are too heavy or too light.
    NonNormalResiduals "non_normal_residuals" "Normal errors" "The errors are not normal",
    /// The residuals of neighbouring rows are correlated.
    Autocorrelation "autocorrelation" "Independence" "Neighbouring rows are not independent",
    /// Predicted probabilities do not come true as often as they say.
    Miscalibration "miscalibration" "Calibration" "The probabilities are off",
    /// A class is rare.
    ClassImbalance "class_imbalance" "Class balance" "A class is rare",
}

impl fmt::Display for FindingId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.words()[0])
    }
}

impl Serialize for FindingId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// How much a [`Finding`] matters, in rising order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// Worth knowing.
    Note,
    /// Some of the model's output will mislead.
    Warning,
    /// The model should not be used as it is.
    Problem,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Problem => "problem",
        })
    }
}

impl FromStr for Severity {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let all = [Self::Note, Self::Warning, Self::Problem];
        all.into_iter().find(|one| one.to_string().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let problem = format!("{name:?} is not a severity");
            Error::new(ErrorKind::InvalidValue, problem, "use note, warning or problem")
        })
    }
}

/// The numbers behind a judgement.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evidence {
    /// What `size` measures.
    pub measure: &'static str,
    /// How large the effect is.
    pub size: f64,
    /// The size at which it starts to matter.
    pub threshold: f64,
    /// The test, where chance could explain the effect. Its p-value allows for the number of
    /// columns or rows that were tried.
    pub test: Option<TestResult>,
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} (threshold {})", self.measure, significant(self.size, 3), self.threshold)?;
        self.test.iter().try_for_each(|test| match test.p_value {
            ..1e-10 => write!(f, "; {} p < 1e-10", test.name),
            p => write!(f, "; {} p = {}", test.name, p_value(p)),
        })
    }
}

/// Something that is wrong with a model, or worth knowing about it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Which check found it.
    pub id: FindingId,
    /// How much it matters.
    pub severity: Severity,
    /// What was found.
    pub message: String,
    /// What to do, in one sentence.
    pub advice: String,
    /// The numbers, unless it is a plain fact such as separation.
    pub evidence: Option<Evidence>,
    /// The indices of the table's rows that it concerns; the worst first, where they differ.
    pub rows: Vec<usize>,
    /// The line of each of those rows, if the table was read from text.
    pub lines: Vec<usize>,
    /// The columns or terms that it concerns, the worst first.
    pub columns: Vec<String>,
    /// The class that it concerns, if it is about one.
    pub class: Option<Label>,
}

/// A check that found nothing.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Passed {
    /// The check.
    pub id: FindingId,
    /// What it saw.
    pub message: String,
    /// The numbers, if it has any.
    pub evidence: Option<Evidence>,
}

/// A check that does not apply to this model, or could not be run on these data.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NotApplicable {
    /// The check.
    pub id: FindingId,
    /// Why.
    pub reason: String,
}
