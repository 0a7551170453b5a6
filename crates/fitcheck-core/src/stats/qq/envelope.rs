//! The simulation behind a band.
//!
//! Only about a hundred ranks, the knots, are simulated: every rank in the tails, and evenly on the
//! logit scale between. Their order statistics are drawn exactly from gamma spacings, a line is
//! estimated from them as it is from the real sample, and each becomes a nearly normal score. The
//! band's width is a quantile of the largest standardised score. The ranks between two knots move
//! as a Brownian bridge, whose maximum is drawn directly.

use rayon::prelude::*;

use crate::Random;
use crate::stats::distribution::Tails;
use crate::stats::order::select;

/// Runs × knots, which sets the time. Small samples have few knots and so get more runs.
const EFFORT: usize = 200_000;
const LEAST_RUNS: usize = 4000;
const MOST_RUNS: usize = 12_000;
const RUNS_PER_STREAM: usize = 250;
/// The distance between knots, in logits.
const SPACING: f64 = 0.3;
/// A knot's tables cover this many standard deviations each way, in steps of a quarter.
const REACH: f64 = 10.0;
const ROWS: usize = 81;
const STEP: f64 = 2.0 * REACH / (ROWS - 1) as f64;
/// How far a Brownian path overshoots its samples, in steps' standard deviations: -ζ(1/2) / √(2π).
/// Broadie, Glasserman and Kou (1997), *Mathematical Finance* 7(4), 325-349.
const OVERSHOOT: f64 = 0.5826;

/// What is estimated from the sample, and how.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Estimated {
    Nothing,
    /// A scale, by the mean.
    Scale,
    /// A location and a scale, by least squares.
    Line,
    /// The same, with little weight on the ranks that vary most.
    RobustLine,
    /// The same, from the two extremes alone.
    Ends,
}

/// The uniform order statistic at an index: Beta(a, b), whose logit is nearly normal.
#[derive(Clone, Copy)]
struct Rank {
    a: f64,
    b: f64,
}

impl Rank {
    fn new(index: f64, n: usize) -> Self {
        Self { a: index + 1.0, b: n as f64 - index }
    }

    fn logit(self) -> f64 {
        (self.a / self.b).ln()
    }

    fn sd(self) -> f64 {
        (1.0 / self.a + 1.0 / self.b).sqrt()
    }

    /// The probability whose logit is `deviation` standard deviations from the centre.
    fn tails(self, deviation: f64) -> Tails {
        let odds = self.a / self.b * (deviation * self.sd()).exp();
        Tails { lower: odds / (1.0 + odds), upper: 1.0 / (1.0 + odds) }
    }

    /// The signed root of the deviance, which is close to normal even at the first rank.
    fn score(self, deviation: f64) -> f64 {
        let (shift, total) = (deviation * self.sd(), self.a + self.b);
        let half = total * (self.a / total * shift.exp_m1()).ln_1p() - self.a * shift;
        (2.0 * half.max(0.0)).sqrt().copysign(deviation)
    }
}

/// A rising function of the deviation, straight between its rows and beyond them.
struct Table([f64; ROWS]);

impl Table {
    fn new(function: impl Fn(f64) -> f64) -> Self {
        Self(std::array::from_fn(|row| function(row as f64 * STEP - REACH)))
    }

    fn at(&self, deviation: f64) -> f64 {
        let place = (deviation + REACH) / STEP;
        let row = (place as usize).min(ROWS - 2);
        self.0[row] + (place - row as f64) * (self.0[row + 1] - self.0[row])
    }

    fn deviation_of(&self, value: f64) -> f64 {
        let row = self.0[1..ROWS - 1].partition_point(|&entry| entry <= value);
        let share = (value - self.0[row]) / (self.0[row + 1] - self.0[row]).max(f64::MIN_POSITIVE);
        ((row as f64 + share) * STEP - REACH).clamp(-2.0 * REACH, 2.0 * REACH)
    }
}

struct Knot {
    index: usize,
    logit: f64,
    sd: f64,
    quantiles: Table,
    scores: Table,
    /// This knot's weights in the estimates of location and scale.
    weights: (f64, f64),
}

/// The edges of a band, as probabilities, and the estimator that they allow for.
pub(super) struct Envelope {
    n: usize,
    estimated: Estimated,
    knots: Vec<Knot>,
    /// The lower and upper deviation at each knot.
    edges: Vec<[f64; 2]>,
}

