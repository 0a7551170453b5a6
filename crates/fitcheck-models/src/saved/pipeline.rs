//! Pipelines that start with a formula, and how their fits are saved.
#![allow(unreachable_pub, reason = "the bounds of `Save` name the sealed traits")]

use std::borrow::Borrow;
use std::path::Path;

use fitcheck_core::estimator::{Fitted, Then, ThenFit};
use fitcheck_core::matrix::LinearForm;
use fitcheck_core::{Error, ErrorKind, Label, Matrix, Model, Result, Transform, Transformer, View};
use fitcheck_formula::{Formula, Schema};
use ndarray::Array2;

use super::{ModelKind, SavedModel};
use crate::estimators::Columns;
use crate::{AnyFit, LinearFit, LogisticFit, Pipeline, PipelineFit};

/// A formula and then a [`Pipeline`]: an estimator of tables, made by [`Pipeline::after`].
pub type FormulaPipeline = Then<Formula, Pipeline>;

impl Pipeline {
    /// This pipeline behind `formula`, which is also the response to fit it to.
    ///
    /// Imputation moves into the formula, so that it fills in columns before terms are made of them.
    ///
    /// ```
    /// use fitcheck_formula::Formula;
    /// use fitcheck_models::prelude::*;
    /// use fitcheck_table::Table;
    ///
    /// let table = Table::new().with_column("x", 1..=4)?.with_column("y", ["a", "a", "b", "b"])?;
    /// let formula = Formula::parse("y ~ x")?;
    /// let fit = Pipeline::new(LogisticRegression::new()).after(&formula).fit(&table, &formula)?;
    /// let predicted = fit.to_saved()?.predict(&table)?;
    /// assert_eq!(predicted.column("prediction")?.renamed("y"), *table.column("y")?);
    /// # Ok::<(), fitcheck_core::Error>(())
    /// ```
    pub fn after(&self, formula: &Formula) -> FormulaPipeline {
        let formula = match self.impute {
            Some(impute) => formula.clone().impute(impute),
            None => formula.clone(),
        };
        formula.then(self.clone().impute(None))
    }
}

/// A fit of a formula, then any scalers and PCA, then a linear, ridge or logistic model.
///
/// A search among such pipelines has these methods too, for the model that it chose. The types
/// `A` and `B`, of the pipeline's two parts, are inferred.
///
/// ```
/// use fitcheck_formula::Formula;
/// use fitcheck_models::prelude::*;
/// use fitcheck_preprocess::prelude::*;
/// use fitcheck_table::Table;
///
/// let table = Table::new().with_column("x", [1, 3])?.with_column("y", [0, 8])?;
/// let formula = Formula::parse("y ~ x")?;
/// let pipeline = formula.clone().then(StandardScaler::new()).then(Ridge::new(2.0));
/// let model = pipeline.fit(&table, &formula)?.to_saved()?;
/// assert!((model.predict(&table)?.numbers("prediction")?[1] - 6.0).abs() < 1e-12);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub trait Save<A, B> {
    /// The model as it is saved, with scaling and PCA folded into its slopes.
    fn to_saved(&self) -> Result<SavedModel>;

    /// Writes the model to a file that [`SavedModel::load`] reads.
    fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.to_saved()?.save(path)
    }
}

impl<A: Head, B: Tail, M: Model + Borrow<ThenFit<A, B>>, O> Save<A, B> for Fitted<M, O> {
    fn to_saved(&self) -> Result<SavedModel> {
        let ThenFit { first: head, second: tail } = M::borrow(self);
        let no_rows = Array2::zeros((0, head.schema().column_names().len()));
        let model = tail.saved(head.schema(), &head.output(&View::new(&*no_rows))?)?;
        Ok(SavedModel { dropped_rows: self.dropped_rows().len(), ..model })
    }
}

/// A fitted formula and the steps after it.
pub trait Head {
    fn schema(&self) -> &Schema;

    /// The `design` as these steps leave it.
    fn output<'a>(&self, design: &View<'a>) -> Result<View<'a>>;
}

impl Head for Schema {
    fn schema(&self) -> &Schema {
        self
    }

    fn output<'a>(&self, design: &View<'a>) -> Result<View<'a>> {
        Ok(design.clone())
    }
}

impl<A: Head, B: Transform<Input = Matrix>> Head for ThenFit<A, B> {
    fn schema(&self) -> &Schema {
        self.first.schema()
    }

    fn output<'a>(&self, design: &View<'a>) -> Result<View<'a>> {
        mapped(&self.second, &self.first.output(design)?)
    }
}

/// A fitted model and the steps before it.
pub trait Tail {
    /// The whole model, given the view of the design that this part reads.
    fn saved(&self, schema: &Schema, input: &View<'_>) -> Result<SavedModel>;
}

impl Tail for LinearFit {
    fn saved(&self, schema: &Schema, input: &View<'_>) -> Result<SavedModel> {
        assemble(schema, input, self.form(), Vec::new(), &self.columns)
    }
}

impl Tail for LogisticFit {
    fn saved(&self, schema: &Schema, input: &View<'_>) -> Result<SavedModel> {
        assemble(schema, input, self.form(), self.present_classes(), &self.columns)
    }
}

impl Tail for AnyFit {
    fn saved(&self, schema: &Schema, input: &View<'_>) -> Result<SavedModel> {
        match self {
            Self::Linear(fit) => fit.saved(schema, input),
            Self::Logistic(fit) => fit.saved(schema, input),
        }
    }
}

impl Tail for PipelineFit {
    fn saved(&self, schema: &Schema, input: &View<'_>) -> Result<SavedModel> {
        // An imputer has nothing to do here, since a design has no missing cells.
        let steps = ThenFit { first: self.scaler().cloned(), second: self.pca().cloned() };
        self.model().saved(schema, &mapped(&steps, input)?)
    }
}

impl<A: Transform<Input = Matrix>, B: Tail> Tail for ThenFit<A, B> {
    fn saved(&self, schema: &Schema, input: &View<'_>) -> Result<SavedModel> {
        self.second.saved(schema, &mapped(&self.first, input)?)
    }
}

fn mapped<'a>(step: &impl Transform<Input = Matrix>, input: &View<'a>) -> Result<View<'a>> {
    step.compose(input)?.ok_or_else(|| {
        let problem = "a saved model can hold no step but scaling and PCA";
        Error::new(ErrorKind::WrongType, problem, "write the step as terms of the formula")
    })
}

fn assemble(
    schema: &Schema,
    input: &View<'_>,
    form: &LinearForm,
    classes: Vec<Label>,
    columns: &Columns,
) -> Result<SavedModel> {
    let aliased = columns.aliases().map(|(name, relation)| Ok((name, relation.beneath(input)?)));
    Ok(SavedModel {
        kind: if classes.is_empty() { ModelKind::Linear } else { ModelKind::Logistic },
        schema: schema.clone(),
        form: form.beneath(input)?.into_owned(),
        classes: classes.into(),
        aliased: aliased.collect::<Result<_>>()?,
        dropped_rows: 0,
        uncertainty: None,
    })
}
