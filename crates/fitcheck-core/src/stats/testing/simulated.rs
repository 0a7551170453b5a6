//! Tests of fit to an estimated family, with p-values from a seeded parametric bootstrap.

use rayon::prelude::*;

use super::TestResult;
use super::distance::Distances;
use crate::stats::distribution::Tails;
use crate::stats::spread::Spread;
use crate::stats::{Distribution, Family, sorted};
use crate::{Error, ErrorKind, Random, Result};

const RUNS: u64 = 999;
/// Both statistics have all but reached their limiting distributions by this size.
const LARGEST_SIZE: usize = 100;

/// Anderson-Darling and Lilliefors tests of `values`, in order, against their `fitted` member of
/// `family`. Reference: Stute, González Manteiga and Presedo Quindimil (1993), *Metrika* 40.
pub(in crate::stats) fn simulated_tests(
    values: &[f64],
    family: Family,
    fitted: Distribution,
) -> Result<Vec<TestResult>> {
    let size = values.len().min(LARGEST_SIZE);
    let (standard, ..) = fitted.standardised();
    let simulate = |run| -> Result<Distances> {
        let mut random = Random::stream(0, run);
        let draw = |_| standard.point(Tails::below(random.uniform())).clamp(-1e300, 1e300);
        let sample = sorted((0..size).map(draw).collect::<Vec<_>>());
        family.require_support(&sample)?;
        let refitted = family.estimate(&sample, Spread::of(&sample))?;
        Ok(Distances::new(&sample, |x| refitted.tails(x)))
    };
    let runs: Vec<_> = (0..RUNS).into_par_iter().filter_map(|run| simulate(run).ok()).collect();
    if (runs.len() as u64) < RUNS * 9 / 10 {
        let problem = format!("samples from {fitted} are too extreme to refit, so it has no tests");
        return Err(Error::new(ErrorKind::Undefined, problem, "choose another family"));
    }
    let p_value = |beyond: &dyn Fn(&&Distances) -> bool| {
        (1 + runs.iter().filter(beyond).count()) as f64 / (1 + runs.len()) as f64
    };
    let Distances { largest, weighted } = Distances::new(values, |x| fitted.tails(x));
    let settled = |d: f64, n: usize| (d * n as f64 + 1.0 / 6.0) / (n as f64).sqrt();
    let as_far = |run: &&Distances| settled(run.largest, size) >= settled(largest, values.len());
    Ok(vec![
        TestResult::new("Anderson-Darling", weighted, p_value(&|run| run.weighted >= weighted)),
        TestResult::new("Lilliefors", largest, p_value(&as_far)),
    ])
}