impl Envelope {
    /// The envelope for `n` values, at least 3, from the distribution with this `quantile` function.
    pub(super) fn new(
        n: usize,
        estimated: Estimated,
        quantile: &(dyn Fn(Tails) -> f64 + Sync),
        level: f64,
    ) -> Self {
        let knot = |index| {
            let rank = Rank::new(index as f64, n);
            let quantiles = Table::new(|deviation| quantile(rank.tails(deviation)));
            let scores = Table::new(|deviation| rank.score(deviation));
            Knot {
                index,
                logit: rank.logit(),
                sd: rank.sd(),
                quantiles,
                scores,
                weights: (0.0, 0.0),
            }
        };
        let mut knots: Vec<_> = knot_indices(n).into_par_iter().map(knot).collect();
        weigh(&mut knots, estimated);
        let mut envelope = Self { n, estimated, knots, edges: Vec::new() };
        envelope.edges = envelope.calibrate(level);
        envelope
    }

    /// The location and scale estimated from a sample's sorted values.
    pub(super) fn line(&self, value_at: impl Fn(usize) -> f64) -> (f64, f64) {
        self.estimate(&self.knots.iter().map(|knot| value_at(knot.index)).collect::<Vec<_>>())
    }

    /// The lower (`side` 0) or upper (1) edge at `index`.
    pub(super) fn edge(&self, side: usize, index: f64) -> Tails {
        let inner = &self.knots[1..self.knots.len() - 1];
        let k = inner.partition_point(|knot| knot.index as f64 <= index);
        let (rank, from, to) = (Rank::new(index, self.n), &self.knots[k], &self.knots[k + 1]);
        let share = (rank.logit() - from.logit) / (to.logit - from.logit);
        rank.tails((1.0 - share) * self.edges[k][side] + share * self.edges[k + 1][side])
    }

    fn estimate(&self, values: &[f64]) -> (f64, f64) {
        // Measuring from the middle keeps a large offset out of the sums.
        let origin =
            if self.estimated == Estimated::Scale { 0.0 } else { values[values.len() / 2] };
        let add = |(location, scale), (knot, value): (&Knot, &f64)| {
            (
                location + knot.weights.0 * (value - origin),
                scale + knot.weights.1 * (value - origin),
            )
        };
        let (location, scale) = self.knots.iter().zip(values).fold((0.0, 0.0), add);
        (origin + location, scale)
    }

    /// Fills `scores` with those of one true sample.
    fn simulate(&self, random: &mut Random, scores: &mut [f64]) {
        let (mut total, mut rank) = (0.0, 0);
        for (knot, sum) in self.knots.iter().zip(&mut *scores) {
            total += gamma(random, knot.index + 1 - rank);
            (*sum, rank) = (total, knot.index + 1);
        }
        total += gamma(random, 1);
        for (knot, value) in self.knots.iter().zip(&mut *scores) {
            let deviation = ((*value / (total - *value)).ln() - knot.logit) / knot.sd;
            *value = match self.estimated {
                Estimated::Nothing => knot.scores.at(deviation),
                _ => knot.quantiles.at(deviation),
            };
        }
        if self.estimated != Estimated::Nothing {
            let (location, scale) = self.estimate(scores);
            for (knot, value) in self.knots.iter().zip(scores) {
                *value = knot.scores.at(knot.quantiles.deviation_of((*value - location) / scale));
            }
        }
    }

    fn calibrate(&self, level: f64) -> Vec<[f64; 2]> {
        let width = self.knots.len();
        let runs = (EFFORT / width).clamp(LEAST_RUNS, MOST_RUNS);
        let mut scores = vec![0.0; runs * width];
        scores.par_chunks_mut(RUNS_PER_STREAM * width).enumerate().for_each(|(stream, runs)| {
            let mut random = Random::stream(0, stream as u64);
            runs.chunks_mut(width).for_each(|scores| self.simulate(&mut random, scores));
        });
        let moments = |k| {
            let column = scores[k..].iter().step_by(width);
            let (sum, squares) = column.fold((0.0, 0.0), |(a, b), s| (a + s, b + s * s));
            let mean = sum / runs as f64;
            // The floor is for the ranks that the estimate pins down.
            (mean, (squares / runs as f64 - mean * mean).max(1e-12).sqrt())
        };
        let moments: Vec<(f64, f64)> = (0..width).map(moments).collect();

        let bridge = |(knots, moments): (&[Knot], &[(f64, f64)])| Bridge {
            steps: knots[1].index - knots[0].index,
            sd: ((knots[1].logit - knots[0].logit) / (moments[0].1 * moments[1].1)).sqrt(),
        };
        let bridges: Vec<_> = self.knots.windows(2).zip(moments.windows(2)).map(bridge).collect();
        let largest = |(run, scores): (usize, &mut [f64])| {
            let mut random = Random::stream(1, run as u64);
            scores.iter_mut().zip(&moments).for_each(|(z, (mean, sd))| *z = (*z - mean) / sd);
            let at_knots = scores.iter().fold(0.0, |most, z| z.abs().max(most));
            let raise = |most, (bridge, ends): (&Bridge, &[f64])| {
                bridge.raise(most, ends[0], ends[1], &mut random)
            };
            bridges.iter().zip(scores.windows(2)).fold(at_knots, raise)
        };
        let critical = select(
            &scores.par_chunks_mut(width).enumerate().map(largest).collect::<Vec<_>>(),
            level,
            7,
        );
        let edges = |(knot, (mean, sd)): (&Knot, &(f64, f64))| {
            [-critical, critical].map(|z| knot.scores.deviation_of(mean + z * sd))
        };
        self.knots.iter().zip(&moments).map(edges).collect()
    }
}

