"""Kolmogorov-Smirnov p-values, estimates and QQ lines by SciPy. Run from the repository's root."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from scipy import optimize, stats

OUTPUT = Path("crates/fitcheck-core/tests/it/stats/fixtures/scipy.json")


def kolmogorov() -> list[list[float]]:
    """Rows of n, factor, D and p, for the sample factor * (i + 1/2) / n against the uniform."""
    rows = []
    for n in [1, 2, 5, 20, 140, 1000, 1001, 20000, 150000]:
        for x in [0.3, 0.7, 1.3, 1.9, 4.0]:
            factor = round(max(1 - x / n**0.5, 0.05), 6)
            test = stats.kstest(factor * (np.arange(n) + 0.5) / n, "uniform")
            rows.append([n, factor, test.statistic, test.pvalue])
    return rows


def tight(function: Any, start: Any, args: Any = (), disp: int = 0) -> Any:
    return optimize.fmin(function, start, args, xtol=1e-11, ftol=1e-14, maxfun=9000, disp=disp)


def families(x: Any) -> list[dict[str, Any]]:
    logs = np.log(x)
    shape, _, scale = stats.weibull_min.fit(x, floc=0, optimizer=tight)
    a, _, theta = stats.gamma.fit(x, floc=0)
    _, centre, width = stats.t.fit(x, fdf=4, optimizer=tight)
    gap = np.ptp(x) / (len(x) - 1)
    log_normal = stats.lognorm(logs.std(ddof=1), scale=np.exp(logs.mean()))
    cases = [
        ("normal", [x.mean(), x.std(ddof=1)], stats.norm()),
        ("lognormal", [logs.mean(), logs.std(ddof=1)], log_normal),
        ("exponential", [x.mean()], stats.expon()),
        ("uniform", [x.min() - gap, x.max() + gap], stats.uniform()),
        ("weibull", [shape, scale], stats.weibull_min(shape, scale=scale)),
        ("gamma", [a, theta], stats.gamma(a, scale=theta)),
        ("t:4", [4, centre, width], stats.t(4)),
        ("chisq:3", [3, x.mean() / 3], stats.chi2(3)),
    ]
    return [
        {
            "family": name,
            "parameters": parameters,
            "line": stats.probplot(x, dist=axis)[1],
        }
        for name, parameters, axis in cases
    ]


def bootstrap(x: Any) -> list[list[Any]]:
    """For each family, the statistic and p-value of Anderson-Darling, then of Lilliefors."""
    rows = []
    for name, family in [("gamma", stats.gamma), ("exponential", stats.expon)]:
        tests = [
            stats.goodness_of_fit(family, x, known_params={"loc": 0}, statistic=kind, rng=1)
            for kind in ["ad", "ks"]
        ]
        rows.append([name, [[test.statistic, test.pvalue] for test in tests]])
    return rows


def main() -> None:
    x = np.random.default_rng(3).gamma(1.5, 2.0, 40).round(3)
    line = stats.linregress(x[:20], x[20:])
    fixture = {
        "kolmogorov": kolmogorov(),
        "sample": x.tolist(),
        "families": families(x),
        "bootstrap": bootstrap(x),
        "line": [*line, line.intercept_stderr],
    }
    OUTPUT.write_text(json.dumps(fixture, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
