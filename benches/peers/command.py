"""What `fitcheck lm FILE 'y ~ .'` is timed against: polars reads, and scikit-learn fits.

Usage: python benches/peers/command.py FILE [ridge]

It prints the intercept and the slopes, and computes no standard errors. With `ridge` it takes
scikit-learn's quickest route to the same fit, Cholesky without a penalty.
"""

import json
import sys

import polars as pl
from sklearn.linear_model import LinearRegression, Ridge


def main() -> None:
    table = pl.read_csv(sys.argv[1])
    if sys.argv[2:] == ["ridge"]:
        model = Ridge(alpha=0.0, solver="cholesky", copy_X=False)
    else:
        model = LinearRegression(copy_X=False)
    model.fit(table.drop("y").to_numpy(writable=True), table["y"].to_numpy())
    print(json.dumps([model.intercept_, *model.coef_]))


if __name__ == "__main__":
    main()