/// The standardised scores from one knot to the next.
struct Bridge {
    steps: usize,
    /// The standard deviation of the whole move, were its end free.
    sd: f64,
}

impl Bridge {
    /// The larger of `most` and the magnitudes along a random path between these ends.
    fn raise(&self, mut most: f64, mut from: f64, to: f64, random: &mut Random) -> f64 {
        // The chance of reaching `most` is exp(-2 × room / sd²).
        let room = (most - from.abs()) * (most - to.abs());
        if room > 4.0 * self.sd * self.sd {
            return most;
        }
        let step_sd = self.sd / (self.steps as f64).sqrt();
        if self.steps > 16 {
            let rise =
                ((to - from).powi(2) - 2.0 * self.sd * self.sd * random.uniform().ln()).sqrt();
            return most.max(0.5 * ((from + to).abs() + rise) - OVERSHOOT * step_sd);
        }
        for left in (2..=self.steps).rev().map(|left| left as f64) {
            from += (to - from) / left + step_sd * (1.0 - 1.0 / left).sqrt() * random.normal();
            most = most.max(from.abs());
        }
        most
    }
}

/// The indices to simulate: both ends, and symmetric about the middle.
fn knot_indices(n: usize) -> Vec<usize> {
    let next = |&index: &usize| {
        let Rank { a, b } = Rank::new(index as f64, n);
        Some(index + ((SPACING * a * b / (a + b)) as usize).max(1)).filter(|&next| 2 * next < n)
    };
    let lower: Vec<usize> = std::iter::successors(Some(0), next).collect();
    let mut indices: Vec<_> =
        lower.iter().copied().chain(lower.iter().rev().map(|index| n - 1 - index)).collect();
    indices.dedup();
    indices
}

/// Sets the knots' weights to those of a weighted regression on their central quantiles.
fn weigh(knots: &mut [Knot], estimated: Estimated) {
    let last = knots.len() - 1;
    let weight = |k: usize| {
        let before = if k == 0 { -1.0 } else { knots[k - 1].index as f64 };
        let after = knots.get(k + 1).map_or(knots[k].index + 1, |next| next.index) as f64;
        let spread = knots[k].quantiles.at(1.0) - knots[k].quantiles.at(-1.0);
        match estimated {
            Estimated::Ends => f64::from(k == 0 || k == last),
            Estimated::RobustLine => (after - before) / (spread * spread),
            _ => after - before,
        }
    };
    let points: Vec<_> = (0..=last).map(|k| (weight(k), knots[k].quantiles.at(0.0))).collect();
    let total: f64 = points.iter().map(|(weight, _)| weight).sum();
    let mean = points.iter().map(|(weight, x)| weight * x).sum::<f64>() / total;
    let squares: f64 = points.iter().map(|(weight, x)| weight * (x - mean).powi(2)).sum();
    for (knot, (weight, x)) in knots.iter_mut().zip(points) {
        let slope = weight * (x - mean) / squares;
        knot.weights = match estimated {
            Estimated::Scale => (0.0, weight / (total * mean)),
            _ => (weight / total - slope * mean, slope),
        };
    }
}

/// The sum of `count` standard exponentials. Marsaglia and Tsang (2000), *ACM TOMS* 26(3), 363-372.
fn gamma(random: &mut Random, count: usize) -> f64 {
    if count <= 12 {
        return -(0..count).map(|_| random.uniform()).product::<f64>().ln();
    }
    let d = count as f64 - 1.0 / 3.0;
    loop {
        let z = random.normal();
        let (cube, u) = ((1.0 + z / (9.0 * d).sqrt()).powi(3), random.uniform());
        let surely = u < 1.0 - 0.0331 * z.powi(4);
        if cube > 0.0 && (surely || u.ln() < 0.5 * z * z + d * (1.0 - cube + cube.ln())) {
            return d * cube;
        }
    }
}
