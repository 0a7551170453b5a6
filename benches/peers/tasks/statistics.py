"""Statistics and tests of one or two samples."""

from functools import partial
from typing import Any

import numpy as np
import polars as pl
from inputs import Array, Inputs
from scipy import ndimage, special, stats
from statsmodels.nonparametric.smoothers_lowess import lowess
from statsmodels.stats.diagnostic import lilliefors, normal_ad
from statsmodels.stats.stattools import durbin_watson
from statsmodels.tsa.stattools import acf

from .common import TASKS, Configurations, glimpse, task


def skewed(data: Inputs) -> Array:
    values: Array = np.exp(0.25 * data.y)
    return values


@task
def qq(data: Inputs) -> Configurations:
    yield "SciPy", lambda: stats.probplot(data.y)[1]


@task
def qq_t(data: Inputs) -> Configurations:
    yield "SciPy", lambda: stats.probplot(data.y, (5,), "t")[1]


@task
def qq_two_samples(data: Inputs) -> Configurations:
    yield "NumPy", lambda: np.corrcoef(np.sort(data.second), np.sort(data.y))[0, 1]


@task
def sample_mean(data: Inputs) -> Configurations:
    yield "NumPy", data.y.mean
    yield "polars", pl.Series(data.y).mean


@task
def sample_sd(data: Inputs) -> Configurations:
    yield "NumPy", partial(data.y.std, ddof=1)
    yield "polars", pl.Series(data.y).std


@task
def sample_median(data: Inputs) -> Configurations:
    yield "NumPy", partial(np.median, data.y)
    yield "polars", pl.Series(data.y).median


@task
def sample_quantiles(data: Inputs) -> Configurations:
    yield "NumPy", partial(np.quantile, data.y, [0.05, 0.25, 0.5, 0.75, 0.95])


@task
def sort(data: Inputs) -> Configurations:
    yield "NumPy", lambda: glimpse(np.sort(data.y))


@task
def ecdf_at_zero(data: Inputs) -> Configurations:
    yield "SciPy", lambda: stats.ecdf(data.y).cdf.evaluate(0.0)


@task
def count_groups(data: Inputs) -> Configurations:
    yield "NumPy", partial(np.bincount, data.groups)


@task
def line_fit(data: Inputs) -> Configurations:
    yield "SciPy", lambda: stats.linregress(data.second, data.y)[::4]


def moving(data: Inputs, width: int) -> Configurations:
    middle, series = len(data.y) // 2, pl.Series(data.y)
    yield "SciPy", lambda: ndimage.uniform_filter1d(data.y, width)[middle]
    yield "NumPy", lambda: np.convolve(data.y, np.full(width, 1 / width), "same")[middle]
    yield "polars", lambda: series.rolling_mean(width, center=True)[middle]


TASKS["moving_5"] = partial(moving, width=5)
TASKS["moving_101"] = partial(moving, width=101)


def correlations(data: Inputs) -> Configurations:
    lags = len(data.ours) - 1

    def by_products() -> Any:
        centred = data.y - data.y.mean()
        products = np.array(
            [centred[lag:] @ centred[: len(centred) - lag] for lag in range(lags + 1)]
        )
        return products / products[0]

    yield "statsmodels", partial(acf, data.y, nlags=lags)
    yield "NumPy", by_products


TASKS["autocorrelations"] = TASKS["many_autocorrelations"] = correlations


@task
def smooth(data: Inputs) -> Configurations:
    curve = partial(lowess, data.y, data.second, delta=0.01 * np.ptp(data.second))
    yield "statsmodels", lambda: np.interp([-1, 1], *curve().T)


@task
def ljung_box_test(data: Inputs) -> Configurations:
    yield "statsmodels", lambda: acf(data.y, nlags=10, qstat=True)[1][-1]


@task
def durbin_watson_statistic(data: Inputs) -> Configurations:
    yield "statsmodels", partial(durbin_watson, data.y)


@task
def shapiro(data: Inputs) -> Configurations:
    yield "SciPy", lambda: stats.shapiro(data.y).statistic


@task
def anderson(data: Inputs) -> Configurations:
    yield "SciPy", lambda: stats.anderson(data.y, method="interpolate").statistic
    yield "statsmodels", lambda: normal_ad(data.y)[0]


@task
def lilliefors_test(data: Inputs) -> Configurations:
    yield "statsmodels", lambda: lilliefors(data.y)[0]


@task
def ks_one(data: Inputs) -> Configurations:
    yield "SciPy", lambda: stats.ks_1samp(data.second, special.ndtr).statistic


@task
def ks_two(data: Inputs) -> Configurations:
    yield "SciPy", lambda: stats.ks_2samp(*np.split(data.y, [len(data.y) // 2]))[:2]


@task
def fit_gamma(data: Inputs) -> Configurations:
    values = skewed(data)
    yield "SciPy", lambda: stats.gamma.fit(values, floc=0)[::2]


@task
def fit_weibull(data: Inputs) -> Configurations:
    values = skewed(data)
    yield "SciPy", lambda: stats.weibull_min.fit(values, floc=0)[::2]


@task
def fit_t(data: Inputs) -> Configurations:
    yield "SciPy", partial(stats.t.fit, data.y, fdf=5)


@task
def normal_tails(data: Inputs) -> Configurations:
    values = -skewed(data)
    yield "SciPy", lambda: glimpse(special.ndtr(values))


@task
def t_tails(data: Inputs) -> Configurations:
    values = -skewed(data)
    yield "SciPy", lambda: glimpse(special.stdtr(20, values))


@task
def chi_squared_tails(data: Inputs) -> Configurations:
    values = skewed(data)
    yield "SciPy", lambda: glimpse(special.chdtrc(3, values))


def points(data: Inputs, quantile: Any) -> Configurations:
    levels = (np.arange(len(data.y)) + 0.5) / len(data.y)
    yield "SciPy", lambda: glimpse(quantile(levels))


TASKS["normal_quantiles"] = partial(points, quantile=special.ndtri)
TASKS["t_quantiles"] = partial(points, quantile=partial(special.stdtrit, 20))
TASKS["gamma_quantiles"] = partial(points, quantile=partial(special.gammaincinv, 2.5))
