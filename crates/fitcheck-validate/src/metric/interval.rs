//! Confidence intervals for a cross-validated score.
//!
//! Each out-of-fold row has a share in the error of the estimate: its weight times the score's
//! derivative by that weight. The squared shares sum to the variance that independent losses would
//! have. Folds share training rows, so that is multiplied by `1 + tested rows / training rows`, the
//! correction of Nadeau and Bengio (2003), *Machine Learning* 52, 239-281. The interval is formed
//! on a scale that suits the metric: Wilson's for a share, the logarithm for a loss.

use fitcheck_core::Result;
use fitcheck_core::stats::Distribution;
use rustc_hash::FxHashMap;

use super::counts::Counts;
use super::tally::{losses, sum};
use super::{Metric, Outcomes, Reads, Tally, ranking};

pub(super) const NORMAL_975: f64 = 1.959_963_984_540_054;

/// The out-of-fold rows, and how they came about.
pub(crate) struct Design<'a> {
    pub(crate) outcomes: Outcomes<'a>,
    /// The cluster of each row, if errors may move together within one.
    pub(crate) clusters: Option<&'a [u32]>,
    pub(crate) train_size: f64,
}

pub(crate) struct Uncertainty {
    pub(crate) interval: Option<(f64, f64)>,
    pub(crate) is_heavy_tailed: bool,
}

/// The variance of the estimate if some units are independent, and its multiplier for 95%.
struct Noise {
    variance: f64,
    units: f64,
    multiplier: f64,
}

