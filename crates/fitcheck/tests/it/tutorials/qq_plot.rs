//! Expected values: SciPy 1.17.1.

use fitcheck::prelude::*;

use super::assert_close;

#[path = "../../../examples/qq_plot.rs"]
mod example;

#[test]
fn the_example_runs() -> Result<()> {
    example::main()
}

#[test]
fn the_speeds_are_averaged_over_four_and_then_rounded() -> Result<()> {
    let (raw, smooth) = example::speeds()?;
    assert_eq!((raw.len(), &raw[..4]), (89, &[1.74, 2.16, 2.11, 2.1][..]));
    assert_eq!(
        (&smooth[..4], &smooth[86..]),
        (&[1.95, 2.0, 2.03, 2.14][..], &[2.31, 2.27, 2.35][..])
    );
    Ok(())
}

#[test]
fn the_three_lines_are_scipys() -> Result<()> {
    let (raw, smooth) = example::speeds()?;
    let cases = [
        (qqplot(&raw, &smooth)?, [0.7874698225106594, 0.3774779953006453, 0.9916353680204552]),
        (probplot(&raw)?, [0.3394909304912059, 1.784044943820225, 0.9889290631333024]),
        (probplot(&smooth)?, [0.2704303083137115, 1.7823595505617973, 0.9919971293941658]),
    ];
    for (qq, expected) in cases {
        assert_close(&[qq.fit().slope, qq.fit().intercept, qq.fit().r], &expected);
    }
    Ok(())
}

#[test]
fn the_larger_normal_sample_keeps_closer_to_the_line() -> Result<()> {
    let (small, large) =
        (probplot(Random::new(1).normals(100))?, probplot(Random::new(1).normals(1000))?);
    assert!(0.98 < small.fit().r && small.fit().r < large.fit().r);
    Ok(())
}
