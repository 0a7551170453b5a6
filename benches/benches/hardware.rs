//! What this machine can do at best: `cargo bench --bench hardware`.

use std::hint::black_box;
use std::time::Instant;

use pulp::{Simd, WithSimd};
use rayon::prelude::*;

/// Independent chains of fused multiply-adds, enough to fill the processor. Gives their count.
struct Arithmetic;

impl WithSimd for Arithmetic {
    type Output = usize;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> usize {
        const STEPS: usize = 20_000_000;
        let half = black_box(simd.splat_f64s(0.5));
        let mut chains = black_box([half; 12]);
        for _ in 0..STEPS {
            for chain in &mut chains {
                *chain = simd.mul_add_e_f64s(*chain, half, half);
            }
        }
        black_box(chains).len() * STEPS * S::F64_LANES
    }
}

/// The most that `work` does in a nanosecond, over seven runs.
fn best_rate(work: impl Fn() -> usize) -> f64 {
    let rate = |_| {
        let start = Instant::now();
        work() as f64 / start.elapsed().as_nanos() as f64
    };
    (0..7).map(rate).fold(0.0, f64::max)
}

fn main() {
    if !fitcheck_benches::is_unfiltered_bench() {
        return;
    }
    let flops = best_rate(|| {
        2 * rayon::broadcast(|_| pulp::Arch::new().dispatch(Arithmetic)).iter().sum::<usize>()
    });
    let mut matrix = fitcheck::matrix::zeros(1_000_000, 50);
    matrix.fill(1.0);
    let values = matrix.as_slice().unwrap_or_default();
    let bytes = best_rate(|| {
        black_box(
            values.par_chunks(1 << 16).map(|chunk| ndarray::aview1(chunk).sum()).sum::<f64>(),
        );
        size_of_val(values)
    });
    println!("All threads: {flops:.0} GFLOP/s in f64, and {bytes:.0} GB/s read from memory");
}
