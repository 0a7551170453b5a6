"""Single fits, transforms and predictions on matrices, and the minimisers."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from inputs import Array, Inputs
from scipy import optimize
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import LabelEncoder, StandardScaler

from .common import (
    TASKS,
    Configurations,
    coefficients,
    linear_models,
    logistic_models,
    task,
    versions,
)


@task
def logit_fit(data: Inputs) -> Configurations:
    return coefficients(data, logistic_models(data))


@task
def ols_fit(data: Inputs) -> Configurations:
    return coefficients(data, linear_models())


@task
def ridge_fit(data: Inputs) -> Configurations:
    return coefficients(
        data, ((label, ridge()) for label, ridge in versions("linear_model", "Ridge"))
    )


@task
def pca_fit(data: Inputs) -> Configurations:
    def run(model: Any) -> Any:
        return np.abs(model.fit_transform(data.x)[0, :3])

    for label, pca in versions("decomposition", "PCA"):
        yield label, partial(run, pca(10))
        if data.x.shape[1] > 1000:
            exact = "covariance_eigh" if len(data.y) > data.x.shape[1] else "full"
            for solver in [exact, "arpack"]:
                yield f"{label} {solver}", partial(run, pca(10, svd_solver=solver))


@task
def pca_inverse(data: Inputs) -> Configurations:
    def run(model: Any, scores: Array) -> Any:
        return model.inverse_transform(scores)[0].copy()

    for label, pca in versions("decomposition", "PCA"):
        model = pca(10).fit(data.x)
        yield label, partial(run, model, model.transform(data.x))


@task
def scale(data: Inputs) -> Configurations:
    yield "scikit-learn", lambda: StandardScaler().fit_transform(data.x)[0].copy()


@task
def scale_inverse(data: Inputs) -> Configurations:
    scaler = StandardScaler().fit(data.x)
    yield "scikit-learn", lambda: scaler.inverse_transform(data.x)[0].copy()


def imputed(data: Inputs, strategy: str) -> Configurations:
    centre = getattr(np, f"nan{strategy}")
    yield "NumPy", lambda: np.where(np.isnan(data.x), centre(data.x, axis=0), data.x)[:20].copy()
    yield "scikit-learn", lambda: SimpleImputer(strategy=strategy).fit_transform(data.x)[:20].copy()


TASKS["impute_mean"] = partial(imputed, strategy="mean")
TASKS["impute_median"] = partial(imputed, strategy="median")


@task
def encode_labels(data: Inputs) -> Configurations:
    names = data.group_names.astype(object)
    yield "pandas", lambda: pd.factorize(names, sort=True)[0][:5]
    yield "scikit-learn", lambda: LabelEncoder().fit_transform(names)[:5]


def predictions(data: Inputs, rows: int | None) -> Configurations:
    def run(model: Any, x: Array) -> Any:
        return model.predict_proba(x)[0]

    for label, logistic in versions("linear_model", "LogisticRegression"):
        model = make_pipeline(StandardScaler(), logistic()).fit(data.x, data.y)
        yield label, partial(run, model, data.x[:rows])


TASKS["predict"] = partial(predictions, rows=None)
TASKS["predict_one"] = partial(predictions, rows=1)


def line_miss(line: Array, data: Inputs) -> Any:
    return np.abs(data.y - line[0] - line[1] * data.second).mean()


@task
def minimize_simplex(data: Inputs) -> Configurations:
    yield "SciPy", lambda: optimize.minimize(line_miss, [0, 0], (data,), "Nelder-Mead").fun


@task
def minimize_on_grid(data: Inputs) -> Configurations:
    options = {"args": (data,), "Ns": 100, "full_output": True, "finish": None}
    yield "SciPy", lambda: optimize.brute(line_miss, [(-5, 5), (-5, 5)], **options)[1]
