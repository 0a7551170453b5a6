"""What each command does, as a script whose imports are off the clock. polars reads the file."""

import io
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from inputs import Array, Inputs
from scipy import stats
from sklearn import model_selection
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from .common import (
    RMSE,
    Configurations,
    Models,
    linear_models,
    logistic_models,
    task,
    unpenalised_models,
    versions,
    with_jobs,
)

FOLDS = model_selection.KFold(10, shuffle=True, random_state=0)


def read(data: Inputs) -> tuple[Array, Array]:
    table = pl.read_csv(data.file)
    return table.drop("y").to_numpy(), table["y"].to_numpy()


def estimates(data: Inputs, models: Models) -> Configurations:
    def run(model: Any) -> Any:
        model.fit(*read(data))
        return np.append(model.intercept_, model.coef_)

    return ((f"polars, {label}", partial(run, model)) for label, model in models)


@task
def command_lm(data: Inputs) -> Configurations:
    return estimates(data, linear_models())


@task
def command_logit(data: Inputs) -> Configurations:
    return estimates(data, unpenalised_models(data))


@task
def command_qq(data: Inputs) -> Configurations:
    yield (
        "polars, SciPy",
        lambda: stats.probplot(pl.read_csv(data.file, columns=["y"])["y"].to_numpy())[1][0],
    )


@task
def command_pca(data: Inputs) -> Configurations:
    def run(pca: Any) -> Any:
        scaled = StandardScaler().fit_transform(pl.read_csv(data.file).to_numpy())
        return pca().fit(scaled).explained_variance_ratio_

    for label, pca in versions("decomposition", "PCA"):
        yield f"polars, {label}", partial(run, pca)


@task
def command_predict(data: Inputs) -> Configurations:
    model = LinearRegression().fit(data.x, data.y)

    def run() -> Any:
        predictions = model.predict(pl.read_csv(data.file).drop("y").to_numpy())
        pl.DataFrame({"prediction": predictions}).write_csv(io.BytesIO())
        return predictions[0]

    yield "polars, scikit-learn", run


@task
def command_cv(data: Inputs) -> Configurations:
    has_classes = data.y.dtype == int
    scoring = "accuracy" if has_classes else RMSE

    def run(model: Any, jobs: int) -> Any:
        score = model_selection.cross_val_score
        return abs(score(model, *read(data), cv=FOLDS, scoring=scoring, n_jobs=jobs).mean())

    models = logistic_models(data, StandardScaler()) if has_classes else linear_models()
    return with_jobs(models, run)


@task
def command_curve(data: Inputs) -> Configurations:
    options = {"cv": FOLDS, "train_sizes": np.linspace(0.1, 1, 10), "scoring": RMSE}

    def run(model: Any, jobs: int) -> Any:
        curve = model_selection.learning_curve(model, *read(data), n_jobs=jobs, **options)
        return -curve[2].mean(axis=1)

    return with_jobs(linear_models(), run)


@task
def command_tune(data: Inputs) -> Configurations:
    def run(model: Any, jobs: int) -> Any:
        steps, grid = (
            make_pipeline(StandardScaler(), PCA(), model),
            {"pca__n_components": [2, 5, 10]},
        )
        search = model_selection.GridSearchCV(steps, grid, cv=FOLDS, scoring=RMSE, n_jobs=jobs)
        return -search.fit(*read(data)).cv_results_["mean_test_score"]

    return with_jobs(linear_models(), run)
