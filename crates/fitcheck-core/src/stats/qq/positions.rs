//! The probabilities behind a QQ plot.

use serde::Serialize;

use crate::stats::distribution::Tails;

/// A rule for the probability at which the i-th smallest of n values is plotted.
///
/// ```
/// use fitcheck_core::stats::Positions;
///
/// let filliben = Positions::Filliben.probabilities(3);
/// assert!((filliben[2].powi(3) - 0.5).abs() < 1e-15);
/// assert_eq!(Positions::R.probabilities(20)[0], 0.025);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Positions {
    /// SciPy's rule: (i - 0.3175) / (n + 0.365), but 0.5^(1/n) for the last value and one minus
    /// that for the first. Filliben (1975), *Technometrics* 17(1), 111-117.
    #[default]
    Filliben,
    /// The rule of R's `ppoints`: (i - a) / (n + 1 - 2a), with a = 3/8 up to n = 10 and 1/2 beyond.
    R,
}

impl Positions {
    /// The probabilities for `n` values, ascending.
    pub fn probabilities(self, n: usize) -> Vec<f64> {
        (0..n).map(|index| self.tails(index as f64, n).lower).collect()
    }

    /// The probabilities on both sides of the value at `index`, which may lie between two.
    pub(super) fn tails(self, index: f64, n: usize) -> Tails {
        let size = n as f64;
        let below = |index: f64| match self {
            Self::Filliben if index == 0.0 => -(0.5_f64.ln() / size).exp_m1(),
            Self::Filliben if index == size - 1.0 => 0.5_f64.powf(1.0 / size),
            Self::Filliben => (index + 0.6825) / (size + 0.365),
            Self::R if n <= 10 => (index + 0.625) / (size + 0.25),
            Self::R => (index + 0.5) / size,
        };
        Tails { lower: below(index), upper: below(size - 1.0 - index) }
    }
}
