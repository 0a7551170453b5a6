"""Tails of the gamma, beta, t and F distributions, by quadrature in mpmath.

Run from the repository's root. Each row is a family, two parameters, x, and the tails at x.
"""

import json
from itertools import pairwise
from pathlib import Path
from typing import Any

import mpmath as mp

OUTPUT = Path("crates/fitcheck-core/tests/it/stats/fixtures/distributions.json")


def tails(a: Any, b: Any, f: Any) -> tuple[Any, Any]:
    """Both tails of F(2a, 2b) at f, from the density of ln F; b is None for infinity."""
    if b is None:
        constant = a * mp.log(a) - mp.loggamma(a)
    else:
        constant = a * mp.log(a / b) + mp.loggamma(a + b) - mp.loggamma(a) - mp.loggamma(b)

    def log_density(s: Any) -> Any:
        decay = a * mp.exp(s) if b is None else (a + b) * mp.log1p(a / b * mp.exp(s))
        return constant + a * s - decay

    start = mp.log(f)
    top = log_density(start)
    step = mp.mpf(1 if start > 0 else -1) / (1 + mp.sqrt(a if b is None else min(a, b))) / 64
    knots = [start]
    while log_density(knots[-1]) > top - 45:
        knots.append(knots[-1] + step)
        step *= 2
    area = mp.mpf(0)
    for low, high in pairwise(knots):
        for node, weight in RULE:
            s = low + (high - low) * (node + 1) / 2
            area += abs(high - low) / 2 * weight * mp.exp(log_density(s))
    return (1 - area, area) if start > 0 else (area, 1 - area)


def points(centre: float, spread: float) -> list[float]:
    """Values from far in one tail to far in the other, given the spread of the logarithm."""
    scores = [-30.0, -2.0, 0.0004, 0.7, 5.0, 30.0]
    return [float(f"{centre * float(mp.exp(z * min(spread, 3))):.15g}") for z in scores]


def main() -> None:
    rows: list[list[Any]] = []

    def add(family: str, first: float, second: float, x: float, both: tuple[Any, Any]) -> None:
        if min(both) > 1e-300:
            rows.append([family, first, second, x, *(float(mp.nstr(p, 14)) for p in both)])

    for df in [0.001, 0.3, 1, 2, 7, 29, 400, 1e6, 1.9e7, 2.1e7, 1e10, 1e18]:
        half = mp.mpf(df) / 2
        for x in points(df, (2 / df) ** 0.5):
            add("chi-squared", df, 0, x, tails(half, None, x / mp.mpf(df)))
        for x in [0.01, 1.0, 1.96, 6.0, 35.0, 1e8, 1e200]:
            if x < 100 or df < 100:
                outside = tails(mp.mpf(0.5), half, mp.mpf(x) ** 2)[1]
                add("t", df, 0, x, (1 - outside / 2, outside / 2))
    sizes = [0.01, 1, 5, 60, 3e6, 3e7, 1e14]
    for df1 in sizes:
        for df2 in sizes:
            for x in points(1, (2 / df1 + 2 / df2) ** 0.5):
                if df1 == df2 or abs(mp.log(x)) < 6 or max(df1, df2) < 100:
                    add(
                        "F",
                        df1,
                        df2,
                        x,
                        tails(mp.mpf(df1) / 2, mp.mpf(df2) / 2, mp.mpf(x)),
                    )
    for a, b, x in [
        (1, 1e6, 9e-7),
        (5e5, 5e5, 0.5001),
        (0.5, 0.5, 1e-20),
        (3, 98, 0.2),
    ]:
        add("beta", a, b, x, tails(mp.mpf(a), mp.mpf(b), x / (1 - mp.mpf(x)) * b / a))
    for a, x in [(0.01, 1e-200), (0.2, 1e-9), (2.5, 3.0), (100, 300.0)]:
        add("gamma", a, 1, x, tails(mp.mpf(a), None, x / mp.mpf(a)))
    for x in [-37.0, -12.0, -1.0, 0.001, 2.5, 8.0]:
        add("normal", 0, 1, x, (mp.ncdf(x), mp.ncdf(-x)))
    OUTPUT.write_text(json.dumps(rows, separators=(",", ":")).replace("],", "],\n") + "\n")


mp.mp.dps = 50
RULE = mp.calculus.quadrature.GaussLegendre(mp.mp).calc_nodes(5, mp.mp.prec)

if __name__ == "__main__":
    main()
