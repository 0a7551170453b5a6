//! Logistic probabilities and losses, without branches so that they vectorise.

use super::vectorized;

/// 1/k! for k = 0 to 13.
const EXP_SERIES: [f64; 14] = {
    let (mut terms, mut k) = ([1.0; 14], 1);
    while k < 14 {
        terms[k] = terms[k - 1] / k as f64;
        k += 1;
    }
    terms
};

/// 2/(2k + 1) for k = 0 to 15: the series of 2 atanh(s)/s in s².
const LOG_SERIES: [f64; 16] = {
    let (mut terms, mut k) = ([0.0; 16], 0);
    while k < 16 {
        terms[k] = 2.0 / (2 * k + 1) as f64;
        k += 1;
    }
    terms
};

/// Horner's rule on the even and odd terms apart, which halves the chain of dependent steps.
#[inline(always)]
fn polynomial<const N: usize>(terms: &[f64; N], x: f64) -> f64 {
    let square = x * x;
    let (mut even, mut odd) = (terms[N - 2], terms[N - 1]);
    for pair in (0..N / 2 - 1).rev() {
        even = even.mul_add(square, terms[2 * pair]);
        odd = odd.mul_add(square, terms[2 * pair + 1]);
    }
    odd.mul_add(x, even)
}

/// eˣ for x ≤ 0, to about one unit in the last place, and never below e⁻⁷⁰⁰.
#[inline(always)]
fn exp_negative(x: f64) -> f64 {
    // Adding this leaves the nearest integer in the low bits.
    const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;
    const LN_2_REST: f64 = 2.319_046_813_846_299_6e-17;
    let x = if x < -700.0 { -700.0 } else { x };
    let shifted = x.mul_add(std::f64::consts::LOG2_E, ROUNDER);
    let power = shifted - ROUNDER;
    let rest = power.mul_add(-LN_2_REST, power.mul_add(-std::f64::consts::LN_2, x));
    polynomial(&EXP_SERIES, rest) * f64::from_bits(shifted.to_bits().wrapping_add(1023) << 52)
}

/// Turns each score into the derivative of its weighted log loss, and each weight into that loss.
///
/// A weight's sign is its row's class: positive for the class that the score is for.
pub(crate) fn log_loss(scores: &mut [f64], signed_weights: &mut [f64]) {
    vectorized(
        #[inline(always)]
        || {
            for (score, weight) in scores.iter_mut().zip(signed_weights) {
                let is_wrong = score.is_sign_negative() != weight.is_sign_negative();
                let tail = exp_negative(-score.abs());
                // One division gives both 1/(1 + tail) and the s of ln(1 + tail) = 2 atanh(s).
                let both = 1.0 / ((1.0 + tail) * (2.0 + tail));
                let s = tail * (1.0 + tail) * both;
                let miss = if is_wrong { 1.0 } else { tail } * (2.0 + tail) * both;
                let linear = if is_wrong { score.abs() } else { 0.0 };
                *score = -*weight * miss;
                *weight = weight.abs() * s.mul_add(polynomial(&LOG_SERIES, s * s), linear);
            }
        },
    );
}

/// Writes each row's probabilities of `classes` classes, every one accurate in its own tail.
///
/// A row of `scores`, `stride` long, starts with the log odds of each later class to the first.
pub(crate) fn softmax(scores: &[f64], stride: usize, classes: usize, probabilities: &mut [f64]) {
    vectorized(
        #[inline(always)]
        || {
            if stride == 1 {
                for (pair, score) in probabilities.as_chunks_mut().0.iter_mut().zip(scores) {
                    let tail = exp_negative(-score.abs());
                    let likely = 1.0 / (1.0 + tail);
                    let other = tail * likely;
                    *pair = if *score > 0.0 { [other, likely] } else { [likely, other] };
                }
                return;
            }
            for (row, scores) in probabilities.chunks_exact_mut(classes).zip(scores.chunks(stride))
            {
                let scores = &scores[..classes - 1];
                let top =
                    scores.iter().fold(0.0, |top, &score| if score > top { score } else { top });
                row[0] = -top;
                row[1..].iter_mut().zip(scores).for_each(|(value, score)| *value = score - top);
            }
            probabilities.iter_mut().for_each(|value| *value = exp_negative(*value));
            for row in probabilities.chunks_exact_mut(classes) {
                let share = 1.0 / row.iter().sum::<f64>();
                row.iter_mut().for_each(|value| *value *= share);
            }
        },
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn losses_and_derivatives_match_the_standard_library() {
        let scores: Vec<f64> = (-6900..=6900).map(|step| f64::from(step) * 0.1003).collect();
        for weight in [2.0f64, -2.0] {
            let (mut slopes, mut losses) = (scores.clone(), vec![weight; scores.len()]);
            log_loss(&mut slopes, &mut losses);
            for ((score, slope), loss) in scores.iter().zip(slopes).zip(losses) {
                let margin = score * weight.signum();
                assert!((loss / (2.0 * (-margin).exp().ln_1p()) - 1.0).abs() < 2e-15, "{score}");
                assert!((slope * (1.0 + margin.exp()) / -weight - 1.0).abs() < 2e-15, "{score}");
            }
        }
    }
}
