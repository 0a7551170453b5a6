//! Metrics that a caller writes.

use std::fmt;
use std::sync::Arc;

use fitcheck_core::Result;
use serde::Serialize;

use super::{Metric, Outcomes};

/// Which way a score improves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Better {
    /// As for accuracy.
    Higher,
    /// As for an error or a loss.
    Lower,
}

impl Better {
    /// How much better `score` is than `other`; negative if it is worse.
    pub fn gain(self, score: f64, other: f64) -> f64 {
        match self {
            Self::Higher => score - other,
            Self::Lower => other - score,
        }
    }
}

type Scorer = dyn Fn(Outcomes<'_>) -> Result<f64> + Send + Sync;

/// A caller's closure with its name, made by [`Metric::custom`].
#[derive(Clone)]
pub struct CustomMetric {
    pub(super) name: String,
    pub(super) better: Better,
    pub(super) range: (f64, f64),
    pub(super) score: Arc<Scorer>,
}

impl Metric {
    /// A metric computed by `score`, which returns NaN where it is undefined.
    ///
    /// ```
    /// use fitcheck_validate::prelude::*;
    ///
    /// let worst = Metric::custom("worst_error", Better::Lower, |outcomes| {
    ///     Ok(outcomes.residuals()?.into_iter().map(f64::abs).fold(0.0, f64::max))
    /// });
    /// assert_eq!(worst.score(&[1.0, 2.0], &[1.5, 4.0])?, 2.0);
    /// # Ok::<(), fitcheck_core::Error>(())
    /// ```
    pub fn custom(
        name: impl Into<String>,
        better: Better,
        score: impl Fn(Outcomes<'_>) -> Result<f64> + Send + Sync + 'static,
    ) -> Self {
        let range = (f64::NEG_INFINITY, f64::INFINITY);
        Self::Custom(CustomMetric { name: name.into(), better, range, score: Arc::new(score) })
    }

    /// States the range of a [`custom`](Self::custom) metric, which its interval then stays in.
    ///
    /// The built-in metrics know theirs.
    pub fn bounded(mut self, lowest: f64, highest: f64) -> Self {
        if let Self::Custom(custom) = &mut self {
            custom.range = (lowest, highest);
        }
        self
    }
}

impl fmt::Debug for CustomMetric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(f)
    }
}

impl PartialEq for CustomMetric {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.score, &other.score)
    }
}