impl Design<'_> {
    /// The 95% interval around `estimate`, for a built-in metric.
    pub(crate) fn uncertainty(
        &self,
        metric: &Metric,
        estimate: f64,
        baseline: f64,
    ) -> Result<Uncertainty> {
        match (metric, metric.reads()) {
            (Metric::OfClass(metric, class), _) => {
                let two = self.outcomes.one_against_rest(class)?;
                Design { outcomes: two.outcomes(), ..*self }.uncertainty(metric, estimate, baseline)
            }
            (_, Some(Reads::Numbers | Reads::Probabilities)) => {
                self.for_loss(metric, estimate, baseline)
            }
            _ => Ok(Uncertainty {
                interval: self.for_share(metric, estimate)?,
                is_heavy_tailed: false,
            }),
        }
    }

    fn weighted(&self, term: impl Fn(usize) -> f64 + Sync) -> f64 {
        sum(self.outcomes.observed.len(), |row| self.outcomes.weight(row) * term(row))
    }

    /// The number of equal rows that would give as precise a mean (Kish).
    fn effective_rows(&self) -> f64 {
        let Some(weights) = self.outcomes.weights else {
            return self.outcomes.observed.len() as f64;
        };
        let total = self.weighted(|_| 1.0);
        sum(weights.len(), |row| (weights[row] / total).powi(2)).recip()
    }

    /// The noise among rows and, where they cluster, among clusters. Intervals cover both.
    fn noise(&self, slopes: &[f64]) -> Result<Vec<Noise>> {
        let share = |row: usize| self.outcomes.weight(row) * slopes[row];
        let inflation = 1.0 + slopes.len() as f64 / self.train_size;
        let noise = |squares: f64, units: f64| {
            let t = Distribution::t((units - 1.0).max(1.0))?.quantile(0.975)?;
            let variance = squares * units / (units - 1.0).max(1.0);
            Ok(Noise { variance, units, multiplier: t * inflation.sqrt() })
        };
        let mut levels = vec![(sum(slopes.len(), |row| share(row).powi(2)), self.effective_rows())];
        if let Some(clusters) = self.clusters {
            let mut shares = vec![None; clusters.iter().max().map_or(0, |&last| last as usize + 1)];
            for (row, &cluster) in clusters.iter().enumerate() {
                *shares[cluster as usize].get_or_insert(0.0) += share(row);
            }
            let squares = shares.iter().flatten().map(|share: &f64| share * share).sum();
            levels.push((squares, shares.iter().flatten().count() as f64));
        }
        levels.retain(|&(_, units)| units > 1.0);
        levels.into_iter().map(|(squares, units)| noise(squares, units)).collect()
    }

    fn for_loss(&self, metric: &Metric, estimate: f64, baseline: f64) -> Result<Uncertainty> {
        let as_loss = |score: f64| match metric {
            Metric::Rmse => score * score,
            Metric::R2 => 1.0 - score,
            _ => score,
        };
        // Slopes of the logarithm of the mean loss.
        let mut slopes = losses(metric, self.outcomes)?;
        let (weight, total) = (self.weighted(|_| 1.0), self.weighted(|row| slopes[row]));
        let (per_loss, per_weight) = (total.recip(), weight.recip());
        if per_loss.is_finite() {
            slopes.iter_mut().for_each(|loss| *loss = *loss * per_loss - per_weight);
        }
        // For squared errors this is their kurtosis: 3 if they are normal.
        let peakedness = 1.0 + self.weighted(|row| (slopes[row] * weight).powi(2)) / weight;
        let rows = self.effective_rows();
        let is_rounding = as_loss(estimate) <= 1e-20 * as_loss(baseline);
        let is_heavy_tailed = metric.reads() == Some(Reads::Numbers)
            && !is_rounding
            && peakedness > 4.0 + rows.sqrt() / 5.0;
        if let Some(spread) = Tally::spread(metric, self.outcomes)? {
            for (slope, value) in slopes.iter_mut().zip(self.outcomes.observed.numbers()?) {
                *slope += per_weight - (value - spread.mean).powi(2) / spread.squares;
            }
        }

        // However alike the losses seen, three rows in as many again may be unlike them.
        let unseen = (3.0 / rows).min(1.0);
        let margins = self.noise(&slopes)?.into_iter().map(|n| n.multiplier * n.variance.sqrt());
        let bounds = margins.reduce(f64::max).map(|margin| match as_loss(estimate) {
            0.0 => (0.0, unseen * as_loss(baseline)),
            loss => (loss / margin.max(unseen).exp(), loss * margin.max(unseen).exp()),
        });
        let worst_brier =
            if self.outcomes.observed.classes().is_ok_and(|c| c.len() == 2) { 1.0 } else { 2.0 };
        let interval = bounds.map(|(low, high)| match metric {
            Metric::Rmse => (low.sqrt(), high.sqrt()),
            Metric::R2 => (1.0 - high, 1.0 - low),
            Metric::Brier => (low, high.min(worst_brier)),
            _ => (low, high),
        });
        Ok(Uncertainty { interval: interval.filter(|(low, high)| low < high), is_heavy_tailed })
    }

    fn for_share(&self, metric: &Metric, estimate: f64) -> Result<Option<(f64, f64)>> {
        let Some((own, slopes)) = self.share_slopes(metric)? else { return Ok(None) };
        let (floor, span) = if *metric == Metric::Mcc { (-1.0, 2.0) } else { (0.0, 1.0) };
        let (own, share) = ((own - floor) / span, (estimate - floor) / span);
        // Where the rows show no variation, as with a perfect score, only their number can tell.
        let informative = match metric {
            Metric::Accuracy => self.effective_rows(),
            _ => self.effective_rows() * self.rarest_share()?,
        };
        let noise = self.noise(&slopes)?;
        let is_flat = noise.first().is_some_and(|n| n.variance * n.units.powi(2) < 1e-9);
        let bounds = noise.iter().map(|noise| {
            let trials = match is_flat || own * (1.0 - own) == 0.0 {
                true => informative.min(noise.units),
                false => own * (1.0 - own) * span * span / noise.variance,
            };
            wilson(share, trials, noise.multiplier)
        });
        let widest = bounds.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        Ok(widest.map(|(low, high)| (floor + span * low, floor + span * high)))
    }

    fn rarest_share(&self) -> Result<f64> {
        let mut totals = vec![0.0; self.outcomes.observed.classes()?.len()];
        for (row, &code) in self.outcomes.observed.codes()?.iter().enumerate() {
            totals[code as usize] += self.outcomes.weight(row);
        }
        let rarest = totals.iter().copied().filter(|&total| total > 0.0).fold(f64::MAX, f64::min);
        Ok(rarest / totals.iter().sum::<f64>())
    }

    /// The score of the rows together, and its derivative by the weight of each.
    fn share_slopes(&self, metric: &Metric) -> Result<Option<(f64, Vec<f64>)>> {
        if metric.reads() == Some(Reads::Scores) {
            return ranking::area_and_slopes(metric, self.outcomes);
        }
        let counts = Counts::of(metric, self.outcomes)?;
        let Ok(score) = counts.value(metric) else { return Ok(None) };
        let pairs = self.outcomes.observed.codes()?.iter().zip(self.outcomes.predicted.codes()?);
        let weight = self.weighted(|_| 1.0);
        if *metric == Metric::Accuracy {
            return Ok(Some((
                score,
                pairs.map(|(a, b)| (f64::from(a == b) - score) / weight).collect(),
            )));
        }
        let step = 1e-5 * weight * self.rarest_share()?;
        let mut known = FxHashMap::default();
        let slope = |(&observed, &predicted): (&u32, &u32)| {
            *known.entry((observed, predicted)).or_insert_with(|| {
                let mut nudged = counts.clone();
                nudged.count(observed, predicted, step);
                nudged.value(metric).map_or(0.0, |nudged| (nudged - score) / step)
            })
        };
        Ok(Some((score, pairs.map(slope).collect())))
    }
}

/// Wilson's (1927) score interval for a `share` of `trials`.
pub(super) fn wilson(share: f64, trials: f64, multiplier: f64) -> (f64, f64) {
    let pull = multiplier * multiplier / trials;
    let margin = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt();
    let [low, high] = [-margin, margin].map(|side| (share + pull / 2.0 + side) / (1.0 + pull));
    (low.min(share).max(0.0), high.max(share).min(1.0))
}
