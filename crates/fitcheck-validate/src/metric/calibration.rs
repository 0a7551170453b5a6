//! Whether predicted probabilities come true as often as they say.

use std::fmt;

use fitcheck_core::output::{TextTable, printable, significant};
use fitcheck_core::stats::quantiles;
use fitcheck_core::{Label, Result, require};
use serde::Serialize;

use super::confusion::count_text;
use super::interval::{NORMAL_975, wilson};
use super::outcomes::positive_class;
use super::{Given, Observed, Outcomes, Predicted, Reads};

/// The observed share of positives against the predicted one, in bins of about equal count.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CalibrationCurve {
    /// The positive class.
    pub positive: Label,
    /// The bins that hold rows, by rising probability.
    pub bins: Vec<CalibrationBin>,
}

/// One point of a [`CalibrationCurve`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CalibrationBin {
    /// The mean predicted probability.
    pub predicted: f64,
    /// The share of rows that are positive.
    pub observed: f64,
    /// Wilson's 95% interval for that share.
    pub interval: (f64, f64),
    /// The count or weight of the rows.
    pub weight: f64,
}

/// The calibration curve for the second of two classes, in at most `bins` quantile bins.
///
/// Reference: Niculescu-Mizil and Caruana (2005), *Proceedings of ICML*, 625-632.
///
/// ```
/// let curve = fitcheck_validate::calibration_curve(&[0, 1, 1, 1], &[0.25, 0.5, 0.75, 1.0], 2)?;
/// assert_eq!((curve.bins[0].predicted, curve.bins[0].observed), (0.375, 0.5));
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn calibration_curve(
    observed: &(impl Observed + ?Sized),
    probabilities: &(impl Predicted + ?Sized),
    bins: usize,
) -> Result<CalibrationCurve> {
    let given = Given::new(Reads::Probabilities, None, observed, probabilities)?;
    given.outcomes().calibration_curve(bins)
}

impl Outcomes<'_> {
    pub(crate) fn calibration_curve(self, bins: usize) -> Result<CalibrationCurve> {
        require::setting("the number of bins", bins, bins >= 1, "at least 1")?;
        let positive = positive_class(self.observed, &"the curve")?.clone();
        let chances = self.predicted.probabilities()?.column(1).to_vec();
        let bins = bins.min(chances.len());
        let levels: Vec<f64> = (1..bins).map(|bin| bin as f64 / bins as f64).collect();
        let cuts = if bins > 1 { quantiles(&chances, &levels, 7)? } else { Vec::new() };
        let mut sums = vec![[0.0; 4]; bins];
        for (row, (chance, &code)) in chances.iter().zip(self.observed.codes()?).enumerate() {
            let bin = &mut sums[cuts.partition_point(|cut| cut < chance)];
            for (sum, term) in bin.iter_mut().zip([1.0, self.weight(row), *chance, code.into()]) {
                *sum += self.weight(row) * term;
            }
        }
        let bin = |[weight, squares, predicted, observed]: [f64; 4]| CalibrationBin {
            predicted: predicted / weight,
            observed: observed / weight,
            interval: wilson(observed / weight, weight * weight / squares, NORMAL_975),
            weight,
        };
        let bins = sums.into_iter().filter(|sums| sums[0] > 0.0).map(bin).collect();
        Ok(CalibrationCurve { positive, bins })
    }
}

impl fmt::Display for CalibrationCurve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table =
            TextTable::new(["predicted", "observed", "95% interval", "rows"]).left_aligned([]);
        for bin in &self.bins {
            let [predicted, observed] = [bin.predicted, bin.observed].map(|p| significant(p, 4));
            let interval = crate::text::interval(Some(bin.interval));
            table.row([predicted, observed, interval, count_text(bin.weight)]);
        }
        write!(f, "Calibration for class {}\n\n{table}", printable(&self.positive.to_string()))
    }
}
