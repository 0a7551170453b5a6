//! Cross-validation and the learning curve.

use std::sync::Arc;

use fitcheck_core::{Result, Task, WarningKind, require};
use fitcheck_validate::{Folds, LearningCurve, Metric, Splitter, Validation};

use super::{Study, is_limit_of_data};
use crate::Check;

const MOST_SIZES: usize = 100;

impl Study {
    pub(super) fn validate(&mut self, settings: &Check<'_>) -> Result<()> {
        let sizes = settings.curve_sizes;
        let wanted = format!("at most {MOST_SIZES}");
        require::setting("the number of curve sizes", sizes, sizes <= MOST_SIZES, &wanted)?;
        if let Err(error) = self.require_pipeline() {
            self.validation = Err(error);
            return Ok(());
        }
        let usual = Folds::new(self.rows.len().min(10)).seed(settings.seed);
        let splitter: Arc<dyn Splitter> = settings.splitter.clone().unwrap_or(Arc::new(usual));
        let estimator = self.pipeline.after(self.schema.formula());
        let report = |done, total| settings.progress.iter().for_each(|report| report(done, total));
        let by = |metrics: &[Metric]| {
            let validation =
                Validation::new(&*splitter, metrics).seed(settings.seed).train_scores();
            self.weights.iter().fold(validation, |all, weights| all.weights(weights))
        };

        let validation = by(&self.metrics(settings))
            .progress(|done, folds| report(done, folds * (1 + sizes)))
            .cross_validate(&estimator, &self.table, &self.target);
        let mut curve: Option<LearningCurve> = None;
        match &validation {
            Err(error) if !is_limit_of_data(error) => return Err(error.clone()),
            Ok(validation) if sizes > 0 => {
                let (folds, total) = (validation.folds.len(), validation.folds.len() * (1 + sizes));
                let most = validation.folds.iter().map(|fold| fold.train_size).min().unwrap_or(0);
                // A small subset may have no estimate, and then the report does without the curve.
                curve = self.curve_sizes(most, sizes).and_then(|sizes| {
                    let validation =
                        by(&[self.loss()]).progress(|done, _| report(folds + done, total));
                    validation.learning_curve(&estimator, &self.table, &self.target, sizes).ok()
                });
                report(total, total);
            }
            _ => {}
        }
        // The report gives dropped rows itself, and can tell them from rows of no weight.
        if let Some(curve) = &mut curve {
            curve.curve.warnings.retain(|warning| warning.kind != WarningKind::DroppedRows);
        }
        (self.validation, self.curve) = (validation, curve);
        Ok(())
    }

    fn metrics(&self, settings: &Check<'_>) -> Vec<Metric> {
        let mut metrics = match (&settings.metrics[..], self.classes.len()) {
            ([], 0) => vec![Metric::Rmse, Metric::R2],
            ([], 2) => vec![Metric::Accuracy, Metric::LogLoss, Metric::RocAuc],
            ([], _) => vec![Metric::default_for(Task::Classification)],
            (chosen, _) => chosen.to_vec(),
        };
        if !metrics.contains(&self.loss()) {
            metrics.push(self.loss());
        }
        metrics
    }

    /// Even steps up to `most` rows. Without a penalty they start well above the number of
    /// coefficients, near which the error is so large that it would flatten the rest of the curve.
    fn curve_sizes(&self, most: usize, count: usize) -> Option<Vec<usize>> {
        let needed = match self.pipeline.model.is_penalized() {
            true => self.pipeline.pca.map_or(0, |_| self.width() + 1),
            false => 3 * self.width() / 2 + 4,
        };
        let least = (most / 10).max(needed).max(5 * self.classes.len()).max(5);
        let size = |step: usize| most - (most - least) * step / (count - 1).max(1);
        (least < most).then(|| (0..count).rev().map(size).collect())
    }
}
