"""Reading, writing and rearranging tables."""

import io
from functools import partial
from typing import Any

import polars as pl
from inputs import Inputs

from .common import Configurations, glimpse, task


@task
def csv(data: Inputs) -> Configurations:
    yield "polars", lambda: pl.read_csv(data.file)["y"].tail(5).reverse().to_numpy()


@task
def csv_coded(data: Inputs) -> Configurations:
    def run(factors: dict[str, Any]) -> Any:
        table = pl.read_csv(data.file, schema_overrides=factors).cast({pl.String: pl.Categorical})
        return table["y"].tail(5).reverse().to_numpy()

    names = pl.read_csv(data.file, n_rows=10).select(pl.col(pl.String)).columns
    yield "polars", partial(run, dict.fromkeys(names, pl.Categorical))
    yield "polars, then a cast", partial(run, {})


@task
def write_csv(data: Inputs) -> Configurations:
    def run() -> int:
        text = io.BytesIO()
        data.table.write_csv(text)
        return text.tell()

    yield "polars", run


@task
def table_to_array(data: Inputs) -> Configurations:
    yield "polars", lambda: data.table.to_numpy(order="c")[0].copy()


@task
def table_from_array(data: Inputs) -> Configurations:
    yield "polars", lambda: glimpse(pl.DataFrame(data.x, orient="row")[:, 1])


@task
def filter_rows(data: Inputs) -> Configurations:
    yield "polars", lambda: glimpse(data.table.filter(pl.col("y") > 0)["y"])


@task
def drop_missing(data: Inputs) -> Configurations:
    table = data.table.fill_nan(None)
    yield "polars", lambda: glimpse(table.drop_nulls()["y"])
