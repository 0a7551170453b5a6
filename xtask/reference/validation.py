"""Writes scikit-learn's and SciPy's answers for the tests of fitcheck-validate.

Run from the workspace root: python xtask/reference/validation.py
"""

import json
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import stats
from sklearn import metrics
from sklearn import model_selection as selection
from sklearn.calibration import calibration_curve
from sklearn.decomposition import PCA
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.exceptions import UndefinedMetricWarning
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.stats.multitest import multipletests

Array = NDArray[Any]
Json = dict[str, Any]


def pairs(splitter: Any, y: Array) -> list[Json]:
    return [{"train": train, "test": test} for train, test in splitter.split(y, y)]


def splits(random: np.random.Generator) -> Json:
    responses = [
        random.permutation(np.repeat([0, 1, 2], sizes))
        for sizes in ([7, 7, 7], [5, 19, 8], [23, 6, 6], [11, 11, 27])
    ]
    holdouts = []
    for seed, y in enumerate(responses * 3):
        share = [0.15, 0.3, 0.5][seed // len(responses)]
        case: Json = {"y": y, "share": share, "seed": seed}
        for name, strata in (("plain", None), ("stratified", y)):
            case[name] = selection.train_test_split(
                np.arange(len(y)), test_size=share, random_state=seed, stratify=strata
            )
        holdouts.append(case)
    window = selection.TimeSeriesSplit(3, gap=2, test_size=4, max_train_size=9)
    folds = [
        {
            "y": y,
            "plain": pairs(selection.KFold(5), y),
            "stratified": pairs(selection.StratifiedKFold(5), y),
            "time_series": pairs(selection.TimeSeriesSplit(4), y),
            "window": pairs(window, y),
        }
        for y in responses
    ]
    return {"holdouts": holdouts, "folds": folds}


def class_scores(y: Array, chances: Array, weights: Array | None) -> dict[str, float]:
    labels = np.unique(y)
    said = labels[chances.argmax(axis=1)]
    weighted = {"sample_weight": weights}
    scores = {
        "accuracy": metrics.accuracy_score(y, said, **weighted),
        "balanced_accuracy": metrics.balanced_accuracy_score(y, said, **weighted),
        "mcc": metrics.matthews_corrcoef(y, said, **weighted),
        "log_loss": metrics.log_loss(y, chances, **weighted),
        "brier": metrics.brier_score_loss(y, chances, labels=labels, **weighted),
    }
    is_binary = len(labels) == 2
    for average in ["macro", "weighted"] + ["binary"] * is_binary:
        rates = metrics.precision_recall_fscore_support(
            y,
            said,
            average=average,
            pos_label=labels[1] if average == "binary" else 1,
            **weighted,
        )
        for name, rate in zip(("precision", "recall", "f1"), rates):
            scores[f"{name}_{average}".removesuffix("_binary")] = rate
    for name, area in (
        ("roc_auc", metrics.roc_auc_score),
        ("average_precision", metrics.average_precision_score),
    ):
        positives = range(int(is_binary), len(labels))
        areas = [area(y == labels[c], chances[:, c], **weighted) for c in positives]
        scores[name] = float(np.mean(areas))
    return scores


def number_scores(y: Array, said: Array, weights: Array | None) -> dict[str, float]:
    functions = {
        "rmse": metrics.root_mean_squared_error,
        "mse": metrics.mean_squared_error,
        "mae": metrics.mean_absolute_error,
        "r2": metrics.r2_score,
    }
    return {name: score(y, said, sample_weight=weights) for name, score in functions.items()}


def curves(y: Array, chances: Array, weights: Array) -> Json:
    weighted = {"sample_weight": weights}
    roc = metrics.roc_curve(y, chances, drop_intermediate=False, **weighted)
    precision, recall, _ = metrics.precision_recall_curve(y, chances, **weighted)
    observed, predicted = calibration_curve(y, chances, n_bins=4, strategy="quantile")
    return {
        "false_positive_rate": roc[0],
        "true_positive_rate": roc[1],
        "thresholds": roc[2][1:],
        "precision": precision[::-1],
        "recall": recall[::-1],
        "calibration_observed": observed,
        "calibration_predicted": predicted,
        "confusion": metrics.confusion_matrix(y, chances > 0.5, **weighted).ravel(),
    }


def scores(random: np.random.Generator) -> Json:
    weights = random.integers(1, 12, 60) / 4
    cases = []
    for count in (2, 4):
        # Sixteenths tie often, and sum exactly.
        shares = random.dirichlet(np.ones(count), 60)
        chances = (random.multinomial(16 - count, shares) + 1) / 16
        y = np.array([random.choice(count, p=row) for row in chances])
        plain, weighted = (class_scores(y, chances, w) for w in (None, weights))
        cases.append({"y": y, "chances": chances, "plain": plain, "weighted": weighted})
    y = random.normal(50, 3, 60).round(2)
    said = (y + random.normal(0, 2, 60)).round(2)
    plain, weighted = (number_scores(y, said, w) for w in (None, weights))
    skewed = random.lognormal(0, 1, 40).round(3)
    bounds = stats.bootstrap((skewed,), np.mean, n_resamples=400_000, rng=random)
    return {
        "weights": weights,
        "classes": cases,
        "numbers": {"y": y, "said": said, "plain": plain, "weighted": weighted},
        "curves": curves(np.array(cases[0]["y"]), np.array(cases[0]["chances"])[:, 1], weights),
        "bootstrap": {"values": skewed, "interval": list(bounds.confidence_interval)},
    }


def data_set(name: str) -> tuple[Array, Array]:
    table = pl.read_csv(f"datasets/{name}.csv", has_header=name != "wdbc", infer_schema_length=None)
    first, last, response = {
        "wdbc": (2, 32, 1),
        "wine": (1, 14, 0),
        "iris": (0, 4, 4),
        "mtcars": (2, 12, 1),
    }[name]
    x, y = table[:, first:last].to_numpy().astype(float), table[:, response].to_numpy()
    return x, y if name == "mtcars" else np.unique(y, return_inverse=True)[1]


def classifier(components: int = 3, c: float = 1.0) -> Pipeline:
    model = LogisticRegression(C=c, solver="newton-cholesky", tol=1e-12, max_iter=1000)
    steps = [("scale", StandardScaler()), ("pca", PCA(components, svd_solver="full"))]
    return Pipeline([*steps, ("model", model)])


def ridge(alpha: float) -> Pipeline:
    return Pipeline([("scale", StandardScaler()), ("model", Ridge(alpha))])


def validated(model: Any, name: str, splitter: Any, weights: Array | None = None) -> Json:
    """Each fold's test and training scores, and the scores of all test rows together."""
    x, y = data_set(name)
    is_numeric = name == "mtcars"
    score = number_scores if is_numeric else class_scores
    own = np.ones(len(y)) if weights is None else weights
    held_out = np.zeros(len(y) if is_numeric else (len(y), len(np.unique(y))))
    tests, trains = [], []
    for train, test in splitter.split(x, y):
        steps = [] if weights is None else model.named_steps
        model.fit(
            x[train],
            y[train],
            **{f"{step}__sample_weight": own[train] for step in steps},
        )
        said = model.predict(x) if is_numeric else model.predict_proba(x)
        held_out[test] = said[test]
        tests.append(score(y[test], said[test], own[test]))
        trains.append(score(y[train], said[train], own[train]))
    return {
        metric: {
            "scores": [fold[metric] for fold in tests],
            "train_scores": [fold[metric] for fold in trains],
            "pooled": pooled,
        }
        for metric, pooled in score(y, held_out, own).items()
    }


def baselines() -> Json:
    folds, stratified = selection.KFold(5), selection.StratifiedKFold(5)
    prior = validated(DummyClassifier(), "wine", stratified)
    mean = validated(DummyRegressor(), "mtcars", folds)
    median = validated(DummyRegressor(strategy="median"), "mtcars", folds)
    return {
        "wine": {name: prior[name]["pooled"] for name in ("accuracy", "log_loss", "brier")},
        "mtcars": {name: mean[name]["pooled"] for name in ("rmse", "r2")}
        | {"mae": median["mae"]["pooled"]},
    }


def tuning() -> Json:
    x, y = data_set("wdbc")
    common = {"cv": selection.StratifiedKFold(5), "scoring": "neg_log_loss"}
    sizes, train, test = selection.learning_curve(
        classifier(), x, y, train_sizes=[0.3, 0.6, 1.0], **common
    )
    cs = [0.01, 1.0, 100.0]
    by_c = selection.validation_curve(
        classifier(), x, y, param_name="model__C", param_range=cs, **common
    )
    grid = [{"pca__n_components": [components], "model__C": cs} for components in (2, 5, 10)]
    search = selection.GridSearchCV(classifier(), grid, **common).fit(x, y)
    return {
        "learning": {"sizes": sizes, "train": -train.ravel(), "test": -test.ravel()},
        "validation": {"train": -by_c[0].ravel(), "test": -by_c[1].ravel()},
        "search": {
            "means": -search.cv_results_["mean_test_score"],
            "best": search.best_index_,
            "first_chances": search.predict_proba(x[18:22])[:, 1],
            "nested": -selection.cross_val_score(search, x, y, **common),
        },
    }


def paired_tests() -> Json:
    folds = selection.KFold(8)
    errors = [
        np.array(validated(model, "mtcars", folds)["rmse"]["scores"])
        for model in (ridge(10), LinearRegression(), DummyRegressor())
    ]
    differences = [errors[a] - errors[b] for a, b in ((0, 1), (0, 2), (1, 2))]
    t = np.array([d.mean() / np.sqrt((1 / 8 + 4 / 28) * d.var(ddof=1)) for d in differences])
    p = 2 * stats.t.sf(np.abs(t), 7)
    return {"t": t, "p": p, "adjusted": multipletests(p, method="holm")[1]}


def models() -> Json:
    stratified, folds = selection.StratifiedKFold(5), selection.KFold(5)
    x, y = data_set("mtcars")
    each = {"linear": LinearRegression(), "ridge": Ridge(10), "scaled_ridge": ridge(10)}
    return {
        **{name: validated(classifier(), name, stratified) for name in ("wdbc", "wine", "iris")},
        "mtcars": validated(ridge(10), "mtcars", folds),
        "weighted": validated(ridge(10), "mtcars", folds, np.arange(32) % 3 + 1.0),
        "baselines": baselines(),
        "leave_one_out": {
            name: selection.cross_val_predict(model, x, y, cv=selection.LeaveOneOut())
            for name, model in each.items()
        },
        "paired": paired_tests(),
        **tuning(),
    }


def write(path: str, answers: Json) -> None:
    """One line for each top-level key, with numbers to 13 digits."""
    text = json.dumps(answers, default=lambda value: value.tolist())
    rounded = json.loads(text, parse_float=lambda number: float(f"{float(number):.13g}"))
    lines = [f'"{key}":{json.dumps(v, separators=(",", ":"))}' for key, v in rounded.items()]
    Path(path).write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main() -> None:
    # Only the constant baselines have undefined scores, and those are not written.
    warnings.simplefilter("ignore", UndefinedMetricWarning)
    random = np.random.default_rng(4)
    write(
        "crates/fitcheck-validate/tests/it/reference.json",
        splits(random) | scores(random),
    )
    write("crates/fitcheck/tests/it/validation/reference.json", models())


if __name__ == "__main__":
    main()
