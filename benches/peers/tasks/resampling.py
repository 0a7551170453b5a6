"""Splits, and everything that fits or scores on each of them."""

from functools import partial
from typing import Any

import numpy as np
from inputs import Inputs
from scipy import stats
from sklearn import model_selection
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegressionCV, RidgeCV
from sklearn.preprocessing import StandardScaler

from .common import (
    PENALTIES,
    RMSE,
    TASKS,
    Configurations,
    fold_scores,
    linear_models,
    logistic_models,
    task,
    versions,
    with_jobs,
)


@task
def logit_cv(data: Inputs) -> Configurations:
    return fold_scores(data, logistic_models(data, StandardScaler()))


@task
def pca_logit_cv(data: Inputs) -> Configurations:
    for library, pca in versions("decomposition", "PCA"):
        models = logistic_models(data, StandardScaler(), pca(2))
        yield from fold_scores(data, (pair for pair in models if pair[0].startswith(library)))


@task
def impute_logit_cv(data: Inputs) -> Configurations:
    steps = SimpleImputer(strategy="median"), StandardScaler()
    return fold_scores(data, logistic_models(data, *steps))


def curves(data: Inputs, shuffle: bool) -> Configurations:
    options = {"cv": data.folds, "train_sizes": np.linspace(0.1, 1, 10), "shuffle": shuffle}

    def run(model: Any, jobs: int) -> Any:
        _, train, test = model_selection.learning_curve(
            model, data.x, data.y, n_jobs=jobs, **options
        )
        return [train.mean(axis=1), test.mean(axis=1)]

    return with_jobs(logistic_models(data, StandardScaler()), run)


TASKS["logit_curve"] = partial(curves, shuffle=False)
TASKS["logit_curve_shuffled"] = partial(curves, shuffle=True)


@task
def logit_grid(data: Inputs) -> Configurations:
    options = {"Cs": PENALTIES, "cv": data.folds, "scoring": "accuracy", "max_iter": 1000}

    def run(solver: str, jobs: int) -> Any:
        search = LogisticRegressionCV(
            solver=solver, n_jobs=jobs, use_legacy_attributes=False, **options
        )
        return search.fit(data.x, data.y).scores_.mean(axis=0)

    solvers = ["lbfgs", "newton-cholesky", "newton-cg"]
    return with_jobs(((f"LogisticRegressionCV {solver}", solver) for solver in solvers), run)


@task
def ols_cv(data: Inputs) -> Configurations:
    return fold_scores(data, linear_models(), RMSE)


@task
def ridge_grid(data: Inputs) -> Configurations:
    folds = data.folds

    def run(model: Any, jobs: int) -> Any:
        grid = {"alpha": PENALTIES}
        search = model_selection.GridSearchCV(model(), grid, cv=folds, scoring=RMSE, n_jobs=jobs)
        return -search.fit(data.x, data.y).cv_results_["mean_test_score"]

    return with_jobs(versions("linear_model", "Ridge"), run)


@task
def ridge_leave_one_out(data: Inputs) -> Configurations:
    yield "RidgeCV", lambda: -RidgeCV(alphas=[1.0]).fit(data.x, data.y).best_score_


@task
def ols_bootstrap(data: Inputs) -> Configurations:
    def run(model: Any) -> Any:
        draws = np.random.default_rng(0).integers(len(data.y), size=(500, len(data.y)))
        return np.std([model.fit(data.x[rows], data.y[rows]).coef_[0] for rows in draws])

    return ((label, partial(run, model)) for label, model in linear_models())


@task
def permutation_test(data: Inputs) -> Configurations:
    options = {"cv": data.folds, "n_permutations": 50}

    def run(model: Any, jobs: int) -> Any:
        test = model_selection.permutation_test_score(model, data.x, data.y, n_jobs=jobs, **options)
        return [test[0], test[2]]

    return with_jobs(logistic_models(data, StandardScaler()), run)


