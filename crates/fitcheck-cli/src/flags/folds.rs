//! How rows are held out and scored.

use clap::Args;
use fitcheck::Task;
use fitcheck::prelude::*;

use super::misuse;
use crate::session::Session;

#[derive(Args)]
#[command(next_help_heading = "Folds")]
pub(crate) struct FoldFlags {
    /// The number of folds; they are shuffled, and stratified for a classifier [default: 10]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(2..))]
    folds: Option<u32>,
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
    /// With --time-series, test this many rows in each fold [default: rows / (folds + 1)]
    #[arg(long, value_name = "ROWS", requires = "time_series")]
    test_size: Option<usize>,
    /// With --time-series, leave this many rows between the training and the test rows
    #[arg(long, value_name = "ROWS", default_value_t = 0, requires = "time_series")]
    gap: usize,
    /// accuracy, log_loss, roc_auc, f1, rmse, mae, r2, ...; repeatable [default: accuracy or rmse]
    #[arg(long, value_name = "M", value_delimiter = ',')]
    metric: Vec<Metric>,
}

impl FoldFlags {
    /// The formula, whose `.` leaves out the groups.
    pub(crate) fn formula(&self, text: &str) -> Result<Formula> {
        Ok(Formula::parse(text)?.excluding(&self.group))
    }

    /// Whether a flag other than the seed says how to split.
    pub(crate) fn chooses_folds(&self) -> bool {
        let is_plain = !self.in_order && !self.time_series && self.group.is_none();
        self.folds.is_some() || self.repeats > 1 || !is_plain
    }

    pub(crate) fn splitter(&self, table: &Table) -> Result<Box<dyn Splitter>> {
        let count = self.folds.unwrap_or(10) as usize;
        if self.time_series {
            let blocks = TimeSeriesSplit::new(count).gap(self.gap);
            return Ok(Box::new(
                self.test_size.into_iter().fold(blocks, TimeSeriesSplit::test_size),
            ));
        }
        let mut folds = Folds::new(count).repeats(self.repeats as usize).seed(self.seed);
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
