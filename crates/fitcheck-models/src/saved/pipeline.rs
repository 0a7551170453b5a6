//! A formula followed by a run-time pipeline.

use std::borrow::Borrow;

use fitcheck_core::estimator::{Fitted, Then, ThenFit};
use fitcheck_core::{Model, Result, Transform, Transformer, View};
use fitcheck_formula::{Formula, Schema};
use ndarray::Array2;

use super::{ModelKind, SavedModel};
use crate::{AnyFit, Pipeline, PipelineFit};

/// A formula and then a [`Pipeline`]: an estimator of tables, made by [`Pipeline::after`].
pub type FormulaPipeline = Then<Formula, Pipeline>;

/// What a [`FormulaPipeline`] learns.
pub type FormulaPipelineFit = ThenFit<Schema, PipelineFit>;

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
    /// let predicted = SavedModel::from_pipeline(&fit)?.predict(&table)?;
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

impl SavedModel {
    /// The model of a fitted [`FormulaPipeline`], or of a search among them, with scaling and PCA
    /// folded into its slopes.
    pub fn from_pipeline<M: Model + Borrow<FormulaPipelineFit>, O>(
        fit: &Fitted<M, O>,
    ) -> Result<Self> {
        let ThenFit { first: schema, second: pipeline } = M::borrow(fit);
        let no_rows = Array2::zeros((0, schema.column_names().len()));
        let design = View::new(&*no_rows);
        // An imputer has nothing to do here, since a design has no missing cells.
        let output = pipeline.scaler().cloned().compose(&design)?;
        let output = output.map(|scaled| pipeline.pca().cloned().compose(&scaled)).transpose()?;
        let output = output.flatten().expect("scalers and PCA are affine maps");
        let (kind, form, classes, columns) = match pipeline.model() {
            AnyFit::Linear(fit) => (ModelKind::Linear, fit.form(), Vec::new(), &fit.columns),
            AnyFit::Logistic(fit) => {
                (ModelKind::Logistic, fit.form(), fit.present_classes(), &fit.columns)
            }
        };
        let aliased =
            columns.aliases().map(|(name, relation)| Ok((name, relation.beneath(&output)?)));
        Ok(Self {
            kind,
            schema: schema.clone(),
            form: form.beneath(&output)?.into_owned(),
            classes: classes.into(),
            aliased: aliased.collect::<Result<_>>()?,
            dropped_rows: fit.dropped_rows().len(),
            uncertainty: None,
        })
    }
}
