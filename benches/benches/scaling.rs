//! How time and memory grow with rows, folds and threads: `cargo bench --bench scaling`.

use std::error::Error;
use std::time::Instant;

use fitcheck_benches::{Inputs, Shape, Workload, workloads};
use peak_alloc::PeakAlloc;

#[global_allocator]
static ALLOCATOR: PeakAlloc = PeakAlloc;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The best of five times in milliseconds, and the most megabytes held beyond the inputs.
fn measure(workload: &Workload, inputs: &Inputs, threads: usize) -> Result<(f64, f64)> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let (before, mut best) = (ALLOCATOR.current_usage(), f64::INFINITY);
    ALLOCATOR.reset_peak_usage();
    for _ in 0..5 {
        let start = Instant::now();
        pool.install(|| (workload.run)(inputs))?;
        best = best.min(1e3 * start.elapsed().as_secs_f64());
    }
    Ok((best, (ALLOCATOR.peak_usage() - before) as f64 / 1e6))
}

fn main() -> Result<()> {
    if !fitcheck_benches::is_unfiltered_bench() {
        return Ok(());
    }
    let cases = [
        ("ols_cv", 200_000, 10),
        ("ols_cv", 200_000, 100),
        ("ols_cv", 2_000_000, 10),
        ("logit_cv", 200_000, 10),
        ("logit_cv", 200_000, 100),
        ("logit_cv", 2_000_000, 10),
        ("logit_fit", 200_000, 10),
        ("logit_fit", 2_000_000, 10),
        ("ols_fit", 1_000_000, 10),
        ("logit_curve", 50_000, 10),
        ("logit_grid", 50_000, 5),
        ("logit_fit/wide", 500, 5),
        ("logit_cv/wide_pca", 500, 5),
    ];
    println!("| Workload | Size | Folds | Matrix, MB | Added, MB | 2 threads, ms | Gain over 1 |");
    println!("|---|---|--:|--:|--:|--:|--:|");
    for (name, rows, folds) in cases {
        let workload =
            workloads().into_iter().find(|workload| workload.name == name).ok_or(name)?;
        let mut shape: Shape = workload.shape;
        (shape.rows, shape.folds) = (rows, folds);
        let inputs = Inputs::new(shape)?;
        let ((alone, _), (time, memory)) =
            (measure(&workload, &inputs, 1)?, measure(&workload, &inputs, 2)?);
        let (columns, matrix) = (shape.columns, inputs.x().len() * 8 / 1_000_000);
        let folds = if name.contains("fit") { String::new() } else { folds.to_string() };
        println!(
            "| `{name}` | {rows} × {columns} | {folds} | {matrix} | {memory:.1} | {time:.1} | {:.2} |",
            alone / time
        );
    }
    Ok(())
}
