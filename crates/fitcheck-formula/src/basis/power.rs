//! Powers that are rounded only once.

/// `base` to the `exponent`, and NaN if either is.
///
/// A fit to high raw powers magnifies every rounding in them, so whole powers are carried as the
/// sum of two floats until the end. That also makes them the same on every platform.
pub(crate) fn power(base: f64, exponent: f64) -> f64 {
    if exponent == 2.0 {
        return base * base;
    }
    if base.is_nan() || exponent.is_nan() {
        return f64::NAN;
    }
    let whole = exponent as u8;
    if whole == 0 || f64::from(whole) != exponent {
        return base.powf(exponent);
    }
    let mut result = (base, 0.0);
    for bit in (0..whole.ilog2()).rev() {
        result = product(result, result);
        if (whole >> bit) & 1 == 1 {
            result = product(result, (base, 0.0));
        }
    }
    // Near the ends of the range the low parts overflow or underflow.
    if (1e-280..1e280).contains(&result.0.abs()) { result.0 } else { base.powf(exponent) }
}

fn product(a: (f64, f64), b: (f64, f64)) -> (f64, f64) {
    let high = a.0 * b.0;
    let low = a.0.mul_add(b.0, -high) + (a.0 * b.1 + a.1 * b.0);
    let sum = high + low;
    (sum, low - (sum - high))
}
