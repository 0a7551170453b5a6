//! The best constant prediction under each metric, learned from a fold's training rows.

use fitcheck_core::stats::{sort_key, sorted_by_key};
use fitcheck_core::{Predictions, Result, Rows, Target};
use ndarray::Array2;

use super::outcomes::class_code;
use super::tally::sum;
use super::{Metric, Reads};
use crate::split::Population;

/// A training set. Naming the rows left out makes a fold cost only as much as its test set.
#[derive(Clone, Copy)]
pub(crate) enum Training<'a> {
    Only(&'a Rows),
    AllBut(&'a Rows),
}

impl Training<'_> {
    fn listed(&self) -> &Rows {
        let (Self::Only(rows) | Self::AllBut(rows)) = self;
        rows
    }

    /// A sum over the training rows, from those over all rows and over the listed ones.
    fn total(&self, all: f64, listed: f64) -> f64 {
        match self {
            Self::Only(_) => listed,
            Self::AllBut(_) => all - listed,
        }
    }
}

/// Sums over all rows, from which each fold's constant follows.
pub(crate) struct Baseline<'a> {
    population: &'a Population,
    /// What a numeric response is measured from, so that its offset costs no digits.
    origin: f64,
    /// The weight of each class; or the weight of all rows and their weighted sum.
    totals: Vec<f64>,
    order: Option<Order>,
}

/// A numeric response in rising order, for medians.
struct Order {
    values: Vec<f64>,
    rank_of: Vec<u32>,
    weight_through: Vec<f64>,
}

impl<'a> Baseline<'a> {
    pub(crate) fn new(population: &'a Population, metrics: &[Metric]) -> Self {
        let numbers = match &population.target {
            Target::Numbers(numbers) => &numbers[..],
            Target::Classes { .. } => &[],
        };
        let origin = sum(numbers.len(), |row| numbers[row]) / numbers.len().max(1) as f64;
        let order = metrics.contains(&Metric::Mae).then(|| Order::new(numbers, population));
        let mut baseline = Self { population, origin, totals: Vec::new(), order };
        baseline.totals = baseline.sums(&Rows::all(population.len()));
        baseline
    }

    fn sums(&self, rows: &Rows) -> Vec<f64> {
        match &self.population.target {
            Target::Numbers(numbers) => self.moments(numbers, rows).to_vec(),
            Target::Classes { .. } if self.population.weights.is_none() => {
                self.population.class_counts(rows).into_iter().map(|count| count as f64).collect()
            }
            Target::Classes { codes, classes } => {
                let mut sums = vec![0.0; classes.len()];
                rows.iter()
                    .for_each(|row| sums[codes[row] as usize] += self.population.weight(row));
                sums
            }
        }
    }

    fn moments(&self, numbers: &[f64], rows: &Rows) -> [f64; 2] {
        rows.iter().fold([0.0; 2], |[weight, total], row| {
            let own = self.population.weight(row);
            [weight + own, total + own * (numbers[row] - self.origin)]
        })
    }

    /// The training median under absolute error, and otherwise the training mean.
    pub(crate) fn number(&self, metric: &Metric, training: Training<'_>) -> Result<f64> {
        if let (Metric::Mae, Some(order)) = (metric, &self.order) {
            return Ok(order.median(training, self.population));
        }
        let listed = self.moments(self.population.target.numbers()?, training.listed());
        let [weight, total] = [0, 1].map(|sum| training.total(self.totals[sum], listed[sum]));
        Ok(self.origin + if weight > 0.0 { total / weight } else { 0.0 })
    }

    /// The constant for `count` rows.
    ///
    /// For classes it is the training shares and the commonest class, or the positive class under
    /// a metric that only counts positives.
    pub(crate) fn predict(
        &self,
        metric: &Metric,
        training: Training<'_>,
        count: usize,
    ) -> Result<Predictions> {
        let Target::Classes { classes, .. } = &self.population.target else {
            return Ok(Predictions::Numbers(vec![self.number(metric, training)?; count]));
        };
        let listed = self.totals.iter().zip(self.sums(training.listed()));
        let weights: Vec<_> = listed.map(|(&all, own)| training.total(all, own).max(0.0)).collect();
        let total: f64 = weights.iter().sum();
        let commonest = |excluded: Option<usize>| {
            let others = (0..weights.len()).rev().filter(|&class| Some(class) != excluded);
            others.max_by(|&a, &b| weights[a].total_cmp(&weights[b])).unwrap_or(0)
        };
        let counts_positives =
            matches!(metric.inner(), Metric::Precision | Metric::Recall | Metric::F1);
        let class = match metric {
            Metric::OfClass(_, class) => match class_code(classes, class)? as usize {
                chosen if counts_positives || 2.0 * weights[chosen] > total => chosen,
                chosen => commonest(Some(chosen)),
            },
            _ if counts_positives => classes.len() - 1,
            _ => commonest(None),
        };
        let shares = || Array2::from_shape_fn((count, weights.len()), |(_, c)| weights[c] / total);
        Ok(Predictions::Classes {
            codes: vec![class as u32; count],
            classes: classes.clone(),
            probabilities: (metric.reads() != Some(Reads::Classes)).then(shares),
        })
    }
}

impl Order {
    fn new(numbers: &[f64], population: &Population) -> Self {
        let rows: Vec<_> = numbers.iter().copied().zip(0u32..).collect();
        let rows = sorted_by_key(&rows, |&(value, _)| sort_key(value));
        let mut rank_of = vec![0; rows.len()];
        rows.iter().zip(0..).for_each(|(&(_, row), rank)| rank_of[row as usize] = rank);
        let weights = rows.iter().map(|&(_, row)| population.weight(row as usize));
        let weight_through = running_totals(weights);
        Self { values: rows.into_iter().map(|(value, _)| value).collect(), rank_of, weight_through }
    }

    fn median(&self, training: Training<'_>, population: &Population) -> f64 {
        let listed = training.listed().iter().map(|row| (self.rank_of[row], row as u32));
        let mut listed: Vec<_> = listed.collect();
        listed.sort_unstable_by_key(|&(rank, _)| rank);
        let through =
            running_totals(listed.iter().map(|&(_, row)| population.weight(row as usize)));
        let trained_below = |rank: usize| {
            let count = listed.partition_point(|&(own, _)| (own as usize) < rank);
            training.total(self.weight_through[rank], through[count])
        };
        let half = trained_below(self.values.len()) / 2.0;
        let first_value = |is_enough: &dyn Fn(f64) -> bool| {
            let (mut low, mut high) = (0, self.values.len() - 1);
            while low < high {
                let middle = low.midpoint(high);
                if is_enough(trained_below(middle + 1)) { high = middle } else { low = middle + 1 }
            }
            self.values[low]
        };
        first_value(&|weight| weight >= half).midpoint(first_value(&|weight| weight > half))
    }
}

/// Zero, and then the sum after each term.
fn running_totals(terms: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut total = 0.0;
    let add = |term| {
        total += term;
        total
    };
    std::iter::once(0.0).chain(terms).map(add).collect()
}
