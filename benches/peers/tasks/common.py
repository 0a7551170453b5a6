"""The register of tasks, and the models that several of them try."""

import importlib
import importlib.util
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from inputs import Inputs
from sklearn import model_selection
from sklearn.pipeline import make_pipeline

Run = Callable[[], Any]
Configurations = Iterator[tuple[str, Run]]
Models = Iterator[tuple[str, Any]]

TASKS: dict[str, Callable[[Inputs], Configurations]] = {}
LIBRARIES = {"scikit-learn": "sklearn"}
if importlib.util.find_spec("sklearnex"):
    LIBRARIES["intelex"] = "sklearnex"
PENALTIES = np.logspace(-4, 4, 20)
RMSE = "neg_root_mean_squared_error"


def task(function: Callable[[Inputs], Configurations]) -> Callable[[Inputs], Configurations]:
    TASKS[function.__name__] = function
    return function


def versions(module: str, name: str) -> Models:
    """A class or function from each library that has it."""
    for label, package in LIBRARIES.items():
        yield label, getattr(importlib.import_module(f"{package}.{module}"), name)


def warm_up() -> None:
    """Pays for a worker's imports before the clock starts."""
    warnings.simplefilter("ignore")
    list(versions("linear_model", "LogisticRegression"))


def with_jobs(models: Models, run: Callable[[Any, int], Any]) -> Configurations:
    for label, model in models:
        yield f"{label}, 2 jobs", partial(run, model, 2)
        yield label, partial(run, model, 1)


def logistic_models(data: Inputs, *steps: Any) -> Models:
    for label, model in versions("linear_model", "LogisticRegression"):
        solvers = ["lbfgs", "newton-cg"]
        if label == "scikit-learn" and data.x.shape[1] <= 2000:
            solvers.insert(0, "newton-cholesky")
        if label == "scikit-learn" and len(data.y) <= 2000 and data.y.max() == 1:
            solvers.append("liblinear")
        for solver in solvers:
            estimator = model(solver=solver, max_iter=1000)
            yield f"{label} {solver}", make_pipeline(*steps, estimator) if steps else estimator


def unpenalised_models(data: Inputs) -> Models:
    for label, model in logistic_models(data):
        if "liblinear" not in label:
            yield label, model.set_params(C=np.inf)


def linear_models() -> Models:
    for label, model in reversed(list(versions("linear_model", "LinearRegression"))):
        yield label, model()
    ridge = next(versions("linear_model", "Ridge"))[1]
    yield "scikit-learn Ridge(0)", ridge(alpha=0, solver="cholesky")


def coefficients(data: Inputs, models: Models) -> Configurations:
    def run(model: Any) -> Any:
        return model.fit(data.x, data.y, sample_weight=data.weights).coef_

    return ((label, partial(run, model)) for label, model in models)


def fold_scores(data: Inputs, models: Models, scoring: str = "accuracy") -> Configurations:
    folds = data.folds

    def run(model: Any, jobs: int) -> Any:
        score = model_selection.cross_val_score
        return np.abs(score(model, data.x, data.y, cv=folds, scoring=scoring, n_jobs=jobs))

    return with_jobs(models, run)


def glimpse(values: Any) -> list[float]:
    """The first, middle and last of a long result."""
    values = np.asarray(values)
    return [values[0], values[len(values) // 2], values[-1]]
