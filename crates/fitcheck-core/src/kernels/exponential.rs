//! Logarithms, and normal and logistic probabilities, without branches so that they vectorise.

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

/// The `Q` of [`normal_tail`] in powers of 2t - 1: its interpolant at 22 Chebyshev points, found
/// with 50 digits.
const TAIL_SERIES: [f64; 22] = [
    -0.6223574347921244,
    0.31840911380617826,
    -0.12484041343504593,
    0.03157948445523029,
    -0.001381197010780903,
    -0.0023888974731152723,
    0.0006490513058041339,
    0.00016635793163569858,
    -9.968591251791306e-05,
    -1.5861628209231477e-05,
    1.4908178351689818e-05,
    2.6645325219038436e-06,
    -2.308333635583458e-06,
    -6.529313276154656e-07,
    3.424685325675955e-07,
    1.7079160930981966e-07,
    -4.0795433251416086e-08,
    -4.013884593731741e-08,
    2.4822130618963374e-09,
    7.222937620548494e-09,
    9.195028135914824e-11,
    -7.155706254679679e-10,
];
const LN_2_REST: f64 = 2.319_046_813_846_299_6e-17;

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
    let x = if x < -700.0 { -700.0 } else { x };
    let shifted = x.mul_add(std::f64::consts::LOG2_E, ROUNDER);
    let power = shifted - ROUNDER;
    let rest = power.mul_add(-LN_2_REST, power.mul_add(-std::f64::consts::LN_2, x));
    polynomial(&EXP_SERIES, rest) * f64::from_bits(shifted.to_bits().wrapping_add(1023) << 52)
}

/// The logarithm of a positive, finite `x`, to about one unit in the last place.
#[inline(always)]
pub(crate) fn ln(x: f64) -> f64 {
    const LIFT: f64 = (1u64 << 54) as f64;
    let (x, lifted) = if x < f64::MIN_POSITIVE { (x * LIFT, 54) } else { (x, 0) };
    // This power of two leaves a factor between 1/√2 and √2.
    let power = x.to_bits().wrapping_sub(std::f64::consts::FRAC_1_SQRT_2.to_bits()) as i64 >> 52;
    let factor = f64::from_bits(x.to_bits().wrapping_sub((power << 52) as u64));
    let (excess, power) = (factor - 1.0, f64::from(power as i32 - lifted));
    // 2 atanh(s) starts with 2s = excess - s × excess, of which the larger part is exact.
    let s = excess / (factor + 1.0);
    let later = polynomial(LOG_SERIES[1..].first_chunk::<10>().expect("it has more"), s * s);
    let rest = s.mul_add((s * s).mul_add(later, -excess), power * LN_2_REST);
    power.mul_add(std::f64::consts::LN_2, excess + rest)
}

/// The standard normal probability above |z|, to a relative 2e-15.
///
/// ```text
/// exp(-z² / 2) (1 - t) (1/2 + t Q(t)),   t = |z| / (|z| + 4)
/// ```
///
/// The change of variable is from Shepherd and Laframboise (1981), *Math. Comp.* 36, 249-253.
#[inline(always)]
pub(crate) fn normal_tail(z: f64) -> f64 {
    let z = if z.abs() > 40.0 { 40.0 } else { z.abs() };
    let (share, square) = (1.0 / (z + 4.0), z * z);
    let t = z * share;
    let scaled = 4.0 * share * t.mul_add(polynomial(&TAIL_SERIES, t.mul_add(2.0, -1.0)), 0.5);
    // The root of the exponential lets the product underflow gradually.
    let (root, rounding) = (exp_negative(-0.25 * square), z.mul_add(z, -square));
    (-0.5 * rounding).mul_add(scaled, scaled) * root * root
}

/// Turns each score into the derivative of its weighted log loss, and each weight into that loss.
///
/// A weight's sign is its row's class: positive for the class that the score is for.
pub(crate) fn log_loss(scores: &mut [f64], signed_weights: &mut [f64]) {
    vectorized(
        #[inline(always)]
        || {
            // In one loop the chain of dependent steps is too long for the processor to overlap.
            const STAGE: usize = 64;
            let (mut tails, mut ratios) = ([0.0; STAGE], [0.0; STAGE]);
            for (scores, weights) in scores.chunks_mut(STAGE).zip(signed_weights.chunks_mut(STAGE))
            {
                for (tail, score) in tails.iter_mut().zip(&*scores) {
                    *tail = exp_negative(-score.abs());
                }
                let cells = scores.iter_mut().zip(&*weights).zip(&mut tails).zip(&mut ratios);
                for (((score, weight), spare), s) in cells {
                    let is_wrong = score.is_sign_negative() != weight.is_sign_negative();
                    let tail = *spare;
                    // One division gives both 1/(1 + tail) and the s of ln(1 + tail) = 2 atanh(s).
                    let both = 1.0 / ((1.0 + tail) * (2.0 + tail));
                    *s = tail * (1.0 + tail) * both;
                    *spare = if is_wrong { score.abs() } else { 0.0 };
                    *score = -*weight * (if is_wrong { 1.0 } else { tail } * (2.0 + tail) * both);
                }
                for ((weight, s), linear) in weights.iter_mut().zip(&ratios).zip(&tails) {
                    *weight = weight.abs() * s.mul_add(polynomial(&LOG_SERIES, s * s), *linear);
                }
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
    fn logarithms_match_the_standard_library() {
        let wide = (-7440..7090).map(|step| (f64::from(step) * 0.1).exp());
        let near_one = (-500..500).map(|step| 1.0 + f64::from(step).powi(5) * 2e-14);
        for x in wide.chain(near_one).chain([f64::from_bits(1), f64::MAX]) {
            assert!((ln(x) - x.ln()).abs() <= 2.0 * f64::EPSILON * x.ln().abs(), "{x}");
        }
    }

    #[test]
    fn normal_tails_match_the_error_function() {
        for z in (0..37_000).map(|step| f64::from(step) * 0.001) {
            let expected = 0.5 * libm::erfc(z * std::f64::consts::FRAC_1_SQRT_2);
            // The rounding of the reference's own argument grows with z².
            assert!((normal_tail(z) / expected - 1.0).abs() < 2e-15 + 2e-16 * z * z, "{z}");
        }
        assert_eq!([0.0, 39.0, f64::NEG_INFINITY].map(normal_tail), [0.5, 0.0, 0.0]);
        assert!(normal_tail(38.4) > 0.0 && normal_tail(f64::NAN).is_nan());
    }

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
