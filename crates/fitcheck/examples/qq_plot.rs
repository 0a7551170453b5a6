//! QQ plots: samples against the normal distribution, then a smoothed series against its source.

mod support;

use fitcheck::prelude::*;
use support::{dataset, save};

pub(crate) fn main() -> Result<()> {
    // The larger a normal sample is, the closer it keeps to the line.
    let mut panels = Vec::new();
    for n in [100, 1000] {
        let qq = probplot(Random::new(1).normals(n))?;
        println!("{qq}");
        panels.push(qq.plot().title(format!("{n} normal values")));
    }
    save("qq_normal", Figure::panels(panels, 2))?;

    let (raw, smooth) = speeds()?;
    let series = Figure::series([("measured", &raw), ("mean of 4", &smooth)]);
    save("qq_series", series.title("Network speed").y_label("MiB/s"))?;

    let panels =
        [probplot(&raw)?.plot().title("Measured"), probplot(&smooth)?.plot().title("Smoothed")];
    save("qq_speeds", Figure::panels(panels, 2).y_label("MiB/s"))?;

    let ecdfs = [("measured", ecdf(&raw)?), ("mean of 4", ecdf(&smooth)?)];
    save("qq_ecdf", ecdfs.plot().x_label("MiB/s"))?;

    // Read at evenly spaced speeds, the same two functions lose their common heights.
    let mut even = Figure::new().axis_labels("MiB/s", "Share at or below");
    for (name, f) in &ecdfs {
        let x = Array1::linspace(f.values()[0], f.values()[raw.len() - 1], raw.len());
        even = even.with(Layer::line(&x, x.mapv(|x| f.at(x))).name(name));
    }
    save("qq_ecdf_even", even.title("Empirical distribution on an even grid"))?;

    // A slope under 1 says that smoothing has narrowed the distribution.
    let qq = qqplot(&raw, &smooth)?;
    let fit = qq.fit();
    println!(
        "Smoothed against measured: slope {:.2}, intercept {:.2}, r {:.4}",
        fit.slope, fit.intercept, fit.r
    );
    save("qq_two_samples", qq.plot().axis_labels("Measured (MiB/s)", "Mean of 4 (MiB/s)"))
}

/// The speeds in MiB/s to two decimals: as measured, and averaged from two back to one ahead.
pub(crate) fn speeds() -> Result<(Vec<f64>, Vec<f64>)> {
    let table = Table::read_csv(dataset("http_speed.csv"))?;
    let bytes = table.numbers("bytes_per_second")?;
    let round =
        |bytes: &[f64]| bytes.iter().map(|b| (b / 1048576.0 * 100.0).round() / 100.0).collect();
    Ok((round(bytes), round(&moving_average(bytes, -2..=1)?)))
}
