//! How rows are held out and scored.

use clap::Args;
use fitcheck::Task;
use fitcheck::prelude::*;

use super::misuse;
use crate::session::Session;

#[derive(Args)]
#[command(next_help_heading = "Folds")]
pub(crate) struct FoldFlags {
    /// The number of folds; they are shuffled, and stratified for a classifier
    #[arg(long, value_name = "K", default_value_t = 10)]
    #[arg(value_parser = clap::value_parser!(u32).range(2..))]
    folds: u32,
    /// Split this many times, each with a new shuffle
    #[arg(long, value_name = "R", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    repeats: u32,
    /// The seed of the shuffle
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub(crate) seed: u64,
    /// Do not shuffle: scikit-learn's default folds
    #[arg(long)]
    in_order: bool,
    /// Keep rows that share this column's value in one fold; `.` leaves the column out
    #[arg(long, value_name = "COLUMN")]
    pub(crate) group: Option<String>,
    /// Test each fold on rows that follow its training rows in the file
    #[arg(long, conflicts_with_all = ["group", "repeats"])]
    time_series: bool,
    /// accuracy, log_loss, roc_auc, f1, rmse, mae, r2, ...; repeatable [default: accuracy or rmse]
    #[arg(long, value_name = "M", value_delimiter = ',')]
    metric: Vec<Metric>,
}

impl FoldFlags {
    /// The formula, whose `.` leaves out the groups.
    pub(crate) fn formula(&self, text: &str) -> Result<Formula> {
        Ok(Formula::parse(text)?.excluding(&self.group))
    }

    pub(crate) fn splitter(&self, table: &Table) -> Result<Box<dyn Splitter>> {
        if self.time_series {
            return Ok(Box::new(TimeSeriesSplit::new(self.folds as usize)));
        }
        let mut folds =
            Folds::new(self.folds as usize).repeats(self.repeats as usize).seed(self.seed);
        if self.in_order {
            folds = folds.in_order();
        }
        if let Some(name) = &self.group {
            folds = folds.groups(table.column(name)?);
        }
        Ok(Box::new(folds))
    }

    /// The metrics, each once.
    pub(crate) fn metrics(&self, task: Task) -> Vec<Metric> {
        let mut metrics = Vec::new();
        for metric in &self.metric {
            if !metrics.contains(metric) {
                metrics.push(metric.clone());
            }
        }
        if metrics.is_empty() { vec![Metric::default_for(task)] } else { metrics }
    }

    /// The metric of a command that goes by one.
    pub(crate) fn only_metric(&self, task: Task) -> Result<Metric> {
        let [metric] = self
            .metrics(task)
            .try_into()
            .map_err(|_| misuse("this command goes by one metric", "give --metric once"))?;
        Ok(metric)
    }

    pub(crate) fn validation<'a>(
        &self,
        session: &'a Session,
        metrics: impl AsRef<[Metric]>,
    ) -> Result<Validation<'a>> {
        let validation = Validation::new(self.splitter(&session.table)?, metrics);
        Ok(validation.seed(self.seed).progress(session.progress.counter()))
    }
}
