"""Pictures, from the data to the bytes of a file."""

import io
import struct
from collections.abc import Callable
from typing import Any

import numpy as np
from inputs import Inputs
from matplotlib.figure import Figure
from scipy import stats
from sklearn.metrics import roc_curve
from statsmodels.regression.linear_model import OLS

from .common import Configurations, task


def drawn(draw: Callable[[Any], Any], extension: str, panels: int = 1) -> bytes:
    inches = (6.4, 4.4) if panels == 1 else (9.6, 7.2)
    figure, file = Figure(figsize=inches, dpi=200), io.BytesIO()
    draw(figure.subplots(panels, panels))
    figure.savefig(file, format=extension)
    return file.getvalue()


def png(draw: Callable[[Any], Any], panels: int = 1) -> Configurations:
    yield "matplotlib", lambda: struct.unpack(">II", drawn(draw, "png", panels)[16:24])


@task
def scatter_png(data: Inputs) -> Configurations:
    return png(lambda axes: axes.plot(data.second, data.y, "."))


@task
def scatter_svg(data: Inputs) -> Configurations:
    def run() -> int:
        return drawn(lambda axes: axes.plot(data.second, data.y, "."), "svg").count(b"</svg>")

    yield "matplotlib", run


@task
def line_png(data: Inputs) -> Configurations:
    return png(lambda axes: axes.plot(data.y))


@task
def histogram_png(data: Inputs) -> Configurations:
    return png(lambda axes: axes.stairs(*np.histogram(data.y, 50), fill=True))


@task
def qq_png(data: Inputs) -> Configurations:
    return png(lambda axes: stats.probplot(data.y, plot=axes))


@task
def roc_png(data: Inputs) -> Configurations:
    return png(lambda axes: axes.plot(*roc_curve(data.y, data.second)[:2]))


@task
def diagnostics_png(data: Inputs) -> Configurations:
    fit = OLS(data.y, np.column_stack([np.ones(len(data.y)), data.x])).fit()

    def draw(axes: Any) -> None:
        influence = fit.get_influence()
        standard = influence.resid_studentized_internal
        axes[0, 0].plot(fit.fittedvalues, fit.resid, ".")
        stats.probplot(standard, plot=axes[0, 1])
        axes[1, 0].plot(fit.fittedvalues, np.sqrt(np.abs(standard)), ".")
        axes[1, 1].plot(influence.hat_matrix_diag, standard, ".")

    return png(draw, panels=2)
