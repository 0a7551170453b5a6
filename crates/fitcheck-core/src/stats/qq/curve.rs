//! A costly, smooth function at millions of consecutive indices, from a few thousand calls.

use crate::kernels::filled;

const BLOCK: usize = 1 << 13;
/// Interpolation saves nothing on stretches shorter than this.
const SHORT: usize = 48;
const NODES: usize = 8;
/// The error allowed, relative to the smaller end of a stretch: just above rounding noise.
const TOLERANCE: f64 = 5e-14;

/// `function` at 0, 1, ..., n - 1. It is also called between those indices.
///
/// A stretch is filled from a polynomial if that agrees with the function at both ends, where its
/// error is greatest, and is halved otherwise.
pub(super) fn tabulate(n: usize, function: &(dyn Fn(f64) -> f64 + Sync)) -> Vec<f64> {
    filled(n, BLOCK, |start, values| fill(values, start as f64, function))
}

fn fill(values: &mut [f64], start: f64, function: &(dyn Fn(f64) -> f64 + Sync)) {
    if values.len() < SHORT {
        return (0..).zip(values).for_each(|(i, value)| *value = function(start + f64::from(i)));
    }
    let last = (values.len() - 1) as f64;
    let angle = |node| (node as f64 + 0.5) * std::f64::consts::PI / NODES as f64;
    // Sixteenths add to `start` without rounding.
    let nodes: [f64; NODES] =
        std::array::from_fn(|node| (8.0 * last * (1.0 - angle(node).cos())).round() / 16.0);
    let mut differences = nodes.map(|node| function(start + node));
    let allowed = TOLERANCE * differences[0].abs().min(differences[NODES - 1].abs());
    for order in 1..NODES {
        for k in (order..NODES).rev() {
            differences[k] = (differences[k] - differences[k - 1]) / (nodes[k] - nodes[k - order]);
        }
    }
    let polynomial =
        |x: f64| (0..NODES).rev().fold(0.0, |sum, k| sum * (x - nodes[k]) + differences[k]);
    if [0.0, last].iter().all(|&end| (polynomial(end) - function(start + end)).abs() <= allowed) {
        return (0..).zip(values).for_each(|(i, value)| *value = polynomial(f64::from(i)));
    }
    let (left, right) = values.split_at_mut(values.len() / 2);
    fill(right, start + left.len() as f64, function);
    fill(left, start, function);
}
