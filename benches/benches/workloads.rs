//! Times every workload. `cargo bench -- logit_cv` times those whose name matches.

use std::cell::LazyCell;
use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use fitcheck_benches::{Inputs, workloads};

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    let mut group = criterion.benchmark_group("fitcheck");
    group.sampling_mode(SamplingMode::Flat);
    for workload in workloads() {
        // Data is made only for the workloads that the filter lets through.
        let inputs = LazyCell::new(|| Inputs::new(workload.shape).expect("the data can be made"));
        group.bench_function(workload.name, |bencher| {
            let inputs = &*inputs;
            bencher.iter(|| (workload.run)(inputs).expect("the workload runs"));
        });
    }
    group.finish();
    criterion.final_summary();
}
