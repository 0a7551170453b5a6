"""Scores and curves of given predictions."""

from functools import partial

from inputs import Inputs
from scipy.special import expit
from sklearn import metrics
from sklearn.calibration import calibration_curve

from .common import Configurations, glimpse, task, versions


@task
def auc(data: Inputs) -> Configurations:
    for label, score in versions("metrics", "roc_auc_score"):
        yield label, partial(score, data.y, data.second, sample_weight=data.weights)


@task
def average_precision(data: Inputs) -> Configurations:
    yield "scikit-learn", partial(metrics.average_precision_score, data.y, data.second)


@task
def accuracy(data: Inputs) -> Configurations:
    yield "scikit-learn", partial(metrics.accuracy_score, data.y, data.y[::-1].copy())


@task
def f1_macro(data: Inputs) -> Configurations:
    yield "scikit-learn", partial(metrics.f1_score, data.y, data.y[::-1].copy(), average="macro")


@task
def confusion(data: Inputs) -> Configurations:
    yield "scikit-learn", partial(metrics.confusion_matrix, data.y, data.y[::-1].copy())


@task
def log_loss(data: Inputs) -> Configurations:
    yield "scikit-learn", partial(metrics.log_loss, data.y, expit(data.second))


@task
def brier(data: Inputs) -> Configurations:
    yield "scikit-learn", partial(metrics.brier_score_loss, data.y, expit(data.second))


@task
def rmse(data: Inputs) -> Configurations:
    yield "scikit-learn", partial(metrics.root_mean_squared_error, data.y, data.second)


@task
def r2(data: Inputs) -> Configurations:
    yield "scikit-learn", partial(metrics.r2_score, data.y, data.second)


@task
def roc_points(data: Inputs) -> Configurations:
    curve = partial(metrics.roc_curve, data.y, data.second, drop_intermediate=False)
    yield "scikit-learn", lambda: glimpse(curve()[1])


@task
def precision_recall_points(data: Inputs) -> Configurations:
    curve = partial(metrics.precision_recall_curve, data.y, data.second)
    yield "scikit-learn", lambda: glimpse(curve()[0][-2::-1])


@task
def calibration(data: Inputs) -> Configurations:
    curve = partial(calibration_curve, data.y, expit(data.second), n_bins=10, strategy="quantile")
    yield "scikit-learn", lambda: curve()[0]
