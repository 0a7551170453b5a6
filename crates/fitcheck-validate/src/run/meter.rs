//! Counting finished fits, and putting their results back in order.

use std::sync::{Mutex, OnceLock, PoisonError};

use fitcheck_core::{Error, ErrorKind, Result};

use super::Progress;

/// Takes the result of the job with the given index, from any thread.
pub(crate) type Collector<'a, T> = dyn Fn(usize, Result<T>) + Sync + 'a;

pub(crate) struct Meter<'a> {
    report: Option<&'a Progress<'a>>,
    done: Mutex<usize>,
    total: usize,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(report: Option<&'a Progress<'a>>, total: usize) -> Self {
        Self { report, done: Mutex::new(0), total }
    }

    pub(crate) fn advance(&self, fits: usize) {
        if let Some(report) = self.report {
            let mut done = self.done.lock().unwrap_or_else(PoisonError::into_inner);
            *done += fits;
            report(*done, self.total);
        }
    }

    /// The results that `work` hands over for `count` jobs, in the order of the jobs.
    pub(crate) fn collect<T: Send + Sync>(
        &self,
        count: usize,
        work: impl FnOnce(&Collector<'_, T>) -> Result<()>,
    ) -> Result<Vec<Result<T>>> {
        let slots: Vec<_> = (0..count).map(|_| OnceLock::new()).collect();
        work(&|job, result| {
            if slots.get(job).is_some_and(|slot| slot.set(result).is_ok()) {
                self.advance(1);
            }
        })?;
        let skipped = || {
            let problem = "the estimator's `fit_many` skipped this fit";
            Err(Error::new(ErrorKind::InvalidValue, problem, "hand every job's outcome on"))
        };
        Ok(slots.into_iter().map(|slot| slot.into_inner().unwrap_or_else(skipped)).collect())
    }
}
