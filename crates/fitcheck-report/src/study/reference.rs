//! The fit without a penalty, whose residuals have a known distribution.

use fitcheck_core::{Error, ErrorKind, Estimator, Result, Task, Transform};
use fitcheck_formula::Formula;
use fitcheck_models::inference::{Inference, Lm, Logit, lm, lm_weighted, logit, logit_weighted};
use fitcheck_models::{LogisticRegression, Pipeline, PipelineFit};
use fitcheck_table::{Column, Table};
use rayon::prelude::*;

use super::{Groups, Study, is_limit_of_data};

/// Past this many columns, tests of residuals cost more than they can tell.
const MOST_COLUMNS: usize = 2_000;

#[derive(Clone, Debug)]
pub(crate) enum Reference {
    Linear(Lm),
    Binary(Logit),
    /// Each class against the commonest, which is a binary logistic model if the whole is
    /// multinomial (Begg and Gray 1984). Pairs that have no estimate are absent.
    Pairs(Vec<Logit>),
}

impl Reference {
    pub(crate) fn single(&self) -> Option<&Inference> {
        match self {
            Self::Linear(fit) => Some(fit),
            Self::Binary(fit) => Some(fit),
            Self::Pairs(_) => None,
        }
    }
}

impl Study {
    /// Whether the report's coefficients are the reference fit's. Ridge's are its own, since its
    /// penalty is always a choice.
    pub(super) fn shows_reference(&self) -> bool {
        let is_ridge = self.task() == Task::Regression && self.pipeline.model.is_penalized();
        !is_ridge
            && self.separation.is_none()
            && self.reference.as_ref().is_ok_and(|fit| fit.single().is_some())
    }

    /// Whether the formula has nothing, such as an offset, that a pipeline cannot carry.
    pub(super) fn require_pipeline(&self) -> Result<()> {
        fitcheck_core::Transformer::incomplete_rows(self.schema.formula(), &self.table).map(drop)
    }

    pub(super) fn fit_reference(&mut self) -> Result<()> {
        if self.pipeline.pca.is_some() {
            self.fit = Some(self.fit_pipeline(&self.pipeline)?);
        }
        self.reference = self.unpenalised();
        self.separation = self
            .reference
            .as_ref()
            .err()
            .filter(|error| error.kind() == ErrorKind::Separation)
            .cloned();
        if self.separation.is_some()
            && let Some(fit) = self.without_pure_levels()
        {
            self.reference = Ok(Reference::Binary(fit));
        }
        if self.fit.is_none() && !self.shows_reference() && self.require_pipeline().is_ok() {
            match self.fit_pipeline(&self.pipeline) {
                Err(error) if !is_limit_of_data(&error) => return Err(error),
                fit => self.fit = fit.ok(),
            }
        }
        Ok(())
    }

    fn fit_pipeline(&self, pipeline: &Pipeline) -> Result<PipelineFit> {
        let estimator = pipeline.after(self.schema.formula());
        let fit = match &self.weights {
            Some(weights) => estimator.fit_weighted(&self.table, &self.target, weights)?,
            None => estimator.fit(&self.table, &self.target)?,
        };
        Ok(fit.second.clone())
    }

    fn unpenalised(&self) -> Result<Reference> {
        if self.width() > MOST_COLUMNS {
            let problem = format!("the model has more than {MOST_COLUMNS} columns");
            return Err(Error::new(ErrorKind::LimitExceeded, problem, "use fewer, or PCA"));
        }
        let (formula, table) = match &self.fit {
            Some(fit) => self.on_components(fit)?,
            None => (self.schema.formula().clone(), self.table.clone()),
        };
        Ok(match (self.classes.len(), self.weights_name.as_ref()) {
            (0, None) => Reference::Linear(lm(&formula, &table)?),
            (0, Some(weights)) => Reference::Linear(lm_weighted(&formula, &table, weights)?),
            (2, None) => Reference::Binary(logit(&formula, &table)?),
            (2, Some(weights)) => Reference::Binary(logit_weighted(&formula, &table, weights)?),
            _ => Reference::Pairs(self.pairs(&formula, &table)?),
        })
    }

    /// Where some levels hold only one class, the likelihood's limit is the fit to the other rows, so
    /// that their residuals can still be examined.
    fn without_pure_levels(&self) -> Option<Logit> {
        let pure = self.in_pure_levels();
        (self.classes.len() == 2 && self.pipeline.pca.is_none() && pure.contains(&true))
            .then_some(())?;
        logit_weighted(self.schema.formula(), &self.table, self.weights_where(|place| !pure[place]))
            .ok()
    }

    /// Whether each used row is in a level, of text or of a yes-or-no column, that has only one class.
    fn in_pure_levels(&self) -> Vec<bool> {
        let mut pure = vec![false; self.rows.len()];
        for predictor in self.predictors().unwrap_or_default() {
            let is_factor = |levels: &Groups| {
                predictor.is_text() || levels.compare(&self.response, 1).means.len() == 2
            };
            let flags = predictor
                .levels()
                .filter(is_factor)
                .map(|levels| levels.are_uniform(&self.response));
            pure.iter_mut().zip(flags.into_iter().flatten()).for_each(|(pure, flag)| *pure |= flag);
        }
        pure
    }

    fn pairs(&self, formula: &Formula, table: &Table) -> Result<Vec<Logit>> {
        // A pair can be separated while the whole model is not, so the whole is fitted too.
        let mut whole = self.pipeline.clone();
        whole.model = LogisticRegression::new().c(f64::INFINITY).into();
        self.fit_pipeline(&whole)?;
        let totals = self.class_totals();
        let classes = 0..totals.len();
        let base = classes.clone().max_by(|&a, &b| totals[a].total_cmp(&totals[b])).unwrap_or(0);
        let pair = |class: usize| {
            let weights = self
                .weights_where(|place| [base, class].contains(&(self.response[place] as usize)));
            logit_weighted(formula, table, weights).ok()
        };
        Ok(classes.into_par_iter().filter(|&class| class != base).filter_map(pair).collect())
    }

    /// The model as a formula of its components, and the table with their scores.
    fn on_components(&self, fit: &PipelineFit) -> Result<(Formula, Table)> {
        let design = self.schema.design(&self.table)?.to_array(&self.rows)?;
        let scaled = fit.scaler().cloned().transform(&design)?;
        let scores = fit.pca().cloned().transform(&scaled)?;
        let column = |(index, scores): (usize, ndarray::ArrayView1<'_, f64>)| {
            let mut cells = vec![f64::NAN; self.table.row_count()];
            self.rows.iter().zip(scores).for_each(|(row, &score)| cells[row] = score);
            Column::new(self.fresh_name(&format!("PC{}", index + 1)), cells)
        };
        let columns: Vec<_> = scores.columns().into_iter().enumerate().map(column).collect();
        let names: Vec<_> = columns.iter().map(Column::name).collect();
        let response = self.schema.formula().response_name().unwrap_or_default();
        let formula = Formula::parse(&format!("{response} ~ {}", names.join(" + ")))?;
        Ok((formula, self.table.with_columns(columns)?))
    }
}
