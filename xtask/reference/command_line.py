"""What the `fitcheck` command must print, from statsmodels, SciPy and scikit-learn.

Run from the repository's root. Each entry has the shape of the command's own JSON.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from sklearn import model_selection as selection
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

OUTPUT = Path("crates/fitcheck-cli/tests/it/fixtures/expected.json")
CARS = pd.read_csv("datasets/mtcars.csv")
PENGUINS = pd.read_csv("datasets/penguins.csv")
WDBC = pd.read_csv("datasets/wdbc.csv", header=None)
SPEEDS = pd.read_csv("datasets/http_speed.csv")["bytes_per_second"]
X, Y = WDBC.iloc[:, 2:], WDBC[1]
RMSE = "neg_root_mean_squared_error"

Entry = dict[str, Any]


def terms(fit: Any, level: float = 0.95) -> list[Entry]:
    bounds = fit.conf_int(1 - level)
    return [
        {
            "term": name.replace("Intercept", "(Intercept)"),
            "estimate": fit.params[name],
            "std_error": fit.bse[name],
            "statistic": fit.tvalues[name],
            "p_value": fit.pvalues[name],
            "lower": bounds[0][name],
        }
        for name in fit.params.index
    ]


def logistic(c: float = 1.0) -> Any:
    return LogisticRegression(C=c, solver="newton-cholesky", tol=1e-13, max_iter=1000)


def regressions() -> Entry:
    fit = smf.ols("mpg ~ wt + hp", CARS).fit()
    weighted = smf.wls("mpg ~ wt", CARS, weights=CARS["carb"]).fit(cov_type="HC3", use_t=True)
    glm = smf.logit("am ~ wt + hp", CARS).fit(tol=1e-13, disp=False)
    bounds = fit.get_prediction(CARS[:3]).summary_frame(0.1)
    return {
        "lm": {
            "n": fit.nobs,
            "terms": terms(fit),
            "df_residual": fit.df_resid,
            "sigma": fit.scale**0.5,
            "r_squared": fit.rsquared,
            "adj_r_squared": fit.rsquared_adj,
            "f_statistic": fit.fvalue,
            "log_likelihood": fit.llf,
            # R counts the variance as a parameter, and statsmodels does not.
            "aic": fit.aic + 2,
            "anova": {"terms": [{"statistic": f} for f in sm.stats.anova_lm(fit)["F"][:2]]},
        },
        "lm_weighted": {"terms": terms(weighted, 0.9)},
        "logit": {
            "n": glm.nobs,
            "terms": terms(glm),
            "df_residual": glm.df_resid,
            "deviance": -2 * glm.llf,
            "log_likelihood": glm.llf,
            "aic": glm.aic,
            "odds_ratios": [{"estimate": ratio} for ratio in np.exp(glm.params)],
        },
        "predict_confidence": {"lower": bounds["mean_ci_lower"], "upper": bounds["mean_ci_upper"]},
        "predict_prediction": {"prediction": bounds["mean"], "upper": bounds["obs_ci_upper"]},
        "predict_logit": {"probability_1": glm.predict(CARS[:3])},
    }


def distributions() -> Entry:
    slope, intercept, r = stats.probplot(SPEEDS)[1]
    shapiro, on_logs = stats.shapiro(SPEEDS), stats.shapiro(np.log(SPEEDS))
    line = stats.linregress(np.sort(CARS["wt"]), np.sort(CARS["mpg"]))
    sizes = PENGUINS.iloc[:, 2:6].dropna()
    pca = PCA(2, svd_solver="full")
    scores = pca.fit_transform(StandardScaler().fit_transform(sizes))
    return {
        "qq": {
            "n": len(SPEEDS),
            "slope": slope,
            "intercept": intercept,
            "r": r,
            "r_squared": r**2,
            "tests": {
                "shapiro_wilk": {"statistic": shapiro.statistic, "p_value": shapiro.pvalue},
                "anderson_darling": {"statistic": sm.stats.normal_ad(SPEEDS)[0]},
            },
        },
        "qq_lognormal": {"tests": {"shapiro_wilk": {"statistic": on_logs.statistic}}},
        "qq_two": {"slope": line.slope, "intercept": line.intercept, "outside_band": None},
        "pca": {
            "n": len(sizes),
            "explained_variance": pca.explained_variance_,
            "explained_variance_ratio": pca.explained_variance_ratio_,
            "components": pca.components_,
        },
        "pca_first_scores": scores[0],
    }


def folds(model: Any, x: Any, y: Any, cv: Any, scoring: str, **more: Any) -> Entry:
    scores = np.abs(selection.cross_val_score(model, x, y, cv=cv, scoring=scoring, **more))
    return {"scores": scores, "mean": scores.mean(), "std": scores.std()}


def validations() -> Entry:
    reduced = make_pipeline(StandardScaler(), PCA(2), logistic())
    plain = make_pipeline(StandardScaler(), logistic())
    cars, mpg, line = CARS[["wt", "hp"]], CARS["mpg"], LinearRegression()
    filled = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), Ridge(5))
    sizes, train, test = selection.learning_curve(plain, X, Y, train_sizes=[50, 200], cv=4)
    grid = {"pca__n_components": [2, 5], "logisticregression__C": [0.1, 10]}
    search = selection.GridSearchCV(reduced, grid, cv=5, scoring="neg_log_loss").fit(X, Y)
    means = -search.cv_results_["mean_test_score"].reshape(2, 2).T.ravel()
    by_group = folds(line, cars, mpg, selection.LeaveOneGroupOut(), RMSE, groups=CARS["cyl"])
    scorings = {"accuracy": "accuracy", "log_loss": "neg_log_loss", "roc_auc": "roc_auc"}
    regressions = {
        "cv_ridge": folds(Ridge(3), cars, mpg, 4, RMSE),
        "cv_time": folds(line, cars, mpg, selection.TimeSeriesSplit(3), RMSE),
        "cv_groups": {"mean": by_group["mean"], "std": by_group["std"]},
        "cv_impute": folds(filled, PENGUINS.iloc[:, 2:4], PENGUINS["year"], 4, RMSE),
    }
    return {
        "cv": {"metrics": {name: folds(reduced, X, Y, 10, s) for name, s in scorings.items()}},
        **{name: {"metrics": {"rmse": scores}} for name, scores in regressions.items()},
        "compare": {
            "models": [
                {"metrics": {"rmse": folds(line, x, mpg, 4, RMSE)}} for x in (cars[["wt"]], cars)
            ]
        },
        "curve": {"train_sizes": sizes, "train_scores": train, "test_scores": test},
        "tune": {
            "candidates": [{"mean": mean} for mean in means],
            "parameters": {
                "c": search.best_params_["logisticregression__C"],
                "pca": {"count": search.best_params_["pca__n_components"]},
            },
        },
        "predict_tuned": {"probability_M": search.predict_proba(X[19:22])[:, 1]},
    }


if __name__ == "__main__":
    entries = regressions() | distributions() | validations()
    lines = [
        f'"{name}": {json.dumps(entry, default=lambda array: array.tolist())}'
        for name, entry in entries.items()
    ]
    OUTPUT.write_text("{\n" + ",\n".join(lines) + "\n}\n")
