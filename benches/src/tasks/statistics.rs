//! Statistics and tests of one or two samples.

use fitcheck::prelude::*;
use fitcheck::stats::{Qq, sorted};

use super::{Answer, glimpse, tested};
use crate::Inputs;

/// The response, made positive and skewed.
fn skewed(inputs: &Inputs) -> Result<&Vec<f64>> {
    inputs.prepared(|| Ok(inputs.y.iter().map(|y| (0.25 * y).exp()).collect()))
}

fn line(qq: Qq) -> Vec<f64> {
    vec![qq.fit().slope, qq.fit().intercept, qq.fit().r]
}

fn parameters(fitted: Distribution) -> Vec<f64> {
    fitted.parameters().iter().map(|parameter| parameter.1).collect()
}

pub(crate) fn qq(inputs: &Inputs) -> Answer {
    probplot(&inputs.y).map(line)
}

pub(crate) fn qq_t(inputs: &Inputs) -> Answer {
    probplot_against(&inputs.y, Distribution::t(5.0)?).map(line)
}

pub(crate) fn qq_two_samples(inputs: &Inputs) -> Answer {
    Ok(vec![qqplot(inputs.second(), &inputs.y)?.fit().r])
}

pub(crate) fn qq_band(inputs: &Inputs) -> Answer {
    Ok(probplot(&inputs.y)?.band()?.iter().map(|band| band.outside as f64).collect())
}

pub(crate) fn sample_mean(inputs: &Inputs) -> Answer {
    Ok(vec![mean(&inputs.y)?])
}

pub(crate) fn sample_sd(inputs: &Inputs) -> Answer {
    Ok(vec![std_dev(&inputs.y)?])
}

pub(crate) fn sample_median(inputs: &Inputs) -> Answer {
    Ok(vec![median(&inputs.y)?])
}

pub(crate) fn sample_quantiles(inputs: &Inputs) -> Answer {
    quantiles(&inputs.y, [0.05, 0.25, 0.5, 0.75, 0.95], 7)
}

pub(crate) fn sort(inputs: &Inputs) -> Answer {
    Ok(glimpse(&sorted(&inputs.y)))
}

pub(crate) fn ecdf_at_zero(inputs: &Inputs) -> Answer {
    Ok(vec![ecdf(&inputs.y)?.at(0.0)])
}

pub(crate) fn count_groups(inputs: &Inputs) -> Answer {
    Ok(bincount(&inputs.groups)?.into_iter().map(|count| count as f64).collect())
}

pub(crate) fn line_fit(inputs: &Inputs) -> Answer {
    linregress(inputs.second(), &inputs.y).map(|line| vec![line.slope, line.slope_std_error])
}

fn moving(inputs: &Inputs, reach: isize) -> Answer {
    Ok(vec![moving_average(&inputs.y, -reach..=reach)?[inputs.y.len() / 2]])
}

pub(crate) fn moving_5(inputs: &Inputs) -> Answer {
    moving(inputs, 2)
}

pub(crate) fn moving_101(inputs: &Inputs) -> Answer {
    moving(inputs, 50)
}

pub(crate) fn autocorrelations(inputs: &Inputs) -> Answer {
    Ok(acf(&inputs.y)?.values)
}

pub(crate) fn many_autocorrelations(inputs: &Inputs) -> Answer {
    Ok(autocorrelation(&inputs.y, (inputs.y.len() / 2).min(5000))?.values)
}

pub(crate) fn smooth(inputs: &Inputs) -> Answer {
    let curve = lowess(inputs.second(), &inputs.y)?;
    Ok(vec![curve.at(-1.0), curve.at(1.0)])
}

pub(crate) fn ljung_box_test(inputs: &Inputs) -> Answer {
    tested(ljung_box(&inputs.y, 10))
}

pub(crate) fn durbin_watson_statistic(inputs: &Inputs) -> Answer {
    Ok(vec![durbin_watson(&inputs.y)?])
}

pub(crate) fn shapiro(inputs: &Inputs) -> Answer {
    tested(shapiro_wilk(&inputs.y))
}

pub(crate) fn anderson(inputs: &Inputs) -> Answer {
    tested(anderson_darling(&inputs.y))
}

pub(crate) fn lilliefors_test(inputs: &Inputs) -> Answer {
    tested(lilliefors(&inputs.y))
}

pub(crate) fn ks_one(inputs: &Inputs) -> Answer {
    tested(ks_test(inputs.second(), Distribution::STANDARD_NORMAL))
}

pub(crate) fn ks_two(inputs: &Inputs) -> Answer {
    let (first, second) = inputs.y.split_at(inputs.y.len() / 2);
    ks_two_sample(first, second).map(|test| vec![test.statistic, test.p_value])
}

pub(crate) fn fit_gamma(inputs: &Inputs) -> Answer {
    Family::Gamma.fit(skewed(inputs)?).map(parameters)
}

pub(crate) fn fit_weibull(inputs: &Inputs) -> Answer {
    Family::Weibull.fit(skewed(inputs)?).map(parameters)
}

pub(crate) fn fit_t(inputs: &Inputs) -> Answer {
    Family::T(5.0).fit(&inputs.y).map(parameters)
}

fn tails(inputs: &Inputs, distribution: Distribution) -> Answer {
    Ok(glimpse(&distribution.sf_each(skewed(inputs)?)))
}

pub(crate) fn normal_tails(inputs: &Inputs) -> Answer {
    tails(inputs, Distribution::STANDARD_NORMAL)
}

pub(crate) fn t_tails(inputs: &Inputs) -> Answer {
    tails(inputs, Distribution::t(20.0)?)
}

pub(crate) fn chi_squared_tails(inputs: &Inputs) -> Answer {
    tails(inputs, Distribution::chi_squared(3.0)?)
}

fn points(inputs: &Inputs, distribution: Distribution) -> Answer {
    let levels = inputs.prepared(|| Ok(Positions::R.probabilities(inputs.y.len())))?;
    Ok(glimpse(&distribution.quantile_each(levels)?))
}

pub(crate) fn normal_quantiles(inputs: &Inputs) -> Answer {
    points(inputs, Distribution::STANDARD_NORMAL)
}

pub(crate) fn t_quantiles(inputs: &Inputs) -> Answer {
    points(inputs, Distribution::t(20.0)?)
}

pub(crate) fn gamma_quantiles(inputs: &Inputs) -> Answer {
    points(inputs, Distribution::gamma(2.5, 1.0)?)
}
