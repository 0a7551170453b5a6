"""How the peers do each task of `benches/src/tasks.rs`, in every configuration worth trying."""

import importlib
import importlib.util
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from inputs import Array, Inputs
from scipy import sparse, stats
from sklearn import model_selection
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegressionCV, RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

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


@task
def logit_fit(data: Inputs) -> Configurations:
    return coefficients(data, logistic_models(data))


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
def ols_fit(data: Inputs) -> Configurations:
    return coefficients(data, linear_models())


@task
def ridge_fit(data: Inputs) -> Configurations:
    return coefficients(
        data, ((label, ridge()) for label, ridge in versions("linear_model", "Ridge"))
    )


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


def designs(data: Inputs) -> Iterator[tuple[str, Run]]:
    """Ways to code the factor, if there is one. Numeric columns are handed over as a matrix."""
    if not data.groups.size:
        yield "", lambda: data.x
        return
    levels = np.array([f"g{group:03}" for group in data.groups])[:, None]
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
    models = logistic_models(data)
    return coefficients(data, ((label, model.set_params(C=np.inf)) for label, model in models))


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
def scale(data: Inputs) -> Configurations:
    yield "scikit-learn", lambda: StandardScaler().fit_transform(data.x)[0].copy()


def predictions(data: Inputs, rows: int | None) -> Configurations:
    def run(model: Any, x: Array) -> Any:
        return model.predict_proba(x)[0]

    for label, logistic in versions("linear_model", "LogisticRegression"):
        model = make_pipeline(StandardScaler(), logistic()).fit(data.x, data.y)
        yield label, partial(run, model, data.x[:rows])


TASKS["predict"] = partial(predictions, rows=None)
TASKS["predict_one"] = partial(predictions, rows=1)


@task
def qq(data: Inputs) -> Configurations:
    yield "SciPy", lambda: stats.probplot(data.y)[1]


@task
def auc(data: Inputs) -> Configurations:
    for label, score in versions("metrics", "roc_auc_score"):
        yield label, partial(score, data.y, data.x[:, 0])


@task
def csv(data: Inputs) -> Configurations:
    yield "polars", lambda: pl.read_csv(data.file)["y"].tail(5).reverse().to_numpy()
