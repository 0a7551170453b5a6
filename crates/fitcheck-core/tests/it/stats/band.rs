//! `cargo xtask calibrate bands` measures the level closely; these catch gross faults.

use fitcheck_core::stats::{
    Band, Distribution, Family, Reference, normal_ppf, probplot_against, sorted,
};
use fitcheck_core::{Random, Result};

use super::assert_all_close;

fn draw(law: Distribution, n: usize, seed: u64) -> Result<Vec<f64>> {
    let mut random = Random::new(seed);
    (0..n).map(|_| law.quantile(random.uniform())).collect()
}

fn band(sample: &[f64], reference: impl Into<Reference>) -> Result<Band> {
    Ok(probplot_against(sample, reference)?.band()?.unwrap())
}

#[test]
fn one_true_sample_in_twenty_leaves_a_given_band() -> Result<()> {
    let uniform = Distribution::uniform(0.0, 1.0)?;
    let Band { lower, upper, .. } = band(&draw(uniform, 200, 0)?, uniform)?;
    let mut left = 0;
    for seed in 0..4000 {
        let sample = sorted(draw(uniform, 200, seed)?);
        left += usize::from((0..200).any(|i| sample[i] < lower[i] || sample[i] > upper[i]));
    }
    assert!((140..=260).contains(&left), "{left} of 4000");
    Ok(())
}

#[test]
fn estimated_bands_keep_their_level() -> Result<()> {
    let cases = [
        (Family::Normal, Distribution::normal(5.0, 2.0)?),
        (Family::Exponential, Distribution::exponential(3.0)?),
    ];
    for (family, law) in cases {
        let mut left = 0;
        for seed in 0..150 {
            let band = probplot_against(draw(law, 10, seed)?, family)?.band_at(0.5)?.unwrap();
            left += usize::from(band.outside > 0);
        }
        assert!((57..=93).contains(&left), "{law}: {left} of 150");
    }
    Ok(())
}

#[test]
fn each_family_accepts_itself_and_rejects_two_clusters() -> Result<()> {
    let cases = [
        (Family::Normal, Distribution::normal(1e9, 2.0)?),
        (Family::LogNormal, Distribution::log_normal(1.0, 2.0)?),
        (Family::Exponential, Distribution::exponential(1e-9)?),
        (Family::Uniform, Distribution::uniform(-1.0, 7.0)?),
        (Family::Weibull, Distribution::weibull(0.7, 3.0)?),
        (Family::Gamma, Distribution::gamma(2.0, 3.0)?),
        (Family::T(3.0), Distribution::t(3.0)?),
        (Family::ChiSquared(4.0), Distribution::chi_squared(4.0)?),
    ];
    let clusters: Vec<f64> = (0..300).map(|i| f64::from(1000 * (1 + i % 2) + i)).collect();
    for (family, law) in cases {
        let mut left = 0;
        for seed in 0..6 {
            let own = band(&draw(law, 300, seed)?, family)?;
            assert!(own.lower.iter().zip(&own.upper).all(|(low, high)| low <= high), "{law}");
            left += usize::from(own.outside > 0);
        }
        // Three or more of six would leave a 95% band once in 450 times.
        assert!(left < 3, "{law}");
        assert!(band(&clusters, family)?.outside > 30, "{law}");
    }
    Ok(())
}

#[test]
fn estimating_narrows_the_middle_and_a_closure_equals_its_distribution() -> Result<()> {
    let sample = Random::new(3).normals(1001);
    let given = band(&sample, Distribution::STANDARD_NORMAL)?;
    let width = |band: &Band| band.upper[500] - band.lower[500];
    assert!(width(&band(&sample, Family::Normal)?) < 0.75 * width(&given));
    assert_all_close(&band(&sample, normal_ppf)?.lower, &given.lower, 1e-9);
    Ok(())
}

#[test]
fn the_thread_count_changes_no_bit() {
    let sample = Random::new(4).normals(70_000);
    let [one, four] = [1, 4].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            // Another band first, so that this one is simulated afresh.
            band(&sample[..5], Family::Normal).unwrap();
            let qq = probplot_against(&sample, Family::Normal).unwrap();
            (*qq.fit(), qq.band().unwrap(), qq.tests().unwrap())
        })
    });
    assert!(one == four);
}
