//! Metrics of predicted classes.

use fitcheck_core::Result;

use super::outcomes::positive_class;
use super::{Metric, Outcomes, Undefined};

/// The diagonal and the margins of a confusion matrix, which are all that its metrics need.
#[derive(Clone, Debug)]
pub(crate) struct Counts(Vec<Class>);

#[derive(Clone, Copy, Debug, Default)]
struct Class {
    correct: f64,
    observed: f64,
    predicted: f64,
}

impl Class {
    fn rate(&self, metric: &Metric) -> Result<f64, Undefined> {
        let (total, why) = match metric {
            Metric::Precision | Metric::PrecisionMacro | Metric::PrecisionWeighted => {
                (self.predicted, Undefined("a class is never predicted"))
            }
            Metric::F1 | Metric::F1Macro | Metric::F1Weighted => (
                (self.observed + self.predicted) / 2.0,
                Undefined("the positive class is neither observed nor predicted"),
            ),
            _ => (self.observed, Undefined::ONE_CLASS),
        };
        if total > 0.0 { Ok(self.correct / total) } else { Err(why) }
    }
}

impl Counts {
    pub(super) fn of(metric: &Metric, outcomes: Outcomes<'_>) -> Result<Self> {
        if matches!(metric, Metric::Precision | Metric::Recall | Metric::F1) {
            positive_class(outcomes.observed, metric)?;
        }
        let mut counts = Self(vec![Class::default(); outcomes.observed.classes()?.len()]);
        let pairs = outcomes.observed.codes()?.iter().zip(outcomes.predicted.codes()?);
        if counts.0.len() == 2 && outcomes.weights.is_none() {
            // Codes of 0 and 1 can be summed, which vectorises.
            let all = pairs.len() as u32;
            let [seen, said, both] = pairs
                .fold([0; 3], |[seen, said, both], (a, b)| [seen + a, said + b, both + (a & b)]);
            counts.count(0, 0, f64::from(all - seen - (said - both)));
            counts.count(0, 1, f64::from(said - both));
            counts.count(1, 0, f64::from(seen - both));
            counts.count(1, 1, f64::from(both));
            return Ok(counts);
        }
        for (row, (&observed, &predicted)) in pairs.enumerate() {
            counts.count(observed, predicted, outcomes.weight(row));
        }
        Ok(counts)
    }

    #[inline]
    pub(super) fn count(&mut self, observed: u32, predicted: u32, weight: f64) {
        self.0[predicted as usize].predicted += weight;
        let class = &mut self.0[observed as usize];
        class.observed += weight;
        class.correct += weight * f64::from(observed == predicted);
    }

    pub(super) fn add(&mut self, other: &Self) {
        for (own, more) in self.0.iter_mut().zip(&other.0) {
            own.correct += more.correct;
            own.observed += more.observed;
            own.predicted += more.predicted;
        }
    }

    pub(super) fn value(&self, metric: &Metric) -> Result<f64, Undefined> {
        let total = |part: fn(&Class) -> f64| self.0.iter().map(part).sum::<f64>();
        let mean = |weight: fn(&Class) -> f64| {
            let counted = self.0.iter().filter(|class| weight(class) > 0.0);
            let terms = counted.map(|class| Ok(weight(class) * class.rate(metric)?));
            Ok(terms.sum::<Result<f64, Undefined>>()? / total(weight))
        };
        match metric {
            Metric::Accuracy => Ok(total(|class| class.correct) / total(|class| class.observed)),
            Metric::Precision | Metric::Recall | Metric::F1 => self.0[1].rate(metric),
            Metric::BalancedAccuracy => mean(|class| f64::from(class.observed > 0.0)),
            Metric::PrecisionMacro | Metric::RecallMacro | Metric::F1Macro => {
                mean(|class| f64::from(class.observed + class.predicted > 0.0))
            }
            Metric::Mcc => self.correlation(),
            _ => mean(|class| class.observed),
        }
    }

    fn correlation(&self) -> Result<f64, Undefined> {
        let occurring = |part: fn(&Class) -> f64| self.0.iter().filter(|c| part(c) > 0.0).count();
        if occurring(|class| class.observed) < 2 {
            return Err(Undefined::ONE_CLASS);
        }
        if occurring(|class| class.predicted) < 2 {
            return Ok(0.0);
        }
        let all: f64 = self.0.iter().map(|class| class.observed).sum();
        let (mut covariance, mut observed_spread, mut predicted_spread) = (0.0, 0.0, 0.0);
        for class in &self.0 {
            let (observed, predicted) = (class.observed / all, class.predicted / all);
            covariance += class.correct / all - observed * predicted;
            observed_spread += observed - observed * observed;
            predicted_spread += predicted - predicted * predicted;
        }
        Ok((covariance / (observed_spread * predicted_spread).sqrt()).clamp(-1.0, 1.0))
    }
}