@task
def logit_cv_auc(data: Inputs) -> Configurations:
    return fold_scores(data, logistic_models(data, StandardScaler()), "roc_auc")


def errors(data: Inputs, folds: Any, model: Any, jobs: int) -> Any:
    score = model_selection.cross_val_score
    return -score(model, data.x, data.y, cv=folds, scoring=RMSE, n_jobs=jobs)


@task
def ols_time_series(data: Inputs) -> Configurations:
    return with_jobs(linear_models(), partial(errors, data, model_selection.TimeSeriesSplit(10)))


@task
def ols_shuffle_split(data: Inputs) -> Configurations:
    splits = model_selection.ShuffleSplit(20, test_size=0.2, random_state=0)
    return with_jobs(linear_models(), lambda model, jobs: errors(data, splits, model, jobs).mean())


@task
def ridge_nested(data: Inputs) -> Configurations:
    def search(ridge: Any) -> Any:
        return model_selection.GridSearchCV(ridge(), {"alpha": PENALTIES}, cv=5, scoring=RMSE)

    models = ((label, search(ridge)) for label, ridge in versions("linear_model", "Ridge"))
    return fold_scores(data, models, RMSE)


@task
def ridge_comparison(data: Inputs) -> Configurations:
    folds = data.folds

    def run(ridge: Any, jobs: int) -> Any:
        return [errors(data, folds, ridge(alpha), jobs) for alpha in [1.0, 1e4]]

    return with_jobs(versions("linear_model", "Ridge"), run)


@task
def pca_validation_curve(data: Inputs) -> Configurations:
    options = {"param_name": "pca__n_components", "param_range": [2, 5, 10, 20], "cv": data.folds}

    def run(model: Any, jobs: int) -> Any:
        curve = model_selection.validation_curve(model, data.x, data.y, n_jobs=jobs, **options)
        return curve[1].mean(axis=1)

    return with_jobs(logistic_models(data, StandardScaler(), PCA()), run)


@task
def importance(data: Inputs) -> Configurations:
    folds = data.folds

    def run(model: Any, jobs: int) -> Any:
        drops = []
        for train, test in folds:
            model.fit(data.x[train], data.y[train])
            found = permutation_importance(
                model, data.x[test], data.y[test], scoring=RMSE, n_jobs=jobs
            )
            drops.append(found.importances_mean)
        return np.mean(drops, axis=0)

    return with_jobs(linear_models(), run)


@task
def bootstrap_mean(data: Inputs) -> Configurations:
    options = {"n_resamples": 2000, "method": "percentile", "batch": 50}
    yield "SciPy", lambda: stats.bootstrap([data.y], np.mean, **options).standard_error


@task
def bootstrap_auc(data: Inputs) -> Configurations:
    def run(score: Any) -> Any:
        draws = np.random.default_rng(0).integers(len(data.y), size=(1000, len(data.y)))
        return np.std([score(data.y[rows], data.second[rows]) for rows in draws])

    return ((label, partial(run, score)) for label, score in versions("metrics", "roc_auc_score"))


@task
def holdout(data: Inputs) -> Configurations:
    def run(split: Any) -> Any:
        return split(data.x, data.y, test_size=0.2, random_state=0)[1][0].copy()

    splits = versions("model_selection", "train_test_split")
    return ((label, partial(run, split)) for label, split in splits)


@task
def stratified_holdout(data: Inputs) -> Configurations:
    def run(split: Any) -> Any:
        return split(data.x, data.y, test_size=0.2, random_state=0, stratify=data.y)[3].sum()

    splits = versions("model_selection", "train_test_split")
    return ((label, partial(run, split)) for label, split in splits)


@task
def split_folds(data: Inputs) -> Configurations:
    name = "Stratified" * (data.y.dtype == int) + "Group" * bool(data.groups.size) + "KFold"
    groups = data.groups if data.groups.size else None
    folds = getattr(model_selection, name)(10, shuffle=groups is None)
    yield name, lambda: [len(test) for _, test in folds.split(data.x, data.y, groups)]
