"""Fits through formulas, and what is asked of them afterwards."""

import pickle
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import formulaic
import numpy as np
import statsmodels.formula.api as smf
from inputs import Inputs
from scipy import sparse
from sklearn import model_selection
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.diagnostic import het_breuschpagan, linear_reset
from statsmodels.stats.outliers_influence import variance_inflation_factor

from .common import (
    TASKS,
    Configurations,
    Run,
    coefficients,
    glimpse,
    linear_models,
    logistic_models,
    task,
    unpenalised_models,
    with_jobs,
)
from .resampling import impute_logit_cv

TASKS["formula_impute_cv"] = impute_logit_cv


def designs(data: Inputs) -> Iterator[tuple[str, Run]]:
    """Ways to code the factor, if there is one. Numeric columns are handed over as a matrix."""
    if not data.groups.size:
        yield "", lambda: data.x
        return
    levels = data.group_names[:, None]
    dense = OneHotEncoder(drop="first", sparse_output=False)
    yield " dense", lambda: np.hstack([data.x, dense.fit_transform(levels)])
    thin = OneHotEncoder(drop="first")
    yield " sparse", lambda: sparse.hstack([data.x, thin.fit_transform(levels)], format="csr")


@task
def formula_lm(data: Inputs) -> Configurations:
    def run(model: Any, design: Run) -> Any:
        return model.fit(design(), data.y).coef_[: data.x.shape[1]]

    for form, design in designs(data):
        for label, model in linear_models():
            if form != " sparse" or "Ridge" not in label:
                yield label + form, partial(run, model, design)


@task
def formula_logit(data: Inputs) -> Configurations:
    return coefficients(data, unpenalised_models(data))


@task
def formula_logit_cv(data: Inputs) -> Configurations:
    folds = data.folds

    def run(design: Run, model: Any, jobs: int) -> Any:
        return model_selection.cross_val_score(model, design(), data.y, cv=folds, n_jobs=jobs)

    for form, design in designs(data):
        models = logistic_models(data, StandardScaler(with_mean=form != " sparse"))
        yield from with_jobs(
            ((label + form, model) for label, model in models), partial(run, design)
        )


@task
def formula_splines(data: Inputs) -> Configurations:
    frame = data.frame

    def run(model: Any) -> Any:
        knots = np.quantile(frame["x0"], [0.2, 0.4, 0.6, 0.8])
        formula = "cr(x0, knots=knots, constraints='center') + poly(x1, 3) + x2 * g"
        design = formulaic.model_matrix(formula, frame, context={"knots": knots}).to_numpy()[:, 1:]
        return model.fit(design, data.y).score(design, data.y)

    return ((f"formulaic, {label}", partial(run, model)) for label, model in linear_models())


def every_column(data: Inputs) -> str:
    return " + ".join(data.frame.columns.drop("y"))


@task
def design_matrix(data: Inputs) -> Configurations:
    terms = every_column(data)
    yield "formulaic", lambda: glimpse(formulaic.model_matrix(terms, data.frame)["x1"])


def of_fit(data: Inputs, ask: Callable[[Any], Any]) -> Configurations:
    """The fit is made off the clock, and forgets what it has worked out since."""
    fit = OLS(data.y, np.column_stack([np.ones(len(data.y)), data.x])).fit()

    def run() -> Any:
        fit._cache.clear()
        return ask(fit)

    yield "statsmodels", run


@task
def robust_errors(data: Inputs) -> Configurations:
    return of_fit(data, lambda fit: fit.HC3_se)


@task
def cooks_distances(data: Inputs) -> Configurations:
    return of_fit(data, lambda fit: glimpse(fit.get_influence().cooks_distance[0]))


@task
def inflation(data: Inputs) -> Configurations:
    columns = range(1, data.x.shape[1] + 1)
    yield "NumPy", lambda: np.diag(np.linalg.inv(np.corrcoef(data.x.T)))
    yield from of_fit(
        data, lambda fit: [variance_inflation_factor(fit.model.exog, j) for j in columns]
    )


@task
def anova(data: Inputs) -> Configurations:
    fit = smf.ols(f"y ~ {every_column(data)}", data.frame).fit(method="qr")
    yield "statsmodels", lambda: anova_lm(fit)["sum_sq"][:-1]


@task
def breusch_pagan(data: Inputs) -> Configurations:
    return of_fit(data, lambda fit: het_breuschpagan(fit.resid, fit.model.exog)[0])


@task
def reset(data: Inputs) -> Configurations:
    return of_fit(data, lambda fit: linear_reset(fit, use_f=True).statistic)


@task
def prediction_interval(data: Inputs) -> Configurations:
    return of_fit(data, lambda fit: glimpse(fit.get_prediction().conf_int(obs=True)[:, 0]))


@task
def formula_predict(data: Inputs) -> Configurations:
    def run(model: Any) -> Any:
        return glimpse(model.predict(columns))

    columns = data.frame.drop(columns="y")
    return ((label, partial(run, model.fit(columns, data.y))) for label, model in linear_models())


@task
def save_and_load(data: Inputs) -> Configurations:
    fit = smf.ols(f"y ~ {every_column(data)}", data.frame).fit()
    yield "statsmodels", lambda: len(pickle.loads(pickle.dumps(fit)).params) - 1
