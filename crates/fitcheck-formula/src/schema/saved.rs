//! A schema as it is saved: the formula and what was learned. All else is derived on loading.

use fitcheck_core::{Error, ErrorKind, Result};
use fitcheck_table::ColumnType;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Learned, Schema};
use crate::Formula;
use crate::terms::Plan;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Saved {
    formula: Formula,
    /// The columns that `.` stood for.
    dot: Vec<String>,
    /// The name and type of each input.
    predictors: Vec<(String, ColumnType)>,
    learned: Learned,
}

impl From<Schema> for Saved {
    fn from(Schema(parts): Schema) -> Self {
        let inputs = &parts.plan.program.inputs;
        Self {
            formula: parts.formula.clone(),
            dot: parts.plan.dot.clone(),
            predictors: inputs.iter().map(|input| (input.name.clone(), input.kind)).collect(),
            learned: parts.learned.clone(),
        }
    }
}

impl TryFrom<Saved> for Schema {
    type Error = Error;

    fn try_from(Saved { formula, dot, predictors, learned }: Saved) -> Result<Self> {
        let kinds: FxHashMap<&str, ColumnType> =
            predictors.iter().map(|(name, kind)| (&**name, *kind)).collect();
        // Columns that the formula only removes were not saved. Any other shows up below.
        let kind_of = |name: &str| match kinds.get(name) {
            None if name == "pi" => Err(inconsistent("predictors")),
            kind => Ok(kind.copied().unwrap_or(ColumnType::Number)),
        };
        let plan = Plan::new(&formula.syntax, dot, &kind_of)?;

        let (program, imputing) = (&plan.program, formula.impute.is_some());
        check("predictors", &program.inputs, &predictors, |input, (name, kind)| {
            input.name == *name && input.kind == *kind
        })?;
        check("imputed values", &program.inputs, &learned.fills, |input, fill| {
            fill.map(f64::is_finite) == (imputing && input.imputable).then_some(true)
        })?;
        check("transforms", &program.learners, &learned.numbers, |learner, numbers| {
            learner.statistic.could_learn(numbers)
        })?;
        check("levels", &plan.variables, &learned.levels, |variable, levels| {
            variable.factor().map_or(levels.is_empty(), |factor| factor.could_have(levels))
        })?;
        Self::new(formula, plan, learned)
    }
}

/// Requires one `saved` item that `fits` each of those `wanted`.
pub(super) fn check<A, B>(
    what: &str,
    wanted: &[A],
    saved: &[B],
    fits: impl Fn(&A, &B) -> bool,
) -> Result<()> {
    match wanted.len() == saved.len() && wanted.iter().zip(saved).all(|(a, b)| fits(a, b)) {
        true => Ok(()),
        false => Err(inconsistent(what)),
    }
}

fn inconsistent(what: &str) -> Error {
    let problem = format!("the saved {what} do not fit the formula");
    Error::new(ErrorKind::InvalidValue, problem, "fit and save the model again")
}
